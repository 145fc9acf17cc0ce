#include "io/packing.hpp"
#include "io/reading.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::vector<Numbers> clean_columns = {{1.5, -2.25, 1300.5}, {10, 30, 20}, {0.5, 0.25, 0.75}};

struct Saved {
  const char* name;
  std::string content;
};

class SavedText : public testing::TestWithParam<Saved> {};

TEST_P(SavedText, ReadsAsTheCleanFileDoes) {
  const Reading reading = read_bytes(GetParam().content);
  EXPECT_EQ(reading.info.features, (Strings{"flow", "rpm", "load"}));
  EXPECT_EQ(reading.columns, clean_columns);
  EXPECT_EQ(reading.warnings, "");
}

const std::string clean_rows = "1.5,10,0.5\n-2.25,30,0.25\n1300.5,20,0.75\n";
const std::string clean_text = "flow,rpm,load\n" + clean_rows;

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

INSTANTIATE_TEST_SUITE_P(
    Ways, SavedText,
    testing::ValuesIn(std::vector<Saved>{
        {"Clean", clean_text},
        {"NoLastNewline", clean_text.substr(0, clean_text.size() - 1)},
        {"Crlf", "flow,rpm,load\r\n1.5,10,0.5\r\n-2.25,30,0.25\r\n1300.5,20,0.75\r\n"},
        {"ClassicMac", "flow,rpm,load\r1.5,10,0.5\r-2.25,30,0.25\r1300.5,20,0.75\r"},
        {"Tabs", "flow\trpm\tload\n1.5\t10\t0.5\n-2.25\t30\t0.25\n1,300.5\t20\t0.75\n"},
        {"Bars", "flow|rpm|load\n1.5|10|0.5\n-2.25|30|0.25\n1300.5|20|0.75\n"},
        {"Aligned", "  flow rpm load\n   1.5  10  0.5\n -2.25  30 0.25\n1300.5  20 0.75\n"},
        {"NumPy", "# flow rpm load\n1.5e+00 1e1 5e-1\n-2.25 30 .25\n1300.5 20. 0.75\n"},
        {"DecimalCommas", "flow;rpm;load\n1,5;10;0,5\n-2,25;30;0,25\n1.300,5;20;0,75\n"},
        {"QuotedDecimalCommas",
         "flow,rpm,load\n\"1,5\",10,\"0,5\"\n\"-2,25\",30,\"0,25\"\n\"1 300,5\",20,\"0,75\"\n"},
        {"AllQuoted",
         "\"flow\",\"rpm\",\"load\"\n\"1.5\",\"10\",\"0.5\"\n\"-2.25\",\"30\",\"0.25\"\n\"1300.5\","
         " \"20\" ,\"0.75\"\n"},
        {"SingleQuotes", "'flow','rpm','load'\n'1.5',10,0.5\n'-2.25',30,0.25\n'1300.5',20,0.75\n"},
        {"Ornaments", "flow,rpm,load\n$1.50,+10,50%\n($2.25),30,25%\n\"$1,300.50\",20,75 %\n"},
        {"UnitsInCells",
         "flow,rpm,load\n1.5 m³/h,10,0.5\n-2.25 m³/h,30,0.25\n1300.5 m³/h,20,0.75\n"},
        {"Spaces",
         " flow , rpm\u00A0,load \n 1.5, 10, 0.5\n\u22122.25 ,30 ,0.25\n1300.5,20,0.75\n"},
        {"Bom", "\xEF\xBB\xBF" + clean_text},
        {"Utf16", as_utf16(clean_text, false)},
        {"Utf16BigEndian", as_utf16(clean_text, true)},
        {"Title", "Pump 4, March\n\n" + clean_text},
        {"PaddedTitle", "Pump 4,,\nInterval,10,\n,,\n" + clean_text},
        {"TitleAsWideAsTheTable", "Pump 4, hall B, March\n\n" + clean_text},
        {"SeparatorLine", "sep=,\n" + clean_text},
        {"Comments",
         "# made by, the logger\nflow,rpm,load\n1.5,10,0.5\n# "
         "pause\n-2.25,30,0.25\n1300.5,20,0.75\n"},
        {"UnitsRow", "flow,rpm,load\nl/s,1/min,%\n" + clean_rows},
        {"EmptyRows",
         "\n\nflow,rpm,load\n\n1.5,10,0.5\n\n-2.25,30,0.25\n  \n1300.5,20,0.75\n,,\n\n"},
        {"EmptyColumns",
         ",flow,,rpm,load,,\n,1.5,,10,0.5,,\n,-2.25,,30,0.25,,\n,1300.5,,20,0.75,,\n"},
        {"TrailingDelimiter", "flow,rpm,load\n1.5,10,0.5,\n-2.25,30,0.25,\n1300.5,20,0.75,\n"},
        {"JoinedLogs", "flow,rpm,load\n1.5,10,0.5\nflow,rpm,load\n-2.25,30,0.25\n1300.5,20,0.75\n"},
        {"Footers", clean_text + "Total,60,1.5\n\nEnd of report"},
        {"CodeFence", "```csv\n" + clean_text + "```\n"},
        {"RowNamesOfR",
         "flow,rpm,load\n\"1\",1.5,10,0.5\n\"2\",-2.25,30,0.25\n\"3\",1300.5,20,0.75\n"},
        {"IndexOfPandas", ",flow,rpm,load\n7,1.5,10,0.5\n2,-2.25,30,0.25\n4,1300.5,20,0.75\n"},
        {"Gzip", make_gzip(clean_text)},
        {"JoinedGzip", make_gzip("flow,rpm,load\n") + make_gzip(clean_rows)},
        {"PaddedGzip", make_gzip(clean_text) + std::string(512, '\0')},
        {"Fortran",
         "flow rpm load\n1.5D+00 1.0D1 5.0d-01\n-2.25D+00 3D+1 0.25D0\n1.3005D+03 20 0.75\n"},
        {"FullWidth", "flow,rpm,load\n１．５,１０,0.5\n－２．２５,３０,２５％\n1300.5,２０,0.75\n"},
        {"TotalNamedAll", clean_text + "All,60,1.5\n"},
        {"TotalInGerman", clean_text + "Summe:,60,1.5\n,,\n"},
        {"HeaderInOtherCase",
         "flow,rpm,load\n1.5,10,0.5\n\uFEFFFLOW,RPM,Load\n-2.25,30,0.25\n1300.5,20,0.75\n"},
        {"Zip", make_zip({{"t.csv", clean_text}, {"__MACOSX/._t.csv", "x"}})},
    }),
    [](const auto& way) { return way.param.name; });

