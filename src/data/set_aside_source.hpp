#pragma once

// The columns that a reader set aside by their name or their order, with no option to say so.

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/column_type.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct SetAsideColumn {
  TypedColumn typed;
  bool rising = false;         ///< So it tells no more than the order of the rows does.
  std::optional<Epoch> epoch;  ///< If its numbers are dates.

  [[nodiscard]] bool has_words() const { return typed.type_if_named != ColumnType::number; }
};

/// A number or a word, as its column has them. With neither, it is missing.
struct SetAsideCell {
  double number = NAN;
  std::string word;
};

/// The cells of a few rows in every column that is set aside.
struct SetAsideCells {
  std::vector<RowNumber> rows;  ///< Ascending.
  std::vector<std::vector<SetAsideCell>> columns;
};

/// What a Table also is if it may set columns aside.
class SetAsideSource {
 public:
  virtual ~SetAsideSource() = default;

  [[nodiscard]] virtual std::span<const SetAsideColumn> set_aside() const = 0;

  /// As Table::details. The same pass fills in `cells`, whose rows are among `rows`.
  [[nodiscard]] virtual RowDetails details_and_cells(const Context& context,
                                                     std::span<const RowNumber> rows,
                                                     SetAsideCells& cells) const = 0;

  /// As Table::scan, for one of those columns.
  virtual void scan_set_aside(const Context& context, std::size_t column,
                              const Table::Visitor& visit) const = 0;
};

}  // namespace lpexplain
