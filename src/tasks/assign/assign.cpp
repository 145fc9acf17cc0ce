#include "lpexplain/assign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "data/row_cells.hpp"
#include "model/launches.hpp"
#include "tasks/assign/filing.hpp"
#include "tasks/devices/devices.hpp"

namespace lpexplain {
namespace {

/// Judges a table's rows, some at a time.
class Assigner {
 public:
  Assigner(const Engine& engine, const ExplanationModel& model, const NewRows& rows,
           std::size_t capacity)
      : engine_(engine),
        model_(model),
        rows_(rows),
        baseline_(engine, model),
        groups_(model, baseline_),
        meter_(engine, baseline_.usual(), capacity) {}

  /// For the rows as they are now, which start at `first`.
  std::span<const Assignment> judge(RowNumber first, std::vector<RowLabel> labels) {
    meter_.add(rows_.batch(), 0, labels.size());
    const std::span<const Oddness> measured = meter_.measure();
    groups_.take(rows_);

    std::vector<std::size_t> odd;
    for (std::size_t row = 0; row < measured.size(); ++row) {
      if (measured[row].surprise > baseline_.bar()) odd.push_back(row);
    }
    const std::vector<RowFinding> findings = find_what_is_odd(
        engine_, baseline_.usual(), baseline_.columns(), pick_rows(rows_.values(), odd),
        pick_in_each(rows_.batch().categories, odd), baseline_.bar());

    results_.resize(measured.size());
    std::vector<double> rarities(measured.size());
    parallel_blocks(results_.size(), 512, [&](std::size_t begin, std::size_t end) {
      // In a loop of their own, the searches overlap.
      for (std::size_t row = begin; row < end; ++row)
        rarities[row] = baseline_.rarity(measured[row].surprise);
      std::size_t next_odd = position_in(odd, begin);
      for (std::size_t row = begin; row < end; ++row) {
        const bool is_odd = next_odd < odd.size() && odd[next_odd] == row;
        results_[row].row = first + static_cast<RowNumber>(row);
        results_[row].label = std::move(labels[row]);
        judge_row(row, measured[row], rarities[row], is_odd ? &findings[next_odd++] : nullptr);
      }
    });
    return results_;
  }

 private:
  [[nodiscard]] bool has_any(std::size_t row) const {
    for (ColumnNumber column = 0; column < rows_.views().categories.size(); ++column) {
      if (rows_.has(row, column)) return true;
    }
    return false;
  }

  [[nodiscard]] std::optional<FeaturePair> pair_with(std::size_t row, ColumnNumber feature) const {
    if (model_.features.size() < 2) return std::nullopt;
    const ColumnNumber partner = baseline_.usual().partner_of(feature);
    const FeaturePair pair{std::min(feature, partner), std::max(feature, partner)};
    return rows_.can_draw(row, pair) ? std::optional(pair) : std::nullopt;
  }

  /// For a row that is plain but for being like a group: its values in what sets the group apart.
  [[nodiscard]] Cause likeness(std::size_t row, const Filing& filing) const {
    Cause cause{ReasonKind::combination, {}, {}, columns_in(model_.groups[filing.group].rule)};
    if (cause.columns.empty() && filing.plot)
      cause.columns = {filing.plot->first, filing.plot->second};
    if (cause.columns.size() == 1) cause.kind = ReasonKind::one_column;
    std::vector<std::string> parts;
    for (const ColumnNumber column : cause.columns) {
      const CategoryCells* const cells = rows_.views().category(column);
      const std::string value = !rows_.has(row, column) ? "missing"
                                : cells != nullptr      ? std::string(cells->text(row))
                                                        : number_text(rows_.values()(row, column));
      parts.push_back(fmt::format("{} is {}", baseline_.columns().name_of(column), value));
    }
    cause.text = fmt::format("like group {}: {}", filing.group + 1, fmt::join(parts, ", "));
    return cause;
  }

  /// Empty if the row's values suffice to call it ordinary.
  [[nodiscard]] std::optional<Cause> doubt_about(std::size_t row) const {
    if (rows_.is_complete()) return std::nullopt;
    if (!has_any(row)) return Cause{ReasonKind::missing_values, "not judged: it has no values"};
    const std::optional<std::size_t> group = groups_.left_open(row);
    if (!group) return std::nullopt;
    const KnownGroup& known = model_.groups[*group];
    std::vector<std::string_view> lacking;
    for (const ColumnNumber column : known.rule.empty() ? known.columns : columns_in(known.rule)) {
      if (!rows_.has(row, column)) lacking.emplace_back(baseline_.columns().name_of(column));
    }
    return Cause{ReasonKind::missing_values,
                 fmt::format("not judged: without {}, it may or may not be like group {}",
                             fmt::join(lacking, " and "), *group + 1)};
  }

