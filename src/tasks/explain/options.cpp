#include "lpexplain/options.hpp"

#include <fmt/core.h>

#include "jobs.hpp"
#include "lpexplain/error.hpp"
#include "runtime/limits.hpp"

namespace lpexplain {

void validate(const Options& options) {
  require_forest(options.score.trees.value_or(1), options.score.sample);
  if (options.scorer == Scorer::knn && options.score.trees) {
    throw InputError("trees cannot be set with the scorer knn, which grows none");
  }
  if (options.method != Method::refined && !options.without.empty()) {
    throw InputError("steps can be left out of the method refined only");
  }
  require_within<std::size_t>("top-pairs", options.score.top_pairs, 1, longest_matching);

  // These keep every count of co-occurrences a whole number that a float holds.
  const EmbedOptions& embed = options.embed;
  require_within<std::size_t>("walks", embed.walks, 1, 100);
  require_within<std::size_t>("walk length", embed.walk_length, 2, 400);
  require_within<std::size_t>("window", embed.window, 1, 16);
  require_within<std::size_t>("dimensions", embed.dimensions, 1, 4096);
  require_within<std::size_t>("negatives", embed.negatives, 1, 100);
  require_within<std::size_t>("steps", embed.steps, 1, 10'000);
  require_within("walk-p", embed.p, 1e-30, 1e30);
  require_within("walk-q", embed.q, 1e-30, 1e30);
  if (!(options.match.phi > 0 && options.match.phi < 1)) {
    throw InputError(fmt::format("phi must be above 0 and below 1, not {}", options.match.phi));
  }

  require_within<std::size_t>("groups", options.groups.count.value_or(1), 1, most_groups);
  require_within<std::size_t>("max-groups", options.groups.most, 1, most_groups);
  if (options.method == Method::lookout && options.groups.count.value_or(1) != 1) {
    throw InputError("groups must be 1 with the method lookout, which forms no groups");
  }

  require_within<std::size_t>("plots", options.select.plots, 1, most_plots);
  require_within("lambda", options.select.lambda.value_or(1), 1e-6, 1e12);
  for (const double lambda : options.other_lambdas) require_within("lambda", lambda, 1e-6, 1e12);
  for (const double theta : options.select.theta) require_within("theta", theta, 0.0, 1e12);
}

}  // namespace lpexplain
