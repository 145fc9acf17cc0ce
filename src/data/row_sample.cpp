#include "data/row_sample.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "lpexplain/error.hpp"
#include "runtime/random.hpp"
#include "view.hpp"

namespace lpexplain {
namespace {

using HashedRow = std::pair<std::uint32_t, RowNumber>;

constexpr HashedRow no_bar{std::numeric_limits<std::uint32_t>::max(),
                           std::numeric_limits<RowNumber>::max()};

/// Row r's hash is word r mod 4 of block r / 4.
RandomBlock row_hashes(std::uint64_t seed, RowNumber row) {
  return random_block(seed, Purpose::row_order, static_cast<std::uint64_t>(row / 4), 0);
}

struct LowestHashes {
  std::vector<RowNumber> rows;  ///< Ascending.
  HashedRow bar = no_bar;       ///< The rows are those below it.
};

/// The ordinary rows that hash to `limit` or less, ascending.
std::vector<HashedRow> rows_hashing_to(std::uint32_t limit, RowNumber rows,
                                       const std::vector<RowNumber>& outliers, std::uint64_t seed) {
  constexpr std::size_t block = 1 << 16;
  std::vector<std::vector<HashedRow>> found(divide_up(rows, block));
  parallel_blocks(rows, block, [&](RowNumber begin, RowNumber end) {
    std::vector<HashedRow>& kept = found[begin / block];
    auto outlier = std::ranges::lower_bound(outliers, begin);
    RandomBlock hashes{};
    for (RowNumber row = begin; row < end; ++row) {
      if (row % 4 == 0) hashes = row_hashes(seed, row);
      if (outlier != outliers.end() && *outlier == row) {
        ++outlier;
      } else if (hashes.v[row % 4] <= limit) {
        kept.emplace_back(hashes.v[row % 4], row);
      }
    }
  });
  for (std::size_t k = 1; k < found.size(); ++k)
    found[0].insert(found[0].end(), found[k].begin(), found[k].end());
  return std::move(found.at(0));
}

LowestHashes lowest_hashes(RowNumber rows, const std::vector<RowNumber>& outliers,
                           std::uint64_t seed, std::size_t most) {
  // Hashes are uniform, so a limit a little above the expected one nearly always finds enough.
  std::vector<HashedRow> kept;
  double share =
      1.04 * static_cast<double>(most) / static_cast<double>(rows - std::ssize(outliers));
  for (bool all = false; !all && kept.size() <= most; share *= 2) {
    all = share >= 1;
    kept = rows_hashing_to(all ? no_bar.first : static_cast<std::uint32_t>(share * 0x1p32), rows,
                           outliers, seed);
  }
  LowestHashes lowest;
  if (kept.size() > most) lowest.bar = nth_of(kept, most);
  lowest.rows.reserve(kept.size());
  for (const HashedRow& row : kept) {
    if (row < lowest.bar) lowest.rows.push_back(row.second);
  }
  return lowest;
}

void copy_rows(const Matrix<double>& from, const std::vector<std::size_t>& rows,
               Matrix<double>& to) {
  constexpr std::size_t cells_per_task = 1 << 16;
  const std::size_t block = cells_per_task / (to.columns() + 1) + 1;
  parallel_blocks(rows.size(), block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k)
      std::ranges::copy(from.row(rows[k]), to.row(k).begin());
  });
}

}  // namespace

std::vector<RowNumber> checked_rows(const Outliers& outliers, RowNumber table_rows) {
  std::vector<RowNumber> rows = sorted_distinct(outliers.rows);
  if (table_rows == 0) throw InputError("the table has no rows");
  if (!rows.empty() && (rows.front() < 0 || rows.back() >= table_rows)) {
    throw InputError(fmt::format("there is no row {}: the table's rows are 0 to {}",
                                 rows.front() < 0 ? rows.front() : rows.back(), table_rows - 1));
  }
  if (std::ssize(rows) == table_rows) {
    throw InputError(
        fmt::format("all {} rows are outliers (chosen by {}), so there are no ordinary rows to "
                    "compare them with",
                    table_rows, outliers.rule));
  }
  return rows;
}

