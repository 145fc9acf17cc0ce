#include "report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "report/rule_drawing.hpp"

namespace lpexplain {
namespace {

using BinShare = double Picture::Bin::*;

constexpr int least_bar = 3;  // So that one row in thousands still shows.

/// A horizontal stretch of the canvas.
struct Track {
  int left = 0, right = 0;

  [[nodiscard]] int at(double position) const {
    return canvas::nearest(left + position * (right - left));
  }
};

int bar_length(double part, int full) {
  return part > 0 ? std::max(least_bar, canvas::nearest(part * full)) : 0;
}

double largest_share(std::span<const Picture::Bin> bins, BinShare share) {
  return bins.empty() ? 0 : std::ranges::max(bins, {}, share).*share;
}

/// Bars from the height `base`, of which a share of `top` is `full` long: upwards if positive.
std::string draw_bins(std::span<const Picture::Bin> bins, BinShare share, double top, Track track,
                      int base, int full) {
  std::string path;
  for (const Picture::Bin& bin : bins) {
    if (bin.*share <= 0) continue;
    const int length = bar_length(bin.*share / top, std::abs(full));
    fmt::format_to(std::back_inserter(path), "M{} {}v{}H{}V{}z", track.at(bin.from), base,
                   full > 0 ? -length : length,
                   std::max(track.at(bin.to) - 1, track.at(bin.from) + 1), base);
  }
  return fmt::format(R"(<path class="bins{}" d="{}"/>)",
                     share == &Picture::Bin::members ? " own" : "", path);
}

/// Tells the script where to mark a row: the column, a box, and the values at even steps across it.
std::string strip_for_marks(ColumnNumber column, const Axis& axis, Track track, int top,
                            int bottom) {
  const int steps = axis.is_linear() ? 1 : 20;
  std::vector<double> values;
  for (int k = 0; k <= steps; ++k) values.push_back(axis.value_at(static_cast<double>(k) / steps));
  return fmt::format(R"(<g data-strip="{} {} {} {} {} {}"/>)", column, track.left, track.right, top,
                     bottom, fmt::join(values, " "));
}

/// The group's bar above the height `middle` and the ordinary rows' below, with their figures.
std::string draw_bar_pair(const Picture::Bar& bar, Track track, int middle) {
  constexpr int thickness = 26;
  const auto one = [&](double share, std::string_view text, std::string_view style, int top) {
    const int length = bar_length(share, track.right - track.left);
    return fmt::format(R"(<path class="{}" d="M{} {}h{}v{}H{}z"/>)", style, track.left, top, length,
                       thickness, track.left) +
           draw_text({track.left + length + 10, top + 21}, text, "tick");
  };
  return one(bar.members, bar.members_text, "bins own", middle - thickness - 1) +
         one(bar.ordinary, bar.ordinary_text, "bins", middle + 1);
}

/// Text that is cut to `width` letters, and whole when pointed at.
std::string draw_name(Spot spot, std::string_view text, std::size_t width, std::string_view style) {
  return fmt::format(R"(<text x="{}" y="{}" class="{}"><title>{}</title>{}</text>)", spot.x, spot.y,
                     style, html_text(text), html_text(shorten_text(text, width)));
}

/// A line through each member's places in the profile's columns.
std::string draw_threads(std::span<const std::vector<Spot>> threads) {
  std::string path, dots;
  for (const std::vector<Spot>& thread : threads) {
    for (const Spot& spot : thread) {
      path += fmt::format("{}{} {}", &spot == thread.data() ? 'M' : ' ', spot.x, spot.y);
      dots += fmt::format(R"(<circle cx="{}" cy="{}" r="8"/>)", spot.x, spot.y);
    }
  }
  return fmt::format(R"(<path class="thread" d="{}"/><g class="members">{}</g>)", path, dots);
}

}  // namespace

Chart draw_distributions(std::span<const Picture::Bin> bins, const Picture::Region& rule,
                         const Axis& axis, const PictureView& view, const TableInfo& table) {
  constexpr double panel = 0.42, upper = 0.5;
  const Track track{canvas::left, canvas::right};
  std::vector<Tick> ticks;
  std::string bars;
  const auto add_panel = [&](BinShare share, double base) {
    const double top = std::min(ceil_to_digits(largest_share(bins, share), 1), 1.0);
    ticks.push_back({base, "0"});
    if (top > 0) ticks.push_back({base + panel, number_text(round_to_digits(100 * top, 1)) + "%"});
    bars += draw_bins(bins, share, top, track, canvas::y_at(base),
                      canvas::y_at(0) - canvas::y_at(panel));
  };
  add_panel(&Picture::Bin::ordinary, 0);
  add_panel(&Picture::Bin::members, upper);

  LabelSpace labels({});
  const RuleDrawing limits = draw_rule(rule, labels);
  return {limits.shade + draw_column_axis(axis, Side::horizontal, view.name(table), false) +
          draw_axis(Side::vertical, ticks, "share of rows") +
          fmt::format(R"(<path class="spine" d="M{} {}H{}"/>)", track.left, canvas::y_at(upper),
                      track.right) +
          bars + limits.lines + labels.drawing() +
          (view.derived
               ? ""
               : strip_for_marks(view.columns[0], axis, track, canvas::top, canvas::bottom))};
}

Chart draw_bars(std::span<const Picture::Bar> bars, std::string_view name) {
  constexpr int first = 112, step = 76;
  constexpr std::size_t widest_label = 26;
  std::size_t widest = 8;
  for (const Picture::Bar& bar : bars) widest = std::max(widest, text_width(bar.label));
  const Track track{40 + 14 * static_cast<int>(std::min(widest, widest_label)), 850};

  Chart chart{draw_name({12, first - 20}, name, 40, "name"), first};
  chart.drawing += draw_text({canvas::right, first - 20}, "share of rows", "remark", "end");
  for (const Picture::Bar& bar : bars) {
    const int middle = chart.height + step / 2;
    if (bar.in_rule) {
      chart.drawing += fmt::format(R"(<path class="shade" d="M0 {}H{}v{}H0z"/>)", chart.height + 2,
                                   canvas::width, step - 4);
    }
    chart.drawing += draw_name({track.left - 16, middle + 8}, bar.label, widest_label,
                               bar.in_rule ? "strong end" : "end");
    chart.drawing += draw_bar_pair(bar, track, middle);
    chart.height += step;
  }
  chart.drawing +=
      fmt::format(R"(<path class="spine" d="M{} {}V{}"/>)", track.left, first, chart.height);
  chart.height += 12;
  return chart;
}

Chart draw_profile(std::span<const Picture::Line> lines, Layout& layout) {
  constexpr int step = 90, half = 36;
  const Track track{450, canvas::right};
  Chart chart{"", canvas::top};
  std::vector<std::vector<Spot>> threads;
  for (const Picture::Line& line : lines) {
    const int middle = chart.height + step / 2;
    chart.height += step;
    chart.drawing += draw_name({12, middle - 4}, line.name, 29, "column");
    chart.drawing += draw_name({12, middle + 24}, line.note, 38, "remark");
    if (line.bar) {
      chart.drawing += draw_bar_pair(*line.bar, {track.left, 850}, middle);
      continue;
    }
    const auto add_bins = [&](BinShare share, int base, int full) {
      chart.drawing +=
          draw_bins(line.bins, share, largest_share(line.bins, share), track, base, full);
    };
    chart.drawing +=
        fmt::format(R"(<path class="spine" d="M{} {}H{}"/>)", track.left, middle, track.right);
    add_bins(&Picture::Bin::ordinary, middle + 1, -half);
    if (line.members.empty()) add_bins(&Picture::Bin::members, middle - 1, half);
    chart.drawing +=
        strip_for_marks(line.column, layout[line.column].axis, track, middle - half, middle + half);
    threads.resize(line.members.size());
    for (std::size_t k = 0; k < threads.size(); ++k) {
      if (!std::isnan(line.members[k])) threads[k].push_back({track.at(line.members[k]), middle});
    }
  }
  if (!threads.empty()) chart.drawing += draw_threads(threads);
  chart.height += 8;
  return chart;
}

}  // namespace lpexplain
