#pragma once

#include "lpexplain/reason.hpp"
#include "stages/rules/causes.hpp"

namespace lpexplain {

/// Words the causes of single rows. Threads may share it.
struct RowWriter {
  const TableInfo& table;
  const RowSample& sample;
  RowDescriber& describer;

  /// `passed` is the clause of its group's rule that the outlier passes, or null.
  [[nodiscard]] Cause cause_of(std::size_t outlier, const JudgedRow& row,
                               const Clause* passed) const;
};

}  // namespace lpexplain
