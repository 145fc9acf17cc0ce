#include "python/arrow.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <string_view>

#include "lpexplain/error.hpp"
#include "python/cells.hpp"

namespace lpexplain::python {
namespace {

using Owner = std::shared_ptr<const void>;
__extension__ using Int128 = __int128;

/// Arrow's way to move a struct: copy it, and mark the source as released.
template <class Struct>
std::shared_ptr<Struct> take_over(Struct& source) {
  const Struct moved = source;
  source.release = nullptr;
  return {new Struct(moved), [](Struct* held) {
            if (held->release != nullptr) held->release(held);
            delete held;
          }};
}

/// An array's buffers, from its first row on.
struct Buffers {
  Owner owner;
  const ArrowArray& array;
  std::int64_t offset;

  [[nodiscard]] const char* bytes(std::size_t buffer) const {
    return static_cast<const char*>(array.buffers[buffer]);
  }
  [[nodiscard]] Elements elements(std::ptrdiff_t size) const {
    return {owner, bytes(1) + offset * size, size};
  }
  [[nodiscard]] bool bit(std::size_t buffer, std::size_t row) const {
    row += offset;
    return (bytes(buffer)[row / 8] >> row % 8 & 1) != 0;
  }
};

class BitCells final : public FrameCells {
 public:
  explicit BitCells(Buffers buffers) : buffers_(std::move(buffers)) {}
  void read(std::size_t first, std::span<double> values) const override {
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = buffers_.bit(1, first + k) ? 1 : 0;
  }

