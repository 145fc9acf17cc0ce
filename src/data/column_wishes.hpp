#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/table.hpp"

namespace lpexplain {

/// What ColumnOptions say of one column.
struct ColumnWish {
  bool asked_for = false;  ///< As a feature, or by being given a type.
  bool ignored = false;
  bool is_id = false;
  std::optional<ColumnType> type;

  /// Throws InputError if the column `name` has been given another type.
  void state(const std::string& name, ColumnType stated);

  /// Whether the options leave the column in, before its type is known.
  [[nodiscard]] bool admits(const ColumnOptions& options) const {
    return asked_for || (!ignored && !is_id && options.features.empty());
  }

  /// What to use the column as. Empty for one that is used only if it is asked for, and is not.
  [[nodiscard]] std::optional<ColumnType> type_in_use(const TypedColumn& guessed) const;
};

/// One for each of `columns`. Throws InputError if a name is none of them, or if the options
/// contradict each other.
std::vector<ColumnWish> read_wishes(std::span<const std::string> columns,
                                    const ColumnOptions& options);

}  // namespace lpexplain
