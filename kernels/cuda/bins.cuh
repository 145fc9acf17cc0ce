#pragma once

// The rule search's bins and counts.

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

/// A warp bins a run of one term, with its cuts in shared memory. A lane takes four values at a
/// time: one load, four searches that overlap, and one store.
struct BinValues {
  static constexpr int width = warp_size;
  static constexpr std::size_t quad = 4, run = 8 * quad * width;
  Binning job;

  [[nodiscard]] std::size_t teams() const {
    return job.values.rows * divide_up(job.values.columns, run);
  }
  [[nodiscard]] std::size_t scratch_bytes() const { return cut_slots * sizeof(float); }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* scratch) const {
    const std::size_t runs = divide_up(job.values.columns, run);
    const std::size_t term = index / runs, first = index % runs * run;
    auto* const slots = reinterpret_cast<float*>(scratch);
    for (unsigned cut = warp.lane; cut < most_cuts; cut += width)
      slots[slot_of_cut(cut)] = job.cuts(term, cut);
    warp.sync();

    const float* const values = job.values.row(term) + first;
    std::uint8_t* const bins = job.bins.row(term) + first;
    const auto count = static_cast<unsigned>(std::min(job.values.columns - first, +run));
    const CutTree cuts{slots};
#pragma unroll 2
    for (unsigned k = warp.lane; k < count / quad; k += width) {
      const float4 four = reinterpret_cast<const float4*>(values)[k];
      reinterpret_cast<std::int32_t*>(bins)[k] =
          bin_of(four.x, cuts) + (bin_of(four.y, cuts) << 8) + (bin_of(four.z, cuts) << 16) +
          (bin_of(four.w, cuts) << 24);
    }
    if (const unsigned rest = count - count % quad + warp.lane; rest < count)
      bins[rest] = static_cast<std::uint8_t>(bin_of(values[rest], cuts));
  }

 private:
  /// No level has more cuts than there are banks, so lanes never conflict.
  struct CutTree {
    const float* slots;

    LPX_RULE float operator()(int level, Ints place) const { return slots[(1 << level) + place]; }
  };
};

/// A block counts a slice of the rows for a few terms, and so reads each row's number once for all
/// of them. Most rows of a skewed column share a bin, so each warp has histograms of its own.
struct CountBins {
  static constexpr int width = block_size;
  static constexpr unsigned together = 4, warps = width / warp_size;
  static constexpr unsigned cells_per_warp = together * bins_of_a_term;
  BinCounts job;
  std::size_t slice_rows;
  std::size_t slices;  ///< If there are several, they add to the counts, which must start at 0.

  /// The fewer the terms, the more slices, while each still repays its histograms.
  explicit CountBins(const BinCounts& counted) : job(counted) {
    constexpr std::size_t blocks_to_fill_a_device = 2048, least_slice_rows = 8 * width;
    const std::size_t wanted = divide_up(blocks_to_fill_a_device, term_sets());
    slice_rows = std::max(round_up(divide_up(job.rows.columns, wanted), width), least_slice_rows);
    slices = divide_up(job.rows.columns, slice_rows);
  }

  [[nodiscard]] std::size_t teams() const { return term_sets() * slices; }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return warps * cells_per_warp * sizeof(std::int32_t);
  }

  LPX_DEVICE void operator()(Block block, std::size_t index, std::byte* scratch) const {
    const std::size_t first_term = index / slices * together;
    const auto terms =
        static_cast<unsigned>(std::min<std::size_t>(job.counts.rows - first_term, +together));
    auto* const histograms = reinterpret_cast<std::int32_t*>(scratch);
    for (unsigned cell = block.lane; cell < warps * cells_per_warp; cell += width)
      histograms[cell] = 0;
    block.sync();

    count_slice(block, job.terms + first_term, terms, index % slices * slice_rows,
                histograms + block.lane / warp_size * cells_per_warp);
    block.sync();

    for (unsigned cell = block.lane; cell < terms * bins_of_a_term; cell += width) {
      std::int32_t sum = 0;
      LPX_UNROLL
      for (unsigned warp = 0; warp < warps; ++warp) sum += histograms[warp * cells_per_warp + cell];
      std::int32_t& count = job.counts(first_term + cell / bins_of_a_term, cell % bins_of_a_term);
      if (slices == 1) {
        count = sum;
      } else if (sum != 0) {
        atomicAdd(&count, sum);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t term_sets() const { return divide_up(job.counts.rows, together); }

  LPX_DEVICE void count_slice(Block block, const std::int32_t* terms, unsigned term_count,
                              std::size_t first, std::int32_t* histograms) const {
    // A short set repeats its last term, which keeps the loop free of branches.
    const std::uint8_t* bins[together];
    LPX_UNROLL
    for (unsigned k = 0; k < together; ++k)
      bins[k] = job.bins.row(terms[std::min(k, term_count - 1)]);
    const std::int32_t* const rows = job.rows.data + first;
    const auto count = static_cast<unsigned>(std::min(job.rows.columns - first, slice_rows));
    for (unsigned place = block.lane; place < count; place += width) {
      // All loads start before the first atomic, which no load may pass.
      const std::int32_t row = rows[place];
      unsigned found[together];
      LPX_UNROLL
      for (unsigned k = 0; k < together; ++k) found[k] = bins[k][row];
      LPX_UNROLL
      for (unsigned k = 0; k < together; ++k)
        atomicAdd(&histograms[k * bins_of_a_term + found[k]], 1);
    }
  }
};

}  // namespace lpexplain::gpu
