#include <algorithm>
#include <numeric>

#include "base/lists.hpp"
#include "kernels/conformance.hpp"

namespace lpexplain {
namespace {

double plain_block_distance(const BlockTask& task, const Matrix<float>& sample,
                            const Matrix<float>& queries, std::size_t query) {
  std::vector<double> distances;
  for (std::size_t row = 0; row < sample.columns(); ++row) {
    double square = 0;
    for (const auto& axis : task.axes) {
      double gap = 0;
      for (std::size_t k = 0; k < widest_block; ++k) {
        gap += axis[k] * (queries(task.features[k], query) - sample(task.features[k], row));
      }
      square += gap * gap;
    }
    if (!std::isnan(square)) distances.push_back(std::sqrt(square));
  }
  if (distances.empty()) return unscored;
  std::ranges::sort(distances);
  distances.resize(std::min<std::size_t>(distances.size(), 3));
  return std::accumulate(distances.begin(), distances.end(), 0.0) /
         static_cast<double>(distances.size());
}

TEST_P(Conformance, MeasuresBlocksByTheThreeNearestRows) {
  constexpr std::size_t features = 7;
  struct Shape {
    std::size_t sample_rows;
    std::vector<std::int32_t> counts;
  };
  // The last has more tasks than a GPU scans in one block of threads.
  for (const auto& [sample_rows, counts] :
       {Shape{2, {1}}, Shape{33, {31, 600, 1, 256, 33}}, Shape{largest_block_sample, {5, 17}},
        Shape{4, Indices(3200, 1)}}) {
    Matrix<float> sample = random_matrix(features, sample_rows, -1, 1);
    Matrix<float> queries = random_matrix(features, 45, -1, 1);
    for (std::size_t row = 3; row < sample_rows; row += 2) sample(row % features, row) = NAN;
    for (std::size_t query = 0; query < 45; query += 4) queries(query % features, query) = NAN;

    std::vector<BlockTask> tasks;
    Indices task_of_pick;
    for (const std::int32_t count : counts) {
      BlockTask task{.first = static_cast<std::int32_t>(task_of_pick.size()), .count = count};
      for (std::size_t axis = 0; axis < widest_block - tasks.size() % widest_block; ++axis) {
        task.features[axis] = static_cast<std::int32_t>(random.below(features));
        for (std::size_t k = 0; k <= axis; ++k) task.axes[axis][k] = 2 * random.unit() - 1;
      }
      task_of_pick.insert(task_of_pick.end(), count, static_cast<std::int32_t>(tasks.size()));
      tasks.push_back(task);
    }
    const Matrix<std::int32_t> picks = random_indices(1, task_of_pick.size(), queries.columns());

    const auto distances = poisoned(1, picks.columns());
    backend().measure_blocks({engine().upload(tasks).data, tasks.size(), put(sample), put(queries),
                              put(picks).data, picks.columns(), distances.data});
    expect_cells(distances.view(), 2e-6, [&](auto, auto pick) {
      return plain_block_distance(tasks[task_of_pick[pick]], sample, queries, picks(0, pick));
    });
  }
}

}  // namespace
}  // namespace lpexplain
