#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "io/table/reader.hpp"

namespace lpexplain::io {

/// --top K or --top P%.
class TopCount {
 public:
  /// Throws InputError if `option` is neither.
  explicit TopCount(std::string_view option);

  /// A share is rounded up.
  [[nodiscard]] RowNumber of(RowNumber rows) const;

 private:
  double amount_ = 0;
  bool is_percent_ = false;
};

/// The rows with the oddest scores, and all that tie with the last of them, so that the order of
/// the rows does not matter. A row without a score is ordinary.
Outliers top_scores(const TableReader& reader, std::size_t column, TopCount top, bool low_is_odd,
                    const Context& context, std::vector<Note>& notes);

}  // namespace lpexplain::io