 private:
  Buffers buffers_;
};

template <class Offset>
Cells string_cells(const Buffers& buffers) {
  return text_cells(
      [ends = buffers.elements(sizeof(Offset)), text = buffers.bytes(2)](std::size_t row) {
        return std::string_view(text + ends.template at<Offset>(row),
                                text + ends.template at<Offset>(row + 1));
      });
}

Cells string_view_cells(const Buffers& buffers) {
  struct View {
    std::int32_t length, prefix, buffer, offset;
  };
  return text_cells([buffers, views = buffers.elements(sizeof(View))](std::size_t row) {
    constexpr std::int32_t longest_inline = 12;
    const auto view = views.at<View>(row);
    return std::string_view(view.length <= longest_inline
                                ? views.first + row * sizeof(View) + sizeof(view.length)
                                : buffers.bytes(2 + view.buffer) + view.offset,
                            view.length);
  });
}

/// From "d:precision,scale" or "d:precision,scale,bits". Null for 256 bits.
Cells decimal_cells(const Buffers& buffers, const char* format) {
  int scale = 0, bits = 128;
  std::sscanf(format, "d:%*d,%d,%d", &scale, &bits);
  if (scale == 0 && bits <= 64) return number_cells(buffers.elements(bits / 8), 'i', bits / 8);
  const auto convert = [unit = std::pow(10.0, scale)](auto digits) {
    return static_cast<double>(digits) / unit;
  };
  if (bits == 32) return element_cells<std::int32_t>(buffers.elements(4), convert);
  if (bits == 64) return element_cells<std::int64_t>(buffers.elements(8), convert);
  return bits == 128 ? element_cells<Int128>(buffers.elements(16), convert) : nullptr;
}

/// The formats that start with "t": a letter for the type, and one for the unit.
FrameColumn temporal_column(const Buffers& buffers, char kind, char unit) {
  if (kind == 'i') return {};
  if (unit == 'D') return {"", CellType::date, element_cells<std::int32_t>(buffers.elements(4))};
  const std::int64_t per_second = unit == 's'   ? 1
                                  : unit == 'm' ? 1000
                                  : unit == 'u' ? 1'000'000
                                                : 1'000'000'000;
  const CellType type = kind == 't'   ? CellType::time
                        : kind == 'D' ? CellType::number
                                      : CellType::date;
  const std::ptrdiff_t size = kind == 't' && per_second <= 1000 ? 4 : 8;
  return {"", type, tick_cells(buffers.elements(size), size, per_second, type)};
}

/// No cells for a type that holds no single value, such as a list.
FrameColumn plain_column(const Buffers& buffers, const char* format) {
  constexpr std::string_view integers = "cCsSiIlL", reals = "efg";
  if (const std::size_t k = integers.find(format[0]); k != std::string_view::npos) {
    const int size = 1 << k / 2;
    return {.cells = number_cells(buffers.elements(size), k % 2 == 0 ? 'i' : 'u', size)};
  }
  if (const std::size_t k = reals.find(format[0]); k != std::string_view::npos) {
    return {.cells = number_cells(buffers.elements(2 << k), 'f', 2 << k)};
  }
  const std::string_view code = format;
  if (code == "b") return {"", CellType::flag, std::make_shared<BitCells>(buffers)};
  if (code == "u") return {"", CellType::text, string_cells<std::int32_t>(buffers)};
  if (code == "U") return {"", CellType::text, string_cells<std::int64_t>(buffers)};
  if (code == "vu") return {"", CellType::text, string_view_cells(buffers)};
  if (code.starts_with("d:")) return {.cells = decimal_cells(buffers, format)};
  return code.starts_with('t') ? temporal_column(buffers, code[1], code[2]) : FrameColumn();
}

FrameColumn column_of(const ArrowSchema& schema, const ArrowArray& array, std::int64_t skipped,
                      const Owner& owner) {
  const Buffers buffers{owner, array, array.offset + skipped};
  FrameColumn column = plain_column(buffers, schema.format);
  if (std::string_view(schema.format) == "n") {
    column.cells = std::make_shared<FrameCells>();
  } else if (!column.cells) {
    column = {"", ColumnType::text, text_cells([](std::size_t) { return "(not a value)"; })};
  } else if (array.null_count != 0 && array.buffers[0] != nullptr) {
    column.cells =
        with_gaps(column.cells, [buffers](std::size_t row) { return !buffers.bit(0, row); });
  }
  if (schema.dictionary != nullptr) {
    const FrameColumn values = column_of(*schema.dictionary, *array.dictionary, 0, owner);
    column.type = values.type == CellType::text ? CellType::category : values.type;
    column.cells = coded_cells(column.cells, values.cells);
  }
  if (schema.name != nullptr) column.name = schema.name;
  return column;
}

/// With no `batch`, the columns' names alone.
Frame frame_of(const ArrowSchema& schema, const std::shared_ptr<ArrowArray>& batch) {
  if (std::string_view(schema.format) != "+s")
    throw InputError("the Arrow stream holds one column, not a table");
  Frame frame{batch ? static_cast<std::size_t>(batch->length) : 0};
  for (std::int64_t k = 0; k < schema.n_children; ++k) {
    const ArrowSchema& field = *schema.children[k];
    frame.columns.push_back(batch ? column_of(field, *batch->children[k], batch->offset, batch)
                                  : FrameColumn{field.name == nullptr ? "" : field.name});
  }
  return frame;
}

template <class Struct>
std::shared_ptr<Struct> draw(ArrowArrayStream& stream, int (*get)(ArrowArrayStream*, Struct*)) {
  Struct drawn{};
  if (get(&stream, &drawn) != 0) {
    const char* const why = stream.get_last_error(&stream);
    throw InputError(
        fmt::format("its Arrow stream failed: {}", why == nullptr ? "no reason given" : why));
  }
  return drawn.release == nullptr ? nullptr : take_over(drawn);
}

}  // namespace

FrameColumn arrow_column(const ArrowSchema& schema, ArrowArray& array) {
  const auto owned = take_over(array);
  return column_of(schema, *owned, 0, owned);
}

FrameStream arrow_frames(ArrowArrayStream& stream) {
  if (stream.release == nullptr) throw InputError("the Arrow stream has been read already");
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

}  // namespace lpexplain::python
