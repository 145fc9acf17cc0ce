#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/contrast/conditions.hpp"
#include "model/contrast/symptoms.hpp"

namespace lpexplain {

inline constexpr std::size_t most_conditions = 4;

/// A rule must save this many nats beyond its price, so that chance gives one in under 1 table
/// in 50.
inline constexpr double least_saving = 4;

/// Among many rows, a slight difference is beyond chance too. A reader cares from this factor on.
inline constexpr double least_lift = 1.5;

inline bool has_higher_odds(RowCounts rows, RowCounts others, double factor) {
  return static_cast<double>(rows.members * others.ordinary) >
         factor * static_cast<double>(rows.ordinary * others.members);
}

/// Whether members are so much commoner among the `matched` that they can be a rule's.
inline bool is_marked(RowCounts matched, RowCounts all) {
  constexpr double least_odds = 2.5;
  // Rows that are a large part of all cannot be far above them.
  return (2 * matched.ordinary <= all.ordinary || has_higher_odds(matched, all, least_lift)) &&
         has_higher_odds(matched, all - matched, least_odds);
}

struct FoundClause {
  std::vector<Condition> conditions;
  RowCounts passing;  ///< Of the rows that it was searched among.

  [[nodiscard]] Clause clause() const;
  [[nodiscard]] double price() const;
  [[nodiscard]] double words() const;
};

/// Searches for the conditions that tell some outliers from the ordinary rows.
class RuleSearch {
 public:
  /// All must outlive this.
  RuleSearch(const Engine& engine, const ContrastTable& table, const Symptoms& symptoms);

  [[nodiscard]] const ContrastTable& table() const { return table_; }
  [[nodiscard]] const Gain& gain() const { return gain_; }

  /// Some outliers, thinned if they are very many, against all ordinary rows.
  [[nodiscard]] RowLists against_ordinary(const Indices& members) const;

  /// The terms worth trying for `members`: those of `columns`, and of the pairs among the ones that
  /// set them apart most, or that `hints` names. Unlike the rest, it is for one thread at a time.
  Indices terms_for(const Indices& members, std::span<const ColumnNumber> columns,
                    std::span<const ColumnNumber> hints = {});

  /// The same, without pairs.
  Indices plain_terms_for(const Indices& members, std::span<const ColumnNumber> columns) {
    return terms_.of_columns(leading_columns(members, columns, {}));
  }

  [[nodiscard]] Indices without_pairs(Indices terms) const;

  /// A beam search for the best clause among `rows`, which no earlier clause matches. It has no
  /// conditions if none is worth its words. `start` is a clause to beat.
  [[nodiscard]] FoundClause best_clause(const RowLists& rows, const Contest& contest,
                                        const Indices& terms, std::span<const Condition> start = {},
                                        std::size_t longest = most_conditions) const;

  /// The best clause for `rows` by themselves, if it saves enough.
  [[nodiscard]] std::optional<FoundClause> clause_beyond_chance(
      const RowLists& rows, const Indices& terms, std::size_t longest = most_conditions) const;

  /// A clause's gain, less what it costs to state: its price, and a charge for each word and
  /// member. Among many rows any detail pays its price, and the charge keeps rules short.
  [[nodiscard]] static double worth(const Contest& contest, RowCounts passing, double price,
                                    double words);

 private:
  [[nodiscard]] std::vector<ColumnNumber> leading_columns(
      const Indices& members, std::span<const ColumnNumber> columns,
      std::span<const ColumnNumber> hints) const;
  /// How plainly the members lie apart in each column, for choosing between equals.
  [[nodiscard]] std::vector<float> strengths(const Indices& members) const;

  const ContrastTable& table_;
  const Symptoms& symptoms_;
  Terms terms_;
  Gain gain_;
};

}  // namespace lpexplain
