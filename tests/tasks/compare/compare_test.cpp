#include "lpexplain/compare.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "lpexplain/compare_report.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/report.hpp"
#include "support/log_table.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

constexpr std::size_t half = 2016;  // A week.

double later(std::size_t row) { return row >= half ? 1 : 0; }

Comparison compared_halves(const Table& table) {
  return compare(table, divide_at_row(table, half));
}

std::vector<std::string> changed(const Comparison& comparison) {
  std::vector<std::string> found;
  for (const ColumnChange& change : comparison.changes.columns) {
    if (change.clear) {
      found.push_back(comparison.table.name_of(change.column) + " " +
                      std::string(measure_name(change.measure)));
    }
  }
  return found;
}

void add_regions(LogTable& table) {
  table.add_category("region", [&](std::size_t) {
    return std::string(1, "NESW"[static_cast<int>(table.draws.uniform(0, 4))]);
  });
}

LogTable with_slower_week() {
  LogTable table(2 * half, 3);
  table.add("latency",
            [&](std::size_t row) { return 200 + 40 * later(row) + 60 * table.draws.normal(); });
  add_regions(table);
  return table;
}

TEST(Compare, GivesALevelWithItsValues) {
  const Comparison found = compared_halves(with_slower_week());
  EXPECT_THAT(changed(found), ElementsAre("latency mean"));
  EXPECT_NEAR(found.changes.columns[0].before, 200, 4);
  EXPECT_NEAR(found.changes.columns[0].after, 240, 4);
  EXPECT_EQ(found.changes.columns[0].change, Change::high);
  EXPECT_EQ(found.changes.columns.size(), 5);
  EXPECT_THAT(found.changes.groups, IsEmpty());
}

TEST(Compare, SeesAChangeThatBeginsPartwayThroughTheLaterSide) {
  LogTable table(2 * half, 2);
  table.add("latency", [&](std::size_t row) {
    return (200 + 20 * table.draws.normal()) * (row >= half + half / 2 ? 10 : 1);
  });
  EXPECT_THAT(changed(compared_halves(table)), testing::Contains(testing::StartsWith("latency")));
}

TEST(Compare, ExplainGivesTheSameFinding) {
  LogTable table = with_slower_week();
  table.drop_times();
  const Explanation found =
      explain(table, {divide_at_row(table, half).after}, {.score = {.trees = 10}});
  EXPECT_THAT(to_summary(found), HasSubstr(compared_halves(table).changes.columns[0].text));
}

TEST(Compare, SeesEachKindOfChange) {
  LogTable table(2 * half, 2);
  Draws& draws = table.draws;
  table.add("wider", [&](std::size_t row) { return (1 + later(row)) * draws.normal(); });
  table.add("tail", [&](std::size_t row) {
    return draws.normal() + (draws.uniform(0, 1) < 0.02 * later(row) ? 20 : 0);
  });
  table.add("gaps", [&](std::size_t row) {
    return draws.uniform(0, 1) < 0.1 * later(row) ? NAN : draws.normal();
  });
  table.add("follower", [&](std::size_t row) {
    return later(row) > 0 ? draws.normal() : table.number(0, row);
  });
  table.add_category("kind", [&](std::size_t row) {
    return draws.uniform(0, 1) < 0.2 + 0.2 * later(row) ? "new" : "old";
  });
  const Comparison found = compared_halves(table);
  EXPECT_THAT(changed(found),
              UnorderedElementsAre("wider spread", "tail share_above", "gaps share_missing",
                                   "follower correlation", "n0 correlation", "kind share"));
  EXPECT_THAT(found.changes.groups, IsEmpty());
  EXPECT_THAT(to_summary(found), HasSubstr("kind was new in "));
  EXPECT_THAT(to_html(found), Not(testing::ContainsRegex("[M ,\"]-?(nan|inf)")));
}

TEST(Compare, FindsThePartThatChanged) {
  LogTable table(2 * half, 1);
  add_regions(table);
  table.add("size", [&](std::size_t) { return table.draws.uniform(0, 100); });
  table.add("latency", [&](std::size_t row) {
    return table.draws.normal() + (table.word(0, row) == "E" ? later(row) : 0);
  });
  table.add("wait", [&](std::size_t row) {
    return table.draws.normal() + (table.number(1, row) > 75 ? 3 * later(row) : 0);
  });
  const Changes found = compared_halves(table).changes;
  ASSERT_EQ(found.groups.size(), 2);
  ASSERT_EQ(found.groups[0].rule.clauses[0].size(), 1);
  EXPECT_EQ(found.groups[0].rule.clauses[0][0].column, 1);
  EXPECT_NEAR(found.groups[0].rule.clauses[0][0].limit, 75, 4);
  EXPECT_EQ(found.groups[1].rule.text, "region is E");
  EXPECT_THAT(found.groups[1].text, HasSubstr("no change elsewhere"));
  EXPECT_NEAR(found.groups[1].columns[0].after, 1, 0.15);
  EXPECT_NEAR(found.groups[1].share, 0.25, 0.03);
}

