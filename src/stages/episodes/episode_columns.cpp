#include "stages/episodes/episode_columns.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "model/change/aspects.hpp"
#include "model/change/change_text.hpp"
#include "model/change/daily_cycle.hpp"

namespace lpexplain {
namespace {

/// A run is set against a quarter of its length on each side, and so many rows at least.
constexpr std::size_t fewest_neighbours = 15;
/// A departure is measured in the spread of those rows, plus this share of the column's range.
constexpr double range_share = 0.1;
constexpr std::size_t most_rival_windows = 32;
/// A departure is clear if it is so many times that of ordinary windows nearby.
constexpr double times_usual = 2;
/// Fewer outliers cannot show a change of spread, or a small one of level.
constexpr std::size_t fewest_tested = 8;

/// The rows of a column that have a value.
struct Course {
  std::vector<double> times;
  std::vector<double> values;  ///< Less `cycle`.
  std::vector<double> cycle;

  [[nodiscard]] std::size_t size() const { return values.size(); }
  void add(double time, double value, double of_cycle) {
    if (std::isnan(value)) return;
    times.push_back(time);
    values.push_back(value - of_cycle);
    cycle.push_back(of_cycle);
  }
};

/// What a column would have done: a line from its median just before to that just after.
class Baseline {
 public:
  /// For the rows of `ordinary` from `first` up to `end`, which must not be all of them.
  Baseline(const Course& ordinary, std::size_t first, std::size_t end, std::size_t length) {
    const std::size_t margin = std::max(fewest_neighbours, length / 4);
    before_ = {first - std::min(first, margin), first};
    after_ = {end, std::min(end + margin, ordinary.size())};
    const auto centre = [&](Span own, Span other) {
      const auto [from, to] = own.first < own.second ? own : other;
      return std::pair(ordinary.times[(from + to) / 2],
                       middle_value({&ordinary.values[from], &ordinary.values[to - 1] + 1}));
    };
    std::tie(time_, level_) = centre(before_, after_);
    const auto [later, level] = centre(after_, before_);
    if (later > time_) slope_ = (level - level_) / (later - time_);
  }

  [[nodiscard]] double at(double time) const { return level_ + slope_ * (time - time_); }

  /// The root mean square of its own rows' distances from it.
  [[nodiscard]] double spread(const Course& ordinary, double unit) const {
    double squares = 0, count = 0;
    for (const auto& [from, to] : {before_, after_}) {
      for (std::size_t k = from; k < to; ++k, ++count)
        squares += std::pow((ordinary.values[k] - at(ordinary.times[k])) / unit, 2);
    }
    return unit * std::sqrt(squares / count);
  }

  /// How far some rows lie from it, in the 8-norm: a brief peak counts, and a lasting one more.
  [[nodiscard]] double departure(const Course& course, std::size_t first, std::size_t end,
                                 double unit) const {
    double sum = 0;
    for (std::size_t k = first; k < end; ++k) {
      double power = (course.values[k] - at(course.times[k])) / unit;
      for (int times = 0; times < 3; ++times) power *= power;
      sum += power;
    }
    return unit * std::pow(sum / static_cast<double>(end - first), 0.125);
  }

 private:
  using Span = std::pair<std::size_t, std::size_t>;

