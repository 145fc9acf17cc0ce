#include "model/pair_scorer.hpp"

#include <gtest/gtest.h>

#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

TEST(PairScorer, KeepsTheControlsOutOfItsTrees) {
  constexpr std::size_t controls = 20;
  const auto with_row_moved = [](std::size_t row) {
    Matrix<float> training(2, 60);
    std::ranges::copy(bell_columns(2, 60).cells(), training.cells().begin());
    training(0, row) = training(1, row) = 9;
    const ForestOptions options{.trees = 10, .held_out = controls};
    return host_engine().download(
        score_pairs(host_engine(), options, training, rows_of({{9}, {9}})));
  };
  EXPECT_EQ(with_row_moved(0), with_row_moved(controls - 1));
  EXPECT_GT(with_row_moved(0)(0, 0), with_row_moved(controls)(0, 0));
}

}  // namespace
}  // namespace lpexplain::test
