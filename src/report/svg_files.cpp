#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/assets.hpp"
#include "report/change_report.hpp"
#include "report/plotter.hpp"
#include "report/trace_chart.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t dots_in_a_file = 6000;
constexpr std::size_t caption_width = 68;
constexpr int caption_line_height = 32;

/// The plot, with its caption below.
std::string svg_file(const DrawnPlot& plot, const std::string& title, const std::string& caption,
                     const std::string& scope) {
  std::string lines;
  int y = plot.height;
  for (const std::string& paragraph : {scope, caption, plot.caveat}) {
    for (const std::string& line : wrap_text(paragraph, caption_width)) {
      lines += draw_text({12, y += caption_line_height}, line, "caption");
    }
  }
  const int height = y + caption_line_height / 2;
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot" role="img" )"
                     R"(viewBox="0 0 {0} {1}" width="{2}" height="{3}">)"
                     "\n<title>{4}</title>\n<style>\n{5}</style>\n"
                     R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
                     "\n{6}\n{7}\n</svg>\n",
                     canvas::width, height, canvas::width * 5 / 8, height * 5 / 8, html_text(title),
                     assets::plot_css, plot.drawing, lines);
}

}  // namespace

std::vector<NamedFile> to_svg(const Explanation& explanation, const SparseEdge& edge) {
  const PlotData data = PlotData::of(explanation, edge);
  Plotter plotter(data, dots_in_a_file);
  std::vector<NamedFile> files;
  for (std::size_t index = 0; index < data.sections.size(); ++index) {
    const Section& group = data.sections[index];
    const std::string caption =
        fmt::format("{}, {}. Why: {}.", group.title, count_text(std::ssize(group.rows), "row"),
                    group.cause.text);
    const auto add = [&](std::string_view kind, std::size_t rank, const PictureView& view) {
      const Scope scope(data, group, view);
      files.push_back(
          {fmt::format("group-{}-{}-{}.svg", index + 1, kind, rank + 1),
           svg_file(plotter.draw(group, view, scope),
                    group.title + ": " + view_phrase(data.table, view), caption, scope.sentence)});
    };
    for (std::size_t k = 0; k < group.plots.size(); ++k)
      add("plot", k, PictureView::of(group.plots[k]));
    for (std::size_t k = 0; k < group.cause_views.size(); ++k)
      add("cause", k, group.cause_views[k]);
  }
  for (std::size_t index = 0; index < explanation.episodes.size(); ++index) {
    const Episode& episode = explanation.episodes[index];
    if (episode.traces.empty()) continue;
    Drawing drawing = draw_episode(data.table, episode);
    const std::string title =
        fmt::format("Episode {}, {}", index + 1, when_phrase(data.table, episode));
    files.push_back({fmt::format("episode-{}.svg", index + 1),
                     svg_file({.drawing = std::move(drawing.svg), .height = drawing.height}, title,
                              fmt::format("{}: {}.", title, episode.columns[0].text), "")});
  }
  return files;
}

}  // namespace lpexplain