  Span before_, after_;
  double time_ = 0, level_ = 0, slope_ = 0;
};

/// How far ordinary windows of `length` rows depart from their own neighbours, but for the odd one.
/// Empty if there is room for too few.
std::optional<double> usual_departure(const Course& ordinary, std::size_t length, double unit) {
  if (ordinary.size() < 3 * length + 2 * fewest_neighbours) return {};
  const std::size_t room = ordinary.size() - length;
  const std::size_t count = std::min(most_rival_windows, 2 * room / length);
  std::vector<double> departures;
  for (std::size_t k = 1; k <= count; ++k) {
    const std::size_t first = k * room / (count + 1), end = first + length;
    departures.push_back(
        Baseline(ordinary, first, end, length).departure(ordinary, first, end, unit));
  }
  return nth_of(std::move(departures), count - 1 - count / 16);
}

/// Sets the direction and the values, by whether the run held a level or peaked.
void describe_departure(ColumnChange& change, const Course& own, const Baseline& baseline,
                        const ColumnRange& range, bool held_a_level) {
  std::vector<double> offsets(own.size());
  for (std::size_t k = 0; k < own.size(); ++k)
    offsets[k] = own.values[k] - baseline.at(own.times[k]);
  const auto [lowest, highest] = std::ranges::minmax_element(offsets);
  const auto peak =
      static_cast<std::size_t>((*highest >= -*lowest ? highest : lowest) - offsets.begin());
  if (held_a_level ||
      3 * std::max(std::abs(middle_value(offsets)), std::abs(mean_value(offsets))) >=
          std::abs(offsets[peak])) {
    change.after = mean_value(own.values) + mean_value(own.cycle);
    change.before = change.after - mean_value(offsets);
  } else {
    change.measure = Measure::peak;
    change.after = own.values[peak] + own.cycle[peak];
    change.before = baseline.at(own.times[peak]) + own.cycle[peak];
  }
  // A cycle on top of high neighbours can reach what the column never did.
  if (std::ranges::count(own.cycle, 0.0) < std::ssize(own.cycle))
    change.before = std::clamp(change.before, range.low, range.high);
  change.change = change.after < change.before ? Change::low : Change::high;
}

class SceneJudge {
 public:
  SceneJudge(const Scene& scene, std::size_t columns, const TableInfo& table)
      : scene_(scene),
        columns_(columns),
        table_(table),
        sides_(own_flags(scene), scene.rows.stamps, Sides::Order::rows) {}

  /// Empty if the column has nothing to compare.
  [[nodiscard]] std::optional<ColumnChange> judge_category(ColumnNumber column) const {
    const std::vector<Aspect> aspects = aspects_of(scene_.rows, sides_, column);
    return measured(leading_aspect(aspects, columns_));
  }

  [[nodiscard]] std::optional<ColumnChange> judge_number(ColumnNumber column,
                                                         ColumnRange range) const {
    const std::span<const double> values = scene_.rows.numbers.row(column);
    const std::vector<double> cycle = cycle_of(column);
    const bool is_long = scene_.end - scene_.first >= fewest_tested;
    std::optional<ColumnChange> other;
    bool held_a_level = false;
    if (is_long || std::isnan(values[scene_.first])) {
      std::vector<Aspect> aspects = aspects_of(scene_.rows, sides_, column);
      if (std::ranges::count(cycle, 0.0) < std::ssize(cycle)) {
        std::vector<double> rest(values.size());
        std::ranges::transform(values, cycle, rest.begin(), std::minus());
        aspects[0] = tested_aspect({.column = column}, sides_.sums_of(ranks_of(rest)));
      }
      const Aspect& leading = leading_aspect(aspects, columns_);
      held_a_level = &leading == aspects.data() && is_clear(leading, columns_);
      if (&leading != aspects.data()) other = measured(leading);
    }
    const std::optional<ColumnChange> change = departure_of(column, cycle, range, held_a_level);
    const bool lacks_values = other && other->measure == Measure::share_missing;
    if (const auto code = code_aspect(scene_.rows, sides_, column); code && change && !lacks_values)
      return as_code(*code, *change);
    if (!change || !other) return change ? change : other;
    const bool says_more = other->measure == Measure::share_missing
                               ? other->size > change->size
                               : other->after == 0 || (other->change == Change::high_and_low &&
                                                       swings_both_ways(values, change->before));
    // A stuck column departs from nothing, so it keeps its own size.
    if (other->measure != Measure::share_missing)
      other->size = other->after == 0 ? std::max(other->size, change->size) : change->size;
    return says_more || !change->clear ? other : change;
  }

 private:
  static std::vector<std::uint8_t> own_flags(const Scene& scene) {
    std::vector<std::uint8_t> flags(scene.rows.size());
    std::fill_n(&flags[scene.first], scene.end - scene.first, 1);
    return flags;
  }

  /// A code's share in place of its size. It keeps the rank of the departure.
  [[nodiscard]] std::optional<ColumnChange> as_code(const Aspect& code,
                                                    const ColumnChange& departure) const {
    std::optional<ColumnChange> change = measured(code);
    if (change) {
      change->size = departure.size;
      change->clear |= departure.clear;
    }
    return change;
  }

  [[nodiscard]] bool swings_both_ways(std::span<const double> values, double usual) const {
    double above = 0, below = 0;
    for (std::size_t k = scene_.first; k < scene_.end; ++k) {
      above = std::max(above, values[k] - usual);
      below = std::max(below, usual - values[k]);
    }
    return 3 * std::min(above, below) > std::max(above, below);
  }

