#include "model/tree_samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>

#include "base/threads.hpp"

namespace lpexplain {

TrainingRows::TrainingRows(const Matrix<float>& values, std::size_t held_out, Dealer dealer)
    : values_(values), held_out_(held_out), dealer_(std::move(dealer)), gaps_(values.rows()) {
  parallel_for(features(), [&](std::size_t feature) {
    const std::span<const float> column = values.row(feature);
    for (std::size_t row = held_out; row < column.size(); ++row) {
      if (std::isnan(column[row])) gaps_[feature].push_back(static_cast<std::int32_t>(row));
    }
  });
  std::map<Indices, std::int32_t> known;
  for (const Indices& gaps : gaps_) {
    gap_patterns_.push_back(known.try_emplace(gaps, known.size()).first->second);
  }
}

std::vector<Family> TrainingRows::families(std::span<const FeaturePair> pairs,
                                           const Indices& chosen, std::size_t most_features) const {
  // Where they could have too many, a family's pairs join two blocks of features.
  const bool all_fit = std::min(features(), 2 * chosen.size()) <= most_features;
  const std::size_t block = all_fit ? features() : most_features / 2;
  std::map<std::array<std::size_t, 4>, Family> by_kind;
  for (const std::int32_t index : chosen) {
    const auto [first, second] = pairs[index];
    const auto [low, high] = std::minmax(gap_patterns_[first], gap_patterns_[second]);
    Family& family = by_kind[{first / block, second / block, static_cast<std::size_t>(low),
                              static_cast<std::size_t>(high)}];
    family.pairs.push_back(index);
    family.features.insert(family.features.end(), {first, second});
  }
  std::vector<Family> found;
  found.reserve(by_kind.size());
  for (auto& [kind, family] : by_kind) {
    found.push_back({std::move(family.pairs), sorted_distinct(std::move(family.features))});
  }
  return found;
}

Indices TrainingRows::complete_rows(FeaturePair pair) const {
  Indices lacking;
  std::ranges::set_union(gaps_[pair.first], gaps_[pair.second], std::back_inserter(lacking));
  Indices complete(values_.columns() - held_out_ - lacking.size());
  lacking.push_back(static_cast<std::int32_t>(values_.columns()));
  auto to = complete.begin();
  auto from = static_cast<std::int32_t>(held_out_);
  for (const std::int32_t gap : lacking) {
    std::iota(to, to + (gap - from), from);
    to += gap - from;
    from = gap + 1;
  }
  return complete;
}

std::size_t TrainingRows::draw_samples(const Family& family, FeaturePair member,
                                       View<float> samples) const {
  const Matrix<std::int32_t> rows = dealer_.deal(complete_rows(member));
  const std::size_t trees = rows.rows(), size = rows.columns();
  parallel_for(family.features.size(), [&](std::size_t k) {
    const std::span<const float> column = values_.row(family.features[k]);
    for (std::size_t tree = 0; tree < trees; ++tree) {
      float* const to = samples.row(k * trees + tree);
      for (std::size_t slot = 0; slot < size; ++slot) to[slot] = column[rows(tree, slot)];
      if (size == 0) to[0] = 0;  // A pair with no rows still grows a tree of one.
    }
  });
  return size;
}

}  // namespace lpexplain
