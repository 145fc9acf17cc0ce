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

/// A frame column's type, and how its cells are stored. A ColumnType alone will do: numbers and
/// times are then values, and the other types text.
struct CellType {
  enum class Storage : std::uint8_t {
    values,      ///< Of a time, in days since 1970-01-01 00:00.
    hours,       ///< Values that are times of day.
    bits,        ///< Values of 0 or 1, which read as False and True.
    strings,     ///< Text that is never taken for a measurement.
    file_cells,  ///< Text that is read as a file's is, so it may turn out to be of any type.
  };

  constexpr CellType(ColumnType declared, Storage stored) : type(declared), storage(stored) {}
  constexpr CellType(ColumnType declared = ColumnType::number)
      : CellType(declared, declared == ColumnType::number || declared == ColumnType::time
                               ? Storage::values
                               : Storage::strings) {}
  bool operator==(const CellType&) const = default;

  ColumnType type;  ///< Numbers may yet turn out to be ids or timestamps, as in a file.
  Storage storage;

  static const CellType number, time, date, flag, text, category;
};

inline constexpr CellType CellType::number{ColumnType::number};
inline constexpr CellType CellType::time{ColumnType::number, Storage::hours};
inline constexpr CellType CellType::date{ColumnType::time};
inline constexpr CellType CellType::flag{ColumnType::category, Storage::bits};
inline constexpr CellType CellType::text{ColumnType::text, Storage::file_cells};
inline constexpr CellType CellType::category{ColumnType::category};

constexpr bool holds_text(CellType type) { return type.storage >= CellType::Storage::strings; }

/// One column's cells, in whatever form the caller has them. Any thread may read them.
class FrameCells {
 public:
  virtual ~FrameCells() = default;

  /// The cells from `first` on, with NaN for a missing one. Never called for text.
  virtual void read(std::size_t first, std::span<double> values) const;
  /// The same for some `rows`, counted from `first`. By default it reads them one by one.
  virtual void pick(std::size_t first, std::span<const std::size_t> rows,
                    std::span<double> values) const;

  /// A cell of text as valid UTF-8, empty if it is missing. For other types, empty unless `read`
  /// rounds the cell, as it does a long integer. The result may lie in `room`.
  [[nodiscard]] virtual std::string_view text(std::size_t row, std::string& room) const;
};

/// How the caller's own code gets at a column. Printed filters follow it.
struct ColumnOrigin {
  enum class Numbers : std::uint8_t {
    plain,      ///< They compare and multiply as doubles do.
    int32,      ///< So do these, while they are small.
    other,      ///< Decimals, or so narrow that they round.
    durations,  ///< Read as seconds.
    narrow,     ///< Integers that compare as doubles do, but whose sums and products overflow.
  };

  std::string pandas;  ///< Python that gets the column from `df`. Empty: it is `df["name"]`.
  Numbers numbers = Numbers::plain;
  std::string zone;  ///< Of dates that are its wall clock: "Europe/Berlin", or "+09:00".
};

struct FrameColumn {
  std::string name;  ///< Empty: x0, x1, ... by position.
  CellType type = CellType::number;
  std::shared_ptr<const FrameCells> cells;
  ColumnOrigin origin;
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

/// The types that `read_frames` finds for the columns.
std::vector<TypedColumn> frame_types(const std::vector<Frame>& frames,
                                     const FormatOptions& options = {},
                                     const Context& context = {});

/// As `read_frames`, for a stream of any length. It is read once, and waits in a temporary file.
Dataset read_stream(const FrameStream& next, const ReadOptions& options = {},
                    const Context& context = {});

}  // namespace lpexplain
