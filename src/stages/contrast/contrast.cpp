#include "stages/contrast/contrast.hpp"

#include <algorithm>
#include <iterator>

#include "base/progress.hpp"

namespace lpexplain {
namespace {

Combination combination_of(const Clause& clause, const ContrastTable& table,
                           const Symptoms& symptoms) {
  const ColumnViews& views = table.views();
  const RowLists matched =
      RowLists{count_to(table.outliers()), table.ordinary_rows()}.passing(clause, views);
  Combination found{sorted_distinct(columns_in({&clause, 1})),
                    std::vector<float>(table.outliers())};
  const float share =
      static_cast<float>(matched.ordinary.size()) / static_cast<float>(table.ordinary());
  const float strength = std::max(
      beyond_single_columns(symptoms, found.columns, matched.members, share), plain_strength);
  for (const std::int32_t member : matched.members) found.strengths[member] = strength;

  // A limit that differs by category is still one cause.
  const auto is_category = [&](ColumnNumber column) { return views.category(column) != nullptr; };
  if (!std::ranges::all_of(found.columns, is_category)) std::erase_if(found.columns, is_category);
  return found;
}

}  // namespace

std::vector<Combination> cover_with_clauses(const Context& context, RuleSearch& search,
                                            const Symptoms& symptoms,
                                            std::span<const ColumnNumber> columns,
                                            std::size_t most) {
  const ContrastTable& table = search.table();
  std::vector<Combination> found;
  RowLists left = search.against_ordinary(count_to(table.outliers()));
  while (found.size() < most && !left.members.empty() && !left.ordinary.empty()) {
    check_stop(context);
    const Contest contest{search.gain(), left.counts()};
    const FoundClause best =
        search.best_clause(left, contest, search.terms_for(left.members, columns));
    if (getenv("DBG")) {
      fprintf(stderr, "cover %zu/%zu ord %zu/%zu gain %.0f price %.0f:", best.passing.members,
              left.members.size(), best.passing.ordinary, left.ordinary.size(),
              contest.gain_of(best.passing), best.price);
      for (auto& p : best.clause)
        fprintf(stderr, " [%zu t%d %zu s%g op%d %g %s]", p.column, int(p.term), p.other, p.slope,
                int(p.test), p.limit, p.values.empty() ? "" : p.values[0].c_str());
      fprintf(stderr, "\n");
    }
    if (contest.gain_of(best.passing) < best.price + least_saving ||
        !is_marked(best.passing, contest.all))
      break;
    found.push_back(combination_of(best.clause, table, symptoms));
    // Ordinary rows go too, or else whatever the clause does not match would look rich in outliers.
    left = left.without(left.passing(best.clause, table.views()));
  }
  return found;
}

}  // namespace lpexplain
