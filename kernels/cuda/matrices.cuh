#pragma once

// Passes over the cells of a matrix.

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

struct GatherCell {
  Gather job;

  LPX_DEVICE void operator()(std::size_t row, std::size_t column) const {
    job.to(row, column) = job.from(job.rows == nullptr ? row : job.rows[row],
                                   job.columns == nullptr ? column : job.columns[column]);
  }
};

template <class T>
struct ClearCell {
  View<T> matrix;

  LPX_DEVICE void operator()(std::size_t row, std::size_t column) const { matrix(row, column) = 0; }
};

struct CellPlace {
  std::size_t row, column;

  [[nodiscard]] LPX_DEVICE float of(View<const float> matrix) const { return matrix(row, column); }
  [[nodiscard]] LPX_DEVICE float of_row(const float* list) const { return list[row]; }
  [[nodiscard]] LPX_DEVICE float of_column(const float* list) const { return list[column]; }
};

template <class Update>
struct UpdateCell {
  View<float> matrix;
  Update update;

  LPX_DEVICE void operator()(std::size_t row, std::size_t column) const {
    matrix(row, column) = updated(update, matrix(row, column), CellPlace{row, column});
  }
};

/// A warp for each row. Each lane knows the best cell among its columns, so after one pass over the
/// row, a rank costs only a pass over the columns of the lane that won.
struct RankRows : WarpKernel {
  Ranking job;

  [[nodiscard]] std::size_t teams() const { return job.matrix.rows; }

  LPX_DEVICE void operator()(Warp warp, std::size_t row, std::byte* /*scratch*/) const {
    std::uint64_t best = best_below(~std::uint64_t{0}, row, warp.lane, width);
    for (std::size_t rank = 0; rank < job.columns.rows; ++rank) {
      const std::uint64_t winner = warp.max(best);
      const std::uint32_t column = ~static_cast<std::uint32_t>(winner);
      if (warp.lane == 0) {
        job.columns(rank, row) = static_cast<std::int32_t>(column);
        job.values(rank, row) = same_bits<float>(static_cast<std::uint32_t>(winner >> 32U));
      }

      const int owner = static_cast<int>(column % width);
      const std::uint64_t successor =
          warp.max(best_below(winner, row, owner + warp.lane * width, width * width));
      if (warp.lane == owner) best = successor;
    }
  }

 private:
  /// Keys order cells by value, and then from the left. 0 is no cell.
  [[nodiscard]] LPX_DEVICE std::uint64_t best_below(std::uint64_t limit, std::size_t row,
                                                    std::uint32_t first, std::uint32_t step) const {
    std::uint64_t best = 0;
    for (std::uint32_t column = first; column < job.matrix.columns; column += step) {
      const std::uint64_t bits = same_bits<std::uint32_t>(job.matrix(row, column));
      const std::uint64_t key = bits << 32U | ~column;
      best = key < limit && key > best ? key : best;
    }
    return best;
  }
};

/// Sums have few warps, so each must hide the latency of its own loads.
inline constexpr int loads_in_flight = 8;

/// A warp sums 32 columns over one band of rows. Floats do not add atomically in a fixed order, so
/// the bands' sums are kept apart until AddBands.
template <GroupSums::Term Term>
struct SumBands : WarpKernel {
  GroupSums job;
  std::size_t band_rows;
  View<float> band_sums;  ///< (Bands x groups) x columns.

  [[nodiscard]] std::size_t teams() const {
    return divide_up(job.matrix.rows, band_rows) * divide_up(job.matrix.columns, width);
  }
  [[nodiscard]] std::size_t scratch_bytes() const { return job.sums.rows * width * sizeof(float); }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* scratch) const {
    const std::size_t strips = divide_up(job.matrix.columns, width), groups = job.sums.rows;
    const std::size_t band = index / strips;
    const std::size_t end = std::min(job.matrix.rows, (band + 1) * band_rows);
    const std::size_t column = index % strips * width + warp.lane;
    if (column >= job.matrix.columns) return;
    float* const sums = reinterpret_cast<float*>(scratch) + warp.lane;
    for (std::size_t group = 0; group < groups; ++group) sums[group * width] = 0;
    for (std::size_t first = band * band_rows; first < end; first += loads_in_flight) {
      std::int32_t owners[loads_in_flight];
      float terms[loads_in_flight];
      LPX_UNROLL
      for (int k = 0; k < loads_in_flight; ++k) {
        const std::size_t row = std::min(first + k, end - 1);
        owners[k] = first + k < end ? job.groups[row] : -1;
        terms[k] = group_term<Term>(job.matrix(row, column), job.operands[row]);
      }
      // With a branch here, the compiler would put off each load until its test.
      LPX_UNROLL
      for (int k = 0; k < loads_in_flight; ++k) {
        sums[std::max(owners[k], 0) * width] += owners[k] < 0 ? 0 : terms[k];
      }
    }
    for (std::size_t group = 0; group < groups; ++group) {
      band_sums(band * groups + group, column) = sums[group * width];
    }
  }
};

template <GroupSums::Term Term>
inline constexpr bool may_overflow<SumBands<Term>> = true;

struct AddBands {
  View<const float> band_sums;
  View<float> sums;

  [[nodiscard]] LPX_RULE std::size_t count() const { return sums.rows * sums.columns; }

  LPX_DEVICE void operator()(std::size_t index) const {
    const std::size_t group = index / sums.columns, column = index % sums.columns;
    float sum = 0;
    for (std::size_t first = group; first < band_sums.rows; first += loads_in_flight * sums.rows) {
      LPX_UNROLL
      for (int k = 0; k < loads_in_flight; ++k) {
        const std::size_t row = first + k * sums.rows;
        sum += row < band_sums.rows ? band_sums(row, column) : 0;
      }
    }
    sums(group, column) = sum;
  }
};

inline constexpr Range empty_range{FLT_MAX, 0};

struct JoinRanges {
  LPX_RULE Range operator()(Range a, Range b) const {
    return {Min(a.low, b.low), Max(a.high, b.high)};
  }
};

/// A warp for each row.
struct RowRanges : WarpKernel {
  View<const float> matrix;
  Range* ranges;

  [[nodiscard]] std::size_t teams() const { return matrix.rows; }

  LPX_DEVICE void operator()(Warp warp, std::size_t row, std::byte* /*scratch*/) const {
    Range own = empty_range;
    for (std::size_t column = warp.lane; column < matrix.columns; column += width) {
      const float cell = matrix(row, column);
      if (cell > 0) own = JoinRanges()(own, {cell, cell});
    }
    const Range range{warp.min(own.low), warp.max(own.high)};
    if (warp.lane == 0) ranges[row] = range;
  }
};

}  // namespace lpexplain::gpu
