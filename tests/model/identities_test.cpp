#include "model/identities.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "data/rule_text.hpp"
#include "support/draws.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct Amounts {
  double a, b, c, d, e, f;
  double chance;  ///< From 0 to 1. It is not in the table.
};

/// The identities among amounts from 10 to 100, once `change` has had each row.
std::vector<std::string> identities_after(const std::function<void(Amounts&)>& change,
                                          std::size_t rows = 1000) {
  const TableInfo table{.features = {"a", "b", "c", "d", "e", "f"}};
  Draws draws;
  Matrix<double> values(rows, table.features.size());
  for (std::size_t k = 0; k < rows; ++k) {
    const auto amount = [&] { return draws.uniform(10, 100); };
    Amounts row{amount(), amount(), amount(), amount(), amount(), amount(), draws.uniform(0, 1)};
    change(row);
    std::ranges::transform(std::vector{row.a, row.b, row.c, row.d, row.e, row.f},
                           values.row(k).begin(),
                           [](double value) { return std::round(100 * value) / 100; });
  }
  const auto columns = count_to<ColumnNumber>(values.columns());
  std::vector<std::string> found;
  for (const Identity& each :
       find_identities(ColumnCopies(values, {}, columns).views(), columns, 0))
    found.push_back(spell_term(each.term, table) +
                    (each.has_exceptions ? ", with exceptions" : ""));
  return found;
}

TEST(Identities, AreNoneAmongFreeColumnsOrSmallCounts) {
  EXPECT_THAT(identities_after([](Amounts&) {}), IsEmpty());
  EXPECT_THAT(identities_after([](Amounts& row) {
                for (double* cell : {&row.a, &row.b, &row.c}) *cell = std::floor(*cell / 40);
              }),
              IsEmpty());
}

TEST(Identities, HoldButForAConstant) {
  EXPECT_THAT(identities_after([](Amounts& row) { row.c = row.a + row.e + 7; }),
              ElementsAre("c − a − e"));
  EXPECT_THAT(identities_after([](Amounts& row) { row.c = 1.2 * row.a * row.e; }),
              ElementsAre("c / (a × e)"));
}

TEST(Identities, ShowInTwentyRows) {
  EXPECT_THAT(identities_after([](Amounts& row) { row.c = row.a + row.e; }, 20),
              ElementsAre("c − a − e"));
}

TEST(Identities, ShowBesideManyDiscounts) {
  EXPECT_THAT(identities_after(
                  [](Amounts& row) { row.c = row.a * row.e * std::min(row.chance + 0.6, 1.0); }),
              ElementsAre("c / (a × e), with exceptions"));
}

TEST(Identities, ShowThoughAPartIsMostlyZeroOrMissing) {
  for (const double blank : {0.0, std::nan("")}) {
    EXPECT_THAT(identities_after([&](Amounts& row) {
                  if (row.chance > (blank == 0 ? 0.05 : 0.3)) row.e = blank;
                  row.c = row.a + row.e;
                }),
                ElementsAre("c − a − e"));
  }
}

TEST(Identities, OfMoreColumnsShowThoughSomeRowsAreWrong) {
  EXPECT_THAT(identities_after([](Amounts& row) {
                row.f = row.a + row.b + row.c + row.e + (row.chance < 0.02 ? 30 : 0);
              }),
              ElementsAre("f − a − b − c − e"));
  EXPECT_THAT(identities_after([](Amounts& row) { row.f = row.a + row.b - row.c; }),
              ElementsAre("a + b − c − f"));
  EXPECT_THAT(identities_after([](Amounts& row) { row.f = 300 - row.a - row.b; }),
              ElementsAre("a + b + f"));
}

TEST(Identities, TwoThatShareAColumnGiveNoThird) {
  EXPECT_THAT(identities_after([](Amounts& row) {
                row.c = row.a + row.b;
                row.e = row.a + row.d;
              }),
              UnorderedElementsAre("c − a − b", "e − a − d"));
}

}  // namespace
}  // namespace lpexplain::test
