#include <algorithm>

#include "base/lists.hpp"
#include "kernels/conformance.hpp"

namespace lpexplain {
namespace {

std::size_t plain_bin(float value, std::span<const float> cuts) {
  if (std::isnan(value)) return bins_of_a_term - 1;
  const auto passed =
      static_cast<std::size_t>(std::ranges::upper_bound(cuts, value) - cuts.begin());
  return 2 * passed - (passed > 0 && cuts[passed - 1] == value ? 1 : 0);
}

TEST_P(Conformance, BinsValuesBelowOnAndBetweenCuts) {
  // Cuts at whole numbers from -20: none, one, some, and as many as fit.
  const std::array<std::size_t, 5> cut_counts{0, 1, 32, 62, most_cuts};
  Matrix<float> cuts(cut_counts.size(), most_cuts, HUGE_VALF);
  for (std::size_t term = 0; term < cuts.rows(); ++term) {
    for (std::size_t k = 0; k < cut_counts[term]; ++k) cuts(term, k) = static_cast<float>(k) - 20;
  }
  cuts(2, 0) = -HUGE_VALF;
  cuts(2, 8) = cuts(2, 7);

  std::vector<float> probes{NAN, HUGE_VALF, -HUGE_VALF, -0.0F, 1e30F, -1e30F};
  for (const float cut : cuts.row(cuts.rows() - 1))
    probes.insert(probes.end(), {cut - 1e-5F, cut, cut + 1e-5F});

  // The last spans three runs of a GPU's warps.
  for (const std::size_t rows : {1, 3, 16, 31, 33, 300, 2051}) {
    Matrix<float> values(cuts.rows(), rows);
    for (std::size_t k = 0; k < values.cells().size(); ++k)
      values.cells()[k] = probes[k % probes.size()];

    // The terms on either side must stay as they are.
    const auto bins = poisoned<std::uint8_t>(cuts.rows() + 2, rows);
    backend().bin_terms({put(values), put(cuts), bins.slice_rows(1, cuts.rows())});
    expect_cells(bins.view(), 0, [&](std::size_t line, std::size_t row) {
      if (line == 0 || line > cuts.rows()) return 255.0;
      return static_cast<double>(plain_bin(values(line - 1, row), cuts.row(line - 1)));
    });
  }
}

TEST_P(Conformance, CountsTheBinsOfListedRowsAndTerms) {
  constexpr std::size_t terms = 6, rows = 701;
  Matrix<std::uint8_t> bins(terms, rows);
  for (std::uint8_t& bin : bins.cells())
    bin = static_cast<std::uint8_t>(random.below(bins_of_a_term));
  std::ranges::fill(bins.row(3), bins_of_a_term - 1);  // All rows contend for one count.
  const auto placed = put(bins);

  // Rows repeat too. A GPU cuts the longest list into slices, and the CPU shares out its terms.
  for (const std::size_t listed : {1, 31, 33, 300, 9001}) {
    for (const Indices& chosen : {Indices{3}, {5, 0, 5, 3}, {1, 1, 4, 3, 2, 0, 5, 3, 1}}) {
      const Matrix<std::int32_t> picks = random_indices(1, listed, rows);
      Matrix<std::int32_t> expected(chosen.size() + 1, bins_of_a_term);
      for (std::size_t k = 0; k < chosen.size(); ++k) {
        for (const std::int32_t row : picks.cells()) ++expected(k, bins(chosen[k], row));
      }
      std::ranges::fill(expected.row(chosen.size()), -1);

      const auto counts = poisoned<std::int32_t>(expected.rows(), bins_of_a_term);
      backend().count_bins(
          {placed, engine().upload(chosen).data, put(picks), counts.slice_rows(0, chosen.size())});
      expect_cells(counts.view(), 0, expected);
    }
  }
}

}  // namespace
}  // namespace lpexplain
