#include "model/group_density.hpp"

#include <gtest/gtest.h>

#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

using Role = GroupDensity::Role;

/// In the middle of one of 16 x 16 cells.
Place in_cell(int across, int up) {
  return {(static_cast<float>(across) + 0.5F) / 16, (static_cast<float>(up) + 0.5F) / 16};
}

/// So many members and ordinary rows in cell (4, 4), of 100 and of 200. The rest are far off.
GroupDensity with_rows_in_a_cell(int members, int ordinary) {
  GroupDensity density;
  for (int k = 0; k < 100; ++k) density.add_member(k < members ? in_cell(4, 4) : in_cell(15, 0));
  for (int k = 0; k < 200; ++k) density.add_ordinary(k < ordinary ? in_cell(4, 4) : in_cell(0, 15));
  return density;
}

TEST(GroupDensity, ATenthOfTheMembersEarnTheFullBonus) {
  const auto among = [](int members) {
    return with_rows_in_a_cell(members, 0).bonus(in_cell(4, 4), Role::stranger);
  };
  EXPECT_EQ(among(0), 0);
  EXPECT_FLOAT_EQ(among(5), 0.125);
  EXPECT_FLOAT_EQ(among(10), 0.25);
  EXPECT_FLOAT_EQ(among(100), 0.25);
}

TEST(GroupDensity, OneOrdinaryRowIn200HalvesIt) {
  EXPECT_FLOAT_EQ(with_rows_in_a_cell(10, 1).bonus(in_cell(4, 4), Role::stranger), 0.25 / 2);
  EXPECT_FLOAT_EQ(with_rows_in_a_cell(10, 3).bonus(in_cell(4, 4), Role::stranger), 0.25 / 4);
}

TEST(GroupDensity, FadesOverFourCellsAlongEachSide) {
  const GroupDensity density = with_rows_in_a_cell(10, 0);
  EXPECT_FLOAT_EQ(density.bonus(in_cell(5, 4), Role::stranger), 0.25 * 0.75);
  EXPECT_FLOAT_EQ(density.bonus(in_cell(6, 1), Role::stranger), 0.25 * 0.5 * 0.25);
  EXPECT_EQ(density.bonus(in_cell(8, 4), Role::stranger), 0);
}

TEST(GroupDensity, NoRowCountsItself) {
  EXPECT_EQ(with_rows_in_a_cell(1, 0).bonus(in_cell(4, 4), Role::member), 0);
  EXPECT_FLOAT_EQ(with_rows_in_a_cell(10, 1).bonus(in_cell(4, 4), Role::ordinary), 0.25);
}

TEST(GroupDensity, ARowThatLacksAValueNeitherGetsNorThinsIt) {
  GroupDensity density = with_rows_in_a_cell(10, 0);
  for (int k = 0; k < 100; ++k) density.add_member({0.5, NAN});
  EXPECT_FLOAT_EQ(density.bonus(in_cell(4, 4), Role::stranger), 0.25);
  EXPECT_EQ(density.bonus({NAN, in_cell(4, 4).y}, Role::stranger), 0);
}

TEST(GroupDensity, TakesItsMembersAndTheControlsFromThePercentilesOfOnePair) {
  // Three outliers, then one control.
  const Percentiles percentiles{rows_of({{1, 0, 0, 0}, {0.5, 0.5, 0.5, 0.5}, {1, 0, 1, 1}}), 3,
                                all_pairs(3)};
  const GroupDensity density(percentiles, 1, {0, 2});
  EXPECT_FLOAT_EQ(density.bonus({1, 1}, Role::stranger), 0.25);
  EXPECT_EQ(density.bonus({0, 0}, Role::stranger), 0);
  EXPECT_FLOAT_EQ(density.bonus({0, 1}, Role::stranger), 0.25F / 201);
}

}  // namespace
}  // namespace lpexplain::test
