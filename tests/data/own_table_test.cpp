#include <gmock/gmock.h>

#include <array>

#include "lpexplain/table.hpp"

namespace lpexplain {
namespace {

using testing::ElementsAre;

/// Four rows in two batches, from a table that knows only `info` and `scan`.
class OwnTable final : public Table {
 public:
  explicit OwnTable(std::vector<std::string> categories)
      : info_{.rows = 4, .features = {"flow"}, .categories = std::move(categories)} {}

  [[nodiscard]] const TableInfo& info() const override { return info_; }

  void scan(const Context& /*context*/, std::span<const ColumnNumber> columns,
            const Visitor& visit) const override {
    ++scans;
    const std::array<double, 4> flows{1, 2, 3, 4};
    const std::array<CategoryCells, 2> sites{{{{"a", "b"}, {0, 1}}, {{"c"}, {-1, 0}}}};
    for (std::size_t half = 0; half < 2; ++half) {
      Batch batch{static_cast<RowNumber>(2 * half), 2};
      if (columns.front() == 0) batch.columns = {std::span(flows).subspan(2 * half, 2)};
      if (columns.back() == 1) batch.categories = std::span(sites).subspan(half, 1);
      visit(batch);
    }
  }

  mutable int scans = 0;

 private:
  TableInfo info_;
};

TEST(OwnTable, OneOfNumbersNeedsNoScanForItsDetails) {
  const OwnTable table({});
  const std::array<RowNumber, 2> rows{1, 2};
  EXPECT_EQ(table.details({}, rows).labels.size(), 2);
  EXPECT_EQ(table.scans, 0);
  EXPECT_THAT(table.fetch({}, rows).cells(), ElementsAre(2, 3));
}

TEST(OwnTable, ItsCategoriesGetOneDictionary) {
  const RowDetails details = OwnTable({"site"}).details({}, std::array<RowNumber, 3>{1, 2, 3});
  EXPECT_THAT(details.categories, ElementsAre(CategoryCells{{"b", "c"}, {0, -1, 1}}));
}

}  // namespace
}  // namespace lpexplain
