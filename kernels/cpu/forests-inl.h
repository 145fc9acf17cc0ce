// Scoring queries in isolation forests.

struct Queries {
  const float *x, *y;
  float* path_sums;
  std::size_t count;
};

/// Queries on their way down one tree: few enough to stay in the first-level cache.
struct Descent {
  static constexpr std::size_t capacity = 768;
  Queries queries;
  alignas(64) std::int32_t slots[capacity];
  alignas(64) float staying[capacity];
};

template <Boxes Kind, class Reader>
void descend(const Level& level, Descent& descent) {
  constexpr bool root = std::is_same_v<Reader, RootReader>;
  const auto [xs, ys, path_sums, count] = descent.queries;
  const Reader reader{level};
  for (std::size_t k = 0; k < count; k += lanes) {
    const Floats x = load(xs + k), y = load(ys + k);
    const auto [box, value, links] = reader.read(descent.slots + k);
    Floats staying = splat(1.0F);
    if constexpr (Kind != Boxes::unused) {
      staying = chance_to_stay<Kind>(box, x, y);
      if constexpr (!root) staying = staying * load(descent.staying + k);
      store(staying, descent.staying + k);
    }
    store(add_node(load(path_sums + k), value, links, staying), path_sums + k);
    store(next_slot(value, links, x, y), descent.slots + k);
  }
}

template <Boxes Kind>
void descend_levels(const TreeGrower& tree, int first, int last, Descent& descent) {
  for (int index = first; index < last; ++index) {
    const Level& level = tree.level(index);
    const std::size_t vectors = divide_up(level.slots, lanes);
    if (index == 0) {
      descend<Kind, RootReader>(level, descent);
    } else if (vectors > most_shuffled_vectors) {
      descend<Kind, WideReader>(level, descent);
    } else {
      with_size<1, 2, 3, 4>(
          vectors, [&](auto count) { descend<Kind, ShuffleReader<count()>>(level, descent); });
    }
  }
}

inline void descend_tree(const TreeGrower& tree, TreeShape shape, bool insertion,
                         Descent& descent) {
  if (!insertion) return descend_levels<Boxes::unused>(tree, 0, shape.levels, descent);
  descend_levels<Boxes::solid>(tree, 0, shape.solid_levels, descent);
  descend_levels<Boxes::any>(tree, shape.solid_levels, shape.levels, descent);
}

/// Grows trees `first_tree` to `last_tree` of a pair, each just before the queries go down it.
inline void add_trees(const PairForests& job, const PairTask& task, std::size_t first_tree,
                      std::size_t last_tree, const Queries& all) {
  TreeGrower grower(task);
  Descent some;
  for (std::size_t tree = first_tree; tree < last_tree; ++tree) {
    const TreeShape shape =
        grower.grow(job.samples.row(task.x_sample + tree), job.samples.row(task.y_sample + tree),
                    {job.draws.row(tree), job.leaf_depths, task.depth_limit});
    // The samples of a wide table outgrow the cache.
    for (std::size_t k = 0; tree + 1 < last_tree && k < job.samples.columns; k += row_alignment) {
      __builtin_prefetch(job.samples.row(task.x_sample + tree + 1) + k);
      __builtin_prefetch(job.samples.row(task.y_sample + tree + 1) + k);
    }
    for (std::size_t k = 0; k < all.count; k += Descent::capacity) {
      some.queries = {all.x + k, all.y + k, all.path_sums + k,
                      std::min(Descent::capacity, all.count - k)};
      descend_tree(grower, shape, job.insertion, some);
    }
  }
}

/// Scores queries `first` to `last` in one pair. Large forests are often few, so threads share
/// each.
inline void score_pair(const PairForests& job, const PairTask& task, std::size_t first,
                       std::size_t last) {
  const float* xs = job.queries.row(task.x_query) + first;
  const float* ys = job.queries.row(task.y_query) + first;
  std::size_t count = last - first;
  const DistinctPoints distinct(xs, ys, count);
  const bool repeats = distinct.size() > 0;
  if (repeats) std::tie(xs, ys, count) = std::tuple(distinct.xs(), distinct.ys(), distinct.size());
  const ForestParts parts(job);
  const Scratch<float> sums(parts.count, count);
  parallel_for(parts.count, [&](std::uint32_t part) {
    fill(sums.slice_rows(part, 1), part == 0 ? task.first_depth : 0);
    add_trees(job, task, parts.first_tree(part), parts.first_tree(part + 1),
              {xs, ys, sums.row(part), count});
  });

  for (std::size_t k = 0; k < count; k += lanes) {
    Floats sum = load(sums.data + k);
    for (std::size_t part = 1; part < sums.rows; ++part) sum = sum + load(sums.row(part) + k);
    store(pair_score(task, sum, load(xs + k), load(ys + k)), sums.data + k);
  }
  for (std::size_t k = 0; k < last - first; ++k)
    job.scores(first + k, task.pair) = sums.data[repeats ? distinct.place_of(k) : k];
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
