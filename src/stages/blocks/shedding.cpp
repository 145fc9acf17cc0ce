#include "stages/blocks/shedding.hpp"

namespace lpexplain {
namespace {

/// Every block of one column less, with the rows that are farthest there, if far enough.
std::vector<BlockProbe> shed_one(const BlockMeter& meter, View<const float> queries,
                                 std::span<const BlockProbe> probes,
                                 std::span<const float> least_distances) {
  std::vector<BlockProbe> narrower;
  for (const auto& [shape, rows] : probes) {
    if (rows.empty() || shape.features.size() == 1) continue;
    for (std::size_t k = 0; k < shape.features.size(); ++k) {
      narrower.push_back({shape.without(k), rows});
    }
  }
  if (narrower.empty()) return {};

  struct Choice {
    float distance = 0;
    const BlockProbe* probe = nullptr;
  };
  std::vector<Choice> choices(queries.columns);
  const std::vector<float> distances = meter.distances(queries, narrower);
  auto next = distances.begin();
  for (const BlockProbe& probe : narrower) {
    for (const std::int32_t row : probe.rows) {
      const float distance = *next++;
      const bool is_far = distance >= least_distances[row];
      if (is_far && distance > choices[row].distance) choices[row] = {distance, &probe};
    }
  }
  for (BlockProbe& probe : narrower) {
    std::erase_if(probe.rows, [&](std::int32_t row) { return choices[row].probe != &probe; });
  }
  return narrower;
}

}  // namespace

std::vector<FeatureSet> shed_columns(const BlockMeter& meter, View<const float> queries,
                                     std::vector<BlockProbe> probes,
                                     std::span<const float> least_distances) {
  std::vector<FeatureSet> kept(queries.columns);
  for (; !probes.empty(); probes = shed_one(meter, queries, probes, least_distances)) {
    for (const auto& [shape, rows] : probes) {
      for (const std::int32_t row : rows) kept[row] = shape.features;
    }
  }
  return kept;
}

}  // namespace lpexplain
