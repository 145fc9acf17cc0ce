// No column that holds the cause is dropped in silence, and none that gives the label away is kept.

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <random>

#include "base/lists.hpp"
#include "data/set_aside_check.hpp"
#include "io/reading.hpp"
#include "lpexplain/explain.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using CellOfRow = std::function<std::string(int)>;
using RowTest = std::function<bool(int)>;

/// The columns of `header`, then one of ordinary values, then the label.
std::string labelled_csv(std::string_view header, int rows, const CellOfRow& cells,
                         const RowTest& is_outlier, std::string_view label = "outlier") {
  std::string text = fmt::format("{},v,{}\n", header, label);
  for (int row = 0; row < rows; ++row)
    text += fmt::format("{},{}.5,{:d}\n", cells(row), row * 7 % 11, is_outlier(row));
  return text;
}

bool every_fiftieth(int row) { return row % 50 == 9; }

Strings notes_on_set_aside(const std::string& csv, const ReadOptions& options = {}) {
  const TempFolder folder;
  const Dataset data = read_table(folder.write("table", csv), options);
  const std::vector<RowNumber>& outliers = data.outliers.value().rows;
  RowSample sample = sample_rows(*data.table, outliers, 0, {});
  Strings texts;
  const SetAsideCells cells = add_probed_details(*data.table, outliers, sample, {}).set_aside;
  for (const Note& note : set_aside_notes(*data.table, cells, {outliers}, {}))
    texts.push_back(note.text);
  return texts;
}

TEST(LostCauses, ASortedMeasurementIsReadAsWhenShuffled) {
  std::mt19937 random(1);
  std::vector<std::int64_t> sorted{100};
  while (sorted.size() < 60) sorted.push_back(sorted.back() + 1 + std::ssize(sorted) % 7);
  for (std::size_t row = 54; row < 60; ++row) sorted[row] += 5000;
  std::vector<std::int64_t> shuffled = sorted;
  std::ranges::shuffle(shuffled, random);
  for (const auto& values : {sorted, shuffled}) {
    const auto cells = [&](int row) {
      const std::int64_t value = values[row];
      return fmt::format("{0},{1},{2},{0}", value, 900'000'000 + 999 * value,
                         1'500'000'000'000 + value);
    };
    const std::string csv =
        labelled_csv("response_time,revenue,bytes,heat index", 60, cells, every_fiftieth);
    EXPECT_THAT(read_bytes(csv).skipped, ElementsAre("outlier: label"));
  }
}

TEST(LostCauses, ASavedIndexIsNoCauseInAnyOrder) {
  // The table was sorted by its label before it was shuffled.
  const auto place = [](int row) { return row * 37 % 500; };
  for (const char* name : {"__index_level_0__", "Unnamed: 0", "index", "level_0", ""}) {
    const std::string csv = labelled_csv(
        name, 500, [&](int row) { return std::to_string(place(row)); },
        [&](int row) { return place(row) >= 470; });
    EXPECT_EQ(read_bytes(csv).info.features, Strings{"v"}) << name;
    EXPECT_THAT(notes_on_set_aside(csv), IsEmpty()) << name;
  }
  const auto reading = [](int row) { return std::to_string(row * 5 % 12); };
  EXPECT_EQ(read_bytes(labelled_csv("index", 500, reading, every_fiftieth)).info.features,
            (Strings{"index", "v"}));
}

TEST(LostCauses, TheLabelsOwnScoreIsNoFeature) {
  const auto exact = [](int row) { return fmt::format("{}.5", every_fiftieth(row) ? 9 : row % 5); };
  const auto loose = [](int row) { return fmt::format("{}.5", row % 7); };
  const auto is_kept = [](const std::string& name, const CellOfRow& cells, const std::string& label,
                          const Strings& numbers = {}) {
    const std::string csv = labelled_csv(name, 200, cells, every_fiftieth, label);
    const ReadOptions options{.columns = {.numbers = numbers}, .outliers = {.label = label}};
    return contains(read_bytes(csv, options).info.features, name);
  };
  EXPECT_FALSE(is_kept("Anomaly_Score", loose, "Anomaly"));
  EXPECT_FALSE(is_kept("fraudProbability", loose, "is_fraud"));
  EXPECT_FALSE(is_kept("lof_score", loose, "flagged"));
  EXPECT_FALSE(is_kept("score", exact, "outlier"));
  EXPECT_TRUE(is_kept("score", loose, "outlier"));
  EXPECT_TRUE(is_kept("score", exact, "failed"));
  EXPECT_TRUE(is_kept("credit_score", exact, "outlier"));
  EXPECT_TRUE(is_kept("Anomaly_Score", exact, "Anomaly", {"Anomaly_Score"}));

  const Reading reading =
      read_bytes(labelled_csv("Anomaly_Score", 200, exact, every_fiftieth, "Anomaly"));
  EXPECT_THAT(reading.skipped, ElementsAre("Anomaly_Score: score of the label", "Anomaly: label"));
  EXPECT_THAT(reading.notes, HasSubstr("--number"));
}

