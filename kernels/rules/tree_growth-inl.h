// Growing one two-feature isolation tree.

struct TreePlan {
  const std::uint32_t* draws;
  const float* leaf_depths;
  int depth_limit;
};

/// Grows a tree level by level and returns how many levels it has. The back end's `grower` moves
/// the rows and keeps the nodes:
///
///   Side root()                            all rows
///   Sides split(bucket, in_y, cut)         parts a bucket's rows
///   void open(level, slots)                before a level's buckets are read
///   void hold(level, slot, box, bucket)    keeps a node until its level is open
///   Box box(level, slot), Bucket bucket(level, slot)
///   void settle(level, slot, fork)         keeps what became of it
///
/// On a GPU a warp runs this together, every lane on the same path.
template <class Grower>
LPX_RULE int grow_tree(Grower& grower, const TreePlan& plan) {
  std::uint32_t next_slots = 1;
  const auto link = [&](int level, const Side& side, std::uint32_t path) -> std::uint32_t {
    if (side.size < 2) return 0;
    grower.hold(
        level, next_slots, side.box,
        {static_cast<std::uint16_t>(side.first), static_cast<std::uint16_t>(side.size), path});
    return next_slots++;
  };
  link(0, grower.root(), 1);

  int level = 0;
  for (; next_slots > 1; ++level) {
    const std::uint32_t slots = next_slots;
    next_slots = 1;
    grower.open(level, slots);
    for (std::uint32_t slot = 1; slot < slots; ++slot) {
      const Box box = grower.box(level, slot);
      const Bucket bucket = grower.bucket(level, slot);
      const bool wide = box.high_x > box.low_x;
      const bool tall = box.high_y > box.low_y;
      if (level == plan.depth_limit || !(wide || tall)) {
        grower.settle(level, slot, {plan.leaf_depths[bucket.size], 0});
      } else if (bucket.size == 2) {
        // Any cut leaves two single rows, so the node is a leaf that adds its own step.
        grower.settle(level, slot, {1, 0});
      } else {
        const std::uint32_t bits = plan.draws[bucket.path];
        const bool in_y = tall && (!wide || (bits & 1U) != 0);
        const float cut =
            draw_cut(in_y ? box.low_y : box.low_x, in_y ? box.high_y : box.high_x, bits);
        const Sides sides = grower.split(bucket, in_y, cut);
        const std::uint32_t left = link(level + 1, sides.left, 2 * bucket.path);
        const std::uint32_t right = link(level + 1, sides.right, 2 * bucket.path + 1);
        const std::uint32_t links = left | right << 16U | (in_y ? 1U << 31U : 0U);
        grower.settle(level, slot, {cut, static_cast<std::int32_t>(links)});
      }
    }
  }
  return level;
}
