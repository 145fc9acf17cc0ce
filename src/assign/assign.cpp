#include "lpexplain/assign.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "assign/chance.hpp"
#include "assign/forests.hpp"
#include "assign/territory.hpp"
#include "bayes/model_file.hpp"
#include "judge/judge.hpp"
#include "lpexplain/records.hpp"
#include "pipeline/devices.hpp"
#include "support/progress.hpp"

namespace lpexplain {
namespace {

/// A plot can claim only rows that score in this top share of its ordinary rows.
constexpr double claim_share = 0.1;
/// The groups' hearts together may hold this share of the ordinary rows.
constexpr double heart_share = 0.035;
/// A row that stands alone, and scores this much higher elsewhere, is more than a plot shows.
constexpr float outshone_by = 0.15F;

/// The score that a row must beat for at most `share` of `ascending` and itself to reach it; with
/// too few for that, the highest.
float top_share_start(const std::vector<float>& ascending, double share) {
  if (ascending.empty()) return HUGE_VALF;
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(ascending.size() + 1));
  return ascending[ascending.size() - std::max<std::size_t>(rank, 1)];
}

/// One plot of a known group.
struct Claim {
  std::size_t group;
  std::size_t class_index;  ///< The group, to the classifier.
  std::int32_t pair;
  float least_score;
  Territory territory;
};

/// Files rows under a model's groups.
class Assigner {
 public:
  Assigner(const ExplanationModel& model, const ModelForests& forests,
           const Matrix<float>& control_scores)
      : model_(model),
        forests_(forests),
        controls_(control_scores),
        alone_level_(chance_of_standing_alone(model)) {
    for (std::size_t g = 0; g < model.groups.size(); ++g) {
      for (const KnownPlot& plot : model.groups[g].plots) add_claim(g, plot);
    }
    heart_scale_ = fit_heart_scale(control_scores);
  }

  /// The pairs whose scores `file` needs, beyond each row's top pairs.
  [[nodiscard]] const Indices& claimed_pairs() const { return claimed_pairs_; }

  /// All but the row's number, label and reason. `scaled` is features x rows.
  [[nodiscard]] Assignment file(const Matrix<float>& scaled, const RowScores& scores,
                                std::size_t row) const {
    Assignment result;
    float score = scores.in_top_pairs(row, 0);
    if (score == unscored) return result;
    std::int32_t pair = scores.top_pairs(row, 0);
    result.best_pair = forests_.pairs()[pair];

    const bool alone = controls_.rarity_after_search(score) <= alone_level_;
    result.status = alone ? RowStatus::novel : RowStatus::ordinary;
    if (const auto covering = covering_claims(scaled, scores, row, alone); !covering.empty()) {
      const auto [chosen, probability] = likeliest(covering, forests_.tokens(scores, row));
      result.status = RowStatus::known;
      result.group = claims_[chosen].group;
      result.probability = probability;
      pair = claims_[chosen].pair;
      score = scores.in_chosen(row, chosen);
    }
    result.shown_pair = forests_.pairs()[pair];
    result.score = score;
    result.rarity = controls_.rarity(pair, score);
    result.clear = result.status != RowStatus::ordinary;
    return result;
  }

 private:
  void add_claim(std::size_t group, const KnownPlot& plot) {
    const auto [first, second] = plot.features;
    require_of_model(first < second && second < model_.features.size(), "a plot has no such pair");
    const auto is_finite = [](double value) { return std::isfinite(value); };
    require_of_model(plot.members.rows() > 0 && plot.members.columns() == 2 &&
                         std::ranges::all_of(plot.members.cells(), is_finite),
                     "a plot lacks its members' values");
    const std::vector<std::string>& ids = model_.classifier.classes();
    const auto id = std::ranges::find(ids, std::to_string(group + 1));
    require_of_model(id != ids.end(), "its classifier does not know every group");

    const std::int32_t pair = forests_.index_of(plot.features);
    claims_.push_back({group, static_cast<std::size_t>(id - ids.begin()), pair,
                       top_share_start(controls_.scored_in(pair), claim_share),
                       Territory(plot, forests_.input())});
    claimed_pairs_.push_back(pair);
  }

  /// 1, or less if the hearts of many or diffuse groups would together claim too many controls.
  [[nodiscard]] double fit_heart_scale(const Matrix<float>& control_scores) const {
    std::vector<double> scales(control_scores.rows(), 1);
    for (std::size_t control = 0; control < scales.size(); ++control) {
      for (const Claim& claim : claims_) {
        if (control_scores(control, claim.pair) <= claim.least_score) continue;
        const double remoteness = claim.territory.remoteness(forests_.input().queries, control);
        scales[control] = std::min(scales[control], remoteness / claim.territory.heart());
      }
    }
    return nth_of(scales,
                  static_cast<std::size_t>(heart_share * static_cast<double>(scales.size())));
  }

  /// Positions in `claims_`: of each group that covers the row, the first plot that does.
  [[nodiscard]] std::vector<std::size_t> covering_claims(const Matrix<float>& scaled,
                                                         const RowScores& scores, std::size_t row,
                                                         bool alone) const {
    const float best = scores.in_top_pairs(row, 0);
    std::vector<std::size_t> covering;
    for (std::size_t k = 0; k < claims_.size(); ++k) {
      const Claim& claim = claims_[k];
      const float score = scores.in_chosen(row, k);
      if (score <= claim.least_score || (alone && best - score > outshone_by)) continue;

      if (!covering.empty() && claims_[covering.back()].group == claim.group) continue;
      const Territory& territory = claim.territory;
      const double remoteness = territory.remoteness(scaled, row);
      if (alone ? remoteness <= territory.border()
                : remoteness / territory.heart() < heart_scale_) {
        covering.push_back(k);
      }
    }
    return covering;
  }

