#include "model/cuts.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "jobs.hpp"
#include "model/isolation.hpp"
#include "runtime/random.hpp"

namespace lpexplain {

Matrix<std::uint32_t> draw_cuts(std::uint64_t seed, std::size_t trees, std::size_t sample) {
  // From tree to tree a node moves round a circle of axis and place, from a random start: the root
  // in equal steps, each later level by the root of a prime, so that no two levels fall into step.
  constexpr std::array<double, most_levels> primes{2,  3,  5,  7,  11, 13, 17,
                                                   19, 23, 29, 31, 37, 41, 43};
  Matrix<std::uint32_t> draws(trees, std::size_t{1} << depth_limit(sample));
  RandomStream random(seed, Purpose::tree_cuts, 0);
  std::vector<std::uint32_t> positions(draws.columns()), strides(draws.columns());
  for (std::size_t node = 1; node < draws.columns(); ++node) {
    const auto level = static_cast<std::size_t>(std::bit_width(node)) - 1;
    const double turns = level == 0 ? 1 / static_cast<double>(trees) : std::sqrt(primes.at(level));
    strides[node] = static_cast<std::uint32_t>(static_cast<std::uint64_t>(turns * 0x1p32));
    positions[node] = random.bits();
  }
  for (std::size_t tree = 0; tree < trees; ++tree) {
    for (std::size_t node = 0; node < positions.size(); ++node) {
      draws(tree, node) = std::rotl(positions[node], 1);  // The half of the circle is the axis.
      positions[node] += strides[node];
    }
  }
  return draws;
}

}  // namespace lpexplain
