#include <gmock/gmock.h>

#include "lpexplain/explain.hpp"
#include "lpexplain/report.hpp"
#include "lpexplain/saved.hpp"
#include "support/log_table.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Outliers marked(const Table& table, const std::function<double(std::size_t)>& mark) {
  Outliers outliers;
  for (RowNumber row = 0; row < table.info().rows; ++row) {
    if (mark(row) > 0) outliers.rows.push_back(row);
  }
  return outliers;
}

Explanation explained(const Table& table, const std::function<double(std::size_t)>& mark) {
  return explain(table, marked(table, mark), {.score = {.trees = 20}});
}

std::vector<std::string> clear_columns(const Explanation& explanation, std::size_t episode) {
  std::vector<std::string> names;
  for (const ColumnChange& change : explanation.episodes.at(episode).columns) {
    if (change.clear) {
      names.push_back(explanation.table.name_of(change.column) + " " +
                      std::string(change_name(change.change)));
    }
  }
  return names;
}

double one_incident(std::size_t row) { return within(row, 1000, 1040); }

LogTable log_with_one_incident() {
  LogTable table(3000, 3);
  table.add("latency", [&](std::size_t row) {
    return 200 + 100 * one_incident(row) + 5 * table.draws.normal();
  });
  table.add("free",
            [&](std::size_t row) { return 50 - 6 * one_incident(row) + table.draws.normal(); });
  return table;
}

double usual_status(Draws& draws) { return draws.uniform(0, 1) < 0.1 ? 404 : 200; }

TEST(Episodes, TellACodeByItsValue) {
  LogTable table(3000, 1);
  table.add("status", [&](std::size_t row) {
    return one_incident(row) > 0 ? 503 : usual_status(table.draws);
  });
  const Explanation found = explained(table, one_incident);
  EXPECT_THAT(clear_columns(found, 0), ElementsAre("status category"));
  EXPECT_EQ(found.episodes[0].columns[0].text, "status was 503 in 100% of rows, up from 0%");
}

TEST(Codes, AreNamedInAGroupsReasonWhereItsRuleIsALimit) {
  const auto failed = [](std::size_t row) { return row % 50 == 0 ? 1.0 : 0.0; };
  LogTable table(3000, 1);
  table.drop_times();
  table.add("status", [&](std::size_t row) {
    return failed(row) > 0 ? 502 + static_cast<double>(row / 50 % 3) : usual_status(table.draws);
  });
  EXPECT_THAT(explained(table, failed).groups.at(0).reason.text,
              testing::StartsWith("status is one of 502, 503, 504"));

  table.add("wait", [&](std::size_t row) { return table.draws.normal() + 30 * failed(row); });
  EXPECT_THAT(to_summary(explained(table, failed)),
              testing::ContainsRegex("Signs: .*status is 502 or 503 or 504"));
}

TEST(Episodes, HaveTheirTimesColumnsAndValues) {
  const LogTable table = log_with_one_incident();
  const Explanation found = explained(table, one_incident);
  ASSERT_EQ(found.episodes.size(), 1);
  const Episode& episode = found.episodes[0];
  EXPECT_EQ(std::tuple(episode.first_row, episode.last_row, episode.size, episode.rows),
            std::tuple(1000, 1039, 40U, 40));
  EXPECT_EQ(episode.start, LogTable::start + 300 * 1000);
  EXPECT_THAT(clear_columns(found, 0), ElementsAre("latency high", "free low"));
  EXPECT_EQ(episode.columns.size(), 5);
  EXPECT_NEAR(episode.columns[0].before, 200, 4);
  EXPECT_NEAR(episode.columns[0].after, 300, 4);
  EXPECT_THAT(to_summary(found), HasSubstr("2024-01-04 11:20 to 14:35: 40 rows, in group 1"));
  EXPECT_EQ(table.time_scans, 0) << "a log that is in order needs no further pass";
}

TEST(Episodes, NeedTimes) {
  LogTable table = log_with_one_incident();
  table.drop_times();
  EXPECT_THAT(explained(table, one_incident).episodes, IsEmpty());
}

