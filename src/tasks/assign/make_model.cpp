#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "lpexplain/assign.hpp"
#include "model/screen.hpp"
#include "tasks/assign/forests.hpp"
#include "tasks/devices/devices.hpp"

namespace lpexplain {
namespace {

using Positions = std::vector<std::size_t>;

/// A wide table gives up rows to keep its model small. Its forests are then as good as the
/// explanation's, but not the same.
std::size_t ordinary_rows_kept(std::size_t features) {
  constexpr std::size_t most_cells = std::size_t{1} << 19;
  return std::max<std::size_t>(most_cells / std::max<std::size_t>(features, 1), 4096);
}

Matrix<double> pick_cells(const Matrix<double>& from, const Positions& rows,
                          const Positions& columns) {
  Matrix<double> cells(rows.size(), columns.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) cells(i, j) = from(rows[i], columns[j]);
  }
  return cells;
}

/// For each group, positions in `explanation.outliers`.
std::vector<Positions> members_by_group(const Explanation& explanation) {
  std::vector<Positions> members(explanation.groups.size());
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    members[explanation.outliers[k].group].push_back(k);
  }
  return members;
}

/// Whether the cause lies in categories or missing values alone, which no plot shows.
bool is_outside_plots(const Cause& cause) {
  return !cause.changes.empty() && std::ranges::all_of(cause.changes, [](Change change) {
    return change == Change::category || change == Change::missing;
  });
}

// The first plot stands for the whole group. A later one often shows a few members by chance, and
// would draw in strangers, so it must be the best for a fair part of them.
KnownGroup known_group(const Explanation& explanation, const Group& group,
                       const Positions& members) {
  constexpr std::size_t most_members = 256;
  KnownGroup known{group.size, group.clear.value_or(false), group.reason.text};
  if (is_outside_plots(group.reason)) return known;
  for (const Plot& plot : group.plots) {
    const bool first = &plot == &group.plots.front();
    const ColumnPair pair = explanation.columns_of(plot.features);
    const Positions columns{pair.first, pair.second};
    Positions shown = members;
    std::erase_if(shown, [&](std::size_t k) {
      if (!first) return explanation.outliers[k].shown_pair != plot.features;
      return std::isnan(explanation.outlier_values(k, columns[0])) ||
             std::isnan(explanation.outlier_values(k, columns[1]));
    });
    if (shown.size() < (first ? 1 : std::max<std::size_t>(5, members.size() / 10))) continue;
    known.plots.push_back({plot.features, pick_cells(explanation.outlier_values,
                                                     thinned(shown, most_members), columns)});
  }
  return known;
}

void learn_groups(const Explanation& explanation, const std::vector<Positions>& groups,
                  const ModelForests& forests, NaiveBayes& classifier, const Context& context,
                  const Progress& progress) {
  constexpr std::size_t most_examples = 4096;
  Positions examples = thinned(count_to<std::size_t>(explanation.outliers.size()), most_examples);
  for (const Positions& members : groups) {
    if (!members.empty()) examples.push_back(members.front());  // Thinning must lose no group.
  }
  examples = sorted_distinct(std::move(examples));
  if (examples.empty()) return;

  std::vector<std::string> tokens;
  run_on_device(context, forests.core_seconds(examples.size()), [&](Backend& backend) {
    const PairScorer scorer = forests.scorer_on(backend, context);
    const std::size_t batch = forests.rows_per_batch(scorer.engine());
    while (tokens.size() < examples.size()) {
      const auto first = examples.begin() + std::ssize(tokens);
      const Positions rows(first, first + std::min<std::ptrdiff_t>(batch, examples.end() - first));
      const Matrix<double> values =
          pick_cells(explanation.outlier_values, rows, explanation.feature_columns);
      const Context part = progress.part(tokens.size(), rows.size(), examples.size());
      const RowScores scores = forests.rank(scorer, forests.ordinary().scaled({{values}}), 0, part);
      for (std::size_t k = 0; k < rows.size(); ++k) tokens.push_back(scores.tokens(k));
    }
  });
  for (std::size_t k = 0; k < examples.size(); ++k) {
    classifier.learn({tokens[k]}, std::to_string(explanation.outliers[examples[k]].group + 1));
  }
}

}  // namespace

ExplanationModel make_model(const Explanation& explanation, const Context& context) {
  const Progress progress(context, "model");
  const Matrix<double>& ordinary = explanation.ordinary_values;
  const std::size_t rows =
      std::min(ordinary.rows(), ordinary_rows_kept(explanation.features.size()));
  ExplanationModel model{.features = explanation.features,
                         .seed = explanation.options.seed,
                         .score = explanation.options.score,
                         .ordinary_values = pick_cells(ordinary, count_to<std::size_t>(rows),
                                                       explanation.feature_columns),
                         .screens = explanation.features.size() > most_unscreened_features &&
                                    !explanation.options.match.exact,
                         .categories = explanation.table.categories};
  const auto members = members_by_group(explanation);
  for (std::size_t g = 0; g < members.size(); ++g) {
    model.groups.push_back(known_group(explanation, explanation.groups[g], members[g]));
  }
  with_threads(context.threads, [&] {
    const ModelForests forests(model);
    model.score.trees = forests.options().trees;  // The default may change.
    learn_groups(explanation, members, forests, model.classifier, context, progress);
  });
  progress.finish();
  return model;
}

}  // namespace lpexplain
