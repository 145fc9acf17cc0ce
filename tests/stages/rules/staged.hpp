// Explanations whose groups and plots are given, so that a test of reasons or reports does not
// depend on what the engine finds.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lpexplain/explanation.hpp"
#include "runtime/host_engine.hpp"
#include "support/draws.hpp"
#include "tasks/explain/assemble.hpp"
#include "tasks/explain/evidence.hpp"

namespace lpexplain::test {

using Cells = std::vector<double>;

/// A table that grows by rows: ordinary ones, and groups of outliers.
class Stage : public Draws {
 public:
  explicit Stage(std::vector<std::string> names) : names_(std::move(names)) {}

  /// `make_row` gives the Cells of one row.
  void add_ordinary(std::size_t count, const auto& make_row) {
    for (std::size_t k = 0; k < count; ++k) {
      ordinary_.push_back(std::ssize(rows_));
      rows_.push_back(make_row());
    }
  }

  void add_group(std::size_t count, FeaturePair pair, const auto& make_row,
                 std::optional<bool> clear = true) {
    for (std::size_t k = 0; k < count; ++k) {
      Outlier outlier{.row = std::ssize(rows_), .group = staged_.groups.size(), .clear = clear};
      const Cells& cells = rows_.emplace_back(make_row());
      if (!std::isnan(cells[pair.first]) && !std::isnan(cells[pair.second])) {
        outlier.best_pair = outlier.shown_pair = pair;
        outlier.score = uniform(0.6, 0.9);
        if (clear) outlier.rarity = *clear ? 0.004 : 0.3;
      }
      staged_.outliers.push_back(outlier);
    }
    staged_.groups.push_back({.size = count, .clear = clear, .plots = {{pair, 1, 0.98}}});
  }

  Outlier& outlier(std::size_t position) { return staged_.outliers.at(position); }

  /// With reasons. Its sample is the first `most_sampled` ordinary rows.
  Explanation explain(std::size_t most_sampled = 33'000) {
    values_ = Matrix<double>(rows_.size(), names_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      std::ranges::copy(rows_[row], values_.row(row).begin());
    }
    const ArrayTable whole = table();
    TableSample sample{.usable = {count_to<ColumnNumber>(names_.size())}};
    for (const Outlier& outlier : staged_.outliers) sample.rows.push_back(outlier.row);
    sample.details.labels.resize(sample.rows.size());
    std::vector<RowNumber> sampled = ordinary_;
    sampled.resize(std::min(most_sampled, ordinary_.size()));
    sample.values = {.outliers = whole.fetch({}, sample.rows),
                     .ordinary = whole.fetch({}, sampled),
                     .ordinary_rows = sampled,
                     .whole = sampled == ordinary_};
    Causes causes = find_causes(whole, sample.values, judged(sample), {});
    return assemble(whole.info(), "row number", {}, std::move(sample), staged_, std::move(causes));
  }

  /// Valid after `explain`.
  [[nodiscard]] ArrayTable table() const { return ArrayTable(values_, names_); }

 private:
  /// The given groups and verdicts, with the rules that stage 8 finds for them.
  [[nodiscard]] JudgedOutliers judged(const TableSample& sample) const {
    const auto columns = [](std::optional<FeaturePair> pair) {
      return pair ? std::optional<ColumnPair>({pair->first, pair->second}) : std::nullopt;
    };
    JudgedOutliers all;
    std::vector<RuleRequest> requests;
    for (const Group& group : staged_.groups) {
      const FeaturePair pair = group.plots[0].features;
      all.groups.push_back({.clear = group.clear, .plot = columns(pair)});
      requests.push_back({.columns = sample.usable.columns,
                          .hints = {static_cast<ColumnNumber>(pair.first),
                                    static_cast<ColumnNumber>(pair.second)}});
    }
    for (const std::int32_t k : count_to(staged_.outliers.size())) {
      const Outlier& outlier = staged_.outliers[k];
      requests[outlier.group].members.push_back(k);
      all.rows.push_back({outlier.clear, columns(outlier.shown_pair), columns(outlier.best_pair)});
      all.rows.back().kept_from_plots = !outlier.shown_pair;
    }
    const Engine engine = host_engine();
    Contrast contrast(engine, sample.values, sample.usable.columns);
    const std::vector<GroupRule> rules =
        find_rules(engine, contrast.search, contrast.symptoms, requests, {}, contrast.known_rules);
    for (std::size_t k = 0; k < rules.size(); ++k) {
      all.groups[k].members = requests[k].members;
      all.groups[k].rule = rules[k];
    }
    all.headline = find_headline(contrast.search, sample.usable.columns);
    return all;
  }

  std::vector<std::string> names_;
  std::vector<Cells> rows_;
  std::vector<RowNumber> ordinary_;
  Matrix<double> values_;
  Findings staged_;
};

}  // namespace lpexplain::test
