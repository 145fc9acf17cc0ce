#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <string>

#include "data/column_wishes.hpp"
#include "lpexplain/bayes_table.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {

BayesColumns choose_bayes_columns(std::span<const TypedColumn> columns,
                                  const TrainOptions& options) {
  std::vector<std::string> names;
  for (const TypedColumn& column : columns) names.push_back(column.name);
  std::vector<ColumnWish> wishes = read_wishes(names, options.columns);
  if (!options.label.empty()) wishes[find_column(names, options.label)].ignored = true;
  std::vector<std::optional<ColumnKind>> stated(columns.size());
  for (const auto& [name, kind] : options.kinds) {
    const std::size_t column = find_column(names, name);
    wishes[column].state(name, kind.type);
    if (stated[column].value_or(kind) != kind)
      throw InputError(fmt::format("column \"{}\" is given two kinds, text and tokens", name));
    stated[column] = kind;
  }

  BayesColumns choice;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const ColumnWish& wish = wishes[j];
    if (wish.asked_for && (wish.ignored || wish.is_id)) {
      throw InputError(fmt::format(
          "column \"{}\" cannot be learned from, as it is the label, the id or ignored", names[j]));
    }
    if (!wish.admits(options.columns)) continue;
    if (const std::optional<ColumnType> type = wish.type_in_use(columns[j])) {
      choice.used.push_back({names[j], stated[j].value_or(*type)});
    } else {
      choice.skipped.push_back({names[j], columns[j].skip_reason});
    }
  }
  return choice;
}

}  // namespace lpexplain
