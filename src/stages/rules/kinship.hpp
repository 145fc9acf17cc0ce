#pragma once

// The ways in which the groups' rules show that two groups are one.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "stages/rules/causes.hpp"

namespace lpexplain {

class Kinship {
 public:
  /// All must outlive this.
  Kinship(std::span<const JudgedGroup> groups, const ContrastTable& table,
          const Symptoms& symptoms);

  /// Whether `one` is more of `other`: it passes that rule too, and the same columns set both
  /// apart, in the same way and about as far.
  [[nodiscard]] bool is_variant(std::size_t one, std::size_t other) const;

  /// If `group` is merely where two other groups' causes meet, the one that it joins.
  [[nodiscard]] std::optional<std::size_t> overlap_of(std::size_t group) const;

  /// Whether an exact law of `other` holds for `one` too, which shows no sign beyond that group's.
  [[nodiscard]] bool obeys_law_of(std::size_t one, std::size_t other) const;

 private:
  [[nodiscard]] bool is_proven(std::size_t group) const;
  [[nodiscard]] bool holds_for(std::span<const Clause> clauses, const Indices& members) const;
  /// Those of the conditions that hold for `members`. Of several clauses, all or none.
  [[nodiscard]] std::vector<ColumnNumber> columns_that_hold(const RowFilter& clauses,
                                                            const Indices& members) const;
  /// The share of outliers among the sampled rows that pass `clauses`, and not `but_for`.
  [[nodiscard]] double rate_under(const RowFilter& clauses, const RowFilter& but_for = {}) const;

  std::span<const JudgedGroup> groups_;
  const ContrastTable& table_;
  const Symptoms& symptoms_;
};

}  // namespace lpexplain