TEST(Text, WithoutAHeaderKeepsTheFirstRow) {
  const Reading reading = read_bytes("1,5;10;0,5\n-2,25;30;0,25\n1300,5;20;0,75\n");
  EXPECT_EQ(reading.info.features, (Strings{"x0", "x1", "x2"}));
  EXPECT_EQ(reading.columns, clean_columns);
  EXPECT_THAT(reading.notes, HasSubstr("No header"));
}

TEST(Text, NamesMayBeNumbers) {
  const std::string rows = repeated("0.5,7.5,2.5\n", 12);
  EXPECT_EQ(read_bytes("0,1,2\n" + rows).info.features, (Strings{"0", "1", "2"}));
  EXPECT_EQ(read_bytes("2021,2022,2023\n" + rows).info.rows, 12);
  EXPECT_EQ(read_bytes("0,1,2\n" + rows, {.format = {.header = false}}).info.rows, 13);
  EXPECT_EQ(read_bytes(rows, {.format = {.header = true}}).info.rows, 11);
}

TEST(Text, OptionsOverruleWhatIsWorkedOut) {
  const FormatOptions format{.delimiter = ':', .quote = '~', .skip_lines = 1, .names = {"a", "b"}};
  const Reading reading = read_bytes("9:9\n~1~:5\n3:2\n", {format});
  EXPECT_EQ(reading.info.features, (Strings{"a", "b"}));
  EXPECT_EQ(reading.columns, (std::vector<Numbers>{{1, 3}, {5, 2}}));
  EXPECT_EQ(reading.labels[0].line, 2);
  EXPECT_THAT(refusal(clean_text, {.format = {.names = {"a", "b"}}}),
              HasSubstr("2 names for 3 columns"));
  EXPECT_THAT(refusal(clean_text, {.format = {.names = {"a", "b", "a"}}}), HasSubstr("twice"));
}

TEST(Text, RepeatedNamesBecomeDistinct) {
  EXPECT_EQ(read_bytes("a,a,a.1,,\"two\nlines\"\n1,2,3,4,5\n").info.features,
            (Strings{"a", "a.2", "a.1", "x3", "two lines"}));
}

TEST(Text, LettersSurviveTheirEncoding) {
  for (const std::string name : {"café", "Zürich", "温度", "fit 👍"}) {
    const Reading reading = read_bytes(name + ",b\n1,2\n");
    EXPECT_EQ(reading.info.features[0], name);
    EXPECT_EQ(reading.notes, "");
  }
  const Reading windows = read_bytes(
      "temp \xB0"
      "C,price \x80\n1,2\n",
      {.format = {.encoding = "windows-1252"}});
  EXPECT_EQ(windows.info.features, (Strings{"temp °C", "price €"}));
  EXPECT_THAT(windows.notes, HasSubstr("windows-1252"));
  EXPECT_EQ(
      read_bytes("\x89\xB7\x93x,b\n1,2\n", {.format = {.encoding = "SHIFT-JIS"}}).info.features[0],
      "温度");
}

TEST(Text, EncodingsMayBeNamedAsInPython) {
  for (const auto& [encoding, bytes] : {std::pair{"latin-1", "\xE9"},
                                        {"Latin_1", "\xE9"},
                                        {"cp1252", "\xE9"},
                                        {"iso8859_15", "\xE9"},
                                        {"mac_roman", "\x8E"},
                                        {"utf_8", "é"},
                                        {"utf-8-sig", "é"}}) {
    EXPECT_EQ(read_bytes(fmt::format("{},b\n1,2\n", bytes), {.format = {.encoding = encoding}})
                  .info.features[0],
              "é")
        << encoding;
  }
}

