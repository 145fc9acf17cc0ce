// The rule search's bins and counts: one term a task.

/// Below this many cells, waking the other threads costs more than it saves.
inline constexpr std::size_t cells_per_task = 1 << 15;

/// Reads each lane's cut by shuffles, several times faster than by a gather.
class CutTree {
 public:
  explicit CutTree(const float* ascending) {
    for (unsigned cut = 0; cut < most_cuts; ++cut) slots_[slot_of_cut(cut)] = ascending[cut];
  }

  LPX_RULE Floats operator()(int level, Ints place) const {
    constexpr auto width = static_cast<std::int32_t>(lanes);
    const float* const cuts = slots_ + (1 << level);
    const auto lane = hn::IndicesFromVec(floats, place & splat(width - 1));
    Floats cut = TableLookupLanes(load(cuts), lane);
    LPX_UNROLL
    for (std::int32_t first = width; first < 1 << level; first += width) {
      cut = IfThenElse(to_floats(place > splat(first - 1)),
                       TableLookupLanes(load(cuts + first), lane), cut);
    }
    return cut;
  }

 private:
  float slots_[cut_slots] = {};
};

inline void bin_terms(const Binning& job) {
  const hn::Rebind<std::uint8_t, FloatTag> bytes;
  parallel_for(job.values.rows, [&](std::size_t term) {
    const float* const values = job.values.row(term);
    const CutTree cuts(job.cuts.row(term));
    std::uint8_t* const bins = job.bins.row(term);
    for (std::size_t k = 0, rows = job.values.columns; k < rows; k += lanes) {
      hn::StoreU(hn::DemoteTo(bytes, bin_of(load(values + k), cuts)), bytes, bins + k);
    }
  });
}

// Most rows of a skewed column share a bin, and each count of it waits for the last. Four terms at
// a time keep four such chains going, and read each row's number once.
inline void count_bins(const BinCounts& job) {
  constexpr std::size_t together = 4;
  const std::size_t terms = job.counts.rows;
  const std::span<const std::int32_t> rows(job.rows.data, job.rows.columns);
  const std::size_t block = round_up(divide_up(cells_per_task, rows.size()), together);
  parallel_blocks(terms, block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += together) {
      const std::uint8_t* bins[together];
      for (std::size_t k = 0; k < together; ++k)
        bins[k] = job.bins.row(job.terms[std::min(first + k, end - 1)]);
      std::int32_t counts[together][bins_of_a_term] = {};
      for (const std::int32_t row : rows) {
        // All are read before any count, where a load may have to wait for the store before it.
        std::uint32_t found[together];
        LPX_UNROLL
        for (std::size_t k = 0; k < together; ++k) found[k] = bins[k][row];
        LPX_UNROLL
        for (std::size_t k = 0; k < together; ++k) ++counts[k][found[k]];
      }
      for (std::size_t k = 0; k < std::min(together, end - first); ++k)
        std::copy_n(counts[k], bins_of_a_term, job.counts.row(first + k));
    }
  });
}
