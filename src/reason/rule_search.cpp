#include "reason/rule_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "reason/numbers.hpp"

namespace lpexplain {
namespace {

constexpr double full_coverage = 0.9;  // Of the members, by each threshold.
constexpr double core_coverage = 0.75;  // The same, for a group whose fringe defeats every rule.
constexpr double least_coverage = 0.6;  // By a whole rule.
constexpr double most_ordinary = 0.1;   // A rule that matches more is no rule.
constexpr double tolerable_ordinary = 0.035;  // Up to here, a rule is not worth splitting.
constexpr double few_ordinary = 0.01;   // A rule that matches fewer needs no rival.
constexpr double ordinary_price = 4;    // Of a share of ordinary rows, in shares of the members.

using Rows = std::vector<std::uint32_t>;

struct Candidate {
  std::vector<Clause> clauses;
  double ordinary_share = 1;
};

/// The roundest number that is above `floor` and at most `value`.
double roundest_between(double floor, double value) {
  for (int digits = 2; digits < std::numeric_limits<double>::digits10; ++digits) {
    const double rounded = floor_to_digits(value, digits);
    if (rounded > floor) return rounded;
  }
  return value;
}

/// The share of `values` that are at least `limit`, out of `whole`.
double share_from(std::span<const double> values, double limit, std::size_t whole) {
  double count = 0;  // A sum of doubles compiles to vector code without a branch.
  for (const double value : values) count += value >= limit ? 1 : 0;
  return count / static_cast<double>(whole);
}

/// Fits thresholds to some of the members.
class RuleSearch {
 public:
  RuleSearch(const FeatureColumns& members, const FeatureColumns& ordinary, double coverage)
 : members_(members), ordinary_(ordinary), coverage_(coverage), all_ordinary_(every_row(ordinary)) {}

  static Rows every_row(const FeatureColumns& columns) {
    Rows rows(columns.rows);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }

  [[nodiscard]] Candidate rate(std::vector<Clause> clauses) const {
    const auto matches = static_cast<double>(count_matches(clauses, ordinary_));
    return {std::move(clauses), matches / static_cast<double>(ordinary_.rows)};
  }

  /// One threshold on the quantity that `shape` measures.
  [[nodiscard]] Candidate single(const Threshold& shape, const Rows& part) const {
    return rate({{place(shape, part, all_ordinary_)}});
  }

  /// A threshold on the better feature, and one on the other if that earns its place.
  [[nodiscard]] Candidate box(FeaturePair pair, const Rows& part) const {
    Candidate best = single({.feature = pair.first}, part);
    Candidate other = single({.feature = pair.second}, part);
    if (other.ordinary_share < best.ordinary_share) std::swap(best, other);

    const auto place_after = [&](const Threshold& fixed, const Threshold& shape) {
      return place(shape, passing(fixed, members_, part), passing(fixed, ordinary_, all_ordinary_));
    };
    const bool unusual_alone = other.ordinary_share <= few_ordinary;
    if (!unusual_alone && best.ordinary_share <= few_ordinary / 4) return best;
    const Threshold second =
        unusual_alone ? other.clauses[0][0] : place_after(best.clauses[0][0], other.clauses[0][0]);
    const Threshold first =
        unusual_alone ? best.clauses[0][0] : place_after(second, best.clauses[0][0]);
    Candidate both = rate({{first, second}});
    const bool telling =
        best.ordinary_share > most_ordinary || rate({{second}}).ordinary_share <= 0.5;
    const bool halves = both.ordinary_share <= best.ordinary_share / 2;
    return unusual_alone || (telling && halves) ? both : best;
  }

  /// One clause for the members that pass `test`, and one for the rest.
  [[nodiscard]] Candidate split(const Rows& part, const auto& test, const auto& fit) const {
    std::array<Rows, 2> sides;
    for (const std::uint32_t row : part) sides[test(row) ? 1 : 0].push_back(row);
    // A clause for one stray row would describe nothing.
    if (std::min(sides[0].size(), sides[1].size()) < 2) return {};
    return rate({fit(sides[0]).clauses[0], fit(sides[1]).clauses[0]});
  }

