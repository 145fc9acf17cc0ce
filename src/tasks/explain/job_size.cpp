#include "tasks/explain/job_size.hpp"

#include <algorithm>

#include "data/row_sample.hpp"
#include "model/calibration.hpp"
#include "model/screen.hpp"
#include "runtime/limits.hpp"
#include "stages/match/match.hpp"
#include "stages/score/score.hpp"
#include "stages/select/select.hpp"

namespace lpexplain {
namespace {

/// The counts that costs grow with.
struct Counts {
  ForestOptions forest;
  double features, outliers, sampled_rows, controls, queries, matched;
  double pairs, usual_pairs;  ///< With whole forests: at most, and as a rule.
  double screened_rows = 0, screen_seconds = 0;
  double close_pairs = 0;  ///< At most.

  explicit Counts(const JobSize& size) : forest(forest_options(size.options, 0)) {
    const std::size_t ordinary = std::min(size.rows - size.outliers, most_sampled_rows);
    const std::size_t most_matched =
        size.options.match.exact ? size.outliers : most_matched_outliers;
    const bool matches = size.options.method != Method::lookout && size.options.uses(Step::cluster);
    forest.sample = std::min(forest.sample, size.outliers + ordinary);
    features = static_cast<double>(size.features);
    outliers = static_cast<double>(size.outliers);
    sampled_rows = static_cast<double>(size.outliers + ordinary);
    controls = static_cast<double>(control_count(ordinary));
    queries = outliers + controls;
    matched = matches ? static_cast<double>(std::min(size.outliers, most_matched)) : 0;

    pairs = usual_pairs = static_cast<double>(pair_count(size.features));
    if (size.screens()) {
      const ScreenSize screen(size.features, size.outliers, control_count(ordinary));
      screen_seconds =
          forest_seconds(screening_options(forest), pairs, static_cast<double>(screen.fewest_rows));
      screened_rows = static_cast<double>(screen.most_rows);
      pairs = static_cast<double>(screen.most_pairs);
      usual_pairs = static_cast<double>(screen.fewest_pairs);
    }
    if (sharpens(size.options))
      close_pairs = static_cast<double>(most_close_pairs(static_cast<std::size_t>(pairs)));
  }
};

/// The bytes of a matrix of floats on a back end.
double bytes_of(double rows, double columns) {
  return sizeof(float) * rows * (columns + row_alignment);
}

/// What the stages hold in a back end's memory. X stays throughout, and the rest take turns.
struct Footprint {
  double scores, screening, forests, grouping, plotted, selection;

  Footprint(const JobSize& size, bool on_host) {
    const Counts counts(size);
    const Options& options = size.options;
    const auto count = [](std::size_t number) { return static_cast<double>(number); };
    scores = bytes_of(counts.queries, counts.pairs);
    screening = bytes_of(counts.screened_rows, count(tile_pairs(size.features)));

    // One pair's samples and cuts. A GPU holds its nodes too, and the scratch to grow them.
    const double cells_for_a_sampled_row = on_host ? 6 : 24;
    const std::size_t trees =
        std::max(counts.forest.trees, sharpens(options) ? close_call_trees : 0);
    forests = bytes_of(count(trees), cells_for_a_sampled_row * count(counts.forest.sample)) +
              bytes_of(counts.features, counts.queries) + counts.pairs * sizeof(PairTask);

    const EmbedOptions& embed = options.embed;
    const double nodes =
        counts.matched > 0 ? std::min<double>(counts.pairs, most_embedded_pairs) : 0;
    const double embedding = bytes_of(nodes, 3 * nodes + 5 * count(embed.dimensions) +
                                                 count(embed.walks * embed.walk_length)) +
                             bytes_of(counts.matched, nodes);
    // Beside S: the matchings of distinct lists, or some blocks of eigenvectors.
    const double groups = count(options.groups.count.value_or(options.groups.most));
    const double beside =
        std::max(most_distinct_share * most_distinct_share * counts.matched, 6 * (groups + 24));
    grouping = std::max(embedding, bytes_of(counts.matched, counts.matched + beside) +
                                       bytes_of(nodes, nodes + count(embed.dimensions)));

    // The working set starts at 32 pairs, and seldom passes 64.
    const bool weighs = plot_order(options) != PlotOrder::free;
    const double working_set =
        weighs ? 3 * bytes_of(counts.outliers, std::min(counts.pairs, 64.0)) : 0;
    const double plots =
        (options.method == Method::lookout ? 1 : groups) * count(options.select.plots);
    plotted = bytes_of(counts.outliers, std::min(counts.pairs, plots));
    // Sums over groups take up to a 32nd of X for each.
    selection = std::max(working_set, plotted) + groups * std::min(scores / 32, 1e6) +
                2 * bytes_of(groups, counts.pairs);
  }

  [[nodiscard]] double peak() const {
    return std::max(screening + forests, scores + std::max({forests, grouping, selection}));
  }
};

constexpr std::string_view fewer_columns_or_outliers = "choose fewer columns or fewer outliers";

}  // namespace

bool JobSize::screens() const { return may_screen && is_worth_screening(features); }

void JobSize::require_readable() const {
  if (features > most_features) {
    throw InputError(
        fmt::format("the table has {} numeric columns, and the limit is {}: choose fewer", features,
                    most_features));
  }
  if (outliers > most_outliers) {
    throw InputError(fmt::format("{} rows are outliers, and the limit is {}: choose fewer",
                                 outliers, most_outliers));
  }
  const Counts counts(*this);
  require_memory(2 * sizeof(double) * counts.sampled_rows * counts.features,
                 fmt::format("reading {} outliers and a sample in {} columns", outliers, features),
                 fewer_columns_or_outliers);
}

double JobSize::gpu_bytes() const { return Footprint(*this, false).peak(); }

void JobSize::require_memory_on(Backend& backend) const {
  const Footprint footprint(*this, true);
  std::string_view remedy = fewer_columns_or_outliers;
  if (options.match.exact) remedy = "leave out the option exact";
  if (2 * footprint.forests > footprint.peak()) remedy = "choose fewer trees or a smaller sample";
  const std::string what = fmt::format("explaining {} outliers in {} columns", outliers, features);

  // The host also gets the controls' scores twice over, the plots' scores, and any arrays to keep.
  const Counts counts(*this);
  double on_host = 2 * bytes_of(counts.controls, counts.pairs) + footprint.plotted;
  if (options.keep_arrays) {
    on_host += footprint.scores + bytes_of(counts.matched, counts.matched) +
               bytes_of(counts.pairs, static_cast<double>(options.embed.dimensions));
  }
  require_memory(on_host + (backend.is_host() ? footprint.peak() : footprint.forests), what,
                 remedy);
  if (backend.is_host()) return;
  if (const auto free = static_cast<double>(backend.free_memory()); gpu_bytes() > free) {
    throw DeviceError(
        memory_shortage(gpu_bytes(), free, what, fmt::format("{}, or use the CPU", remedy)));
  }
}

double JobSize::core_seconds() const {
  const Counts counts(*this);
  return counts.screen_seconds + forest_seconds(counts.forest, counts.usual_pairs, counts.queries) +
         forest_seconds({close_call_trees, counts.forest.sample}, counts.close_pairs,
                        counts.outliers) +
         2e-8 * counts.matched * counts.matched;
}

}  // namespace lpexplain
