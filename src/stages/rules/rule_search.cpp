#include "stages/rules/rule_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>

#include "base/number_text.hpp"
#include "base/pick.hpp"
#include "stages/rules/limit.hpp"

namespace lpexplain {
namespace {

// The least shares of the members that must match.
constexpr double threshold_coverage = 0.75;
constexpr double rule_coverage = 0.6;
constexpr double headline_coverage = 0.9;

// Shares of the ordinary rows that match.
constexpr double few_ordinary = 0.01;  // Up to here, a column is unusual on its own.
constexpr double most_ordinary = 0.1;  // Past here, it is no rule.

// How much loss a rule must save to be worth more words.
constexpr double price_of_second_column = 0.02;
constexpr double price_of_trend = 0.05;
constexpr double price_of_split = 0.1;
// Far out in both columns, a bend in the trend can pass for a break from it.
constexpr double price_of_trend_far_out = 0.25;

using Rows = std::vector<std::uint32_t>;

struct Candidate {
  RowFilter clauses;
  double coverage = 0;
  double ordinary_share = 1;

  [[nodiscard]] double loss() const { return rule_loss(1 - coverage, ordinary_share); }
  [[nodiscard]] bool holds() const {
    return coverage >= rule_coverage && ordinary_share <= most_ordinary;
  }

  /// Gives way to `rival` if only that holds, or if it saves more than `price`.
  void consider(Candidate rival, double price) {
    if (holds() == rival.holds() ? rival.loss() + price < loss() : rival.holds())
      *this = std::move(rival);
  }
};

/// Fits thresholds to some of the members.
class RuleSearch {
 public:
  RuleSearch(const ColumnViews& members, const ColumnViews& ordinary, double coverage)
      : members_(members),
        ordinary_(ordinary),
        coverage_(coverage),
        all_ordinary_(every_row(ordinary)) {}

  static Rows every_row(const ColumnViews& columns) {
    Rows rows(columns.rows);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }

  [[nodiscard]] Candidate rate(RowFilter clauses, const Rows& part) const {
    const std::vector<std::uint8_t> matches = match_rows(clauses, members_);
    const auto covered = std::ranges::count(part, 1, [&](std::size_t row) { return matches[row]; });
    const std::int64_t let_in = count_matches(clauses, ordinary_);
    return {std::move(clauses), static_cast<double>(covered) / static_cast<double>(part.size()),
            static_cast<double>(let_in) / static_cast<double>(ordinary_.rows)};
  }

  /// One threshold on the quantity that `shape` measures.
  [[nodiscard]] Candidate single(const Predicate& shape, const Rows& part) const {
    return rate({{place(shape, part, all_ordinary_)}}, part);
  }

  /// A threshold on the better column, and one on the other if that earns its place.
  [[nodiscard]] Candidate box(ColumnPair pair, const Rows& part) const {
    Candidate best = single({.column = pair.first}, part);
    Candidate other = single({.column = pair.second}, part);
    if (other.loss() < best.loss()) std::swap(best, other);
    const Predicate lead = best.clauses[0][0];
    if (other.ordinary_share <= few_ordinary) {  // Then "alone" would mislead.
      best.consider(rate({{lead, other.clauses[0][0]}}, part), -price_of_split);
      if (best.clauses[0].size() == 2) return best;
    }
    if (best.loss() <= price_of_second_column) return best;

    const auto place_after = [&](const Predicate& fixed, const Predicate& shape) {
      return place(shape, passing(fixed, members_, part), passing(fixed, ordinary_, all_ordinary_));
    };
    const Predicate second = place_after(lead, other.clauses[0][0]);
    best.consider(rate({{second}}, part), 0);
    best.consider(rate({{place_after(second, lead), second}}, part), price_of_second_column);
    return best;
  }

  /// One clause for the members that pass `test`, and one for the rest.
  [[nodiscard]] Candidate split(const Rows& part, const auto& test, const auto& fit) const {
    std::array<Rows, 2> sides;
    for (const std::uint32_t row : part) sides[test(row) ? 1 : 0].push_back(row);
    // A clause for one stray row would describe nothing.
    if (std::min(sides[0].size(), sides[1].size()) < 2) return {};
    return rate({fit(sides[0]).clauses[0], fit(sides[1]).clauses[0]}, part);
  }

  /// For each member, how far it is from the ordinary median, in widths of the middle 80%.
  [[nodiscard]] auto deviation(const Predicate& shape) const {
    std::vector<double> values = measures(shape, ordinary_, all_ordinary_);
    values.resize(std::clamp<std::size_t>(values.size(), 1, 256));
    std::ranges::sort(values);
    const double median = values[values.size() / 2];
    const double width = values[values.size() * 9 / 10] - values[values.size() / 10];
    return [=, measure = TermValues(shape, members_)](std::size_t row) {
      return (measure(row) - median) / (width > 0 ? width : 1);
    };
  }

