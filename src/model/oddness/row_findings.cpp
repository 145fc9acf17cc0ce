#include "model/oddness/row_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string>

#include "base/number_text.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_named = 3;
constexpr int digits_of_a_value = 6;

/// Such as "3.1 to 3.3", rounded outwards.
std::string range_text(double low, double high) {
  if (low == high) return number_text(round_to_digits(low, digits_of_a_value));
  const int digits = digits_against(std::max(std::abs(low), std::abs(high)), high - low, 2);
  return fmt::format("{} to {}", number_text(floor_to_digits(low, digits)),
                     number_text(ceil_to_digits(high, digits)));
}

/// Enough digits to tell `value` from the node's usual ones.
std::string value_text(double value, const NodeFacts& node) {
  const double gap = std::min(std::abs(value - node.low), std::abs(value - node.high));
  return number_text(
      round_to_digits(value, std::max(digits_against(value, gap, 2), digits_of_a_value)));
}

std::span<const ColumnNumber> first_named(std::span<const ColumnNumber> columns) {
  return columns.first(std::min(columns.size(), most_named));
}

std::string with_rest(const std::vector<std::string>& parts, std::size_t all) {
  const std::string text = fmt::to_string(fmt::join(parts, "; "));
  return all > parts.size() ? fmt::format("{}; and {} more", text, all - parts.size()) : text;
}

/// It is 0, vastly too large, or usual but for its sign or its decimal point.
bool looks_mistyped(double value, const NodeFacts& node) {
  constexpr double slack = 1.01;
  const auto mends = [&](double factor) {
    return node.high < 3 * node.low && value * factor * slack >= node.low &&
           value * factor <= node.high * slack;
  };
  return value == 0 || (node.low >= 0 && value > 20 * node.high) ||
         std::ranges::any_of(std::array{-1.0, 1e-3, 1e-2, 0.1, 10.0, 1e2, 1e3}, mends);
}

/// One measured row.
class RowReader {
 public:
  struct Rows {
    const OddnessModel& model;
    const TableInfo& table;
    const Matrix<double>& values;
    std::span<const CategoryCells> cells;
    const CodedRows& coded;
    const OddnessParts& parts;
  };

  /// The row is at `row` in the values and cells, and at `place` in what was measured.
  RowReader(const Rows& rows, std::size_t row, std::size_t place)
      : rows_(rows), model_(rows.model), row_(row), place_(place) {}

  [[nodiscard]] RowFinding finding(float surprise, float bar) const {
    const float named_from = std::min(bar, surprise);
    std::vector<ColumnNumber> odd = features_by([&](ColumnNumber k) {
      // A value that is far out alone is wrong whatever the others are, so it comes first.
      return std::pair(is_far(k, named_from), std::max(alone(k), among_like(k)));
    });
    std::erase_if(odd, [&](ColumnNumber k) {
      return model_.for_its_row(std::max(alone(k), among_like(k))) < named_from;
    });
    RowFinding found = unseen_value();
    if (found.cause.columns.empty() && (odd.empty() || !is_far(odd[0], named_from)))
      found = misfit(named_from);
    // If a single number speaks against the category, and is odd for it, the number is the likelier
    // slip.
    if (const auto& columns = found.cause.columns; columns.size() == 2 && contains(odd, columns[1]))
      found = {};
    // A value that is odd by itself says which part of a total is the wrong one.
    if (found.cause.columns.empty() &&
        std::ranges::none_of(odd, [&](ColumnNumber k) { return is_far(k, named_from); }))
      found = imbalance(named_from);
    if (found.cause.columns.empty() && odd.empty()) found = outage(named_from);
    if (found.cause.columns.empty())
      found = odd.empty() ? far_in_many() : wrong_values(odd, named_from);
    found.surprise = surprise;
    return found;
  }

