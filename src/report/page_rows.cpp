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
std::vector<std::vector<std::size_t>> carried_columns(const Explanation& explanation) {
  const std::size_t room =
      std::min(explanation.table.features.size(),
               most_cells / std::max<std::size_t>(explanation.outliers.size(), 1));
  std::vector<std::set<std::size_t>> chosen(explanation.groups.size());
  for (const PlotKey& key : plots_to_draw(explanation)) {
    chosen[key.group].insert({explanation.feature_columns[key.pair.first],
                              explanation.feature_columns[key.pair.second]});
  }
  std::vector<std::vector<std::size_t>> carried;
  for (std::set<std::size_t>& columns : chosen) {
    for (std::size_t column = 0; columns.size() < room; ++column) columns.insert(column);
    carried.emplace_back(columns.begin(), columns.end());
  }
  return carried;
}

/// The features of any plot, and of any row's own.
std::set<std::size_t> plotted_features(const Explanation& explanation) {
  std::set<std::size_t> features;
  for (const PlotKey& key : plots_to_draw(explanation))
    features.insert({key.pair.first, key.pair.second});
  for (const Outlier& outlier : explanation.outliers) {
    if (outlier.best_pair) features.insert({outlier.best_pair->first, outlier.best_pair->second});
  }
  return features;
}

struct PageColumn {
  std::optional<UsualRange> usual;
  const FeatureLayout* layout = nullptr;  ///< Null if no plot has it.
};

std::string value_text(double value, const PageColumn& column, bool precise) {
  if (std::isnan(value)) return {};
  if (!column.usual) return number_text(value);
  const double spread = column.usual->high - column.usual->low;
  return number_text(round_to_digits(value, digits_against(value, spread, precise ? 8 : 4)));
}

/// In the order that `unpack` in page.js reads.
Json pack_row(const Explanation& explanation, std::size_t index, std::vector<std::size_t> carried,
              std::span<const PageColumn> columns, bool precise, PhraseBook& book) {
  const Outlier& outlier = explanation.outliers[index];
  Json best = Json::array();
  if (outlier.best_pair) {
    for (const std::size_t feature : {outlier.best_pair->first, outlier.best_pair->second}) {
      const std::size_t column = explanation.feature_columns[feature];
      best.push_back(column);
      if (std::ranges::find(carried, column) == carried.end()) carried.push_back(column);
    }
  }
  std::string values, positions;
  for (const std::size_t column : carried) {
    const FeatureLayout* layout = columns[column].layout;
    values += value_text(explanation.outlier_values(index, column), columns[column], precise) + ' ';
    append_position(positions, layout != nullptr ? layout->outliers[index] : NAN);
  }
  const auto thousandths = [](std::optional<double> share) {
    return share ? Json(std::lround(*share * 1000)) : Json();
  };
  return {outlier.row,
          outlier.label.id,
          outlier.label.line.value_or(0),
          outlier.label.time ? time_text(*outlier.label.time) : "",
          outlier.group,
          outlier.clear ? Json(*outlier.clear ? 1 : 0) : Json(),
          thousandths(outlier.score),
          thousandths(outlier.rarity),
          best,
          book.add(outlier.reason.text),
          values,
          positions};
}

}  // namespace

Json page_rows(const Explanation& explanation, std::span<const std::string> group_titles,
               Layout& layout) {
  const std::vector<std::string>& names = explanation.table.features;
  RowDescriber describer(explanation.ordinary_values, names);
  std::vector<PageColumn> columns(names.size());
  Json column_list = Json::array();
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::optional<UsualRange> usual = describer.usual_range(column);
    columns[column].usual = usual;
    column_list.push_back({{"name", terminal_text(names[column])},
                           {"usual", usual ? Json{usual->low, usual->high} : Json()}});
  }

  // With these, the script can put together a plot of any pair.
  const std::set<std::size_t> plotted = plotted_features(explanation);
  const std::size_t sketch_rows =
      std::min({explanation.ordinary_values.rows(), most_sketch_rows,
                most_sketch_cells / std::max<std::size_t>(plotted.size(), 1)});
  for (const std::size_t feature : plotted) {
    const std::size_t column = explanation.feature_columns[feature];
    columns[column].layout = &layout[feature];
    std::string sample;
    for (std::size_t k = 0; k < sketch_rows; ++k)
      append_position(sample, layout[feature].ordinary[k]);
    column_list[column].update({{"across", layout.draw_axis_of(feature, Side::horizontal)},
                                {"up", layout.draw_axis_of(feature, Side::vertical)},
                                {"sample", sample}});
  }

  const std::vector<std::vector<std::size_t>> carried = carried_columns(explanation);
  const bool precise = explanation.outlier_values.cells().size() <= most_precise_cells;
  PhraseBook book;
  Json rows = Json::array();
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    rows.push_back(
        pack_row(explanation, k, carried[explanation.outliers[k].group], columns, precise, book));
  }
  return {{"frame", {canvas::left, canvas::right, canvas::top, canvas::bottom}},
          {"idName", explanation.table.id_column},
          {"precise", precise},
          {"ordinaryRows", explanation.table.rows - std::ssize(explanation.outliers)},
          {"columns", std::move(column_list)},
          {"groupTitles", group_titles},
          {"groupColumns", carried},
          {"phrases", book.phrases()},
          {"rows", std::move(rows)}};
}

}  // namespace lpexplain
