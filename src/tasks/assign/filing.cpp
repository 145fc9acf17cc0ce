#include "tasks/assign/filing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/damage.hpp"

namespace lpexplain {
namespace {

/// With less, a row's place is no reason to call it odd.
constexpr float least_bonus = GroupDensity::full_bonus / 4;
/// A row's place in a plot counts only if at most this share of the ordinary rows are as odd.
/// A rule leaves less to the plots.
constexpr double odd_without_a_rule = 0.1, odd_beside_a_rule = 0.02;
/// One group may take in this share of the ordinary rows.
constexpr double false_share = 0.001;
/// Or any share, if its rule is right so often.
constexpr double fair_precision = 0.5;

bool is_sound(const Predicate& predicate, std::size_t features, std::size_t columns) {
  const std::vector<ColumnNumber> read = columns_of(predicate);
  const auto [lowest, highest] = std::ranges::minmax(read);
  if (!predicate.has_lists() && !(predicate.joined.empty() && predicate.opposed.empty()))
    return false;
  if (predicate.has_limit()) return highest < features && predicate.other < features;
  return predicate.term == Predicate::Term::column && highest < columns &&
         (lowest < features) == (highest < features);
}

void require_sound(const KnownGroup& group, const ExplanationModel& model) {
  const std::size_t features = model.features.size(), columns = features + model.categories.size();
  for (const auto& [pair, members] : group.plots) {
    require_of_model(pair.first < pair.second && pair.second < features, "a plot has no such pair");
    require_of_model(
        members.rows() > 0 && members.columns() == 2 &&
            std::ranges::all_of(members.cells(), [](double value) { return std::isfinite(value); }),
        "a plot lacks its members' values");
  }
  for (const ColumnNumber column : group.columns)
    require_of_model(column < columns, "a group has no such column");
  for (const Clause& clause : group.rule) {
    for (const Predicate& predicate : clause)
      require_of_model(is_sound(predicate, features, columns), "a rule has no such column");
  }
}

RowFilter lacks_any(std::span<const ColumnNumber> columns) {
  RowFilter filter;
  for (const ColumnNumber column : columns) filter.push_back({{column, Predicate::Test::missing}});
  return filter;
}

/// Empty if every row would pass.
RowFilter without_limits(RowFilter rule) {
  for (Clause& clause : rule) std::erase_if(clause, std::mem_fn(&Predicate::has_limit));
  return std::ranges::any_of(rule, &Clause::empty) ? RowFilter() : rule;
}

/// The rows that would pass `rule`, given the right values where they have none in `expected`.
std::vector<std::uint8_t> match_hopefully(const RowFilter& rule,
                                          std::span<const ColumnNumber> expected,
                                          const ColumnViews& views) {
  std::vector<std::uint8_t> any(views.rows, 0);
  for (const Clause& clause : rule) {
    std::vector<std::uint8_t> all(views.rows, 1);
    for (const Predicate& predicate : clause) {
      std::vector<ColumnNumber> read = columns_in(RowFilter{{predicate}});
      std::erase_if(read, [&](ColumnNumber column) { return !contains(expected, column); });
      RowFilter either = lacks_any(read);
      either.push_back({predicate});
      std::ranges::transform(all, match_rows(either, views), all.begin(), std::bit_and());
    }
    std::ranges::transform(any, all, any.begin(), std::bit_or());
  }
  return any;
}

}  // namespace

KnownGroups::KnownGroups(const ExplanationModel& model, const Baseline& baseline)
    : baseline_(baseline) {
  const Matrix<double>& ordinary = model.ordinary_values;
  const auto rows = static_cast<double>(ordinary.rows());
  for (const KnownGroup& known : model.groups) {
    require_sound(known, model);
    groups_.push_back({known});
  }
  parallel_for(groups_.size(), [&](std::size_t k) {
    Group& group = groups_[k];
    const RowFilter& rule = group.known.rule;
    group.kinds = without_limits(rule);
    const ColumnCopies cells(ordinary, model.ordinary_categories, columns_in(rule));
    group.rule_suffices =
        group.known.precision >= fair_precision ||
        static_cast<double>(count_matches(rule, cells.views())) <= false_share * rows;
    // Where most ordinary rows lack a value, a gap is no reason for doubt.
    for (const ColumnNumber column : columns_in(rule)) {
      if (2 * static_cast<double>(count_matches(lacks_any({&column, 1}), cells.views())) <= rows)
        group.expected.push_back(column);
    }
    for (const auto& [pair, members] : group.known.plots) {
      GroupRegion region(ordinary, pair, members);
      std::vector<float> bonuses(std::min(ordinary.rows(), oddness_sample_rows / 2));
      for (std::size_t row = 0; row < bonuses.size(); ++row)
        bonuses[row] = region.bonus(ordinary(row, pair.first), ordinary(row, pair.second));
      const auto rank =
          static_cast<std::size_t>((1 - false_share) * static_cast<double>(bonuses.size()));
      group.plots.push_back(
          {pair, std::move(region), std::max(nth_of(bonuses, rank), least_bonus)});
    }
  });
}

void KnownGroups::take(const NewRows& rows) {
  rows_ = &rows;
  parallel_for(groups_.size(), [&](std::size_t k) {
    Group& group = groups_[k];
    if (group.known.rule.empty()) return;
    group.passes = match_rows(group.known.rule, rows.views());
    if (!group.kinds.empty()) group.is_of_its_kind = match_rows(group.kinds, rows.views());
    group.may_pass.clear();
    if (std::ranges::any_of(group.expected,
                            [&](ColumnNumber column) { return rows.has_gaps(column); }))
      group.may_pass = match_hopefully(group.known.rule, group.expected, rows.views());
  });
}

// An odd row need only lie with the group about as its members do. Any other must lie there more
// plainly than ordinary rows do.
const KnownGroups::Plot* KnownGroups::plot_with(const Group& group, std::size_t row,
                                                bool is_odd) const {
  if (!is_odd && !group.known.clear) return nullptr;
  if (!group.kinds.empty() && group.is_of_its_kind[row] == 0) return nullptr;
  for (const Plot& plot : group.plots) {
    const float bar = is_odd ? std::min(least_bonus, plot.region.members_bonus() / 2) : plot.bar;
    const std::span<const double> values = rows_->values().row(row);
    if (plot.region.bonus(values[plot.pair.first], values[plot.pair.second]) > bar) return &plot;
  }
  return nullptr;
}

std::optional<Filing> KnownGroups::file(std::size_t row, double rarity,
                                        const RowFinding* finding) const {
  // How much a group is preferred for a rule that holds, and again for having the oddest column.
  constexpr double favour = 4;
  std::optional<Filing> best;
  double total = 0;
  for (std::size_t k = 0; k < groups_.size(); ++k) {
    const Group& group = groups_[k];
    const bool passes = !group.passes.empty() && group.passes[row] != 0;
    const bool by_rule = passes && (group.rule_suffices || finding != nullptr);
    if (!by_rule && rarity > (group.passes.empty() ? odd_without_a_rule : odd_beside_a_rule))
      continue;
    const auto is_own = [&](ColumnNumber column) { return contains(group.known.columns, column); };
    const bool has_oddest =
        finding != nullptr && !finding->cause.columns.empty() && is_own(finding->cause.columns[0]);
    // A row that is far odder in something else is more than the group accounts for. A group that
    // is known by plots alone names too few columns to insist on the very oddest.
    if (finding != nullptr && finding->surprise > 2 * baseline_.bar() && !has_oddest &&
        (!group.passes.empty() || std::ranges::none_of(finding->cause.columns, is_own))) {
      continue;
    }
    const Plot* const plot = plot_with(group, row, finding != nullptr && (has_oddest || by_rule));
    if (!by_rule && plot == nullptr) continue;

    const double weight =
        (by_rule ? 1 + favour * group.known.precision : 1) * (has_oddest ? favour : 1);
    total += weight;
    if (best && weight <= best->probability) continue;
    best = {k, weight};
    if (plot != nullptr) {
      best->plot = plot->pair;
    } else if (!group.plots.empty() && rows_->can_draw(row, group.plots[0].pair)) {
      best->plot = group.plots[0].pair;
    }
  }
  if (best) best->probability /= total;
  return best;
}

std::optional<std::size_t> KnownGroups::left_open(std::size_t row) const {
  for (std::size_t k = 0; k < groups_.size(); ++k) {
    const Group& group = groups_[k];
    if (!group.known.clear) continue;
    const auto draws = [&](const Plot& plot) { return rows_->can_draw(row, plot.pair); };
    const bool is_open = group.passes.empty()
                             ? !group.plots.empty() && std::ranges::none_of(group.plots, draws)
                             : !group.may_pass.empty() && group.may_pass[row] > group.passes[row];
    if (is_open) return k;
  }
  return std::nullopt;
}

}  // namespace lpexplain