CategoryCells pick_cells(const CategoryCells& cells, std::span<const std::size_t> positions) {
  CategoryCells picked;
  picked.codes.reserve(positions.size());
  Indices codes(cells.values.size(), CategoryCells::missing);
  for (const std::size_t position : positions) {
    const std::int32_t old = cells.codes[position];
    if (old != CategoryCells::missing && codes[old] == CategoryCells::missing) {
      codes[old] = static_cast<std::int32_t>(picked.values.size());
      picked.values.push_back(cells.values[old]);
    }
    picked.codes.push_back(old == CategoryCells::missing ? old : codes[old]);
  }
  return picked;
}

RowDetails add_details(const Table& table, const std::vector<RowNumber>& outliers,
                       RowSample& sample, const Context& context) {
  if (table.info().categories.empty()) return table.details(context, outliers);
  const std::vector<std::size_t>& positions = sample.places;
  std::vector<RowNumber> rows(positions.size());
  for (std::size_t k = 0; k < rows.size(); ++k)
    rows[positions[k]] =
        k < outliers.size() ? outliers[k] : sample.ordinary_rows[k - outliers.size()];
  RowDetails all = table.details(context, rows);

  const std::span<const std::size_t> own = std::span(positions).first(outliers.size());
  RowDetails details;
  for (const std::size_t position : own) details.labels.push_back(std::move(all.labels[position]));
  for (const CategoryCells& cells : all.categories) {
    sample.categories.push_back(pick_cells(cells, positions));
    details.categories.push_back(pick_cells(cells, own));
  }
  if (!all.described.codes.empty()) details.described = pick_cells(all.described, own);
  return details;
}

RowSample sample_rows(const Table& table, const std::vector<RowNumber>& outliers,
                      std::uint64_t seed, const Context& context, std::size_t most) {
  std::vector<RowNumber> not_ordinary;
  std::ranges::set_union(outliers, table.info().empty_rows, std::back_inserter(not_ordinary));
  const LowestHashes lowest = lowest_hashes(table.info().rows, not_ordinary, seed, most);
  std::vector<RowNumber> rows(outliers.size() + lowest.rows.size());
  std::ranges::merge(outliers, lowest.rows, rows.begin());

  RowSample sample;
  std::vector<std::size_t> outlier_places, ordinary_places;
  ordinary_places.reserve(lowest.rows.size());
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const RowNumber row = rows[place];
    const std::size_t outlier = outlier_places.size();
    if (outlier == outliers.size() || outliers[outlier] != row) {
      ordinary_places.push_back(place);
      continue;
    }
    outlier_places.push_back(place);
    if (HashedRow{row_hashes(seed, row).v[row % 4], row} < lowest.bar) {
      sample.sampled_outliers.push_back(outlier);
    }
  }
  RandomStream random(seed, Purpose::row_shuffle, 0);
  for (std::size_t left = ordinary_places.size(); left > 1; --left) {
    random.draw(std::span(ordinary_places).first(left));
  }

  // Clearing a wide sample's memory takes longer than filling it, so another thread does that.
  const std::size_t features = table.info().features.size();
  tbb::task_group clearing;
  clearing.run([&] {
    sample.outliers = {outlier_places.size(), features};
    sample.ordinary = {ordinary_places.size(), features};
  });
  const Matrix<double> values = table.fetch(context, rows);
  clearing.wait();
  copy_rows(values, outlier_places, sample.outliers);
  copy_rows(values, ordinary_places, sample.ordinary);
  for (const std::size_t place : ordinary_places) sample.ordinary_rows.push_back(rows[place]);
  sample.places = std::move(outlier_places);
  sample.places.insert(sample.places.end(), ordinary_places.begin(), ordinary_places.end());
  sample.whole = lowest.bar == no_bar;
  return sample;
}

}  // namespace lpexplain
