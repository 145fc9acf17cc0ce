#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <array>

#include "io/reading.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view orders =
    "order_id,site,paid,code,note,kg,outlier\n"
    "1,north,TRUE,101,left at the door,1.5,0\n"
    "2,NA,false,101.0,given to a neighbour,2.5,1\n"
    "3,south,True,007,nobody was at home,0.5,0\n"
    "4,north,,1.50,the bell is broken,3.5,0\n";

TEST(Categories, AreListedApartFromIdsAndFreeText) {
  const Reading reading = read_bytes(orders);
  EXPECT_EQ(reading.info.features, (Strings{"code", "kg"}));
  EXPECT_EQ(reading.info.categories, (Strings{"site", "paid"}));
  EXPECT_THAT(reading.skipped, ElementsAre("order_id: id", "note: text", "outlier: label"));
  EXPECT_THAT(reading.categories, ElementsAre(Strings{"north", "", "south", "north"},
                                              Strings{"True", "False", "True", ""}));
}

TEST(Categories, NumbersAreOneValueHoweverSpelledButKeepTheirZeros) {
  const Reading reading = read_bytes(orders, {.columns = {.categories = {"code"}}});
  EXPECT_EQ(reading.info.features, Strings{"kg"});
  EXPECT_EQ(reading.categories.at(2), (Strings{"101", "101", "007", "1.5"}));
  EXPECT_EQ(read_bytes("@relation r\n@attribute v {3.1,3.10}\n@attribute a real\n@data\n"
                       "3.1,1\n3.10,2\n")
                .categories.at(0),
            (Strings{"3.1", "3.10"}));
}

TEST(Categories, VersionsKeepTheirZeros) {
  EXPECT_EQ(read_bytes("app_version,kg\n2.1,1\n2.10,2\n3.0,3\n",
                       {.columns = {.categories = {"app_version"}}})
                .categories.at(0),
            (Strings{"2.1", "2.10", "3"}));
}

TEST(Categories, ANoBreakSpaceIsASpace) {
  EXPECT_EQ(read_bytes("site,kg\nNew\u00A0York\u00A0City,1.5\nNew York City\u00A0,0.5\n")
                .categories.at(0),
            Strings(2, "New York City"));
  EXPECT_THAT(read_bytes("note,kg\nat\u00A0the\u00A0door,1.5\nnot\u00A0at\u00A0home,0.5\n").skipped,
              ElementsAre("note: text"));
}

TEST(Categories, OptionsChooseThem) {
  const auto categories = [](const ColumnOptions& columns) {
    return read_bytes(orders, {.columns = columns}).info.categories;
  };
  EXPECT_EQ(categories({.ignore = {"site"}}), Strings{"paid"});
  EXPECT_EQ(categories({.features = {"kg", "paid"}}), Strings{"paid"});
  EXPECT_EQ(categories({.features = {"kg"}, .categories = {"note"}}), Strings{"note"});
  EXPECT_EQ(categories({.id = "site"}), Strings{"paid"});
  EXPECT_EQ(categories(ColumnOptions::of_model({"kg"}, {"code", "gone"})), Strings{"code"});
  EXPECT_EQ(read_bytes(orders, {.columns = {.categories = {"order_id"}}}).info.id_column, "");
  EXPECT_THAT(refusal(orders, {.columns = {.numbers = {"site"}}}), HasSubstr("no numbers"));
  EXPECT_THAT(refusal(orders, {.columns = {.categories = {"paid"}}, .outliers = {.label = "paid"}}),
              HasSubstr("--category names \"paid\", which is the label"));
}

TEST(Categories, AModelsNumbersStayNumbersAmongManyWords) {
  const std::string text = "a\n1.5\n" + repeated("off\n", 9);
  const ReadOptions options{.format = {.header = true},
                            .columns = ColumnOptions::of_model({"a"}, {})};
  EXPECT_EQ(read_bytes(text, options).columns.at(0).front(), 1.5);
}