 private:
  [[nodiscard]] float alone(ColumnNumber k) const { return rows_.parts.alone(k, place_); }
  [[nodiscard]] float among_like(ColumnNumber k) const { return rows_.parts.among_like(k, place_); }
  [[nodiscard]] bool is_far(ColumnNumber k, float bar) const {
    return model_.for_its_row(alone(k)) >= bar;
  }
  [[nodiscard]] const NodeFacts& root(ColumnNumber k) const {
    return model_.nodes[model_.checks[k].root];
  }
  [[nodiscard]] const NodeFacts& leaf(ColumnNumber k) const {
    return model_.nodes[rows_.parts.nodes(k, place_)];
  }
  [[nodiscard]] const std::string& name(ColumnNumber k) const { return rows_.table.name_of(k); }
  [[nodiscard]] std::string_view cell(ColumnNumber k) const {
    return rows_.cells[k - model_.features()].text(row_);
  }

  /// Those that the row has a value in, and the sample had too.
  [[nodiscard]] std::vector<ColumnNumber> features_by(const auto& oddness) const {
    auto features = count_to<ColumnNumber>(model_.features());
    std::erase_if(features,
                  [&](ColumnNumber k) { return std::isnan(rows_.values(row_, k) + root(k).low); });
    std::ranges::stable_sort(features, std::greater(), oddness);
    return features;
  }

  /// The nodes on the way to `node`, from the top, but for those of a split between modes.
  [[nodiscard]] std::vector<const NodeFacts*> way_to(const NodeFacts& node) const {
    std::vector<const NodeFacts*> way;
    for (const NodeFacts* at = &node; at->parent != LikeNode::none;
         at = &model_.nodes[at->parent]) {
      if (at->split_by != at->column) way.insert(way.begin(), at);
    }
    return way;
  }

  /// Such as "carat 0.5 to 0.53".
  [[nodiscard]] std::string condition_text(ColumnNumber by,
                                           std::span<const NodeFacts* const> way) const {
    if (by >= model_.features()) return fmt::format("{} values such as {}", name(by), cell(by));
    double low = -HUGE_VAL, high = HUGE_VAL;
    for (const NodeFacts* node : way) {
      if (node->split_by == by) (node->is_left ? high : low) = node->cut;
    }
    if (std::isfinite(high - low)) return fmt::format("{} {}", name(by), range_text(low, high));
    const double limit = std::isinf(low) ? high : low;
    const int digits = digits_against(limit, root(by).high - root(by).low, 3);
    return fmt::format("{} {} {}", name(by), std::isinf(low) ? "up to" : "over",
                       number_text(round_to_digits(limit, digits)));
  }

  [[nodiscard]] std::vector<ColumnNumber> conditions_of(const NodeFacts& node) const {
    std::vector<ColumnNumber> columns;
    for (const NodeFacts* step : way_to(node)) {
      if (!contains(columns, step->split_by)) columns.push_back(step->split_by);
    }
    return columns;
  }

  /// A rare value of a category shares its node with others, whose range says nothing of it.
  [[nodiscard]] bool has_like_rows(const NodeFacts& node) const {
    constexpr std::int32_t fewest_rows = 20;
    return std::ranges::all_of(conditions_of(node), [&](ColumnNumber by) {
      if (by < model_.features()) return true;
      const std::size_t category = by - model_.features();
      return model_.categories[category].counts()[rows_.coded.codes(category, place_)] >=
             fewest_rows;
    });
  }

  [[nodiscard]] std::string against(const NodeFacts& node) const {
    const std::string value = value_text(rows_.values(row_, node.column), node);
    if (node.parent == LikeNode::none) {
      return fmt::format("{} is {} (usually {})", name(node.column), value,
                         range_text(node.low, node.high));
    }
    std::string usual = range_text(node.low, node.high);
    if (node.split_by == node.column) {
      const NodeFacts* const lower = node.is_left ? &node : &node - 1;
      usual = range_text(lower[0].low, lower[0].high) + " or " +
              range_text(lower[1].low, lower[1].high);
    }
    std::vector<std::string> like;
    for (const ColumnNumber by : conditions_of(node)) {
      if (like.size() < most_named) like.push_back(condition_text(by, way_to(node)));
    }
    return fmt::format("{} is {} (usually {}{}{})", name(node.column), value, usual,
                       like.empty() ? "" : " for ", fmt::join(like, ", "));
  }