TEST(Text, AnEncodingIsNeverGuessed) {
  EXPECT_THAT(refusal("a\xF1o,b\n1,2\n"),
              AllOf(HasSubstr("line 1 "), HasSubstr("--encoding windows-1252")));
  EXPECT_THAT(refusal("id,a\n" + repeated("x,1\n", 100'000) + "5 \x80,2\n"),
              HasSubstr("line 100002 "));
}

TEST(Text, AByteOrderMarkBeatsTheOption) {
  const ReadOptions western{.format = {.encoding = "windows-1252"}};
  EXPECT_EQ(read_bytes("\uFEFFaño,b\n1,2\n", western).info.features[0], "año");
  std::string utf32("\xFF\xFE\0\0", 4);
  for (const char c : clean_text) utf32 += std::string{c, '\0', '\0', '\0'};
  EXPECT_EQ(read_bytes(utf32, western).columns, clean_columns);
}

TEST(Text, BadEncodingsNameTheLineAndTheOption) {
  EXPECT_THAT(refusal("a,b\n1,2\n\xFF,3\n", {.format = {.encoding = "utf-8"}}),
              AllOf(HasSubstr("line 3"), HasSubstr("--encoding")));
  EXPECT_THAT(refusal(as_utf16(clean_text, false).substr(2)), HasSubstr("--encoding"));
  EXPECT_THAT(refusal(clean_text, {.format = {.encoding = "klingon"}}), HasSubstr("unknown"));
}

TEST(Text, QuotedCellsHoldDelimitersQuotesAndLines) {
  const Reading reading = read_bytes("id,a,b\n\"x, \"\"y\"\"\",1,5\n\"two\nlines\",3,2\nz,2,4\n");
  EXPECT_EQ(reading.labels[0].id, "x, \"y\"");
  EXPECT_EQ(reading.labels[1].id, "two\nlines");
  EXPECT_EQ(reading.labels[2].line, 5);
}

TEST(Text, StrayQuotesMergeNoRows) {
  const Reading reading = read_bytes("a,b,id\n1,5,\"open\n3,2,12\" pipe\n2,4,\"hi\" she said\n");
  EXPECT_EQ(reading.columns[0], (Numbers{1, 3, 2}));
  EXPECT_EQ(reading.labels[0].id, "\"open");
  EXPECT_THAT(reading.notes, HasSubstr("2 rows, first on line 2"));
}

TEST(Text, TwoStrayQuotesThatPairUpAreAmbiguous) {
  const std::string text = "a,b,note\n1,5,\"open\n3,2,pipe 12\"\n2,4,fine\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("line 2"), HasSubstr("--quote none")));
  EXPECT_EQ(read_bytes(text, {.format = {.quote = '\0'}}).info.rows, 3);
  EXPECT_EQ(read_bytes(text, {.format = {.quote = '"'}}).info.rows, 2);
}

TEST(Text, AMarkBeforeThreeDigitsIsSettledByOtherCells) {
  EXPECT_EQ(read_bytes("a;b\n1.234;0,5\n999;2\n").columns[0], (Numbers{1234, 999}));
  EXPECT_EQ(read_bytes("a;b\n1.234;0.5\n999;2\n").columns[0], (Numbers{1.234, 999}));
  EXPECT_EQ(read_bytes("a\tb\n1,234\t0.5\n999\t2\n").columns[0], (Numbers{1234, 999}));
  EXPECT_EQ(read_bytes("a,b\n1.234,5\n999,2\n").columns[0], (Numbers{1.234, 999}));
  // The proof comes long after the cell that it settles.
  EXPECT_EQ(read_bytes("a\tb\n1,234\t7\n" + repeated("5\t7\n", 50'000) + "0,5\t7\n").columns[0][0],
            1.234);
}

TEST(Text, AMarkThatNothingSettlesAsksForTheOption) {
  const std::string text = "a\tb\n999\t7\n1,234\t2\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("\"1,234\" on line 3"), HasSubstr("--decimal")));
  EXPECT_THAT(refusal("a;b\n999;7\n1.234;2\n"), HasSubstr("--decimal"));
  EXPECT_EQ(read_bytes(text, {.format = {.decimal = ','}}).columns[0][1], 1.234);
  EXPECT_EQ(read_bytes(text, {.format = {.decimal = '.'}}).columns[0][1], 1234);
}

TEST(Text, ShortRowsWarnAndLongRowsAreRefused) {
  const Reading reading = read_bytes(clean_text + "4,5\n6,7,8\n");
  EXPECT_EQ(reading.columns[2], (Numbers{0.5, 0.25, 0.75, gap, 8}));
  EXPECT_THAT(reading.warnings, HasSubstr("line 5"));
  EXPECT_THAT(refusal(clean_text + "4,5,6,7\n"), HasSubstr("line 5 has 4 cells"));
}

}  // namespace
}  // namespace lpexplain::test
