#include "model/contrast/rule_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "model/contrast/sloped_limit.hpp"
#include "model/contrast/three_columns.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_members = 4096;
constexpr std::size_t beam_width = 3;
/// Of the columns that set the members apart most: so many are tried alone, and so many in pairs.
constexpr std::size_t most_columns = 64;
constexpr std::size_t most_paired = 4;
/// What each member pays for a word, in nats.
constexpr double word_charge = 0.1;

/// A clause on its way, with the rows that pass it.
struct Draft {
  std::vector<Condition> conditions;
  double worth = 0;
  RowLists rows;

  [[nodiscard]] FoundClause found() const { return {conditions, rows.counts()}; }

  /// Whether both test the same terms on the same sides.
  [[nodiscard]] bool resembles(const Draft& other) const {
    const auto shape = [](const Condition& condition) {
      const Predicate& predicate = condition.predicate;
      return std::tie(predicate.column, predicate.test, predicate.term, predicate.other,
                      predicate.joined, predicate.opposed);
    };
    return std::ranges::is_permutation(conditions, other.conditions, {}, shape, shape);
  }
};

class BeamSearch {
 public:
  BeamSearch(ConditionFinder finder, const RowLists& rows, const Contest& contest,
             std::function<double(const Predicate&)> preference)
      : finder_(std::move(finder)),
        rows_(rows),
        contest_(contest),
        preference_(std::move(preference)) {}

  [[nodiscard]] Draft run(std::span<const Condition> start, std::size_t longest) const {
    Draft best{.worth = contest_.gain_of({})};
    if (!start.empty()) {
      Draft given{{start.begin(), start.end()}};
      given.rows = rows_.passing(given.found().clause(), finder_.table.views());
      given.worth = plain_worth(given);
      if (given.worth > best.worth) best = std::move(given);
    }
    std::vector<Draft> beam{{.rows = rows_}};
    for (std::size_t length = 1; length <= longest && !beam.empty(); ++length) {
      beam = next_beam(beam);
      if (beam.empty()) break;
      // One step that gains nothing is allowed: an interval's first limit often does not.
      if (beam[0].worth > best.worth &&
          is_marked(beam[0].rows.counts(), contest_.all - contest_.matched))
        best = beam[0];
      else if (length > best.conditions.size() + 1)
        break;
      std::erase_if(beam, [&](const Draft& draft) { return ceiling(draft) <= best.worth; });
    }
    return sharpened(refitted(std::move(best)));
  }

 private:
  [[nodiscard]] double plain_worth(const Draft& draft) const {
    const FoundClause found = draft.found();
    return RuleSearch::worth(contest_, found.passing, found.price(), found.words());
  }

  [[nodiscard]] double worth(const FoundClause& rest, const Condition& more) const {
    return RuleSearch::worth(contest_, more.passing, rest.price() + more.price,
                             rest.words() + more.words) +
           preference_(more.predicate);
  }

  /// What a draft would be worth if one cheap condition shut out all of its ordinary rows.
  [[nodiscard]] double ceiling(const Draft& draft) const {
    const FoundClause found = draft.found();
    return RuleSearch::worth(contest_, {found.passing.members, 0}, found.price() + least_saving,
                             found.words() + 1);
  }

  [[nodiscard]] std::vector<BinnedRows> binned_rows_of(std::span<const Draft> drafts) const {
    // A draft with no condition comes alone: at the start, and again to refit a single condition.
    const bool has_all_rows = drafts[0].conditions.empty();
    if (has_all_rows && !all_binned_.empty()) return all_binned_;
    std::vector<const RowLists*> lists;
    for (const Draft& draft : drafts) lists.push_back(&draft.rows);
    std::vector<BinnedRows> binned = finder_.terms.count(finder_.usable, lists);
    if (has_all_rows) all_binned_ = binned;
    return binned;
  }

  /// The best drafts with one more condition. Their rows are still those of `draft`.
  [[nodiscard]] std::vector<Draft> extensions(const Draft& draft, const BinnedRows& binned,
                                              std::size_t count, Limits limits) const {
    const FoundClause rest = draft.found();
    const auto worth_with = [&](const Condition& more) { return worth(rest, more); };
    std::vector<Draft> found;
    for (Condition& more : finder_.best(draft.rows, binned, contest_, worth_with, count, limits)) {
      if (more.passing.ordinary == draft.rows.ordinary.size()) continue;
      Draft& longer = found.emplace_back(Draft{draft.conditions, worth_with(more)});
      longer.conditions.push_back(std::move(more));
    }
    std::ranges::stable_sort(found, std::greater(), &Draft::worth);
    return found;
  }

  [[nodiscard]] RowLists passing_last(const Draft& longer, const RowLists& rows) const {
    return rows.passing({&longer.conditions.back().predicate, 1}, finder_.table.views());
  }

