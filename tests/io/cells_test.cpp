#include "io/packing.hpp"
#include "io/reading.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Durations, ThoseWithoutHoursStartWithMinutes) {
  const Reading race = read_bytes("finish\n47:30\n1:16:15\n22:45\n0:59:30.6\n");
  EXPECT_THAT(race.columns[0],
              testing::Pointwise(testing::DoubleNear(1e-9), {47.5, 76.25, 22.75, 59.51}));
  EXPECT_THAT(race.notes, HasSubstr("in minutes"));
  // The proof comes long after the first rows.
  EXPECT_EQ(read_bytes("t\n" + repeated("1:30:00\n", 50'000) + "47:30\n").columns[0][0], 90);
  EXPECT_THAT(read_bytes("lap\n1:07.5\n1:30\n").columns[0], ElementsAre(1.125, 1.5));
  EXPECT_THAT(read_bytes("t\n18:30\n19:15:00\n").columns[0], ElementsAre(18.5, 19.25));
  EXPECT_THAT(read_bytes("t\n130:30\n-2:15\n").columns[0], ElementsAre(130.5, -2.25));
}

TEST(Durations, ThatCouldBeTimesOfDayAskForTheOption) {
  const std::string text = "t\n18:30\n1:15:00\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("\"18:30\" on line 2"), HasSubstr("--short-times")));
  const auto as = [&](ShortTimes unit) {
    return read_bytes(text, {.format = {.short_times = unit}});
  };
  EXPECT_THAT(as(ShortTimes::hours).columns[0], ElementsAre(18.5, 1.25));
  EXPECT_THAT(as(ShortTimes::minutes).columns[0], ElementsAre(18.5, 75));
}

