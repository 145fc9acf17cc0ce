#include "io/packing.hpp"
#include "io/reading.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Rows, BareCommasKeepTheirNumberAndAreInNoCount) {
  const TempFolder folder;
  const Dataset data = read_table(folder.write(
      "t.csv", "a,b\n1,5\n,\n\n,6\n\"\",\"\"\n3,7\n" + repeated(",\n", 9000) + "\"\",\"\"\n"));
  const Reading reading = read_all(data);
  EXPECT_THAT(reading.columns[1], ElementsAre(5, gap, 6, gap, 7));
  EXPECT_THAT(reading.info.empty_rows, ElementsAre(1, 3));
  EXPECT_EQ(reading.info.filled_rows(), 3);
  const RowFilter lacks_a = {{{0, Predicate::Test::missing}}};
  EXPECT_THAT(data.table->count({}, {&lacks_a, 1}), ElementsAre(1));
}

TEST(Rows, SubtotalsKeepTheirNumberAndAreNoData) {
  const Reading reading = read_bytes("site,a\nx,1\ny,2\nSubtotal,3\nx,4\ny,6\nSubtotal north,10\n");
  EXPECT_THAT(reading.columns[0], ElementsAre(1, 2, gap, 4, 6, gap));
  EXPECT_THAT(reading.categories[0], ElementsAre("x", "y", "", "x", "y", ""));
  EXPECT_THAT(reading.notes, HasSubstr("A subtotal is passed over in 2 rows"));
  // A value that early rows have is a category.
  EXPECT_EQ(read_bytes("site,a\nAll,1\nx,2\ny,3\nAll,4\n").info.rows, 4);
}

TEST(Rows, ThoseNamedAsTotalsAreSuchIfTheyAddUp) {
  const auto numbers = [](const std::string& rows) {
    return read_bytes("site,a\n" + rows).columns[0];
  };
  EXPECT_THAT(numbers("x,1\nx,2\nx Total,3\ny,4\ny,6\nTotal y,10\n"),
              ElementsAre(1, 2, gap, 4, 6, gap));
  EXPECT_THAT(numbers("x,1\nx,2\nTotal Energies,7\ny,4\n"), ElementsAre(1, 2, 7, 4));
  EXPECT_EQ(numbers(repeated("x,1\n", 300) + "x Total,300\ny,1\nGrand Total,301\n")[300], gap);
  EXPECT_THAT(numbers("x,1\nx,2\nSubtotal gastrectomy,7\ny,4\n"), ElementsAre(1, 2, 7, 4));
  EXPECT_EQ(numbers(repeated("x,1\n", 300) + "Total 2024,300\n").size(), 300U);
  EXPECT_EQ(numbers(repeated("x,1\n", 300) + "Total Energies,2\n").back(), 2);
  EXPECT_EQ(numbers(repeated("x,1\n", 300) + "All,5\nAll,6\n").back(), 6);
}

/// Rows "sK,1+K%3,10+K%2", whose sums are 2 and 10.5 a row.
std::string site_rows(int count) {
  std::string rows;
  for (int k = 0; k < count; ++k) rows += fmt::format("s{},{},{}\n", k % 4, 1 + k % 3, 10 + k % 2);
  return rows;
}

