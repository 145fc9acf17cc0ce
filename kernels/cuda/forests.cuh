#pragma once

// Isolation forests: one kernel grows a batch of pairs' trees, a second sends the queries down
// them.

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

/// The trees of a batch of tasks, in device memory. Each level has a fixed place in a tree, so a
/// descent needs no index; only the slots in use are ever touched.
struct GrownTrees {
  Box* boxes;
  Fork* forks;
  TreeShape* shapes;
  std::uint32_t widest_level;
  std::uint32_t slots_per_tree;

  [[nodiscard]] LPX_RULE std::uint32_t level_slots(int level) const {
    return std::min((1U << level) + 1, widest_level);
  }

  /// Without its memory.
  static GrownTrees layout(const PairForests& job) {
    GrownTrees trees{};
    trees.widest_level = level_capacity(static_cast<std::uint32_t>(job.samples.columns));
    for (int level = 0; std::size_t{1} << level <= job.draws.columns; ++level) {
      trees.slots_per_tree += trees.level_slots(level);
    }
    return trees;
  }
};

struct alignas(8) Point {
  float x, y;
};

/// The GPU's side of grow_tree: a warp parts a node's rows by ballots, 32 at a time. A level reads
/// one half of `points` and of `buckets` and writes the other, so it needs just one barrier.
class WarpGrower {
 public:
  /// `points` has room for twice the sample, and `buckets` for two levels.
  LPX_DEVICE WarpGrower(Warp warp, const GrownTrees& trees, std::size_t tree, Point* points,
                        Bucket* buckets, std::uint32_t size)
      : warp_(warp),
        trees_(trees),
        points_(points),
        buckets_(buckets),
        size_(size),
        open_level_(tree * trees.slots_per_tree),
        next_level_(open_level_) {}

  /// Each lane reads the points that it loaded itself.
  [[nodiscard]] LPX_DEVICE Side root() const {
    Extent extent;
    for (std::uint32_t k = warp_.lane; k < size_; k += warp_size) extent.add(points_[k]);
    return {extent.box(warp_), 0, size_};
  }

  LPX_DEVICE void open(int level, std::uint32_t /*slots*/) {
    warp_.sync();  // The level above is done with what this one reads and overwrites.
    open_level_ = next_level_;
    next_level_ += trees_.level_slots(level);
    if (warp_.lane != 0) return;
    trees_.boxes[open_level_] = resting_box();
    trees_.forks[open_level_] = {};
  }

  /// The rows move to the same place in the other half of `points`: left ones from its start, right
  /// ones from its end.
  LPX_DEVICE Sides split(const Bucket& bucket, std::uint32_t axis, float cut) {
    const int lane = warp_.lane;
    const std::uint32_t first = bucket.first < size_ ? bucket.first + size_ : bucket.first - size_;
    std::uint32_t left_end = first, right_start = first + bucket.size;
    Extent left, right;
    for (std::uint32_t start = 0; start < bucket.size; start += warp_size) {
      const int rows = std::min<int>(bucket.size - start, +warp_size);
      const Point point = points_[bucket.first + start + std::min(lane, rows - 1)];
      const bool goes_right = lane < rows && (axis == 0 ? point.x : point.y) > cut;
      const std::uint32_t rights = warp_.ballot(goes_right);
      const int rights_before = __popc(rights & ((1U << lane) - 1));
      if (goes_right) {
        points_[right_start - 1 - rights_before] = point;
        right.add(point);
      } else if (lane < rows) {
        points_[left_end + lane - rights_before] = point;
        left.add(point);
      }
      right_start -= __popc(rights);
      left_end += rows - __popc(rights);
    }
    return {{left.box(warp_), first, left_end - first},
            {right.box(warp_), right_start, first + bucket.size - right_start}};
  }

  LPX_DEVICE void hold(int level, std::uint32_t slot, const Box& box, const Bucket& bucket) {
    if (bucket.size < 2 || warp_.lane != 0) return;
    trees_.boxes[next_level_ + slot] = box;
    buckets_[level % 2 * trees_.widest_level + slot] = bucket;
  }

