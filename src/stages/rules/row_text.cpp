#include "stages/rules/row_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.hpp"
#include "data/rule_text.hpp"
#include "stages/rules/group_text.hpp"

namespace lpexplain {
namespace {

/// With few digits, but never rounded across the limit.
std::string text_beside_limit(double value, double limit) {
  const int digits = std::max(significant_digits(limit), digits_against(value, value - limit, 1));
  return number_text(round_to_digits(value, std::clamp(digits, 3, 9)));
}

std::string term_phrase(const TableInfo& table, const Predicate& predicate,
                        std::span<const double> values) {
  const double value = term_in_row(predicate, values);
  return fmt::format("{} is {} ({})", spell_term(predicate, table),
                     text_beside_limit(value, predicate.limit),
                     spell_parts(predicate, values, table));
}

/// A value that passes a limit may be usual by itself, and then the limit is what there is to say.
std::string value_phrase(const RowWriter& writer, const Predicate& predicate, double value) {
  const std::optional<UsualRange> usual = writer.describer.usual_range(predicate.column);
  if (!usual || !usual->holds(value))
    return writer.describer.describe_value(value, predicate.column);
  return fmt::format("{} is {} ({} {})", writer.table.name_of(predicate.column),
                     text_beside_limit(value, predicate.limit),
                     predicate.test == Predicate::Test::at_least ? "≥" : "≤",
                     number_text(predicate.limit));
}

Cause by_clause(const RowWriter& writer, std::size_t outlier, const Clause& clause) {
  const TableInfo& table = writer.table;
  const std::span<const double> values = writer.sample.outliers.row(outlier);
  const auto cell_phrase = [&](ColumnNumber column) {
    return fmt::format(
        "{} is {}", table.name_of(column),
        table.is_category(column)
            ? std::string(writer.sample.categories[column - values.size()].text(outlier))
            : spell_value(values[column], column, table));
  };
  std::vector<std::string> phrases;
  for (const Predicate& predicate : clause) {
    const ColumnNumber column = predicate.column;
    std::string text;
    if (predicate.term != Predicate::Term::column) {
      text = term_phrase(table, predicate, values);
    } else if (predicate.has_limit() && !contains(table.date_features, column)) {
      text = value_phrase(writer, predicate, values[column]);
    } else if (predicate.test == Predicate::Test::missing) {
      text = table.name_of(column) + " is missing";
    } else {
      text = cell_phrase(column);
      if (predicate.test == Predicate::Test::differs) {
        std::erase(phrases, text);
        std::erase(phrases, cell_phrase(predicate.other));
        text += ", but " + cell_phrase(predicate.other);
      }
    }
    if (!contains(phrases, text)) phrases.push_back(std::move(text));
  }
  std::vector<ColumnNumber> columns = columns_in({&clause, 1});
  return {.kind = columns.size() == 1 ? ReasonKind::one_column : ReasonKind::combination,
          .text = fmt::to_string(fmt::join(phrases, "; ")),
          .columns = std::move(columns)};
}

Cause by_block(const RowWriter& writer, std::span<const double> values,
               const std::vector<ColumnNumber>& block) {
  std::vector<std::string> phrases(block.size());
  std::ranges::transform(block, phrases.begin(), [&](ColumnNumber column) {
    return writer.describer.describe_value(values[column], column);
  });
  if (block.size() == 1)
    return {.kind = ReasonKind::one_column,
            .text = "no ordinary row has a value near it: " + phrases[0],
            .columns = block};
  return {.kind = ReasonKind::combination,
          .text = fmt::format("no ordinary row is like it in {} together: {}",
                              column_list(writer.table, block), fmt::join(phrases, "; ")),
          .columns = block};
}

/// Whether the row's plot says all that the clause does.
bool plot_shows(const JudgedRow& row, const Clause& clause) {
  return row.shown && row.clear_in_plot == true &&
         std::ranges::all_of(clause, [&](const Predicate& predicate) {
           const auto shown = [&](ColumnNumber column) {
             return column == row.shown->first || column == row.shown->second;
           };
           const bool along_trend = predicate.has_slope() && shown(predicate.other);
           return predicate.has_limit() && shown(predicate.column) &&
                  (predicate.term == Predicate::Term::column || along_trend);
         });
}

}  // namespace

Cause RowWriter::cause_of(std::size_t outlier, const JudgedRow& row, const Clause* passed) const {
  const std::span<const double> values = sample.outliers.row(outlier);
  const auto lies_out = [&](ColumnNumber column, double ranges) {
    const double value = values[column];
    const std::optional<UsualRange> usual = describer.usual_range(column);
    return usual &&
           std::max(usual->low - value, value - usual->high) > ranges * (usual->high - usual->low);
  };
  Cause cause{ReasonKind::missing_values, "missing values keep it out of the plots"};
  std::vector<ColumnNumber> told;
  if (!row.block.empty()) {
    cause = by_block(*this, values, row.block);
  } else if (passed != nullptr && !plot_shows(row, *passed)) {
    cause = by_clause(*this, outlier, *passed);
  } else if (row.shown) {
    cause = describer.describe(values, row.shown->first, row.shown->second, row.clear_in_plot);
    told = {row.shown->first, row.shown->second};
    // A column that is alone in the plot need not be so in the row.
    if (row.in_wide_group && cause.kind == ReasonKind::one_column && cause.columns.size() == 1)
      cause.text = describer.describe_value(values[cause.columns[0]], cause.columns[0]);
    // The plot's other column may be a little unusual by chance.
    if (passed != nullptr && cause.columns.size() > columns_in({passed, 1}).size() &&
        !(lies_out(told[0], 0.1) && lies_out(told[1], 0.1))) {
      cause = by_clause(*this, outlier, *passed);
      told.clear();
    }
  } else if (!row.kept_from_plots) {
    cause = row.clear_in_plot ? Cause{ReasonKind::nothing_stands_out, "nothing stands out"}
                              : Cause{ReasonKind::not_judged, "too few ordinary rows to judge"};
  }

  // A value far out must not go unsaid because the group is about other columns.
  if (!row.best) return cause;
  for (const ColumnNumber column : {row.best->first, row.best->second}) {
    if (!contains(told, column) && !contains(cause.columns, column) && lies_out(column, 1)) {
      cause.text += "; besides, " + describer.describe_value(values[column], column);
      cause.columns.push_back(column);
    }
  }
  return cause;
}

}  // namespace lpexplain
