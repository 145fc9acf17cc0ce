#include <algorithm>

#include "kernels/conformance.hpp"
#include "model/cuts.hpp"
#include "model/isolation.hpp"
#include "model/pair_scorer.hpp"
#include "model/row_forest.hpp"

namespace lpexplain {
namespace {

using Measure = ForestOptions::Measure;
using Point = std::array<float, 2>;

/// One tree, grown by recursion along one query's path, with the depth as the method defines it.
struct PlainTree {
  std::span<const std::uint32_t> draws;
  int limit;
  bool insertion;

  [[nodiscard]] double depth(std::vector<Point> rows, Point query, int level = 0,
                             std::uint32_t path = 1) const {
    Point low = rows[0], high = rows[0];
    double chance = 0;
    int axes = 0;
    for (int axis = 0; axis < 2; ++axis) {
      for (const Point& row : rows) {
        low[axis] = std::min(low[axis], row[axis]);
        high[axis] = std::max(high[axis], row[axis]);
      }
      const double width =
          std::max<double>(high[axis], query[axis]) - std::min(low[axis], query[axis]);
      if (width > 0 && insertion) {
        chance += 1 - (static_cast<double>(high[axis]) - low[axis]) / width;
        ++axes;
      }
    }
    chance /= std::max(axes, 1);

    double further = level + average_depth(rows.size() + (insertion ? 1 : 0));
    if (level < limit && low != high) {
      const int axis = low[0] == high[0]   ? 1
                       : low[1] == high[1] ? 0
                                           : static_cast<int>(draws[path] & 1U);
      float cut = low[axis] + unit_interval(draws[path]) * (high[axis] - low[axis]);
      if (cut >= high[axis]) cut = low[axis];
      const bool right = query[axis] > cut;
      std::erase_if(rows, [&](const Point& row) { return (row[axis] > cut) != right; });
      further = depth(std::move(rows), query, level + 1, 2 * path + (right ? 1 : 0));
    }
    return chance * (level + 1) + (1 - chance) * further;
  }
};

class PlainForests {
 public:
  PlainForests(const ForestOptions& options, const Matrix<float>& training, std::uint64_t seed)
      : options_(options), training_(training), seed_(seed) {}

  /// Each query's score in one pair.
  [[nodiscard]] std::vector<double> scores(std::size_t x, std::size_t y,
                                           const Matrix<float>& queries) const {
    Indices complete = count_to(training_.columns());
    std::erase_if(complete,
                  [&](auto row) { return std::isnan(training_(x, row) + training_(y, row)); });
    const std::size_t size = std::min(options_.sample, complete.size());
    const auto dealt = Dealer(seed_, options_.trees, size).deal(complete);
    const auto draws = draw_cuts(seed_, options_.trees, options_.sample);
    const bool insertion = options_.measure == Measure::insertion;
    std::vector<double> sums(queries.columns());
    for (std::size_t tree = 0; tree < options_.trees; ++tree) {
      const PlainTree plain{draws.row(tree), depth_limit(size), insertion};
      std::vector<Point> rows;
      for (const std::int32_t row : dealt.row(tree))
        rows.push_back({training_(x, row), training_(y, row)});
      for (std::size_t k = 0; k < sums.size(); ++k) {
        const Point query{queries(x, k), queries(y, k)};
        sums[k] += std::isnan(query[0] + query[1]) ? HUGE_VAL : plain.depth(rows, query);
      }
    }
    const double usual = average_depth(size + (insertion ? 1 : 0));
    for (double& sum : sums) sum = std::exp2(-sum / static_cast<double>(options_.trees) / usual);
    return sums;
  }

