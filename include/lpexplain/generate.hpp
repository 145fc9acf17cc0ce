#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/feature_pair.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// How a planted group differs from the ordinary rows in its pair of columns.
enum class Fault {
  marginal,  ///< About 4 standard deviations high in both columns.
  hidden,    ///< Ordinary in each column alone. Only the combination is not.
};

struct GenerateOptions {
  Fault kind = Fault::hidden;
  std::vector<std::size_t> sizes = {40, 40, 40, 40, 40};  ///< One for each group.
  std::size_t rows = 10'000;                              ///< Outliers included.
  std::size_t features = 16;                              ///< At least 2 for each group.
  std::uint64_t seed = 0;
};

/// A table, and the truth about it.
struct PlantedTable {
  Matrix<double> values;            ///< Rows x features. Explain it as `ArrayTable(values)`.
  Outliers outliers;                ///< Ascending.
  std::vector<std::size_t> groups;  ///< For each outlier, a position in `pairs`.
  std::vector<FeaturePair> pairs;   ///< For each group, the columns in which it is odd.
};

/// Makes a table for tests and benchmarks. Its columns are shuffled pairs that form a line, a
/// curve, two blobs or a ring, each column on a scale of its own. Each group breaks one pair.
///
/// Throws InputError if the groups do not fit the rows or the features.
PlantedTable generate(const GenerateOptions& options = {}, const Context& context = {});

}  // namespace lpexplain
