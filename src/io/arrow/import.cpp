#include "io/arrow/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

#include "io/arrow/temporal.hpp"
#include "io/bytes/decode.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

constexpr std::string_view no_single_value = "(not a value)";

class BitCells final : public FrameCells {
 public:
  explicit BitCells(ArrowBuffers buffers) : buffers_(std::move(buffers)) {}
  void read(std::size_t first, std::span<double> values) const override {
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = buffers_.bit(1, first + k) ? 1 : 0;
  }

 private:
  ArrowBuffers buffers_;
};

/// Two's complement, the low half first.
struct Int256 {
  Unsigned128 low;
  Int128 high;

  explicit operator long double() const {
    const auto signed_low = static_cast<Int128>(low);
    return (static_cast<long double>(high) + (signed_low < 0 ? 1 : 0)) * 0x1p128L +
           static_cast<long double>(signed_low);
  }
};

/// Whole numbers, divided by a power of ten.
template <class Digits>
class DecimalCells final : public FrameCells {
 public:
  DecimalCells(const ArrowBuffers& buffers, int scale)
      : digits_(buffers.elements(sizeof(Digits))), unit_(std::pow(10.0L, scale)) {}

  void read(std::size_t first, std::span<double> values) const override {
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = value(first + k);
  }

  [[nodiscard]] std::string_view text(std::size_t row, std::string& room) const override {
    if constexpr (!std::is_class_v<Digits>) {
      if (unit_ == 1 && std::abs(value(row)) >= 0x1p53)
        return room = fmt::format("{}", digits_.at<Digits>(row));
    }
    return {};
  }

 private:
  /// Dividing as doubles, where they are exact, rounds as the reading of a file's text does.
  [[nodiscard]] double value(std::size_t row) const {
    const auto digits = static_cast<long double>(digits_.at<Digits>(row));
    return std::abs(digits) < 0x1p53L && unit_ >= 1 && unit_ <= 1e22L
               ? static_cast<double>(digits) / static_cast<double>(unit_)
               : static_cast<double>(digits / unit_);
  }

  Elements digits_;
  long double unit_;
};

/// From "d:precision,scale" or "d:precision,scale,bits".
Cells decimal_cells(const ArrowBuffers& buffers, const char* format) {
  int scale = 0, bits = 128;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): Arrow wrote these numbers.
  std::sscanf(format, "d:%*d,%d,%d", &scale, &bits);
  if (bits == 32) return std::make_shared<DecimalCells<std::int32_t>>(buffers, scale);
  if (bits == 64) return std::make_shared<DecimalCells<std::int64_t>>(buffers, scale);
  if (bits == 128) return std::make_shared<DecimalCells<Int128>>(buffers, scale);
  return std::make_shared<DecimalCells<Int256>>(buffers, scale);
}

class UuidCells final : public FrameCells {
 public:
  using Uuid = std::array<unsigned char, 16>;

  explicit UuidCells(const ArrowBuffers& buffers) : uuids_(buffers.elements(sizeof(Uuid))) {}

  [[nodiscard]] std::string_view text(std::size_t row, std::string& room) const override {
    room = fmt::format("{:02x}", fmt::join(uuids_.at<Uuid>(row), ""));
    for (const std::size_t dash : {8, 13, 18, 23}) room.insert(dash, 1, '-');
    return room;
  }

 private:
  Elements uuids_;
};

/// Older programs write their strings as plain bytes.
std::string_view as_text(std::string_view bytes, bool declared_text) {
  return declared_text || is_utf8(bytes) ? bytes : no_single_value;
}

template <class Offset>
Cells string_cells(const ArrowBuffers& buffers, bool is_text) {
  return text_cells([ends = buffers.elements(sizeof(Offset)), text = buffers.bytes(2),
                     is_text](std::size_t row) {
    return as_text({text + ends.template at<Offset>(row), text + ends.template at<Offset>(row + 1)},
                   is_text);
  });
}

Cells string_view_cells(const ArrowBuffers& buffers, bool is_text) {
  struct View {
    std::int32_t length, prefix, buffer, offset;
  };
  return text_cells([buffers, views = buffers.elements(sizeof(View)), is_text](std::size_t row) {
    constexpr std::int32_t longest_inline = 12;
    const auto view = views.at<View>(row);
    const char* const first = view.length <= longest_inline
                                  ? views.first + row * sizeof(View) + sizeof(view.length)
                                  : buffers.bytes(2 + view.buffer) + view.offset;
    return as_text({first, first + view.length}, is_text);
  });
}

/// For each row, the number of the run that it lies in.
class RunCells final : public FrameCells {
 public:
  RunCells(const FrameCells& ends, std::int64_t runs, std::int64_t offset)
      : ends_(runs), offset_(offset) {
    ends.read(0, ends_);
  }

  void read(std::size_t first, std::span<double> values) const override {
    for (std::size_t k = 0; k < values.size(); ++k) {
      const auto run = std::ranges::upper_bound(ends_, static_cast<double>(offset_ + first + k));
      values[k] = static_cast<double>(run - ends_.begin());
    }
  }

 private:
  std::vector<double> ends_;
  std::size_t offset_;
};

