#include "tasks/assign/forests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/damage.hpp"
#include "lpexplain/error.hpp"
#include "model/calibration.hpp"
#include "model/scores.hpp"
#include "model/screen.hpp"
#include "stages/score/score.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t rows_together = 128;

/// The pairs in which a row gets whole forests after screening, if it ranks so many.
std::size_t candidate_count(std::size_t ranks) {
  constexpr std::size_t spare = 9;
  return std::min(ranks + spare, longest_matching);  // More would be slow to rank.
}

/// From the last `count` rows of some scores. There may be none.
Controls last_rows_as_controls(const Engine& engine, View<const float> scores, std::size_t count) {
  return Controls(engine.download(scores.slice_rows(scores.rows - count, count)));
}

OrdinaryModel ordinary_model_of(const ExplanationModel& model) {
  const Matrix<double>& ordinary = model.ordinary_values;
  if (model.features.size() < 2 || ordinary.columns() != model.features.size()) {
    throw InputError(
        "a model needs 2 numeric columns or more, and the ordinary rows' values in each");
  }
  if (control_count(ordinary.rows()) == 0) {
    throw InputError(fmt::format(
        "no model can be made of {} ordinary rows: they are too few to judge new rows by",
        ordinary.rows()));
  }
  return {{.outliers = Matrix<double>(0, ordinary.columns()), .ordinary = ordinary},
          count_to<ColumnNumber>(ordinary.columns())};
}

}  // namespace

std::string RowScores::tokens(std::size_t row) const {
  std::string text;
  for (const auto& [score, pair] : best.of(row)) {
    if (score == unscored) break;
    fmt::format_to(std::back_inserter(text), "{}:{} ", pair.first, pair.second);
  }
  return text;
}

// Always by insertion: under any method the model holds ordinary rows only.
ModelForests::ModelForests(const ExplanationModel& model)
    : options_{.seed = model.seed, .score = model.score},
      screens_(model.screens),
      ordinary_(ordinary_model_of(model)),
      forest_(forest_options(options_, ordinary_.controls())) {
  validate(options_);
  for (const KnownGroup& group : model.groups) {
    for (const auto& [pair, members] : group.plots) {
      require_of_model(pair.first < pair.second && pair.second < model.features.size(),
                       "a plot has no such pair");
      plots_.push_back(pair);
    }
  }
}

double ModelForests::core_seconds(std::size_t rows) const {
  const auto pairs = static_cast<double>(pair_count(ordinary_.features()));
  const auto queries = static_cast<double>(rows + ordinary_.controls());
  if (!screens_) return forest_seconds(forest_, pairs, queries);
  const auto candidates = static_cast<double>(candidate_count(options_.score.top_pairs));
  return forest_seconds(screening_options(forest_), pairs, queries) +
         forest_seconds(forest_, candidates * queries,
                        static_cast<double>(rows_together + ordinary_.controls()));
}

std::size_t ModelForests::rows_per_batch(const Engine& engine) const {
  constexpr std::size_t fewest = 256, most = 16'384, most_bytes = std::size_t{192} << 20;
  const std::size_t features = ordinary_.features();
  // Its scores, and its values as read, as scaled and as the back end holds them.
  const std::size_t row_bytes =
      sizeof(float) * tile_pairs(features) + (sizeof(double) + 2 * sizeof(float)) * features;
  return std::max(engine.room_for(std::min(most * row_bytes, most_bytes)) / row_bytes, fewest);
}

PairScorer ModelForests::scorer_on(Backend& backend, const Context& context) const {
  return {{backend, context, options_.seed}, forest_, ordinary_.training()};
}

RowScores ModelForests::rank(const PairScorer& scorer, const Matrix<float>& rows,
                             std::size_t controls, const Context& part) const {
  const std::size_t count = rows.columns();
  RowScores result{{count, std::min(options_.score.top_pairs, pair_count(rows.rows()))},
                   std::vector<double>(count),
                   {count, plots_.size()}};
  screens_ ? search_screened(scorer, rows, controls, part, result)
           : search_all(scorer, rows, controls, part, result);
  return result;
}

void ModelForests::search_all(const PairScorer& scorer, const Matrix<float>& rows,
                              std::size_t controls, const Context& part, RowScores& result) const {
  const Engine& engine = scorer.engine();
  const auto take = [&](std::span<const FeaturePair> pairs, View<const float> cells) {
    const Scores tile(engine, cells, result.best.ranks(), as_they_are);
    result.best.consider(tile, pairs);
    for (std::size_t plot = 0; plot < plots_.size(); ++plot) {
      if (!std::ranges::binary_search(pairs, plots_[plot])) continue;
      const auto column = static_cast<std::int32_t>(position_in(pairs, plots_[plot]));
      const Matrix<float> scores = tile.in_pairs({column});
      for (std::size_t row = 0; row < scores.rows(); ++row)
        result.in_plots(row, plot) = scores(row, 0);
    }
    const Controls usual = last_rows_as_controls(engine, cells, controls);
    parallel_blocks(cells.rows, 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        const auto& [score, pair] = result.best.of(row).front();
        const std::int32_t column = tile.top_pairs()(row, 0);
        if (pairs[column] == pair) result.rarities[row] = usual.in_pair(column).rarity(score);
      }
    });
  };
  score_in_tiles(scorer, rows, {part, ""}, take);
}

// A few rows at a time go through all the pairs that any of them needs, but each row counts only
// its own. Growing a forest costs as much as a thousand rows in it, so little is wasted.
void ModelForests::search_screened(const PairScorer& scorer, const Matrix<float>& rows,
                                   std::size_t controls, const Context& part,
                                   RowScores& result) const {
  const Engine& engine = scorer.engine();
  const std::size_t count = rows.columns();
  const BestPairs screened = screen_for_each_query(
      {engine.backend, part, engine.seed}, forest_, ordinary_.training(), rows,
      std::min(candidate_count(result.best.ranks()), pair_count(rows.rows())));
  const auto candidates = [&](std::size_t first, std::size_t last) {
    std::vector<FeaturePair> pairs = plots_;
    for (std::size_t row = first; row < last; ++row) {
      for (const ScoredPair& each : screened.of(row)) pairs.push_back(each.pair);
    }
    return sorted_distinct(std::move(pairs));
  };

  const auto all_rows = engine.upload(rows);
  for (std::size_t first = 0; first < count; first += rows_together) {
    const std::size_t last = std::min(count, first + rows_together);
    Indices queries = count_from(first, last);
    std::ranges::copy(count_from(count - controls, count), std::back_inserter(queries));
    const std::vector<FeaturePair> pairs = candidates(first, last);
    const auto cells = engine.matrix(queries.size(), pairs.size());
    scorer.score(engine.gather(all_rows, {}, queries), {cells, pairs, count_to(pairs.size())});

    const Matrix<float> scores = engine.download(cells.slice_rows(0, last - first));
    const Controls usual = last_rows_as_controls(engine, cells, controls);
    for (std::size_t row = first; row < last; ++row) {
      const std::span<const float> own = scores.row(row - first);
      for (const FeaturePair pair : candidates(row, row + 1)) {
        const auto column = static_cast<std::int32_t>(position_in(pairs, pair));
        if (result.best.consider(row, {own[column], pair})) {
          result.rarities[row] = usual.in_pair(column).rarity(own[column]);
        }
      }
      for (std::size_t plot = 0; plot < plots_.size(); ++plot) {
        result.in_plots(row, plot) = own[position_in(pairs, plots_[plot])];
      }
    }
  }
}

}  // namespace lpexplain