  /// `finding` is null unless the row is odd by itself.
  void judge_row(std::size_t row, Oddness measured, double rarity, const RowFinding* finding) {
    Assignment& result = results_[row];
    result.rarity = rarity;
    result.score = score_of(measured.surprise, baseline_.bar());
    result.chance = finding != nullptr ? std::exp(-measured.surprise) : rarity;
    if (finding != nullptr && !finding->cause.columns.empty() &&
        finding->cause.columns[0] < model_.features.size()) {
      measured.feature = finding->cause.columns[0];
    }
    result.shown_pair = result.best_pair = pair_with(row, measured.feature);
    result.group = 0;
    result.probability.reset();
    result.clear = true;

    if (const std::optional<Filing> filing = groups_.file(row, rarity, finding)) {
      result.status = RowStatus::known;
      result.group = filing->group;
      result.probability = filing->probability;
      if (filing->plot) result.shown_pair = filing->plot;
      result.reason = finding != nullptr ? finding->cause : likeness(row, *filing);
    } else if (finding != nullptr) {
      result.status = RowStatus::novel;
      result.reason = finding->cause;
    } else if (std::optional<Cause> doubt = doubt_about(row)) {
      result.status = RowStatus::not_judged;
      result.clear.reset();
      result.reason = *std::move(doubt);
    } else {
      result.clear = false;
      // Nearly every place holds this reason already, from the rows before.
      if (std::exchange(result.status, RowStatus::ordinary) != RowStatus::ordinary ||
          result.reason.text.empty())
        result.reason = {ReasonKind::nothing_stands_out, "nothing stands out"};
    }
  }

  const Engine& engine_;
  const ExplanationModel& model_;
  const NewRows& rows_;
  Baseline baseline_;
  KnownGroups groups_;
  OddnessMeter meter_;
  std::vector<Assignment> results_;
};

void assign_on(const Engine& engine, const ExplanationModel& model, const Table& table,
               RowNumber& rows_done, const std::function<void(const AssignedRows&)>& visit) {
  // Each row's result and values are in memory at once, and should stay in the caches.
  constexpr std::size_t most_rows = 8192;
  const Progress progress(engine.context, "assign");
  const auto table_rows = static_cast<std::size_t>(table.info().rows);
  const std::size_t capacity = std::clamp<std::size_t>(
      table_rows, 1, std::min(most_rows, rows_per_launch(engine, model.features.size())));
  NewRows rows(model, table.info(), capacity);
  Assigner assigner(engine, model, rows, capacity);
  const auto launch = [&](RowNumber first, std::size_t count) {
    progress.reach(static_cast<double>(first) / static_cast<double>(table_rows));
    RowDetails details = table.details(engine.context, count_from<RowNumber>(first, first + count));
    rows.finish(count, std::move(details.categories));
    visit(
        {assigner.judge(first, std::move(details.labels)), rows.values(), rows.batch().categories});
    rows_done = first + static_cast<RowNumber>(count);
  };
  scan_in_launches(table, engine.context, rows.scanned(), {capacity, rows_done},
                   std::bind_front(&NewRows::add, &rows), launch);
  progress.finish();
}

}  // namespace

std::string_view row_status_name(RowStatus status) {
  constexpr std::array names = {"ordinary", "known", "new", "not_judged"};
  return names.at(static_cast<std::size_t>(status));
}

void assign(const ExplanationModel& model, const Table& table,
            const std::function<void(const AssignedRows&)>& visit, const Context& context) {
  require_ordinary_rows(model);
  with_threads(context.threads, [&] {
    RowNumber rows_done = 0;  // If a GPU fails, the CPU goes on from here.
    run_on_device(context, OddnessModel::core_seconds(table.info()), [&](Backend& backend) {
      assign_on({backend, context, model.seed}, model, table, rows_done, visit);
    });
  });
}

std::vector<Assignment> assign(const ExplanationModel& model, const Table& table,
                               const Context& context) {
  std::vector<Assignment> all;
  all.reserve(table.info().rows);
  const auto keep = [&](const AssignedRows& assigned) {
    all.insert(all.end(), assigned.rows.begin(), assigned.rows.end());
  };
  assign(model, table, keep, context);
  return all;
}

}  // namespace lpexplain