TEST(Marks, ThreePlacesAmongWholeNumbersAskForTheOption) {
  for (const std::string late : {"16.087", "16.000"}) {
    const std::string text = "a\tb\n" + repeated("499\t7\n", 60) + late + "\t8\n";
    EXPECT_THAT(refusal(text), AllOf(HasSubstr(late + "\" on line 62"), HasSubstr("--decimal")));
    EXPECT_GE(read_bytes(text, {.format = {.decimal = ','}}).columns[0].back(), 16'000);
  }
  EXPECT_THAT(refusal("a\tb\n" + repeated("1.087\t7\n", 60) + "950\t7\n990\t7\n"),
              HasSubstr("--decimal"));
  EXPECT_THAT(refusal("a;b\n499;7\n16,087;8\n"), HasSubstr("--decimal"));
  EXPECT_EQ(read_bytes("a\tb\n499\t7.5\n16.087\t8\n").columns[0][1], 16.087);
  EXPECT_EQ(read_bytes("a\tb\n" + repeated("16.087\t7\n", 30)).columns[0][1], 16.087);
}

TEST(Marks, ASignOrAUnitDoesNotSettleThem) {
  for (const auto& [before, after] :
       {std::pair{"", " €"}, {"$", ""}, {"", " kg"}, {"+", ""}, {"(", ")"}, {"", "\u00A0"}}) {
    const auto row = [start = before, end = after](const char* number) {
      return fmt::format("{}{}{}\t7\n", start, number, end);
    };
    const std::string text = "a\tb\n" + repeated(row("499") + row("850") + row("16.087"), 9);
    EXPECT_THAT(refusal(text), HasSubstr("--decimal")) << row("16.087");
    EXPECT_EQ(std::abs(read_bytes(text, {.format = {.decimal = ','}}).columns[0][2]), 16'087);
  }
}

TEST(Words, NaAmongAbbreviationsIsMissingWithAWarning) {
  const std::string regions = "region\n" + repeated("EU\nNA\nAPAC\n", 9);
  EXPECT_THAT(read_bytes(regions).warnings, HasSubstr("--no-default-missing"));
  EXPECT_EQ(read_bytes(regions, {.format = {.default_missing = false}}).categories[0][1], "NA");
  EXPECT_EQ(read_bytes(regions, {.format = {.missing = {"NA"}}}).warnings, "");
  EXPECT_EQ(read_bytes("site\n" + repeated("north\nNA\nEU\n", 9)).warnings, "");
  EXPECT_EQ(read_bytes("open\n" + repeated("TRUE\nNA\nFALSE\n", 9)).warnings, "");
}

TEST(Durations, MixedWithPlainSecondsGetAWarning) {
  EXPECT_THAT(read_bytes("swim\n" + repeated("58.31\n1:02.44\n1:04.10\n", 9)).warnings,
              HasSubstr("beside 18 times it has 9 other cells, such as \"58.31\""));
}

TEST(Words, ThatLookLikeFortranStayWords) {
  EXPECT_THAT(read_bytes("seat\n12D3\n4D1\n12D3\n").categories[0],
              ElementsAre("12D3", "4D1", "12D3"));
}

TEST(Quotes, MayBeEscapedWithBackslashes) {
  const std::string rows = "id,a\n" + repeated("\"x\",1\n", 40'000);
  const Reading reading =
      read_bytes(rows + R"("12\", bent",2)" + "\n" + R"("a \"b\" \\",3)" + "\n");
  EXPECT_EQ(reading.labels[40'000].id, "12\", bent");
  EXPECT_EQ(reading.labels[40'001].id, "a \"b\" \\");
  EXPECT_EQ(reading.columns[0].back(), 3);
  EXPECT_EQ(read_bytes("id,a\n\"C:\\logs\\\",1\n\"D:\\\",2\n").labels[0].id, "C:\\logs\\");
}

TEST(Booleans, AreNumbersOnRequest) {
  const ReadOptions options{.columns = {.numbers = {"open"}}};
  EXPECT_THAT(read_bytes("open,a\nTRUE,1\nfalse,2\n,1\nYes,2\n", options).columns[0],
              ElementsAre(1, 0, gap, 1));
  EXPECT_THAT(refusal("open,a\nTRUE,1\najar,2\n", options), HasSubstr("\"ajar\" on line 3"));
}

TEST(Declared, ArffSaysWhatItsCellsMean) {
  const Reading reading = read_bytes(
      "@relation r\n@attribute seen date \"yy-MM-dd'T'HH:mm\"\n@attribute site_id {NA,EU,'?'}\n"
      "@attribute price real\n@data\n70-01-02T01:00,NA,499\n?,?,16.087\n?,'?',16.099\n");
  EXPECT_EQ(reading.labels[0].time, 25 * 3600);
  EXPECT_THAT(reading.categories, ElementsAre(Strings{"NA", "", "?"}));
  EXPECT_THAT(reading.columns[0], ElementsAre(499, 16.087, 16.099));
}

TEST(Declared, ArffMayCountTheDaysOfAYear) {
  const Reading reading = read_bytes(
      "@relation r\n@attribute seen date yyyy-DDD\n@attribute a real\n@data\n1970-033,1\n");
  EXPECT_EQ(reading.labels[0].time, 32 * 86400);
}

std::string sheet_of_style(int style, const Numbers& days) {
  std::string rows = R"(<row><c t="str"><v>t</v></c><c t="str"><v>n</v></c></row>)";
  for (const double value : days)
    rows += fmt::format(R"(<row><c s="{}"><v>{}</v></c><c><v>7</v></c></row>)", style, value);
  return make_xlsx({{"a", rows}});
}

TEST(Declared, AnotherLanguagesGeneralFormatIsNoTime) {
  constexpr int standard = 8;
  EXPECT_THAT(read_bytes(sheet_of_style(standard, {0.5, 3})).columns[0], ElementsAre(0.5, 3));
}

TEST(Declared, ASheetsFormatGivesTheType) {
  constexpr int hours = 5, month = 6, minutes = 7;
  for (const int style : {hours, minutes}) {
    EXPECT_THAT(read_bytes(sheet_of_style(style, {5.5, 0.25, -0.125})).columns[0],
                ElementsAre(132, 6, -3));
  }
  const Reading months = read_bytes(sheet_of_style(month, {25'570, 25'601}));
  EXPECT_EQ(months.info.features, Strings{"n"});
  EXPECT_EQ(months.labels[0].time, 86'400);
}

TEST(Declared, ASheetsEscapesAreCharacters) {
  const std::string rows = R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>)"
                           R"(<row><c><v>1</v></c><c><v>2</v></c></row>)";
  const std::string names = "<si><t>Temp_x000D_\n(C)</t></si><si><t>a_x005F_x0041_</t></si>";
  EXPECT_EQ(read_bytes(make_xlsx({{"a", rows}}, names, "", "workbook2")).info.features,
            (Strings{"Temp (C)", "a_x0041_"}));
}

}  // namespace
}  // namespace lpexplain::test