  /// The second column less its least-squares line on the first. Empty if that explains little.
  [[nodiscard]] std::optional<Predicate> off_trend(ColumnPair pair) const {
    const std::span<const double> x = ordinary_.numbers[pair.first];
    const std::span<const double> y = ordinary_.numbers[pair.second];
    Rows rows = all_ordinary_;
    std::erase_if(rows, [&](std::size_t row) { return std::isnan(x[row]) || std::isnan(y[row]); });
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
    for (const std::size_t row : rows) {
      mean_x += x[row] / static_cast<double>(rows.size());
      mean_y += y[row] / static_cast<double>(rows.size());
    }
    for (const std::size_t row : rows) {
      xx += (x[row] - mean_x) * (x[row] - mean_x);
      xy += (x[row] - mean_x) * (y[row] - mean_y);
      yy += (y[row] - mean_y) * (y[row] - mean_y);
    }
    const double explained = (xy / xx) * (xy / yy);
    if (!std::isfinite(explained) || explained < 0.25) return {};
    // The tighter the trend, the more digits its slope needs.
    const double digits = 2.5 - std::log10(std::max(1 - explained, 1e-12)) / 2;
    return Predicate{.column = pair.second,
                     .term = Predicate::Term::trend,
                     .other = pair.first,
                     .slope = round_to_digits(xy / xx, static_cast<int>(digits))};
  }

 private:
  /// Without those that are missing.
  static std::vector<double> measures(const Predicate& shape, const ColumnViews& columns,
                                      const Rows& rows) {
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(), TermValues(shape, columns));
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    return values;
  }

  static Rows passing(const Predicate& threshold, const ColumnViews& columns, const Rows& rows) {
    const std::vector<std::uint8_t> passes = match_rows(std::array{Clause{threshold}}, columns);
    return pick<std::uint32_t>(rows, [&](std::size_t k) { return passes[rows[k]]; });
  }

  /// Gives `threshold` the side and the limit that keep `part` and shut out `rivals`.
  [[nodiscard]] Predicate place(Predicate threshold, const Rows& part, const Rows& rivals) const {
    std::vector<double> kept = measures(threshold, members_, part);
    if (kept.empty()) return threshold;
    const Limit limit = place_limit(std::move(kept), measures(threshold, ordinary_, rivals),
                                    ordinary_.rows, coverage_);
    threshold.test = limit.at_least ? Predicate::Test::at_least : Predicate::Test::at_most;
    threshold.limit = limit.value;
    return threshold;
  }

  const ColumnViews& members_;
  const ColumnViews& ordinary_;
  double coverage_;
  Rows all_ordinary_;
};

/// Tries the forms of rule, from the simple to the involved.
Candidate best_form(const RuleSearch& search, ColumnPair pair, const Rows& part) {
  const auto box = [&](const Rows& rows) { return search.box(pair, rows); };
  Candidate best = box(part);
  if (best.loss() <= price_of_trend) return best;

  const auto x = search.deviation({.column = pair.first});
  const auto y = search.deviation({.column = pair.second});
  if (const std::optional<Predicate> trend = search.off_trend(pair)) {
    const auto line = [&](const Rows& rows) { return search.single(*trend, rows); };
    const auto residual = search.deviation(*trend);
    const auto above = [&](std::size_t row) { return residual(row) > 0; };
    const auto far_out = std::ranges::count_if(
        part, [&](std::size_t row) { return std::abs(x(row)) > 0.9 && std::abs(y(row)) > 0.9; });
    const double price = 2 * far_out > std::ssize(part) ? price_of_trend_far_out : price_of_trend;
    best.consider(line(part), price);
    best.consider(search.split(part, above, line), price + price_of_split);
  }
  if (best.loss() <= price_of_split) return best;

  const auto high_x = [&](std::size_t row) { return x(row) > 0; };
  const auto high_y = [&](std::size_t row) { return y(row) > 0; };
  const auto odder_in_y = [&](std::size_t row) { return std::abs(y(row)) > std::abs(x(row)); };
  Candidate split = search.split(part, high_x, box);
  split.consider(search.split(part, high_y, box), 0);
  split.consider(search.split(part, odder_in_y, box), 0);
  best.consider(std::move(split), price_of_split);
  return best;
}

}  // namespace

RowFilter find_group_rule(ColumnPair pair, const ColumnViews& members,
                          const ColumnViews& ordinary) {
  Rows drawn = RuleSearch::every_row(members);
  std::erase_if(drawn, [&](std::size_t row) {
    return std::isnan(members.numbers[pair.first][row]) ||
           std::isnan(members.numbers[pair.second][row]);
  });
  if (drawn.empty()) return {};

  const Candidate best = best_form({members, ordinary, threshold_coverage}, pair, drawn);
  return best.holds() ? best.clauses : RowFilter();
}

RowFilter find_headline_rule(std::span<const ColumnNumber> columns, const ColumnViews& outliers,
                             const ColumnViews& ordinary) {
  const RuleSearch search(outliers, ordinary, headline_coverage);
  const Rows all = RuleSearch::every_row(outliers);
  Candidate best;
  for (const ColumnNumber column : columns) {
    Candidate rival = search.single({.column = column}, all);
    if (rival.coverage >= headline_coverage) best.consider(std::move(rival), 0);
  }
  return best.holds() ? best.clauses : RowFilter();
}

}  // namespace lpexplain