 private:
  ForestOptions options_;
  const Matrix<float>& training_;
  std::uint64_t seed_;
};

TEST_P(Conformance, ScoresPairsAsPlainRecursionDoes) {
  struct Case {
    std::size_t sample, queries, trees = 3;
  };
  // On a GPU, samples of 600 and 2,400 nearly fill the shared memory of sm_75 and sm_90.
  const std::vector<Case> cases{{1, 3},   {2, 1},       {31, 33},     {33, 1100}, {256, 31},
                                {600, 3}, {2400, 3, 1}, {8192, 3, 2}, {9, 5, 311}};
  for (const Case& each : cases) {
    // A smooth column, one of three values, one that is mostly constant, and one with gaps.
    const auto table = [&](std::size_t rows, float reach) {
      Matrix<float> cells = random_matrix(4, rows, -reach, reach);
      for (std::size_t k = 0; k < rows; ++k) {
        cells(1, k) = std::round(cells(1, k));
        cells(2, k) = k % 9 == 1 ? cells(2, k) : 0;
        if (k % 5 == 4) cells(3, k) = NAN;
      }
      return cells;
    };
    const Matrix<float> training = table(2 * each.sample, 1), queries = table(each.queries, 1.5F);
    for (const bool insertion : {true, false}) {
      if (!insertion && each.sample == 1) continue;
      const ForestOptions options{each.trees, each.sample,
                                  insertion ? Measure::insertion : Measure::classic};
      const PlainForests plain(options, training, engine().seed);
      std::vector<std::vector<double>> expected;
      for (std::size_t x = 0; x < 4; ++x) {
        for (std::size_t y = x + 1; y < 4; ++y) expected.push_back(plain.scores(x, y, queries));
      }
      expect_cells(score_pairs(engine(), options, training, queries), 2e-6,
                   [&](auto query, auto pair) { return expected[pair][query]; });
    }
  }
}

// Scaled values reach 1e18. At the other end, widths are subnormal.
TEST_P(Conformance, ScoresValuesOfAnyMagnitude) {
  const ForestOptions options{5, 64, Measure::insertion};
  for (const float scale : {1e-44F, 1e-39F, 1e-30F, 1e18F, 1e30F}) {
    Matrix<float> training = random_matrix(2, 300, 0, scale);
    Matrix<float> queries = random_matrix(2, 40, 0, 2 * scale);
    training(0, 0) = queries(0, 0) = -0.0F;
    training(0, 1) = 0;
    const auto expected = PlainForests(options, training, engine().seed).scores(0, 1, queries);
    SCOPED_TRACE(scale);
    expect_cells(score_pairs(engine(), options, training, queries), 2e-6,
                 [&](auto query, auto) { return expected[query]; });
  }
}

TEST_P(Conformance, ACutBetweenNeighbouringFloatsLeavesRowsOnBothSides) {
  Matrix<float> training(2, 64, 1);
  for (std::size_t k = 0; k < 64; k += 2) training(0, k) = std::nextafter(1.0F, 2.0F);
  // Every tree parts the two values at its root, and ends with two leaves of 32.
  const double score = std::exp2(-(1 + average_depth(32)) / average_depth(64));
  expect_cells(score_pairs(engine(), {20, 64, Measure::classic}, training, training), 1e-6,
               [&](auto, auto) { return score; });
}

TEST_P(Conformance, APairWithAlmostNoCompleteRowsIsUnscored) {
  Matrix<float> training = random_matrix(2, 100);
  std::fill_n(&training(1, 3), 97, NAN);
  expect_cells(score_pairs(engine(), {}, training, random_matrix(2, 5)), 0,
               [](auto, auto) { return unscored; });
}

TEST_P(Conformance, ScoresByTheTenNearestRows) {
  for (const std::size_t rows : {3, 31, 300}) {
    const Matrix<float> training = random_matrix(3, rows);
    Matrix<float> queries = random_matrix(3, rows + 2, -0.5F, 1.5F);
    queries(2, 1) = NAN;
    const std::array<std::array<std::size_t, 2>, 3> pairs{{{0, 1}, {0, 2}, {1, 2}}};
    const auto scores = score_pairs(engine(), {1, 512, Measure::neighbours}, training, queries);
    expect_cells(scores, 1e-6, [&](auto query, auto pair) -> double {
      const auto [x, y] = pairs[pair];
      if (std::isnan(queries(y, query))) return unscored;
      std::vector<double> distances(rows);
      for (std::size_t k = 0; k < rows; ++k) {
        distances[k] =
            std::hypot(queries(x, query) - training(x, k), queries(y, query) - training(y, k));
      }
      std::ranges::sort(distances);
      distances.resize(std::min<std::size_t>(rows, 10));
      const double mean = std::accumulate(distances.begin(), distances.end(), 0.0) /
                          static_cast<double>(distances.size());
      return mean / (0.1 + mean);
    });
  }
}

/// The expected depth below the split at `next`, which moves on past its subtree.
double plain_depth(const Split*& next, const Split* end, const Matrix<float>& rows,
                   std::size_t row) {
  const Split split = *next++;
  const auto side = [&](std::uint8_t slot, double depth) {
    return depth + (next != end && next->slot == slot ? plain_depth(next, end, rows, row) : 0);
  };
  const double left = side(split.left_slot, split.left_depth);
  const double right = side(split.right_slot, split.right_depth);
  const float value = rows(split.feature, row);
  if (std::isnan(value)) return split.left_share * left + (1 - split.left_share) * right;
  return value <= split.cut ? left : right;
}

TEST_P(Conformance, ScoresRowsInAForestOverAllFeatures) {
  const std::vector<Split> splits = grow_row_forest(random_matrix(5, 400), 4, 256, 3);
  const auto forest = engine().upload(splits);
  for (const std::size_t count : awkward_sizes) {
    Matrix<float> rows = random_matrix(5, count);
    for (std::size_t k = 2; k < rows.cells().size(); k += 7) rows.cells()[k] = NAN;
    const auto scores = poisoned(1, count);
    backend().score_rows({forest.data, splits.size(), put(rows), -0.02F, scores.data});
    expect_cells(scores, 2e-6, [&](auto, auto row) {
      double sum = 0;
      const Split* const end = splits.data() + splits.size();
      for (const Split* next = splits.data(); next != end;)
        sum += plain_depth(next, end, rows, row);
      return std::exp(-0.02F * sum);
    });
  }
}

}  // namespace
}  // namespace lpexplain
