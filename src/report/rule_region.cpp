// A clause is cut into upright slices. In each, the limits give the heights at which the answer can
// change, and the clause itself is asked about the stretches between them.

#include "report/rule_region.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/predicate.hpp"
#include "data/rule_text.hpp"
#include "report/canvas.hpp"

namespace lpexplain {
namespace {

using Point = Picture::Point;
using Outline = Picture::Outline;

constexpr double hair = 1e-6;
constexpr int curve_steps = 32;
constexpr double finest_step = 0.001;
constexpr double largest_rise = 0.04;  // Of a curve, between two slices.
constexpr std::size_t widest_phrase = 26;

bool is_law(const Predicate& predicate) { return predicate.term != Predicate::Term::column; }

/// An axis as a rule reads it: near a jittered value or a code, every place stands for that value.
class Ruler {
 public:
  Ruler(ColumnNumber number, const Axis& scale, const Clause& clause)
      : column(number), axis(scale), reach(std::max(1.3 * axis.jitter(), 0.006)) {
    const auto add = [&](double value) { marks_.emplace_back(axis.position(value), value); };
    std::ranges::for_each(axis.levels(), add);
    for (const Predicate& predicate : clause) {
      if (predicate.column != column) continue;
      for (const std::string& text : predicate.values) {
        double code = NAN;
        std::from_chars(text.data(), text.data() + text.size(), code);
        if (!std::isnan(code)) add(code);
      }
    }
  }

  [[nodiscard]] double value_at(double position) const {
    const auto distance = [&](const auto& mark) { return std::abs(mark.first - position); };
    const auto nearest = std::ranges::min_element(marks_, {}, distance);
    return nearest != marks_.end() && distance(*nearest) < reach ? nearest->second
                                                                 : axis.value_at(position);
  }

  /// Both ends, and between them the places of `values` and the rims of the marks, ascending.
  [[nodiscard]] std::vector<double> cuts(std::vector<double> values) const {
    for (double& value : values) value = axis.position(value);
    for (const auto& [at, value] : marks_) values.insert(values.end(), {at - reach, at + reach});
    std::erase_if(values, [](double at) { return std::isnan(at) || at <= 0 || at >= 1; });
    values.insert(values.end(), {0, 1});
    return sorted_distinct(std::move(values));
  }

  ColumnNumber column;
  const Axis& axis;
  double reach;

 private:
  std::vector<std::pair<double, double>> marks_;  ///< Positions, and their values.
};

struct Slice {
  double across = 0;
  std::vector<double> ends;  ///< Of each stretch that passes: from, to, from, to, ...
};

/// One clause, all of whose columns are on the axes.
class ClauseTracer {
 public:
  ClauseTracer(Clause clause, const PictureView& view, std::size_t features, const Axis& x,
               const Axis& y)
      : clause_(std::move(clause)),
        x_(view.columns.front(), x, clause_),
        y_(view.derived ? view.columns.front() : view.columns.back(), y, clause_),
        flat_(x_.column == y_.column) {
    views_.numbers.resize(features);
  }

  std::vector<Outline> areas() {
    std::vector<Slice> slices;
    for (const double across : places_to_slice()) extend(slices, slice_at(across));
    std::vector<Outline> outlines;
    for (auto first = slices.begin(); first != slices.end();) {
      const auto last = std::find_if(first, slices.end(), [&](const Slice& slice) {
        return slice.ends.size() != first->ends.size();
      });
      for (std::size_t k = 0; k < first->ends.size(); k += 2) {
        Outline& outline = outlines.emplace_back();
        for (auto each = first; each != last; ++each) add(outline, {each->across, each->ends[k]});
        for (auto each = last; each-- != first;) add(outline, {each->across, each->ends[k + 1]});
      }
      first = last;
    }
    return outlines;
  }

  /// The part of `edges` that lies along the limit of `predicate`.
  [[nodiscard]] Outline along(const Predicate& predicate, std::span<const Outline> edges) const {
    const bool upright = is_upright(predicate);
    const auto is_on = [&](const Point& point) {
      if (upright) return std::abs(x_.axis.position(predicate.limit) - point[0]) < x_.reach + hair;
      const double up = y_.axis.position(height_of(predicate, x_.value_at(point[0])));
      return std::abs(up - point[1]) < y_.reach + hair;
    };
    Outline line;
    for (const Outline& edge : edges) {
      for (std::size_t k = 1; k < edge.size(); ++k) {
        if (!is_on(edge[k - 1]) || !is_on(edge[k])) continue;
        if (line.empty() || line.back() != edge[k - 1]) line.push_back(edge[k - 1]);
        line.push_back(edge[k]);
      }
    }
    return line;
  }

 private:
  /// Points in the middle of a level stretch are dropped.
  static void add(Outline& outline, Point point) {
    const std::size_t size = outline.size();
    if (size >= 2 && outline[size - 1][1] == point[1] && outline[size - 2][1] == point[1])
      outline.pop_back();
    outline.push_back(point);
  }

  [[nodiscard]] bool is_upright(const Predicate& predicate) const {
    return !is_law(predicate) && predicate.column == x_.column;
  }

  /// The vertical column's value at which a term reaches its limit.
  [[nodiscard]] double height_of(const Predicate& predicate, double x) const {
    const double limit = predicate.limit;
    const bool leads = predicate.column == y_.column;
    using enum Predicate::Term;
    if (predicate.term == trend)
      return leads ? limit + predicate.slope * x : (x - limit) / predicate.slope;
    if (predicate.term == ratio) return leads ? limit * x : x / limit;
    return predicate.term == product ? limit / x : limit;
  }

