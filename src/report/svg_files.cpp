#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/assets.hpp"
#include "report/plotter.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t dots_in_a_file = 6000;
constexpr std::size_t caption_width = 68;
constexpr int caption_line_height = 32;

/// The plot, with its caption below.
std::string svg_file(const DrawnPlot& plot, const std::string& title, const std::string& caption) {
  std::string lines;
  int y = canvas::height;
  for (const std::string& paragraph : {caption, plot.caveat}) {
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
    for (std::size_t rank = 0; rank < group.plots.size(); ++rank) {
      const ColumnPair pair = group.plots[rank];
      files.push_back({fmt::format("group-{}-plot-{}.svg", index + 1, rank + 1),
                       svg_file(plotter.draw({index, pair}),
                                group.title + ": " + pair_phrase(data.table, pair), caption)});
    }
  }
  return files;
}

}  // namespace lpexplain
