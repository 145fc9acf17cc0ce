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
/// They stay in a group whose other members have a cause and outnumber them. `have_causes` has an
/// entry for each group. Says whether `groups` changed.
bool set_strays_apart(Grouping& groups, const std::vector<bool>& have_causes,
                      const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                      std::size_t most);

}  // namespace lpexplain
