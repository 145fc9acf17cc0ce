#include "report/shares.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/predicate.hpp"
#include "model/change/code_values.hpp"

namespace lpexplain {
namespace {

constexpr int even_bins = 50;
constexpr std::size_t most_bars = 9;
constexpr std::size_t most_telling = 3;
constexpr std::size_t most_threads = 30;
constexpr std::size_t rows_for_codes = 1024;

struct Tally {
  std::int64_t members = 0, ordinary = 0;

  void operator+=(Tally more) {
    members += more.members;
    ordinary += more.ordinary;
  }
};

double share_of(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

Tally all_in(const Scope& scope) {
  return {std::ssize(scope.members), std::ranges::count(scope.ordinary, 1)};
}

Picture::Bar bar_of(std::string label, Tally part, Tally all) {
  return {std::move(label), share_of(part.members, all.members),
          share_of(part.ordinary, all.ordinary), percent_text(part.members, all.members),
          percent_text(part.ordinary, all.ordinary)};
}

/// Rows by their value, as text. Missing values are under no text.
using Tallies = std::map<std::optional<std::string>, Tally>;

using Value = std::pair<std::optional<std::string>, Tally>;

/// The largest `size` first.
std::vector<Value> ranked(const Tallies& tallies, const auto& size) {
  std::vector<Value> values(tallies.begin(), tallies.end());
  std::ranges::stable_sort(values, std::greater(), size);
  return values;
}

Tallies tally_category(const CategoryCells& outliers, const CategoryCells& sample,
                       const Scope& scope) {
  std::vector<Tally> own(outliers.values.size() + 1), usual(sample.values.size() + 1);
  for (const std::size_t row : scope.members) ++own[outliers.codes[row] + 1].members;
  for (std::size_t row = 0; row < sample.codes.size(); ++row)
    usual[sample.codes[row] + 1].ordinary += scope.ordinary[row];
  Tallies tallies;
  const auto add = [&](const CategoryCells& cells, std::span<const Tally> counts) {
    for (std::size_t k = 0; k < counts.size(); ++k) {
      if (counts[k].members + counts[k].ordinary > 0)
        tallies[k > 0 ? std::optional(cells.values[k - 1]) : std::nullopt] += counts[k];
    }
  };
  add(outliers, own);
  add(sample, usual);
  return tallies;
}

Tallies tally_numbers(const PlotData& data, ColumnNumber column, const Scope& scope, bool codes) {
  std::map<double, Tally> by_code;
  Tally missing;
  const auto tally_of = [&](double value) -> Tally& {
    return std::isnan(value) ? missing : by_code[codes ? value : 0];
  };
  for (const std::size_t row : scope.members) ++tally_of(data.values(row, column)).members;
  for (std::size_t row = 0; row < scope.ordinary.size(); ++row) {
    if (scope.ordinary[row] != 0) ++tally_of(data.ordinary(row, column)).ordinary;
  }
  Tallies tallies;
  for (const auto& [code, tally] : by_code)
    tallies[codes ? number_text(code) : "has a value"] = tally;
  if (missing.members + missing.ordinary > 0) tallies[std::nullopt] = missing;
  return tallies;
}

Tallies tally_values(const PlotData& data, const Cause& cause, ColumnNumber column,
                     const Scope& scope) {
  if (!data.table.is_category(column)) {
    const Change change = change_in(cause, column);
    return tally_numbers(
        data, column, scope,
        change == Change::category || (change != Change::missing && holds_codes(data, column)));
  }
  const std::size_t k = column - data.table.features.size();
  return tally_category(data.categories[k], data.ordinary_categories[k], scope);
}

/// For two categories: the rows in which they differ, and all others.
std::vector<Picture::Bar> bars_of_difference(const PlotData& data, const Section& section,
                                             const PictureView& view, const Scope& scope) {
  PictureView differing = view;
  differing.given.push_back(*view.derived);
  const Tally all = all_in(scope), part = all_in(Scope(data, section, differing));
  std::vector bars{
      bar_of("differ", part, all),
      bar_of("do not", {all.members - part.members, all.ordinary - part.ordinary}, all)};
  bars[0].in_rule = std::ranges::any_of(section.cause.rule->clauses,
                                        [&](const Clause& clause) { return view.settles(clause); });
  return bars;
}

/// Whether every row of the view that has `value` meets the rule.
bool rule_takes(const Rule& rule, const PictureView& view,
                const std::optional<std::string>& value) {
  const CategoryCells cell{{value.value_or("")}, {value ? 0 : CategoryCells::missing}};
  ColumnViews views{1};
  views.categories.assign(view.columns[0] + 1, &cell);
  return std::ranges::any_of(rule.clauses, [&](Clause clause) {
    if (!view.settles(clause)) return false;
    std::erase_if(clause, [&](const Predicate& each) { return contains(view.given, each); });
    return std::ranges::none_of(clause, &Predicate::has_limit) &&
           count_matches({&clause, 1}, views) > 0;
  });
}

std::string label_of(const std::optional<std::string>& value) {
  return value.value_or("(missing)");
}

/// Such as "median 70.2; usual 45.7 to 61.2".
std::string against_usual(const PlotData& data, const Section& section, ColumnNumber column,
                          Layout& layout) {
  std::vector<double> values;
  for (const std::size_t row : section.rows) {
    if (!std::isnan(data.values(row, column))) values.push_back(data.values(row, column));
  }
  const std::optional<UsualRange> usual = layout.usual_range(column);
  if (values.empty() || !usual) return {};
  std::string range =
      "usual " + number_text(usual->low) +
      (usual->high > usual->low ? " to " + number_text(usual->high) : std::string());
  const Change change = change_in(section.cause, column);
  if (change == Change::high_and_low) return "high and low; " + range;
  if (change == Change::combination) return range;
  const auto median = median_of<double>(values);
  const int digits = digits_against(median, usual->high - usual->low, 2);
  return fmt::format("median {}; {}", number_text(round_to_digits(median, std::max(digits, 3))),
                     range);
}

}  // namespace

std::vector<Picture::Bin> count_bins(const ColumnLayout& column, const Scope& scope,
                                     const Picture::Region& rule) {
  // Positions are floats, so a value at the limit needs a little room on its own side.
  const double edge =
      rule.limits.empty() ? 0 : rule.limits[0].line[0][0] + (rule.limits[0].lower ? -1e-5 : 1e-5);
  const Axis& axis = column.axis;
  // Jittered values are counted finely, and then gathered at their levels.
  const int steps = axis.jitter() > 0 ? 10 * even_bins : even_bins;
  const double start = (std::fmod(std::max(edge, 0.0) * steps, 1) - 1) / steps;
  std::vector<Tally> tallies(steps + 3);  // The last is for missing values.
  const auto tally_at = [&](float position) -> Tally& {
    const double step = (position - start) * steps;
    return step >= 0 && step < steps + 2 ? tallies[static_cast<int>(step)] : tallies.back();
  };
  for (const std::size_t row : scope.members) ++tally_at(column.outliers[row]).members;
  for (std::size_t row = 0; row < scope.ordinary.size(); ++row)
    tally_at(column.ordinary[row]).ordinary += scope.ordinary[row];

  const Tally all = all_in(scope);
  std::vector<Picture::Bin> bins;
  for (int k = 0; k < steps + 2; ++k) {
    if (tallies[k].members + tallies[k].ordinary == 0) continue;
    const double from = start + static_cast<double>(k) / steps;
    Picture::Bin bin{std::max(from, 0.0), std::min(from + 1.0 / steps, 1.0)};
    if (axis.jitter() > 0) {
      const double at = axis.position(std::ranges::min(
          axis.levels(), {}, [&](double level) { return std::abs(axis.position(level) - from); }));
      bin = {at - axis.jitter(), at + axis.jitter()};
    }
    if (bins.empty() || bins.back().from != bin.from) bins.push_back(bin);
    bins.back().members += share_of(tallies[k].members, all.members);
    bins.back().ordinary += share_of(tallies[k].ordinary, all.ordinary);
  }
  return bins;
}

std::vector<Picture::Bar> count_bars(const PlotData& data, const Section& section,
                                     const PictureView& view, const Scope& scope) {
  if (view.derived) return bars_of_difference(data, section, view, scope);
  const Tallies tallies = tally_values(data, section.cause, view.columns[0], scope);
  const Tally all = all_in(scope);
  const std::vector<Value> values = ranked(tallies, [&](const Value& value) {
    return std::max(share_of(value.second.members, all.members),
                    share_of(value.second.ordinary, all.ordinary));
  });
  const std::size_t named = values.size() > most_bars ? most_bars - 1 : values.size();
  std::vector<Picture::Bar> bars;
  for (const auto& [value, tally] : std::span(values).first(named)) {
    bars.push_back(bar_of(label_of(value), tally, all));
    bars.back().in_rule = section.cause.rule && rule_takes(*section.cause.rule, view, value);
  }
  std::ranges::stable_sort(
      bars, {}, [](const Picture::Bar& bar) { return std::pair(!bar.in_rule, -bar.members); });
  if (named == values.size()) return bars;
  Tally rest;
  for (const auto& [value, tally] : std::span(values).subspan(named)) rest += tally;
  bars.push_back(
      bar_of("(" + count_text(std::ssize(values) - named, "other value") + ")", rest, all));
  return bars;
}

bool holds_codes(const PlotData& data, ColumnNumber column) {
  if (data.table.is_category(column)) return false;
  std::vector<double> values;
  for (const Matrix<double>* const rows : {&data.values, &data.ordinary}) {
    const std::size_t step = rows->rows() / rows_for_codes + 1;
    for (std::size_t row = 0; row < rows->rows(); row += step)
      values.push_back((*rows)(row, column));
  }
  return !code_values(values).empty();
}

Picture::Bar telling_values(const PlotData& data, const Section& section, ColumnNumber column,
                            const Scope& scope) {
  const Tally all = all_in(scope);
  const auto excess = [&](const Value& value) {
    return share_of(value.second.members, all.members) -
           share_of(value.second.ordinary, all.ordinary);
  };
  std::string label;
  Tally listed;
  const std::vector<Value> values =
      ranked(tally_values(data, section.cause, column, scope), excess);
  for (std::size_t k = 0; k < std::min(values.size(), most_telling); ++k) {
    if (k > 0 && excess(values[k]) < excess(values[0]) / 3) break;
    label += (k > 0 ? " or " : "") + label_of(values[k].first);
    listed += values[k].second;
  }
  return bar_of(label, listed, all);
}

std::vector<Picture::Line> profile_lines(const PlotData& data, const Section& section,
                                         const PictureView& view, const Scope& scope,
                                         Layout& layout) {
  const Cause& cause = section.cause;
  const bool only_together = !cause.rule && contains(cause.changes, Change::combination);
  std::vector<Picture::Line> lines;
  for (const ColumnNumber column : view.columns) {
    Picture::Line line{column, data.table.name_of(column)};
    if (is_measured(cause, data.table, column)) {
      line.note = against_usual(data, section, column, layout);
      line.bins = count_bins(layout[column], scope);
      for (const std::size_t row : thinned(section.rows, only_together ? most_threads : 0))
        line.members.push_back(layout[column].outliers[row]);
    } else {
      line.bar = telling_values(data, section, column, scope);
      line.note = "is " + line.bar->label;
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace lpexplain
