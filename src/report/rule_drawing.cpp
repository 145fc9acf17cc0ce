#include "report/rule_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "report/canvas.hpp"

namespace lpexplain {
namespace {

std::vector<Spot> spots_along(const Picture::Outline& outline) {
  std::vector<Spot> spots;
  for (const auto& [across, up] : outline) {
    const Spot spot{canvas::x_at(across), canvas::y_at(up)};
    if (spots.empty() || spot != spots.back()) spots.push_back(spot);
  }
  return spots;
}

/// Nothing if there are no outlines.
std::string draw_outlines(std::span<const Picture::Outline> outlines, std::string_view style,
                          std::string_view ending) {
  std::string path;
  for (const Picture::Outline& outline : outlines) {
    char lead = 'M';
    for (const Spot spot : spots_along(outline))
      fmt::format_to(std::back_inserter(path), "{}{} {}", std::exchange(lead, ' '), spot.x, spot.y);
    path += ending;
  }
  return path.empty() ? "" : fmt::format(R"(<path class="{}" d="{}"/>)", style, path);
}

/// At either end of a level or upright line, on the side that matches if there is room.
std::vector<LabelSite> sites_beside(Spot from, Spot to, int side) {
  std::vector<LabelSite> sites;
  for (const int way : {side, -side}) {
    if (from.x == to.x) {
      for (const int end : {from.y + 18, to.y - 18}) sites.push_back({{to.x + 10 * way, end}, way});
    } else {
      sites.push_back({{to.x - 6, to.y - 20 * way}, -1});
      sites.push_back({{from.x + 10, to.y - 20 * way}, 1});
    }
  }
  // The end at the frame is the clearer.
  if (from.x == to.x ? from.y != canvas::top : to.x != canvas::right) std::swap(sites[0], sites[1]);
  // In a small corner, past the end of the line.
  if (from.x == to.x)
    sites.push_back({{to.x, from.y == canvas::top ? to.y + 50 : from.y - 50}, -side});
  return sites;
}

/// Curves may run close together, so a leader ties the label to its own.
std::string label_curve(const Picture::Limit& limit, std::span<const Spot> curve,
                        LabelSpace& labels) {
  std::vector<LabelSite> sites;
  std::vector<Spot> anchors;
  for (const int away : {30, 70}) {
    for (const std::size_t tenth : {5, 7, 3, 8, 2, 9, 1}) {
      const std::size_t at = (curve.size() - 1) * tenth / 10;
      const Spot here = curve[at], next = curve[at + 1];
      const bool rises = (next.x - here.x) * (next.y - here.y) < 0;
      for (const int way : {1, -1}) {
        sites.push_back({{here.x + away * way, here.y + away * (rises ? way : -way)}, way});
        anchors.push_back(here);
      }
    }
  }
  const LabelSite site = labels.add(limit.label, "label strong", sites);
  const Spot anchor = anchors[std::ranges::find(sites, site) - sites.begin()];
  return fmt::format(R"(<path class="leader" d="M{} {}L{} {}"/>)", anchor.x, anchor.y,
                     site.spot.x - 4 * site.direction, site.spot.y);
}

}  // namespace

RuleDrawing draw_rule(const Picture::Region& region, LabelSpace& labels) {
  RuleDrawing drawing{draw_outlines(region.areas, "shade", "z"),
                      draw_outlines(region.edges, "limit", "")};
  for (const Picture::Limit& limit : region.limits) {
    const std::vector<Spot> line = spots_along(limit.line);
    if (line.size() < 2) continue;
    const auto [left, right] = std::ranges::minmax(line, {}, &Spot::x);
    const auto [top, bottom] = std::ranges::minmax(line, {}, &Spot::y);
    if (left.x == right.x || top.y == bottom.y) {
      labels.add(limit.label, "label strong",
                 sites_beside({left.x, top.y}, {right.x, bottom.y}, limit.lower ? 1 : -1));
    } else {
      drawing.lines += label_curve(limit, line, labels);
    }
  }
  return drawing;
}

}  // namespace lpexplain
