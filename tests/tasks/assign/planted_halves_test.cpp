// A planted table is cut in two: the first half is explained, and the second assigned.

#include <gmock/gmock.h>

#include <iostream>

#include "base/lists.hpp"
#include "lpexplain/assign.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t planted_groups = 5;
constexpr std::size_t not_planted = planted_groups;

struct Rate {
  void add(bool hit) {
    hits += hit ? 1 : 0;
    ++tries;
  }
  [[nodiscard]] double share() const { return hits / tries; }

  double hits = 0;
  double tries = 0;
};

struct HalvesResult {
  Rate right_group;    ///< Among outliers of the groups that the first half has.
  Rate unseen_new;     ///< Among those of the group that it lacks.
  Rate unseen_forced;  ///< Into a known group.
  Rate ordinary_odd;
};

/// For each group that was found, the planted one that most of its members come from.
std::vector<std::size_t> planted_group_of_each(const Explanation& explanation,
                                               const std::vector<std::size_t>& truth) {
  Matrix<int> votes(explanation.groups.size(), planted_groups);
  for (const Outlier& outlier : explanation.outliers) ++votes(outlier.group, truth[outlier.row]);
  std::vector<std::size_t> planted;
  planted.reserve(votes.rows());
  for (std::size_t g = 0; g < votes.rows(); ++g) planted.push_back(position_of_max(votes.row(g)));
  return planted;
}

void assign_second_half(Fault kind, std::uint64_t seed, HalvesResult& result) {
  const PlantedTable table = generate({.kind = kind, .seed = seed});
  std::vector<std::size_t> truth(table.values.rows(), not_planted);
  for (std::size_t k = 0; k < table.groups.size(); ++k)
    truth[table.outliers.rows[k]] = table.groups[k];
  const std::size_t half = truth.size() / 2;
  const std::size_t unseen = seed % planted_groups;

  std::vector<std::size_t> first_rows, first_truth;
  Outliers outliers;
  for (std::size_t row = 0; row < half; ++row) {
    if (truth[row] == unseen) continue;
    if (truth[row] != not_planted) outliers.rows.push_back(std::ssize(first_rows));
    first_rows.push_back(row);
    first_truth.push_back(truth[row]);
  }
  const Matrix<double> first = pick_rows(table.values, first_rows);
  const Explanation explanation = explain(ArrayTable(first), outliers);
  const std::vector<std::size_t> planted = planted_group_of_each(explanation, first_truth);

  const std::size_t columns = table.values.columns();
  const ArrayTable second({&table.values(half, 0), half, columns, static_cast<int>(columns)});
  for (const Assignment& row : assign(make_model(explanation), second)) {
    const std::size_t own = truth[half + row.row];
    if (own == not_planted) {
      result.ordinary_odd.add(row.status != RowStatus::ordinary);
    } else if (own == unseen) {
      result.unseen_new.add(row.status == RowStatus::novel);
      result.unseen_forced.add(row.status == RowStatus::known);
    } else {
      result.right_group.add(row.status == RowStatus::known && planted[row.group] == own);
    }
  }
}

void expect_second_halves_filed(Fault kind) {
  HalvesResult result;
  for (std::uint64_t seed = 0; seed < planted_groups; ++seed)
    assign_second_half(kind, seed, result);
  std::cout << "right group " << result.right_group.share() << ", unseen called new "
            << result.unseen_new.share() << ", unseen forced into a group "
            << result.unseen_forced.share() << ", ordinary called odd "
            << result.ordinary_odd.share() << '\n';
  EXPECT_GE(result.right_group.share(), 0.95);
  EXPECT_LE(result.unseen_forced.share(), 0.03);
  EXPECT_GE(result.unseen_new.share(), 0.9);
  EXPECT_LT(result.ordinary_odd.share(), 0.01);
}

TEST(PlantedHalves, MarginalGroupsAreKnownAgainAndAnUnseenOneIsNew) {
  expect_second_halves_filed(Fault::marginal);
}

TEST(PlantedHalves, HiddenGroupsAreKnownAgainAndAnUnseenOneIsNew) {
  expect_second_halves_filed(Fault::hidden);
}

TEST(PlantedHalves, AHiddenFaultIsNewInAWideTableToo) {
  const PlantedTable table = generate({Fault::hidden, {25, 25, 25, 25}, 5000, 200});
  auto ordinary = count_to<RowNumber>(table.values.rows());
  std::erase_if(ordinary, [&](RowNumber row) { return contains(table.outliers.rows, row); });
  const Matrix<double> seen = pick_rows(table.values, ordinary);
  const Matrix<double> faulty = pick_rows(table.values, table.outliers.rows);
  const std::vector<Assignment> rows =
      assign(make_model(explain(ArrayTable(seen), {})), ArrayTable(faulty));
  EXPECT_GE(std::ranges::count(rows, RowStatus::novel, &Assignment::status), 85);
}

}  // namespace
}  // namespace lpexplain
