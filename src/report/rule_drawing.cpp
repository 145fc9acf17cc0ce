#include "report/rule_drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/number_text.hpp"
#include "report/canvas.hpp"

namespace lpexplain {
namespace {

bool is_lower_limit(const Predicate& threshold) {
  return threshold.test == Predicate::Test::at_least;
}

/// Whether it sets a limit on `column` itself.
bool limits(const Predicate& predicate, ColumnNumber column) {
  return predicate.has_limit() && predicate.term == Predicate::Term::column &&
         predicate.column == column;
}

/// Jitter carries points at the limit across it, so the line stands back by as much.
double line_position(const Predicate& threshold, const Axis& axis) {
  const double back = 1.3 * axis.jitter() * (is_lower_limit(threshold) ? -1 : 1);
  return std::clamp(axis.position(threshold.limit) + back, 0.0, 1.0);
}

std::string limit_label(const Predicate& threshold) {
  return fmt::format("{} {}", is_lower_limit(threshold) ? "≥" : "≤", number_text(threshold.limit));
}

/// A straight line in the data may be a curve on the plot.
void draw_trend(const Predicate& threshold, const Axis& x, const Axis& y, RuleDrawing& drawing) {
  constexpr int steps = 50;
  std::string outline, line;
  bool was_inside = false;
  for (int step = 0; step <= steps; ++step) {
    const double across = static_cast<double>(step) / steps;
    const double up = y.position(threshold.limit + threshold.slope * x.value_at(across));
    const bool inside = up >= 0 && up <= 1;
    const std::string spot =
        fmt::format("{} {} ", canvas::x_at(across), canvas::y_at(std::clamp(up, 0.0, 1.0)));
    outline += spot;
    if (inside) line += (was_inside ? "" : "M") + spot;
    was_inside = inside;
  }
  drawing.shade +=
      fmt::format(R"(<path class="shade" d="M{}V{}H{}z"/>)", outline,
                  is_lower_limit(threshold) ? canvas::top : canvas::bottom, canvas::left);
  drawing.lines += fmt::format(R"(<path class="limit" d="{}"/>)", line);
}

void draw_box(std::span<const Predicate> clause, ColumnPair pair, const Axis& x, const Axis& y,
              RuleDrawing& drawing, LabelSpace& labels) {
  using namespace canvas;
  Spot from{left, top}, to{right, bottom};
  bool whole = true;
  for (const Predicate& threshold : clause) {
    if (limits(threshold, pair.first)) {
      (is_lower_limit(threshold) ? from : to).x = x_at(line_position(threshold, x));
    } else if (limits(threshold, pair.second)) {
      (is_lower_limit(threshold) ? to : from).y = y_at(line_position(threshold, y));
    } else {
      whole = false;
    }
  }
  if (whole) {
    drawing.shade += fmt::format(R"(<path class="shade" d="M{} {}H{}V{}H{}z"/>)", from.x, from.y,
                                 to.x, to.y, from.x);
  }
  for (const Predicate& threshold : clause) {
    // A label goes at either end of its line, on the side that matches if there is room.
    const int side = is_lower_limit(threshold) ? 1 : -1;
    std::vector<LabelSite> sites;
    if (limits(threshold, pair.first)) {
      const int at = (is_lower_limit(threshold) ? from : to).x;
      drawing.lines += fmt::format(R"(<path class="limit" d="M{} {}V{}"/>)", at, from.y, to.y);
      for (const int way : {side, -side}) {
        for (const int end : {from.y + 18, to.y - 18}) sites.push_back({{at + 10 * way, end}, way});
      }
      if (from.y != top) std::swap(sites[0], sites[1]);  // The end at the frame is the clearer.
      // In a small corner, past the end of the line.
      sites.push_back({{at, from.y == top ? to.y + 50 : from.y - 50}, -side});
    } else if (limits(threshold, pair.second)) {
      const int at = (is_lower_limit(threshold) ? to : from).y;
      drawing.lines += fmt::format(R"(<path class="limit" d="M{} {}H{}"/>)", from.x, at, to.x);
      for (const int way : {side, -side}) {
        sites.push_back({{to.x - 6, at - 20 * way}, -1});
        sites.push_back({{from.x + 10, at - 20 * way}, 1});
      }
      if (to.x != right) std::swap(sites[0], sites[1]);
    }
    if (!sites.empty()) labels.add(limit_label(threshold), "label strong", sites);
  }
}

}  // namespace

RuleDrawing draw_rule(const Rule& rule, ColumnPair pair, const Axis& x, const Axis& y,
                      LabelSpace& labels) {
  RuleDrawing drawing;
  for (const Clause& clause : rule.clauses) {
    if (clause[0].term != Predicate::Term::trend) {
      draw_box(clause, pair, x, y, drawing, labels);
    } else if (clause[0].other == pair.first && clause[0].column == pair.second) {
      draw_trend(clause[0], x, y, drawing);
    }
  }
  return drawing;
}

}  // namespace lpexplain
