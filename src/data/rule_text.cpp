#include "data/rule_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "base/ascii.hpp"
#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/predicate.hpp"

namespace lpexplain {
namespace {

using Quoter = std::string (*)(std::string_view);

/// In the patterns, {0} is a column, {1} another column or some values, and {2} `as_text` for a
/// category.
struct FilterLanguage {
  Quoter column, value;
  std::string_view at_least, at_most, minus, times, all, any;
  std::string_view ratio, is_one, in, is_not_one, not_in, missing, differs;
  std::string_view differs_as_numbers =
      "";  ///< Where the caller has just one of the two as numbers.
  std::string_view as_text = "";
  std::string_view widen = "";  ///< Leads a product of three, which whole numbers could overflow.
  bool brackets_comparisons = false;
  std::string FilterColumn::*expression = nullptr;
};

std::string unquoted(std::string_view text) { return std::string(text); }

std::string sql_quoted(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char c : text) quoted.append(c == mark ? 2 : 1, c);
  return quoted += mark;
}

/// Python takes no 007.
std::string bare_number(std::string_view text) {
  const std::size_t start = text.starts_with('-') ? 1 : 0;
  std::string number(text);
  while (number.size() > start + 1 && number[start] == '0' && is_digit(number[start + 1]))
    number.erase(start, 1);
  return number;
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
                                  .missing = "{0} is missing",
                                  .differs = "{0} differs from {1}"};

constexpr std::string_view pandas_in = "{0}{2}.isin([{1}])";
constexpr std::string_view pandas_not_in = "{0}.notna() & ~{0}{2}.isin([{1}])";

constexpr FilterLanguage in_pandas{
    .column = pandas_column,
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
    .differs = "{0}.notna() & {1}.notna() & ({0} != {1})",
    .differs_as_numbers =
        R"({0}.notna() & {1}.notna() & (pd.to_numeric({0}, errors="coerce").astype(float) != )"
        R"(pd.to_numeric({1}, errors="coerce").astype(float)))",
    .as_text = R"(.astype("string"))",
    .widen = "1.0 * ",
    .brackets_comparisons = true,
    .expression = &FilterColumn::pandas};

constexpr FilterLanguage in_sql{.column = sql_column,
                                .value = sql_string,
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
                                .missing = "{0} IS NULL",
                                .differs = "{0} <> {1}",
                                .differs_as_numbers =
                                    "COALESCE(TRY_CAST({0} AS DOUBLE) <> TRY_CAST({1} AS DOUBLE), "
                                    "{0} IS NOT NULL AND {1} IS NOT NULL)",
                                .widen = "1.0 * ",
                                .expression = &FilterColumn::sql};

/// Null if its name is all that `language` needs.
const FilterColumn* special_column(ColumnNumber column, const TableInfo& table,
                                   const FilterLanguage& language) {
  const auto found =
      std::ranges::find(table.filter_columns, table.name_of(column), &FilterColumn::name);
  return language.expression == nullptr || found == table.filter_columns.end() ? nullptr : &*found;
}

std::string spell_column(ColumnNumber column, const TableInfo& table,
                         const FilterLanguage& language) {
  const FilterColumn* const special = special_column(column, table, language);
  return special != nullptr ? special->*language.expression
                            : language.column(table.name_of(column));
}

/// Numbers come first, and by value.
void sort_values(std::vector<std::string>& values) {
  std::ranges::stable_sort(values, {}, [](const std::string& text) {
    double number = 0;
    const char* const end = text.data() + text.size();
    const bool is_number = std::from_chars(text.data(), end, number).ptr == end;
    return is_number && std::isfinite(number) ? number : HUGE_VAL;
  });
}

std::string spell_lists(const Predicate& predicate, const TableInfo& table,
                        const FilterLanguage& language) {
  const auto chain = [&](std::span<const ColumnNumber> columns, std::string_view sign) {
    std::vector<std::string> names;
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (k > 0 && columns[k] == columns[k - 1] && language.expression == nullptr)
        names.back() += "²";
      else
        names.push_back(spell_column(columns[k], table, language));
    }
    return fmt::to_string(fmt::join(names, fmt::format(" {} ", sign)));
  };
  std::vector<ColumnNumber> joined = predicate.joined;
  joined.insert(joined.begin(), predicate.column);
  const std::vector<ColumnNumber>& opposed = predicate.opposed;
  if (predicate.term == Predicate::Term::sum) {
    return opposed.empty() ? chain(joined, "+")
                           : fmt::format("{} {} {}", chain(joined, "+"), language.minus,
                                         chain(opposed, language.minus));
  }
  std::string above = chain(joined, language.times), below = chain(opposed, language.times);
  if (joined.size() > 1) above.insert(0, language.widen);
  if (opposed.empty()) return above;
  if (language.expression != nullptr || opposed.front() != opposed.back())
    below = fmt::format("({}{})", language.widen, below);
  return fmt::format(fmt::runtime(language.ratio), above, below);
}

