// The best cells of each row.

/// For short rows, or many ranks: a cell's rank is the number of cells that beat it.
inline void rank_by_counting(const Ranking& job, std::size_t row) {
  const float* const cells = job.matrix.row(row);
  const std::size_t columns = job.matrix.columns;
  for (std::size_t first = 0; first < columns; first += lanes) {
    // Floats that are not negative order as their bits do. A cell to the left wins a tie.
    const Ints bits = BitCast(ints, load(cells + first));
    const Ints own_columns = hn::Iota(ints, static_cast<std::int32_t>(first));
    const std::size_t last = std::min(columns, first + lanes);
    Ints ranks = splat(0);
    const auto count = [&](std::size_t other, Ints to_beat) {
      const Ints rival = splat(std::bit_cast<std::int32_t>(cells[other]));
      ranks = IfThenElse(rival > to_beat, ranks + splat(1), ranks);
    };
    for (std::size_t other = 0; other < first; ++other) count(other, bits - splat(1));
    for (std::size_t other = first; other < last; ++other) {
      const auto later = own_columns > splat(static_cast<std::int32_t>(other));
      count(other, IfThenElse(later, bits - splat(1), bits));
    }
    for (std::size_t other = last; other < columns; ++other) count(other, bits);

    std::int32_t rank_of[lanes];
    store(ranks, rank_of);
    for (std::size_t column = first; column < last; ++column) {
      const auto rank = static_cast<std::size_t>(rank_of[column - first]);
      if (rank >= job.columns.rows) continue;
      job.columns(rank, row) = static_cast<std::int32_t>(column);
      job.values(rank, row) = cells[column];
    }
  }
}

/// For a few ranks of a long row: most vectors hold nothing that beats the last rank so far.
inline void rank_by_insertion(const Ranking& job, std::size_t row) {
  const float* const cells = job.matrix.row(row);
  const std::size_t ranks = job.columns.rows;
  float values[longest_matching];
  std::int32_t columns[longest_matching]{};
  std::fill_n(values, ranks, -1.0F);
  for (std::size_t first = 0; first < job.matrix.columns; first += lanes) {
    const Floats vector = load(cells + first);
    for (auto open = within(job.matrix.columns - first);;) {
      const std::intptr_t lane =
          hn::FindFirstTrue(floats, And(open, vector > splat(values[ranks - 1])));
      if (lane < 0) break;
      open = AndNot(within(lane + 1), open);
      const float value = cells[first + lane];
      std::size_t rank = ranks - 1;
      for (; rank > 0 && values[rank - 1] < value; --rank) {
        values[rank] = values[rank - 1];
        columns[rank] = columns[rank - 1];
      }
      values[rank] = value;
      columns[rank] = static_cast<std::int32_t>(first + lane);
    }
  }
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    job.columns(rank, row) = columns[rank];
    job.values(rank, row) = values[rank];
  }
}

inline void rank_rows(const Ranking& job) {
  const std::size_t columns = job.matrix.columns;
  const bool few =
      job.columns.rows <= longest_matching && columns * columns > 100 * lanes * job.columns.rows;
  parallel_blocks(job.matrix.rows, rows_per_task(4 * columns),
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t row = begin; row < end; ++row) {
                      few ? rank_by_insertion(job, row) : rank_by_counting(job, row);
                    }
                  });
}
