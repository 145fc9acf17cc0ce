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
#include "tasks/explain/members.hpp"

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
Json reason_part(const Explanation& explanation, std::string_view text,
                 const std::optional<Rule>& rule, std::size_t size) {
  const std::size_t at = rule ? text.rfind(": " + rule->text) : std::string_view::npos;
  if (!rule || at == std::string_view::npos) return {{"lead", text}, {"rule", nullptr}};
  const auto share = [](std::int64_t part, std::int64_t whole) {
    return Json{{"percent", percent_text(part, whole)},
                {"count", fmt::format("{} of {}", count_text(part), count_text(whole))}};
  };
  const RowNumber ordinary = explanation.table.rows - std::ssize(explanation.outliers);
  return {{"lead", text.substr(0, at)},
          {"rule",
           {{"text", rule->text},
            {"rest", text.substr(at + 2 + rule->text.size())},
            {"own", share(rule->matches, static_cast<std::int64_t>(size))},
            {"ordinary", share(rule->ordinary_matches, ordinary)},
            {"pandas", rule->pandas},
            {"sql", rule->sql}}}};
}

class PageBuilder {
 public:
  PageBuilder(const Explanation& explanation, const PageOptions& options, const SparseEdge& edge)
      : explanation_(explanation),
        options_(options),
        titles_(options.group_titles),
        undrawn_(plots_to_draw(explanation)),
        plotter_(explanation, edge, dots_for_each(undrawn_.size())) {
    while (titles_.size() < explanation.groups.size()) {
      titles_.push_back(fmt::format("Group {}", titles_.size() + 1));
    }
  }

  Json build() {
    Json page = top();
    if (explanation_.outliers.empty()) return page;
    const auto members = members_by_group(explanation_);
    Json shown = Json::array(), unclear = Json::array();
    for (std::size_t k = 0; k < members.size(); ++k) {
      (explanation_.groups[k].clear == false ? unclear : shown).push_back(group(k, members[k]));
    }
    Json spare = Json::array();
    while (!undrawn_.empty()) spare.push_back(figure(*undrawn_.begin()));

    Json& body = page["body"];
    body["has_contents"] = shown.size() > 2;
    body["groups"] = std::move(shown);
    body["unclear_count"] = unclear.empty() ? "" : count_text(std::ssize(unclear), "group");
    body["unclear_groups"] = std::move(unclear);
    body["spare_figures"] = std::move(spare);
    body["timeline"] = timeline_part(explanation_, titles_);
    body["method"] = method_figures(explanation_, titles_);
    body["rows_json"] = script_json(page_rows(explanation_, titles_, plotter_.layout()));
    body["script"] = assets::page_js;
    return page;
  }

 private:
  [[nodiscard]] Json top() const {
    std::vector<std::string> opening = options_.opening;
    if (opening.empty()) opening = {outliers_sentence(explanation_), groups_sentence(explanation_)};
    Json details = notes_of(explanation_.table, Note::Level::info);
    const std::string columns = columns_sentence(explanation_, 100);
    if (!columns.empty()) details.insert(details.begin(), columns);
    return {
        {"title", options_.title},
        {"style", std::string(assets::page_css).append(assets::plot_css)},
        {"view_box", fmt::format("0 0 {} {}", canvas::width, canvas::height)},
        {"warnings", notes_of(explanation_.table, Note::Level::warning)},
        {"opening", opening},
        {"details", details},
        {"headline", explanation_.headline.empty()
                         ? Json()
                         : reason_part(explanation_, explanation_.headline,
                                       explanation_.headline_rule, explanation_.outliers.size())}};
  }

  Json figure(PlotKey key) {
    undrawn_.erase(key);
    DrawnPlot plot = plotter_.draw(key, titles_[key.group]);
    return {{"name", plot_name(explanation_, key)},
            {"description", titles_[key.group] + ": " + pair_phrase(explanation_, key.pair)},
            {"drawing", std::move(plot.drawing)},
            {"caveat", plot.caveat}};
  }

  Json group(std::size_t index, const std::vector<std::size_t>& members) {
    const Group& group = explanation_.groups[index];
    Json first, others = Json::array(), example;
    for (const Plot& plot : group.plots) {
      (first.is_null() ? first : others.emplace_back()) = figure({index, plot.features});
    }
    if (group.clear == true && !group.plots.empty() && !members.empty()) {
      const std::size_t typical = typical_member(explanation_, group, members);
      example = {{"position", typical},
                 {"row", row_phrase(explanation_, explanation_.outliers[typical])},
                 {"text", explanation_.outliers[typical].reason.text}};
    }
    return {{"index", index},
            {"id", index + 1},
            {"title", titles_[index]},
            {"size", count_text(std::ssize(members), "row")},
            {"reason", reason_part(explanation_, group.reason.text, group.reason.rule, group.size)},
            {"example", example},
            {"first_figure", std::move(first)},
            {"more", others.empty() ? "" : count_text(std::ssize(others), "more plot")},
            {"other_figures", std::move(others)}};
  }

  const Explanation& explanation_;
  const PageOptions& options_;
  std::vector<std::string> titles_;
  std::set<PlotKey> undrawn_;
  Plotter plotter_;
};

mustache::data partial_from(std::string_view text) {
  return mustache::partial([text] { return std::string(text); });
}

}  // namespace

std::string to_html(const Explanation& explanation, const PageOptions& options,
                    const SparseEdge& edge) {
  mustache::data data = template_data(PageBuilder(explanation, options, edge).build());
  data.set("figure", partial_from(assets::figure_html));
  data.set("group", partial_from(assets::group_html));
  data.set("method_figures", partial_from(assets::method_html));
  mustache::mustache page{std::string(assets::page_html)};
  page.set_custom_escape(html_text);
  std::string html = page.render(data);
  if (!page.is_valid()) throw std::logic_error("the page template: " + page.error_message());
  return html;
}

}  // namespace lpexplain
