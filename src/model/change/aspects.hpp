// The ways in which a column can change. Each gives every row a score, whose mean is tested.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lpexplain/change.hpp"
#include "model/change/ordered_rows.hpp"
#include "model/change/sides.hpp"

namespace lpexplain {

struct Aspect {
  ColumnChange change;  ///< Without its values, text and verdict.
  MeanShift difference;
  double tries = 1;  ///< It is the best of so many, in its column.
};

/// For a number: its level, which is always first, its spread and its tails. For a category: the
/// value whose share changed the most. For both, any missing values.
std::vector<Aspect> aspects_of(const OrderedRows& rows, const Sides& sides, ColumnNumber column);

/// For a number that holds codes: the one whose share changed the most.
std::optional<Aspect> code_aspect(const OrderedRows& rows, const Sides& sides, ColumnNumber column);

/// The cells of a category, or the codes of a number as such. Other numbers have no values.
CategoryCells cells_of(const OrderedRows& rows, ColumnNumber column);

/// The aspect that `scores` test. It sets the direction of `change`.
Aspect tested_aspect(ColumnChange change, const ScoreSums& scores);

/// Whether an aspect's difference is beyond chance, in a table of so many columns.
bool is_clear(const Aspect& aspect, std::size_t columns);

/// The largest of those that are clear, or else the first. A change in level drags the others
/// along, so it wins a near tie.
const Aspect& leading_aspect(std::span<const Aspect> aspects, std::size_t columns);

/// From 0 to 1. Ties share their rank, and NaN stays.
std::vector<double> ranks_of(std::span<const double> values);

/// Ranks with a mean of 0 and a variance of 1 on each side.
std::vector<double> standard_ranks(std::span<const double> values, const Sides& sides);

inline bool is_share(Measure measure) {
  return measure >= Measure::share_above && measure <= Measure::share_missing;
}

/// Whether two changes are one relation, as each of its columns has it.
inline bool mirrors(const ColumnChange& one, const ColumnChange& other) {
  return one.measure == Measure::correlation && other.measure == Measure::correlation &&
         one.column == other.other && one.other == other.column;
}

/// The column of `change`; or for a share, 1 in the rows that count and 0 in the others.
std::vector<double> measured_values(const OrderedRows& rows, const ColumnChange& change);

/// Fills in the values before and after, and the text.
void measure_change(ColumnChange& change, const OrderedRows& rows, const Sides& sides,
                    const TableInfo& table);

/// These three take no NaN, and give NaN for no values.
double mean_value(std::span<const double> values);
double middle_value(std::vector<double> values);
/// From their median, on average.
double mean_distance(const std::vector<double>& values);

}  // namespace lpexplain