TEST(Categories, TheDescribedColumnIsReadEvenIfItIsNotInUse) {
  const auto expect = [](const ColumnOptions& columns, const Strings& in_use,
                         const Strings& cells) {
    const Reading reading = read_bytes(orders, {.columns = columns});
    EXPECT_EQ(reading.info.described_column, columns.describe);
    EXPECT_EQ(reading.info.categories, in_use);
    EXPECT_EQ(reading.described, cells);
    EXPECT_THAT(reading.info.features, testing::Not(testing::Contains(columns.describe)));
    EXPECT_EQ(reading.outliers.value().rows, std::vector<RowNumber>{1});
  };
  const Strings codes{"101", "101", "007", "1.5"};
  expect({.describe = "code"}, {"site", "paid", "code"}, codes);
  expect({.ignore = {"code"}, .describe = "code"}, {"site", "paid"}, codes);
  expect({.features = {"kg"}, .describe = "code"}, {}, codes);
  expect({.describe = "outlier"}, {"site", "paid"}, {"0", "1", "0", "0"});
  expect({.describe = "order_id"}, {"site", "paid"}, {"1", "2", "3", "4"});
  EXPECT_EQ(read_bytes(orders, {.columns = {.describe = "order_id"}}).info.id_column, "order_id");
  const Strings notes{"left at the door", "given to a neighbour", "nobody was at home",
                      "the bell is broken"};
  expect({.describe = "note"}, {"site", "paid"}, notes);
  expect({.categories = {"note"}, .describe = "note"}, {"site", "paid", "note"}, notes);
}

TEST(Categories, WordsThatMerelyDifferDoNotNameTheRows) {
  std::string text = "mail,kg\n";
  for (int row = 0; row < 30; ++row) text += fmt::format("p{}@example.org,{}.5\n", row, row % 7);
  const Reading reading = read_bytes(text);
  EXPECT_THAT(reading.skipped, ElementsAre("mail: id"));
  EXPECT_EQ(reading.info.id_column, "");
}

TEST(Categories, ScansCountsAndDetailsAgreeAtAnyThreadCount) {
  std::string text = "site,kg\n";
  for (int row = 0; row < 60'000; ++row) text += fmt::format("s{},{}.5\n", row % 3000, row % 7);
  const TempFolder folder;
  const Dataset data = read_table(folder.write("a", text));

  const std::array<RowNumber, 4> rows{7, 20'001, 30'007, 59'999};
  for (const int threads : {1, 5}) {
    EXPECT_THAT(data.table->details({.threads = threads}, rows).categories,
                ElementsAre(CategoryCells{{"s7", "s2001", "s2999"}, {0, 1, 0, 2}}));
  }
  RowNumber right = 0;
  data.table->scan({}, std::array<ColumnNumber, 2>{1, 0}, [&](const Batch& batch) {
    for (std::size_t k = 0; k < batch.rows; ++k) {
      const RowNumber row = batch.first_row + static_cast<RowNumber>(k);
      right += batch.categories[0].text(k) == fmt::format("s{}", row % 3000) &&
               batch.columns[0][k] == static_cast<double>(row % 7) + 0.5;
    }
  });
  EXPECT_EQ(right, 60'000);
  const RowFilter two_sites{{{.column = 1, .test = Predicate::Test::in, .values = {"s1", "s9"}}}};
  EXPECT_THAT(data.table->count({}, {&two_sites, 1}), ElementsAre(40));
}

std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST(Categories, AMillionValuesAreNeverInMemoryAtOnce) {
  constexpr int values = 1'000'000;
  std::string text = "kg,customer\n";
  for (int row = 0; row < 2 * values; ++row)
    text += fmt::format("1,customer-{:020}\n", row % values);
  const TempFolder folder;
  const Context context{.threads = 2};
  const Dataset data = read_table(folder.write("a", text), {}, context);
  ASSERT_EQ(data.table->info().categories, Strings{"customer"});

  const std::size_t before = heap_bytes();
  std::size_t most = before, seen = 0;
  data.table->scan(context, std::array<ColumnNumber, 1>{1}, [&](const Batch& batch) {
    most = std::max(most, heap_bytes());
    seen += batch.categories[0].values.size();
  });
  EXPECT_EQ(seen, 2 * values);
  // The values alone have 29 bytes each.
  EXPECT_LT(most - before, 29 * values);
  EXPECT_EQ(
      data.table->details(context, std::array<RowNumber, 2>{3, values + 3}).categories[0].codes,
      (std::vector{0, 0}));
}

}  // namespace
}  // namespace lpexplain::test
