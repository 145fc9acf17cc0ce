#pragma once

#include <vector>

#include "model/contrast/conditions.hpp"
#include "model/contrast/symptoms.hpp"

namespace lpexplain {

/// Evidence that some outliers are odd in some columns taken together: they pass a clause, crowd in
/// a plot, or lie far out in a block.
struct Combination {
  std::vector<ColumnNumber> columns;  ///< Ascending.
  std::vector<float> strengths;       ///< For each outlier, in nats. 0 for most.
  std::vector<Condition> conditions;  ///< Of its clause, if it is one.
};

/// The strength of what is just beyond chance.
inline constexpr float plain_strength = 2;

/// For each outlier: whether neither one of `known` nor a single column speaks plainly of it.
std::vector<bool> find_unexplained(const Symptoms& symptoms, std::span<const Combination> known);

/// In nats: how much rarer it is for an ordinary row to lie where `members` do in all of `columns`,
/// which the share `together` of them does, than to lie as far out in any one of them.
float beyond_single_columns(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                            const Indices& members, float together);

}  // namespace lpexplain
