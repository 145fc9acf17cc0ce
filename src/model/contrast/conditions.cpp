#include "model/contrast/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lpexplain {
namespace {

using Test = Predicate::Test;

constexpr std::size_t missing_bin = bins_of_a_term - 1;
constexpr std::size_t most_values_listed = 6;

/// What a condition costs the reader. A limit on one column is one word, and a single value none.
constexpr double words_of_limit_on_codes = 1.5;
constexpr double words_of_two_columns = 2.2;
constexpr double words_of_further_value = 5;
constexpr double words_of_negation = 8;

/// A term's counts, bin by bin.
struct Histogram {
  std::span<const std::int32_t> members, ordinary;

  RowCounts operator[](std::size_t bin) const {
    return {static_cast<std::size_t>(members[bin]), static_cast<std::size_t>(ordinary[bin])};
  }
};

/// A condition as far as bins tell it.
struct Sketch {
  Condition condition;
  std::size_t fewest = 0, most = 0;  ///< Members at the cuts on either side of a limit.
  double worth = 0;
};

Sketch best_limit(const Term& term, Test test, const Histogram& bins, const Contest& contest) {
  Sketch best{{term.shape, term.price + std::log(2 * most_cuts),
               term.shape.has_lists()                       ? words_of_three_columns
               : term.shape.term != Predicate::Term::column ? words_of_two_columns
               : term.values.empty()                        ? 1
                                                            : words_of_limit_on_codes}};
  best.condition.predicate.test = test;
  RowCounts passing;
  std::size_t last = 0, before_last = 0, steps_since = 0;
  double most_gain = 0;
  for (std::size_t step = 0; step < missing_bin; ++step) {
    const RowCounts bin = bins[test == Test::at_least ? missing_bin - 1 - step : step];
    passing = passing + bin;
    if (bin.members == 0) continue;
    if (const double gain = contest.gain_of(passing); gain > most_gain) {
      most_gain = gain;
      best.condition.passing = passing;
      best.fewest = before_last;
      steps_since = 0;
    }
    if (steps_since++ <= 2) best.most = passing.members;
    before_last = std::exchange(last, passing.members);
  }
  return best;
}

/// The values in order of their share of members: the best first few, or all but the last few.
void add_best_sets(const Term& term, const Histogram& bins, const Contest& contest,
                   const std::function<double(const Condition&)>& worth,
                   std::vector<Sketch>& found) {
  std::vector<std::size_t> order;
  RowCounts present;
  for (std::size_t bin = 0; bin < missing_bin; ++bin) {
    present = present + bins[bin];
    if (!term.values[bin].empty() && bins[bin].members + bins[bin].ordinary > 0)
      order.push_back(bin);
  }
  // A value of few rows must not lead by luck, so each starts with one member's worth of the rest.
  const double usual =
      static_cast<double>(present.ordinary) / static_cast<double>(present.members + 1);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t bin) {
    return static_cast<double>(bins[bin].members + 1) /
           (static_cast<double>(bins[bin].ordinary) + usual + 1);
  });

  for (const Test test : {Test::in, Test::not_in}) {
    Condition set{term.shape, term.price + std::log(4), test == Test::in ? 0 : words_of_negation,
                  test == Test::in ? RowCounts() : present};
    set.predicate.test = test;
    Sketch best;
    for (std::size_t k = 0; k < std::min(order.size(), most_values_listed); ++k) {
      const std::size_t bin = order[test == Test::in ? k : order.size() - 1 - k];
      set.predicate.values.push_back(term.values[bin]);
      set.passing = test == Test::in ? set.passing + bins[bin] : set.passing - bins[bin];
      // Numbers may well be amounts, so a limit that does as well is preferred.
      set.price += std::log(static_cast<double>(term.ordered ? 2 * most_cuts : order.size()));
      set.words += k == 0 ? 0 : words_of_further_value;
      if (contest.gain_of(set.passing) > 0 && worth(set) > best.worth)
        best = {.condition = set, .worth = worth(set)};
    }
    found.push_back(std::move(best));
  }
}

}  // namespace

std::vector<Condition> ConditionFinder::best(const RowLists& rows, const BinnedRows& binned,
                                             const Contest& contest,
                                             const std::function<double(const Condition&)>& worth,
                                             std::size_t count, Limits limits) const {
  std::vector<Sketch> sketches;
  const auto add = [&](Sketch sketch) {
    sketch.worth = worth(sketch.condition);
    sketches.push_back(std::move(sketch));
  };
  for (std::size_t k = 0; k < usable.size(); ++k) {
    const Term& term = terms[usable[k]];
    const Histogram bins{binned.members.row(k), binned.ordinary.row(k)};
    if (term.shape.test == Test::differs) {
      // Of two numbers, a difference that does as well says more.
      const double choices =
          table.views().category(term.shape.column) != nullptr ? 2 : 4 * most_cuts;
      add({{term.shape, term.price + std::log(choices), words_of_two_columns, bins[passing_bin]}});
      continue;
    }
    if (term.ordered) {
      for (const Test test : {Test::at_least, Test::at_most})
        add(best_limit(term, test, bins, contest));
    }
    if (!term.values.empty()) add_best_sets(term, bins, contest, worth, sketches);
    if (term.shape.term == Predicate::Term::column && bins[missing_bin].members > 0) {
      add({{{term.shape.column, Test::missing}, term.price + std::log(2), 1, bins[missing_bin]}});
    }
  }
  std::erase_if(sketches,
                [](const Sketch& sketch) { return sketch.condition.passing.members == 0; });
  Indices order = count_to(sketches.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::int32_t k) { return sketches[k].worth; });
  order.resize(std::min(order.size(), count));

  std::vector<Condition> conditions(order.size());
  parallel_for(order.size(), [&](std::size_t k) {
    auto& [condition, fewest, most, rough_worth] = sketches[order[k]];
    Predicate& predicate = condition.predicate;
    if (!predicate.has_limit()) {
      std::ranges::sort(predicate.values);
    } else if (limits == Limits::at_cuts) {
      predicate.limit =
          limit_keeping(predicate, table.views(), rows.members, condition.passing.members);
    } else {
      const auto placed = place_limit(predicate, table.views(), rows, contest, fewest, most)
                              .value_or(PlacedLimit());
      predicate.limit = placed.limit;
      condition.passing = placed.passing;
    }
    conditions[k] = std::move(condition);
  });
  std::erase_if(conditions, [](const Condition& each) { return each.passing.members == 0; });
  return conditions;
}

}  // namespace lpexplain
