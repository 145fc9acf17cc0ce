#include <algorithm>

#include "io/packing.hpp"
#include "io/reading.hpp"
#include "support/command.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Two gauges, from 10 to 22 and from 40 to 56, with `a` and `b` in place of every 20th reading.
std::string gauges_with(std::string_view a, std::string_view b) {
  return numbered_rows("a,b", 200, [&](int k) {
    const auto cell = [&](std::string_view other, int usual) {
      return k % 20 == 3 && !other.empty() ? std::string(other) : std::to_string(usual);
    };
    return cell(a, 10 + k % 13) + ',' + cell(b, 40 + k % 17);
  });
}

TEST(Codes, AreMissingAndOneLineSaysSo) {
  for (const auto& [a, b] : {std::pair{"-200", "-200.0"},
                             {"-1", "-1"},
                             {"-999", ""},
                             {"-99.9", ""},
                             {"9999", ""},
                             {"1e20", ""},
                             {"65535", ""},
                             {"-9999", "9999"}}) {
    const Reading reading = read_bytes(gauges_with(a, b));
    EXPECT_EQ(reading.columns[0][3], gap) << a;
    EXPECT_EQ(reading.columns[1][3], *b == '\0' ? 43 : gap) << a;
    EXPECT_EQ(std::ranges::count(reading.columns[0], gap), 10) << a;
    EXPECT_EQ(std::ranges::count(reading.warnings, '\n'), 1) << a;
    EXPECT_THAT(reading.warnings, HasSubstr("--keep-codes")) << a;
  }
  EXPECT_THAT(read_bytes(gauges_with("-200", "-200")).warnings,
              AllOf(testing::StartsWith("-200 "), HasSubstr("20 cells of a, b.")));
}

TEST(Codes, StayValuesOnRequest) {
  const Reading reading = read_bytes(gauges_with("-200", "-200"), {.format = {.keep_codes = true}});
  EXPECT_EQ(reading.columns[0][3], -200);
  EXPECT_EQ(reading.warnings, "");
}

TEST(Codes, ADoubtfulNumberStaysAndTheWarningNamesTheOption) {
  for (const auto& [a, b] : {std::pair{"100", "100"}, {"-300", ""}, {"99.9", ""}, {"255", ""}}) {
    const Reading reading = read_bytes(gauges_with(a, b));
    EXPECT_EQ(reading.columns[0][3], std::stod(a));
    EXPECT_THAT(reading.warnings, HasSubstr(fmt::format("--missing {}.", a)));
  }
  EXPECT_EQ(read_bytes(gauges_with("", "") + "65535,41,0.5\n").columns[0].back(), 65535);
  EXPECT_EQ(read_bytes(gauges_with("", "") + "-50,-50,0.5\n").columns[0].back(), -50);
  const std::string prices = repeated("4.99\n9.99\n19.99\n49.99\n999.99\n", 10);
  EXPECT_EQ(read_bytes("price\n" + prices).columns[0].back(), 999.99);
}

TEST(Codes, ALoneRunOfNinesIsOneIfItDwarfsTheRest) {
  const Reading reading = read_bytes(gauges_with("", "") + "9999,41,0.5\n");
  EXPECT_EQ(reading.columns[0].back(), gap);
  EXPECT_THAT(reading.warnings, HasSubstr("1 cell of a."));
  EXPECT_EQ(read_bytes("a\n" + repeated("100\n120\n150\n170\n", 9) + "999\n").columns[0].back(),
            999);
}

TEST(Codes, TheOnlyNegativeOfOneWideColumnIsOne) {
  const std::string wide = "a\n" + repeated("600\n900\n1500\n2000\n", 9);
  EXPECT_EQ(read_bytes(wide + "-200\n-200\n").columns[0].back(), gap);
  EXPECT_EQ(read_bytes(wide + "-99\n").columns[0].back(), gap);
  const Reading once = read_bytes(wide + "-200\n");
  EXPECT_EQ(once.columns[0].back(), -200);
  EXPECT_THAT(once.warnings, HasSubstr("--missing -200"));
  EXPECT_EQ(read_bytes(wide + "-35\n-200\n-200\n").columns[0].back(), -200);
}

