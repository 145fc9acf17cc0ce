#include <cmath>

#include "io/packing.hpp"
#include "io/reading.hpp"
#include "lpexplain/error.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

std::vector<Strings> all_cells(const Records& records, const Context& context = {}) {
  std::vector<Strings> rows;
  records.scan(context, [&](std::span<const RecordBatch> batches) {
    for (const RecordBatch& batch : batches) {
      EXPECT_EQ(batch.first_row, std::ssize(rows));
      for (std::size_t row = 0; row < batch.rows; ++row) {
        const auto cells = batch.cells.subspan(row * batch.columns, batch.columns);
        rows.emplace_back(cells.begin(), cells.end());
      }
    }
  });
  return rows;
}

TEST(Records, AHeaderOfWordsIsToldFromWordsThatRecur) {
  const TempFolder folder;
  const auto named = read_records(folder.write("a", "sky,play\nsun,yes\nrain,no\nsun,no\n"));
  EXPECT_EQ(named->info().columns, (Strings{"sky", "play"}));
  const auto bare = read_records(folder.write("b", "sun,yes\nrain,no\nsun,no\n"));
  EXPECT_EQ(all_cells(*bare),
            (std::vector<Strings>{{"sun", "yes"}, {"rain", "no"}, {"sun", "no"}}));
}

TEST(Records, NumbersAndMissingValuesAreTheTables) {
  const TempFolder folder;
  const auto records = read_records(folder.write("a", "a;b\n1,5;x\n2,5;y\n"), {.missing = {"-1"}});
  EXPECT_EQ(records->number(0, "1.234"), 1234);
  EXPECT_EQ(records->number(0, "06:30"), 6.5);
  for (const char* cell : {"x", "inf", "NA", "-1,0"})
    EXPECT_EQ(records->number(0, cell), std::nullopt) << cell;
  for (const char* cell : {"", "?", "-1.0"}) EXPECT_TRUE(records->is_missing(cell)) << cell;
  EXPECT_FALSE(records->is_missing("none"));
}

TEST(Records, TheBulkCallsAgreeWithTheSingleOnes) {
  const TempFolder folder;
  const auto records =
      read_records(folder.write("a", "a;b\n" + repeated("1,5;x\n-1;null\nNA;nu\n1e3;-1,0\n", 20)),
                   {.missing = {"-1"}});
  records->scan({}, [&](std::span<const RecordBatch> batches) {
    const RecordBatch& batch = batches.front();
    Numbers values(batch.rows);
    records->read_numbers(batch, std::vector<std::size_t>{0}, values.data());
    EXPECT_THAT(Numbers(values.end() - 4, values.end()),
                testing::ElementsAre(1.5, testing::IsNan(), testing::IsNan(), 1000));
    std::vector<std::string_view> cells(batch.cells.end() - 8, batch.cells.end());
    records->clear_missing(cells);
    EXPECT_THAT(cells, testing::ElementsAre("1,5", "x", "", "", "", "nu", "1e3", ""));
  });
}

/// The first and last numbers of the first column.
Numbers ends_of(const std::string& text, const FormatOptions& options = {}) {
  const TempFolder folder;
  const auto records = read_records(folder.write("a", text), options);
  Numbers values;
  records->scan({}, [&](std::span<const RecordBatch> batches) {
    for (const RecordBatch& batch : batches) {
      values.resize(values.size() + batch.rows);
      records->read_numbers(batch, std::vector<std::size_t>{0}, &values[batch.first_row]);
    }
  });
  return {values.front(), values.back()};
}

TEST(Records, CellsPastTheFirstBlockSettleTheDecimalMark) {
  const std::string filler = repeated("1234567890\t1234567890\n", 10'000);
  EXPECT_EQ(ends_of("a\tb\n1.234\t1\n" + filler + "2,5\t1\n"), (Numbers{1234, 2.5}));
  EXPECT_EQ(ends_of("a\tb\n1,234\t1\n" + filler + "2.500\t0,5\n"), (Numbers{1.234, 2500}));
  EXPECT_EQ(ends_of("a\tb\n1,234\t1\n" + filler + "2.5\t1\n"), (Numbers{1234, 2.5}));
}

TEST(Records, AMarkThatStaysInDoubtIsRefused) {
  const auto refused = [](const char* words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
  };
  const std::string open = "a\tb\n7\t1\n1,234\t2\n";
  EXPECT_THAT([&] { ends_of(open); }, refused("on line 3"));
  EXPECT_EQ(ends_of(open, {.decimal = ','}), (Numbers{7, 1.234}));

  const std::string mixed = "a\tb\n1.234\t1\n1.5\t1\n" +
                            repeated("1234567890\t1234567890\n", 10'000) +
                            repeated("2,5\t1\n", 20'000);
  EXPECT_THAT([&] { ends_of(mixed); }, refused("both decimal points and decimal commas"));
  EXPECT_EQ(ends_of(mixed, {.decimal = '.'}), (Numbers{1.234, 2.5}));
}

TEST(Records, AnArrayIsSpelledOut) {
  const TempFolder folder;
  const auto records = read_records(
      folder.write("a", make_npy("<f8", "(2, 2)", bytes_of<double>({0.1, 1e6, NAN, -2}))));
  EXPECT_EQ(all_cells(*records), (std::vector<Strings>{{"0.1", "1000000"}, {"", "-2"}}));
}

TEST(Records, ShortRowsAreToldOnce) {
  const TempFolder folder;
  const auto records = read_records(folder.write("a", "a,b\n1,2\n3\n4,5\n"));
  Strings notices;
  const Context context{.on_notice = [&](std::string_view text) { notices.emplace_back(text); }};
  EXPECT_EQ(all_cells(*records, context), all_cells(*records, context));
  EXPECT_THAT(notices, testing::ElementsAre(testing::HasSubstr("line 3")));
}

TEST(Records, PublicFilesKeepEveryRow) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(all_cells(*read_records(data_path("bayes/SMSSpamCollection"))).size(), 5574);
  EXPECT_EQ(all_cells(*read_records(data_path("bayes/agaricus-lepiota.data"))).size(), 8124);
  EXPECT_EQ(all_cells(*read_records(data_path("bayes/tennis.csv"))).size(), 14);
}

}  // namespace
}  // namespace lpexplain::test
