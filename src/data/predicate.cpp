#include "data/predicate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <utility>

#include "base/number_text.hpp"

namespace lpexplain {
namespace {

struct Dialect {
  std::string (*column)(const std::string& name);
  std::string_view at_least, at_most, minus, times, all, any;
  bool brackets_comparisons = false;
};

std::string plain_column(const std::string& name) { return name; }

/// Python reads the escapes that fmt writes.
std::string pandas_column(const std::string& name) { return fmt::format("df[{:?}]", name); }

std::string sql_column(const std::string& name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

constexpr Dialect in_words = {plain_column, "≥", "≤", "−", "×", " and ", " or "};
constexpr Dialect in_pandas = {pandas_column, ">=", "<=", "-", "*", " & ", " | ", true};
constexpr Dialect in_sql = {sql_column, ">=", "<=", "-", "*", " AND ", " OR "};

std::string spell(const Threshold& threshold, std::span<const std::string> features,
                  const Dialect& dialect) {
  std::string text = dialect.column(features[threshold.feature]);
  if (threshold.slope != 0) {
    text += fmt::format(" {} {} {} {}", threshold.slope > 0 ? dialect.minus : "+",
                        number_text(std::abs(threshold.slope)), dialect.times,
                        dialect.column(features[threshold.other]));
  }
  return fmt::format("{} {} {}", text, threshold.at_least ? dialect.at_least : dialect.at_most,
                     number_text(threshold.limit));
}

std::string spell(std::span<const Clause> clauses, std::span<const std::string> features,
                  const Dialect& dialect) {
  const auto bracket = [](bool needed, const std::string& text) {
    return needed ? "(" + text + ")" : text;
  };
  std::vector<std::string> alternatives;
  for (const Clause& clause : clauses) {
    const bool alone = clause.size() == 1 && clauses.size() == 1;
    std::vector<std::string> comparisons;
    for (const Threshold& threshold : clause) {
      comparisons.push_back(
          bracket(dialect.brackets_comparisons && !alone, spell(threshold, features, dialect)));
    }
    alternatives.push_back(bracket(clause.size() > 1 && clauses.size() > 1,
                                   fmt::to_string(fmt::join(comparisons, dialect.all))));
  }
  return fmt::to_string(fmt::join(alternatives, dialect.any));
}

/// Clears the flag of each row that fails.
void keep_passing(const Threshold& threshold, const FeatureColumns& columns,
                  std::span<std::uint8_t> flags) {
  // Locals, as a store to a byte might change anything else.
  const double sign = threshold.at_least ? 1 : -1, limit = sign * threshold.limit;
  const Measure measure(threshold, columns);
  for (std::size_t row = 0; row < flags.size(); ++row) {
    flags[row] &= static_cast<std::uint8_t>(sign * measure(row) >= limit);
  }
}

}  // namespace

std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses,
                                     const FeatureColumns& columns) {
  const std::size_t rows = columns.rows;
  std::vector<std::uint8_t> any(rows, 0);
  for (const Clause& clause : clauses) {
    std::vector<std::uint8_t> all(rows, 1);
    for (const Threshold& threshold : clause) keep_passing(threshold, columns, all);
    std::ranges::transform(any, all, any.begin(), std::bit_or());
  }
  return any;
}

std::int64_t count_matches(std::span<const Clause> clauses, const FeatureColumns& columns) {
  return std::ranges::count(match_rows(clauses, columns), 1);
}

Rule spell_rule(std::vector<Clause> clauses, std::span<const std::string> features) {
  Rule rule;
  rule.text = spell(clauses, features, in_words);
  rule.pandas = "df[" + spell(clauses, features, in_pandas) + "]";
  rule.sql = spell(clauses, features, in_sql);
  rule.clauses = std::move(clauses);
  return rule;
}

}  // namespace lpexplain
