#include "data/column_profile.hpp"

#include <algorithm>

namespace lpexplain {

RowNumber ColumnProfile::rows() const {
  RowNumber sum = 0;
  for (const Tally& tally : forms) sum += tally.count;
  return sum;
}

CellForm ColumnProfile::main_form() const {
  return std::max({CellForm::number, CellForm::time, CellForm::date},
                  [&](CellForm a, CellForm b) { return of(a).count < of(b).count; });
}

Tally ColumnProfile::strays(CellForm form) const {
  Tally strays;
  for (const CellForm other : {CellForm::number, CellForm::time, CellForm::date, CellForm::word}) {
    if (other != form) strays.add(of(other));
  }
  return strays;
}

void ColumnProfile::add(const ColumnProfile& later, RowNumber first_row) {
  for (std::size_t k = 0; k < form_count; ++k) forms[k].add(later.forms[k], first_row);
  whole &= later.whole;
  rising &= later.rising && later.min() > max();
  low.add(later.low.value, later.low.count);
  low.add(later.low.next);
  high.add(later.high.value, later.high.count);
  high.add(later.high.next);
  words.add(later.words);
}

}  // namespace lpexplain
