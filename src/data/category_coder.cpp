#include "data/category_coder.hpp"

#include <utility>

#include "base/lists.hpp"

namespace lpexplain {

CategoryCells CategoryCoder::finish() && {
  const std::vector<std::string_view> values = values_.tokens();
  return {{values.begin(), values.end()}, std::move(codes_)};
}

std::vector<ColumnNumber> detail_columns(const TableInfo& info) {
  return count_from<ColumnNumber>(
      info.features.size(), info.described_number() + (info.described_column.empty() ? 0 : 1));
}

RowDetails make_details(const TableInfo& info, std::vector<RowLabel> labels,
                        std::vector<CategoryCoder> coders) {
  RowDetails details{std::move(labels)};
  for (std::size_t k = 0; k < info.categories.size(); ++k)
    details.categories.push_back(std::move(coders[k]).finish());
  if (!info.described_column.empty()) details.described = std::move(coders.back()).finish();
  return details;
}

}  // namespace lpexplain
