#include "io/filters/filter_columns.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>

#include "base/lists.hpp"
#include "data/booleans.hpp"
#include "data/no_break_space.hpp"
#include "data/rule_text.hpp"
#include "io/filters/expression.hpp"

namespace lpexplain::io {
namespace {

/// Each column under the name that the caller has for it.
std::vector<Expression> callers_columns(const SourceInfo& source) {
  const bool has_header = std::ranges::any_of(source.columns, &SourceColumn::named);
  std::unordered_map<std::string, std::size_t> times_seen;
  std::vector<Expression> columns;
  for (const SourceColumn& column : source.columns) {
    std::string name = column.written.empty() ? column.name : column.written;
    if (has_header && !column.named && column.written.empty() && !column.stored)
      name = fmt::format("Unnamed: {}", columns.size());
    if (const std::size_t before = times_seen[name]++; before > 0)
      name += fmt::format(".{}", before);
    columns.push_back({column.origin.pandas.empty() ? pandas_column(name) : column.origin.pandas,
                       sql_column(name)});
  }
  return columns;
}

/// From a cell as it is written to the value that it is, or to nothing if it is missing.
using Respellings = std::map<std::string, std::string>;

/// What the first rows of some categories show. No pass looks at each word of a file.
struct FirstWords {
  Respellings respelled;
  std::string missed_by_pandas;  ///< Such as None.
  bool only_booleans = true;
  bool only_whole_numbers = true;
  bool no_break_spaces = false;

  void add(std::string_view cell, std::string_view value) {
    if (value.empty()) return;
    std::string room;
    const std::string_view spaced = with_plain_spaces(cell, room);
    no_break_spaces |= spaced != cell;
    if (spaced != value) respelled.emplace(spaced, value);
    only_booleans &= as_boolean(value).has_value();
    only_whole_numbers &= value.find_first_not_of("-0123456789") == std::string_view::npos;
    if (pandas_misses(value) && value > missed_by_pandas) missed_by_pandas = value;
  }
};

std::vector<FirstWords> first_words(const TableReader& reader,
                                    std::span<const CategoryField> fields, const Context& context) {
  constexpr RowNumber enough_rows = 1000;
  std::vector<FirstWords> words(fields.size());
  if (fields.empty()) return words;
  std::mutex adding;
  reader.visit_rows(context, count_to<RowNumber>(std::min(reader.rows(), enough_rows)),
                    [&](std::size_t, const Block& block, std::size_t row) {
                      const std::lock_guard lock(adding);
                      std::string room;
                      for (std::size_t k = 0; k < fields.size(); ++k) {
                        words[k].add(trim_blanks(block.text(row, fields[k].column)),
                                     reader.parser().category(block, row, fields[k], room));
                      }
                    });
  return words;
}

void respell(Expression& cells, const Respellings& respelled) {
  if (respelled.empty()) return;
  std::vector<std::string> pairs, cases;
  for (const auto& [cell, value] : respelled) {
    pairs.push_back(python_string(cell) + ": " + (value.empty() ? "None" : python_string(value)));
    cases.push_back(fmt::format("WHEN {} THEN {}", sql_string(cell),
                                value.empty() ? "NULL" : sql_string(value)));
  }
  cells.then("{0}.replace({{{1}}})", "CASE CAST({0} AS TEXT) {2} ELSE CAST({0} AS TEXT) END",
             fmt::join(pairs, ", "), fmt::join(cases, " "));
}

void read_as_words(Expression& cells, const TableReader& reader, std::size_t column,
                   FirstWords first) {
  const Profile& profile = reader.profile(column);
  const bool from_file = is_from_text_file(reader, column);
  std::string padding = fmt::to_string(fmt::join(profile.habits.padding, ""));
  if (from_file && reader.quirks().padded && padding.find(' ') == std::string::npos) padding += ' ';
  const bool parsed_by_pandas = from_file && padding.empty();

  cells.pandas += R"(.astype("string"))";
  if (!padding.empty()) {
    cells.then("{}.str.strip()",
               padding == " " ? "TRIM(CAST({} AS TEXT))" : "TRIM(CAST({} AS TEXT), {})",
               sql_string(padding));
  }
  if (first.no_break_spaces)
    cells.then(R"({}.str.replace("\xa0", " "))", "REPLACE(CAST({} AS TEXT), '\u00A0', ' ')");

  const bool has_gaps = profile.of(CellForm::missing).count > 0;
  // With a gap, pandas spells the whole numbers of a categorical as 7.0.
  if (!from_file && has_gaps && first.only_whole_numbers)
    cells.pandas += R"(.str.removesuffix(".0"))";
  if (from_file && !has_gaps && !first.missed_by_pandas.empty())
    cells.then("{0}.fillna({1})", "COALESCE({0}, {2})", python_string(first.missed_by_pandas),
               sql_string(first.missed_by_pandas));
  if (has_gaps && (!padding.empty() || profile.habits.empty_text)) first.respelled[""] = "";
  bool all_parsed = parsed_by_pandas;
  for (const std::string& blank : profile.habits.blanks) {
    if (!reader.parser().cell_reader().is_missing(blank,
                                                  reader.spelling(column).spelling.literal) ||
        (parsed_by_pandas && pandas_misses(blank)))
      continue;
    first.respelled[blank] = "";
    all_parsed = false;
  }
  if (!(all_parsed && first.only_booleans)) respell(cells, first.respelled);
}

/// Whether the caller has a category as numbers, among which 1 is 1.0.
bool is_held_as_numbers(const TableReader& reader, CategoryField field) {
  const SourceColumn& column = reader.info().columns[field.column];
  const Profile& profile = reader.profile(field.column);
  if (column.stored) return *column.stored == CellType::number;
  return field.by_value != CategoryField::ByValue::none && !column.declared.words &&
         profile.strays(CellForm::number).count == 0;
}

}  // namespace

std::vector<FilterColumn> filter_columns(const TableReader& reader, const Fields& fields,
                                         const Context& context) {
  const std::vector<Expression> callers = callers_columns(reader.info());
  std::vector<FilterColumn> found;
  const auto add = [&](std::size_t column, const Expression& cells, bool are_words) {
    const std::string& name = reader.name(column);
    const std::string usual = pandas_column(name) + (are_words ? R"(.astype("string"))" : "");
    if (cells.pandas != usual || cells.sql != sql_column(name))
      found.push_back({name, cells.pandas, cells.sql, are_words});
  };
  for (const Field& field : fields.numbers) {
    Expression cells = callers[field.column];
    read_as_values(cells, reader, field, false);
    add(field.column, cells, false);
  }
  const std::vector<FirstWords> words = first_words(reader, fields.categories, context);
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::size_t column = fields.categories[k].column;
    Expression cells = callers[column];
    if (is_held_as_numbers(reader, fields.categories[k])) {
      read_as_values(cells, reader, {column}, true);
      found.push_back({reader.name(column), cells.pandas, cells.sql, false});
    } else {
      read_as_words(cells, reader, column, words[k]);
      add(column, cells, true);
    }
  }
  return found;
}

}  // namespace lpexplain::io
