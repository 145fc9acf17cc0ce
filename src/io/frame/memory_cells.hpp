#pragma once

// Columns that lie in NumPy's or Arrow's memory.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "lpexplain/frame.hpp"

namespace lpexplain::io {

using Cells = std::shared_ptr<const FrameCells>;

/// Elements a fixed number of bytes apart, which `owner` keeps alive.
struct Elements {
  std::shared_ptr<const void> owner;
  const char* first = nullptr;
  std::ptrdiff_t step = 0;

  template <class T>
  [[nodiscard]] T at(std::size_t row) const {
    T element;
    std::memcpy(&element, first + static_cast<std::ptrdiff_t>(row) * step, sizeof(T));
    return element;
  }
};

struct ToDouble {
  double operator()(auto element) const { return static_cast<double>(element); }
};

template <class T, class Convert>
class ElementCells final : public FrameCells {
 public:
  ElementCells(Elements elements, Convert convert)
      : elements_(std::move(elements)), convert_(convert) {}

  void read(std::size_t first, std::span<double> values) const override {
    if constexpr (std::is_same_v<T, double> && std::is_same_v<Convert, ToDouble>) {
      if (elements_.step == sizeof(double) && values.size() > 1) {
        std::memcpy(values.data(), elements_.first + first * sizeof(double), values.size_bytes());
        return;
      }
    }
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = convert_(elements_.at<T>(first + k));
  }

  // Each row misses the cache, and in so tight a loop the misses overlap.
  void pick(std::size_t first, std::span<const std::size_t> rows,
            std::span<double> values) const override {
    for (std::size_t k = 0; k < rows.size(); ++k)
      values[k] = convert_(elements_.at<T>(first + rows[k]));
  }

  [[nodiscard]] std::string_view text(std::size_t row, std::string& room) const override {
    if constexpr (std::is_integral_v<T> && std::is_same_v<Convert, ToDouble>) {
      const T element = elements_.at<T>(row);
      if (std::abs(convert_(element)) >= 0x1p53) return room = std::to_string(element);
    }
    return {};
  }

 private:
  Elements elements_;
  Convert convert_;
};

template <class T, class Convert = ToDouble>
Cells element_cells(Elements elements, Convert convert = {}) {
  return std::make_shared<ElementCells<T, Convert>>(std::move(elements), convert);
}

/// `family` is 'f', 'i' or 'u', as in NumPy. No cells if there is no such type.
FrameColumn number_column(Elements elements, char family, std::size_t bytes);

/// Since 1970-01-01. In the same steps as for a file's text, so that the two round alike.
inline double days_in_ticks(std::int64_t ticks, std::int64_t per_second) {
  const std::int64_t per_day = 86'400 * per_second, rest = ticks % per_day;
  const std::int64_t days = ticks / per_day - (rest < 0 ? 1 : 0);
  const auto in_day = static_cast<double>(rest < 0 ? rest + per_day : rest);
  return static_cast<double>(days) + in_day / static_cast<double>(per_second) / 3600 / 24;
}

/// Counts of ticks as dates, as times of day, or for CellType::number as seconds. The lowest
/// 64-bit count is NumPy's "not a time".
Cells tick_cells(Elements elements, std::size_t bytes, std::int64_t ticks_per_second,
                 CellType type);

/// `cells`, less those that `is_missing`.
template <class Test>
Cells with_gaps(Cells cells, Test is_missing) {
  struct GappedCells final : FrameCells {
    GappedCells(Cells all, Test test) : cells(std::move(all)), is_missing(std::move(test)) {}

    void read(std::size_t first, std::span<double> values) const override {
      cells->read(first, values);
      for (std::size_t k = 0; k < values.size(); ++k) {
        if (is_missing(first + k)) values[k] = std::numeric_limits<double>::quiet_NaN();
      }
    }
    [[nodiscard]] std::string_view text(std::size_t row, std::string& room) const override {
      return is_missing(row) ? std::string_view() : cells->text(row, room);
    }

    Cells cells;
    Test is_missing;
  };
  return std::make_shared<GappedCells>(std::move(cells), std::move(is_missing));
}

template <class Text>
Cells text_cells(Text text_at) {
  struct TextCells final : FrameCells {
    explicit TextCells(Text text) : text_at(std::move(text)) {}
    [[nodiscard]] std::string_view text(std::size_t row, std::string& /*room*/) const override {
      return text_at(row);
    }
    Text text_at;
  };
  return std::make_shared<TextCells>(std::move(text_at));
}

/// Each of `codes` is a row of `values`, or else is missing or negative.
Cells coded_cells(Cells codes, Cells values);

}  // namespace lpexplain::io
