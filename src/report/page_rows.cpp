#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "report/page_parts.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

// These keep a page with 10,000 outliers under 5 MB, however wide the table.
constexpr std::size_t most_cells = 200'000;
constexpr std::size_t most_precise_cells = 80'000;
constexpr std::size_t most_sketch_cells = 50'000;
constexpr std::size_t most_sketch_rows = 3000;

/// Two letters from "]" on, for a position in 0 to 1 to ten bits; two spaces if there is none.
void append_position(std::string& letters, float position) {
  if (std::isnan(position)) {
    letters += "  ";
    return;
  }
  const long steps = std::lround(std::clamp(position, 0.0F, 1.0F) * 1023);
  letters += {static_cast<char>(']' + steps / 32), static_cast<char>(']' + steps % 32)};
}

/// Reasons repeat all but their values, so each is stored as a list of shared phrases.
class PhraseBook {
 public:
  Json add(std::string_view text) {
    Json numbers = Json::array();
    for (bool is_value = false; !text.empty(); is_value = !is_value) {
      const std::size_t found = text.find(is_value ? ", " : " is ");
      const std::size_t end =
          found == std::string_view::npos ? text.size() : found + (is_value ? 0 : 4);
      const auto [entry, is_new] = numbers_.try_emplace(text.substr(0, end), phrases_.size());
      if (is_new) phrases_.push_back(entry->first);
      numbers.push_back(entry->second);
      text.remove_prefix(end);
    }
    return numbers;
  }

  [[nodiscard]] const std::vector<std::string_view>& phrases() const { return phrases_; }

 private:
  std::unordered_map<std::string_view, std::size_t> numbers_;
  std::vector<std::string_view> phrases_;
};

/// For each group, the table's columns that its rows carry: all if there is room, and always those
/// of its plots.
std::vector<std::vector<std::size_t>> carried_columns(const PlotData& data) {
  const std::size_t room =
      std::min(data.table.features.size(), most_cells / std::max<std::size_t>(data.rows.size(), 1));
  std::vector<std::set<std::size_t>> chosen(data.sections.size());
  for (const PlotKey& key : data.plots_to_draw()) {
    chosen[key.section].insert({key.pair.first, key.pair.second});
  }
  std::vector<std::vector<std::size_t>> carried;
  for (std::set<std::size_t>& columns : chosen) {
    for (std::size_t column = 0; columns.size() < room; ++column) columns.insert(column);
    carried.emplace_back(columns.begin(), columns.end());
  }
  return carried;
}

/// The columns of any plot, and of any row's own.
std::set<std::size_t> plotted_columns(const PlotData& data) {
  std::set<std::size_t> columns;
  for (const PlotKey& key : data.plots_to_draw()) columns.insert({key.pair.first, key.pair.second});
  for (const ShownRow& row : data.rows) {
    if (row.best) columns.insert({row.best->first, row.best->second});
  }
  return columns;
}

struct PageColumn {
  std::optional<UsualRange> usual;
  const ColumnLayout* layout = nullptr;  ///< Null if no plot has it.
};

std::string value_text(double value, const PageColumn& column, bool precise) {
  if (std::isnan(value)) return {};
  if (!column.usual) return number_text(value);
  const double spread = column.usual->high - column.usual->low;
  return number_text(round_to_digits(value, digits_against(value, spread, precise ? 8 : 4)));
}

/// In the order that `unpack` in page.js reads.
Json pack_row(const PlotData& data, std::size_t index, std::vector<std::size_t> carried,
              std::span<const PageColumn> columns, bool precise, PhraseBook& book) {
  const auto& [outlier, section, best_pair, shown_pair] = data.rows[index];
  Json best = Json::array();
  if (best_pair) {
    for (const ColumnNumber column : {best_pair->first, best_pair->second}) {
      best.push_back(column);
      if (std::ranges::find(carried, column) == carried.end()) carried.push_back(column);
    }
  }
  std::string values, positions;
  for (const std::size_t column : carried) {
    const ColumnLayout* layout = columns[column].layout;
    values += value_text(data.values(index, column), columns[column], precise) + ' ';
    append_position(positions, layout != nullptr ? layout->outliers[index] : NAN);
  }
  const auto thousandths = [](std::optional<double> share) {
    return share ? Json(std::lround(*share * 1000)) : Json();
  };
  return {outlier.row,
          outlier.label.id,
          outlier.label.line.value_or(0),
          outlier.label.time ? time_text(*outlier.label.time) : "",
          section,
          outlier.clear ? Json(*outlier.clear ? 1 : 0) : Json(),
          thousandths(outlier.score),
          thousandths(outlier.rarity),
          best,
          book.add(outlier.reason.text),
          values,
          positions};
}

}  // namespace

Json page_rows(const PlotData& data, Layout& layout) {
  const std::vector<std::string>& names = data.table.features;
  RowDescriber describer(data.ordinary, names);
  std::vector<PageColumn> columns(names.size());
  Json column_list = Json::array();
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::optional<UsualRange> usual = describer.usual_range(column);
    columns[column].usual = usual;
    column_list.push_back({{"name", terminal_text(names[column])},
                           {"usual", usual ? Json{usual->low, usual->high} : Json()}});
  }

  // With these, the script can put together a plot of any pair.
  const std::set<std::size_t> plotted = plotted_columns(data);
  const std::size_t sketch_rows =
      std::min({data.ordinary.rows(), most_sketch_rows,
                most_sketch_cells / std::max<std::size_t>(plotted.size(), 1)});
  for (const ColumnNumber column : plotted) {
    columns[column].layout = &layout[column];
    std::string sample;
    for (std::size_t k = 0; k < sketch_rows; ++k)
      append_position(sample, layout[column].ordinary[k]);
    column_list[column].update({{"across", layout.draw_axis_of(column, Side::horizontal)},
                                {"up", layout.draw_axis_of(column, Side::vertical)},
                                {"sample", sample}});
  }

  const std::vector<std::vector<std::size_t>> carried = carried_columns(data);
  const bool precise = data.values.cells().size() <= most_precise_cells;
  PhraseBook book;
  Json rows = Json::array();
  for (std::size_t k = 0; k < data.rows.size(); ++k) {
    rows.push_back(pack_row(data, k, carried[data.rows[k].section], columns, precise, book));
  }
  Json titles = Json::array();
  for (const Section& section : data.sections) titles.push_back(section.title);
  return {{"frame", {canvas::left, canvas::right, canvas::top, canvas::bottom}},
          {"idName", data.table.id_column},
          {"precise", precise},
          {"ordinaryRows", data.ordinary_count},
          {"columns", std::move(column_list)},
          {"groupTitles", titles},
          {"groupColumns", carried},
          {"phrases", book.phrases()},
          {"rows", std::move(rows)}};
}

}  // namespace lpexplain
