#include <algorithm>

#include "base/lists.hpp"
#include "kernels/conformance.hpp"

namespace lpexplain {
namespace {

using Solver = Matchings::Solver;

/// Random lists of pairs. Those from `rare` on, of which there are 8, share a row of the table.
class MatchingProblem {
 public:
  MatchingProblem(RandomStream& random, std::size_t length, std::size_t count,
                  std::int32_t rare = 40)
      : rare_(rare), closeness_(rare + 1, rare + 1, 0.4F), lists_(length, count), decay_(length) {
    for (std::int32_t i = 0; i < rare; ++i) {
      for (std::int32_t j = 0; j < i; ++j) closeness_(i, j) = closeness_(j, i) = random.unit();
      closeness_(i, i) = 1;
    }
    Indices deck = count_to(rare + 8);
    for (std::size_t rank = 0; rank < length; ++rank)
      decay_[rank] = 0.1F * std::pow(0.9F, static_cast<float>(rank));
    for (std::size_t list = 0; list < count; ++list) {
      for (std::size_t rank = 0; rank < length; ++rank) {
        lists_(rank, list) = random.draw(std::span(deck).first(deck.size() - rank));
      }
    }
  }

  /// In slices, as the stage does.
  [[nodiscard]] DeviceMatrix<float> solve(const Engine& engine, Solver solver) const {
    const std::size_t count = lists_.columns(), slice = 10 * row_alignment;
    auto weights = engine.upload(Matrix<float>(count, count, NAN));
    for (std::size_t first = 0; first < count; first += slice) {
      solve_slice(engine, solver, weights, first, std::min(count, first + slice));
    }
    return weights;
  }

  void solve_slice(const Engine& engine, Solver solver, View<float> weights, std::size_t first,
                   std::size_t last) const {
    engine.backend.match({engine.upload(closeness_), engine.upload(lists_),
                          engine.upload(decay_).data, solver, weights, first, last});
  }

  [[nodiscard]] Matrix<double> edges(std::size_t a, std::size_t b) const {
    Matrix<double> result(decay_.size(), decay_.size());
    for (std::size_t i = 0; i < decay_.size(); ++i) {
      for (std::size_t j = 0; j < decay_.size(); ++j) {
        const std::int32_t p = lists_(i, a), q = lists_(j, b);
        result(i, j) = decay_[std::max(i, j)] *
                       (p == q ? 1 : closeness_(std::min(p, rare_), std::min(q, rare_)));
      }
    }
    return result;
  }

 private:
  std::int32_t rare_;
  Matrix<float> closeness_;
  Matrix<std::int32_t> lists_;
  std::vector<float> decay_;
};

double matching_weight(const Matrix<double>& edges, const Indices& columns) {
  double weight = 0;
  for (std::size_t row = 0; row < columns.size(); ++row) weight += edges(row, columns[row]);
  return weight;
}

double best_by_brute_force(const Matrix<double>& edges) {
  Indices columns = count_to(edges.rows());
  double best = 0;
  do {
    best = std::max(best, matching_weight(edges, columns));
  } while (std::ranges::next_permutation(columns).found);
  return best;
}

/// Bertsekas's auction: rows bid for columns, and end within rows x the last increment of the best.
double best_by_auction(const Matrix<double>& edges) {
  const std::size_t size = edges.rows();
  std::vector<double> prices(size), values(size);
  Indices columns(size);
  for (int round = 2; round <= 9; ++round) {
    Indices owners(size, -1), waiting = count_to(size);
    while (!waiting.empty()) {
      const std::int32_t row = waiting.back();
      waiting.pop_back();
      for (std::size_t k = 0; k < size; ++k) values[k] = edges(row, k) - prices[k];
      const std::int32_t best = position_of_max(values);
      prices[best] += values[best] - nth_of(values, size - 2) + std::pow(0.1, round);
      if (owners[best] >= 0) waiting.push_back(owners[best]);
      owners[best] = row;
      columns[row] = best;
    }
  }
  return matching_weight(edges, columns);
}

TEST_P(Conformance, BothSolversMatchAsBruteForceDoes) {
  for (std::size_t length = 1; length <= longest_subset_matching; ++length) {
    const MatchingProblem problem(random, length, length < 7 ? 9 : 4);
    for (const Solver solver : {Solver::subsets, Solver::hungarian}) {
      expect_cells(problem.solve(engine(), solver), 3e-7,
                   [&](auto a, auto b) { return best_by_brute_force(problem.edges(a, b)); });
    }
  }
}

TEST_P(Conformance, LongListsMatchAsAnAuctionDoes) {
  for (const std::size_t length : {9, 16, 17, 31, 32}) {
    const MatchingProblem problem(random, length, 4);
    expect_cells(problem.solve(engine(), Solver::hungarian), 1e-6,
                 [&](auto a, auto b) { return best_by_auction(problem.edges(a, b)); });
  }
}

// On a GPU, the largest table takes over 48 KiB of shared memory, and 4,096 lists fill a block's
// run.
TEST_P(Conformance, MatchesManyListsOnTheLargestTable) {
  constexpr std::size_t first = 4096, count = first + 3;
  for (const std::size_t length : {longest_subset_matching - 1, longest_subset_matching}) {
    const MatchingProblem problem(random, length, count, most_embedded_pairs);
    const auto weights = engine().matrix(count, count);
    problem.solve_slice(engine(), Solver::subsets, weights, first, count);
    // The last list, against some at the start and those on either side of the run's end.
    for (const std::size_t start : {std::size_t{0}, count - 40}) {
      const View<float> cells{weights.row(count - 1) + start, 1, 40, weights.stride};
      expect_cells(cells, 1e-6, [&](auto, auto k) {
        return best_by_auction(problem.edges(count - 1, start + k));
      });
    }
  }
}

TEST_P(Conformance, MatchingsFillASymmetricMatrixOfAnySize) {
  for (const std::size_t count : awkward_sizes) {
    const MatchingProblem problem(random, 2, count);
    for (const Solver solver : {Solver::subsets, Solver::hungarian}) {
      const auto weights = problem.solve(engine(), solver);
      expect_cells(weights, 1e-7,
                   [&](auto a, auto b) { return best_by_brute_force(problem.edges(a, b)); });
      expect_cells(weights, 0, transpose(engine().download(weights)));
    }
  }
}

}  // namespace
}  // namespace lpexplain