  /// For each member, how far it is from the ordinary median, in widths of the middle 80%.
  [[nodiscard]] auto deviation(const Threshold& shape) const {
    std::vector<double> values = measures(shape, ordinary_, all_ordinary_);
    values.resize(std::clamp<std::size_t>(values.size(), 1, 256));
    std::ranges::sort(values);
    const double median = values[values.size() / 2];
    const double width = values[values.size() * 9 / 10] - values[values.size() / 10];
    return [=, this](std::size_t row) {
      return (measure(shape, members_, row) - median) / (width > 0 ? width : 1);
    };
  }

  /// The second feature less its least-squares line on the first. Empty if that explains little.
  [[nodiscard]] std::optional<Threshold> off_trend(FeaturePair pair) const {
    const std::span<const double> x = ordinary_.values[pair.first];
    const std::span<const double> y = ordinary_.values[pair.second];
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
    return Threshold{.feature = pair.second,
                     .slope = round_to_digits(xy / xx, static_cast<int>(digits)),
                     .other = pair.first};
  }

 private:
  /// Without those that are missing.
  static std::vector<double> measures(const Threshold& shape, const FeatureColumns& columns,
                                      const Rows& rows) {
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(),
                           [&](std::size_t row) { return measure(shape, columns, row); });
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    return values;
  }

  static Rows passing(const Threshold& threshold, const FeatureColumns& columns, Rows rows) {
    const std::vector<std::uint8_t> passes = match_rows(std::array{Clause{threshold}}, columns);
    std::erase_if(rows, [&](std::size_t row) { return passes[row] == 0; });
    return rows;
  }

  /// Gives `threshold` the side and the limit that keep `part` and shut out `rivals`.
  [[nodiscard]] Threshold place(Threshold threshold, const Rows& part, const Rows& rivals) const {
    std::vector<double> kept = measures(threshold, members_, part);
    std::vector<double> unwanted = measures(threshold, ordinary_, rivals);
    if (kept.empty()) return threshold;
    std::ranges::sort(kept);
    const auto size = static_cast<double>(kept.size());
    const std::size_t spare = kept.size() - static_cast<std::size_t>(std::ceil(coverage_ * size));

    // Mirror the values if need be, so that the members lie at the top.
    const double top = kept[kept.size() - 1 - spare];
    threshold.at_least = std::ranges::count_if(unwanted, [&](double v) { return v >= kept[spare]; }) <=
                         std::ranges::count_if(unwanted, [&](double v) { return v <= top; });
    if (!threshold.at_least) {
      std::ranges::transform(kept, kept.begin(), std::negate());
      std::ranges::reverse(kept);
      std::ranges::transform(unwanted, unwanted.begin(), std::negate());
    }

    // Take in the spare members too, as far as that lets few ordinary rows in.
    const double limit = best_limit(kept, spare, unwanted);
    const double rounded = roundest_between(rounding_floor(limit, unwanted), limit);
    threshold.limit = threshold.at_least ? rounded : 0.0 - rounded;
    return threshold;
  }

  [[nodiscard]] double best_limit(std::span<const double> kept, std::size_t spare,
                                  std::span<const double> unwanted) const {
    constexpr std::size_t most_steps = 10;
    std::vector<double> near;
    std::ranges::copy_if(unwanted, std::back_inserter(near),
                         [&](double value) { return value >= kept[0] && value < kept[spare]; });
    const std::size_t steps = std::clamp<std::size_t>(spare, 1, most_steps);
    std::pair best(-std::numeric_limits<double>::infinity(), 0.0);
    for (std::size_t step = 0; step <= steps; ++step) {
      const double limit = kept[spare * step / steps];
      const double gain = share_from(kept, limit, kept.size()) -
                          ordinary_price * share_from(near, limit, ordinary_.rows);
      best = std::max(best, {gain, limit});
    }
    return best.second;
  }

