#include "table/digest.hpp"

#include <algorithm>
#include <limits>

#include "support/lists.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"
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

struct RowSample {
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

RowSample lowest_hashes(RowNumber rows, const std::vector<RowNumber>& outliers,
                        std::uint64_t seed) {
  // Hashes are uniform, so a limit a little above the expected one nearly always finds enough.
  std::vector<HashedRow> kept;
  double share = 1.03 * digest_sample / static_cast<double>(rows - std::ssize(outliers));
  for (bool all = false; !all && kept.size() <= digest_sample; share *= 2) {
    all = share >= 1;
    kept = rows_hashing_to(all ? no_bar.first : static_cast<std::uint32_t>(share * 0x1p32), rows,
                           outliers, seed);
  }
  RowSample sample;
  if (kept.size() > digest_sample) sample.bar = nth_of(kept, digest_sample);
  sample.rows.reserve(kept.size());
  for (const HashedRow& row : kept) {
    if (row < sample.bar) sample.rows.push_back(row.second);
  }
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
