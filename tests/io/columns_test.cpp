#include <fmt/core.h>

#include "io/cells/cell.hpp"
#include "io/reading.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double march_15_2024 = 1'710'460'800;

TEST(Columns, IdsCountersAndTimestampsAreNoFeatures) {
  const Reading reading = read_bytes(
      numbered_rows("n,machineId,created_at,site,humid,UV index,response time", 30, [](int k) {
        return fmt::format("{},{},{},north,{},{},{}", k + 1, k % 3, 1'710'460'800'000 + k * 77 % 30,
                           k % 7, k % 9, 40'000 + k % 5);
      }));
  EXPECT_THAT(reading.skipped,
              ElementsAre("n: row counter", "machineId: id", "created_at: timestamp"));
  EXPECT_EQ(reading.info.features, (Strings{"humid", "UV index", "response time", "v"}));
  EXPECT_EQ(reading.info.time_column, "created_at");
  EXPECT_EQ(reading.labels[0].time, march_15_2024);
}

TEST(Columns, TheQuickWaysWithWordsAndDatesMissNothing) {
  const io::CellReader reader({.missing = {"none", "1970-01-01"}});
  for (const char* word : {"north", "medium size", "icmp", "Köln", "Москва", "A1"})
    EXPECT_TRUE(reader.is_plain_word(word)) << word;
  for (const char* other : {"", "NA", "None", "null ", "inf", "Infinity", "May 1 04", "€5", "∞"})
    EXPECT_FALSE(reader.is_plain_word(other)) << other;
  for (const char* date : {"2024-02-29", "2023-02-29", "2024-13-01", "1970-01-01", "2024-0x-01",
                           "1969-12-31 23:59:60", "2024-03-15T25:07:09", "2024-03-15 10:60:00"}) {
    const io::Cell quick = reader.read_fast(date, {}), full = reader.read(date, {});
    EXPECT_EQ(quick.form, full.form) << date;
    EXPECT_THAT(quick.value,
                testing::Conditional(has_value(full.form), full.value, testing::IsNan()))
        << date;
  }
}

TEST(Columns, AnIdKeepsItsText) {
  const Reading reading = read_bytes("ID,a\n007,1.5\n12345678901234567890,2.5\n#3,3.5\n");
  EXPECT_EQ(reading.info.id_column, "ID");
  EXPECT_EQ(reading.labels[0].id, "007");
  EXPECT_EQ(reading.labels[1].id, "12345678901234567890");
  EXPECT_EQ(reading.labels[2].id, "#3");
}

TEST(Columns, OptionsChooseThemInAnyLetterCase) {
  const std::string text = "Name,id,Flow,Load\nx,1,5.5,7\ny,2,6.5,3\n";
  EXPECT_EQ(read_bytes(text, {.columns = {.features = {"flow", "ID"}}}).info.features,
            (Strings{"id", "Flow"}));
  EXPECT_EQ(read_bytes(text, {.columns = {.ignore = {" LOAD"}}}).info.features, Strings{"Flow"});
  EXPECT_EQ(read_bytes(text, {.columns = {.id = "name"}}).labels[1].id, "y");
  EXPECT_THAT(refusal(text, {.columns = {.ignore = {"flux"}}}), HasSubstr("Name, id, Flow, Load"));
  EXPECT_EQ(read_bytes(text, {.columns = {.features = {"name"}}}).info.categories, Strings{"Name"});
}

TEST(Columns, DatesLabelRowsHoweverTheyAreSpelled) {
  for (const char* date : {"2024-03-15", "2024/3/15", "15/03/2024", "3/15/24", "15.03.2024",
                           "15-Mar-24", "\"March 15, 2024\"", "20240315", "45366",
                           "2024-03-15T00:00:00.000+02:00", "3/15/2024 12:00 AM"}) {
    const Reading reading = read_bytes(fmt::format("date,a\n{0},1\n{0},2\n", date));
    EXPECT_EQ(reading.info.features, Strings{"a"}) << date;
    EXPECT_EQ(reading.labels[0].time, march_15_2024) << date;
  }
}

TEST(Columns, TimeOfDayIsAFeatureInHoursAndJoinsTheDate) {
  for (const char* times : {"18:30\n15/03/2024;10:06:00", "18.30.00\n15/03/2024;10.06.00",
                            "6:30 pm\n15/03/2024;10:06 AM"}) {
    const Reading reading = read_bytes(fmt::format("Date;Time\n15/03/2024;{}\n", times));
    EXPECT_EQ(reading.columns, (std::vector<Numbers>{{18.5, 10.1}})) << times;
    EXPECT_EQ(reading.labels[0].time, march_15_2024 + 18.5 * 3600) << times;
  }
}

TEST(Columns, ANamedDateIsADayNumber) {
  const ReadOptions options{.columns = {.features = {"when"}}};
  EXPECT_EQ(read_bytes("when,a\n1970-01-03 12:00,1\n2024-03-15,2\n", options).columns[0],
            (Numbers{2.5, 19797}));
}

TEST(Columns, TheOrderOfDayAndMonthIsNeverGuessed) {
  const std::string text = "when,a\n01/02/1970,1\n03/04/1970,2\n";
  const Reading reading = read_bytes(text);
  EXPECT_EQ(reading.labels[0].time, std::nullopt);
  EXPECT_THAT(reading.notes, HasSubstr("--date-order"));
  ReadOptions options{.columns = {.features = {"when"}}};
  EXPECT_THAT(refusal(text, options), AllOf(HasSubstr("line 2"), HasSubstr("--date-order")));
  EXPECT_EQ(read_bytes(text + repeated("01/01/1970,1\n", 20'000) + "01/13/1970,1\n", options)
                .columns[0][0],
            1);
  options.format.date_order = DateOrder::day_first;
  EXPECT_EQ(read_bytes(text, options).columns[0][0], 31);
}

TEST(Columns, AStrayWordIsReportedAndKeepsItsColumn) {
  for (const int row : {0, 17, 29'999}) {
    for (const char* stray : {"oops", "12:30"}) {
      const Reading reading =
          read_bytes(numbered_rows("a", 30'000, [&](int k) { return k == row ? stray : "2.5"; }));
      EXPECT_EQ(reading.columns.at(0).at(row), gap);
      EXPECT_THAT(reading.warnings,
                  HasSubstr(fmt::format("\"{}\" on line {} in column \"a\"", stray, row + 2)));
    }
  }
}

TEST(Columns, ManyWordsCostTheColumnButNotSilently) {
  const std::string text =
      numbered_rows("a", 30, [](int k) { return k % 3 == 1 ? "offline" : "2.5"; });
  EXPECT_THAT(read_bytes(text).warnings,
              AllOf(HasSubstr("\"offline\" on line 3"), HasSubstr("--missing")));
  EXPECT_EQ(read_bytes(text, {.format = {.missing = {"Offline"}}}).info.features.size(), 2);
}

TEST(Columns, AnotherUnitIsNotTakenForTheUsualOne) {
  const Reading reading = read_bytes("mass,b\n2 kg,1\n3 kg,1\n500 g,1\n4 kg,1\n");
  EXPECT_EQ(reading.columns[0], (Numbers{2, 3, gap, 4}));
  EXPECT_THAT(reading.warnings, HasSubstr("\"500 g\" on line 4"));
}

TEST(Columns, ACurrencyInLettersMayStandOnEitherSide) {
  for (const std::string cells :
       {"USD 12.50\nUSD -3.25\nUSD 1,200.75\n", "R$ 12,50\n-R$ 3,25\nR$ 1.200,75\n",
        "CHF12.50\n(CHF3.25)\nCHF1'200.75\n", "12,50 zł\n-3,25 zł\n1\u00A0200,75 zł\n"}) {
    const Reading reading = read_bytes("price\n" + cells, {.format = {.delimiter = ';'}});
    EXPECT_EQ(reading.columns.at(0), (Numbers{12.5, -3.25, 1200.75})) << cells;
  }
  EXPECT_THAT(read_bytes("price,b\nUSD 2,1\nUSD 3,1\nEUR 5,1\nUSD 4,1\n").warnings,
              HasSubstr("\"EUR 5\" on line 4"));
  EXPECT_EQ(read_bytes("place,b\nRoom 2,1\nRoom 3,1\nRoom 2,1\n").categories.at(0)[1], "Room 3");
}

TEST(Columns, OneThatStartsEmptyIsStillRead) {
  const Reading reading =
      read_bytes(numbered_rows("late", 40'000, [](int k) { return k < 39'999 ? "" : "3"; }));
  EXPECT_EQ(reading.columns.at(0).back(), 3);
}

TEST(Missing, ValuesDropNoRow) {
  const Reading reading = read_bytes("a,b\n,1\nNA,2\nnan,1\nNULL,2\n?,1\nn/a,2\n5,1\n");
  EXPECT_EQ(reading.columns[0], (Numbers{gap, gap, gap, gap, gap, gap, 5}));
  EXPECT_EQ(reading.warnings, "");
  EXPECT_THAT(read_bytes("a,b\n1,1\nNA,2\n3,1\n", {.format = {.default_missing = false}}).warnings,
              HasSubstr("\"NA\""));
}

TEST(Missing, ACodeMatchesByValue) {
  EXPECT_EQ(
      read_bytes("a;b\n-200;1\n-200,0;2\n-200,5;1\n", {.format = {.missing = {"-200"}}}).columns[0],
      (Numbers{gap, gap, -200.5}));
}

TEST(Missing, InfinitiesAreReportedAndHugeValuesKept) {
  const Reading reading = read_bytes("a,b\n1.7e308,1\n-Inf,2\n1e999,1\n5e-324,2\n");
  EXPECT_EQ(reading.columns[0], (Numbers{1.7e308, gap, gap, 5e-324}));
  EXPECT_THAT(reading.warnings, AllOf(HasSubstr("2 cells"), HasSubstr("line 3")));
}

}  // namespace
}  // namespace lpexplain::test
