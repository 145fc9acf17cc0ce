#include "stages/refine/refine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/progress.hpp"

namespace lpexplain {
namespace {

/// The nats that a row saves by lying on its group's axis, and not at right angles to it.
constexpr double likeness = 18;
/// Past this many outliers, the others join the groups of some.
constexpr std::size_t most_searched = 4096;
constexpr int most_moves = 12;

/// In several running sums, so that the compiler may use vectors.
double dot(std::span<const float> left, std::span<const float> right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0, std::plus(),
                               [](double a, double b) { return a * b; });
}

/// All that the objective needs of a group.
struct GroupSum {
  std::vector<float> sum;  ///< Of its members' fingerprints.
  std::size_t size = 0;

  void add(std::span<const float> print, std::size_t rows) {
    std::ranges::transform(sum, print, sum.begin(), std::plus());
    size += rows;
  }
  [[nodiscard]] double length() const { return std::sqrt(dot(sum, sum)); }
};

class GroupSearch {
 public:
  GroupSearch(const Engine& engine, const Matrix<float>& prints)
      : engine_(engine.for_steps_over(prints.cells().size())),
        prints_(prints),
        by_axis_(engine_.upload(transpose(prints))),
        group_price_(rows_per_group * std::log(static_cast<double>(prints.rows()))) {}

  /// The objective, in nats.
  [[nodiscard]] double saving(const Grouping& groups) const {
    double total = 0;
    for (const GroupSum& group : sums_of(groups)) total += saving(group.length(), group.size);
    return total;
  }

  [[nodiscard]] double group_price() const { return group_price_; }

  /// Splits every group, and joins those that do better together, for as long as that gains.
  [[nodiscard]] Grouping improved(Grouping groups, std::size_t most, const Context& context) const {
    groups = settled(joined(settled(std::move(groups)), 1, most));
    for (double best = saving(groups);;) {
      check_stop(context);
      Grouping rival = settled(joined(settled(split(groups), false), 1, most));
      if (saving(rival) < best + 1)
        rival = settled(joined(settled(with_strays_apart(groups), false), 1, most));
      const double found = saving(rival);
      if (found < best + 1) return groups;
      best = found;
      groups = std::move(rival);
    }
  }

  [[nodiscard]] Grouping with_count(Grouping groups, std::size_t count) const {
    for (std::size_t before = 0; groups.count > before && groups.count < count;) {
      before = groups.count;
      groups = settled(split(groups), false);
    }
    groups = joined(std::move(groups), count, count);
    Grouping moved = settled(groups, false);
    return moved.count == groups.count ? moved : groups;
  }

  [[nodiscard]] std::vector<GroupSum> sums_of(const Grouping& groups) const {
    std::vector<GroupSum> sums(groups.count, {std::vector<float>(prints_.columns())});
    for (std::size_t row = 0; row < prints_.rows(); ++row) {
      if (groups.labels[row] != no_group) sums[groups.labels[row]].add(prints_.row(row), 1);
    }
    return sums;
  }

  /// Each row in the group where it saves the most. A large group is quicker to name, `by_size`.
  [[nodiscard]] Grouping placed(const std::vector<GroupSum>& sums, bool by_size) const {
    Matrix<float> axes(sums.size(), prints_.columns());
    for (std::size_t group = 0; group < sums.size(); ++group) {
      const auto factor = static_cast<float>(likeness / sums[group].length());
      std::ranges::transform(sums[group].sum, axes.row(group).begin(),
                             [&](float cell) { return factor * cell; });
    }
    const Matrix<float> fits =
        engine_.download(engine_.product({engine_.upload(axes)}, {by_axis_}));
    Indices labels(prints_.rows());
    std::vector<float> best(labels.size(), -HUGE_VALF);
    for (const std::int32_t group : count_to(sums.size())) {
      const float prior = by_size ? std::log(static_cast<float>(sums[group].size)) : 0;
      for (std::size_t row = 0; row < labels.size(); ++row) {
        const float fit = fits(group, row) + prior;
        labels[row] = fit > best[row] ? group : labels[row];
        best[row] = std::max(best[row], fit);
      }
    }
    return Grouping::compact(std::move(labels));
  }

