// Identities are sought in the steps from one row to the next, from which a constant offset drops
// out. A product is a sum in the steps of the logarithms.

#include "model/identities.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include "base/small_algebra.hpp"
#include "base/threads.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_in_threes = 128, most_in_long_sums = 32, longest_sum = 8;
constexpr std::size_t most_of_a_form = 16;
constexpr std::size_t fewest_steps = 16;
/// By how much a sum may miss, in mean steps of its quietest column, to hold roughly and exactly.
constexpr float rough_miss = 0.25F, exact_miss = 0.01F;

class Steps {
 public:
  Steps(const ColumnViews& views, std::span<const ColumnNumber> columns, std::size_t first_row,
        Predicate::Term form)
      : columns_(columns),
        form_(form),
        steps_(std::min(views.rows - first_row, rows_for_identities) - 1, columns.size()),
        moving_(columns.size()),
        means_(columns.size()) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const std::span<const double> values = views.numbers[columns[k]].subspan(first_row);
      std::size_t present = 0;
      for (std::size_t row = 0; row < steps_.rows(); ++row) {
        const float step =
            form == Predicate::Term::sum
                ? static_cast<float>(values[row + 1] - values[row])
                : std::log(static_cast<float>(std::abs(values[row + 1] / values[row])));
        steps_(row, k) = std::isfinite(step) ? step : NAN;
        present += std::isfinite(step);
        if (!std::isnormal(step)) continue;
        means_[k] += std::abs(step);
        moving_[k].push_back(static_cast<std::int32_t>(row));
      }
      means_[k] /= static_cast<float>(std::max<std::size_t>(present, 1));
      if (10 * present >= 9 * steps_.rows() && can_tell(k)) filled_.push_back(k);
    }
  }

  /// Every column against every two others.
  [[nodiscard]] std::vector<Identity> of_three() const {
    std::vector<Identity> found;
    Indices rows, broken(columns_.size()), exact(columns_.size());
    for (std::size_t b = 0; b < columns_.size(); ++b) {
      for (std::size_t c = b + 1; c < columns_.size() && found.size() < most_of_a_form; ++c) {
        if (!first_moving(b, c, rows)) continue;
        screen(b, c, rows, broken, exact);
        for (std::size_t a = 0; a < columns_.size(); ++a) {
          if ((broken[a] > 5 && exact[a] < 2) || a == b || a == c || !can_tell(a)) continue;
          if (auto identity = tested({a}, {b, c}, true)) found.push_back(*std::move(identity));
        }
      }
    }
    found.resize(std::min(found.size(), most_of_a_form));
    return found;
  }

  /// Longer sums are too many to try, but show as columns that cancel. A single wrong row hides
  /// that, so if all the steps show none, stretches of them are tried. The totals of the `known`
  /// are left out, or else two of those would combine to a third.
  [[nodiscard]] std::vector<Identity> long_sums(std::span<const Identity> known) const {
    Side parts = filled_;
    for (const Identity& each : known)
      std::erase_if(parts, [&](std::size_t k) { return columns_[k] == each.term.column; });
    parts.resize(std::min(parts.size(), most_in_long_sums));
    constexpr std::size_t spare_steps = 8, most_stretches = 8;
    Indices complete = count_to(steps_.rows());
    std::erase_if(complete, [&](std::int32_t row) {
      return std::ranges::any_of(parts, [&](std::size_t k) { return std::isnan(steps_(row, k)); });
    });
    const std::size_t length = parts.size() + spare_steps;
    if (parts.size() < 3 || complete.size() < length) return {};
    std::vector<Identity> found = cancelling(parts, complete);
    for (std::size_t k = 0; found.empty() && k < std::min(complete.size() / length, most_stretches);
         ++k)
      found = cancelling(parts, std::span(complete).subspan(k * length, length));
    return found;
  }

 private:
  /// Positions in `columns_`.
  using Side = std::vector<std::size_t>;

  [[nodiscard]] bool can_tell(std::size_t k) const { return moving_[k].size() >= fewest_steps; }

  /// The first few steps in which both move, if there are enough.
  bool first_moving(std::size_t b, std::size_t c, Indices& rows) const {
    rows.clear();
    if (moving_[c].size() < moving_[b].size()) std::swap(b, c);
    for (const std::int32_t row : moving_[b]) {
      if (std::isnormal(steps_(row, c))) rows.push_back(row);
      if (rows.size() == fewest_steps) return true;
    }
    return false;
  }

  /// For all columns at once, in vectors: how often each is not even roughly b + c, and exactly so.
  void screen(std::size_t b, std::size_t c, const Indices& rows, std::span<std::int32_t> broken,
              std::span<std::int32_t> exact) const {
    const float mean = std::min(means_[b], means_[c]);
    std::ranges::fill(broken, 0);
    std::ranges::fill(exact, 0);
    for (const std::int32_t row : rows) {
      const std::span<const float> steps = steps_.row(row);
      const float sum = steps[b] + steps[c];
      for (std::size_t a = 0; a < steps.size(); ++a) {
        const float miss = std::abs(steps[a] - sum);
        broken[a] += !(miss <= rough_miss * mean);  // A gap too.
        exact[a] += miss <= exact_miss * mean;
      }
    }
  }

  /// It must hold roughly in nearly all steps, or exactly in a good part and far beyond chance.
  /// If `all_move`, steps in which a part stands still are no evidence.
  [[nodiscard]] std::optional<Identity> tested(const Side& joined, const Side& opposed,
                                               bool all_move) const {
    float mean = HUGE_VALF;
    for (const Side* const side : {&joined, &opposed}) {
      for (const std::size_t k : *side) mean = std::min(mean, means_[k]);
    }
    std::size_t tried = 0, rough = 0, exact = 0, by_chance = 0;
    float earlier = NAN;
    for (std::size_t row = 0; row < steps_.rows(); ++row) {
      const std::span<const float> steps = steps_.row(row);
      float rest = 0;
      for (const std::size_t k : std::span(joined).subspan(1)) rest += steps[k];
      for (const std::size_t k : opposed) rest -= all_move && steps[k] == 0 ? NAN : steps[k];
      const float miss = std::abs(steps[joined[0]] + rest);
      if (std::isnan(miss)) continue;
      ++tried;
      rough += miss <= rough_miss * mean;
      exact += miss <= exact_miss * mean;
      by_chance += std::abs(std::exchange(earlier, steps[joined[0]]) + rest) <= exact_miss * mean;
      // Most are far from holding, which a few steps show.
      if (tried == 4 * fewest_steps && 8 * exact < tried && 2 * rough < tried) return {};
    }
    const bool nearly_always = 20 * rough >= 17 * tried;
    if (tried < fewest_steps ||
        !(nearly_always || (5 * exact >= tried && exact >= 4 * (by_chance + 2))))
      return {};
    const auto named = [&](std::span<const std::size_t> side) {
      std::vector<ColumnNumber> columns(side.size());
      std::ranges::transform(side, columns.begin(), [&](std::size_t k) { return columns_[k]; });
      return columns;
    };
    return Identity{{.column = columns_[joined[0]],
                     .term = form_,
                     .joined = named(std::span(joined).subspan(1)),
                     .opposed = named(opposed)},
                    !nearly_always};
  }

  /// The sums of `parts` that cancel in `rows` with weights of 1 and -1, but for what `of_three`
  /// finds.
  [[nodiscard]] std::vector<Identity> cancelling(const Side& parts,
                                                 std::span<const std::int32_t> rows) const {
    constexpr double tolerance = 1e-3, slack = 0.02;
    Matrix<double> cells(rows.size(), parts.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t k = 0; k < parts.size(); ++k) cells(row, k) = steps_(rows[row], parts[k]);
    }
    const Matrix<double> weights = null_space(cells, tolerance);
    std::vector<Identity> found;
    for (std::size_t each = 0; each < weights.rows() && found.size() < most_of_a_form; ++each) {
      const std::size_t heaviest = std::ranges::max(
          count_to<std::size_t>(parts.size()), {},
          [&](std::size_t k) { return std::abs(weights(each, k)) * means_[parts[k]]; });
      Side joined, opposed;
      for (std::size_t k = 0; k < parts.size(); ++k) {
        const double weight = weights(each, k) / weights(each, heaviest);
        if (std::abs(std::abs(weight) - 1) < slack)
          (weight > 0 ? joined : opposed).push_back(parts[k]);
      }
      // A total reads best before its parts.
      if (!opposed.empty() && std::pair(opposed.size(), opposed) < std::pair(joined.size(), joined))
        std::swap(joined, opposed);
      const std::size_t length = joined.size() + opposed.size();
      if (length < (opposed.empty() ? 3 : 4) || length > longest_sum) continue;
      if (auto identity = tested(joined, opposed, false)) found.push_back(*std::move(identity));
    }
    return found;
  }

  std::span<const ColumnNumber> columns_;
  Predicate::Term form_;
  Matrix<float> steps_;          ///< Steps x columns. NaN is missing.
  std::vector<Indices> moving_;  ///< For each column, the steps that are not 0.
  std::vector<float> means_;     ///< Of the steps' sizes.
  Side filled_;                  ///< The columns that have few gaps.
};

}  // namespace

std::vector<Identity> find_identities(const ColumnViews& views,
                                      std::span<const ColumnNumber> columns,
                                      std::size_t first_row) {
  if (columns.size() < 3 || views.rows <= first_row + fewest_steps) return {};
  columns = columns.first(std::min(columns.size(), most_in_threes));
  std::vector<Identity> sums, products;
  parallel_for(2, [&](std::size_t k) {
    const Steps steps(views, columns, first_row,
                      k == 0 ? Predicate::Term::sum : Predicate::Term::factors);
    (k == 0 ? sums : products) = steps.of_three();
    if (k == 0) std::ranges::move(steps.long_sums(sums), std::back_inserter(sums));
  });
  std::ranges::move(products, std::back_inserter(sums));
  return sums;
}

}  // namespace lpexplain