TEST(LostCauses, AnIdThatSetsTheOutliersApartIsReportedWithTheCountsOfAllRows) {
  // More rows than the sample holds. One outlier is elsewhere, and 40 other rows are there.
  const auto machine = [](int row) {
    return std::to_string((every_fiftieth(row) && row != 9) || row % 1000 == 0 ? 7 : 10 + row % 9);
  };
  const std::string csv = labelled_csv("machine_id", 40'000, machine, every_fiftieth);
  const std::string note =
      "Column \"machine_id\" is skipped (id), yet it sets the outliers apart: it is 7 in 799 of "
      "the 800 outliers and in 40 of the 39,200 other rows. --category machine_id would use it.";
  const TempFolder folder;
  const Dataset data = read_table(folder.write("table", csv), {});
  const Explanation explanation = explain(*data.table, data.outliers.value());
  EXPECT_THAT(explanation.table.notes, ElementsAre(testing::Field(&Note::text, note)));
  EXPECT_EQ(explanation.outliers.at(1).label.line, 61);

  EXPECT_THAT(notes_on_set_aside(csv, {.columns = {.ignore = {"machine_id"}}}), IsEmpty());
  EXPECT_THAT(notes_on_set_aside(csv, {.columns = {.features = {"v"}}}), IsEmpty());
  EXPECT_THAT(notes_on_set_aside(csv, {.columns = {.categories = {"machine_id"}}}), IsEmpty());
}

TEST(LostCauses, WordsGapsRangesAndDatesAreReported) {
  const auto note_for = [](std::string_view name, const CellOfRow& odd, const CellOfRow& usual) {
    const auto cells = [&](int row) { return every_fiftieth(row) ? odd(row) : usual(row); };
    return notes_on_set_aside(labelled_csv(name, 2000, cells, every_fiftieth));
  };
  const auto press = [](int row) { return fmt::format("P{}", 10 + row % 13); };
  EXPECT_THAT(note_for(
                  "press id", [](int row) { return row % 100 == 9 ? "P2" : "P7"; }, press),
              ElementsAre(AllOf(HasSubstr("it is P2 or P7 in 40 of the 40 outliers and in 0 of"),
                                HasSubstr("--category \"press id\""))));
  EXPECT_THAT(note_for(
                  "press_id", [](int) { return ""; }, press),
              ElementsAre(HasSubstr("it is missing in 40 of")));
  EXPECT_THAT(note_for(
                  "lot_id", [](int row) { return std::to_string(5000 + row / 50); },
                  [](int row) { return std::to_string(row * 7919 % 1000 * 10 + 50); }),
              ElementsAre(AllOf(HasSubstr("it is from 5000 to 5039 in 40 of"),
                                HasSubstr("--number lot_id"))));
  EXPECT_THAT(note_for(
                  "made", [](int) { return "2024-03-15"; },
                  [](int row) { return fmt::format("2024-04-{}", 10 + row % 19); }),
              ElementsAre(AllOf(HasSubstr("(date)"), HasSubstr("it is 2024-03-15 in 40 of"))));
}

TEST(LostCauses, TheOrderOfTheRowsIsToldOnceAndForWhatItIs) {
  const auto counter = [](int row) { return fmt::format("{0},{0}", row); };
  const auto clock = [](int row) { return fmt::format("{},{}", row, 1'710'460'800 + 60 * row); };
  const auto amid = [](int row) { return row >= 600 && row < 630; };
  const auto last = [](int row) { return row >= 970; };
  EXPECT_THAT(notes_on_set_aside(labelled_csv("n,order_id", 1000, counter, amid)),
              ElementsAre(AllOf(HasSubstr("from 600 to 629 in 30 of"), HasSubstr("is sorted"))));
  EXPECT_THAT(notes_on_set_aside(labelled_csv("n,order_id", 1000, counter, last)), IsEmpty());
  EXPECT_THAT(notes_on_set_aside(labelled_csv("n,ts", 1000, clock, last)),
              ElementsAre(HasSubstr("from 2024-03-15 16:10:00 to 2024-03-15 16:39:00 in 30 of")));
}

TEST(LostCauses, AnIdIsReportedBesideALargerCause) {
  const auto hot = [](int row) { return row % 20 == 3; };
  const auto by_operator = [](int row) { return row % 41 == 17 && row % 3 == 0; };
  const std::string csv = labelled_csv(
      "operator_id,heat", 4000,
      [&](int row) { return fmt::format("{},{}", 100 + row % 41, row % 13 + (hot(row) ? 50 : 0)); },
      [&](int row) { return hot(row) || by_operator(row); });
  const TempFolder folder;
  const Dataset data = read_table(folder.write("table", csv), {});
  EXPECT_THAT(
      explain(*data.table, data.outliers.value()).table.notes,
      ElementsAre(testing::Field(
          &Note::text, AllOf(HasSubstr("sets group 2 apart: it is 117 in 30 of its 30 rows"),
                             HasSubstr("--category operator_id")))));
}

TEST(LostCauses, AWeekdayOrAnHourIsReportedIfItRecurs) {
  // Hour by hour from Monday, the first of January 2024.
  const auto notes_for = [](const RowTest& is_outlier) {
    const auto clock = [](int row) { return std::to_string(1'704'067'200 + 3600 * row); };
    return notes_on_set_aside(labelled_csv("ts", 24 * 70, clock, is_outlier));
  };
  EXPECT_THAT(notes_for([](int row) { return row / 24 % 7 == 6 && row % 5 == 0; }),
              ElementsAre(HasSubstr("its weekday sets the outliers apart: it is Sunday in 48 of")));
  EXPECT_THAT(notes_for([](int row) { return (row + 4) % 24 < 9 && row % 5 == 0; }),
              ElementsAre(HasSubstr("its hour sets the outliers apart: it is from 20 to 4 in")));
  EXPECT_THAT(notes_for([](int row) { return row / 24 == 6 || row / 24 == 62; }),
              testing::Each(testing::Not(HasSubstr("weekday"))));
}

TEST(LostCauses, TheDaysBetweenTwoDatesAreReported) {
  const auto dates = [](int row) {
    const int day = 1 + row * 3 % 17, wait = every_fiftieth(row) ? 8 + row / 50 % 2 : row % 4;
    return fmt::format("2024-03-{:02},2024-03-{:02}", day, day + wait);
  };
  EXPECT_THAT(
      notes_on_set_aside(labelled_csv("ordered,delivered", 2000, dates, every_fiftieth)),
      ElementsAre(AllOf(HasSubstr("days since \"ordered\" sets the outliers apart: it is 8 or 9 in "
                                  "40 of the 40 outliers and in 0 of"),
                        HasSubstr("--number ordered,delivered"))));
}

TEST(LostCauses, ADateThatIsUsedReadsAsADate) {
  const auto date = [](int row) {
    return fmt::format("2024-{:02}-{:02}", 1 + row % 3, 1 + row % 28);
  };
  const auto late = [](int row) { return row % 3 == 2 && row % 28 >= 24; };
  const TempFolder folder;
  const Dataset data = read_table(folder.write("table", labelled_csv("made", 2000, date, late)),
                                  {.columns = {.numbers = {"made"}}});
  const Explanation explanation = explain(*data.table, data.outliers.value());
  EXPECT_THAT(explanation.groups.at(0).reason.text, HasSubstr("is late: made ≥ 2024-03-25 in"));
}

TEST(LostCauses, RowsPickedAtRandomGetNoNote) {
  std::mt19937 random(2);
  const auto cells = [&](int row) {
    return fmt::format("{},{},M{},{}", row, row % 2, row * row % 17, row * 7919 % 1000);
  };
  for (const int outliers : {1, 2, 3, 5, 10, 30, 150}) {
    for (int trial = 0; trial < 10; ++trial) {
      Indices ranks = count_to(300);
      std::ranges::shuffle(ranks, random);
      EXPECT_THAT(notes_on_set_aside(labelled_csv("n,line_id,machine_id,lot_id", 300, cells,
                                                  [&](int row) { return ranks[row] < outliers; })),
                  IsEmpty());
    }
  }
}

}  // namespace
}  // namespace lpexplain::test
