#include "runtime/engine.hpp"

#include <gmock/gmock.h>

#include "model/hand_made.hpp"
#include "runtime/sampled_median.hpp"

namespace lpexplain::test {
namespace {

TEST(Engine, GathersTheRowsAndColumnsListedOrAll) {
  const Engine& engine = host_engine();
  const auto cells = engine.upload(rows_of({{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(engine.download(engine.gather(cells, {1, 1}, {2, 0})), rows_of({{6, 4}, {6, 4}}));
  EXPECT_EQ(engine.download(engine.gather(cells, {}, {1})), rows_of({{2}, {5}}));
}

TEST(Engine, TurnsPointsIntoOneOverOnePlusTheirDistance) {
  const Engine& engine = host_engine();
  const auto points = engine.upload(rows_of({{1, 1}, {4, 5}}));
  const auto gram = engine.product({points}, transposed(points));
  engine.gram_to_closeness(gram);
  EXPECT_EQ(engine.download(gram), rows_of({{1, 1.0F / 6}, {1.0F / 6, 1}}));
}

TEST(SampledMedian, LeavesTheDiagonalOutUnlessThatIsAll) {
  const Engine& engine = host_engine();
  EXPECT_EQ(sampled_median(engine, engine.upload(rows_of({{9, 1, 3}, {1, 9, 2}, {3, 2, 9}}))), 2);
  EXPECT_EQ(sampled_median(engine, engine.upload(Matrix<float>(1, 1, 9))), 9);
}

}  // namespace
}  // namespace lpexplain::test
