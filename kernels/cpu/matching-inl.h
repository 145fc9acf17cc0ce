// Matchings between all lists.

/// Matches a vector of lists, one a lane, against every list up to them.
template <int Length>
void match_lanes(const Matchings& job, std::size_t first) {
  const std::size_t count = std::min(lanes, job.last - first);
  const auto rare = static_cast<std::int32_t>(job.closeness.rows - 1);

  // Gather once what every pair is worth to these lists. The loop below then only loads.
  const Scratch<float> panel(job.closeness.rows, Length * lanes);
  std::int32_t own[Length][lanes];
  for (int rank = 0; rank < Length; ++rank) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      own[rank][lane] = job.lists(rank, first + std::min(lane, count - 1));
    }
    const Ints columns = Min(load(own[rank]), splat(rare));
    for (std::size_t pair = 0; pair < panel.rows; ++pair) {
      store(hn::GatherIndex(floats, job.closeness.row(pair), columns),
            panel.row(pair) + rank * lanes);
    }
  }

  for (std::size_t other = 0; other < first + count; ++other) {
    const auto read_row = [&](int rank, Floats* closeness) __attribute__((always_inline)) {
      const std::int32_t pair = job.lists(rank, other);
      const float* const entries = panel.row(std::min(pair, rare));
      LPX_UNROLL
      for (int k = 0; k < Length; ++k) closeness[k] = load(entries + k * lanes);
      if (HWY_UNLIKELY(pair >= rare)) {
        LPX_UNROLL
        for (int k = 0; k < Length; ++k) {
          closeness[k] = pair_closeness(closeness[k], splat(pair), load(own[k]));
        }
      }
    };
    store(match_by_subsets<Length>(job.decay, read_row), job.weights.row(other) + first);
  }
}

/// The lanes of the Hungarian method, as loops that the compiler turns into vector instructions.
template <int Width>
struct VectorTeam {
  static constexpr int width = Width;

  template <class T>
  struct Each {
    alignas(64) T values[Width];
    LPX_RULE T& operator[](int lane) { return values[lane]; }
  };

  template <class Body>
  LPX_RULE void each(const Body& body) const {
#pragma GCC unroll 1  // Unrolled first, it stays scalar.
    for (int lane = 0; lane < Width; ++lane) body(lane);
  }

  template <class T>
  LPX_RULE T read(const Each<T>& value, int lane) const {
    return value.values[lane];
  }

  [[nodiscard]] LPX_RULE int lowest(const Each<float>& value) const {
    Floats low = load(value.values);
    for (std::size_t k = lanes; k < Width; k += lanes) low = Min(low, load(value.values + k));
    low = hn::MinOfLanes(floats, low);
    for (std::size_t k = 0;; k += lanes) {
      const std::intptr_t lane = hn::FindFirstTrue(floats, load(value.values + k) == low);
      if (lane >= 0 || k + lanes == Width) return static_cast<int>(k + lane);
    }
  }
};

template <int Width>
void match_one_by_one(const Matchings& job, std::size_t first) {
  const auto length = static_cast<int>(job.lists.rows);
  // What every pair is worth to one list is not gathered ahead: solving costs far more.
  alignas(64) float edges[Width * Width]{};
  for (std::size_t list = first; list < std::min(job.last, first + lanes); ++list) {
    for (std::size_t other = 0; other <= list; ++other) {
      for (int row = 0; row < length; ++row) {
        for (int column = 0; column < length; ++column) {
          edges[row * Width + column] =
              edge_weight(job, job.lists(row, other), job.lists(column, list), row, column);
        }
      }
      job.weights(other, list) = match_by_hungarian(VectorTeam<Width>{}, edges, length);
    }
  }
}

inline void match(const Matchings& job) {
  const std::size_t blocks = divide_up(job.last - job.first, lanes);
  parallel_for(blocks, [&](std::size_t block) {
    const std::size_t first = job.first + (blocks - 1 - block) * lanes;  // The longest first.
    if (job.solver == Matchings::Solver::subsets) {
      with_size<1, 2, 3, 4, 5, 6, 7, 8>(job.lists.rows,
                                        [&](auto length) { match_lanes<length()>(job, first); });
    } else {
      with_size<16, 32>(job.lists.rows, [&](auto width) { match_one_by_one<width()>(job, first); });
    }
    // Mirror the columns just written, while they are in the cache.
    const std::size_t last = std::min(job.last, first + lanes);
    for (std::size_t start = 0; start < last; start += row_alignment) {
      for (std::size_t list = first; list < last; ++list) {
        for (std::size_t other = start; other < std::min(list, start + row_alignment); ++other) {
          job.weights(list, other) = job.weights(other, list);
        }
      }
    }
  });
}