std::string spell_term(const Predicate& predicate, const TableInfo& table,
                       const FilterLanguage& language) {
  if (predicate.has_lists()) return spell_lists(predicate, table, language);
  std::string column = spell_column(predicate.column, table, language);
  if (predicate.term == Predicate::Term::column) {
    const std::string& name = table.name_of(predicate.column);
    const FilterColumn* const special = special_column(predicate.column, table, language);
    const bool only_widens =
        special != nullptr && special->pandas == pandas_column(name).append(widen_integers);
    return only_widens ? language.column(name) : column;
  }
  const std::string other = spell_column(predicate.other, table, language);
  if (predicate.term == Predicate::Term::trend) {
    const std::string_view sign = predicate.slope > 0 ? language.minus : "+";
    if (!predicate.has_slope()) return fmt::format("{} {} {}", column, sign, other);
    return fmt::format("{} {} {} {} {}", column, sign, number_text(std::abs(predicate.slope)),
                       language.times, other);
  }
  return predicate.term == Predicate::Term::product
             ? fmt::format("{} {} {}", column, language.times, other)
             : fmt::format(fmt::runtime(language.ratio), column, other);
}

/// Whether the filter compares the column with text.
bool holds_words(ColumnNumber column, const TableInfo& table, const FilterLanguage& language) {
  const FilterColumn* const special = special_column(column, table, language);
  return special != nullptr ? special->quotes_values : table.is_category(column);
}

std::string spell_mismatch(const Predicate& predicate, const TableInfo& table,
                           const FilterLanguage& language) {
  const auto cells = [&](ColumnNumber column) {
    std::string text = spell_column(column, table, language);
    const bool is_plain = special_column(column, table, language) == nullptr;
    return is_plain && table.is_category(column) ? text.append(language.as_text) : text;
  };
  const bool alike = holds_words(predicate.column, table, language) ==
                     holds_words(predicate.other, table, language);
  return fmt::format(fmt::runtime(alike ? language.differs : language.differs_as_numbers),
                     cells(predicate.column), cells(predicate.other));
}

