#include "io/reading.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string machine_log = numbered_rows("day,step,stamp,machine_id", 4, [](int k) {
  return fmt::format("1970-01-0{},{},{},{}", 4 - k, 10 * k * k, 1'700'000'000 + k % 2, 7 + k % 2);
});

struct Times {
  TableInfo info;
  Numbers times;
  Strings series;
};

Times scan_times(const ColumnOptions& columns) {
  const TempFolder folder;
  const Dataset data = read_table(folder.write("t.csv", machine_log), {.columns = columns});
  Times found{data.table->info()};
  data.table->scan_times({}, [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      found.times.push_back(batch.columns[0][row]);
      if (!batch.categories.empty()) found.series.emplace_back(batch.categories[0].text(row));
    }
  });
  return found;
}

TEST(Times, AreThoseOfTheDateUnlessAColumnIsNamed) {
  const Times days = scan_times({});
  EXPECT_THAT(days.times, ElementsAre(3 * 86400, 2 * 86400, 86400, 0));
  EXPECT_FALSE(days.info.times_rise);

  const Times steps = scan_times({.time = "step"});
  EXPECT_THAT(steps.times, ElementsAre(0, 10, 40, 90));
  EXPECT_EQ(steps.info.time_kind, TimeKind::number);
  EXPECT_TRUE(steps.info.times_rise);
  EXPECT_EQ(steps.info.features, (Strings{"stamp", "v"}));
  EXPECT_EQ(read_bytes(machine_log, {.columns = {.time = "step"}}).labels[2].time, 40);
  EXPECT_EQ(scan_times({.time = "stamp"}).info.time_kind, TimeKind::date);
  EXPECT_THAT(refusal("a,b\nx,1\ny,2\n", {.columns = {.time = "a"}}),
              HasSubstr("no dates or numbers"));
}

TEST(Times, MayBeTheOrderOfTheRowsInEachSeries) {
  const Times rows = scan_times({.time = "row", .series = "machine_id"});
  EXPECT_EQ(rows.info.time_kind, TimeKind::row);
  EXPECT_EQ(rows.info.series_column, "machine_id");
  EXPECT_THAT(rows.times, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(rows.series, ElementsAre("7", "8", "7", "8"));
  EXPECT_EQ(scan_times({.series = "machine_id"}).series, rows.series);
}

TEST(Durations, OfPandasAreSecondsAsInItsFrame) {
  const Reading reading = read_bytes(
      "took\n0 days 20:08:48\n2 days 00:00:01.500000\n-1 days +23:00:00\n0 days "
      "00:00:00.000000250\n");
  EXPECT_THAT(reading.columns[0], ElementsAre(72'528, 172'801.5, -3600, 2.5e-7));
  EXPECT_EQ(reading.warnings, "");
}

TEST(Durations, WithDaysAreHoursBesidePlainTimes) {
  const std::string python =
      "3:30:00\n\"1 day, 3:15:00\"\n\"-1 day, 23:00:00\"\n\"2 days, 0:00:00\"\n";
  EXPECT_THAT(read_bytes("took\n" + python).columns[0], ElementsAre(3.5, 27.25, -1, 48));
  const Reading late = read_bytes("took\n" + repeated("03:30:00\n", 99) + "2 days 03:15:00\n");
  EXPECT_EQ(late.columns[0].back(), 51.25);
  EXPECT_EQ(late.warnings, "");
}

}  // namespace
}  // namespace lpexplain::test
