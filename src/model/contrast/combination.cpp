#include "model/contrast/combination.hpp"

#include <algorithm>

#include "model/calibration.hpp"

namespace lpexplain {

std::vector<bool> find_unexplained(const Symptoms& symptoms, std::span<const Combination> known) {
  std::vector<float> strongest(symptoms.cells.columns());
  for (const Combination& each : known) keep_larger(strongest, each.strengths);
  for (std::size_t column = 0; column < symptoms.cells.rows(); ++column) {
    for (std::size_t k = 0; k < strongest.size(); ++k)
      strongest[k] = std::max(strongest[k], symptoms.cells(column, k).contrast);
  }
  std::vector<bool> unexplained(strongest.size());
  for (std::size_t k = 0; k < strongest.size(); ++k) unexplained[k] = strongest[k] < plain_strength;
  return unexplained;
}

float beyond_single_columns(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                            const Indices& members, float together) {
  float rarest = 1;
  for (const ColumnNumber column : columns) {
    const std::span<const Symptom> own = symptoms.in(column);
    std::vector<float> shares(members.size());
    std::ranges::transform(members, shares.begin(),
                           [&](std::int32_t member) { return own[member].share; });
    // What a limit on this column would let in, to keep most of the members.
    rarest = std::min(rarest, nth_of(std::move(shares), members.size() * 4 / 5));
  }
  return log_contrast(rarest, together);
}

}  // namespace lpexplain
