#include "data/rule_text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "base/number_text.hpp"

namespace lpexplain {
namespace {

using Quoter = std::string (*)(const std::string&);

/// In the patterns, {0} is a column, {1} another column or some values, and {2} `as_text` for a
/// category.
struct FilterLanguage {
  Quoter column, value;
  std::string_view at_least, at_most, minus, times, all, any;
  std::string_view ratio, is_one, in, is_not_one, not_in, missing;
  std::string_view as_text = "";
  bool brackets_comparisons = false;
};

std::string unquoted(const std::string& text) { return text; }

/// Python reads the escapes that fmt writes.
std::string python_string(const std::string& text) { return fmt::format("{:?}", text); }
std::string pandas_column(const std::string& name) { return "df[" + python_string(name) + "]"; }

template <char mark>
std::string sql_quoted(const std::string& text) {
  std::string quoted(1, mark);
  for (const char c : text) quoted.append(c == mark ? 2 : 1, c);
  return quoted += mark;
}

constexpr FilterLanguage in_words{.column = unquoted,
                                  .value = unquoted,
                                  .at_least = "≥",
                                  .at_most = "≤",
                                  .minus = "−",
                                  .times = "×",
                                  .all = " and ",
                                  .any = " or ",
                                  .ratio = "{0} / {1}",
                                  .is_one = "{0} is {1}",
                                  .in = "{0} is one of {1}",
                                  .is_not_one = "{0} is not {1}",
                                  .not_in = "{0} is none of {1}",
                                  .missing = "{0} is missing"};

constexpr std::string_view pandas_in = "{0}{2}.isin([{1}])";
constexpr std::string_view pandas_not_in = "{0}.notna() & ~{0}{2}.isin([{1}])";

constexpr FilterLanguage in_pandas{.column = pandas_column,
                                   .value = python_string,
                                   .at_least = ">=",
                                   .at_most = "<=",
                                   .minus = "-",
                                   .times = "*",
                                   .all = " & ",
                                   .any = " | ",
                                   .ratio = "{0} / {1}.where({1} != 0)",
                                   .is_one = pandas_in,
                                   .in = pandas_in,
                                   .is_not_one = pandas_not_in,
                                   .not_in = pandas_not_in,
                                   .missing = "{0}.isna()",
                                   .as_text = R"(.astype("string"))",
                                   .brackets_comparisons = true};

constexpr FilterLanguage in_sql{.column = sql_quoted<'"'>,
                                .value = sql_quoted<'\''>,
                                .at_least = ">=",
                                .at_most = "<=",
                                .minus = "-",
                                .times = "*",
                                .all = " AND ",
                                .any = " OR ",
                                // Whole numbers would be divided without their fraction.
                                .ratio = "1.0 * {0} / NULLIF({1}, 0)",
                                .is_one = "{0} = {1}",
                                .in = "{0} IN ({1})",
                                .is_not_one = "{0} <> {1}",
                                .not_in = "{0} NOT IN ({1})",
                                .missing = "{0} IS NULL"};

std::string spell_term(const Predicate& predicate, const TableInfo& table,
                       const FilterLanguage& language) {
  std::string column = language.column(table.name_of(predicate.column));
  if (predicate.term == Predicate::Term::column) return column;
  const std::string other = language.column(table.name_of(predicate.other));
  if (predicate.term == Predicate::Term::trend) {
    if (predicate.slope == 1) return fmt::format("{} {} {}", column, language.minus, other);
    return fmt::format("{} {} {} {} {}", column, predicate.slope > 0 ? language.minus : "+",
                       number_text(std::abs(predicate.slope)), language.times, other);
  }
  return predicate.term == Predicate::Term::product
             ? fmt::format("{} {} {}", column, language.times, other)
             : fmt::format(fmt::runtime(language.ratio), column, other);
}

std::string spell(const Predicate& predicate, const TableInfo& table,
                  const FilterLanguage& language) {
  using enum Predicate::Test;
  const std::string term = spell_term(predicate, table, language);
  if (predicate.has_limit()) {
    return fmt::format("{} {} {}", term,
                       predicate.test == at_least ? language.at_least : language.at_most,
                       number_text(predicate.limit));
  }
  std::vector<std::string> values(predicate.values.size());
  const bool codes = !table.is_category(predicate.column);
  std::ranges::transform(predicate.values, values.begin(), codes ? unquoted : language.value);
  const bool one = values.size() == 1;
  const std::string_view pattern = predicate.test == missing ? language.missing
                                   : predicate.test == in    ? (one ? language.is_one : language.in)
                                   : one                     ? language.is_not_one
                                                             : language.not_in;
  return fmt::format(fmt::runtime(pattern), term, fmt::join(values, ", "),
                     codes ? "" : language.as_text);
}

std::string spell(std::span<const Clause> clauses, const TableInfo& table,
                  const FilterLanguage& language) {
  const auto bracket = [](bool needed, const std::string& text) {
    return needed ? "(" + text + ")" : text;
  };
  std::vector<std::string> alternatives;
  for (const Clause& clause : clauses) {
    const bool alone = clause.size() == 1 && clauses.size() == 1;
    std::vector<std::string> tests;
    for (const Predicate& predicate : clause) {
      tests.push_back(
          bracket(language.brackets_comparisons && !alone, spell(predicate, table, language)));
    }
    alternatives.push_back(bracket(clause.size() > 1 && clauses.size() > 1,
                                   fmt::to_string(fmt::join(tests, language.all))));
  }
  return fmt::to_string(fmt::join(alternatives, language.any));
}

}  // namespace

std::string spell_term(const Predicate& predicate, const TableInfo& table) {
  return spell_term(predicate, table, in_words);
}

Rule spell_rule(RowFilter clauses, const TableInfo& table) {
  Rule rule;
  rule.text = spell(clauses, table, in_words);
  rule.pandas = "df[" + spell(clauses, table, in_pandas) + "]";
  rule.sql = spell(clauses, table, in_sql);
  rule.clauses = std::move(clauses);
  return rule;
}

}  // namespace lpexplain
