// Passes over the cells of a matrix.

inline void gather(const Gather& job) {
  parallel_blocks(
      job.to.rows, rows_per_task(job.to.columns), [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
          const float* const from = job.from.row(job.rows == nullptr ? row : job.rows[row]);
          float* const to = job.to.row(row);
          if (job.columns == nullptr) {
            std::copy_n(from, job.to.columns, to);
          } else {
            for (std::size_t k = 0; k < job.to.columns; ++k) to[k] = from[job.columns[k]];
          }
        }
      });
}

struct CellPlace {
  std::size_t row, column;

  [[nodiscard]] LPX_RULE Floats of(View<const float> matrix) const {
    return load(matrix.row(row) + column);
  }
  [[nodiscard]] LPX_RULE Floats of_row(const float* list) const { return splat(list[row]); }
  [[nodiscard]] LPX_RULE Floats of_column(const float* list) const { return load(list + column); }
};

template <class Update>
void update_cells(View<float> matrix, const Update& update) {
  parallel_blocks(matrix.rows, rows_per_task(matrix.columns),
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t row = begin; row < end; ++row) {
                      for (std::size_t column = 0; column < matrix.columns; column += lanes) {
                        float* const cells = matrix.row(row) + column;
                        store(updated(update, load(cells), CellPlace{row, column}), cells);
                      }
                    }
                  });
}

template <GroupSums::Term Term>
void add_rows(const GroupSums& job, std::size_t begin, std::size_t end, View<float> sums) {
  fill(sums, 0.0F);
  const View<const float> matrix = job.matrix;
  for (std::size_t row = begin; row < end; ++row) {
    if (job.groups[row] < 0) continue;
    const Floats operand = splat(job.operands[row]);
    float* const to = sums.row(job.groups[row]);
    for (std::size_t k = 0; k < matrix.columns; k += lanes) {
      store(load(to + k) + group_term<Term>(load(matrix.row(row) + k), operand), to + k);
    }
  }
}

template <GroupSums::Term Term>
void sum_groups(const GroupSums& job) {
  // The blocks depend on the shape alone, and their sums are added in order.
  const std::size_t groups = job.sums.rows, columns = job.sums.columns;
  const std::size_t block = std::max(4 * rows_per_task(columns), 32 * groups);
  const std::size_t blocks = divide_up(job.matrix.rows, block);
  const Scratch<float> later((blocks - 1) * groups, columns);
  parallel_blocks(job.matrix.rows, block, [&](std::size_t begin, std::size_t end) {
    add_rows<Term>(job, begin, end,
                   begin == 0 ? job.sums : later.slice_rows((begin / block - 1) * groups, groups));
  });
  for (std::size_t row = 0; row < later.rows; ++row) {
    float* const to = job.sums.row(row % groups);
    for (std::size_t k = 0; k < columns; k += lanes) {
      store(load(to + k) + load(later.row(row) + k), to + k);
    }
  }
}

inline Range positive_range(View<const float> matrix) {
  const std::size_t block = rows_per_task(matrix.columns);
  std::vector<Range> ranges(divide_up(matrix.rows, block));
  parallel_blocks(matrix.rows, block, [&](std::size_t begin, std::size_t end) {
    Floats low = splat(FLT_MAX), high = splat(0.0F);
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t k = 0; k < matrix.columns; k += lanes) {
        const Floats cells = load(matrix.row(row) + k);
        const auto counts = And(within(matrix.columns - k), cells > splat(0.0F));
        low = IfThenElse(counts, Min(low, cells), low);
        high = IfThenElse(counts, Max(high, cells), high);
      }
    }
    ranges[begin / block] = {lowest_lane(low), highest_lane(high)};
  });
  return {std::ranges::min(ranges, {}, &Range::low).low,
          std::ranges::max(ranges, {}, &Range::high).high};
}
