#include <expat.h>
#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/canvas.hpp"
#include "report/sample.hpp"

namespace lpexplain::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// An SVG file as a strict XML parser reads it.
struct ParsedSvg {
  using Element = std::map<std::string, std::string>;  ///< Attributes, and its name as "".

  explicit ParsedSvg(const std::string& svg) {
    XML_Parser parser = XML_ParserCreate(nullptr);
    XML_SetUserData(parser, this);
    XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** pairs) {
      Element& element = static_cast<ParsedSvg*>(self)->elements.emplace_back(Element{{"", name}});
      for (; *pairs != nullptr; pairs += 2) element[pairs[0]] = pairs[1];
    });
    XML_SetCharacterDataHandler(parser, [](void* self, const char* bytes, int size) {
      static_cast<ParsedSvg*>(self)->text.append(bytes, size);
    });
    EXPECT_EQ(XML_Parse(parser, svg.data(), static_cast<int>(svg.size()), 1), XML_STATUS_OK);
    XML_ParserFree(parser);
  }

  /// Of each element with that class.
  std::vector<std::string> attribute(const std::string& style, const std::string& name) {
    std::vector<std::string> values;
    for (Element& element : elements) {
      if (element["class"] == style) values.push_back(element[name]);
    }
    return values;
  }

  std::vector<Element> elements;
  std::string text;
};

TEST(SvgFiles, AreWellFormedAndNamedWithoutTheTablesText) {
  const std::vector<NamedFile> files = to_svg(sample_explanation(hostile));
  std::vector<std::string> names;
  for (const NamedFile& file : files) {
    names.push_back(file.name);
    for (ParsedSvg::Element& element : ParsedSvg(file.bytes).elements) {
      EXPECT_THAT(element[""],
                  testing::MatchesRegex("svg|title|style|rect|g|path|circle|text|tspan"));
    }
  }
  EXPECT_THAT(names, testing::ElementsAre("group-1-plot-1.svg", "group-1-plot-2.svg",
                                          "group-1-cause-1.svg", "group-2-plot-1.svg",
                                          "group-2-cause-1.svg", "group-3-plot-1.svg"));
  EXPECT_THAT(ParsedSvg(files[0].bytes).text, HasSubstr(terminal_text(hostile)));
}

TEST(SvgFiles, DrawTheThresholdBetweenTheGroupAndTheOrdinaryRows) {
  ParsedSvg plot(to_svg(sample_explanation())[0].bytes);
  EXPECT_THAT(plot.text, HasSubstr("≥ 7.2"));
  EXPECT_THAT(plot.text, HasSubstr("1 of the group's 30 rows cannot be drawn"));
  const int limit = std::stoi(plot.attribute("limit", "d").at(0).substr(1));
  const std::vector<std::string> members = plot.attribute("", "cx");
  EXPECT_EQ(std::ranges::count_if(
                members, [&](const auto& x) { return !x.empty() && std::stoi(x) >= limit; }),
            29);
  std::istringstream dots(plot.attribute("ordinary fine", "d").at(0).substr(1));
  for (std::string dot; std::getline(dots, dot, 'M');) EXPECT_LT(std::stoi(dot), limit);
}

TEST(SvgFiles, GiveAColumnOneRangeInAllPlots) {
  const std::vector<NamedFile> files = to_svg(sample_explanation());
  EXPECT_EQ(ParsedSvg(files[0].bytes).attribute("grid", "d").at(0),
            ParsedSvg(files[1].bytes).attribute("grid", "d").at(0));
}

TEST(SvgFiles, CountTheRowsThatOneDotHides) {
  HandMade made({"a", "b"});
  int count = 0;
  made.add_ordinary(11'488, [&] {
    return ++count % 2 == 0 ? HandRow{{0, 0}} : HandRow{{made.normal(), made.normal()}};
  });
  made.add_group({12, {{0, 1}}}, [] { return HandRow{{7, 7}}; });
  EXPECT_THAT(ParsedSvg(to_svg(made.explain())[0].bytes).text,
              testing::AllOf(HasSubstr("5,744 ordinary rows12 rows")));
}

TEST(SvgFiles, KeepLoneOrdinaryRowsThatTheSampleMissed) {
  HandMade made({"a", "b"});
  made.add_ordinary(60'000, [&] { return HandRow{{made.uniform(0, 1), made.uniform(0, 1)}}; });
  made.add_ordinary(1, [] { return HandRow{{2, 2}}; });
  made.add_ordinary(1, [] { return HandRow{{-40, 0.5}}; });
  made.add_group({3, {{0, 1}}}, [] { return HandRow{{3, 3}}; });
  const Explanation explanation = made.explain(5000);
  const SparseEdge edge = find_sparse_edge(explanation, made.table());
  EXPECT_THAT(edge.at({0, 1}), testing::Each(testing::Field(&EdgeRow::row, testing::Lt(60'002))));

  ParsedSvg plot(to_svg(explanation, edge)[0].bytes);
  EXPECT_THAT(plot.attribute("ordinary fine", "data-rows"),
              Contains(testing::EndsWith(" 60000 60001")));
  EXPECT_FALSE(plot.attribute("density", "d").empty());
}

TEST(SvgFiles, FindTheLoneOrdinaryRowsOfALawsOwnColumnsToo) {
  HandMade made({"a", "b", "c"});
  made.add_ordinary(9000, [&] { return HandRow{{0, made.uniform(0, 1), made.uniform(0, 1)}}; });
  made.add_ordinary(1, [] { return HandRow{{0, 2, 2}}; });
  made.add_group({3, {{0, 1}}, {{law(from(1, 8), Predicate::Term::product, 2)}}}, [] {
    return HandRow{{0, 3, 3}};
  });
  const Explanation explanation = made.explain(5000);
  ParsedSvg plot(to_svg(explanation, find_sparse_edge(explanation, made.table())).at(1).bytes);
  EXPECT_THAT(plot.text, HasSubstr("b × c ≥ 8"));
  EXPECT_THAT(plot.attribute("ordinary fine", "data-rows"), Contains(testing::EndsWith(" 9000")));
}

TEST(SvgFiles, KeepACategorysNameAndValuesAsText) {
  const std::vector<NamedFile> files = to_svg(category_explanation(hostile + "n", hostile + "v"));
  ASSERT_EQ(files.size(), 1);
  ParsedSvg bars(files[0].bytes);
  EXPECT_THAT(bars.text, testing::AllOf(HasSubstr(terminal_text(hostile + "n")),
                                        HasSubstr(terminal_text(hostile + "v")),
                                        HasSubstr("Only rows where shift is night")));
  EXPECT_EQ(bars.attribute("shade", "d").size(), 1);
  EXPECT_THAT(files[0].bytes, testing::Not(HasSubstr("<img")));
}

TEST(PlotText, IsShortenedAndWrappedBetweenCharacters) {
  EXPECT_EQ(shorten_text("軸受の温度センサー（摂氏）", 12), "軸受の…氏）");
  EXPECT_THAT(wrap_text("one two 温度温度温度", 8),
              testing::ElementsAre("one two ", "温度温度", "温度"));
}

}  // namespace
}  // namespace lpexplain::test
