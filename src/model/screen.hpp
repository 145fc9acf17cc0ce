// Which pairs are worth a whole forest.
#pragma once

#include <cstddef>
#include <vector>

#include "lpexplain/feature_pair.hpp"
#include "model/ordinary_model.hpp"
#include "model/tiles.hpp"

namespace lpexplain {

/// The few trees that stand in for `whole` forests.
ForestOptions screening_options(const ForestOptions& whole);

/// Whether so many features have enough pairs to leave some out.
bool is_worth_screening(std::size_t features);

/// The bounds of a screen's work and of its result.
struct ScreenSize {
  ScreenSize(std::size_t features, std::size_t outliers, std::size_t controls);

  std::size_t fewest_rows, most_rows;  ///< That go down a few trees in every pair.
  std::size_t fewest_pairs, most_pairs;
};

/// Of all pairs, those worth a whole forest. Ascending. It must be worth screening.
///
/// They are the pairs in which outliers crowd, those that many favour, and those that one odd row
/// needs. The controls, which end `queries`, have their needs met too, so that verdicts stay fair.
std::vector<FeaturePair> screen_pairs(const Engine& engine, const ForestOptions& whole,
                                      const OrdinaryModel& model, const PlacedRows& queries);

}  // namespace lpexplain