  [[nodiscard]] std::optional<ColumnChange> measured(const Aspect& aspect) const {
    ColumnChange change = aspect.change;
    change.clear = is_clear(aspect, columns_);
    measure_change(change, scene_.rows, sides_, table_);
    if (std::isnan(change.before) || std::isnan(change.after)) return {};
    if (is_share(change.measure)) {
      // As a departure, of a column of 0 and 1.
      change.size = std::abs(change.after - change.before) /
                    (std::sqrt(change.before * (1 - change.before)) + range_share);
    }
    return change;
  }

  /// For each row. All 0 without a cycle.
  [[nodiscard]] std::vector<double> cycle_of(ColumnNumber column) const {
    std::vector<double> usual(scene_.rows.size());
    if (scene_.days.size() == 0) return usual;
    if (const auto cycle = DailyCycle::of(scene_.days.stamps, scene_.days.numbers.row(column))) {
      std::ranges::transform(scene_.rows.stamps, usual.begin(),
                             [&](const Stamp& stamp) { return cycle->at(stamp.time); });
    }
    return usual;
  }

  [[nodiscard]] std::optional<ColumnChange> departure_of(ColumnNumber column,
                                                         std::span<const double> cycle,
                                                         ColumnRange range,
                                                         bool held_a_level) const {
    Course own, ordinary;
    std::size_t before = 0;
    for (std::size_t k = 0; k < scene_.rows.size(); ++k) {
      if (k == scene_.first) before = ordinary.size();
      (sides_.side_of(k) == 1 ? own : ordinary)
          .add(scene_.rows.stamps[k].time, scene_.rows.numbers(column, k), cycle[k]);
    }
    const double unit = range.with_episodes;
    if (own.size() == 0 || ordinary.size() == 0 || unit == 0 || std::isinf(unit)) return {};
    const Baseline baseline(ordinary, before, before, scene_.length);
    const double departure = baseline.departure(own, 0, own.size(), unit);
    const std::optional<double> usual = usual_departure(ordinary, scene_.length, unit);
    ColumnChange change{
        .column = column,
        .clear = held_a_level ||
                 (usual && departure > times_usual * *usual + (range.high - range.low) / 100),
        .size = departure / (baseline.spread(ordinary, unit) + range_share * unit)};
    describe_departure(change, own, baseline, range, held_a_level);
    change.text = change_text(change, table_);
    return change;
  }

  const Scene& scene_;
  std::size_t columns_;
  const TableInfo& table_;
  Sides sides_;
};

}  // namespace

std::vector<ColumnRange> column_ranges(const RowSample& sample,
                                       std::span<const std::size_t> in_episodes) {
  constexpr std::size_t most_rows = 8192;
  std::vector<ColumnRange> ranges(sample.ordinary.columns());
  parallel_for(ranges.size(), [&](std::size_t column) {
    std::vector<double> values;
    for (std::size_t row = 0; row < std::min(sample.ordinary.rows(), most_rows); ++row) {
      if (!std::isnan(sample.ordinary(row, column))) values.push_back(sample.ordinary(row, column));
    }
    if (values.empty()) return;
    const std::size_t strays = values.size() / 1000;
    double low = nth_of(values, strays), high = nth_of(values, values.size() - 1 - strays);
    ranges[column] = {low, high};
    for (const std::size_t outlier : in_episodes) {
      low = std::min(low, sample.outliers(outlier, column));  // NaN loses both comparisons.
      high = std::max(high, sample.outliers(outlier, column));
    }
    ranges[column].with_episodes = high - low;
  });
  return ranges;
}

std::vector<ColumnChange> episode_columns(const Scene& scene, std::span<const ColumnNumber> columns,
                                          std::span<const ColumnRange> ranges,
                                          const TableInfo& table, std::size_t most) {
  const SceneJudge judge(scene, columns.size(), table);
  std::vector<std::optional<ColumnChange>> judged(columns.size());
  parallel_for(columns.size(), [&](std::size_t k) {
    const ColumnNumber column = columns[k];
    judged[k] = table.is_category(column) ? judge.judge_category(column)
                                          : judge.judge_number(column, ranges[column]);
  });
  std::vector<ColumnChange> changes;
  for (std::optional<ColumnChange>& change : judged) {
    if (change && std::isfinite(change->size)) changes.push_back(std::move(*change));
  }
  std::ranges::stable_sort(changes, std::greater(), [](const ColumnChange& change) {
    return std::pair(change.clear, change.size);
  });
  changes.resize(std::min(changes.size(), most));
  return changes;
}

}  // namespace lpexplain
