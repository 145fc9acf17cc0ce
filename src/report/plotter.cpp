#include "report/plotter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "report/density.hpp"
#include "report/rule_drawing.hpp"
#include "report/rule_region.hpp"
#include "report/shares.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_without_density = 2000;
constexpr std::size_t most_crosses = 250;  // More would hide the ordinary rows.

/// Empty if a value is missing.
inline std::optional<Spot> spot_at(double across, double up) {
  if (std::isnan(across) || std::isnan(up)) return {};
  return Spot{canvas::x_at(std::clamp(across, 0.0, 1.0)), canvas::y_at(std::clamp(up, 0.0, 1.0))};
}

/// Path data that draws `stroke` at each spot that is kept.
std::string strokes(std::span<const Spot> spots, std::span<const std::size_t> kept,
                    std::string_view stroke) {
  std::string path;
  for (const std::size_t k : kept) {
    fmt::format_to(std::back_inserter(path), "M{} {}{}", spots[k].x, spots[k].y, stroke);
  }
  return path;
}

constexpr std::string_view dot_stroke = "h.1";
constexpr std::string_view cross_stroke = "m-5-5 10 10m0-10-10 10";

std::string draw_others(std::span<const Spot> spots, std::size_t most_dots) {
  const std::vector<std::size_t> kept = thin_out(spots, most_dots);
  return fmt::format(R"(<path class="others{}" d="{}"/>)",
                     spots.size() > most_crosses ? " many" : "",
                     strokes(spots, kept, cross_stroke));
}

std::string draw_members(std::span<const Spot> spots, std::size_t most_dots) {
  const std::vector<std::size_t> kept = thin_out(spots, most_dots);
  if (kept.size() > most_dots / 3) {  // A circle takes three times the bytes of a stroke.
    return fmt::format(R"(<path class="crowd" d="{}"/>)", strokes(spots, kept, dot_stroke));
  }
  const int radius = kept.size() <= 20 ? 11 : kept.size() <= 150 ? 9 : 7;
  std::string circles = R"(<g class="members">)";
  for (const std::size_t k : kept) {
    fmt::format_to(std::back_inserter(circles), R"(<circle cx="{}" cy="{}" r="{}"/>)", spots[k].x,
                   spots[k].y, radius);
  }
  return circles += "</g>";
}

std::string draw_legend(std::string_view group, bool with_others) {
  constexpr int y = 26;
  int x = canvas::left + 10;
  std::string legend;
  const auto add = [&](const std::string& symbol, std::string_view text) {
    legend += symbol + draw_text({x + 18, y + 8}, text, "key");
    x += 66 + 12 * static_cast<int>(text_width(text));
  };
  add(fmt::format(R"(<circle class="members" cx="{}" cy="{}" r="9"/>)", x, y),
      shorten_text(group, 18));
  if (with_others) {
    add(fmt::format(R"(<path class="others" d="M{} {}{}"/>)", x, y, cross_stroke),
        "other outliers");
  }
  add(fmt::format(R"(<circle class="swatch" cx="{}" cy="{}" r="7"/>)", x, y), "ordinary rows");
  return legend;
}

}  // namespace

Plotter::Plotter(const PlotData& data, std::size_t most_dots)
    : data_(data), most_dots_(most_dots), layout_(data) {}

std::vector<RepeatedPoint> Plotter::repeats_in(ColumnPair pair,
                                               std::vector<double> ColumnLayout::*values,
                                               std::span<const std::size_t> rows,
                                               std::size_t least) {
  // Jitter both ways has spread them out.
  if (layout_[pair.first].axis.jitter() > 0 && layout_[pair.second].axis.jitter() > 0) return {};
  return find_repeated_points(layout_[pair.first].*values, layout_[pair.second].*values, rows,
                              least);
}

std::string Plotter::mark_repeats(ColumnPair pair, std::span<const RepeatedPoint> repeats,
                                  bool ordinary, LabelSpace& labels) {
  const auto sampled = std::ssize(layout_[pair.first].ordinary);
  const bool estimated = ordinary && sampled < data_.ordinary_count;
  std::string marks;
  std::vector<Spot> marked;
  for (const RepeatedPoint& repeat : repeats) {
    const Spot spot = {canvas::x_at(layout_[pair.first].axis.position(repeat.values.first)),
                       canvas::y_at(layout_[pair.second].axis.position(repeat.values.second))};
    const auto overlaps = [&](Spot other) {
      return std::hypot(spot.x - other.x, spot.y - other.y) < 26;
    };
    if (std::ranges::any_of(marked, overlaps)) continue;
    marked.push_back(spot);
    std::vector<LabelSite> sites;
    for (const int down : {-26, 26, -60, 60, -94, 94, -128, 128}) {
      for (const int across : {1, -1})
        sites.push_back({{spot.x + 40 * across, spot.y + down}, across});
    }
    const auto count = static_cast<std::int64_t>(repeat.count);
    const std::string text = estimated ? percent_text(count, sampled) + " of ordinary rows"
                                       : count_text(count, ordinary ? "ordinary row" : "row");
    const LabelSite site = labels.add(text, ordinary ? "label" : "label strong", sites);
    marks += fmt::format(
        R"(<path class="leader" d="M{0} {1}L{2} {3}"/><circle class="repeat{4}" cx="{0}" cy="{1}" r="13"/>)",
        spot.x, spot.y, site.spot.x - 6 * site.direction, site.spot.y, ordinary ? "" : " own");
  }
  return marks;
}