TEST(Rows, ALastOneThatIsTheSumOfTheOthersIsNoRowUnderAnyName) {
  for (const int count : {12, 60'000}) {
    for (const char* name : {"", "Yhteensä"}) {
      const Reading reading = read_bytes(fmt::format("site,a,b\n{},,\n{},{},{}\n", site_rows(count),
                                                     name, 2 * count, 10.5 * count));
      EXPECT_EQ(reading.info.rows, count);
      EXPECT_THAT(reading.notes, HasSubstr(fmt::format("Line {} is the sum", count + 3)));
    }
  }
  // The other column has its mean.
  EXPECT_EQ(read_bytes("site,a,b\n" + site_rows(12) + ",24,10.5\n").info.rows, 12);
}

TEST(Rows, ClosingStatisticsAreNoRows) {
  const auto rows = [](const std::string& end) {
    return read_bytes("site,a,b\n" + site_rows(12) + end).info.rows;
  };
  EXPECT_EQ(rows("Mean,2,10.5\nStd. Dev.,0.85,0.52\n"), 12);
  EXPECT_EQ(rows(",,\nMin,1,10\nMax,3,11\nAverage,2,10.5\n"), 12);
  EXPECT_EQ(rows("Total,24,126\nAvg,2,10.5\nCount,12,12\n"), 12);
  EXPECT_EQ(rows("Max,3,11\n"), 13);
  EXPECT_EQ(rows("SD,3,11\nSD,1,10\nTotal,28,147\n"), 14);
  EXPECT_EQ(read_bytes("kind,a\n" + repeated("min,1\nmax,3\n", 6)).info.rows, 12);
}

TEST(Rows, AFirstOneThatIsTheSumOfTheOthersKeepsItsNumber) {
  for (const char* name : {"Total", "World", ""}) {
    const Reading reading =
        read_bytes(fmt::format("site,a,b\n{},600,3150\n{}", name, site_rows(300)));
    EXPECT_THAT(reading.info.empty_rows, ElementsAre(0)) << name;
    EXPECT_EQ(reading.columns[0][0], gap);
    EXPECT_EQ(reading.columns[0][1], 1);
  }
}

TEST(Rows, ATotalMayStandAtBothEnds) {
  const TableInfo info =
      read_bytes("site,a,b\nTotal,24,126\n" + site_rows(12) + "Total,24,126\n").info;
  EXPECT_EQ(info.rows, 13);
  EXPECT_EQ(info.filled_rows(), 12);
}

TEST(Rows, AWildOneAtEitherEndIsData) {
  EXPECT_EQ(read_bytes("site,a,b\n" + site_rows(12) + ",25,130\n").columns[0].back(), 25);
  EXPECT_EQ(read_bytes("site,a,b\n" + site_rows(12) + "s1,24,11\n").columns[0].back(), 24);
  EXPECT_EQ(read_bytes("site,a,b\ns1,900,9000\n" + site_rows(12)).columns[0].front(), 900);
  std::string doubling = "bytes\n";
  for (int k = 0; k < 20; ++k) doubling += fmt::format("{}\n", 1 << k);
  EXPECT_EQ(read_bytes(doubling).info.rows, 20);
}

TEST(Rows, ASecondHeaderThatDiffersIsRefused) {
  const std::string first = "a,b,c\n" + repeated("1,50,7\n", 9);
  EXPECT_THAT(refusal(first + "b,a,c\n50,1,7\n"), HasSubstr("line 11 is a second header"));
  EXPECT_THAT(refusal(first + "a,d,c\n1,0,7\n"), HasSubstr("line 11 is a second header"));
}

const std::string three_readings = "1.5,10,0.5\n2.5,30,0.25\n4.5,20,0.75\n3.5,10,0.5\n";

TEST(Names, ComeFromTheLineThatFitsTheTable) {
  const Reading logger = read_bytes(
      "TOA5,stn,CR1000,1234,Std.32,prog,5555,Table1\ntemp,flow,volts\nC,l/s,V\nAvg,Avg,Min\n" +
      repeated(three_readings, 2));
  EXPECT_EQ(logger.info.features, (Strings{"temp", "flow", "volts"}));
  EXPECT_EQ(logger.info.rows, 8);
}

TEST(Names, OfSeveralLevelsAreJoinedWhereOneIsNotEnough) {
  const std::string days = repeated("2024-01-15,1.5,2,3,4\n", 6);
  const Reading one = read_bytes("Price,Close,High,Low,Open\nTicker,A,A,A,A\nDate,,,,\n" + days);
  EXPECT_EQ(one.info.features, (Strings{"Close", "High", "Low", "Open"}));
  EXPECT_EQ(one.info.time_column, "Date");
  EXPECT_EQ(one.info.rows, 6);
  EXPECT_EQ(
      read_bytes("Price,Close,Close,Low,Low\nTicker,A,B,A,B\nDate,,,,\n" + days).info.features,
      (Strings{"Close A", "Close B", "Low A", "Low B"}));
  EXPECT_EQ(read_bytes(",In,,Out,\nday,temp,flow,temp,flow\n" + days).info.features,
            (Strings{"In temp", "In flow", "Out temp", "Out flow"}));
}

TEST(Names, OfSeveralLevelsAreReadAsPandasWritesThem) {
  const auto names = [](const std::string& header, const std::string& index = "") {
    std::string text = header;
    for (int k = 0; k < 12; ++k) text += fmt::format("{}{}.5,7,{},3\n", index, k % 3, k % 5);
    const TableInfo info = read_bytes(text).info;
    EXPECT_EQ(info.rows, 12) << header;
    Strings all = info.categories;
    all.insert(all.end(), info.features.begin(), info.features.end());
    return fmt::to_string(fmt::join(all, "|"));
  };
  EXPECT_EQ(names(",in,in,out,out\n,a,b,c,d\nsite,,,,\n", "x,"), "site|a|b|c|d");
  EXPECT_EQ(names(",,in,in,in,in\n,,a,b,c,d\nsite,kind,,,,\n", "x,y,"), "site|kind|a|b|c|d");
  EXPECT_EQ(names("in,in,in,load\na,b,c,\n"), "a|b|c|load");
  EXPECT_EQ(names("in,in,out,out\n2023,2024,2023,2024\n"), "in 2023|in 2024|out 2023|out 2024");
  EXPECT_EQ(names(",in,in,out,out\nmonth,1,2,1,2\nsite,,,,\n", "x,"), "site|in 1|in 2|out 1|out 2");
  EXPECT_EQ(names("v,v,w,w\np,p,p,q\nlo,hi,lo,lo\n"), "v p lo|v p hi|w p|w q");
  // Under names that merely repeat, a row like the others is data.
  EXPECT_EQ(read_bytes("a,a\n1,2\n" + repeated("0,5\n3,1\n", 6)).info.rows, 13);
}

TEST(Names, OneTooFewAreRefusedUnlessRowsHaveNames) {
  const std::string text = "id,price\n1,0.5,7\n2,0.25,9\n3,0.75,8\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("2 names for 3 columns"), HasSubstr("--names")));
  EXPECT_THAT(refusal("flow,rpm\n" + three_readings), HasSubstr("--names"));
  EXPECT_THAT(read_bytes(text, {.format = {.names = {"id", "price", "n"}}}).columns[0],
              ElementsAre(0.5, 0.25, 0.75));
  EXPECT_EQ(read_bytes("mpg,cyl\nMazda,21,6\nFiat,32,4\n").columns[0], (Numbers{21, 32}));
}

TEST(Names, KeepASignThatMeansNumber) {
  for (const std::string name : {"# of orders", "# Items", "# failed", "# days late"})
    EXPECT_EQ(read_bytes(fmt::format("{},b,c\n{}", name, three_readings)).info.features[0], name);
  EXPECT_EQ(read_bytes("# mass,b,c\n" + three_readings).info.features[0], "mass");
  EXPECT_EQ(read_bytes("# of site,kind\nx,p\ny,q\nx,q\n").info.categories[0], "# of site");
}

TEST(MergedCells, FillTheirRangeButLeaveATitleAlone) {
  const auto word = [](const char* at, const char* text) {
    return fmt::format(R"(<c r="{}" t="str"><v>{}</v></c>)", at, text);
  };
  std::string rows = "<row>" + word("A1", "Report") + "</row><row>" + word("A2", "In") +
                     word("C2", "Out") + word("E2", "outlier") + "</row><row>" +
                     word("A3", "temp") + word("B3", "flow") + word("C3", "temp") +
                     word("D3", "flow") + "</row>";
  for (const char* label : {"0", "0", "1", "", "", "0"}) {
    rows += fmt::format("<row>{}<c><v>{}</v></c></row>", repeated("<c><v>5</v></c>", 4), label);
  }
  for (const char* range : {"A1:E1", "A2:B2", "C2:D2", "E2:E3", "E6:E8"})
    rows += fmt::format(R"(<mergeCell ref="{}"/>)", range);
  const Reading reading = read_bytes(make_xlsx({{"a", rows}}));
  EXPECT_EQ(reading.info.features, (Strings{"In temp", "In flow", "Out temp", "Out flow"}));
  EXPECT_THAT(reading.outliers.value_or(Outliers{}).rows, ElementsAre(2, 3, 4));
}

}  // namespace
}  // namespace lpexplain::test
