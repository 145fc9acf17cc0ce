#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/contrast/contrast_table.hpp"
#include "model/contrast/limit.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// Something that a rule can test: a column, or a difference, sum, trend, product or ratio of two,
/// or one of the usual relations.
struct Term {
  Predicate shape;   ///< Its columns and form, with no test yet.
  double price = 0;  ///< In nats, to name it among all that could have been tried.
  /// Unless empty, rules may list values, and this is the one in each bin. Else empty there.
  std::vector<std::string> values;
  bool ordered = true;  ///< Rules may set limits.
  /// Its few numbers lie well apart, as doses or set points do, and so may be amounts too.
  bool is_setting = false;
};

/// Of a term that is a whole test, such as that two categories differ.
inline constexpr std::size_t passing_bin = 1;

/// In nats, to name two columns and a form.
inline double price_of_pair(const ContrastTable& table) {
  return 2 * std::log(static_cast<double>(table.columns().size())) + std::log(4);
}

/// Some terms x bins: how many rows of each kind lie there.
struct BinnedRows {
  Matrix<std::int32_t> members, ordinary;
};

/// The terms that a search has asked for, with every row's bin in each, on the back end. A term's
/// cuts are values of the outliers, so that its bins are finest where those lie.
class Terms {
 public:
  /// Both must outlive this.
  Terms(const Engine& engine, const ContrastTable& table);

  [[nodiscard]] const Term& operator[](std::int32_t term) const { return terms_[term]; }

  // These bin the terms that are new. Past a fixed number of each kind, they leave new ones out.

  Indices of_columns(std::span<const ColumnNumber> columns);
  /// The forms that make sense for each pair of numeric columns.
  Indices of_pairs(std::span<const ColumnPair> pairs);
  /// Those of the usual relations that lie within `columns`.
  [[nodiscard]] Indices of_relations(std::span<const ColumnNumber> columns) const;

  /// Whether `column` has a term, and is neither a category nor a few codes.
  [[nodiscard]] bool is_amount(ColumnNumber column) const {
    const Indices& own = by_column_.at(column);
    return !own.empty() && terms_[own[0]].values.empty();
  }

  [[nodiscard]] bool is_setting(ColumnNumber column) const {
    const Indices& own = by_column_.at(column);
    return !own.empty() && terms_[own[0]].is_setting;
  }

  /// The counts of each of `lists`, with one wait for all.
  [[nodiscard]] std::vector<BinnedRows> count(const Indices& terms,
                                              std::span<const RowLists* const> lists) const;

  /// The one of `others` that follows `column` most closely among the ordinary rows, if any
  /// does at all.
  [[nodiscard]] std::optional<ColumnNumber> closest_to(ColumnNumber column,
                                                       std::span<const ColumnNumber> others);

 private:
  [[nodiscard]] std::vector<Term> forms_of(ColumnPair pair) const;
  /// Gives their numbers.
  Indices add(std::vector<Term> terms);
  /// It does not wait. `terms` is a list on the back end.
  [[nodiscard]] DeviceMatrix<std::int32_t> start_counting(View<const std::int32_t> terms,
                                                          const Indices& rows) const;

  const Engine& engine_;
  const ContrastTable& table_;
  std::vector<Term> terms_;
  Indices relations_;
  std::size_t pair_terms_ = 0;
  std::map<ColumnNumber, Indices> by_column_;
  std::map<ColumnPair, Indices> by_pair_;
  std::map<ColumnPair, double>
      explained_;  ///< The share of either's variance that the other explains.
  DeviceMatrix<std::uint8_t> bins_;
  /// Of all ordinary rows. Empty for a GPU, which counts them again sooner than it answers a call.
  Matrix<std::int32_t> ordinary_counts_;
};

}  // namespace lpexplain
