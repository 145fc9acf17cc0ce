#include "data/predicate.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "data/mixed_table.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

class Predicates : public testing::Test {
 protected:
  using Check = Predicate::Test;
  using enum Predicate::Term;
  using Rows = std::vector<RowNumber>;
  static constexpr ColumnNumber flow = 1, speed = 2, site = 3, shift = 4;

  [[nodiscard]] Rows passing(const Predicate& predicate) const {
    return table.rows_passing({{predicate}});
  }

  const MixedTable table{{{"unused", {0, 0, 0, 0, 0, 0, 0}},
                          {"flow", {1, 2, 6, -4, NAN, 3, 0}},
                          {"speed", {1, 4, 2, -1, 5, NAN, 0}}},
                         {{"site", {"a", "b", "a", "c", {}, "b", "a"}},
                          {"shift", {"day", "day", "night", "night", "day", "night", {}}}}};
};

TEST_F(Predicates, ALimitHoldsItsOwnValueAndNoMissingOne) {
  EXPECT_EQ(passing({flow, Check::at_least, 2}), (Rows{1, 2, 5}));
  EXPECT_EQ(passing({flow, Check::at_most, 2}), (Rows{0, 1, 3, 6}));
}

TEST_F(Predicates, ATrendTakesTheSlopeTimesTheOtherColumnAway) {
  EXPECT_EQ(passing({flow, Check::at_least, 0, trend, speed, 2}), (Rows{2, 6}));
  EXPECT_EQ(passing({flow, Check::at_most, 3, trend, speed, -2}), (Rows{0, 3, 6}));
}

TEST_F(Predicates, AProductNeedsBothValues) {
  EXPECT_EQ(passing({flow, Check::at_least, 4, product, speed}), (Rows{1, 2, 3}));
  EXPECT_EQ(passing({flow, Check::at_most, 4, product, speed}), (Rows{0, 3, 6}));
}

TEST_F(Predicates, ARatioIsMissingWhereItsDivisorIsZero) {
  EXPECT_EQ(passing({flow, Check::at_least, 3, ratio, speed}), (Rows{2, 3}));
  EXPECT_EQ(passing({flow, Check::at_most, 3, ratio, speed}), (Rows{0, 1, 2}));
  EXPECT_EQ(passing({flow, Check::at_least, 0, ratio, 0}), Rows{});
  EXPECT_EQ(passing({flow, Check::at_most, 0, ratio, 0}), Rows{});
}

TEST_F(Predicates, AMissingCategoryIsNeitherInAListNorOutOfIt) {
  EXPECT_EQ(passing({.column = site, .test = Check::in, .values = {"c", "b", "z"}}),
            (Rows{1, 3, 5}));
  EXPECT_EQ(passing({.column = site, .test = Check::not_in, .values = {"c", "b"}}),
            (Rows{0, 2, 6}));
  EXPECT_EQ(passing({.column = site, .test = Check::in, .values = {""}}), Rows{});
}

TEST_F(Predicates, MissingIsATestOfEitherType) {
  EXPECT_EQ(passing({speed, Check::missing}), Rows{5});
  EXPECT_EQ(passing({shift, Check::missing}), Rows{6});
}

TEST_F(Predicates, ARowMustPassAllOfAnyOneClause) {
  const Clause at_night{{.column = shift, .test = Check::in, .values = {"night"}},
                        {flow, Check::at_least, 0},
                        {.column = site, .test = Check::not_in, .values = {"b"}}};
  const Clause fast{{speed, Check::at_least, 2}};
  EXPECT_EQ(table.rows_passing({at_night}), Rows{2});
  EXPECT_EQ(table.rows_passing({{{flow, Check::at_most, -4}}, at_night, fast}), (Rows{1, 2, 3, 4}));
  EXPECT_EQ(table.rows_passing({}), Rows{});
}

TEST_F(Predicates, NameEachOfTheirColumnsOnceAndInOrder) {
  const RowFilter filter{{{site, Check::missing}, {speed, Check::at_most, 1, ratio, flow}},
                         {{flow, Check::at_least, 1}}};
  EXPECT_THAT(columns_in(filter), testing::ElementsAre(site, speed, flow));
}

TEST_F(Predicates, ATableCountsEachFilterOverAllItsBatches) {
  const std::vector<RowFilter> filters{
      {{{.column = shift, .test = Check::in, .values = {"day"}}}},
      {{{speed, Check::at_least, 2, product, flow}}, {{site, Check::missing}}},
      {{{flow, Check::at_least, 7}}}};
  EXPECT_EQ(table.count({}, filters), (Rows{3, 4, 0}));
}

TEST_F(Predicates, CopiesOfSomeColumnsKeepTheirColumnNumbers) {
  const auto values = rows_of<double>({{9, 9, 1}, {9, 9, 2}, {9, 9, 3}, {9, 9, 4}});
  const RowFilter filter{{{2, Check::at_most, 2}}};
  const ColumnCopies copies(values, {}, columns_in(filter));
  EXPECT_THAT(match_rows(filter, copies.views()), testing::ElementsAre(1, 1, 0, 0));
  EXPECT_EQ(count_matches(filter, copies.views()), 2);
  EXPECT_EQ(rows_passing(filter[0], copies.views(), {0, 3}), Indices{0});
}

}  // namespace
}  // namespace lpexplain::test
