#include "data/set_aside_check.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "base/lists.hpp"
#include "data/set_aside_aspect.hpp"

namespace lpexplain {
namespace {

/// The outliers are read anyway, but each other row may cost a block of the file.
constexpr std::size_t most_probed_outliers = 2048, most_probed_others = 128;
constexpr std::size_t most_scans = 3;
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

/// As in a table that is sorted by its label, or made of two.
bool fill_an_end(const std::vector<RowNumber>& outliers, RowNumber rows) {
  return outliers.back() + 1 == std::ssize(outliers) ||
         outliers.front() == rows - std::ssize(outliers);
}

/// Whether the row is in `rows`, which ascend, for rows that are asked about in order.
class Membership {
 public:
  explicit Membership(const std::vector<RowNumber>& rows) : left_(rows) {}

  bool operator()(RowNumber row) {
    const bool found = !left_.empty() && left_.front() == row;
    if (found) left_ = left_.subspan(1);
    return found;
  }

 private:
  std::span<const RowNumber> left_;
};

/// A few values that hold only a part of the outliers, but many times their share.
bool is_marked_part(const CellRegion& region, const RegionCounts& counts) {
  constexpr RowNumber least_factor = 5;
  return !region.values.empty() && counts.outliers_within * counts.others >=
                                       least_factor * counts.others_within * counts.outliers;
}

struct Suspect {
  SetAsideAspect aspect;
  CountedRegion found;
};

class SetAsideCheck {
 public:
  SetAsideCheck(const TableInfo& table, const SetAsideSource& source, const SetAsideCells& cells,
                const SetAsideQuestion& question, const Context& context)
      : table_(table),
        source_(source),
        columns_(source.set_aside()),
        cells_(cells),
        question_(question),
        context_(context) {}

  std::vector<Note> notes() {
    check({0, question_.outliers});
    for (const OpenGroup& group : question_.groups) check(group);
    return std::move(notes_);
  }

 private:
  void check(const OpenGroup& group) {
    std::vector<Suspect> suspects;
    for (std::size_t column = 0; column < columns_.size() && scans_ < most_scans; ++column) {
      if (contains(told_, column)) continue;
      if (std::optional<Suspect> suspect = best_aspect(column, group))
        suspects.push_back(*std::move(suspect));
    }
    std::ranges::stable_sort(suspects, {},
                             [](const Suspect& each) { return -each.found.counts.lead(); });
    for (const auto& [aspect, found] : suspects) {
      if (scans_++ >= most_scans) return;
      const RegionCounts counts = count_all_rows(aspect, found.region, group.rows);
      const bool leads = counts.lead() >= least_lead || is_marked_part(found.region, counts);
      if (!leads || counts.surprise() < least_surprise()) continue;
      notes_.push_back(aspect.note(found.region, counts, group.id));
      told_.push_back(aspect.column());
    }
  }

  [[nodiscard]] double least_surprise() const {
    const std::size_t tries = columns_.size() * (1 + question_.groups.size());
    return std::log(static_cast<double>(tries) / false_note_chance);
  }

  /// Rising columns all tell the same story, and a date tells it best.
  [[nodiscard]] bool tells_by_value(std::size_t column, const OpenGroup& group) const {
    if (question_.knows_when && columns_[column].typed.name == table_.time_column) return false;
    if (!columns_[column].rising) return true;
    auto in_order = std::ranges::find_if(columns_, [](const SetAsideColumn& each) {
      return each.rising && each.typed.type == ColumnType::time;
    });
    if (in_order == columns_.end() && group.id == 0 && !fill_an_end(group.rows, table_.rows))
      in_order = std::ranges::find_if(columns_, &SetAsideColumn::rising);
    return std::cmp_equal(column, in_order - columns_.begin());
  }

