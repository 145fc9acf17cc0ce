#pragma once

#include <span>
#include <vector>

#include "model/contrast/symptoms.hpp"
#include "model/scores.hpp"

namespace lpexplain {

/// A few rows that are far out in one of `columns`, and plain otherwise, cannot pay for a group.
/// But if they are left among unrelated rows, some sum or difference fits them all by chance. So
/// they get a group for their column and side, if that makes no more than `most`.
///
/// Only a clear group of which they are half is parted: among rows picked at random, a heavy tail
/// has strays too. Says whether `groups` changed.
bool set_strays_apart(Grouping& groups, const std::vector<bool>& are_clear,
                      const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                      std::size_t most);

}  // namespace lpexplain