  [[nodiscard]] std::vector<Draft> next_beam(const std::vector<Draft>& beam) const {
    const std::vector<BinnedRows> binned = binned_rows_of(beam);
    const Limits limits = beam[0].conditions.empty() ? Limits::exact : Limits::at_cuts;
    std::vector<std::vector<Draft>> found(beam.size());
    parallel_for(beam.size(), [&](std::size_t k) {
      found[k] = extensions(beam[k], binned[k], beam_width, limits);
    });
    std::vector<std::pair<Draft, const Draft*>> offers;
    for (std::size_t k = 0; k < beam.size(); ++k) {
      for (Draft& longer : found[k]) offers.emplace_back(std::move(longer), &beam[k]);
    }
    std::ranges::stable_sort(offers, std::greater(),
                             [](const auto& offer) { return offer.first.worth; });
    std::vector<Draft> next;
    for (auto& [longer, shorter] : offers) {
      if (next.size() == beam_width) break;
      if (std::ranges::any_of(
              next, [&, &offer = longer](const Draft& kept) { return kept.resembles(offer); }))
        continue;
      longer.rows = passing_last(longer, shorter->rows);
      next.push_back(std::move(longer));
    }
    return next;
  }

  /// Chooses each condition again, given the others, or does without it.
  [[nodiscard]] Draft refitted(Draft best) const {
    for (std::size_t unchanged = 0, turns = 0;
         unchanged < best.conditions.size() && turns < 2 * most_conditions; ++turns) {
      Draft rest{{best.conditions.begin() + 1, best.conditions.end()}};
      rest.rows = rows_.passing(rest.found().clause(), finder_.table.views());
      std::rotate(best.conditions.begin(), best.conditions.begin() + 1, best.conditions.end());
      std::vector<Draft> rivals = extensions(rest, binned_rows_of({&rest, 1})[0], 2, Limits::exact);
      rivals.resize(std::min<std::size_t>(rivals.size(), 1));
      for (Draft& rival : rivals) rival.rows = passing_last(rival, rest.rows);
      rivals.push_back(std::move(rest));
      Draft& rival = *std::ranges::max_element(
          rivals, {}, [&](const Draft& each) { return plain_worth(each); });
      unchanged = plain_worth(rival) > plain_worth(best) + 1e-9 ? 1 : unchanged + 1;
      // An equal may still have a rounder limit, now that the others leave it more room.
      if (plain_worth(rival) >= plain_worth(best) - 1e-9) best = std::move(rival);
    }
    return best;
  }

  /// Where a clause of two or three numbers lets in ordinary rows, it may be the rough outline of a
  /// law that no term has. Such a law must lose no members and most of those rows, or else it would
  /// rather bridge two causes.
  [[nodiscard]] Draft sharpened(Draft rough) const {
    constexpr std::size_t fewest_members = 20;
    const auto [members, faults] = rough.rows.counts();
    if (members < fewest_members || 20 * faults < members) return rough;
    const ContrastTable& table = finder_.table;
    Draft rest{rough.conditions};
    Clause of_numbers;
    std::erase_if(rest.conditions, [&](const Condition& each) {
      const Predicate& predicate = each.predicate;
      const bool replaced = table.views().category(predicate.column) == nullptr &&
                            (predicate.has_limit() || predicate.test == Predicate::Test::in);
      if (replaced) of_numbers.push_back(predicate);
      return replaced;
    });
    const std::vector<ColumnNumber> columns = sorted_distinct(columns_in({&of_numbers, 1}));
    if (columns.size() < 2 || columns.size() > 3 ||
        std::ranges::none_of(of_numbers, &Predicate::has_limit))
      return rough;

    const RowLists rows = rows_.passing(rest.found().clause(), table.views());
    const Indices seeds = rough.rows.members;
    const std::size_t most_faults = faults / 4;
    std::vector laws{fit_three_columns(table, columns, rows, seeds, most_faults, contest_)};
    if (columns.size() == 2)
      laws.push_back(fit_sloped_limit(table, {columns[0], columns[1]}, rows, seeds, contest_));
    Draft best = std::move(rough);
    for (const std::optional<Condition>& law : laws) {
      if (!law || law->passing.members < seeds.size() || law->passing.ordinary > most_faults)
        continue;
      Draft rival{rest.conditions};
      rival.conditions.push_back(*law);
      rival.rows = passing_last(rival, rows);
      if (plain_worth(rival) > plain_worth(best)) best = refitted(std::move(rival));
    }
    return best;
  }

  ConditionFinder finder_;
  const RowLists& rows_;
  const Contest& contest_;
  std::function<double(const Predicate&)> preference_;
  mutable std::vector<BinnedRows> all_binned_;
};

}  // namespace

Clause FoundClause::clause() const {
  Clause predicates(conditions.size());
  std::ranges::transform(conditions, predicates.begin(), &Condition::predicate);
  return predicates;
}

