// The summary and the page: counts, and the oddest rows.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/category_coder.hpp"
#include "data/row_cells.hpp"
#include "data/rule_text.hpp"
#include "lpexplain/assign_report.hpp"
#include "lpexplain/output.hpp"
#include "model/calibration.hpp"
#include "report/page_parts.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

bool is_odder(const Assignment& a, const Assignment& b) {
  return a.score != b.score ? a.score > b.score : a.row < b.row;
}

/// An assignment's pairs count among the model's features, which are all the columns that it has.
ColumnPair model_columns(FeaturePair pair) { return {pair.first, pair.second}; }

std::optional<ColumnPair> model_columns(std::optional<FeaturePair> pair) {
  return pair ? std::optional(model_columns(*pair)) : std::nullopt;
}

bool has_values(const Matrix<double>& values, std::span<const CategoryCells> categories,
                ColumnNumber column) {
  for (std::size_t row = 0; row < values.rows(); ++row) {
    if (has_value(values, categories, row, column)) return true;
  }
  return false;
}

/// The counts in a group's reason are of the model's table, and would be taken for this one's.
std::string known_reason(const ExplanationModel& model, std::size_t index) {
  const KnownGroup& group = model.groups[index];
  const TableInfo names{.features = model.features, .categories = model.categories};
  return fmt::format("Like {} when the model was made: {}",
                     count_text(static_cast<std::int64_t>(group.size), "row"),
                     group.rule.empty() ? group.reason : spell_rule(group.rule, names).text);
}

}  // namespace

AssignmentReport::AssignmentReport(const ExplanationModel& model, TableInfo table)
    : model_(model), table_(std::move(table)), known_(model.groups.size()) {
  table_.features = model.features;
  table_.categories = model.categories;
  empty_columns_ = count_to<ColumnNumber>(table_.described_number());
  std::erase_if(empty_columns_, [&](ColumnNumber column) {
    return !has_values(model.ordinary_values, model.ordinary_categories, column);
  });
}

void AssignmentReport::add(const AssignedRows& assigned) {
  std::erase_if(empty_columns_, [&](ColumnNumber column) {
    return has_values(assigned.values, assigned.categories, column);
  });
  // One table in a hundred would have such a row.
  const double beyond_chance = 0.01 / static_cast<double>(std::max<RowNumber>(table_.rows, 1000));
  for (std::size_t k = 0; k < assigned.rows.size(); ++k) {
    const Assignment& row = assigned.rows[k];
    if (row.status == RowStatus::ordinary) {
      ++ordinary_;
      continue;
    }
    if (row.status == RowStatus::not_judged) {
      not_judged_ += std::ranges::binary_search(table_.empty_rows, row.row) ? 0 : 1;
      continue;
    }
    if (row.status == RowStatus::novel) {
      if (!row.reason.columns.empty()) ++new_by_column_[row.reason.columns[0]];
      far_beyond_chance_ += row.chance < beyond_chance ? 1 : 0;
    }
    auto& [count, oddest] = row.status == RowStatus::known ? known_.at(row.group) : new_;
    ++count;
    if (oddest.size() == most_rows_shown && !is_odder(row, oddest.front().assignment)) continue;
    const std::span<const double> values = assigned.values.row(k);
    oddest.push_back({row, {values.begin(), values.end()}});
    for (const CategoryCells& cells : assigned.categories)
      oddest.back().cells.emplace_back(cells.text(k));
    std::ranges::push_heap(oddest, is_odder, &OddRow::assignment);
    if (oddest.size() > most_rows_shown) {
      std::ranges::pop_heap(oddest, is_odder, &OddRow::assignment);
      oddest.pop_back();
    }
  }
}

std::int64_t AssignmentReport::known_count() const {
  std::int64_t count = 0;
  for (const Pile& pile : known_) count += pile.count;
  return count;
}

std::string AssignmentReport::new_rows_sentence() const {
  const std::int64_t judged = ordinary_ + new_.count;
  const std::size_t seen = model_.ordinary_values.rows();
  const Share by_chance{
      static_cast<std::size_t>(model_.chance_level() * static_cast<double>(seen + 1)), seen};
  const bool too_many = is_crowd(
      {static_cast<std::size_t>(new_.count), static_cast<std::size_t>(judged)}, by_chance, 1);
  const std::string share =
      fmt::format("The new ones are {} of the rows in no group", percent_text(new_.count, judged));
  const std::string level = fmt::format("about {:.1f}%", 100 * model_.chance_level());
  if (too_many) return fmt::format("{}: more than chance, which gives {}.", share, level);
  if (far_beyond_chance_ == 0)
    return fmt::format("{}. Chance gives {}, and can explain them.", share, level);
  return fmt::format("{}. Chance gives {}, but {} far odder than it allows.", share, level,
                     far_beyond_chance_ == 1 ? "1 is" : count_text(far_beyond_chance_) + " are");
}

std::vector<std::string> AssignmentReport::opening() const {
  const std::int64_t rows = ordinary_ + known_count() + new_.count + not_judged_;
  std::vector sentences{fmt::format("{}: {} ordinary, {} in known groups, {} odd in a new way.",
                                    count_text(rows, "row"), count_text(ordinary_),
                                    count_text(known_count()), count_text(new_.count))};
  if (not_judged_ > 0) {
    sentences.push_back(
        fmt::format("Too many values are missing to judge {}.", count_text(not_judged_, "row")));
  }
  if (rows > 0 && !empty_columns_.empty()) {
    const std::vector<std::string> names = table_.names_of(empty_columns_);
    sentences.push_back(fmt::format("No row has a value in {}.", first_few(names, 8)));
  }
  if (new_.count > 0) sentences.push_back(new_rows_sentence());
  return sentences;
}

