#include <fmt/core.h>

#include <algorithm>
#include <kainjow/mustache.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/assets.hpp"
#include "report/page_parts.hpp"
#include "report/plotter.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

namespace mustache = kainjow::mustache;

/// The more plots, the fewer dots each gets, so that the page stays small enough to send.
std::size_t dots_for_each(std::size_t plots) {
  return std::clamp<std::size_t>(36'000 / std::max<std::size_t>(plots, 1), 240, 2400);
}

/// Null and empty text switch a section off.
mustache::data template_data(const Json& value) {
  if (value.is_structured()) {
    mustache::data data(value.is_array() ? mustache::data::type::list
                                         : mustache::data::type::object);
    for (const auto& item : value.items()) {
      if (value.is_array()) {
        data.push_back(template_data(item.value()));
      } else {
        data.set(item.key(), template_data(item.value()));
      }
    }
    return data;
  }
  if (value.is_number()) return value.dump();
  if (value.is_string() && !value.get_ref<const std::string&>().empty())
    return value.get<std::string>();
  return value == true;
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

Json notes_of(const TableInfo& table, Note::Level level) {
  Json texts = Json::array();
  for (const Note& note : table.notes) {
    if (note.level == level) texts.push_back(note.text);
  }
  return texts;
}

/// A reason cut in three, so that the page can set off its rule.
Json reason_part(const PlotData& data, const Cause& cause, std::size_t size) {
  const std::string_view text = cause.text;
  const std::optional<Rule>& rule = cause.rule;
  const std::size_t at = rule ? text.rfind(": " + rule->text) : std::string_view::npos;
  if (!rule || at == std::string_view::npos) return {{"lead", text}, {"rule", nullptr}};
  const auto share = [](std::int64_t part, std::int64_t whole) {
    return Json{{"percent", percent_text(part, whole)},
                {"count", fmt::format("{} of {}", count_text(part), count_text(whole))}};
  };
  return {{"lead", text.substr(0, at)},
          {"rule",
           {{"text", rule->text},
            {"rest", text.substr(at + 2 + rule->text.size())},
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
    for (std::size_t k = 0; k < data_.sections.size(); ++k) {
      (data_.sections[k].clear == false ? unclear : shown).push_back(section(k));
    }
    Json spare = Json::array();
    while (!undrawn_.empty()) spare.push_back(figure(*undrawn_.begin()));

    Json& body = page["body"];
    body["has_contents"] = shown.size() > 2;
    body["groups"] = std::move(shown);
    body["unclear_count"] = unclear.empty() ? "" : count_text(std::ssize(unclear), "group");
    body["unclear_groups"] = std::move(unclear);
    body["spare_figures"] = std::move(spare);
    body["timeline"] = timeline_part(data_);
    body["method"] = text_.method_figures;
    body["rows_json"] = script_json(page_rows(data_, plotter_.layout()));
    body["script"] = assets::page_js;
    return page;
  }

 private:
  [[nodiscard]] Json top() const {
    Json details = notes_of(data_.table, Note::Level::info);
    if (!text_.columns.empty()) details.insert(details.begin(), text_.columns);
    const Cause& headline = text_.headline;
    return {{"title", text_.title},
            {"style", std::string(assets::page_css).append(assets::plot_css)},
            {"view_box", fmt::format("0 0 {} {}", canvas::width, canvas::height)},
            {"warnings", notes_of(data_.table, Note::Level::warning)},
            {"opening", text_.opening},
            {"details", details},
            {"headline",
             headline.text.empty() ? Json() : reason_part(data_, headline, data_.rows.size())}};
  }

  Json figure(PlotKey key) {
    undrawn_.erase(key);
    DrawnPlot plot = plotter_.draw(key);
    return {{"name", plot_name(key)},
            {"description",
             data_.sections[key.section].title + ": " + pair_phrase(data_.table, key.pair)},
            {"drawing", std::move(plot.drawing)},
            {"caveat", plot.caveat}};
  }

  Json section(std::size_t index) {
    const Section& section = data_.sections[index];
    Json first, others = Json::array(), example;
    for (const ColumnPair& pair : section.plots) {
      (first.is_null() ? first : others.emplace_back()) = figure({index, pair});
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

mustache::data partial_from(std::string_view text) {
  return mustache::partial([text] { return std::string(text); });
}

}  // namespace

std::string render_page(const PlotData& plots, const PageText& text) {
  mustache::data data = template_data(PageBuilder(plots, text).build());
  data.set("figure", partial_from(assets::figure_html));
  data.set("group", partial_from(assets::group_html));
  data.set("method_figures", partial_from(assets::method_html));
  mustache::mustache page{std::string(assets::page_html)};
  page.set_custom_escape(html_text);
  std::string html = page.render(data);
  if (!page.is_valid()) throw std::logic_error("the page template: " + page.error_message());
  return html;
}

std::string to_html(const Explanation& explanation, const PageOptions& options,
                    const SparseEdge& edge) {
  const PlotData data = PlotData::of(explanation, edge, options.group_titles);
  const std::vector usual_opening{outliers_sentence(explanation), groups_sentence(explanation)};
  return render_page(data, {options.title,
                            options.opening.empty() ? usual_opening : options.opening,
                            columns_sentence(explanation, 100),
                            {.text = explanation.headline, .rule = explanation.headline_rule},
                            method_figures(explanation, data.sections)});
}

}  // namespace lpexplain