  [[nodiscard]] RowFinding wrong_values(std::span<const ColumnNumber> odd, float bar) const {
    RowFinding found;
    std::vector<ColumnNumber>& blamed = found.cause.columns;
    std::vector<ColumnNumber> suspects;
    std::vector<std::string> parts;
    for (const ColumnNumber feature : odd) {
      // One wrong value makes all that are judged by it look wrong.
      const bool misled = std::ranges::any_of(conditions_of(leaf(feature)), [&](ColumnNumber by) {
        return contains(blamed, by) || (contains(odd, by) && is_far(by, bar));
      });
      if (misled && !is_far(feature, bar)) {
        // If each of two is odd only for the other, either may be the wrong one.
        if (!blamed.empty() && !is_far(blamed[0], bar) &&
            contains(conditions_of(leaf(blamed[0])), feature))
          suspects.push_back(feature);
        continue;
      }
      const bool is_unlike =
          among_like(feature) >= std::min(bar, alone(feature)) / 2 && has_like_rows(leaf(feature));
      const NodeFacts& node =
          !misled && (is_unlike || alone(feature) < bar / 2) ? leaf(feature) : root(feature);
      if (parts.size() < most_named) parts.push_back(against(node));
      blamed.push_back(feature);
      if (blamed.size() > 1) continue;
      const double value = rows_.values(row_, feature);
      // In a column that hardly ever varies, another value is an event more likely than a slip.
      const bool is_wrong = is_unlike && root(feature).low < root(feature).high;
      found.kind = is_wrong ? RowFinding::Kind::wrong_value : RowFinding::Kind::far_alone;
      found.is_low = value < node.low;
      found.cause.kind = is_far(feature, bar) ? ReasonKind::one_column : ReasonKind::combination;
      found.looks_mistyped = looks_mistyped(value, node);
    }
    if (blamed.size() > 1)
      found.cause.kind =
          blamed.size() == 2 ? ReasonKind::both_columns : ReasonKind::several_columns;
    found.cause.text = with_rest(parts, blamed.size());
    blamed.insert(blamed.end(), suspects.begin(), suspects.end());
    return found;
  }

  [[nodiscard]] RowFinding blame(std::size_t category, std::vector<ColumnNumber> others,
                                 const std::string& why) const {
    const ColumnNumber column = model_.features() + category;
    others.insert(others.begin(), column);
    return {.kind = RowFinding::Kind::wrong_category,
            .cause = {others.size() > 1 ? ReasonKind::combination : ReasonKind::one_column,
                      fmt::format("{} is {}, {}", name(column), cell(column), why),
                      {},
                      others}};
  }

  /// Without columns if it has none.
  [[nodiscard]] RowFinding unseen_value() const {
    for (const std::size_t category : model_.closed_categories) {
      if (rows_.coded.codes(category, place_) == CodedCategory::unseen)
        return blame(category, {}, "which no ordinary row had");
    }
    return {};
  }

  /// Without columns if no category has a surprise of `bar`.
  [[nodiscard]] RowFinding misfit(float bar) const {
    // Of two values that clash, the wrong one clashes with others too.
    std::vector<const FitToCategory*> clashes;
    Indices votes(model_.categories.size());
    for (const FitToCategory& fit : model_.fits_to_categories) {
      const float surprise = fit(rows_.coded, place_).surprise;
      if (surprise <= 0) continue;
      ++votes[fit.category()], ++votes[fit.given()];
      if (surprise >= bar) clashes.push_back(&fit);
    }
    if (!clashes.empty()) {
      const FitToCategory& fit = *std::ranges::max(
          clashes, {}, [&](const FitToCategory* each) { return votes[each->category()]; });
      const ColumnNumber given = model_.features() + fit.given();
      return blame(
          fit.category(), {given},
          fmt::format("which does not go with {} {} (mostly {})", name(given), cell(given),
                      model_.categories[fit.category()].text(fit(rows_.coded, place_).expected)));
    }
    for (const FitToNumbers& fit : model_.fits_to_numbers) {
      const auto [surprise, expected] = fit(rows_.coded, place_);
      if (surprise < bar || surprise <= 0) continue;
      const std::vector<ColumnNumber> witnesses = fit.witnesses(rows_.coded, place_, expected);
      std::vector<std::string> parts;
      for (const ColumnNumber k : first_named(witnesses))
        parts.push_back(fmt::format("{} {}", name(k), value_text(rows_.values(row_, k), root(k))));
      return blame(
          fit.category(), witnesses,
          fmt::format("but its values are like those of {}: {}",
                      model_.categories[fit.category()].text(expected), fmt::join(parts, ", ")));
    }
    return {};
  }