std::string spell(const Predicate& predicate, const TableInfo& table,
                  const FilterLanguage& language) {
  using enum Predicate::Test;
  if (predicate.test == differs) return spell_mismatch(predicate, table, language);
  const std::string term = spell_term(predicate, table, language);
  if (predicate.has_limit()) {
    return fmt::format("{} {} {}", term,
                       predicate.test == at_least ? language.at_least : language.at_most,
                       language.expression == nullptr && predicate.term == Predicate::Term::column
                           ? spell_value(predicate.limit, predicate.column, table)
                           : number_text(predicate.limit));
  }
  const FilterColumn* const special = special_column(predicate.column, table, language);
  const bool are_words = holds_words(predicate.column, table, language);
  std::vector<std::string> values = predicate.values;
  sort_values(values);
  if (language.expression == nullptr && contains(table.date_features, predicate.column)) {
    for (std::string& text : values) {
      double days = 0;
      std::from_chars(text.data(), text.data() + text.size(), days);
      text = spell_value(days, predicate.column, table);
    }
  }
  std::ranges::transform(values, values.begin(), are_words ? language.value : bare_number);
  const bool one = values.size() == 1;
  const std::string_view pattern = predicate.test == missing ? language.missing
                                   : predicate.test == in    ? (one ? language.is_one : language.in)
                                   : one                     ? language.is_not_one
                                                             : language.not_in;
  return fmt::format(fmt::runtime(pattern), term, fmt::join(values, ", "),
                     are_words && special == nullptr ? language.as_text : "");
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

/// A row with no cells at all is in no count, and so must pass no filter.
bool passes_empty_rows(std::span<const Clause> clauses, const TableInfo& table) {
  const auto is_missing = [](const Predicate& test) {
    return test.test == Predicate::Test::missing;
  };
  return !table.empty_rows.empty() && std::ranges::any_of(clauses, [&](const Clause& clause) {
    return std::ranges::all_of(clause, is_missing);
  });
}

std::string sql_for_filled_rows(const TableInfo& table) {
  std::vector<std::string> tests;
  tests.reserve(table.described_number());
  for (ColumnNumber column = 0; column < table.described_number(); ++column)
    tests.push_back(spell_column(column, table, in_sql) + " IS NOT NULL");
  for (const std::string& name : {table.id_column, table.time_column}) {
    if (!name.empty()) tests.push_back(sql_column(name) + " IS NOT NULL");
  }
  return fmt::to_string(fmt::join(tests, in_sql.any));
}

}  // namespace

// Python reads the escapes that fmt writes.
std::string python_string(std::string_view text) { return fmt::format("{:?}", text); }
std::string pandas_column(std::string_view name) { return "df[" + python_string(name) + "]"; }
std::string sql_string(std::string_view text) { return sql_quoted(text, '\''); }
std::string sql_column(std::string_view name) { return sql_quoted(name, '"'); }

std::string spell_value(double value, ColumnNumber column, const TableInfo& table) {
  constexpr double seconds_a_day = 86'400;
  return contains(table.date_features, column) ? time_text(std::round(value * seconds_a_day))
                                               : number_text(value);
}

std::string spell_term(const Predicate& predicate, const TableInfo& table) {
  return spell_term(predicate, table, in_words);
}

std::string spell_parts(const Predicate& predicate, std::span<const double> row,
                        const TableInfo& table) {
  constexpr int least_digits = 6;
  const bool cancels =
      predicate.term == Predicate::Term::sum || predicate.term == Predicate::Term::trend;
  const double gap = cancels ? std::abs(term_in_row(predicate, row)) : 0;
  std::vector<std::string> parts;
  for (const ColumnNumber column : columns_of(predicate)) {
    const double value = row[column];
    const int digits = std::max(least_digits, digits_against(value, gap, 3));
    const bool is_date = contains(table.date_features, column);
    parts.push_back(
        fmt::format("{} {}", table.name_of(column),
                    spell_value(is_date ? value : round_to_digits(value, digits), column, table)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Rule spell_rule(RowFilter clauses, const TableInfo& table) {
  Rule rule;
  rule.text = spell(clauses, table, in_words);
  std::string mask = spell(clauses, table, in_pandas);
  rule.sql = spell(clauses, table, in_sql);
  if (passes_empty_rows(clauses, table)) {
    mask = fmt::format("({}) & df.notna().any(axis=1)", mask);
    rule.sql = fmt::format("({}) AND ({})", rule.sql, sql_for_filled_rows(table));
  }
  rule.pandas = "df[" + mask + "]";
  rule.clauses = std::move(clauses);
  return rule;
}

}  // namespace lpexplain
