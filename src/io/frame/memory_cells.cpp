#include "io/frame/memory_cells.hpp"

#include "base/half_float.hpp"

namespace lpexplain::io {
namespace {

template <class Signed>
Cells integer_cells(Elements elements, char family) {
  return family == 'i' ? element_cells<Signed>(std::move(elements))
                       : element_cells<std::make_unsigned_t<Signed>>(std::move(elements));
}

class CodedCells final : public FrameCells {
 public:
  CodedCells(Cells codes, Cells values) : codes_(std::move(codes)), values_(std::move(values)) {}

  void read(std::size_t first, std::span<double> values) const override {
    codes_->read(first, values);
    for (double& value : values) {
      if (value >= 0) values_->read(static_cast<std::size_t>(value), {&value, 1});
    }
  }

  [[nodiscard]] std::string_view text(std::size_t row, std::string& room) const override {
    double code = 0;
    codes_->read(row, {&code, 1});
    return code >= 0 ? values_->text(static_cast<std::size_t>(code), room) : std::string_view();
  }

 private:
  Cells codes_;
  Cells values_;
};

Cells number_cells(Elements elements, char family, std::size_t bytes) {
  const bool real = family == 'f';
  switch (bytes) {
    case 1:
      return real ? nullptr : integer_cells<std::int8_t>(std::move(elements), family);
    case 2:
      return real ? element_cells<HalfFloat>(std::move(elements))
                  : integer_cells<std::int16_t>(std::move(elements), family);
    case 4:
      return real ? element_cells<float>(std::move(elements))
                  : integer_cells<std::int32_t>(std::move(elements), family);
    case 8:
      return real ? element_cells<double>(std::move(elements))
                  : integer_cells<std::int64_t>(std::move(elements), family);
    default:
      return nullptr;
  }
}

}  // namespace

FrameColumn number_column(Elements elements, char family, std::size_t bytes) {
  using enum ColumnOrigin::Numbers;
  const auto numbers = bytes == 8 && family != 'u'   ? plain
                       : bytes == 4 && family == 'i' ? int32
                       : family != 'f'               ? narrow
                                                     : other;
  return {.cells = number_cells(std::move(elements), family, bytes), .origin = {"", numbers}};
}

Cells tick_cells(Elements elements, std::size_t bytes, std::int64_t ticks_per_second,
                 CellType type) {
  const auto convert = [ticks_per_second, type](std::int64_t ticks) {
    if (ticks == std::numeric_limits<std::int64_t>::min())
      return std::numeric_limits<double>::quiet_NaN();
    if (type == CellType::date) return days_in_ticks(ticks, ticks_per_second);
    return static_cast<double>(ticks) / static_cast<double>(ticks_per_second) /
           (type == CellType::time ? 3600 : 1);
  };
  return bytes == 4 ? element_cells<std::int32_t>(std::move(elements), convert)
                    : element_cells<std::int64_t>(std::move(elements), convert);
}

Cells coded_cells(Cells codes, Cells values) {
  return std::make_shared<CodedCells>(std::move(codes), std::move(values));
}

}  // namespace lpexplain::io
