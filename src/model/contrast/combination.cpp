#include "model/contrast/combination.hpp"

#include <algorithm>

namespace lpexplain {

float beyond_single_columns(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                            const Indices& members, float together) {
  std::vector<float> rarest(members.size(), 1);
  for (const ColumnNumber column : columns) {
    const std::span<const Symptom> own = symptoms.in(column);
    for (std::size_t k = 0; k < members.size(); ++k)
      rarest[k] = std::min(rarest[k], own[members[k]].share);
  }
  return log_contrast(median_of<float>(rarest), together);
}

}  // namespace lpexplain