TEST(Compare, TellsTheMixFromAChangeWithin) {
  LogTable table(2 * half);
  table.add_category("device", [&](std::size_t row) {
    return table.draws.uniform(0, 1) < 0.2 + 0.4 * later(row) ? "phone" : "desk";
  });
  const auto by_device = [&](std::size_t row) {
    return (table.word(0, row) == "phone" ? 10 : 0) + table.draws.normal();
  };
  table.add("mixed", by_device);
  table.add("reversed", [&](std::size_t row) { return by_device(row) - later(row); });
  const Changes found = compared_halves(table).changes;
  ASSERT_EQ(found.mixes.size(), 2);
  EXPECT_FALSE(found.mixes[0].changed_within);
  EXPECT_NEAR(found.mixes[0].after_at_old_mix, found.mixes[0].before, 0.15);
  EXPECT_TRUE(found.mixes[1].changed_within);
  EXPECT_THAT(found.mixes[1].text, HasSubstr("Within each device, reversed moved the other way"));
  EXPECT_THAT(found.groups, IsEmpty());
}

LogTable with_slow_version(bool is_new) {
  LogTable table(2 * half);
  table.add_category("version", [&](std::size_t row) {
    return (row >= half) == is_new && table.draws.uniform(0, 1) < 0.3 ? "slow" : "plain";
  });
  table.add("latency", [&](std::size_t row) {
    return (table.word(0, row) == "slow" ? 300 : 100) + 10 * table.draws.normal();
  });
  return table;
}

TEST(Compare, PlacesAChangeInAValueThatOneSideLacks) {
  for (const bool is_new : {true, false}) {
    const Comparison found = compared_halves(with_slow_version(is_new));
    EXPECT_THAT(found.changes.mixes, IsEmpty());
    ASSERT_EQ(found.changes.groups.size(), 1);
    const ChangedPart& part = found.changes.groups[0];
    EXPECT_EQ(part.rule.text, "version is slow");
    EXPECT_NEAR(part.share, 0.15, 0.02);
    EXPECT_NEAR(part.columns[0].before, is_new ? 100 : 300, 2);
    EXPECT_NEAR(part.columns[0].after, is_new ? 300 : 100, 2);
    EXPECT_THAT(to_html(found), HasSubstr(is_new ? "rows are new" : "rows are gone"));
  }
}

TEST(Compare, TellsCodesByTheirValuesAndCountsByTheirSize) {
  LogTable table(2 * half);
  Draws& draws = table.draws;
  table.add("status", [&](std::size_t row) {
    const double draw = draws.uniform(0, 1);
    return draw < 0.1 ? 404 : draw < 0.15 + 0.1 * later(row) ? 503 : 200;
  });
  table.add("wait", [&](std::size_t row) {
    return draws.normal() + (table.number(0, row) == 404 ? 3 * later(row) : 0);
  });
  table.add("items",
            [&](std::size_t row) { return std::round(20 + 2 * draws.normal() + later(row)); });
  const Comparison found = compared_halves(table);
  EXPECT_THAT(changed(found), testing::IsSupersetOf({"status share", "items mean"}));
  EXPECT_THAT(to_summary(found),
              testing::AllOf(testing::ContainsRegex("status was (503 in 1|200 in 7)[3-7]"),
                             HasSubstr("Where status is 404")));
}

TEST(Compare, SeesThatRowsComeMoreSlowly) {
  LogTable table(half + half / 2, 1);
  table.set_times([](std::size_t row) {
    const auto count = static_cast<double>(row);
    return LogTable::start + 300 * (count + later(row) * (count - half));
  });
  const Comparison found = compared_halves(table);
  EXPECT_THAT(to_summary(found), HasSubstr("144 a day, down from 288.\nNothing else changed"));
  EXPECT_THAT(to_json(found), HasSubstr(R"("changed": true)"));
}

TEST(Compare, TakesNeitherAShorterPeriodNorChanceForAChangeOfVolume) {
  LogTable table(2 * half, 1);
  int with_change = 0;
  for (std::size_t trial = 0; trial < 20; ++trial) {
    double time = LogTable::start;
    table.set_times(
        [&](std::size_t) { return time -= 300 * std::log(table.draws.uniform(1e-9, 1)); });
    const std::optional<Volume> volume =
        compare(table, divide_at_row(table, static_cast<RowNumber>(50 + 100 * trial))).volume;
    ASSERT_TRUE(volume);
    with_change += volume && volume->clear ? 1 : 0;
  }
  EXPECT_LE(with_change, 1);
  EXPECT_FALSE(compare(table, {{1, 100, 3000}}).volume) << "the sides overlap";
}