  /// Without columns if no total is off by a surprise of `bar`.
  [[nodiscard]] RowFinding imbalance(float bar) const {
    if (model_.balances.empty()) return {};
    const std::span<const double> row = rows_.values.row(row_);
    const Balance& worst = *std::ranges::max_element(
        model_.balances, {}, [&](const Balance& each) { return each.surprise_of(row); });
    if (const float surprise = worst.surprise_of(row); surprise < bar || surprise <= 0) return {};
    return {.kind = RowFinding::Kind::wrong_value,
            .is_low = worst.is_low(row),
            .looks_mistyped = true,
            .cause = worst.cause_of(row, rows_.table)};
  }

  /// Without columns if its gaps have no surprise of `bar`.
  [[nodiscard]] RowFinding outage(float bar) const {
    std::vector<ColumnNumber> lacking = model_.gaps.features;
    std::erase_if(lacking, [&](ColumnNumber k) { return !std::isnan(rows_.values(row_, k)); });
    const float surprise = model_.gaps.surprise_of(static_cast<float>(lacking.size()));
    if (surprise < bar || surprise <= 0) return {};
    std::vector<std::string> parts;
    for (const ColumnNumber k : first_named(lacking)) parts.push_back(name(k) + " is missing");
    return {.kind = RowFinding::Kind::outage,
            .cause = {ReasonKind::several_columns, with_rest(parts, lacking.size()), {}, lacking}};
  }

  [[nodiscard]] RowFinding far_in_many() const {
    constexpr float outside_the_usual = 3;
    std::vector<ColumnNumber> odd = features_by([&](ColumnNumber k) { return alone(k); });
    if (odd.empty()) return {.cause = {ReasonKind::nothing_stands_out, "nothing stands out"}};
    odd.resize(std::max<std::ptrdiff_t>(
        std::ranges::count_if(odd, [&](ColumnNumber k) { return alone(k) >= outside_the_usual; }),
        1));
    std::vector<std::string> parts;
    for (const ColumnNumber k : first_named(odd)) parts.push_back(against(root(k)));
    return {.cause = {odd.size() > 2 ? ReasonKind::several_columns : ReasonKind::combination,
                      "far from the other rows: " + with_rest(parts, odd.size()),
                      {},
                      odd}};
  }

  const Rows& rows_;
  const OddnessModel& model_;
  std::size_t row_, place_;
};

}  // namespace

std::vector<RowFinding> find_what_is_odd(const Engine& engine, const OddnessModel& model,
                                         const TableInfo& table, const Matrix<double>& values,
                                         std::span<const CategoryCells> cells, float bar) {
  constexpr std::size_t most_at_once = 4096;
  std::vector<RowFinding> findings(values.rows());
  if (findings.empty()) return findings;
  const RowsAsBatch rows(values, cells);
  OddnessMeter meter(engine, model, std::min(findings.size(), most_at_once));
  OddnessParts parts;
  const RowReader::Rows shared{model, table, values, cells, meter.rows(), parts};
  for (std::size_t first = 0; first < findings.size(); first += most_at_once) {
    meter.add(rows.batch(), first, std::min(most_at_once, findings.size() - first));
    const std::span<const Oddness> found = meter.measure(&parts);
    parallel_blocks(found.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k)
        findings[first + k] = RowReader(shared, first + k, k).finding(found[k].surprise, bar);
    });
  }
  return findings;
}

}  // namespace lpexplain
