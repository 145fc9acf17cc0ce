#include "io/outliers/label_scores.hpp"

#include <algorithm>
#include <cmath>

#include "data/column_names.hpp"

namespace lpexplain::io {
namespace {

bool a_threshold_gives(const std::vector<RowNumber>& outliers, const TableReader& reader,
                       std::size_t column, const Context& context) {
  struct Span {
    double low = HUGE_VAL, high = -HUGE_VAL;
  } marked, others;
  auto next = outliers.begin();
  reader.scan(context, {{{column}}}, [&](const Batch& batch) {
    RowNumber row = batch.first_row;
    for (const double value : batch.columns[0]) {
      const bool is_outlier = next != outliers.end() && *next == row;
      Span& span = is_outlier ? marked : others;
      span = {std::min(span.low, value), std::max(span.high, value)};  // In this order, NaN loses.
      if (is_outlier) ++next;
      ++row;
    }
  });
  return marked.low >= others.high || marked.high <= others.low;
}

}  // namespace

bool scores_the_label(const TableReader& reader, std::size_t column, std::size_t label,
                      const std::vector<RowNumber>& outliers, const Context& context) {
  const std::string& name = reader.name(column);
  if (reader.profile(column).of(CellForm::number).count == 0) return false;
  if (names_score_of(name, reader.name(label))) return true;
  return names_bare_score(name) && names_label(reader.name(label)) && !outliers.empty() &&
         a_threshold_gives(outliers, reader, column, context);
}

}  // namespace lpexplain::io