std::vector<ColumnNumber> AssignmentReport::common_new_columns() const {
  constexpr std::size_t most_columns = 5;
  std::vector<ColumnNumber> columns;
  for (const auto& [column, count] : new_by_column_) {
    if (10 * count >= new_.count) columns.push_back(column);
  }
  std::ranges::stable_sort(columns, {},
                           [&](ColumnNumber column) { return -new_by_column_.at(column); });
  columns.resize(std::min(columns.size(), most_columns));
  return columns;
}

std::string AssignmentReport::summary() const {
  std::vector<std::string> lines = opening();
  for (const auto& [level, text] : table_.notes) {
    const bool warning = level == Note::Level::warning;
    lines.insert(warning ? lines.begin() : lines.end(), (warning ? "Warning: " : "Note: ") + text);
  }
  const auto add_pile = [&](const std::string& title, const Pile& pile) {
    const Assignment& oddest =
        std::ranges::min_element(pile.oddest, is_odder, &OddRow::assignment)->assignment;
    lines.insert(lines.end(),
                 {"", fmt::format("{}: {}", title, count_text(pile.count, "row")),
                  fmt::format("  Oddest: {}: {}", row_phrase(table_, oddest), oddest.reason.text)});
  };
  for (std::size_t g = 0; g < known_.size(); ++g) {
    if (known_[g].count == 0) continue;
    add_pile(fmt::format("Group {}", g + 1), known_[g]);
    lines.insert(lines.end() - 1, "  " + known_reason(model_, g));
  }
  if (new_.count > 0) add_pile("New", new_);
  for (const ColumnNumber column : common_new_columns()) {
    lines.insert(lines.end() - 1,
                 fmt::format("  {} of them in {}", count_text(new_by_column_.at(column)),
                             table_.name_of(column)));
  }
  std::string text;
  for (const std::string& line : lines) text += terminal_text(line) + '\n';
  return text;
}

std::string AssignmentReport::html(std::string title) const {
  std::vector<Section> sections;
  std::map<RowNumber, std::pair<const OddRow*, std::size_t>> shown;  // With each one's section.
  const auto add_section = [&](Section section, const Pile& pile, const auto& belongs) {
    const std::size_t before = shown.size();
    for (const OddRow& odd : pile.oddest) {
      if (belongs(odd.assignment)) shown.try_emplace(odd.assignment.row, &odd, sections.size());
    }
    section.clear = true;
    if (shown.size() > before) sections.push_back(std::move(section));
  };
  const auto any_row = [](const Assignment& /*row*/) { return true; };
  for (std::size_t g = 0; g < known_.size(); ++g) {
    Section section{fmt::format("Group {}", g + 1), {.text = known_reason(model_, g)}};
    for (const KnownPlot& plot : model_.groups[g].plots)
      section.plots.push_back(model_columns(plot.features));
    add_section(std::move(section), known_[g], any_row);
  }
  for (const ColumnNumber column : common_new_columns()) {
    const auto belongs = [&](const Assignment& row) {
      return !row.reason.columns.empty() && row.reason.columns[0] == column;
    };
    Section section{"New: " + table_.name_of(column),
                    {.text = "Odd in this column, in no known way. Rows on the rim of the ordinary "
                             "ones may be so by chance"}};
    for (const OddRow& odd : new_.oddest) {
      if (!table_.is_category(column) && belongs(odd.assignment) && odd.assignment.best_pair)
        section.plots = {model_columns(*odd.assignment.best_pair)};
    }
    add_section(std::move(section), new_, belongs);
  }
  add_section(
      {"New: scattered", {.text = "Odd in no known way, and in no column that many of them share"}},
      new_, any_row);

  Matrix<double> values(shown.size(), model_.features.size());
  std::vector<CategoryCells> categories;
  for (std::size_t k = 0; k < model_.categories.size(); ++k) {
    CategoryCoder coder;
    for (const auto& [number, entry] : shown) coder.add(entry.first->cells[k]);
    categories.push_back(std::move(coder).finish());
  }
  PlotData data{.table = table_,
                .values = values,
                .ordinary = model_.ordinary_values,
                .categories = categories,
                .ordinary_categories = model_.ordinary_categories,
                .ordinary_count = static_cast<RowNumber>(model_.ordinary_values.rows()),
                .sections = std::move(sections)};
  for (const auto& [number, entry] : shown) {
    const auto& [odd, section] = entry;
    const Assignment& row = odd->assignment;
    std::ranges::copy(odd->values, values.row(data.rows.size()).begin());
    data.add({row, section, model_columns(row.best_pair), model_columns(row.shown_pair)});
  }

  PageText text{std::move(title), opening()};
  text.opening.emplace_back("The ordinary rows in the plots are the model's.");
  if (std::ssize(shown) < known_count() + new_.count) {
    text.opening.push_back(fmt::format("Of each kind, only the {} oddest rows are shown.",
                                       count_text(most_rows_shown)));
  }
  text.columns =
      count_text(static_cast<std::int64_t>(table_.described_number()), "column") + " searched.";
  return render_page(data, text);
}

}  // namespace lpexplain
