#include <gmock/gmock.h>

#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/browser.hpp"
#include "report/sample.hpp"

namespace lpexplain::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

void expect_folded_layout(Browser& browser) {
  EXPECT_THAT(browser.text("header"), HasSubstr("38 outliers among 3,038 rows"));
  EXPECT_THAT(browser.text("header"), HasSubstr("site (text)"));
  EXPECT_EQ(browser.count_visible("#groups figure"), 2);
  EXPECT_THAT(browser.text("header"), HasSubstr("Nothing in these columns explains 3 of the 38"));
  EXPECT_THAT(browser.text("#group-1 > figure"), HasSubstr("share of rows"));
  EXPECT_EQ(browser.count_visible("#group-2 .more"), 0);  // Its one plot is its cause's picture.
  EXPECT_THAT(browser.text("#group-1 figcaption"), StartsWith("1 of the group's 30 rows cannot"));
  EXPECT_EQ(browser.text("#unclear summary"), "3 rows with no cause in common");
  browser.click("#group-1 .more summary");
  EXPECT_EQ(browser.count_visible("#groups figure"), 4);
}

void expect_sorting_and_paging(Browser& browser) {
  const std::string first_cell = "#outliers tbody td";
  browser.click("#outliers th button");
  EXPECT_EQ(browser.text(first_cell), "3000");
  browser.click("#next");
  EXPECT_EQ(browser.text(first_cell), "3010");
  browser.click("#outliers th button");
  EXPECT_EQ(browser.text(first_cell), "3037");
  browser.click("#group-2 [data-list]");
  EXPECT_EQ(browser.text("#count"), "1 to 5 of 5");
  browser.click("#group-1 [data-list]");
}

void expect_choosing_a_row(Browser& browser, const Explanation& explanation) {
  browser.type("#search", "p-3001");
  EXPECT_EQ(browser.count_visible("#outliers tbody tr"), 1);
  browser.click("#outliers tbody td");
  EXPECT_EQ(browser.text("#detail-name"), "Row 3001 (serial P-3001)");
  EXPECT_THAT(browser.text("#detail-verdict"), StartsWith("Group 1, 2023-11-14 23:13:20. Clear"));
  EXPECT_EQ(browser.text("#detail-reason"), explanation.outliers[1].reason.text);
  EXPECT_THAT(browser.text("#detail-values tbody tr"), StartsWith("heat7.5 ▲"));
  EXPECT_THAT(browser.text("#detail-plot"),
              testing::AllOf(HasSubstr("flow"), HasSubstr("row 3001")));
  EXPECT_EQ(browser.count_visible("#groups .mark"), 4);
  EXPECT_EQ(browser.count_visible("#timeline .mark"), 1);

  // The script's mark lies on the dot that the library drew.
  EXPECT_LT(browser.evaluate(R"((() => {
    const mark = document.querySelector("#group-1 [data-plot] .mark").transform.baseVal[0].matrix;
    const dot = document.querySelectorAll("#group-1 g.members circle")[1];
    return Math.hypot(mark.e - dot.cx.baseVal.value, mark.f - dot.cy.baseVal.value);
  })())"),
            1.5);
}

void expect_a_typical_row_in_its_groups_picture(Browser& browser) {
  browser.click("#group-1 [data-choose]");
  EXPECT_THAT(browser.text("#detail-plot"), HasSubstr("share of rows"));
  EXPECT_EQ(browser.evaluate(R"((() => {
    const mark = document.querySelector("#detail-plot .mark path").getPointAtLength(0);
    const bars = document.querySelector("#detail-plot .bins.own");
    return [-2, 2].some((aside) => bars.isPointInFill(new DOMPoint(mark.x + aside, 380)));
  })())"),
            true);
}

void expect_pointing(Browser& browser) {
  browser.hover("#group-1 g.members circle:last-child");
  EXPECT_THAT(browser.text("#tip"), StartsWith("Row 3028 (serial P-3028), Group 1"));
  browser.click("#group-1 g.members circle:last-child");
  EXPECT_THAT(browser.text("#detail-name"), StartsWith("Row 3028"));
}

void expect_switching_lambda(Browser& browser) {
  EXPECT_EQ(browser.count_visible(".heat tr"), 0);
  browser.click("#method summary");
  EXPECT_EQ(browser.count_visible(".heat tr"), 4);
  browser.click("#lambda label");
  EXPECT_EQ(browser.count_visible("[data-lambda='default']"), 0);
  EXPECT_EQ(browser.count_visible(".heat tr"), 2);
  EXPECT_EQ(browser.count_visible("#method [data-plot$='-0-2'] .mark"), 3);
}

TEST(Page, WorksOfflineFromTopToBottom) {
  SKIP_WITHOUT_BROWSER();
  const Explanation explanation = sample_explanation();
  Browser browser(to_html(explanation));
  expect_folded_layout(browser);
  expect_sorting_and_paging(browser);
  expect_choosing_a_row(browser, explanation);
  expect_a_typical_row_in_its_groups_picture(browser);
  expect_pointing(browser);
  expect_switching_lambda(browser);
  browser.click("#chosen button");
  EXPECT_EQ(browser.count_visible("#groups .mark"), 0);
  EXPECT_THAT(browser.complaints(), IsEmpty());

  // The watch on errors and requests does fire.
  browser.evaluate("void (new Image().src = 'absent.png')");
  EXPECT_THAT(browser.complaints(), Not(IsEmpty()));
}