 private:
  [[nodiscard]] double saving(double length, std::size_t size) const {
    const auto rows = static_cast<double>(size);
    return likeness * length + rows * std::log(rows) - group_price_;
  }

  /// Moves rows until none does.
  [[nodiscard]] Grouping settled(Grouping groups, bool by_size = true) const {
    for (int move = 0; move < (by_size ? most_moves : 3); ++move) {
      Grouping moved = placed(sums_of(groups), by_size);
      if (moved.labels == groups.labels) break;
      groups = std::move(moved);
    }
    return groups;
  }

  /// Cuts each group across the axis along which it varies the most.
  [[nodiscard]] Grouping split(const Grouping& groups) const {
    Indices labels = groups.labels;
    const std::vector<GroupSum> sums = sums_of(groups);
    const std::vector<Indices> members = groups.members();
    for (std::size_t group = 0; group < groups.count; ++group) {
      std::vector<float> means = sums[group].sum, squares(means.size());
      for (float& mean : means) mean /= static_cast<float>(sums[group].size);
      for (const std::int32_t row : members[group]) {
        for (std::size_t k = 0; k < means.size(); ++k)
          squares[k] += (prints_(row, k) - means[k]) * (prints_(row, k) - means[k]);
      }
      const std::int32_t axis = position_of_max(squares);
      for (const std::int32_t row : members[group]) {
        if (prints_(row, axis) > means[axis])
          labels[row] += static_cast<std::int32_t>(groups.count);
      }
    }
    return Grouping::compact(std::move(labels));
  }

  /// Makes one more group of the rows that are unlike their own. A few of them add too little to a
  /// large group's variance for a split to find them.
  [[nodiscard]] Grouping with_strays_apart(const Grouping& groups) const {
    Indices labels = groups.labels;
    const std::vector<GroupSum> sums = sums_of(groups);
    std::vector<double> lengths(sums.size());
    std::ranges::transform(sums, lengths.begin(), &GroupSum::length);
    for (std::size_t row = 0; row < labels.size(); ++row) {
      const std::vector<float>& sum = sums[labels[row]].sum;
      if (2 * dot(sum, prints_.row(row)) < lengths[labels[row]])
        labels[row] = static_cast<std::int32_t>(groups.count);
    }
    return Grouping::compact(std::move(labels));
  }

  /// Joins the best two groups while that gains and there are over `fewest`, or there are over
  /// `most`.
  [[nodiscard]] Grouping joined(Grouping groups, std::size_t fewest, std::size_t most) const {
    std::vector<GroupSum> sums = sums_of(groups);
    const auto gain = [&](std::size_t a, std::size_t b) {
      GroupSum both = sums[a];
      both.add(sums[b].sum, sums[b].size);
      return saving(both.length(), both.size) - saving(sums[a].length(), sums[a].size) -
             saving(sums[b].length(), sums[b].size);
    };
    Matrix<double> gains(groups.count, groups.count, -HUGE_VAL);
    for (std::size_t a = 0; a < groups.count; ++a) {
      for (std::size_t b = 0; b < a; ++b) gains(a, b) = gain(a, b);
    }
    for (std::size_t left = groups.count; left > fewest; --left) {
      const auto best = static_cast<std::size_t>(position_of_max(gains.cells()));
      const std::size_t gone = best / groups.count, kept = best % groups.count;
      if (gains(gone, kept) <= 0 && left <= most) break;
      sums[kept].add(sums[gone].sum, std::exchange(sums[gone].size, 0));
      std::ranges::replace(groups.labels, static_cast<std::int32_t>(gone),
                           static_cast<std::int32_t>(kept));
      for (std::size_t other = 0; other < groups.count; ++other) {
        gains(gone, other) = gains(other, gone) = -HUGE_VAL;
        if (other != kept && sums[other].size > 0)
          gains(std::max(other, kept), std::min(other, kept)) = gain(other, kept);
      }
    }
    return Grouping::compact(std::move(groups.labels));
  }