TEST(Codes, FlagsFloorsAndRealExtremesAreNone) {
  const Reading reading = read_bytes(numbered_rows("flag,sign,count,more,wild", 200, [](int k) {
    return fmt::format("{},{},{},{},{}", k % 2, k % 3 - 1, k % 13, 990 + k % 10,
                       k == 7 ? 1e6 : k % 7);
  }));
  EXPECT_EQ(reading.warnings, "");
  for (const Numbers& column : reading.columns) EXPECT_EQ(std::ranges::count(column, gap), 0);
}

TEST(Codes, AreRealInAColumnThatTheyFit) {
  const Reading reading = read_bytes(numbered_rows("age,price,dead", 200, [](int k) {
    return fmt::format("{},{},999", k % 20 == 3 ? 999 : 20 + k % 50, 999 - k % 97);
  }));
  EXPECT_EQ(reading.columns[0][3], gap);
  EXPECT_EQ(reading.columns[1][0], 999);
  EXPECT_THAT(reading.skipped, ElementsAre("dead: empty"));
  EXPECT_THAT(reading.warnings, HasSubstr("210 cells of age, dead."));
  EXPECT_THAT(reading.info.missing_codes, ElementsAre(MissingCode{999, {"price"}}));
}

TEST(Codes, OneMayHideAnother) {
  const Reading reading = read_bytes(gauges_with("-999", "") + "-9999,41,0.5\n");
  EXPECT_EQ(std::ranges::count(reading.columns[0], gap), 11);
  EXPECT_THAT(reading.warnings, testing::StartsWith("-999 and -9999 look like codes"));
}

TEST(Codes, TwoThatLieTogetherAreBothFoundOrWarnedOf) {
  const Reading negative = read_bytes(gauges_with("-999", "") + "-888,41,0.5\n");
  EXPECT_EQ(std::ranges::count(negative.columns[0], gap), 11);
  EXPECT_THAT(read_bytes(gauges_with("9999", "") + "9998,41,0.5\n").warnings,
              HasSubstr("--missing 9999"));
}

TEST(Codes, AreFoundRoundedInFloats) {
  const Reading reading =
      read_bytes(make_npy("<f4", "(5, 1)", bytes_of<float>({3, 1, -999.9F, 4, 2})));
  EXPECT_THAT(reading.columns[0], ElementsAre(3, 1, gap, 4, 2));
  EXPECT_THAT(reading.warnings, testing::StartsWith("-999.9 "));
}

TEST(Codes, ThoseOfAnEarlierTableHoldForOneRow) {
  const Reading reading =
      read_bytes("age,price\n999,999\n",
                 {.format = {.known_codes = {{999, {"price"}}}}, .columns = {.numbers = {"age"}}});
  EXPECT_EQ(reading.columns, (std::vector<Numbers>{{gap}, {999}}));
  EXPECT_THAT(reading.warnings, HasSubstr("1 cell of age."));
}

TEST(Codes, AModelRemembersThemAndThatTheyWereKept) {
  const TempFolder folder;
  const std::string table =
      folder.write("t.csv", numbered_rows("a,b,outlier", 300, [](int k) {
                     return k % 30 == 3 ? std::string("-999,44,0")
                                        : fmt::format("{},{},{:d}", k % 30 == 4 ? 60 : 10 + k % 13,
                                                      40 + k % 17, k % 30 == 4);
                   }));
  const std::string later = folder.write("later.csv", "a,b,v\n12,-999,3.5\n"), model = folder / "m";
  const auto assigned = [&](const Strings& options) {
    Strings explain = {"explain", table, "--model", model};
    explain.insert(explain.end(), options.begin(), options.end());
    EXPECT_EQ(run_command(explain).status, 0);
    return run_command({"assign", model, later, "--csv", "-"}).out;
  };
  EXPECT_THAT(assigned({}), AllOf(HasSubstr(",12,,3.5"), testing::Not(HasSubstr("new"))));
  EXPECT_THAT(assigned({"--keep-codes"}), AllOf(HasSubstr(",12,-999,3.5"), HasSubstr("new")));
}

}  // namespace
}  // namespace lpexplain::test