  [[nodiscard]] LPX_DEVICE Box box(int /*level*/, std::uint32_t slot) const {
    return trees_.boxes[open_level_ + slot];
  }

  [[nodiscard]] LPX_DEVICE Bucket bucket(int level, std::uint32_t slot) const {
    return buckets_[level % 2 * trees_.widest_level + slot];
  }

  LPX_DEVICE void settle(int /*level*/, std::uint32_t slot, const Fork& fork) {
    if (warp_.lane == 0) trees_.forks[open_level_ + slot] = fork;
  }

 private:
  /// The box of the rows that one lane has seen.
  struct Extent {
    Box own{FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};

    LPX_DEVICE void add(Point point) {
      own = {Min(own.low_x, point.x), Min(own.low_y, point.y), Max(own.high_x, point.x),
             Max(own.high_y, point.y)};
    }
    [[nodiscard]] LPX_DEVICE Box box(Warp warp) const {
      return {warp.min(own.low_x), warp.min(own.low_y), warp.max(own.high_x), warp.max(own.high_y)};
    }
  };

  Warp warp_;
  const GrownTrees& trees_;
  Point* points_;
  Bucket* buckets_;
  std::uint32_t size_;
  std::size_t open_level_, next_level_;  // Where each starts among all slots.
};

/// A warp for each tree.
struct GrowTrees : WarpKernel {
  PairForests job;
  GrownTrees trees;

  [[nodiscard]] std::size_t teams() const { return job.task_count * job.draws.rows; }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return 2 * (job.samples.columns * sizeof(Point) + trees.widest_level * sizeof(Bucket));
  }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* scratch) const {
    const PairTask task = job.tasks[index / job.draws.rows];
    const std::size_t tree = index % job.draws.rows;
    auto* const points = reinterpret_cast<Point*>(scratch);
    for (int k = warp.lane; k < task.sample_size; k += width) {
      points[k] = {job.samples(task.x_sample + tree, k), job.samples(task.y_sample + tree, k)};
    }

    auto* const buckets = reinterpret_cast<Bucket*>(points + 2 * job.samples.columns);
    WarpGrower grower(warp, trees, index, points, buckets, task.sample_size);
    const TreeShape shape =
        grow_tree(grower, {job.draws.row(tree), job.leaf_depths, task.depth_limit});
    if (warp.lane == 0) trees.shapes[index] = shape;
  }
};

template <>
inline constexpr bool may_overflow<GrowTrees> = true;

/// A warp takes 128 queries through all of one pair's trees. Neighbouring warps read the same nodes
/// at about the same time, so the first-level cache serves them and no barrier is needed.
template <bool Insertion>
struct ScoreQueries : WarpKernel {
  /// Independent descents, to hide the latency of each one's loads.
  static constexpr int per_lane = 4;
  static constexpr std::size_t per_team = per_lane * width;
  PairForests job;
  GrownTrees trees;