TEST(Episodes, AreTheSameInShuffledRows) {
  LogTable table = log_with_one_incident();
  const Episode sorted = explained(table, one_incident).episodes.at(0);
  std::vector<std::size_t> order(3000);
  for (std::size_t row = 0; row < order.size(); ++row) order[row] = row * 1237 % order.size();
  table.reorder(order);
  const Explanation found =
      explained(table, [&](std::size_t row) { return one_incident(order[row]); });
  ASSERT_EQ(found.episodes.size(), 1);
  EXPECT_EQ(order[found.episodes[0].first_row], 1000);
  EXPECT_EQ(found.episodes[0].end, sorted.end);
  EXPECT_EQ(found.episodes[0].columns[0].text, sorted.columns[0].text);
}

TEST(Episodes, AreNotMadeByTheOrderOfRowsWithinADay) {
  LogTable table(3000, 3);
  table.set_times([](std::size_t row) {
    return LogTable::start + 86400 * std::floor(static_cast<double>(row) / 300);
  });
  EXPECT_THAT(explained(table, [](std::size_t row) { return within(row % 300, 0, 12); }).episodes,
              IsEmpty());
}

TEST(Episodes, AreSetAgainstTheirOwnSeries) {
  LogTable table(3000, 2);
  const auto incident = [](std::size_t row) { return row % 3 == 1 ? within(row, 1500, 1560) : 0; };
  table.set_times([](std::size_t row) {
    return LogTable::start + 300 * std::floor(static_cast<double>(row) / 3);
  });
  // It rises to what is ordinary on another host.
  table.add("load", [&](std::size_t row) {
    return 10 * (static_cast<double>(row % 3) + incident(row)) + table.draws.normal();
  });
  table.add_category("host", [](std::size_t row) { return std::string(1, "abc"[row % 3]); });
  table.set_series("host");
  const Explanation found = explained(table, incident);
  ASSERT_EQ(found.episodes.size(), 1);
  EXPECT_EQ(found.episodes[0].series, "b");
  EXPECT_EQ(found.episodes[0].rows, 20);
  EXPECT_THAT(clear_columns(found, 0), ElementsAre("load high"));
  EXPECT_NEAR(found.episodes[0].columns[0].before, 10, 1);
}

TEST(Episodes, BlameNeitherDriftNorTheTimeOfDay) {
  LogTable table(4000, 1);
  const auto incident = [](std::size_t row) { return within(row, 3480, 3580); };  // Round noon.
  table.add("drift",
            [&](std::size_t row) { return static_cast<double>(row) / 20 + table.draws.normal(); });
  table.add("cycle", [&](std::size_t row) { return 30 * daily(row) + table.draws.normal(); });
  table.add("hit", [&](std::size_t row) {
    return 30 * daily(row) - 8 * incident(row) + table.draws.normal();
  });
  const Explanation found = explained(table, incident);
  EXPECT_THAT(clear_columns(found, 0), ElementsAre("hit low"));
  EXPECT_NEAR(found.episodes[0].columns[0].after - found.episodes[0].columns[0].before, -8, 1.5);
  EXPECT_EQ(found.groups[0].clear, true);
  EXPECT_EQ(found.table.name_of(found.groups[0].reason.columns.at(0)), "hit");
}

TEST(Episodes, SeeWhatSticksSwingsGoesMissingOrTakesAnotherValue) {
  LogTable table(3000, 1);
  const auto during = [](std::size_t row) { return within(row, 1000, 1100); };
  table.add("stuck",
            [&](std::size_t row) { return during(row) > 0 ? 0.125 : table.draws.normal(); });
  table.add("wild", [&](std::size_t row) { return (1 + 5 * during(row)) * table.draws.normal(); });
  table.add("dead", [&](std::size_t row) { return during(row) > 0 ? NAN : table.draws.normal(); });
  table.add_category("state", [&](std::size_t row) { return during(row) > 0 ? "down" : "up"; });
  const Explanation found = explained(table, during);
  EXPECT_THAT(clear_columns(found, 0),
              testing::UnorderedElementsAre("stuck steady", "wild high_and_low", "dead missing",
                                            "state category"));
  EXPECT_THAT(to_html(found), HasSubstr("stuck stuck at 0.125"));
}