  /// In the rows that were probed.
  [[nodiscard]] std::optional<Suspect> best_aspect(std::size_t column,
                                                   const OpenGroup& group) const {
    std::vector<std::size_t> places;
    std::vector<bool> is_member;
    std::vector<double> own_numbers;
    for (std::size_t k = 0; k < cells_.rows.size(); ++k) {
      const bool member = std::ranges::binary_search(group.rows, cells_.rows[k]);
      if (!member && std::ranges::binary_search(question_.outliers, cells_.rows[k])) continue;
      places.push_back(k);
      is_member.push_back(member);
      if (member) own_numbers.push_back(cells_.columns[column][k].number);
    }
    if (own_numbers.empty()) return std::nullopt;

    std::optional<Suspect> best;
    for (const SetAsideAspect& aspect : SetAsideAspect::all_of(columns_, column)) {
      if (aspect.kind() == SetAsideAspect::Kind::value && !tells_by_value(column, group)) continue;
      std::vector<SetAsideCell> seen = pick_items(cells_.columns[column], places);
      for (std::size_t k = 0; k < places.size(); ++k) {
        seen[k].number =
            aspect.of(seen[k].number, cells_.columns[aspect.earlier()][places[k]].number);
      }
      CountedRegion found = find_region(seen, is_member);
      const RegionCounts& counts = found.counts;
      const bool leads =
          counts.lead() >= least_probed_lead && counts.surprise() >= least_surprise();
      // So few other rows cannot prove a small part, but they can suggest it.
      if ((leads || (is_marked_part(found.region, counts) && counts.surprise() > 0)) &&
          aspect.recurs(found, own_numbers) &&
          (!best || counts.lead() > best->found.counts.lead() + plainer_margin))
        best = {aspect, std::move(found)};
    }
    return best;
  }

  [[nodiscard]] RegionCounts count_all_rows(const SetAsideAspect& aspect, const CellRegion& region,
                                            const std::vector<RowNumber>& members) const {
    std::vector<double> earlier;
    if (aspect.kind() == SetAsideAspect::Kind::days_since) {
      earlier.reserve(static_cast<std::size_t>(table_.rows));
      source_.scan_set_aside(context_, aspect.earlier(), [&](const Batch& batch) {
        earlier.insert(earlier.end(), batch.columns[0].begin(), batch.columns[0].end());
      });
    }
    RegionCounts counts;
    Membership is_member(members), is_outlier(question_.outliers);
    source_.scan_set_aside(context_, aspect.column(), [&](const Batch& batch) {
      for (std::size_t k = 0; k < batch.rows; ++k) {
        const RowNumber row = batch.first_row + static_cast<RowNumber>(k);
        const bool member = is_member(row);
        if (is_outlier(row) && !member) continue;
        const double since = earlier.empty() ? NAN : earlier[static_cast<std::size_t>(row)];
        counts.add(member, batch.columns.empty()
                               ? region.holds(NAN, batch.categories[0].text(k))
                               : region.holds(aspect.of(batch.columns[0][k], since), {}));
      }
    });
    return counts;
  }

  const TableInfo& table_;
  const SetAsideSource& source_;
  std::span<const SetAsideColumn> columns_;
  const SetAsideCells& cells_;
  const SetAsideQuestion& question_;
  const Context& context_;
  std::vector<Note> notes_;
  std::vector<std::size_t> told_;
  std::size_t scans_ = 0;
};

}  // namespace

ProbedDetails add_probed_details(const Table& table, const std::vector<RowNumber>& outliers,
                                 RowSample& sample, const Context& context) {
  const auto* const source = dynamic_cast<const SetAsideSource*>(&table);
  if (source == nullptr || source->set_aside().empty() || outliers.empty())
    return {add_details(table, outliers, sample, context)};
  SetAsideCells cells{rows_to_probe(outliers, sample)};
  RowDetails details = add_details(ProbedTable(table, *source, cells), outliers, sample, context);
  return {std::move(details), std::move(cells)};
}

std::vector<Note> set_aside_notes(const Table& table, const SetAsideCells& cells,
                                  const SetAsideQuestion& question, const Context& context) {
  const auto* const source = dynamic_cast<const SetAsideSource*>(&table);
  if (source == nullptr || cells.rows.empty()) return {};
  return SetAsideCheck(table.info(), *source, cells, question, context).notes();
}

}  // namespace lpexplain
