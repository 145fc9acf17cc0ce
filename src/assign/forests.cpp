#include "assign/forests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "judge/judge.hpp"
#include "lpexplain/error.hpp"
#include "support/scores.hpp"

namespace lpexplain {

// Always by insertion: under any method the model holds ordinary rows only.
ModelForests::ModelForests(const ExplanationModel& model)
    : options_{.seed = model.seed, .score = model.score} {
  validate(options_);
  const Matrix<double>& ordinary = model.ordinary_values;
  if (model.features.size() < 2 || ordinary.columns() != model.features.size()) {
    throw InputError("a model needs 2 features or more, and the ordinary rows' values in each");
  }
  if (control_count(ordinary.rows()) == 0) {
    throw InputError(fmt::format(
        "no model can be made of {} ordinary rows: they are too few to judge new rows by",
        ordinary.rows()));
  }
  const Digest digest{.outliers = Matrix<double>(0, ordinary.columns()), .ordinary = ordinary};
  input_ = make_forest_input(options_, digest, count_to<std::size_t>(ordinary.columns()));
  pairs_ = all_pairs(ordinary.columns());
}

std::int32_t ModelForests::index_of(FeaturePair pair) const {
  return static_cast<std::int32_t>(std::ranges::lower_bound(pairs_, pair) - pairs_.begin());
}

double ModelForests::core_seconds(std::size_t rows) const {
  constexpr double seconds_per_descent = 2e-9;
  return seconds_per_descent * static_cast<double>(pairs_.size() * input_.options.trees) *
         static_cast<double>(rows);
}

DeviceMatrix<float> ModelForests::score(Backend& backend, const Matrix<float>& rows,
                                        const Context& context) const {
  const Context silent{.should_stop = context.should_stop};  // One batch is no stage of its own.
  return score_pairs({backend, silent, options_.seed}, input_.options, input_.training, rows);
}

RowScores ModelForests::rank(Backend& backend, const Matrix<float>& rows, const Indices& chosen,
                             const Context& context) const {
  const Engine engine{backend, context, options_.seed};
  const DeviceMatrix<float> all = score(backend, rows, context);
  const std::size_t ranks = std::min(options_.score.top_pairs, pairs_.size());
  const auto top_pairs = engine.matrix<std::int32_t>(ranks, all.rows);
  const auto top_scores = engine.matrix(ranks, all.rows);
  backend.rank_rows({all, top_pairs, top_scores});
  return {
      transpose(engine.download(top_pairs.view())), transpose(engine.download(top_scores.view())),
      chosen.empty() ? Matrix<float>() : engine.download(engine.gather(all, {}, chosen).view())};
}

std::string ModelForests::tokens(const RowScores& scores, std::size_t row) const {
  std::string text;
  for (std::size_t rank = 0; rank < scores.top_pairs.columns(); ++rank) {
    if (scores.in_top_pairs(row, rank) == unscored) break;
    const auto [first, second] = pairs_[scores.top_pairs(row, rank)];
    fmt::format_to(std::back_inserter(text), "{}:{} ", first, second);
  }
  return text;
}

}  // namespace lpexplain
