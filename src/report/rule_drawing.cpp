#include "report/rule_drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/canvas.hpp"

namespace lpexplain {
namespace {

/// Jitter carries points at the limit across it, so the line stands back by as much.
double line_position(const Threshold& threshold, const Axis& axis) {
  const double back = 1.3 * axis.jitter() * (threshold.at_least ? -1 : 1);
  return std::clamp(axis.position(threshold.limit) + back, 0.0, 1.0);
}

std::string limit_label(const Threshold& threshold) {
  return fmt::format("{} {}", threshold.at_least ? "≥" : "≤", threshold.limit);
}

/// A straight line in the data may be a curve on the plot.
void draw_trend(const Threshold& threshold, const Axis& x, const Axis& y, RuleDrawing& drawing) {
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
  drawing.shade += fmt::format(R"(<path class="shade" d="M{}V{}H{}z"/>)", outline,
                               threshold.at_least ? canvas::top : canvas::bottom, canvas::left);
  drawing.lines += fmt::format(R"(<path class="limit" d="{}"/>)", line);
}

void draw_box(std::span<const Threshold> clause, FeaturePair pair, const Axis& x, const Axis& y,
              RuleDrawing& drawing) {
  using namespace canvas;
  Spot from{left, top}, to{right, bottom};
  bool whole = true;
  for (const Threshold& threshold : clause) {
    if (threshold.feature == pair.first) {
      (threshold.at_least ? from : to).x = x_at(line_position(threshold, x));
    } else if (threshold.feature == pair.second) {
      (threshold.at_least ? to : from).y = y_at(line_position(threshold, y));
    } else {
      whole = false;
    }
  }
  if (whole) {
    drawing.shade +=
        fmt::format(R"(<path class="shade" d="M{} {}H{}V{}H{}z"/>)", from.x, from.y, to.x, to.y, from.x);
  }
  // Each label sits at the end of its line that touches the frame, away from the corner.
  for (const Threshold& threshold : clause) {
    const std::string label = limit_label(threshold);
    const int room = 20 + 15 * static_cast<int>(text_width(label));
    if (threshold.feature == pair.first) {
      const int at = (threshold.at_least ? from : to).x;
      const bool on_right = threshold.at_least ? at + room < right : at - room < left;
      drawing.lines += fmt::format(R"(<path class="limit" d="M{} {}V{}"/>)", at, from.y, to.y);
      drawing.lines += draw_text({on_right ? at + 10 : at - 10, from.y == top ? top + 26 : bottom - 10},
                                 label, "label strong", on_right ? "start" : "end");
    } else if (threshold.feature == pair.second) {
      const int at = (threshold.at_least ? to : from).y;
      const bool above = threshold.at_least ? at - 40 > top : at + 40 > bottom;
      drawing.lines += fmt::format(R"(<path class="limit" d="M{} {}H{}"/>)", from.x, at, to.x);
      drawing.lines += draw_text({to.x == right ? right - 6 : left + 10, above ? at - 10 : at + 28},
                                 label, "label strong", to.x == right ? "end" : "start");
    }
  }
}

}  // namespace

RuleDrawing draw_rule(const Rule& rule, FeaturePair pair, const Axis& x, const Axis& y) {
  RuleDrawing drawing;
  for (const std::vector<Threshold>& clause : rule.clauses) {
    if (clause[0].slope == 0) {
      draw_box(clause, pair, x, y, drawing);
    } else if (clause[0].other == pair.first && clause[0].feature == pair.second) {
      draw_trend(clause[0], x, y, drawing);
    }
  }
  return drawing;
}

}  // namespace lpexplain
