// One step of a node2vec walk. Weights are integers, so every device takes the same steps.

struct Ladders {
  View<const std::uint32_t> rungs;  ///< Each node's running sum of edge weights.
  const std::uint32_t* strangers;   ///< For each node, how many others it has no edge to.

  [[nodiscard]] LPX_RULE std::uint32_t weight(std::int32_t from, std::int32_t to) const {
    return rungs(from, to) - (to > 0 ? rungs(from, to - 1) : 0);
  }
};

LPX_RULE std::uint32_t integer_weight(const Walks& job, std::size_t from, std::size_t to) {
  return from == to ? 0 : static_cast<std::uint32_t>(ceilf(job.graph(from, to) * edge_unit));
}

/// How many times two nodes `gap` steps apart count as together.
LPX_RULE float times_together(const Walks& job, std::size_t gap) {
  return static_cast<float>(job.window + 1 - gap);
}

/// The first node whose rung is above `height`, by a search with no branch on the data.
LPX_RULE std::int32_t climb(const std::uint32_t* rungs, std::uint32_t nodes, std::uint32_t height) {
  std::uint32_t first = 0;
  for (; nodes > 1; nodes -= nodes / 2) {
    first += nodes / 2 * static_cast<std::uint32_t>(rungs[first + nodes / 2 - 1] <= height);
  }
  return static_cast<std::int32_t>(first);
}

/// A step where some neighbours are strangers to the last node: two passes over the row.
LPX_RULE std::int32_t step_among_strangers(const Walks& job, const Ladders& ladders,
                                           std::int32_t last, std::int32_t here, double share) {
  const auto nodes = static_cast<std::int32_t>(job.graph.rows);
  const auto biased = [&](std::int32_t next) {
    const float bias = next == last ? job.return_bias
                                    : (ladders.weight(last, next) == 0 ? job.outward_bias : 1.0F);
    return static_cast<double>(bias) * ladders.weight(here, next);
  };
  double total = 0;
  for (std::int32_t next = 0; next < nodes; ++next) total += biased(next);
  double passed = 0;
  for (std::int32_t next = 0; next < nodes; ++next) {
    passed += biased(next);
    if (passed > share * total) return next;
  }
  return last;
}

/// The node after `here`. At a walk's start, `last` is `here`. A node with no edge stays put.
LPX_RULE std::int32_t walk_step(const Walks& job, const Ladders& ladders, std::int32_t last,
                                std::int32_t here, std::uint32_t bits) {
  const auto nodes = static_cast<std::uint32_t>(job.graph.rows);
  const std::uint32_t* rungs = ladders.rungs.row(here);
  const double share = bits * 0x1p-32;
  if (job.outward_bias != 1 && last != here && ladders.strangers[last] != 0) {
    return step_among_strangers(job, ladders, last, here, share);
  }
  // Only the step back is biased: lift its rung out of the ladder and put it, resized, on top.
  const std::uint32_t back = ladders.weight(here, last);
  const std::uint32_t onward = rungs[nodes - 1] - back;
  const double height = share * (onward + static_cast<double>(job.return_bias) * back);
  if (height >= onward) return last;
  const auto rung = static_cast<std::uint32_t>(height);
  return climb(rungs, nodes, rung + back * static_cast<std::uint32_t>(rung >= rungs[last] - back));
}

/// The random bits for four steps of a walk, from `step`, a multiple of 4.
LPX_RULE RandomBlock step_bits(const Walks& job, std::size_t walk, std::size_t step) {
  return random_block(job.seed, Purpose::walks, walk, static_cast<std::uint32_t>(step / 4));
}

LPX_RULE void take_step(const Walks& job, const Ladders& ladders, std::size_t walk,
                        std::size_t step, std::uint32_t bits) {
  job.paths(step, walk) = step == 0
                              ? static_cast<std::int32_t>(walk % job.graph.rows)
                              : walk_step(job, ladders, job.paths(step < 2 ? 0 : step - 2, walk),
                                          job.paths(step - 1, walk), bits);
}
