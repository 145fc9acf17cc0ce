#include "model/column_scale.hpp"

#include <cmath>

#include "base/lists.hpp"
#include "base/threads.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t enough_values = 255;

/// `walk` shows its argument one value after another, for as long as that returns true.
template <class Walk>
ColumnScale fit_to_first(const Walk& walk) {
  // The first `enough_values` results of `measure` that are not NaN.
  const auto first_measures = [&](const auto& measure) {
    std::vector<double> values;
    walk([&](double value) {
      if (const double found = measure(value / 2); !std::isnan(found)) values.push_back(found);
      return values.size() < enough_values;
    });
    return values;
  };
  ColumnScale scale;
  const auto halves = first_measures([](double half) { return half; });
  if (halves.empty()) return scale;
  scale.half_centre = median_of<double>(halves);
  // A column that is mostly one value takes its spread from the others.
  const auto distances = first_measures([&](double half) {
    return half == scale.half_centre ? std::nan("") : std::abs(half - scale.half_centre);
  });
  // The lower quartile, so that one wild value of two is not the measure.
  if (!distances.empty()) scale.half_spread = nth_of(distances, distances.size() / 4);
  return scale;
}

ColumnScale fit_scale(std::size_t column, RowStack stack) {
  ColumnScale scale = fit_to_first([&](const auto& take) {
    for (const RowRange& rows : stack) {
      for (std::size_t row = rows.first; row < rows.last; ++row) {
        if (!take(rows.matrix(row, column))) return;
      }
    }
  });
  scale.column = column;
  return scale;
}

}  // namespace

ColumnScale fit_scale(std::span<const double> first, std::span<const double> then) {
  return fit_to_first([&](const auto& take) {
    if (std::ranges::all_of(first, take)) std::ranges::all_of(then, take);
  });
}

std::vector<ColumnScale> fit_scales(std::span<const std::size_t> columns, RowStack rows) {
  std::vector<ColumnScale> scales(columns.size());
  parallel_for(columns.size(), [&](std::size_t k) { scales[k] = fit_scale(columns[k], rows); });
  return scales;
}

Matrix<float> scaled_columns(std::span<const ColumnScale> scales, RowStack stack) {
  std::size_t total = 0;
  for (const RowRange& rows : stack) total += rows.last - rows.first;
  Matrix<float> result(scales.size(), total);
  std::size_t offset = 0;
  for (const RowRange& rows : stack) {
    constexpr std::size_t rows_per_task = 512;
    parallel_blocks(rows.last - rows.first, rows_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = 0; k < scales.size(); ++k) {
        for (std::size_t row = begin; row < end; ++row) {
          result(k, offset + row) = scales[k](rows.matrix(rows.first + row, scales[k].column));
        }
      }
    });
    offset += rows.last - rows.first;
  }
  return result;
}

}  // namespace lpexplain
