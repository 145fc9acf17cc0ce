// Explanations that are written out, so that a test of a report does not depend on the engine.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/lists.hpp"
#include "data/predicate.hpp"
#include "data/rule_text.hpp"
#include "lpexplain/explanation.hpp"
#include "support/draws.hpp"

namespace lpexplain::test {

inline const std::string hostile = "</script><img src=x onerror=alert(1)>'\"&\x1b[2J../";

/// NaN and empty words are missing.
struct HandRow {
  std::vector<double> numbers;
  std::vector<std::string> words;
};

struct HandGroup {
  std::size_t size = 0;
  std::vector<FeaturePair> plots;
  RowFilter rule;
  std::vector<ColumnNumber> columns;  ///< Default: the rule's.
  std::vector<Change> changes;        ///< Default: all high, or a category.
  bool clear = true;
};

/// A table that grows by rows: ordinary ones, and groups of outliers.
class HandMade : public Draws {
 public:
  explicit HandMade(std::vector<std::string> features, std::vector<std::string> categories = {})
      : info_{.features = std::move(features), .categories = std::move(categories)} {}

  void add_ordinary(std::size_t count, const auto& make_row) {
    for (std::size_t k = 0; k < count; ++k) {
      ordinary_.push_back(std::ssize(rows_));
      rows_.push_back(make_row());
    }
  }

  void add_group(HandGroup group, const auto& make_row) {
    if (group.columns.empty()) group.columns = columns_in(group.rule);
    for (std::size_t k = group.changes.size(); k < group.columns.size(); ++k)
      group.changes.push_back(info_.is_category(group.columns[k]) ? Change::category
                                                                  : Change::high);
    for (std::size_t k = 0; k < group.size; ++k) {
      Outlier outlier{.row = std::ssize(rows_), .group = groups_.size(), .clear = group.clear};
      outlier.reason = {.text = fmt::format("its number is {}", outlier.row),
                        .columns = group.columns};
      const std::vector<double>& cells = rows_.emplace_back(make_row()).numbers;
      if (!group.plots.empty() &&
          !std::isnan(cells[group.plots[0].first] + cells[group.plots[0].second])) {
        outlier.best_pair = outlier.shown_pair = group.plots[0];
        outlier.score = uniform(0.6, 0.9);
        outlier.rarity = group.clear ? 0.004 : 0.3;
      }
      outliers_.push_back(std::move(outlier));
    }
    groups_.push_back(std::move(group));
  }

  /// Its sample is the first `most_sampled` ordinary rows.
  Explanation explain(std::size_t most_sampled = 33'000) {
    info_.rows = std::ssize(rows_);
    values_ = Matrix<double>(rows_.size(), info_.features.size());
    for (std::size_t row = 0; row < rows_.size(); ++row)
      std::ranges::copy(rows_[row].numbers, values_.row(row).begin());
    std::vector<RowNumber> odd, sampled = ordinary_;
    for (const Outlier& outlier : outliers_) odd.push_back(outlier.row);
    sampled.resize(std::min(most_sampled, sampled.size()));
    Explanation made{.table = info_,
                     .outlier_rule = "row number",
                     .features = info_.features,
                     .feature_columns = count_to<ColumnNumber>(info_.features.size()),
                     .judged = true,
                     .outliers = outliers_,
                     .outlier_values = pick_rows(values_, odd),
                     .outlier_categories = categories_of(odd),
                     .ordinary_values = pick_rows(values_, sampled),
                     .ordinary_categories = categories_of(sampled),
                     .ordinary_rows = sampled};
    for (const HandGroup& given : groups_) {
      Group group{.size = given.size, .clear = given.clear, .reason = cause_of(given)};
      for (const FeaturePair pair : given.plots) group.plots.push_back({pair, 1, 0.98});
      made.groups.push_back(std::move(group));
    }
    return made;
  }

  /// Of the numbers. Valid after `explain`.
  [[nodiscard]] ArrayTable table() const { return ArrayTable(values_, info_.features); }

 private:
  [[nodiscard]] Cause cause_of(const HandGroup& group) const {
    Cause cause{.text = "no rule holds", .columns = group.columns, .changes = group.changes};
    if (group.rule.empty()) return cause;
    cause.rule = spell_rule(group.rule, info_);
    cause.rule->matches = static_cast<std::int64_t>(group.size);
    cause.text = fmt::format("they differ: {} in all rows", cause.rule->text);
    return cause;
  }

  [[nodiscard]] std::vector<CategoryCells> categories_of(std::span<const RowNumber> rows) const {
    std::vector<CategoryCells> columns(info_.categories.size());
    for (std::size_t k = 0; k < columns.size(); ++k) {
      auto& [values, codes] = columns[k];
      for (const RowNumber row : rows) {
        const std::string& word = rows_[row].words[k];
        if (!word.empty() && !contains(values, word)) values.push_back(word);
        const auto code =
            static_cast<std::int32_t>(std::ranges::find(values, word) - values.begin());
        codes.push_back(word.empty() ? CategoryCells::missing : code);
      }
    }
    return columns;
  }

  TableInfo info_;
  std::vector<HandRow> rows_;
  std::vector<RowNumber> ordinary_;
  std::vector<Outlier> outliers_;
  std::vector<HandGroup> groups_;
  Matrix<double> values_;
};

inline Predicate from(ColumnNumber column, double limit) {
  return {column, Predicate::Test::at_least, limit};
}
inline Predicate up_to(ColumnNumber column, double limit) {
  return {column, Predicate::Test::at_most, limit};
}
inline Predicate one_of(ColumnNumber column, std::vector<std::string> values) {
  return {.column = column, .test = Predicate::Test::in, .values = std::move(values)};
}
inline Predicate law(Predicate limit, Predicate::Term term, ColumnNumber other, double slope = 0) {
  limit.term = term;
  limit.other = other;
  limit.slope = slope;
  return limit;
}

}  // namespace lpexplain::test
