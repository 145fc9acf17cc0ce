#include "lpexplain/safe_text.hpp"

#include <gtest/gtest.h>

namespace lpexplain {
namespace {

TEST(TerminalText, SpellsOutControlsAndKeepsEveryScript) {
  EXPECT_EQ(terminal_text("a\x1b[2J\r\n\t\x7f"), R"(a\x1b[2J\x0d\x0a\x09\x7f)");
  EXPECT_EQ(terminal_text("\u009b1m \u2028"), R"(\x9b1m \u2028)");
  EXPECT_EQ(terminal_text(std::string{'\xe2', '\x80', '\xae'}), R"(\u202e)");  // Right to left.
  EXPECT_EQ(terminal_text("温度 °C שלום 🙂"), "温度 °C שלום 🙂");
}

TEST(TerminalText, ReplacesBytesThatAreNotUtf8) {
  EXPECT_EQ(terminal_text("a\x9b-\xe6\xb8"), "a\uFFFD-\uFFFD");
}

TEST(CsvField, QuotesOnlyWhatNeedsIt) {
  EXPECT_EQ(csv_field("plain - text"), "plain - text");
  EXPECT_EQ(csv_field("a,\"b\"\nc"), "\"a,\"\"b\"\"\nc\"");
  EXPECT_EQ(csv_field("a;=1"), "\"a;=1\"");
  EXPECT_EQ(csv_field("\x1b[2J"), R"(\x1b[2J)");
}

TEST(CsvField, StartsNoFormula) {
  for (const std::string text : {"=1+1", "+1", "-1", "@SUM(A1)", "  =1"}) {
    EXPECT_EQ(csv_field(text), "'" + text);
  }
  EXPECT_EQ(csv_field("\t=1"), "\"'\t=1\"");
  EXPECT_EQ(csv_field("\r=1"), R"(\x0d=1)");
}

TEST(HtmlText, EndsNoElementOrAttribute) {
  EXPECT_EQ(html_text("<a b='c'>\"&\x01"), R"(&lt;a b=&#39;c&#39;&gt;&quot;&amp;\x01)");
}

}  // namespace
}  // namespace lpexplain