  [[nodiscard]] std::size_t teams() const {
    return job.task_count * divide_up(job.queries.columns, per_team);
  }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* /*scratch*/) const {
    const std::size_t runs = divide_up(job.queries.columns, per_team);
    score(index / runs, index % runs * per_team + warp.lane);
  }

 private:
  struct Query {
    float x, y, path_sum;
    float staying;  ///< In the tree at hand, as is `slot`.
    Ints slot;
  };

  LPX_DEVICE void score(std::size_t task_index, std::size_t first) const {
    const PairTask task = job.tasks[task_index];
    Query queries[per_lane];
    LPX_UNROLL
    for (int k = 0; k < per_lane; ++k) {
      const std::size_t query = std::min(first + k * width, job.queries.columns - 1);
      queries[k] = {job.queries(task.x_query, query), job.queries(task.y_query, query),
                    task.first_depth};
    }
    // The parts' sums wait in the scores, which spares the descent four registers.
    const ForestParts parts(job);
    for (std::uint32_t part = 0; part < parts.count; ++part) {
      const std::size_t forest = task_index * parts.trees;
      for (std::size_t tree = forest + parts.first_tree(part),
                       end = forest + parts.first_tree(part + 1);
           tree < end; ++tree) {
        descend(tree, queries);
      }
      LPX_UNROLL
      for (int k = 0; k < per_lane; ++k) {
        if (first + k * width >= job.queries.columns) break;
        Query& query = queries[k];
        float& cell = job.scores(first + k * width, task.pair);
        const float sum = part == 0 ? query.path_sum : cell + query.path_sum;
        cell = part + 1 < parts.count ? sum : pair_score(task, sum, query.x, query.y);
        query.path_sum = 0;
      }
    }
  }

  LPX_DEVICE void descend(std::size_t tree, Query* queries) const {
    LPX_UNROLL
    for (int k = 0; k < per_lane; ++k) {
      queries[k].staying = 1;
      queries[k].slot = 1;
    }
    const TreeShape shape = trees.shapes[tree];
    std::size_t start = tree * trees.slots_per_tree;
    for (int level = 0; level < shape.levels; start += trees.level_slots(level++)) {
      if constexpr (!Insertion) {
        pass_level<Boxes::unused>(start, queries);
      } else if (level < shape.solid_levels) {
        pass_level<Boxes::solid>(start, queries);
      } else {
        pass_level<Boxes::any>(start, queries);
      }
    }
  }

  template <Boxes Kind>
  LPX_DEVICE void pass_level(std::size_t start, Query* queries) const {
    const Box* const boxes = trees.boxes + start;
    const Fork* const forks = trees.forks + start;
    LPX_UNROLL
    for (int k = 0; k < per_lane; ++k) {
      Query& query = queries[k];
      const Fork fork = forks[query.slot];
      if constexpr (Kind != Boxes::unused) {
        const Box box = boxes[query.slot];
        query.staying *=
            chance_to_stay<Kind>({box.low_x, box.low_y, box.high_x, box.high_y}, query.x, query.y);
      }
      query.path_sum = add_node(query.path_sum, fork.value, fork.links, query.staying);
      query.slot = next_slot(fork.value, fork.links, query.x, query.y);
    }
  }
};

// Left alone, the compiler takes two registers too many for 32 warps.
template <bool Insertion>
inline constexpr int resident_blocks<ScoreQueries<Insertion>> = 8;

/// A warp mostly shares one pair, so each of the sample's rows is one broadcast.
struct ScoreByNeighbours {
  PairForests job;

  [[nodiscard]] LPX_RULE std::size_t count() const { return job.task_count * job.queries.columns; }

  LPX_DEVICE void operator()(std::size_t index) const {
    const PairTask task = job.tasks[index / job.queries.columns];
    const std::size_t query = index % job.queries.columns;
    job.scores(query, task.pair) = neighbour_score(job, task, job.queries(task.x_query, query),
                                                   job.queries(task.y_query, query));
  }
};

/// A thread for each row. Every lane is at the same split, so each load is one broadcast or one
/// line.
struct ScoreRows : WarpKernel {
  RowForest job;

  [[nodiscard]] std::size_t teams() const { return divide_up(job.rows.columns, width); }
  [[nodiscard]] std::size_t scratch_bytes() const { return split_slots * width * sizeof(float); }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* scratch) const {
    const std::size_t row = index * width + warp.lane;
    if (row >= job.rows.columns) return;
    float* const weights = reinterpret_cast<float*>(scratch) + warp.lane;
    weights[0] = 1;
    float path_sum = 0;
    for (std::size_t k = 0; k < job.split_count; ++k) {
      const Split split = job.splits[k];
      float left = 0, right = 0;
      pass_split(split, job.rows(split.feature, row), weights[split.slot * width], left, right,
                 path_sum);
      weights[split.left_slot * width] = left;
      weights[split.right_slot * width] = right;
    }
    job.scores[row] = exp_of(path_sum * job.exponent);
  }
};

}  // namespace lpexplain::gpu
