#pragma once

// Which of a file's first rows are titles, names, units and data.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/cells/cell.hpp"
#include "io/csv/split.hpp"

namespace lpexplain::io {

/// A row from the top of a file, with at least one cell filled.
struct HeadRow {
  SplitRow split;
  std::vector<std::string> cells;

  [[nodiscard]] std::size_t filled() const;
  /// The cells up to the last filled one.
  [[nodiscard]] std::size_t extent() const;
};

/// The first such rows of `head`.
std::vector<HeadRow> split_head(std::string_view head, Dialect dialect, RowNumber first_line);

/// The most common number of cells, and how many rows have it.
std::pair<std::size_t, std::size_t> usual_width(std::span<const HeadRow> rows);

/// Positions among the rows given. Rows above the header are titles, and those between it and the
/// data are units.
struct Heading {
  std::optional<std::size_t> header;
  std::size_t first_data = 0;
  /// Those of the header, made whole from the rows beside it.
  std::vector<std::string> names;
  std::vector<std::size_t> helpers;        ///< Such rows.
  std::size_t top_level = 0;               ///< The header, or the first row of groups above it.
  std::optional<std::size_t> index_names;  ///< A last row that names just the first columns.
  bool has_values = false;                 ///< Some column holds numbers or dates.
};

/// `has_header` is the user's word, if any. `rows` is not empty.
Heading find_heading(std::span<const HeadRow> rows, const CellReader& reader,
                     std::optional<bool> has_header);

}  // namespace lpexplain::io