TEST(Compare, RandomHalvesSeldomDiffer) {
  LogTable table(1500, 3);
  Draws& draws = table.draws;
  table.add("mostly_zero",
            [&](std::size_t) { return std::max(std::round(draws.normal() - 1.5), 0.0); });
  table.add("skewed",
            [&](std::size_t row) { return std::exp(2 * table.number(0, row) + draws.normal()); });
  table.add("drift", [&](std::size_t row) { return static_cast<double>(row) + draws.normal(); });
  add_regions(table);
  int with_change = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Division division;
    for (RowNumber row = 0; row < 1500; ++row) {
      if (draws.uniform(0, 1) < (trial % 2 == 0 ? 0.5 : 0.03)) division.after.push_back(row);
    }
    with_change += changed(compare(table, division)).empty() ? 0 : 1;
  }
  EXPECT_LE(with_change, 5);
}

TEST(Compare, AllowsForColumnsThatWanderButNotForTheirDailyCycle) {
  LogTable table(2 * half);
  for (int column = 0; column < 20; ++column) {
    double level = 0;
    table.add(fmt::format("w{}", column),
              [&](std::size_t) { return level = 0.99 * level + table.draws.normal(); });
  }
  EXPECT_THAT(to_summary(compared_halves(table)), HasSubstr("Nothing changed"));
  table.add("load",
            [&](std::size_t row) { return 10 * daily(row) + later(row) + table.draws.normal(); });
  EXPECT_THAT(changed(compared_halves(table)), ElementsAre("load mean"));
  table.drop_times();
  EXPECT_THAT(changed(compared_halves(table)), testing::Each(testing::StartsWith("load")));
}

TEST(Compare, IgnoresTheOrderOfSortedTables) {
  LogTable table(2 * half);
  table.drop_times();
  table.add("price",
            [](std::size_t row) { return static_cast<double>(row % half) + 200 * later(row); });
  const Comparison found = compared_halves(table);
  EXPECT_FALSE(found.in_order);
  EXPECT_THAT(changed(found), ElementsAre("price mean"));
}

TEST(Compare, SamplesALargeTableAlikeAtAnyThreadCount) {
  LogTable table(120'000);
  table.add("x",
            [&](std::size_t row) { return table.draws.uniform(0, 1) + (row < 110'000 ? 0 : 0.1); });
  const Division division = divide_at_row(table, 110'000);
  const Comparison found = compare(table, division, {.threads = 1});
  EXPECT_EQ(std::tuple(found.before.rows, found.before.sampled, found.after.sampled),
            std::tuple(110'000, 50'000, 10'000));
  EXPECT_NEAR(found.changes.columns[0].after, 0.6, 0.01);
  EXPECT_EQ(to_json(found), to_json(compare(table, division, {.threads = 3})));
}

TEST(Compare, SplitsAtADateAndRefusesOthers) {
  LogTable table = with_slower_week();
  EXPECT_EQ(divide_at(table, "2024-01-08").after, divide_at_row(table, half).after);
  EXPECT_EQ(divide_at(table, "2024-01-08T00:05").after.front(), half + 1);
  for (const char* const split :
       {"2023-12-31", "2024-03-01", "2024-01-32", "08/01/2024", "soon", ""})
    EXPECT_THROW(divide_at(table, split), InputError) << split;
  EXPECT_THROW(compare(table, {}), InputError);
  EXPECT_THROW(compare(table, {{1, 99'999}}), InputError);
  table.drop_times();
  EXPECT_THROW(divide_at(table, "2024-01-08"), InputError);
}

TEST(Compare, KeepsNamesAndValuesAsText) {
  LogTable table(2 * half);
  table.add("<b>\x1b[2J", [&](std::size_t row) { return later(row) + table.draws.normal(); });
  table.add_category("c",
                     [](std::size_t row) { return later(row) > 0 ? "<script>" : "{{title}}"; });
  const Comparison found = compared_halves(table);
  EXPECT_EQ(changed(found).size(), 2);
  EXPECT_THAT(to_summary(found), Not(HasSubstr("\x1b")));
  EXPECT_THAT(to_html(found), testing::AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("{{title}}"),
                                             Not(HasSubstr("<script>"))));
}

}  // namespace
}  // namespace lpexplain::test
