#include <cmath>

#include "cases.hpp"
#include "inputs.hpp"
#include "model/oddness/core.hpp"
#include "model/pair_scorer.hpp"
#include "model/row_forest.hpp"
#include "stages/blocks/block_meter.hpp"

namespace lpexplain::bench {
namespace {

using Measure = ForestOptions::Measure;

double cells_in(View<const float> matrix) {
  return static_cast<double>(matrix.rows * matrix.columns);
}

/// With one query this is the cost of growing; with many, of descending.
void time_forests(const Run& run, std::size_t queries, Measure measure) {
  const std::size_t features = run.size(queries == 1 ? 16 : 6, 40);
  const Matrix<float> training = random_cells(features, 8192),
                      rows = random_cells(features, queries);
  const std::size_t descents = features * (features - 1) / 2 * 100 * queries;
  run.time(static_cast<double>(descents),
           [&] { score_pairs(run.engine, {.measure = measure}, training, rows); });
}

void time_neighbours(const Run& run) {
  const Matrix<float> training = random_cells(6, 2048),
                      rows = random_cells(6, run.size(2000, 200'000));
  run.time(15.0 * static_cast<double>(rows.columns()), [&] {
    score_pairs(run.engine, {1, 2048, Measure::neighbours}, training, rows);
  });
}

void time_blocks(const Run& run) {
  constexpr std::size_t blocks = 16;
  const Matrix<float> sample = random_cells(blocks + widest_block, largest_block_sample);
  const BlockMeter meter(run.engine, view_of(sample));
  const auto rows = run.engine.upload(random_cells(sample.rows(), run.size(2000, 200'000)));
  std::vector<BlockProbe> probes;
  probes.reserve(blocks);
  for (std::size_t k = 0; k < blocks; ++k) {
    probes.push_back(
        {meter.shape_of(count_from<std::size_t>(k, k + widest_block)), count_to(rows.columns)});
  }
  run.time(static_cast<double>(blocks * rows.columns),
           [&] { benchmark::DoNotOptimize(meter.distances(rows, probes)); });
}

void time_row_forest(const Run& run) {
  const auto splits = run.engine.upload(grow_row_forest(random_cells(20, 8192), 100, 256, 0));
  const auto rows = run.engine.upload(random_cells(20, run.size(20'000, 1'000'000)));
  const auto scores = run.engine.matrix(1, rows.columns);
  run.time(100.0 * static_cast<double>(rows.columns), [&] {
    run.engine.backend.score_rows({splits.data, splits.columns, rows, -1e-3F, scores.data});
  });
}

constexpr TailCurve some_tail{2, 3, 0.1F, 5};
constexpr ValueSpread some_spread{0.5F, 7, 7};

/// Twenty columns, each with a full tree of seven splits on the others.
void time_value_checks(const Run& run) {
  constexpr std::int32_t columns = 20, tree_splits = 7, tree_nodes = 2 * tree_splits + 1;
  std::vector<ValueCheck> checks;
  std::vector<ValueSplit> splits;
  for (std::int32_t column = 0; column < columns; ++column) {
    const std::int32_t root = column * tree_nodes;
    checks.push_back({root,
                      column * tree_splits,
                      tree_splits,
                      column % 2,
                      {some_tail, some_tail},
                      {some_tail, some_tail}});
    for (std::int32_t k = 0; k < tree_splits; ++k)
      splits.push_back({root + k, root + 2 * k + 1, (column + k + 1) % columns, 0.5F});
  }
  const Engine& engine = run.engine;
  const auto check_list = engine.upload(checks);
  const auto split_list = engine.upload(splits);
  const auto spreads = engine.upload(std::vector(checks.size() * tree_nodes, some_spread));
  const auto rows = engine.upload(random_cells(columns, run.size(20'000, 1'000'000)));
  const auto worst = engine.matrix(2, rows.columns);
  const auto nodes = engine.matrix<std::int32_t>(1, rows.columns);
  run.time(cells_in(rows), [&] {
    engine.backend.check_values({check_list.data, checks.size(), split_list.data, spreads.data,
                                 rows, worst.row(0), nodes.data, worst.row(1)});
  });
}

void time_core_distances(const Run& run) {
  const Core core{std::vector(20, some_spread), random_cells(20, 256), 0.5F, some_tail};
  const CoreMeter meter(run.engine, core);
  const auto rows = run.engine.upload(random_cells(20, run.size(20'000, 1'000'000)));
  const auto results = run.engine.matrix(CoreMeter::result_count, rows.columns);
  run.time(static_cast<double>(rows.columns * core.rows.columns()),
           [&] { meter.measure(rows, results); });
}

void time_matchings(const Run& run, std::size_t length, Matchings::Solver solver) {
  constexpr std::size_t pairs = 435;
  const bool subsets = solver == Matchings::Solver::subsets;
  const std::size_t count = subsets ? run.size(2048, 32'768) : run.size(192, 4096);
  const auto closeness = run.engine.upload(random_cells(pairs + 1, pairs + 1));
  const auto lists = run.engine.upload(random_indices(length, count, pairs));
  std::vector<float> by_rank(length);
  for (std::size_t k = 0; k < length; ++k) by_rank[k] = std::pow(0.9F, static_cast<float>(k));
  const auto decay = run.engine.upload(by_rank);
  const auto weights = run.engine.matrix(count, count);
  run.time(static_cast<double>(count * (count + 1)) / 2, [&] {
    run.engine.backend.match({closeness, lists, decay.data, solver, weights, 0, count});
  });
}

/// Skewed terms, whose cuts are evenly spaced: most rows share a few bins.
struct BinnedTerms {
  BinnedTerms(const Engine& engine, std::size_t terms, std::size_t rows)
      : bins(engine.matrix<std::uint8_t>(terms, rows)) {
    Matrix<float> cells = random_cells(terms, rows), even(terms, most_cuts);
    for (float& cell : cells.cells()) cell = std::pow(cell, 6.0F);
    for (std::size_t k = 0; k < even.cells().size(); ++k)
      even.cells()[k] = static_cast<float>(k % most_cuts) / most_cuts;
    values = engine.upload(cells);
    cuts = engine.upload(even);
    engine.backend.bin_terms({values, cuts, bins});
  }

  DeviceMatrix<float> values, cuts;
  DeviceMatrix<std::uint8_t> bins;
};

void time_binning(const Run& run) {
  const BinnedTerms terms(run.engine, run.size(32, 1024), run.size(32'768));
  run.time(cells_in(terms.values), [&] {
    run.engine.backend.bin_terms({terms.values, terms.cuts, terms.bins});
  });
}

/// Counts every other row.
void time_bin_counts(const Run& run, std::size_t term_count, std::size_t row_count) {
  const BinnedTerms terms(run.engine, term_count, row_count);
  Indices picked = count_to(row_count / 2);
  for (std::int32_t& row : picked) row *= 2;
  const auto numbers = run.engine.upload(count_to(term_count)), rows = run.engine.upload(picked);
  const auto counts = run.engine.matrix<std::int32_t>(term_count, bins_of_a_term);
  run.time(static_cast<double>(term_count * picked.size()), [&] {
    run.engine.backend.count_bins({terms.bins, numbers.data, rows, counts});
  });
}

void time_product(const Run& run, std::size_t size, std::size_t columns) {
  const auto left = run.engine.upload(random_cells(size, size));
  const auto right = run.engine.upload(random_cells(size, columns));
  const auto result = run.engine.matrix(size, columns);
  run.time(2 * cells_in(left) * static_cast<double>(columns), [&] {
    run.engine.backend.multiply({{left}, {right}, result});
  });
}

void time_walks(const Run& run) {
  const std::size_t nodes = run.size(435, most_embedded_pairs);
  const auto graph = run.engine.upload(random_cells(nodes, nodes));
  const auto paths = run.engine.matrix<std::int32_t>(80, 10 * nodes);
  const auto counts = run.engine.matrix(nodes, nodes);
  run.time(static_cast<double>(paths.rows * paths.columns), [&] {
    run.engine.backend.walk({graph, 2, 1, 0, 5, paths, counts});
  });
}

void time_eigenproblem(const Run& run) {
  const Matrix<float> cells = random_cells(32, 32);
  std::vector<double> values(32);
  run.time(1, [&] {
    Matrix<double> matrix(32, 32);
    for (std::size_t k = 0; k < matrix.cells().size(); ++k) {
      matrix.cells()[k] = cells(k / 32, k % 32) + cells(k % 32, k / 32);
    }
    run.engine.backend.solve_symmetric(view_of(matrix), values.data());
  });
}

void time_levels(const Run& run) {
  const std::size_t outliers = run.size(10'000, 100'000);
  const Engine& engine = run.engine;
  const auto pairs = engine.matrix<std::int32_t>(64, outliers);
  const auto scores = engine.matrix(64, outliers), levels = engine.matrix(1, outliers);
  engine.backend.rank_rows({engine.upload(random_cells(outliers, 64)), pairs, scores});
  const auto weights = engine.upload(Matrix<float>(5, 64, 0.1F));
  const auto groups = engine.upload(random_indices(1, outliers, 5));
  const auto halves = engine.upload(Matrix<float>(1, outliers, 0.5F));
  run.time(static_cast<double>(outliers), [&] {
    engine.backend.fill_levels(
        {pairs, scores, weights, groups.data, halves.data, halves.data, levels.data});
  });
}

/// The operations that make one pass over a square matrix, with room for what each writes.
struct Pass {
  explicit Pass(const Run& run)
      : backend(run.engine.backend),
        matrix(run.engine.upload(random_cells(run.size(1024, 4096), run.size(1024, 4096)))),
        other(run.engine.gather(matrix, {}, {})),
        list(run.engine.upload(Matrix<float>(1, matrix.rows, 1))),
        indices(run.engine.upload(random_indices(8, matrix.rows, 20))) {}

  Backend& backend;
  DeviceMatrix<float> matrix, other, list;
  DeviceMatrix<std::int32_t> indices;
};

Case pass_case(const std::string& name, void (*operation)(const Pass&)) {
  return {name + "/cells", [operation](const Run& run) {
            const Pass pass(run);
            run.time(cells_in(pass.matrix), [&] { operation(pass); });
          }};
}

}  // namespace

std::vector<Case> kernel_cases() {
  using Solver = Matchings::Solver;
  return {
      {"grow/trees", [](const Run& run) { time_forests(run, 1, Measure::insertion); }},
      {"insertion/descents",
       [](const Run& run) { time_forests(run, run.size(10'000), Measure::insertion); }},
      {"classic/descents",
       [](const Run& run) { time_forests(run, run.size(10'000), Measure::classic); }},
      {"neighbours/scores", time_neighbours},
      {"measure_blocks/distances", time_blocks},
      {"score_rows/descents", time_row_forest},
      {"check_values/cells", time_value_checks},
      {"measure_from_core/distances", time_core_distances},
      {"subsets_7/matchings", [](const Run& run) { time_matchings(run, 7, Solver::subsets); }},
      {"hungarian_7/matchings", [](const Run& run) { time_matchings(run, 7, Solver::hungarian); }},
      {"hungarian_16/matchings",
       [](const Run& run) { time_matchings(run, 16, Solver::hungarian); }},
      {"hungarian_32/matchings",
       [](const Run& run) { time_matchings(run, 32, Solver::hungarian); }},
      {"bin_terms/cells", time_binning},
      {"count_bins/cells",
       [](const Run& run) { time_bin_counts(run, run.size(64, 1024), run.size(32'768)); }},
      {"count_bins_few_terms/cells",
       [](const Run& run) { time_bin_counts(run, 4, run.size(1 << 19, 1 << 23)); }},
      {"multiply_square/flops",
       [](const Run& run) { time_product(run, run.size(1000), run.size(1000)); }},
      {"multiply_block/flops", [](const Run& run) { time_product(run, run.size(1400, 4096), 32); }},
      {"walk/steps", time_walks},
      {"solve_symmetric_32/matrices", time_eigenproblem},
      {"fill_levels/outliers", time_levels},
      pass_case("gather",
                [](const Pass& p) {
                  p.backend.gather({p.matrix, nullptr, p.indices.data, p.other});
                }),
      pass_case("update_cells",
                [](const Pass& p) {
                  p.backend.update_cells(p.matrix, LocalAffinity{1, p.list.data});
                }),
      pass_case("rank_rows",
                [](const Pass& p) {
                  p.backend.rank_rows({p.matrix, p.indices, p.other.slice_rows(0, 8)});
                }),
      pass_case("sum_groups",
                [](const Pass& p) {
                  p.backend.sum_groups({p.matrix, p.indices.data, p.list.data,
                                        GroupSums::Term::excess, p.other.slice_rows(0, 20)});
                }),
      pass_case("positive_range", [](const Pass& p) { p.backend.positive_range(p.matrix); }),
      pass_case("step_adagrad",
                [](const Pass& p) {
                  p.backend.step_adagrad({p.other, p.matrix, p.list.data, 0.05F});
                }),
      pass_case("nearest_axes",
                [](const Pass& p) {
                  p.backend.find_nearest_axes({p.matrix, p.indices.data, p.list.data});
                }),
  };
}

}  // namespace lpexplain::bench
