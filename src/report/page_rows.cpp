#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/lists.hpp"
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
constexpr std::size_t most_category_bytes = 200'000;
constexpr std::size_t widest_category_value = 80;
constexpr std::size_t most_own_columns = 5;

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

/// The columns that a row carries if there is room. Categories lead while their words are few.
std::vector<ColumnNumber> spare_columns(const PlotData& data) {
  const std::size_t features = data.table.features.size();
  std::vector<ColumnNumber> columns;
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < data.categories.size(); ++k) {
    std::size_t more = 0;
    for (const std::string& value : data.categories[k].values) more += value.size() + 12;
    if (bytes + more > most_category_bytes) continue;
    bytes += more;
    columns.push_back(features + k);
  }
  for (ColumnNumber column = 0; column < features; ++column) columns.push_back(column);
  return columns;
}

/// For each section, the columns of its pictures.
std::vector<std::set<ColumnNumber>> pictured_columns(const PlotData& data) {
  std::vector<std::set<ColumnNumber>> columns(data.sections.size());
  for (const PlotKey& key : data.plots_to_draw())
    columns[key.section].insert({key.pair.first, key.pair.second});
  for (std::size_t k = 0; k < columns.size(); ++k) {
    for (const PictureView& view : data.sections[k].cause_views)
      columns[k].insert(view.columns.begin(), view.columns.end());
  }
  return columns;
}

/// For each group, the table's columns that its rows carry: all if there is room, and always those
/// of its pictures.
std::vector<std::vector<ColumnNumber>> carried_columns(const PlotData& data) {
  const std::size_t room = most_cells / std::max<std::size_t>(data.rows.size(), 1);
  const std::vector<ColumnNumber> spare = spare_columns(data);
  std::vector<std::vector<ColumnNumber>> carried;
  for (std::set<ColumnNumber>& columns : pictured_columns(data)) {
    for (std::size_t k = 0; k < spare.size() && columns.size() < room; ++k)
      columns.insert(spare[k]);
    carried.emplace_back(columns.begin(), columns.end());
  }
  return carried;
}

/// Whether its group's first picture shows what is odd about a row.
bool is_like_its_group(const PlotData& data, const ShownRow& row) {
  const Section& section = data.sections[row.section];
  const std::vector<ColumnNumber>& own = row.outlier.reason.columns;
  return !section.cause_views.empty() && !own.empty() &&
         std::ranges::all_of(
             own, [&](ColumnNumber column) { return contains(section.cause.columns, column); });
}

/// The pair in which the script plots a row, if not in its group's picture.
std::optional<ColumnPair> own_pair(const PlotData& data, const ShownRow& row) {
  return is_like_its_group(data, row) ? std::nullopt : row.best;
}

struct PageColumn {
  std::optional<UsualRange> usual;
  const ColumnLayout* layout = nullptr;  ///< Null if no picture has it.
  std::set<std::int32_t> codes;          ///< Of a category: those that some row carries.
};

std::string value_text(double value, const PageColumn& column, bool precise) {
  if (std::isnan(value)) return {};
  if (!column.usual) return number_text(value);
  const double spread = column.usual->high - column.usual->low;
  return number_text(round_to_digits(value, digits_against(value, spread, precise ? 8 : 4)));
}

/// For each of `codes`, its text and the share of ordinary rows that have it.
Json category_levels(const CategoryCells& cells, const CategoryCells& ordinary,
                     const std::set<std::int32_t>& codes) {
  Json levels = Json::array();
  if (codes.empty()) return levels;
  std::vector<std::int64_t> counts(ordinary.values.size() + 1);
  for (const std::int32_t code : ordinary.codes) ++counts[code + 1];
  std::unordered_map<std::string_view, std::int64_t> by_text;
  for (std::size_t k = 0; k < ordinary.values.size(); ++k)
    by_text[ordinary.values[k]] = counts[k + 1];
  for (const std::int32_t code : codes) {
    const std::string& text = cells.values[code];
    levels.push_back({code, terminal_text(shorten_text(text, widest_category_value)),
                      percent_text(by_text[text], std::ssize(ordinary.codes))});
  }
  return levels;
}

/// In the order that `unpack` in page.js reads.
Json pack_row(const PlotData& data, std::size_t index, std::vector<ColumnNumber> carried,
              std::span<PageColumn> columns, bool precise, PhraseBook& book) {
  const ShownRow& row = data.rows[index];
  const Outlier& outlier = row.outlier;
  std::vector<ColumnNumber> best, own = outlier.reason.columns;
  if (const auto pair = own_pair(data, row)) best = {pair->first, pair->second};
  std::erase_if(own, [&](ColumnNumber column) { return column >= columns.size(); });
  own.resize(std::min(own.size(), most_own_columns));
  for (const std::vector<ColumnNumber>* extra : {&best, &own}) {
    for (const ColumnNumber column : *extra) {
      if (!contains(carried, column)) carried.push_back(column);
    }
  }
  std::string values, positions;
  for (const ColumnNumber column : carried) {
    if (!data.table.is_category(column)) {
      values += value_text(data.values(index, column), columns[column], precise);
    } else if (const std::int32_t code =
                   data.categories[column - data.table.features.size()].codes[index];
               code != CategoryCells::missing) {
      values += std::to_string(code);
      columns[column].codes.insert(code);
    }
    values += ' ';
    const ColumnLayout* layout = columns[column].layout;
    append_position(positions, layout != nullptr ? layout->outliers[index] : NAN);
  }
  const auto thousandths = [](std::optional<double> share) {
    return share ? Json(std::lround(*share * 1000)) : Json();
  };
  return {outlier.row,
          outlier.label.id,
          outlier.label.line.value_or(0),
          row_time_text(data.table, outlier.label.time),
          row.section,
          outlier.clear ? Json(*outlier.clear ? 1 : 0) : Json(),
          thousandths(outlier.score),
          thousandths(outlier.rarity),
          is_like_its_group(data, row) ? 1 : 0,
          best,
          own,
          book.add(outlier.reason.text),
          values,
          positions};
}

}  // namespace

Json page_rows(const PlotData& data, Layout& layout) {
  const std::size_t features = data.table.features.size();
  std::vector<PageColumn> columns(features + data.categories.size());
  Json column_list = Json::array();
  for (ColumnNumber column = 0; column < columns.size(); ++column) {
    const auto usual = column < features ? layout.usual_range(column) : std::nullopt;
    columns[column].usual = usual;
    column_list.push_back({{"name", terminal_text(data.table.name_of(column))},
                           {"usual", usual ? Json{usual->low, usual->high} : Json()}});
  }
  for (const std::set<ColumnNumber>& pictured : pictured_columns(data)) {
    for (const ColumnNumber column : pictured) {
      if (column < features) columns[column].layout = &layout[column];
    }
  }

  // With these, the script can put together any row's own plot.
  std::set<ColumnNumber> plotted;
  for (const ShownRow& row : data.rows) {
    if (const auto pair = own_pair(data, row)) plotted.insert({pair->first, pair->second});
  }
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
  for (std::size_t k = 0; k < data.categories.size(); ++k) {
    column_list[features + k]["levels"] = category_levels(
        data.categories[k], data.ordinary_categories[k], columns[features + k].codes);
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