  [[nodiscard]] std::vector<double> places_to_slice() const {
    const bool curved = std::ranges::any_of(clause_, is_law);
    std::vector<double> limits, places;
    if (curved) limits.push_back(0);  // Products and ratios turn over there.
    for (const Predicate& predicate : clause_) {
      if (predicate.has_limit() && is_upright(predicate)) limits.push_back(predicate.limit);
    }
    for (const double cut : x_.cuts(limits))
      places.insert(places.end(), {std::max(cut - hair, 0.0), std::min(cut + hair, 1.0)});
    for (int step = 1; curved && step < curve_steps; ++step)
      places.push_back(static_cast<double>(step) / curve_steps);
    return sorted_distinct(std::move(places));
  }

  Slice slice_at(double across) {
    const double x = x_.value_at(across);
    std::vector<double> heights;
    for (const Predicate& predicate : clause_) {
      if (predicate.has_limit() && !is_upright(predicate))
        heights.push_back(height_of(predicate, x));
      if (predicate.term == Predicate::Term::ratio) heights.push_back(0);
    }
    const std::vector<double> cuts = flat_ ? std::vector<double>{0, 1} : y_.cuts(heights);
    const std::vector<double> xs(cuts.size() - 1, x);
    std::vector<double> ys(xs.size());
    for (std::size_t k = 0; k < ys.size(); ++k) ys[k] = y_.value_at((cuts[k] + cuts[k + 1]) / 2);
    views_.rows = xs.size();
    views_.numbers[y_.column] = ys;
    views_.numbers[x_.column] = xs;

    Slice slice{across};
    const std::vector<std::uint8_t> passes = match_rows({&clause_, 1}, views_);
    for (std::size_t k = 0; k < cuts.size(); ++k) {
      const bool below = k > 0 && passes[k - 1] != 0, above = k < ys.size() && passes[k] != 0;
      if (below != above) slice.ends.push_back(cuts[k]);
    }
    return slice;
  }

  /// Adds `next`, after more slices where the picture changes fast.
  void extend(std::vector<Slice>& slices, Slice next) {
    const auto near = [](double a, double b) { return std::abs(a - b) < largest_rise; };
    while (!slices.empty() && next.across - slices.back().across > finest_step &&
           !std::ranges::equal(slices.back().ends, next.ends, near)) {
      extend(slices, slice_at((slices.back().across + next.across) / 2));
    }
    slices.push_back(std::move(next));
  }

  Clause clause_;
  Ruler x_, y_;
  bool flat_;
  ColumnViews views_;
};

/// The sides of `areas`, but for those on the picture's frame.
std::vector<Outline> edges_of(std::span<const Outline> areas) {
  std::vector<Outline> edges;
  for (const Outline& area : areas) {
    for (std::size_t k = 0; k < area.size(); ++k) {
      const Point from = area[k], to = area[(k + 1) % area.size()];
      const auto on_frame = [&](int way) {
        return from[way] == to[way] && (to[way] == 0 || to[way] == 1);
      };
      if (on_frame(0) || on_frame(1)) continue;
      if (edges.empty() || edges.back().back() != from) edges.push_back({from});
      edges.back().push_back(to);
    }
  }
  return edges;
}

/// What a curve is a limit on, to lead its label: in full if that is short and `has_room`.
std::string law_name(const Predicate& predicate, const TableInfo& table, bool has_room) {
  if (!is_law(predicate)) return {};
  const std::string term = spell_term(predicate, table);
  if (has_room && text_width(term) <= widest_phrase) return term + ' ';
  if (predicate.term == Predicate::Term::trend) return predicate.slope > 0 ? "difference " : "sum ";
  return predicate.term == Predicate::Term::product ? "product " : "ratio ";
}

/// What else a row must pass, to follow a limit's label.
std::string proviso(const Clause& unseen, const TableInfo& table) {
  if (unseen.empty()) return {};
  const std::string text = spell_rule({unseen}, table).text;
  return text_width(text) <= widest_phrase ? " if " + text : " (part of the rule)";
}

}  // namespace

Picture::Region trace_rule(const Cause& cause, const PictureView& view, const TableInfo& table,
                           const Axis& x, const Axis& y) {
  Picture::Region region;
  if (!cause.rule) return region;
  for (const Clause& clause : cause.rule->clauses) {
    Clause seen, unseen;
    for (const Predicate& predicate : clause) {
      if (!contains(view.given, predicate))
        (view.shows(predicate) ? seen : unseen).push_back(predicate);
    }
    if (seen.empty()) continue;
    // A derived axis takes the place of its first column.
    for (Predicate& predicate : seen) {
      if (view.derived) predicate = {predicate.column, predicate.test, predicate.limit};
    }
    ClauseTracer tracer(seen, view, table.features.size(), x, y);
    const std::vector<Outline> areas = tracer.areas(), edges = edges_of(areas);
    if (unseen.empty()) region.areas.insert(region.areas.end(), areas.begin(), areas.end());
    region.edges.insert(region.edges.end(), edges.begin(), edges.end());
    for (const Predicate& predicate : seen) {
      Outline line = predicate.has_limit() ? tracer.along(predicate, edges) : Outline();
      if (line.empty()) continue;
      const bool lower = predicate.test == Predicate::Test::at_least;
      const bool alone = cause.rule->clauses.size() == 1;
      region.limits.push_back(
          {fmt::format("{}{} {}{}", unseen.empty() ? law_name(predicate, table, alone) : "",
                       lower ? "≥" : "≤", number_text(predicate.limit), proviso(unseen, table)),
           std::move(line), lower});
    }
  }
  return region;
}

}  // namespace lpexplain
