#include "data/set_aside_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/set_aside_region.hpp"

namespace lpexplain {
namespace {

/// The outliers are read anyway, but each other row may cost a block of the file.
constexpr std::size_t most_probed_outliers = 2048, most_probed_others = 128;
constexpr std::size_t most_scanned_columns = 3;
/// Of all rows, and of those probed, which may be off by as much as the difference.
constexpr double least_lead = 0.5, least_probed_lead = 0.4;
/// How often a table whose outliers were picked at random may get a note.
constexpr double false_note_chance = 1e-3;

/// A table whose pass for details also fills in `cells`.
class ProbedTable final : public Table {
 public:
  ProbedTable(const Table& table, const SetAsideSource& source, SetAsideCells& cells)
      : table_(table), source_(source), cells_(cells) {}

  [[nodiscard]] const TableInfo& info() const override { return table_.info(); }

  void scan(const Context& context, std::span<const std::size_t> features,
            const Visitor& visit) const override {
    table_.scan(context, features, visit);
  }

  [[nodiscard]] RowDetails details(const Context& context,
                                   std::span<const RowNumber> rows) const override {
    std::vector<RowNumber> all;
    std::ranges::set_union(rows, cells_.rows, std::back_inserter(all));
    RowDetails details = source_.details_and_cells(context, all, cells_);
    if (all.size() == rows.size()) return details;

    std::vector<std::size_t> asked(rows.size());
    std::ranges::transform(rows, asked.begin(),
                           [&](RowNumber row) { return position_in(all, row); });
    details.labels = pick_items(details.labels, asked);
    for (CategoryCells& cells : details.categories) cells = pick_cells(cells, asked);
    if (!details.described.codes.empty()) details.described = pick_cells(details.described, asked);
    return details;
  }

 private:
  const Table& table_;
  const SetAsideSource& source_;
  SetAsideCells& cells_;
};

std::vector<RowNumber> rows_to_probe(const std::vector<RowNumber>& outliers,
                                     const RowSample& sample) {
  std::vector<RowNumber> rows = thinned(outliers, most_probed_outliers);
  std::copy_n(sample.ordinary_rows.begin(),
              std::min(sample.ordinary_rows.size(), most_probed_others), std::back_inserter(rows));
  return sorted_distinct(std::move(rows));
}

RegionCounts count_all_rows(const SetAsideSource& source, std::size_t column,
                            const CellRegion& region, const std::vector<RowNumber>& outliers,
                            const Context& context) {
  RegionCounts counts;
  auto next = outliers.begin();
  source.scan_set_aside(context, column, [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const bool is_outlier =
          next != outliers.end() && *next == batch.first_row + static_cast<RowNumber>(row);
      if (is_outlier) ++next;
      counts.add(is_outlier, batch.columns.empty()
                                 ? region.holds(NAN, batch.categories[0].text(row))
                                 : region.holds(batch.columns[0][row], {}));
    }
  });
  return counts;
}

std::string region_text(const SetAsideColumn& column, const CellRegion& region) {
  const auto number = [&](double value) {
    return column.epoch ? time_text(std::round(column.epoch->seconds(value))) : number_text(value);
  };
  if (region.values.empty()) {
    return region.low == region.high
               ? number(region.low)
               : fmt::format("from {} to {}", number(region.low), number(region.high));
  }
  std::vector<std::string> texts;
  for (const auto& [value, word] : region.values)
    texts.push_back(!word.empty() ? word : std::isnan(value) ? "missing" : number(value));
  return fmt::format("{}", fmt::join(texts, " or "));
}

Note set_aside_note(const SetAsideColumn& column, const CellRegion& region,
                    const RegionCounts& counts) {
  const std::string& name = column.typed.name;
  const bool is_id = column.typed.type == ColumnType::id;
  const bool only_order = is_id && column.rising;
  return {
      column.rising ? Note::Level::info : Note::Level::warning,
      fmt::format("Column \"{}\" is skipped ({}), yet it sets the outliers apart: it is {} in {} "
                  "of the {} and in {} of the {}. {}--{} {} would use it.",
                  name, column.typed.skip_reason, region_text(column, region),
                  count_text(counts.outliers_within), count_text(counts.outliers, "outlier"),
                  count_text(counts.others_within), count_text(counts.others, "other row"),
                  only_order ? "It rises row by row, so that may be just how the table is "
                               "sorted. "
                             : "",
                  is_id && !region.values.empty() ? "category" : "number",
                  name.find(' ') == std::string::npos ? name : '"' + name + '"')};
}

/// As in a table that is sorted by its label, or made of two.
bool fill_an_end(const std::vector<RowNumber>& outliers, RowNumber rows) {
  return outliers.back() + 1 == std::ssize(outliers) ||
         outliers.front() == rows - std::ssize(outliers);
}

std::vector<Note> set_aside_notes(const SetAsideSource& source, const SetAsideCells& cells,
                                  const std::vector<RowNumber>& outliers, RowNumber rows,
                                  const Context& context) {
  const std::span<const SetAsideColumn> columns = source.set_aside();
  const double least_surprise = std::log(static_cast<double>(columns.size()) / false_note_chance);
  const auto sets_apart = [&](const RegionCounts& counts, double lead) {
    return counts.lead() >= lead && counts.surprise() >= least_surprise;
  };
  std::vector<bool> is_outlier;
  for (const RowNumber row : cells.rows)
    is_outlier.push_back(std::ranges::binary_search(outliers, row));

  // Rising columns all tell the same story, and a date tells it best.
  const auto rising_date = std::ranges::find_if(columns, [](const SetAsideColumn& column) {
    return column.rising && column.typed.type == ColumnType::time;
  });
  const auto in_order = rising_date != columns.end() || fill_an_end(outliers, rows)
                            ? rising_date
                            : std::ranges::find_if(columns, &SetAsideColumn::rising);

  std::vector<std::pair<std::size_t, CountedRegion>> suspects;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (columns[k].rising && std::cmp_not_equal(k, in_order - columns.begin())) continue;
    CountedRegion found = find_region(cells.columns[k], is_outlier);
    if (sets_apart(found.counts, least_probed_lead)) suspects.emplace_back(k, std::move(found));
  }
  std::ranges::stable_sort(suspects, {},
                           [](const auto& each) { return -each.second.counts.lead(); });
  suspects.resize(std::min(suspects.size(), most_scanned_columns));

  std::vector<Note> notes;
  for (const auto& [column, found] : suspects) {
    const RegionCounts counts = count_all_rows(source, column, found.region, outliers, context);
    if (sets_apart(counts, least_lead))
      notes.push_back(set_aside_note(columns[column], found.region, counts));
  }
  return notes;
}

}  // namespace

CheckedDetails add_checked_details(const Table& table, const std::vector<RowNumber>& outliers,
                                   RowSample& sample, const Context& context) {
  const auto* const source = dynamic_cast<const SetAsideSource*>(&table);
  if (source == nullptr || source->set_aside().empty() || outliers.empty())
    return {add_details(table, outliers, sample, context)};
  SetAsideCells cells{rows_to_probe(outliers, sample)};
  RowDetails details = add_details(ProbedTable(table, *source, cells), outliers, sample, context);
  return {std::move(details),
          set_aside_notes(*source, cells, outliers, table.info().rows, context)};
}

}  // namespace lpexplain