Plotter::Backdrop Plotter::draw_backdrop(const PictureView& view, const Scope& scope) {
  Backdrop backdrop;
  const ColumnPair pair = view.pair();
  const ColumnLayout& x = layout_[pair.first];
  const ColumnLayout& y = layout_[pair.second];
  std::vector<Spot> spots;
  std::vector<RowNumber> rows;
  const auto add = [&](std::optional<Spot> spot, RowNumber row) {
    if (!spot) return;
    spots.push_back(*spot);
    rows.push_back(row);
  };
  const std::span<const RowNumber> numbers = data_.ordinary_rows;
  auto sample = count_to<std::size_t>(x.ordinary.size());
  if (!view.given.empty())
    std::erase_if(sample, [&](std::size_t k) { return scope.ordinary[k] == 0; });
  spots.reserve(sample.size());
  rows.reserve(sample.size());
  for (const std::size_t k : sample)
    add(spot_at(x.ordinary[k], y.ordinary[k]), numbers.empty() ? 0 : numbers[k]);
  for (const EdgeRow& row : data_.edge_in(view))
    add(spot_at(x.axis.position(row.first), y.axis.position(row.second)), row.row);

  backdrop.some_spots = thinned(spots, 150);
  const bool dense = spots.size() > most_without_density;
  if (dense) {
    const Density density(spots);
    backdrop.drawing = density.draw();
    std::size_t left = 0;
    for (std::size_t k = 0; k < spots.size(); ++k) {
      if (density.covers(spots[k])) continue;
      spots[left] = spots[k];
      rows[left++] = rows[k];
    }
    spots.resize(left);
  }
  const std::vector<std::size_t> kept = thin_out(spots, most_dots_);
  std::vector<RowNumber> kept_rows;
  for (const std::size_t k : kept) {
    if (!numbers.empty()) kept_rows.push_back(rows[k]);
  }
  backdrop.drawing +=
      fmt::format(R"(<path class="ordinary{}" d="{}" data-rows="{}"/>)", dense ? " fine" : "",
                  strokes(spots, kept, dot_stroke), fmt::join(kept_rows, " "));

  backdrop.repeats = repeats_in(pair, &ColumnLayout::ordinary_values, sample, 20);
  return backdrop;
}

DrawnPlot Plotter::draw_scatter(const Section& section, const PictureView& view,
                                const Scope& scope) {
  const ColumnPair pair = view.pair();
  const ColumnLayout& x = layout_[pair.first];
  const ColumnLayout& y = layout_[pair.second];
  std::vector<Spot> member_spots, other_spots;
  for (std::size_t k = 0; k < data_.rows.size(); ++k) {
    const bool member = &data_.sections[data_.rows[k].section] == &section;
    const std::optional<Spot> spot = spot_at(x.outliers[k], y.outliers[k]);
    if (spot && scope.outliers[k] != 0) (member ? member_spots : other_spots).push_back(*spot);
  }
  Backdrop own;
  Backdrop& ordinary = view.given.empty() ? backdrops_[pair] : own;
  if (ordinary.drawing.empty()) ordinary = draw_backdrop(view, scope);
  const std::vector<RepeatedPoint> own_repeats = repeats_in(
      pair, &ColumnLayout::outlier_values, scope.members, scope.members.size() <= 10 ? 2 : 3);
  const Picture::Region rule = trace_rule(section.cause, view, data_.table, x.axis, y.axis);
  std::vector<Spot> to_avoid = member_spots;
  if (!rule.limits.empty())
    to_avoid.insert(to_avoid.end(), ordinary.some_spots.begin(), ordinary.some_spots.end());
  LabelSpace labels(to_avoid);
  const RuleDrawing limits = draw_rule(rule, labels);

  // From the bottom layer to the top.
  DrawnPlot plot{limits.shade};
  plot.drawing += layout_.draw_axis_of(pair.first, Side::horizontal);
  plot.drawing += layout_.draw_axis_of(pair.second, Side::vertical);
  plot.drawing += ordinary.drawing;
  plot.drawing += draw_others(other_spots, std::min(most_dots_ / 4, most_crosses));
  plot.drawing += draw_members(member_spots, most_dots_);
  plot.drawing += limits.lines;
  plot.drawing += mark_repeats(pair, ordinary.repeats, true, labels);
  plot.drawing += mark_repeats(pair, own_repeats, false, labels);
  plot.drawing += labels.drawing();
  plot.drawing += draw_legend(section.title, !other_spots.empty());
  return plot;
}

Chart Plotter::draw_chart(const Section& section, const PictureView& view, const Scope& scope) {
  if (view.kind == Picture::Kind::profile)
    return draw_profile(profile_lines(data_, section, view, scope, layout_), layout_);
  if (view.kind == Picture::Kind::bars)
    return draw_bars(count_bars(data_, section, view, scope), view.name(data_.table));
  const ColumnLayout own = layout_.within(view, scope);
  const Picture::Region rule = trace_rule(section.cause, view, data_.table, own.axis, own.axis);
  return draw_distributions(count_bins(own, scope, rule), rule, own.axis, view, data_.table);
}

DrawnPlot Plotter::draw(const Section& section, const PictureView& view, const Scope& scope) {
  DrawnPlot plot;
  if (view.kind == Picture::Kind::scatter) {
    plot = draw_scatter(section, view, scope);
  } else {
    const Chart chart = draw_chart(section, view, scope);
    plot = {chart.drawing + draw_legend(section.title, false), chart.height};
    if (view.kind != Picture::Kind::distributions) return plot;
  }
  const auto lost = std::ranges::count_if(scope.members, [&](std::size_t row) {
    return std::ranges::any_of(
        view.columns, [&](ColumnNumber column) { return std::isnan(data_.values(row, column)); });
  });
  if (lost > 0) {
    plot.caveat = fmt::format("{} of the group's {} cannot be drawn here: a value is missing.",
                              count_text(lost), count_text(std::ssize(section.rows), "row"));
  }
  return plot;
}

}  // namespace lpexplain
