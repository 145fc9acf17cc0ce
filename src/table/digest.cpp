#include "table/digest.hpp"

#include <algorithm>
#include <limits>

#include "support/lists.hpp"
#include "support/random.hpp"

namespace lpexplain {
namespace {

using HashedRow = std::pair<std::uint32_t, RowNumber>;

constexpr HashedRow no_bar{std::numeric_limits<std::uint32_t>::max(),
                           std::numeric_limits<RowNumber>::max()};

/// Row r's hash is word r mod 4 of block r / 4.
RandomBlock row_hashes(std::uint64_t seed, RowNumber row) {
  return random_block(seed, Purpose::row_order, static_cast<std::uint64_t>(row / 4), 0);
}

struct RowSample {
  std::vector<RowNumber> rows;  ///< Ascending.
  HashedRow bar = no_bar;       ///< The rows are those below it.
};

RowSample lowest_hashes(RowNumber rows, const std::vector<RowNumber>& outliers,
                        std::uint64_t seed) {
  RowSample sample;
  std::vector<HashedRow> kept;
  kept.reserve(std::min<std::size_t>(rows, 2 * digest_sample));
  const auto trim = [&] {
    if (kept.size() <= digest_sample) return;
    sample.bar = nth_of(kept, digest_sample);
    std::erase_if(kept, [&](const HashedRow& row) { return row >= sample.bar; });
  };
  RandomBlock hashes{};
  auto next_outlier = outliers.begin();
  for (RowNumber row = 0; row < rows; ++row) {
    if (row % 4 == 0) hashes = row_hashes(seed, row);
    if (next_outlier != outliers.end() && *next_outlier == row) {
      ++next_outlier;
    } else if (const HashedRow hashed{hashes.v[row % 4], row}; hashed < sample.bar) {
      kept.push_back(hashed);
      if (kept.size() == 2 * digest_sample) trim();
    }
  }
  trim();
  sample.rows.reserve(kept.size());
  for (const HashedRow& row : kept) sample.rows.push_back(row.second);
  return sample;
}

}  // namespace

Digest make_digest(const Table& table, const std::vector<RowNumber>& outliers, std::uint64_t seed,
                   const Context& context) {
  const RowSample sample = lowest_hashes(table.info().rows, outliers, seed);
  std::vector<RowNumber> rows(outliers.size() + sample.rows.size());
  std::ranges::merge(outliers, sample.rows, rows.begin());

  Digest digest;
  std::vector<std::size_t> outlier_places, ordinary_places;
  ordinary_places.reserve(sample.rows.size());
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const RowNumber row = rows[place];
    const std::size_t outlier = outlier_places.size();
    if (outlier == outliers.size() || outliers[outlier] != row) {
      ordinary_places.push_back(place);
      continue;
    }
    outlier_places.push_back(place);
    if (HashedRow{row_hashes(seed, row).v[row % 4], row} < sample.bar) {
      digest.sampled_outliers.push_back(outlier);
    }
  }
  RandomStream random(seed, Purpose::row_shuffle, 0);
  for (std::size_t left = ordinary_places.size(); left > 1; --left) {
    random.draw(std::span(ordinary_places).first(left));
  }

  const Matrix<double> values = table.fetch(context, rows);
  digest.outliers = pick_rows(values, outlier_places);
  digest.ordinary = pick_rows(values, ordinary_places);
  for (const std::size_t place : ordinary_places) digest.ordinary_rows.push_back(rows[place]);
  digest.whole = sample.bar == no_bar;
  return digest;
}

}  // namespace lpexplain