  /// The one of `covering` whose group the top pairs favour, and its probability among them.
  [[nodiscard]] std::pair<std::size_t, double> likeliest(const std::vector<std::size_t>& covering,
                                                         std::string_view top_pairs) const {
    const Matrix<double> logs =
        model_.classifier.log_probabilities({std::span<const std::string_view>(&top_pairs, 1)});
    const auto log_of = [&](std::size_t k) { return logs(0, claims_[k].class_index); };
    const std::size_t chosen = std::ranges::max(covering, {}, log_of);
    double total = 0;
    for (const std::size_t k : covering) total += std::exp(log_of(k) - log_of(chosen));
    return {chosen, 1 / total};
  }

  const ExplanationModel& model_;
  const ModelForests& forests_;
  Controls controls_;
  double alone_level_;
  std::vector<Claim> claims_;
  Indices claimed_pairs_;
  double heart_scale_ = 1;
};

/// Forests grow anew for each batch, so batches are as long as their scores' memory allows.
std::size_t rows_per_batch(std::size_t pairs) {
  constexpr std::size_t most_scores = std::size_t{1} << 25;
  return std::clamp<std::size_t>(most_scores / pairs, 256, 16'384);
}

/// Shows `visit` the rows of `table` in batches of `size` rows x `columns`, whatever the table's
/// own.
void scan_in_batches(const Table& table, std::span<const std::size_t> columns, std::size_t size,
                     const Context& context,
                     const std::function<void(RowNumber first, const Matrix<double>&)>& visit) {
  Matrix<double> values;
  RowNumber first = 0;
  std::size_t filled = 0;
  table.scan(context, columns, [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      if (filled == 0) {
        values =
            Matrix<double>(std::min<std::size_t>(size, table.info().rows - first), columns.size());
      }
      for (std::size_t j = 0; j < columns.size(); ++j) values(filled, j) = batch.columns[j][row];
      if (++filled < values.rows()) continue;
      visit(first, values);
      first += static_cast<RowNumber>(std::exchange(filled, 0));
    }
  });
}

RowReason reason_for(const Assignment& row, std::span<const double> values,
                     RowDescriber& describer) {
  if (!row.shown_pair)
    return {ReasonKind::missing_values, "not judged: too many values are missing"};
  return describer.describe(values, row.shown_pair->first, row.shown_pair->second, row.clear);
}

void assign_on(Backend& backend, const ExplanationModel& model, const ModelForests& forests,
               const Table& table, RowNumber& rows_done,
               const std::function<void(const AssignedRows&)>& visit, const Context& context) {
  std::vector<std::size_t> columns;
  for (const std::string& name : model.features) {
    columns.push_back(find_column(table.info().features, name));
  }
  const Progress progress(context, "assign");
  const Engine engine{backend, context};
  const Assigner assigner(
      model, forests,
      engine.download(forests.score(backend, forests.input().queries, context).view()));
  RowDescriber describer(model.ordinary_values, model.features);

  const auto assign_batch = [&](RowNumber first, const Matrix<double>& values) {
    if (first < rows_done) return;
    const Matrix<float> scaled = forests.input().scaled(values);
    const RowScores scores = forests.rank(backend, scaled, assigner.claimed_pairs(), context);
    std::vector<Assignment> rows(values.rows());
    parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) rows[k] = assigner.file(scaled, scores, k);
    });
    std::vector<RowNumber> numbers(rows.size());
    std::iota(numbers.begin(), numbers.end(), first);
    std::vector<RowLabel> labels = table.label(context, numbers);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      rows[k].row = numbers[k];
      rows[k].label = std::move(labels[k]);
      rows[k].reason = reason_for(rows[k], values.row(k), describer);
    }
    visit({rows, values});
    rows_done = numbers.back() + 1;
    progress.reach(static_cast<double>(rows_done) / static_cast<double>(table.info().rows));
  };
  scan_in_batches(table, columns, rows_per_batch(forests.pairs().size()), context, assign_batch);
  progress.finish();
}

}  // namespace

std::string_view row_status_name(RowStatus status) {
  return status == RowStatus::ordinary ? "ordinary" : status == RowStatus::known ? "known" : "new";
}

void assign(const ExplanationModel& model, const Table& table,
            const std::function<void(const AssignedRows&)>& visit, const Context& context) {
  with_threads(context.threads, [&] {
    const ModelForests forests(model);
    RowNumber rows_done = 0;  // If a GPU fails, the CPU goes on from here.
    run_on_device(context, forests.core_seconds(table.info().rows), [&](Backend& backend) {
      assign_on(backend, model, forests, table, rows_done, visit, context);
    });
  });
}

std::vector<Assignment> assign(const ExplanationModel& model, const Table& table,
                               const Context& context) {
  std::vector<Assignment> all;
  const auto keep = [&](const AssignedRows& assigned) {
    all.insert(all.end(), assigned.rows.begin(), assigned.rows.end());
  };
  assign(model, table, keep, context);
  return all;
}

}  // namespace lpexplain
