#include "model/contrast/reach.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace lpexplain {
namespace {

bool names_values(const Predicate& predicate) { return predicate.test == Predicate::Test::in; }

/// What hardly any ordinary row meets is a law, and no raised rate.
bool is_law(RowCounts passing, const RuleSearch& search) {
  return 100 * passing.ordinary < search.table().ordinary();
}

/// In nats. The rows are hit if it is above 0.
double evidence_of_hit(RowCounts rows, RowCounts rest, double price, const RuleSearch& search) {
  if (!has_higher_odds(rows, rest, least_lift)) return 0;
  return search.gain()(rows, rows + rest) - price - least_saving;
}

}  // namespace

Clause widened(Clause clause, double price, const RuleSearch& search, const Indices& witnesses) {
  if (clause.size() < 2 || std::ranges::none_of(clause, names_values)) return clause;
  const ColumnViews& views = search.table().views();
  const RowLists all = search.against_ordinary(count_to(search.table().outliers()));
  RowLists own{{}, all.ordinary};
  std::ranges::set_intersection(all.members, witnesses, std::back_inserter(own.members));

  while (clause.size() > 1) {
    const RowCounts passing = own.passing(clause, views).counts();
    if (is_law(passing, search)) break;
    Clause best;
    double most = 0;
    for (std::size_t k = 0; k < clause.size(); ++k) {
      if (!names_values(clause[k])) continue;
      Clause wider = clause;
      wider.erase(wider.begin() + k);
      const double evidence =
          evidence_of_hit(own.passing(wider, views).counts() - passing,
                          all.counts() - all.passing(wider, views).counts(), price, search);
      if (evidence > most) std::tie(most, best) = std::pair(evidence, std::move(wider));
    }
    if (best.empty()) break;
    clause = std::move(best);
  }
  return clause;
}

std::vector<FoundClause> narrowed(const FoundClause& loose, RuleSearch& search,
                                  const RowLists& rows, std::span<const ColumnNumber> columns) {
  const Clause clause = loose.clause();
  if (is_law(loose.passing, search) || clause.size() == most_conditions ||
      !std::ranges::all_of(clause, names_values))
    return {};
  const ColumnViews& views = search.table().views();
  RowLists left = rows.passing(clause, views);
  const Indices terms = search.plain_terms_for(left.members, columns);
  std::vector<FoundClause> parts;
  do {
    std::optional<FoundClause> part = search.clause_beyond_chance(left, terms, 1);
    if (!part) return {};
    left = left.without(left.passing(part->clause(), views));
    // Among few rows, that no evidence shows says little.
    if (2 * left.ordinary.size() < loose.passing.ordinary) return {};
    std::ranges::copy(loose.conditions, std::back_inserter(part->conditions));
    parts.push_back(*std::move(part));
  } while (evidence_of_hit(left.counts(), rows.counts() - loose.passing, parts[0].price(), search) >
           0);
  return parts;
}

}  // namespace lpexplain