  Engine engine_;
  const Matrix<float>& prints_;
  DeviceMatrix<float> by_axis_;
  double group_price_;
};

/// The best of `proposals` for the `searched` outliers, as it stands.
Grouping best_proposal(const GroupSearch& search, std::span<const Grouping> proposals,
                       const Indices& searched) {
  std::vector<std::pair<double, Grouping>> rated(proposals.size());
  parallel_for(proposals.size(), [&](std::size_t k) {
    Indices labels(searched.size());
    std::ranges::transform(searched, labels.begin(), [&](std::int32_t outlier) {
      return std::max(proposals[k].labels[outlier], no_group);
    });
    Grouping groups = Grouping::compact(std::move(labels));
    rated[k] = {search.saving(groups), std::move(groups)};
  });
  return std::ranges::max_element(rated, {}, &std::pair<double, Grouping>::first)->second;
}

/// What three in four of some outliers have at least, along each axis.
std::vector<float> hallmarks_of(const Fingerprints& prints, const Indices& members) {
  std::vector<float> hallmarks(prints.directions.columns()), along(members.size());
  for (std::size_t axis = 0; axis < hallmarks.size(); ++axis) {
    std::ranges::transform(members, along.begin(), [&](std::int32_t row) {
      return prints.directions(row, axis) * prints.lengths[row];
    });
    if (4 * std::ranges::count(along, 0.0F) <= std::ssize(along))
      hallmarks[axis] = nth_of(along, along.size() / 4);
  }
  return hallmarks;
}

/// Every outlier in the group that it is most like, and whose hallmarks it has. A fault's first
/// hours upset many columns, so that by likeness alone their rows would join any other wide upset.
Grouping place_all(const Fingerprints& prints, const Indices& searched, const Grouping& groups,
                   const std::vector<GroupSum>& sums) {
  const std::size_t outliers = prints.lengths.size();
  const std::vector<Indices> members = groups.members();
  Matrix<float> fits(outliers, groups.count);
  parallel_for(groups.count, [&](std::size_t group) {
    const std::vector<float> hallmarks = hallmarks_of(prints, pick_items(searched, members[group]));
    const std::vector<float>& sum = sums[group].sum;
    const auto length = static_cast<float>(sums[group].length());
    const float whole =
        std::inner_product(hallmarks.begin(), hallmarks.end(), hallmarks.begin(), 1e-9F);
    for (std::size_t row = 0; row < outliers; ++row) {
      const std::span<const float> print = prints.directions.row(row);
      float alike = 0, had = 0;
      for (std::size_t axis = 0; axis < print.size(); ++axis) {
        alike += print[axis] * sum[axis];
        had += std::min(print[axis] * prints.lengths[row], hallmarks[axis]) * hallmarks[axis];
      }
      fits(row, group) = alike / length + had / whole;
    }
  });
  Indices labels(outliers);
  for (std::size_t row = 0; row < outliers; ++row) labels[row] = position_of_max(fits.row(row));
  return Grouping::compact(std::move(labels));
}

}  // namespace

Grouping refine_groups(const Engine& engine, const GroupOptions& options,
                       const Fingerprints& fingerprints, std::span<const Grouping> proposals) {
  const Indices searched = thinned(count_to(fingerprints.lengths.size()), most_searched);
  const Matrix<float> prints = pick_rows(fingerprints.directions, searched);
  const GroupSearch search(engine, prints);
  const std::size_t most = options.count.value_or(options.most);
  Grouping groups, rival;
  engine.run_both(
      [&] {
        groups = search.improved({Indices(searched.size()), 1}, most, engine.context);
      },
      [&](const Context& context) {
        if (!proposals.empty()) rival = best_proposal(search, proposals, searched);
        if (rival.count > 0) rival = search.improved(std::move(rival), most, context);
      });
  // Proposals vary with the seed, so a near tie goes to the start that does not.
  const double near = search.group_price() + static_cast<double>(searched.size()) / 10;
  if (rival.count > 0 && search.saving(rival) > search.saving(groups) + near)
    groups = std::move(rival);
  if (options.count) groups = search.with_count(std::move(groups), *options.count);
  Grouping all = place_all(fingerprints, searched, groups, search.sums_of(groups));
  return !options.count || all.count == groups.count || searched.size() < all.labels.size()
             ? all
             : groups;
}

}  // namespace lpexplain
