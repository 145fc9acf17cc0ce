#include "bench/differences.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain {
namespace {

struct Gaps {
  double largest = 0;
  double relative = 0;  ///< Their sum, over the sum of the cells' sizes.
};

/// A cell that only one side has counts as a gap of 1.
Gaps gaps_between(const Matrix<float>& a, const Matrix<float>& b) {
  if (a.rows() != b.rows() || a.columns() != b.columns()) return {1, 1};
  Gaps gaps;
  double size = 1e-30;
  for (std::size_t k = 0; k < a.cells().size(); ++k) {
    const float x = a.cells()[k], y = b.cells()[k];
    if (std::isnan(x) && std::isnan(y)) continue;
    const double gap = std::isnan(x - y) ? 1 : std::abs(x - y);
    gaps.largest = std::max(gaps.largest, gap);
    gaps.relative += gap;
    size += std::isnan(x) ? 0 : std::abs(x);
  }
  gaps.relative /= size;
  return gaps;
}

template <class Part>
double share_differing(const Explanation& a, const Explanation& b, Part part) {
  double differing = 0;
  for (std::size_t k = 0; k < a.outliers.size(); ++k) {
    differing += a.outliers[k].*part == b.outliers[k].*part ? 0 : 1;
  }
  return differing / static_cast<double>(a.outliers.size());
}

}  // namespace

std::map<std::string, Difference> stage_differences(const Explanation& cpu,
                                                    const Explanation& gpu) {
  const StageArrays &a = cpu.arrays.value(), &b = gpu.arrays.value();
  const double incrimination_gap =
      std::abs(cpu.selection.incrimination.back() - gpu.selection.incrimination.back());
  // Past the scores, rounding can flip a near tie or a step of a walk, so the bounds are on the
  // whole.
  return {
      {"score", {"largest gap in X", gaps_between(a.scores, b.scores).largest, 1e-5}},
      {"rank",
       {"share with another best pair", share_differing(cpu, gpu, &Outlier::best_pair), 0.001}},
      {"embed", {"relative gap in V", gaps_between(a.vectors, b.vectors).relative, 0.02}},
      {"match", {"relative gap in S", gaps_between(a.similarity, b.similarity).relative, 0.005}},
      {"refine", {"share in another group", share_differing(cpu, gpu, &Outlier::group), 0.001}},
      {"select", {"gap in incrimination", incrimination_gap, 0.001}},
      {"judge", {"share with another verdict", share_differing(cpu, gpu, &Outlier::clear), 0.001}},
  };
}

}  // namespace lpexplain
