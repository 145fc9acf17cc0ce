// Scoring queries in isolation forests.

/// Reads a level's fields at each lane's slot. A level of up to `Vectors` vectors is read by
/// shuffles, which are several times faster than a gather. `Vectors` = 0 gathers.
template <int Vectors>
struct SlotReader {
  Ints slots;

  LPX_RULE Floats operator()(const float* field) const {
    if constexpr (Vectors == 0) {
      return hn::GatherIndex(floats, field, slots);
    } else {
      constexpr auto width = static_cast<std::int32_t>(lanes);
      const auto lane = hn::IndicesFromVec(floats, slots & splat(width - 1));
      Floats value = TableLookupLanes(load(field), lane);
      LPX_UNROLL
      for (int k = 1; k < Vectors; ++k) {
        value = IfThenElse(to_floats(slots > splat(k * width - 1)),
                           TableLookupLanes(load(field + k * width), lane), value);
      }
      return value;
    }
  }
};

/// Queries on their way down one tree: few enough to stay in the first-level cache.
struct Descent {
  static constexpr std::size_t capacity = 512;
  const float *x, *y;
  float* path_sums;
  std::size_t count;
  alignas(64) std::int32_t slots[capacity];
  alignas(64) float staying[capacity];
};

template <bool Insertion, bool Root, int Vectors>
void descend(const Level level, Descent& queries) {
  const float* const xs = queries.x;
  const float* const ys = queries.y;
  float* const path_sums = queries.path_sums;
  for (std::size_t k = 0, count = queries.count; k < count; k += lanes) {
    const SlotReader<Vectors> reader{Root ? splat(1) : load(queries.slots + k)};
    const auto read = [&](const float* field) { return Root ? splat(field[1]) : reader(field); };
    const Floats x = load(xs + k), y = load(ys + k);
    const Floats value = read(level.values);
    const Ints links = BitCast(ints, read(level.links));
    Floats depth = node_depth(value, links);
    if constexpr (Insertion) {
      Floats staying = chance_to_stay(
          {read(level.low_x), read(level.low_y), read(level.high_x), read(level.high_y)}, x, y);
      if constexpr (!Root) staying = staying * load(queries.staying + k);
      store(staying, queries.staying + k);
      depth = depth * staying;
    }
    store(load(path_sums + k) + depth, path_sums + k);
    store(next_slot(value, links, x, y), queries.slots + k);
  }
}

template <bool Insertion>
void descend_tree(std::span<const Level> levels, Descent& queries) {
  if (levels.empty()) return;
  descend<Insertion, true, 0>(levels.front(), queries);
  for (const Level& level : levels.subspan(1)) {
    switch (lanes == 1 ? 0 : divide_up(level.slots, lanes)) {
      case 1:
        descend<Insertion, false, 1>(level, queries);
        break;
      case 2:
        descend<Insertion, false, 2>(level, queries);
        break;
      case 3:
        descend<Insertion, false, 3>(level, queries);
        break;
      case 4:
        descend<Insertion, false, 4>(level, queries);
        break;
      default:
        descend<Insertion, false, 0>(level, queries);
    }
  }
}

/// Grows one pair's trees, each just before queries `first` to `last` go down it.
inline void score_pair(const PairForests& job, const PairTask& task, std::size_t first,
                       std::size_t last) {
  const float* const xs = job.queries.row(task.x_query) + first;
  const float* const ys = job.queries.row(task.y_query) + first;
  const std::size_t count = last - first;
  const Scratch<float> sums(1, count);
  fill<float>(sums, task.first_depth);

  TreeGrower grower(task);
  Descent queries;
  for (std::size_t tree = 0; tree < job.draws.rows; ++tree) {
    const auto levels =
        grower.grow(job.samples.row(task.x_sample + tree), job.samples.row(task.y_sample + tree),
                    {job.draws.row(tree), job.leaf_depths, task.depth_limit});
    for (std::size_t k = 0; k < count; k += Descent::capacity) {
      queries.x = xs + k;
      queries.y = ys + k;
      queries.path_sums = sums.data + k;
      queries.count = std::min(Descent::capacity, count - k);
      job.insertion ? descend_tree<true>(levels, queries) : descend_tree<false>(levels, queries);
    }
  }

  for (std::size_t k = 0; k < count; k += lanes) {
    store(pair_score(task, load(sums.data + k), load(xs + k), load(ys + k)), sums.data + k);
  }
  for (std::size_t k = 0; k < count; ++k) job.scores(first + k, task.pair) = sums.data[k];
}

inline void score_pairs(const PairForests& job) {
  // Each block of queries grows the trees again, so a block is as large as the second-level cache.
  constexpr std::size_t block = 1 << 15;
  const std::size_t queries = job.queries.columns;
  const std::size_t blocks = divide_up(queries, block);
  parallel_for(job.task_count * blocks, [&](std::size_t item) {
    const std::size_t first = item % blocks * block;
    score_pair(job, job.tasks[item / blocks], first, std::min(queries, first + block));
  });
}

inline void score_neighbours(const PairForests& job) {
  const std::size_t queries = job.queries.columns, vectors = divide_up(queries, lanes);
  parallel_for(job.task_count * vectors, [&](std::size_t item) {
    const PairTask& task = job.tasks[item / vectors];
    const std::size_t first = item % vectors * lanes;
    float scores[lanes];
    store(neighbour_score(job, task, load(job.queries.row(task.x_query) + first),
                          load(job.queries.row(task.y_query) + first)),
          scores);
    for (std::size_t k = 0; k < std::min(lanes, queries - first); ++k)
      job.scores(first + k, task.pair) = scores[k];
  });
}

/// Every row visits every split. That is more arithmetic than a walk, but it needs no gather.
inline void score_row_block(const RowForest& job, std::size_t first) {
  constexpr std::size_t vectors = 8;
  constexpr std::size_t width = vectors * lanes;
  const std::size_t count = std::min(width, job.rows.columns - first);
  // A copy keeps the features apart in the cache, whatever the stride, and fills a short block.
  const Scratch<float> rows(job.rows.rows, width);
  for (std::size_t feature = 0; feature < rows.rows; ++feature) {
    std::fill(std::copy_n(job.rows.row(feature) + first, count, rows.row(feature)),
              rows.row(feature) + width, 0.0F);
  }
  Floats weights[split_slots][vectors], path_sums[vectors];
  LPX_UNROLL
  for (std::size_t k = 0; k < vectors; ++k) {
    weights[0][k] = splat(1.0F);
    path_sums[k] = splat(0.0F);
  }
  for (const Split split : std::span(job.splits, job.split_count)) {
    const float* const values = rows.row(split.feature);
    LPX_UNROLL
    for (std::size_t k = 0; k < vectors; ++k) {
      Floats left, right;
      pass_split(split, load(values + k * lanes), weights[split.slot][k], left, right,
                 path_sums[k]);
      weights[split.left_slot][k] = left;
      weights[split.right_slot][k] = right;
    }
  }
  LPX_UNROLL
  for (std::size_t k = 0; k < vectors; ++k) {
    if (k * lanes >= count) break;
    store(exp_of(path_sums[k] * splat(job.exponent)), job.scores + first + k * lanes);
  }
}

inline void score_rows(const RowForest& job) {
  constexpr std::size_t width = 8 * lanes;
  parallel_for(divide_up(job.rows.columns, width),
               [&](std::size_t block) { score_row_block(job, block * width); });
}
