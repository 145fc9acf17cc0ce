#include "model/pair_votes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>

#include "base/threads.hpp"
#include "model/scores.hpp"

namespace lpexplain {
namespace {

/// Along one side of a grid, with equal shares of the ordinary rows. They are odd in number, so
/// that a group at the centre stays whole. One more band holds the missing values.
constexpr std::size_t bands = 9, all_bands = bands + 1;

using BandCounts = std::array<std::int32_t, all_bands>;
using CellCounts = std::array<std::int32_t, all_bands * all_bands>;

/// The band of each of some rows, in every feature.
class BandedRows {
 public:
  BandedRows(const OrdinaryModel& model, const Matrix<float>& scaled, const Indices& rows)
      : bands_(scaled.rows(), rows.size()), counts_(scaled.rows()) {
    parallel_for(scaled.rows(), [&](std::size_t feature) {
      std::array<float, bands - 1> edges{};
      for (std::size_t k = 0; k < edges.size(); ++k)
        edges[k] = model.quantile(feature, static_cast<double>(k + 1) / bands);
      for (std::size_t k = 0; k < rows.size(); ++k) {
        const float value = scaled(feature, rows[k]);
        std::uint32_t band = std::isnan(value) ? bands : 0;
        for (const float edge : edges) band += value > edge ? 1 : 0;
        bands_(feature, k) = static_cast<std::uint8_t>(band);
        ++counts_[feature][band];
      }
    });
  }

  [[nodiscard]] const BandCounts& in_bands(std::size_t feature) const { return counts_[feature]; }

  [[nodiscard]] CellCounts in_cells(FeaturePair pair) const {
    const std::span<const std::uint8_t> across = bands_.row(pair.first),
                                        up = bands_.row(pair.second);
    // Many rows share a cell, and each count of it waits for the last. So they take turns.
    std::array<CellCounts, 4> counts{};
    // The cells of many rows are found first, which takes vectors.
    std::array<std::uint8_t, 256> cells{};
    for (std::size_t first = 0; first < across.size(); first += cells.size()) {
      const std::size_t count = std::min(cells.size(), across.size() - first);
      for (std::size_t k = 0; k < count; ++k)
        cells[k] = static_cast<std::uint8_t>(across[first + k] * all_bands + up[first + k]);
      for (std::size_t k = 0; k < count; ++k) ++counts[k % counts.size()][cells[k]];
    }
    for (const CellCounts& more : std::span(counts).subspan(1))
      std::ranges::transform(counts[0], more, counts[0].begin(), std::plus());
    return counts[0];
  }

 private:
  Matrix<std::uint8_t> bands_;
  std::vector<BandCounts> counts_;
};

/// The nats by which `some` exceed their expected `odds` against `others`.
float excess_nats(float some, float others, float odds) {
  if (some <= odds * others) return 0;
  const float for_others = (some + others) / (1 + odds);
  return some * std::log(some / (odds * for_others)) +
         (others > 0 ? others * std::log(others / for_others) : 0);
}

}  // namespace

std::vector<FeaturePair> PairTally::best(std::size_t count) const {
  std::vector<FeaturePair> pairs = all_pairs(cells_.rows());
  count = std::min(count, pairs.size());
  std::ranges::partial_sort(pairs, pairs.begin() + count, {}, [&](FeaturePair pair) {
    return std::pair(-cells_(pair.first, pair.second), pair);
  });
  pairs.resize(count);
  return pairs;
}

PairTally votes_for_extremes(const Matrix<float>& percentiles, std::size_t outliers) {
  struct Extreme {
    float distance = -1;
    std::size_t feature = 0;
  };
  std::vector<Extreme> first(outliers), second(outliers);
  for (std::size_t feature = 0; feature < percentiles.rows(); ++feature) {
    for (std::size_t row = 0; row < outliers; ++row) {
      const Extreme here{std::abs(percentiles(feature, row) - 0.5F), feature};
      if (here.distance > second[row].distance) second[row] = here;
      if (here.distance > first[row].distance) std::swap(first[row], second[row]);
    }
  }
  PairTally votes(percentiles.rows());
  for (std::size_t row = 0; row < outliers; ++row) {
    const auto [low, high] = std::minmax(first[row].feature, second[row].feature);
    if (second[row].distance >= 0) ++votes[{low, high}];
  }
  return votes;
}

PairTally crowding_of_cells(const OrdinaryModel& model, const Matrix<float>& scaled,
                            const Indices& rows) {
  // An empty cell says little unless the ordinary rows outnumber the others.
  constexpr std::size_t ordinary_for_a_row = 4, fewest_ordinary = 1024;
  const std::size_t ordinary_rows = std::min(
      model.training().columns(), std::max(ordinary_for_a_row * rows.size(), fewest_ordinary));
  const BandedRows some(model, scaled, rows),
      ordinary(model, model.training(), count_to(ordinary_rows));
  const float usual_odds = static_cast<float>(rows.size()) / static_cast<float>(ordinary_rows);
  Matrix<float> lifts(model.features(), bands);
  for (std::size_t feature = 0; feature < lifts.rows(); ++feature) {
    for (std::size_t band = 0; band < bands; ++band) {
      lifts(feature, band) = (static_cast<float>(some.in_bands(feature)[band]) / usual_odds + 1) /
                             static_cast<float>(ordinary.in_bands(feature)[band] + 1);
    }
  }

  PairTally crowding(model.features());
  parallel_for(model.features(), [&](std::size_t first) {
    for (std::size_t second = first + 1; second < model.features(); ++second) {
      const FeaturePair pair{first, second};
      const CellCounts found = some.in_cells(pair), usual = ordinary.in_cells(pair);
      for (std::size_t x = 0; x < bands; ++x) {
        for (std::size_t y = 0; y < bands; ++y) {
          const std::size_t cell = x * all_bands + y;
          if (found[cell] < 2) continue;
          const float nats =
              excess_nats(static_cast<float>(found[cell]), static_cast<float>(usual[cell]),
                          usual_odds * lifts(first, x) * lifts(second, y));
          crowding[pair] = std::max(crowding[pair], nats);
        }
      }
    }
  });
  return crowding;
}

}  // namespace lpexplain