  /// How far down `limit` may be rounded: halfway to where it would let in 3% more rows.
  static double rounding_floor(double limit, std::vector<double> unwanted) {
    const std::size_t passed = std::erase_if(unwanted, [&](double v) { return v >= limit; });
    if (unwanted.empty()) return limit;
    const auto stop = unwanted.begin() + std::min(passed / 32, unwanted.size() - 1);
    std::partial_sort(unwanted.begin(), stop + 1, unwanted.end(), std::greater());
    return std::midpoint(*stop, limit);
  }

  const FeatureColumns& members_;
  const FeatureColumns& ordinary_;
  double coverage_;
  Rows all_ordinary_;
};

/// A rival that is more involved, or covers less, must match far fewer ordinary rows.
void consider(Candidate& best, Candidate rival) {
  const bool needed = best.ordinary_share > most_ordinary && rival.ordinary_share <= most_ordinary;
  const bool better =
      best.ordinary_share > few_ordinary && rival.ordinary_share < best.ordinary_share / 4;
  if (needed || better) best = std::move(rival);
}

/// Tries the forms of rule, from the simple to the involved.
Candidate best_form(const RuleSearch& search, FeaturePair pair, const Rows& part) {
  const auto box = [&](const Rows& rows) { return search.box(pair, rows); };
  Candidate best = box(part);
  if (best.ordinary_share <= few_ordinary) return best;

  if (const std::optional<Threshold> trend = search.off_trend(pair)) {
    const auto line = [&](const Rows& rows) { return search.single(*trend, rows); };
    const auto residual = search.deviation(*trend);
    const auto above = [&](std::size_t row) { return residual(row) > 0; };
    consider(best, line(part));
    consider(best, search.split(part, above, line));
  }
  if (best.ordinary_share <= tolerable_ordinary) return best;

  const auto x = search.deviation({.feature = pair.first});
  const auto y = search.deviation({.feature = pair.second});
  const auto high_x = [&](std::size_t row) { return x(row) > 0; };
  const auto high_y = [&](std::size_t row) { return y(row) > 0; };
  const auto odder_in_y = [&](std::size_t row) { return std::abs(y(row)) > std::abs(x(row)); };
  consider(best, search.split(part, high_x, box));
  consider(best, search.split(part, high_y, box));
  consider(best, search.split(part, odder_in_y, box));
  return best;
}

bool covers(const Candidate& candidate, const FeatureColumns& columns, double rows) {
  return static_cast<double>(count_matches(candidate.clauses, columns)) >= rows;
}

}  // namespace

std::vector<Clause> find_group_rule(FeaturePair pair, const FeatureColumns& members,
                                    const FeatureColumns& ordinary) {
  Rows drawn = RuleSearch::every_row(members);
  std::erase_if(drawn, [&](std::size_t row) {
    return std::isnan(members.values[pair.first][row]) ||
           std::isnan(members.values[pair.second][row]);
  });
  if (drawn.empty()) return {};

  Candidate best = best_form({members, ordinary, full_coverage}, pair, drawn);
  if (best.ordinary_share > 2 * tolerable_ordinary) {
    Candidate core = best_form({members, ordinary, core_coverage}, pair, drawn);
    if (covers(core, members, least_coverage * static_cast<double>(drawn.size()))) {
      consider(best, std::move(core));
    }
  }
  return best.ordinary_share <= most_ordinary ? best.clauses : std::vector<Clause>();
}

std::vector<Clause> find_headline_rule(std::span<const std::size_t> features,
                                       const FeatureColumns& outliers,
                                       const FeatureColumns& ordinary) {
  const RuleSearch search(outliers, ordinary, full_coverage);
  const Rows all = RuleSearch::every_row(outliers);
  Candidate best;
  for (const std::size_t feature : features) {
    Candidate rival = search.single({.feature = feature}, all);
    if (rival.ordinary_share < best.ordinary_share &&
        covers(rival, outliers, full_coverage * static_cast<double>(outliers.rows))) {
      best = std::move(rival);
    }
  }
  return best.ordinary_share <= most_ordinary ? best.clauses : std::vector<Clause>();
}

}  // namespace lpexplain
