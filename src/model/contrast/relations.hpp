#pragma once

#include <vector>

#include "model/contrast/contrast_table.hpp"

namespace lpexplain {

/// What the ordinary rows keep to, and an outlier may break with no value that is odd in itself:
/// a total is the sum or the product of its parts, or two columns have the same value.
/// Each is a term for rules to test, with no limit yet.
std::vector<Predicate> usual_relations(const ContrastTable& table);

}  // namespace lpexplain