TEST(Page, KeepsHostileAndLongNamesAsTextInANarrowWindow) {
  SKIP_WITHOUT_BROWSER();
  const std::string name = hostile + "{{{style}}}<!--<script>温度" + std::string(120, 'w');
  Explanation explanation = sample_explanation(name);
  explanation.outlier_rule = explanation.table.id_column = explanation.table.time_column = name;
  explanation.table.notes = {{Note::Level::warning, name}};
  for (Outlier& outlier : explanation.outliers) outlier.label.id = name;

  Browser browser(to_html(explanation, {.title = name}), 360);
  browser.type("#search", "3001");
  browser.click("#outliers tbody td");
  browser.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)");
  browser.click("#lambda label");
  EXPECT_EQ(browser.text("h1"), terminal_text(name));
  EXPECT_EQ(browser.text("#detail-plot .name title"), terminal_text(name));
  EXPECT_EQ(browser.evaluate("document.images.length + document.scripts.length"), 2);
  EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), 360);
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST(Page, ShowsRowsThatHaveOnlyCategories) {
  SKIP_WITHOUT_BROWSER();
  const std::string name = hostile + "{{{style}}}", value = hostile + " <!--";
  Browser browser(to_html(category_explanation(name, value)), 360);
  browser.click("#outliers tbody td");
  EXPECT_EQ(browser.text("#detail-values tbody tr"),
            terminal_text(name + value) + "in 10% of ordinary rows");
  EXPECT_EQ(browser.text("#detail-plot .name title"), terminal_text(name));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('[data-key=score]').length"), 0);
  EXPECT_EQ(browser.evaluate("document.images.length + document.scripts.length"), 2);
  EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), 360);
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST(Page, MarksNoRowInAPictureThatLeavesItOut) {
  SKIP_WITHOUT_BROWSER();
  HandMade made({"a", "b", "c"});
  made.add_ordinary(100, [&] { return HandRow{{made.normal(), made.normal(), made.normal()}}; });
  int count = 0;
  made.add_group({7, {}, {{from(0, 7), from(1, 7), from(2, 7)}}}, [&] {
    return HandRow{{8, 8, ++count == 6 ? 0.0 : 8.0}};
  });
  Browser browser(to_html(made.explain()));
  EXPECT_THAT(browser.text("#group-1 .scope"),
              StartsWith("Only rows where c ≥ 7: 6 of the group's 7"));
  for (const int row : {5, 6, 7}) {
    browser.click(fmt::format("#outliers tbody tr:nth-child({}) td", row));
    EXPECT_EQ(browser.count_visible("#groups .mark"), row == 6 ? 0 : 1) << row;
  }
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST(Page, WithNoOutliersSaysSoAndHasNoScript) {
  const std::string html = to_html({.table = {.rows = 12}, .outlier_rule = "a label"});
  EXPECT_THAT(html, HasSubstr("No outliers among 12 rows"));
  EXPECT_THAT(html, Not(HasSubstr("<script")));
}

TEST(Page, TakesTheCallersWordsAndNeedsNoSelection) {
  Explanation explanation = sample_explanation();
  explanation.selection = {};
  explanation.alternatives = {};
  const std::string html = to_html(explanation, {"New rows", {"38 are odd."}, {"Overheating"}});
  EXPECT_THAT(html, testing::AllOf(HasSubstr("<h1>New rows"), HasSubstr("38 are odd."),
                                   HasSubstr("<h3>Overheating"), HasSubstr("<h3>Group 2"),
                                   Not(HasSubstr("id=\"method\""))));
}

TEST(Page, StaysUnderFiveMegabytesWithTenThousandOutliersInTwentyGroups) {
  constexpr std::size_t width = 40;
  std::vector<std::string> names;
  names.reserve(width);
  for (std::size_t k = 0; k < width; ++k) names.push_back(fmt::format("sensor_reading_{}", k));
  HandMade made(names, {"site", "customer"});
  const auto row = [&](std::size_t odd) {
    HandRow cells{std::vector<double>(width),
                  {"north", fmt::format("customer {:.0f}", made.uniform(0, 900))}};
    for (std::size_t k = 0; k < width; ++k)
      cells.numbers[k] = made.uniform(0, 1) + (k / 2 == odd ? 1 : 0);
    return cells;
  };
  made.add_ordinary(4000, [&] { return row(width); });
  for (std::size_t k = 0; k < 20; ++k) {
    HandGroup group{500,
                    {{2 * k, 2 * k + 1}},
                    {{from(2 * k, 1), from(2 * k + 1, 1), one_of(width, {"north"})}}};
    for (std::size_t more = 0; more < 12; ++more) group.columns.push_back((2 * k + more) % width);
    made.add_group(group, [&] { return row(k); });
  }
  Explanation explanation = made.explain();
  for (Group& group : explanation.groups) {
    const std::size_t second = group.plots[0].features.second;
    for (const std::size_t first : {0, 2}) {
      if (second > 3) group.plots.push_back({{first, second}});
    }
  }
  for (Outlier& outlier : explanation.outliers) {
    outlier.label = {fmt::format("order-{:09}", outlier.row), outlier.row + 2, 1.7e9 + 1};
    const ColumnNumber column = 2 * outlier.group;
    const auto value = [&] { return made.uniform(1, 2); };
    outlier.reason.text = fmt::format(
        "both columns: {} is {:.3f}, above the usual 0 to 1; {} is {:.3f}, above the usual 0 to 1",
        names[column], value(), names[column + 1], value());
  }
  EXPECT_LT(to_html(explanation).size(), 5'000'000);
}

}  // namespace
}  // namespace lpexplain::test