double FoundClause::price() const {
  return std::transform_reduce(conditions.begin(), conditions.end(), 0.0, std::plus(),
                               std::mem_fn(&Condition::price));
}

double FoundClause::words() const {
  return std::transform_reduce(conditions.begin(), conditions.end(), 0.0, std::plus(),
                               std::mem_fn(&Condition::words));
}

RuleSearch::RuleSearch(const Engine& engine, const ContrastTable& table, const Symptoms& symptoms)
    : table_(table),
      symptoms_(symptoms),
      terms_(engine, table),
      gain_(std::min(table.outliers(), most_members) + table.ordinary()) {}

double RuleSearch::worth(const Contest& contest, RowCounts passing, double price, double words) {
  const auto rows = static_cast<double>(passing.members + contest.matched.members);
  const double further_words = contest.matched.members == 0 ? words - 1 : words + 1;
  return contest.gain_of(passing) - price - word_charge * further_words * rows;
}

RowLists RuleSearch::against_ordinary(const Indices& members) const {
  return {thinned(members, most_members), table_.ordinary_rows()};
}

std::vector<float> RuleSearch::strengths(const Indices& members) const {
  const Indices some = thinned(members, most_members);
  std::vector<float> strengths(symptoms_.columns.size());
  for (std::size_t k = 0; k < strengths.size(); ++k) {
    for (const std::int32_t member : some) {
      const Symptom& symptom = symptoms_.cells(k, member);
      strengths[k] += (symptom.contrast + symptom.distance) / static_cast<float>(some.size());
    }
  }
  return strengths;
}

std::vector<ColumnNumber> RuleSearch::leading_columns(const Indices& members,
                                                      std::span<const ColumnNumber> columns,
                                                      std::span<const ColumnNumber> hints) const {
  const std::vector<float> strength = strengths(members);
  std::vector<ColumnNumber> leading(columns.begin(), columns.end());
  std::ranges::stable_sort(leading, std::greater(), [&](ColumnNumber column) {
    return std::pair(contains(hints, column), strength[position_in(symptoms_.columns, column)]);
  });
  leading.resize(std::min(leading.size(), most_columns));
  return leading;
}

Indices RuleSearch::terms_for(const Indices& members, std::span<const ColumnNumber> columns,
                              std::span<const ColumnNumber> hints) {
  std::vector<ColumnNumber> leading = leading_columns(members, columns, hints);
  Indices terms = terms_.of_relations(columns);
  std::ranges::copy(terms_.of_columns(leading), std::back_inserter(terms));

  std::erase_if(leading, [&](ColumnNumber column) {
    return !terms_.is_amount(column) && !terms_.is_setting(column);
  });
  std::vector<ColumnPair> pairs;
  for (std::size_t k = 0; k < std::min(leading.size(), most_paired); ++k) {
    for (std::size_t j = 0; j < k; ++j) pairs.emplace_back(std::minmax(leading[j], leading[k]));
    // What a column usually follows need not stand out itself.
    if (const auto partner = terms_.closest_to(leading[k], leading))
      pairs.emplace_back(std::minmax(*partner, leading[k]));
  }
  // Two columns of few numbers are rather codes.
  std::erase_if(pairs, [&](ColumnPair pair) {
    return terms_.is_setting(pair.first) && terms_.is_setting(pair.second);
  });
  std::ranges::copy(terms_.of_pairs(sorted_distinct(std::move(pairs))), std::back_inserter(terms));
  return terms;
}

Indices RuleSearch::without_pairs(Indices terms) const {
  std::erase_if(terms, [&](std::int32_t term) { return !terms_[term].shape.has_one_column(); });
  return terms;
}

FoundClause RuleSearch::best_clause(const RowLists& rows, const Contest& contest,
                                    const Indices& terms, std::span<const Condition> start,
                                    std::size_t longest) const {
  // Where many columns tell the rows apart without a fault, the one with room to spare holds best.
  const std::vector<float> strength = strengths(rows.members);
  const auto preference = [&](const Predicate& predicate) {
    const auto of = [&](ColumnNumber column) {
      return strength[position_in(symptoms_.columns, column)];
    };
    return predicate.has_one_column() ? of(predicate.column) / 10.0 : 0.0;
  };
  return BeamSearch({table_, terms_, terms}, rows, contest, preference).run(start, longest).found();
}

std::optional<FoundClause> RuleSearch::clause_beyond_chance(const RowLists& rows,
                                                            const Indices& terms,
                                                            std::size_t longest) const {
  const Contest contest{gain_, rows.counts()};
  FoundClause found = best_clause(rows, contest, terms, {}, longest);
  if (contest.gain_of(found.passing) < found.price() + least_saving) return std::nullopt;
  return found;
}

}  // namespace lpexplain
