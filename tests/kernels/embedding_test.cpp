#include <map>
#include <numeric>

#include "cpu/cpu_backend.hpp"
#include "kernels/conformance.hpp"

namespace lpexplain {
namespace {

struct Walked {
  Matrix<std::int32_t> paths;
  Matrix<float> counts;
};

struct WalkPlan {
  float p, q;
  std::size_t steps, walks;
};

constexpr std::int32_t window = 3;

Walked walk_on(const Engine& engine, const Matrix<float>& graph, const WalkPlan& plan) {
  const auto paths = engine.matrix<std::int32_t>(plan.steps, plan.walks);
  const auto counts = engine.upload(Matrix<float>(graph.rows(), graph.rows(), NAN));
  engine.backend.walk({engine.upload(graph), 1 / plan.p, 1 / plan.q, 5, window, paths, counts});
  return {engine.download(paths), engine.download(counts)};
}

Matrix<float> symmetric(Matrix<float> graph) {
  for (std::size_t i = 0; i < graph.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) graph(i, j) = graph(j, i);
  }
  return graph;
}

/// node2vec's chance of each next node (Grover and Leskovec, 2016, section 3.2.2).
std::vector<double> transition(const Matrix<float>& graph, const WalkPlan& plan, int last,
                               int here) {
  std::vector<double> chances(graph.rows());
  for (int next = 0; next < std::ssize(chances); ++next) {
    const double bias = next == last ? 1 / plan.p : graph(last, next) > 0 ? 1 : 1 / plan.q;
    chances[next] = next == here ? 0 : bias * graph(here, next);
  }
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
  return chances;
}

TEST_P(Conformance, WalksFollowTheTransitionProbabilitiesOfNode2vec) {
  const Matrix<float> complete = symmetric(random_matrix(5, 5, 0.2F));
  Matrix<float> sparse = complete;
  sparse(0, 2) = sparse(0, 3) = sparse(1, 4) = 0;
  for (const Matrix<float>& graph : {complete, symmetric(sparse)}) {
    for (const auto& [p, q] : {std::pair(1.0F, 1.0F), {0.25F, 4.0F}, {5.0F, 0.2F}, {1e6F, 1e-6F}}) {
      const WalkPlan plan{p, q, 50, 1000};
      const Matrix<std::int32_t> paths = walk_on(engine(), graph, plan).paths;
      std::map<std::pair<int, int>, std::array<double, 5>> seen;
      for (std::size_t step = 2; step < plan.steps; ++step) {
        for (std::size_t k = 0; k < plan.walks; ++k) {
          ++seen[{paths(step - 2, k), paths(step - 1, k)}].at(paths(step, k));
        }
      }
      ASSERT_GE(seen.size(), 10U);
      for (const auto& [edge, counts] : seen) {
        const double visits = std::accumulate(counts.begin(), counts.end(), 0.0);
        const std::vector<double> chances = transition(graph, plan, edge.first, edge.second);
        for (std::size_t next = 0; next < 5; ++next) {
          const double deviation = std::sqrt(visits * chances[next] * (1 - chances[next]));
          EXPECT_NEAR(counts[next], visits * chances[next], 4.5 * deviation) << p << ", " << q;
        }
      }
    }
  }
}

TEST_P(Conformance, WalksAreTheSameEverywhereAndAreCounted) {
  const auto plainest = std::move(cpu::make_every_backend().back());
  const Context context;
  for (const std::size_t nodes : awkward_sizes) {
    const Matrix<float> graph = symmetric(random_matrix(nodes, nodes));
    const WalkPlan plan{0.5F, 1, 11, 2 * nodes + 1};
    const Walked walked = walk_on(engine(), graph, plan);
    EXPECT_EQ(walked.paths, walk_on({*plainest, context}, graph, plan).paths);

    Matrix<float> counts(nodes, nodes);
    for (std::size_t k = 0; k < plan.walks; ++k) {
      EXPECT_EQ(walked.paths(0, k), k % nodes);
      for (int i = 0; i < 11; ++i) {
        for (int j = 0; j < 11; ++j) {
          const int times = i == j ? 0 : std::max(window + 1 - std::abs(i - j), 0);
          counts(walked.paths(i, k), walked.paths(j, k)) += static_cast<float>(times);
        }
      }
    }
    EXPECT_EQ(walked.counts, counts);
  }
}

TEST_P(Conformance, StepsByAdagrad) {
  for (const std::size_t size : awkward_sizes) {
    const std::size_t rows = size + 1;
    const auto before = random_matrix(rows, size), slopes = random_matrix(rows, size, -1);
    const auto vectors = put(before), energies = put(Matrix<float>(1, rows, 0.5F));
    backend().step_adagrad({vectors, put(slopes), energies.data, 0.1F});
    std::vector<double> energy(rows, 0.5);
    for (std::size_t row = 0; row < rows; ++row) {
      for (const double slope : slopes.row(row))
        energy[row] += slope * slope / static_cast<double>(size);
    }
    expect_cells(energies, 1e-6, [&](auto, auto row) { return energy[row]; });
    expect_cells(vectors, 1e-6, [&](auto i, auto j) {
      return before(i, j) + 0.1 * slopes(i, j) / std::sqrt(energy[i]);
    });
  }
}

}  // namespace
}  // namespace lpexplain
