#pragma once

// Matchings between all lists. A solver fills the lower triangle, row by row; MirrorTiles the rest.

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

/// A team's share: one list, against a run of the lists up to it.
struct MatchingRun {
  std::size_t list, first, last;

  static std::size_t count(const Matchings& job, std::size_t length) {
    return (job.last - job.first) * divide_up(job.last, length);
  }

  /// Runs that lie above the diagonal are empty.
  static LPX_DEVICE MatchingRun at(const Matchings& job, std::size_t length, std::size_t index) {
    const std::size_t runs = divide_up(job.last, length);
    const std::size_t list = job.first + index / runs, first = index % runs * length;
    return {list, first, std::min(list + 1, first + length)};
  }
};

/// A block holds one list's rows of closeness in shared memory, and each thread solves a problem at
/// a time in registers.
template <int Length>
struct MatchBySubsets {
  static constexpr int width = block_size;
  /// Long enough to repay loading the rows.
  static constexpr std::size_t run_length = 16 * width;
  Matchings job;

  [[nodiscard]] std::size_t teams() const { return MatchingRun::count(job, run_length); }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return Length * job.closeness.rows * sizeof(float);
  }

  LPX_DEVICE void operator()(Block block, std::size_t index, std::byte* scratch) const {
    const MatchingRun run = MatchingRun::at(job, run_length, index);
    if (run.first >= run.last) return;
    const auto rare = static_cast<std::int32_t>(job.closeness.rows - 1);
    std::int32_t own[Length];
    float decay[Length];
    LPX_UNROLL
    for (int rank = 0; rank < Length; ++rank) {
      own[rank] = job.lists(rank, run.list);
      decay[rank] = job.decay[rank];
    }

    const std::int32_t stride = rare + 1;
    auto* const table = reinterpret_cast<float*>(scratch);
    for (std::int32_t pair = block.lane; pair <= rare; pair += width) {
      LPX_UNROLL
      for (int rank = 0; rank < Length; ++rank) {
        table[rank * stride + pair] = job.closeness(std::min(own[rank], rare), pair);
      }
    }
    block.sync();

    for (std::size_t other = run.first + block.lane; other < run.last; other += width) {
      std::int32_t pairs[Length];
      LPX_UNROLL
      for (int k = 0; k < Length; ++k) pairs[k] = job.lists(k, other);
      job.weights(run.list, other) =
          match_by_subsets<Length>(decay, [&](int rank, float* closeness) {
            LPX_UNROLL
            for (int k = 0; k < Length; ++k)
              closeness[k] = table[rank * stride + std::min(pairs[k], rare)];
            if (own[rank] < rare) return;
            LPX_UNROLL
            for (int k = 0; k < Length; ++k)
              closeness[k] = pair_closeness(closeness[k], own[rank], pairs[k]);
          });
    }
  }
};

// Left alone, the compiler loads every edge ahead and takes 214 registers for 7 ranks.
template <int Length>
inline constexpr int resident_blocks<MatchBySubsets<Length>> = Length < 8 ? 2 : 1;

/// The GPU's side of match_by_hungarian: each thread holds its own column's values in registers.
template <int Width>
struct ColumnTeam {
  static constexpr int width = Width;
  Team<Width> team;

  template <class T>
  struct Each {
    T value;
    LPX_DEVICE T& operator[](int /*column*/) { return value; }
  };

  template <class Body>
  LPX_DEVICE void each(const Body& body) const {
    body(team.lane);
  }
  template <class T>
  LPX_DEVICE T read(Each<T> values, int column) const {
    return team.read(values.value, column);
  }
  LPX_DEVICE int lowest(Each<float> values) const { return team.lowest(values.value); }
};

/// `Width` lanes solve a problem at a time, so a warp holds up to four.
template <int Width>
struct MatchByHungarian {
  static constexpr int width = Width;
  static constexpr std::size_t run_length = 16;
  Matchings job;

  [[nodiscard]] std::size_t teams() const { return MatchingRun::count(job, run_length); }
  [[nodiscard]] std::size_t scratch_bytes() const { return job.lists.rows * width * sizeof(float); }

  LPX_DEVICE void operator()(Team<Width> team, std::size_t index, std::byte* scratch) const {
    const MatchingRun run = MatchingRun::at(job, run_length, index);
    const auto length = static_cast<int>(job.lists.rows);
    auto* const edges = reinterpret_cast<float*>(scratch);
    for (std::size_t other = run.first; other < run.last; ++other) {
      const int column = std::min(team.lane, length - 1);
      const std::int32_t pair = job.lists(column, other);
      for (int row = 0; row < length; ++row) {
        edges[row * width + team.lane] =
            edge_weight(job, job.lists(row, run.list), pair, row, column);
      }
      team.sync();
      const float weight = match_by_hungarian(ColumnTeam<Width>{team}, edges, length);
      if (team.lane == 0) job.weights(run.list, other) = weight;
      team.sync();  // Before the next problem's edges replace these.
    }
  }
};

/// A warp turns one tile through shared memory, so that both its reads and its writes are
/// coalesced.
struct MirrorTiles : WarpKernel {
  static constexpr int tile_stride = width + 1;  // A column then touches every bank once.
  Matchings job;

  [[nodiscard]] std::size_t teams() const {
    return divide_up(job.last - job.first, width) * divide_up(job.last, width);
  }
  [[nodiscard]] std::size_t scratch_bytes() const { return width * tile_stride * sizeof(float); }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* scratch) const {
    const std::size_t across = divide_up(job.last, width);
    const std::size_t top = job.first + index / across * width, left = index % across * width;
    if (left >= top + width) return;
    const auto is_solved = [&](std::size_t row, std::size_t column) {
      return column < row && row < job.last;
    };
    const int lane = warp.lane;
    auto* const tile = reinterpret_cast<float*>(scratch);
    for (int k = 0; k < width; ++k) {
      if (is_solved(top + k, left + lane))
        tile[k * tile_stride + lane] = job.weights(top + k, left + lane);
    }
    warp.sync();
    for (int k = 0; k < width; ++k) {
      if (is_solved(top + lane, left + k))
        job.weights(left + k, top + lane) = tile[lane * tile_stride + k];
    }
  }
};

}  // namespace lpexplain::gpu