/// No cells for a type that holds no single value.
FrameColumn plain_column(const ArrowBuffers& buffers, const char* format) {
  constexpr std::string_view integers = "cCsSiIlL", reals = "efg";
  if (const std::size_t k = integers.find(format[0]); k != std::string_view::npos) {
    const int size = 1 << k / 2;
    return number_column(buffers.elements(size), k % 2 == 0 ? 'i' : 'u', size);
  }
  if (const std::size_t k = reals.find(format[0]); k != std::string_view::npos)
    return number_column(buffers.elements(2 << k), 'f', 2 << k);

  const std::string_view code = format;
  const auto text = [](Cells cells) { return FrameColumn{"", CellType::text, std::move(cells)}; };
  const auto decimals = [](Cells cells) {
    return FrameColumn{.cells = std::move(cells), .origin = {"", ColumnOrigin::Numbers::other}};
  };
  if (code == "b") return {"", CellType::flag, std::make_shared<BitCells>(buffers)};
  if (code == "u" || code == "z") return text(string_cells<std::int32_t>(buffers, code == "u"));
  if (code == "U" || code == "Z") return text(string_cells<std::int64_t>(buffers, code == "U"));
  if (code == "vu" || code == "vz") return text(string_view_cells(buffers, code == "vu"));
  if (code == "w:16") return text(std::make_shared<UuidCells>(buffers));
  if (code.starts_with("d:")) return decimals(decimal_cells(buffers, format));
  // These two are Polars' own.
  if (code == "_pli128") return decimals(std::make_shared<DecimalCells<Int128>>(buffers, 0));
  if (code == "_plu128") return decimals(std::make_shared<DecimalCells<Unsigned128>>(buffers, 0));
  return code.starts_with('t') ? temporal_column(buffers, code) : FrameColumn();
}

std::string field_name(const ArrowSchema& field) { return field.name == nullptr ? "" : field.name; }

FrameColumn column_of(const ArrowSchema& schema, const ArrowArray& array, std::int64_t skipped,
                      const std::shared_ptr<const void>& owner) {
  const ArrowBuffers buffers{owner, array, array.offset + skipped};
  const std::string_view format = schema.format;
  FrameColumn column = plain_column(buffers, schema.format);
  if (format == "n") {
    column.cells = std::make_shared<FrameCells>();
  } else if (format == "+r") {
    const FrameColumn ends = column_of(*schema.children[0], *array.children[0], 0, owner);
    column = column_of(*schema.children[1], *array.children[1], 0, owner);
    column.cells = coded_cells(
        std::make_shared<RunCells>(*ends.cells, array.children[0]->length, buffers.offset),
        column.cells);
  } else if (!column.cells) {
    column = column_of_no_values(schema);
  } else if (array.null_count != 0 && array.buffers[0] != nullptr) {
    column.cells =
        with_gaps(column.cells, [buffers](std::size_t row) { return !buffers.bit(0, row); });
  }
  if (schema.dictionary != nullptr) {
    const FrameColumn values = column_of(*schema.dictionary, *array.dictionary, 0, owner);
    column.type = values.type == CellType::text ? CellType::category : values.type;
    column.cells = coded_cells(column.cells, values.cells);
    column.origin = {.numbers = ColumnOrigin::Numbers::other, .zone = values.origin.zone};
  }
  column.name = field_name(schema);
  return column;
}

/// With no `batch`, the columns' names alone.
Frame frame_of(const ArrowSchema& schema, const std::shared_ptr<ArrowArray>& batch) {
  if (std::string_view(schema.format) != "+s")
    refuse("the Arrow stream holds one column, not a table");
  Frame frame{batch ? static_cast<std::size_t>(batch->length) : 0};
  for (std::int64_t k = 0; k < schema.n_children; ++k) {
    const ArrowSchema& field = *schema.children[k];
    frame.columns.push_back(batch ? column_of(field, *batch->children[k], batch->offset, batch)
                                  : FrameColumn{field_name(field)});
  }
  return frame;
}

template <class Struct>
std::shared_ptr<Struct> draw(ArrowArrayStream& stream, int (*get)(ArrowArrayStream*, Struct*)) {
  Struct drawn{};
  if (get(&stream, &drawn) != 0) {
    const char* const why = stream.get_last_error(&stream);
    refuse("its Arrow stream failed: {}", why == nullptr ? "no reason given" : why);
  }
  return drawn.release == nullptr ? nullptr : take_over(drawn);
}

}  // namespace

FrameColumn arrow_column(const ArrowSchema& schema, ArrowArray& array) {
  const auto owned = take_over(array);
  return column_of(schema, *owned, 0, owned);
}

bool holds_single_values(const ArrowSchema& schema) {
  return schema.format[0] != '+' || std::string_view(schema.format) == "+r";
}

FrameColumn column_of_no_values(const ArrowSchema& schema) {
  return {field_name(schema), ColumnType::text,
          text_cells([](std::size_t) { return no_single_value; })};
}

FrameStream arrow_frames(ArrowArrayStream& stream) {
  if (stream.release == nullptr) refuse("the Arrow stream has been read already");
  return [owned = take_over(stream), schema = std::shared_ptr<ArrowSchema>(),
          ended = false]() mutable -> std::optional<Frame> {
    if (ended) return std::nullopt;
    const bool first = !schema;
    if (first) schema = draw(*owned, owned->get_schema);
    const auto batch = draw(*owned, owned->get_next);
    ended = !batch;
    return batch || first ? std::optional(frame_of(*schema, batch)) : std::nullopt;
  };
}

}  // namespace lpexplain::io