TEST(Episodes, BridgeAShortGapUnlessTheCauseChanges) {
  const auto first = [](std::size_t row) { return within(row, 1000, 1040); };
  const auto second = [](std::size_t row) { return within(row, 1043, 1090); };
  for (const double same : {1, 0}) {
    LogTable table(3000, 1);
    table.add("a", [&](std::size_t row) {
      return 12 * (first(row) + same * second(row)) + table.draws.normal();
    });
    table.add(
        "b", [&](std::size_t row) { return 12 * (1 - same) * second(row) + table.draws.normal(); });
    const Explanation found =
        explained(table, [&](std::size_t row) { return first(row) + second(row); });
    ASSERT_EQ(found.episodes.size(), same > 0 ? 1 : 2);
    EXPECT_EQ(found.episodes[0].rows, same > 0 ? 90 : 40);
  }
}

TEST(Episodes, StayWholeAndGroupWithTheirLike) {
  LogTable table(6000, 2);
  const auto nightly = [](std::size_t row) {
    return within(row % 700, 300, 304) * within(row, 0, 4900);
  };
  const auto early = [](std::size_t row) { return within(row, 5200, 5260); };
  const auto late = [](std::size_t row) { return within(row, 5260, 5320); };
  table.add("disk", [&](std::size_t row) { return 15 * nightly(row) + table.draws.normal(); });
  table.add("queue", [&](std::size_t row) { return 15 * early(row) + table.draws.normal(); });
  table.add("errors", [&](std::size_t row) { return 15 * late(row) + table.draws.normal(); });
  const Explanation found =
      explained(table, [&](std::size_t row) { return nightly(row) + early(row) + late(row); });
  ASSERT_EQ(found.episodes.size(), 8);
  ASSERT_EQ(found.groups.size(), 2);
  EXPECT_EQ(found.groups[0].size, 120);
  EXPECT_EQ(found.groups[1].size, 28);
  for (const Outlier& outlier : found.outliers)
    EXPECT_EQ(outlier.group, found.episodes[outlier.episode.value()].group);
  EXPECT_THAT(to_summary(found), HasSubstr("this happened 7 times"));
}

TEST(Episodes, SurviveSavingAndAnyThreadCount) {
  const LogTable table = log_with_one_incident();
  const Outliers outliers = marked(table, one_incident);
  const Explanation found = explain(table, outliers, {}, {.threads = 1});
  const Explanation loaded =
      load_explanation(save_explanation(explain(table, outliers, {}, {.threads = 3}))).explanation;
  EXPECT_THAT(to_json(found), HasSubstr(R"("start":"2024-01-04 11:20:00")"));
  EXPECT_EQ(to_json(loaded), to_json(found));
  EXPECT_EQ(to_html(loaded), to_html(found));
}

TEST(Episodes, OfALongUnsortedLogAreCountedExactlyAndDrawnInFewPoints) {
  LogTable table(1'100'000);
  const auto incident = [](std::size_t row) { return within(row, 500'000, 503'000); };
  table.set_times([](std::size_t row) { return LogTable::start - static_cast<double>(row); });
  table.add("load", [&](std::size_t row) { return 3 * incident(row) + table.draws.uniform(0, 1); });
  const Explanation found = explained(table, incident);
  ASSERT_EQ(found.episodes.size(), 1);
  EXPECT_EQ(found.episodes[0].first_row, 502'999);
  EXPECT_EQ(found.episodes[0].rows, 3000);
  EXPECT_THAT(clear_columns(found, 0), ElementsAre("load high"));
  EXPECT_THAT(found.episodes[0].traces.at(0).points.size(),
              testing::AllOf(testing::Gt(100), testing::Le(320)));
  EXPECT_EQ(table.time_scans, 1);
}

}  // namespace
}  // namespace lpexplain::test
