// The figures of the LP-Explain paper.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/lists.hpp"
#include "report/page_parts.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_heat_rows = 40;
constexpr std::size_t most_compared_plots = 3;

std::string two_decimals(double value) { return fmt::format("{:.2f}", value); }

/// The heaviest rows of W, each near the others of the group that weighs it most.
Json heat_map(const Explanation& explanation, const Selection& selection) {
  const Matrix<float>& weights = selection.weights;
  const auto heaviest = [&](std::size_t row) { return std::ranges::max_element(weights.row(row)); };
  auto order = count_to<std::size_t>(weights.rows());
  std::erase_if(order, [&](std::size_t row) { return *heaviest(row) < 0.005F; });
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return -*heaviest(row); });
  const std::size_t left_out = order.size() - std::min(order.size(), most_heat_rows);
  order.resize(order.size() - left_out);
  std::ranges::stable_sort(
      order, {}, [&](std::size_t row) { return heaviest(row) - weights.row(row).begin(); });

  Json rows = Json::array();
  for (const std::size_t row : order) {
    Json cells = Json::array();
    for (const float weight : weights.row(row)) {
      cells.push_back(
          {{"weight", weight < 0.005F ? "" : two_decimals(weight)}, {"dark", weight > 0.6F}});
    }
    rows.push_back(
        {{"pair", pair_phrase(explanation.table, explanation.columns_of(selection.pairs[row]))},
         {"cells", cells}});
  }
  return {{"rows", rows}, {"left_out", left_out > 0 ? Json(left_out) : Json()}};
}

/// Incrimination of all outliers by the number of plots: each group's own, and one set for all.
std::string incrimination_chart(std::span<const double> local, std::span<const double> global) {
  const std::size_t plots = std::max(local.size(), global.size());
  double lowest = 0.9;
  for (const std::span<const double> series : {local, global}) {
    for (const double value : series) lowest = std::min(lowest, value);
  }
  const std::vector<double> range = {std::floor(lowest * 10) / 10, 1};
  const Axis up({}, range);
  const auto across = [&](std::size_t k) {
    return (static_cast<double>(k) + 0.5) / static_cast<double>(plots);
  };
  std::vector<Tick> counts;
  for (std::size_t k = 0; k < plots; k += plots / 12 + 1)
    counts.push_back({across(k), fmt::format("{}", k + 1)});

  std::string chart = draw_axis(Side::horizontal, counts, "number of plots") +
                      draw_axis(Side::vertical, up.ticks(), "incrimination");
  const auto add_series = [&](std::span<const double> series, const char* style, const char* name,
                              int x) {
    std::string line, dots;
    for (std::size_t k = 0; k < series.size(); ++k) {
      const Spot spot = {canvas::x_at(across(k)), canvas::y_at(up.position(series[k]))};
      line += fmt::format("{}{} {}", k == 0 ? "M" : "L", spot.x, spot.y);
      dots += fmt::format(R"(<circle cx="{}" cy="{}" r="9"><title>{:.3f}</title></circle>)", spot.x,
                          spot.y, series[k]);
    }
    chart +=
        fmt::format(R"(<g class="series {}"><path d="M{} 26h56{}"/>{}</g>)", style, x, line, dots);
    chart += draw_text({x + 68, 34}, name, "key");
  };
  add_series(global, "global", "global: one set for all", canvas::left + 410);
  add_series(local, "local", "local: each group's own", canvas::left);
  return chart;
}

Json local_against_global(const Explanation& explanation, const Selection& selection,
                          std::span<const Section> groups) {
  const std::size_t plots = std::min(selection.incrimination.size(), most_compared_plots);
  Json heads = Json::array();
  for (std::size_t k = 1; k <= plots; ++k)
    heads.push_back(fmt::format("{} plot{}", k, k > 1 ? "s" : ""));
  Json rows = Json::array();
  for (std::size_t group = 0; group < explanation.global_incrimination.size(); ++group) {
    const std::vector<Plot>& local = selection.plots[group];
    const std::vector<double>& global = explanation.global_incrimination[group];
    if (local.empty() || global.empty()) continue;
    Json cells = Json::array();
    for (std::size_t k = 0; k < plots; ++k) {
      cells.push_back({{"local", two_decimals(local[std::min(k, local.size() - 1)].incrimination)},
                       {"global", two_decimals(global[std::min(k, global.size() - 1)])}});
    }
    rows.push_back({{"title", groups[group].title}, {"cells", cells}});
  }
  return {{"heads", heads}, {"rows", rows}};
}

Json lambda_panel(const Explanation& explanation, const Selection& selection,
                  std::span<const Section> groups) {
  const bool is_main = &selection == &explanation.selection;
  const char* origin = explanation.options.select.lambda ? " (as given)" : " (default)";
  Json first_plots = Json::array();
  for (std::size_t group = 0; group < selection.plots.size(); ++group) {
    const std::vector<Plot>& plots = selection.plots[group];
    if (plots.empty()) continue;
    std::string names;
    for (const Plot& plot : plots)
      names += (names.empty() ? "" : "; ") +
               pair_phrase(explanation.table, explanation.columns_of(plot.features));
    first_plots.push_back({{"title", groups[group].title},
                           {"plot", plot_name({group, explanation.columns_of(plots[0].features)})},
                           {"names", names}});
  }
  std::vector<double> global;
  global.reserve(explanation.global_plots.size());
  for (const Plot& plot : explanation.global_plots) global.push_back(plot.incrimination);
  return {{"value", is_main ? "default" : fmt::format("{}", selection.lambda)},
          {"label", fmt::format("{}{}", selection.lambda, is_main ? origin : "")},
          {"is_main", is_main},
          {"heat_map", heat_map(explanation, selection)},
          {"chart", incrimination_chart(selection.incrimination, global)},
          {"comparison", local_against_global(explanation, selection, groups)},
          {"first_plots", first_plots}};
}

}  // namespace

Json method_figures(const Explanation& explanation, std::span<const Section> groups) {
  if (explanation.selection.plots.empty()) return {};
  Json panels = Json::array();
  for (const Selection& other : explanation.alternatives) {
    panels.push_back(lambda_panel(explanation, other, groups));
  }
  panels.push_back(lambda_panel(explanation, explanation.selection, groups));
  const auto ids = count_from<std::size_t>(1, explanation.groups.size() + 1);
  return {{"panels", panels}, {"group_ids", ids}};
}

}  // namespace lpexplain
