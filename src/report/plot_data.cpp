#include "report/plot_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "base/lists.hpp"
#include "data/predicate.hpp"
#include "data/rule_text.hpp"
#include "report/change_report.hpp"

namespace lpexplain {

std::vector<PictureView> Section::views() const {
  std::vector<PictureView> all = cause_views;
  for (const ColumnPair& pair : plots) {
    if (!contains(all, PictureView::of(pair))) all.push_back(PictureView::of(pair));
  }
  return all;
}

PlotData PlotData::of(const Explanation& explanation, const SparseEdge& edge,
                      std::span<const std::string> titles) {
  PlotData data{explanation.table,
                explanation.outlier_values,
                explanation.ordinary_values,
                explanation.outlier_categories,
                explanation.ordinary_categories,
                explanation.ordinary_rows,
                explanation.table.filled_rows() - std::ssize(explanation.outliers)};
  for (const auto& [pair, rows] : edge) data.edge[explanation.columns_of(pair)] = rows;
  for (const Group& group : explanation.groups) {
    const std::size_t index = data.sections.size();
    Section section{index < titles.size() ? titles[index] : fmt::format("Group {}", index + 1),
                    group.reason, group.clear};
    section.described = group.described;
    section.when = group_episodes_phrase(explanation, index);
    if (group.clear == true) section.cause_views = views_of(group.reason, explanation.table);
    for (const Plot& plot : group.plots)
      section.plots.push_back(explanation.columns_of(plot.features));
    for (const Selection& other : explanation.alternatives) {
      if (other.plots[index].empty()) continue;
      section.other_plots.push_back(explanation.columns_of(other.plots[index][0].features));
    }
    data.sections.push_back(std::move(section));
  }
  const auto columns = [&](std::optional<FeaturePair> pair) {
    return pair ? std::optional(explanation.columns_of(*pair)) : std::nullopt;
  };
  data.rows.reserve(explanation.outliers.size());
  for (const Outlier& outlier : explanation.outliers) {
    data.add({outlier, outlier.group, columns(outlier.best_pair), columns(outlier.shown_pair)});
  }
  return data;
}

void PlotData::add(ShownRow row) {
  sections[row.section].rows.push_back(rows.size());
  rows.push_back(row);
}

std::span<const EdgeRow> PlotData::edge_in(const PictureView& view) const {
  const auto found = edge.find(view.pair());
  return found != edge.end() && view.given.empty() ? found->second : std::span<const EdgeRow>();
}

std::set<PlotKey> PlotData::plots_to_draw() const {
  std::set<PlotKey> keys;
  for (std::size_t k = 0; k < sections.size(); ++k) {
    for (const PictureView& view : sections[k].views()) {
      if (view.kind == Picture::Kind::scatter && view.given.empty()) keys.insert({k, view.pair()});
    }
    for (const ColumnPair& pair : sections[k].other_plots) keys.insert({k, pair});
  }
  return keys;
}

std::size_t typical_member(const PlotData& data, const Section& section) {
  std::vector<std::size_t> members = section.rows;
  const auto outlier = [&](std::size_t k) -> const Outlier& { return data.rows[k].outlier; };
  const auto prefer = [&](const auto& wanted) {
    if (std::ranges::any_of(members, wanted)) std::erase_if(members, std::not_fn(wanted));
  };
  prefer([&](std::size_t k) { return outlier(k).clear == true; });
  if (!section.plots.empty())
    prefer([&](std::size_t k) { return data.rows[k].shown == section.plots[0]; });
  if (const std::optional<Rule>& rule = section.cause.rule) {
    const ColumnCopies values(data.values, data.categories, columns_in(rule->clauses));
    const std::vector<std::uint8_t> matches = match_rows(rule->clauses, values.views());
    prefer([&](std::size_t k) { return matches[k] != 0; });
    const std::string about = spell_term(rule->clauses[0][0], data.table) + " is ";
    prefer([&](std::size_t k) { return outlier(k).reason.text.find(about) != std::string::npos; });
  }
  prefer([&](std::size_t k) { return outlier(k).reason.kind == section.cause.kind; });
  const auto middle = members.begin() + std::ssize(members) / 2;
  std::ranges::nth_element(members, middle, {},
                           [&](std::size_t k) { return std::tuple(outlier(k).score, k); });
  return *middle;
}

}  // namespace lpexplain
