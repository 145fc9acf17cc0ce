#include "model/contrast/combination.hpp"

#include <algorithm>

namespace lpexplain {

float beyond_single_columns(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                            const Indices& members, float together) {
  float rarest = 1;
  for (const ColumnNumber column : columns) {
    const std::span<const Symptom> own = symptoms.in(column);
    std::vector<float> shares(members.size());
    std::ranges::transform(members, shares.begin(), [&](std::int32_t member) { return own[member].share; });
    // What a limit on this column would let in, to keep most of the members.
    rarest = std::min(rarest, nth_of(std::move(shares), std::size_t(double(members.size()) * KNOB("QS", 0.8))));
  }
  return log_contrast(rarest, together);
}

}  // namespace lpexplain
