#include "stages/refine/refine.hpp"

#include <utility>

#include "base/progress.hpp"
#include "stages/refine/regroup.hpp"
#include "stages/refine/settle.hpp"

namespace lpexplain {

Grouping refine_groups(const Engine& engine, const Options& options, const Scores& scores,
                       const Percentiles& percentiles, std::vector<Grouping> candidates) {
  const Progress progress(engine.context, "refine");
  Grouping groups = settle_groups(engine, options.groups, scores, std::move(candidates));
  // Without controls, too few rows say where ordinary ones lie.
  if (options.uses(Step::regroup) && percentiles.controls() > 0) {
    Grouping placed = options.groups.count
                          ? move_to_company(scores, percentiles, groups)
                          : regroup_by_place(scores, percentiles, groups, options.groups.most);
    if (!options.groups.count || placed.count == groups.count) groups = std::move(placed);
  }
  progress.finish();
  return groups;
}

}  // namespace lpexplain
