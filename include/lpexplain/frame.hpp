#pragma once

// Data frames to tables, by the same rules as files. These calls are in lpexplain::frame.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/read.hpp"

namespace lpexplain {

enum class CellType : std::uint8_t {
  number,
  time,      ///< Of day, in hours.
  date,      ///< In days since 1970-01-01 00:00.
  flag,      ///< 0 or 1, which read as the words False and True.
  text,      ///< Read as a file's cells are, so it may turn out to be numbers or dates.
  category,  ///< Text that is never taken for a measurement.
};

constexpr bool holds_text(CellType type) { return type >= CellType::text; }

/// One column's cells, in whatever form the caller has them. Any thread may read them.
class FrameCells {
 public:
  virtual ~FrameCells() = default;

  /// The cells from `first` on, with NaN for a missing one. Never called for text.
  virtual void read(std::size_t first, std::span<double> values) const;

  /// A cell of text as valid UTF-8, empty if it is missing. For other types, empty unless `read`
  /// rounds the cell, as it does a long integer. The result may lie in `room`.
  [[nodiscard]] virtual std::string_view text(std::size_t row, std::string& room) const;
};

struct FrameColumn {
  std::string name;  ///< Empty: x0, x1, ... by position.
  CellType type = CellType::number;
  std::shared_ptr<const FrameCells> cells;
};

/// Consecutive rows of a table.
struct Frame {
  std::size_t rows = 0;
  std::vector<FrameColumn> columns;
};

/// Gives a table's frames one after another, and then none. The first names the columns.
using FrameStream = std::function<std::optional<Frame>()>;

/// As `read_table`, but for OutlierOptions::rows_file. It copies no cells, so they must not change
/// while the table lives.
Dataset read_frames(std::vector<Frame> frames, const ReadOptions& options = {},
                    const Context& context = {});

/// The same for a stream of any length. It is read once, and waits in a temporary file.
Dataset read_stream(const FrameStream& next, const ReadOptions& options = {},
                    const Context& context = {});

}  // namespace lpexplain
