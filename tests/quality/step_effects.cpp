#include "quality/step_effects.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "lpexplain/explain.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

Explanation explain_last(const Matrix<double>& cells, std::size_t outliers, Options options) {
  options.keep_arrays = true;
  return explain(ArrayTable(cells), last_rows(cells, outliers), options);
}

/// 500 ordinary rows, and then the outliers, each close to its row of `centres`.
Explanation explain_around(const Matrix<double>& centres, const Options& options) {
  Matrix<double> cells = bell_columns(500 + centres.rows(), centres.columns());
  for (std::size_t k = 0; k < centres.rows(); ++k) {
    for (std::size_t column = 0; column < cells.columns(); ++column) {
      double& cell = cells(500 + k, column);
      cell = centres(k, column) + cell / 10;
    }
  }
  return explain_last(cells, centres.rows(), options);
}

/// One cause, which three pairs show equally well.
Explanation explain_one_odd_column(const Options& options) {
  return explain_around(repeated<double>({{30, {6, 0, 0, 0}}}), options);
}

bool a_large_group_outscores_a_nearer_lone_row(const Options& options) {
  const Explanation found =
      explain_around(repeated<double>({{1, {-4, -4}}, {150, {8, 8}}}), options);
  return found.outliers.back().score > found.outliers.front().score;
}

bool rows_off_the_trend_are_rare_in_the_bulk_of_skewed_columns(const Options& options) {
  Matrix<double> cells = bell_columns(1003, 2);
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    const bool ordinary = row < 1000;
    const double x = ordinary ? cells(row, 0) : -1, y = ordinary ? x + cells(row, 1) / 10 : 0;
    cells(row, 0) = std::exp(4 * x);
    cells(row, 1) = std::exp(4 * y);
  }
  return explain_last(cells, 3, options).outliers[0].rarity < 0.05;
}

bool tied_pairs_get_more_than_a_hundred_trees(const Options& options) {
  Options hundred = options;
  hundred.score.trees = 100;
  return explain_one_odd_column(options).arrays.value().scores !=
         explain_one_odd_column(hundred).arrays.value().scores;
}

bool pairs_get_learnt_vectors(const Options& options) {
  return explain_one_odd_column(options).arrays.value().vectors.columns() ==
         options.embed.dimensions;
}

bool outliers_are_matched(const Options& options) {
  return !explain_one_odd_column(options).arrays.value().similarity.empty();
}

/// Clustering has no candidate of one group.
bool one_cause_is_one_group(const Options& options) {
  return explain_around(repeated<double>({{30, {6, 6, 0, 0}}}), options).groups.size() == 1;
}

/// With a single pair, only their places tell the rows apart.
bool high_and_low_rows_are_two_groups(const Options& options) {
  return explain_around(repeated<double>({{15, {6, 6}}, {15, {-6, -6}}}), options).groups.size() ==
         2;
}

bool the_budget_limits_a_plots_weight(const Options& options) {
  Options frugal = options;
  frugal.select.lambda = 0.5;
  return explain_one_odd_column(frugal).groups.at(0).plots.at(0).weight < 0.51;
}

/// No pair score sees a missing value.
bool a_missing_value_is_a_cause(const Options& options) {
  const double missing = std::numeric_limits<double>::quiet_NaN();
  Matrix<double> cells = bell_columns(530, 3);
  for (std::size_t row = 500; row < cells.rows(); ++row) cells(row, 2) = missing;
  return std::ranges::any_of(explain_last(cells, 30, options).groups, [](const Group& group) {
    return group.clear == true && group.reason.columns == std::vector<ColumnNumber>{2};
  });
}

/// The third column is the sum of the other two but in one row, which is ordinary in every pair.
bool a_lone_row_is_odd_in_three_columns(const Options& options) {
  Matrix<double> cells = bell_columns(2001, 5);
  for (std::size_t row = 0; row < cells.rows(); ++row)
    cells(row, 2) = cells(row, 0) + cells(row, 1) + cells(row, 2) / 50;
  std::ranges::copy(std::array{0.6, 0.6, -0.2, 0.0, 0.0}, cells.row(2000).begin());
  return explain_last(cells, 1, options).outliers[0].reason.columns.size() == 3;
}

}  // namespace

std::set<std::string> steps_without_effect(const Options& options) {
  const std::map<std::string, bool (*)(const Options&)> effects{
      {"insertion", a_large_group_outscores_a_nearer_lone_row},
      {"warp", rows_off_the_trend_are_rare_in_the_bulk_of_skewed_columns},
      {"sharpen", tied_pairs_get_more_than_a_hundred_trees},
      {"embed", pairs_get_learnt_vectors},
      {"cluster", outliers_are_matched},
      {"refine", one_cause_is_one_group},
      {"regroup", high_and_low_rows_are_two_groups},
      {"weights", the_budget_limits_a_plots_weight},
      {"contrast", a_missing_value_is_a_cause},
      {"blocks", a_lone_row_is_odd_in_three_columns}};
  std::set<std::string> missing;
  for (const auto& [step, is_seen] : effects) {
    if (!is_seen(options)) missing.insert(step);
  }
  return missing;
}

}  // namespace lpexplain::test
