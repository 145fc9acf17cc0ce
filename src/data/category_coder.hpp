#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/vocabulary.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// Makes CategoryCells of cells that come one after another.
class CategoryCoder {
 public:
  /// An empty cell is missing.
  void add(std::string_view cell) {
    codes_.push_back(cell.empty() ? CategoryCells::missing
                                  : static_cast<std::int32_t>(values_.find_or_add(cell)));
  }

  [[nodiscard]] CategoryCells finish() &&;

 private:
  Vocabulary values_;
  std::vector<std::int32_t> codes_;
};

/// The columns of RowDetails: the categories, and then any described column.
std::vector<ColumnNumber> detail_columns(const TableInfo& info);

/// `coders` are for `detail_columns`.
RowDetails make_details(const TableInfo& info, std::vector<RowLabel> labels,
                        std::vector<CategoryCoder> coders);

}  // namespace lpexplain
