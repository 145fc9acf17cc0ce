#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "base/number_text.hpp"
#include "data/predicate.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/assets.hpp"
#include "report/change_report.hpp"
#include "report/oddest_rows.hpp"
#include "report/page_parts.hpp"
#include "report/plotter.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_changes_on_page = 6;

/// The more plots, the fewer dots each gets, so that the page stays small enough to send.
std::size_t dots_for_each(std::size_t plots) {
  return std::clamp<std::size_t>(36'000 / std::max<std::size_t>(plots, 1), 240, 2400);
}

/// JSON in which nothing can end the <script> element that holds it.
std::string script_json(const Json& value) {
  std::string text;
  for (const char c : json_text(value)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

std::string view_box(int height) { return fmt::format("0 0 {} {}", canvas::width, height); }

/// Four flags to a digit, the first in its lowest bit.
std::string hex_flags(std::span<const std::uint8_t> flags) {
  std::string digits((flags.size() + 3) / 4, 0);
  for (std::size_t k = 0; k < flags.size(); ++k)
    digits[k / 4] = static_cast<char>(digits[k / 4] | flags[k] << k % 4);
  for (char& digit : digits) digit = "0123456789abcdef"[static_cast<unsigned char>(digit)];
  return digits;
}

Json reason_part(const PlotData& data, const Cause& cause, std::size_t size) {
  const auto [lead, stated, counts] = cut_reason(cause);
  const std::optional<Rule>& rule = cause.rule;
  if (!rule || stated.empty()) return {{"lead", lead}, {"rule", nullptr}};
  const auto share = [](std::int64_t part, std::int64_t whole) {
    return Json{{"percent", percent_text(part, whole)},
                {"count", fmt::format("{} of {}", count_text(part), count_text(whole))}};
  };
  return {{"lead", lead},
          {"rule",
           {{"text", rule->text},
            {"rest", counts},
            {"own", share(rule->matches, static_cast<std::int64_t>(size))},
            {"ordinary", share(rule->ordinary_matches, data.ordinary_count)},
            {"pandas", rule->pandas},
            {"sql", rule->sql}}}};
}

class PageBuilder {
 public:
  PageBuilder(const PlotData& data, const PageText& text)
      : data_(data),
        text_(text),
        undrawn_(data.plots_to_draw()),
        plotter_(data, dots_for_each(undrawn_.size())) {}

  Json build() {
    Json page = top();
    if (data_.rows.empty()) return page;

    Json shown = Json::array(), unclear = Json::array();
    std::int64_t unclear_rows = 0;
    for (std::size_t k = 0; k < data_.sections.size(); ++k) {
      if (data_.sections[k].clear == false) unclear_rows += std::ssize(data_.sections[k].rows);
      (data_.sections[k].clear == false ? unclear : shown).push_back(section(k));
    }
    Json spare = Json::array();
    while (!undrawn_.empty()) {
      const PlotKey key = *undrawn_.begin();
      spare.push_back(figure(key.section, PictureView::of(key.pair)));
    }

    Json& body = page["body"];
    body["has_contents"] = shown.size() > 2;
    body["groups"] = std::move(shown);
    body["unclear_count"] = unclear.empty() ? "" : count_text(unclear_rows, "row");
    body["unclear_groups"] = std::move(unclear);
    body["spare_figures"] = std::move(spare);
    body["timeline"] = timeline_part(data_);
    body["episodes"] = text_.episodes;
    body["method"] = text_.method_figures;
    body["oddest"] = text_.oddest;
    Json rows = page_rows(data_, plotter_.layout());
    rows["oddestFirst"] = text_.oddest_first;
    body["rows_json"] = script_json(rows);
    body["script"] = assets::page_js;
    return page;
  }

 private:
  [[nodiscard]] Json top() const {
    Json details = note_texts(data_.table, Note::Level::info);
    if (!text_.columns.empty()) details.insert(details.begin(), text_.columns);
    const Cause& headline = text_.headline;
    return {{"title", text_.title},
            {"has_script", !data_.rows.empty()},
            {"view_box", view_box(canvas::height)},
            {"warnings", note_texts(data_.table, Note::Level::warning)},
            {"opening", text_.opening},
            {"details", details},
            {"as_a_whole", text_.as_a_whole},
            {"headline",
             headline.text.empty() ? Json() : reason_part(data_, headline, data_.rows.size())}};
  }

  Json figure(std::size_t index, const PictureView& view) {
    const Section& section = data_.sections[index];
    const Scope scope(data_, section, view);
    DrawnPlot plot = plotter_.draw(section, view, scope);
    std::string name;
    if (view.kind == Picture::Kind::scatter) {
      name = plot_name({index, view.pair()});
      if (view.given.empty()) undrawn_.erase({index, view.pair()});
    }
    return {{"name", name},
            {"shown", view.given.empty() ? "" : hex_flags(scope.outliers)},
            {"view_box", view_box(plot.height)},
            {"description", section.title + ": " + view_phrase(data_.table, view)},
            {"scope", scope.sentence},
            {"drawing", std::move(plot.drawing)},
            {"caveat", plot.caveat}};
  }

  Json section(std::size_t index) {
    const Section& section = data_.sections[index];
    Json first, others = Json::array(), example;
    for (const PictureView& view : section.views()) {
      (first.is_null() ? first : others.emplace_back()) = figure(index, view);
    }
    if (section.has_example()) {
      const std::size_t typical = typical_member(data_, section);
      const Outlier& outlier = data_.rows[typical].outlier;
      example = {{"position", typical},
                 {"row", row_phrase(data_.table, outlier)},
                 {"text", outlier.reason.text}};
    }
    return {{"index", index},
            {"id", index + 1},
            {"title", section.title},
            {"size", count_text(std::ssize(section.rows), "row")},
            {"reason", reason_part(data_, section.cause, section.rows.size())},
            {"changes", changes_phrase(data_, section, most_changes_on_page)},
            {"when", section.when},
            {"described", described_phrase(data_.table, section.described)},
            {"example", example},
            {"first_figure", std::move(first)},
            {"more", others.empty() ? "" : count_text(std::ssize(others), "more plot")},
            {"other_figures", std::move(others)}};
  }

  const PlotData& data_;
  const PageText& text_;
  std::set<PlotKey> undrawn_;
  Plotter plotter_;
};

Json oddest_part(const Explanation& explanation) {
  Json lists = Json::array();
  for (const auto& [title, positions, rest] : oddest_rows(explanation)) {
    Json rows = Json::array();
    for (const std::size_t position : positions) {
      const Outlier& outlier = explanation.outliers[position];
      rows.push_back({{"position", position},
                      {"row", row_phrase(explanation.table, outlier)},
                      {"text", outlier.reason.text}});
    }
    lists.push_back({{"title", title}, {"rows", rows}, {"rest", rest}});
  }
  return lists;
}

}  // namespace

std::string render_page(const PlotData& plots, const PageText& text) {
  return fill_template(assets::page_html, PageBuilder(plots, text).build());
}

std::string to_html(const Explanation& explanation, const PageOptions& options,
                    const SparseEdge& edge) {
  const PlotData data = PlotData::of(explanation, edge, options.group_titles);
  std::vector usual_opening{outliers_sentence(explanation), episodes_sentence(explanation),
                            groups_sentence(explanation), unexplained_sentence(explanation)};
  std::erase(usual_opening, "");
  PageText text;
  text.title = options.title;
  text.opening = options.opening.empty() ? usual_opening : options.opening;
  text.columns = columns_sentence(explanation, 100);
  text.headline.text = explanation.headline;
  text.headline.rule = explanation.headline_rule;
  text.method_figures = method_figures(explanation, data.sections);
  text.oddest = oddest_part(explanation);
  text.oddest_first = flagged_positions(explanation);
  text.episodes = episodes_part(explanation);
  if (explanation.changes)
    text.as_a_whole = {{"lead", as_a_whole_lead},
                       {"lines", change_lines(*explanation.changes, 12)}};
  return render_page(data, text);
}

}  // namespace lpexplain
