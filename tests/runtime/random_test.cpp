#include "runtime/random.hpp"

#include <gmock/gmock.h>

#include <set>

#include "base/lists.hpp"

namespace lpexplain::test {
namespace {

// Random123's known answer for Philox4x32-10, with a counter and a key of 0.
TEST(RandomStream, IsPhilox) {
  RandomStream random(0, Purpose{}, 0);  // NOLINT(bugprone-invalid-enum-default-initialization)
  EXPECT_THAT((std::vector{random.bits(), random.bits(), random.bits(), random.bits()}),
              testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
}

TEST(RandomStream, GivesTheSameNumbersAllAtOnce) {
  for (const std::size_t count : {3, 8, 10}) {
    RandomStream random(7, Purpose::tree_rows, 2);
    std::vector<std::uint32_t> one_by_one(count), at_once(count);
    for (std::uint32_t& word : one_by_one) word = random.bits();
    fill_with_stream(at_once, 7, Purpose::tree_rows, 2);
    EXPECT_EQ(at_once, one_by_one);
  }
}

TEST(RandomStream, EverySeedPurposeAndItemHasNumbersOfItsOwn) {
  constexpr std::uint64_t high = std::uint64_t{1} << 32U;
  std::set<std::uint32_t> seen;
  for (const std::uint64_t seed : {std::uint64_t{0}, std::uint64_t{1}, high}) {
    for (const std::uint64_t item : {std::uint64_t{0}, std::uint64_t{1}, high}) {
      for (const Purpose purpose : {Purpose::walks, Purpose::folds}) {
        RandomStream random(seed, purpose, item);
        for (int k = 0; k < 10; ++k) seen.insert(random.bits());
      }
    }
  }
  EXPECT_EQ(seen.size(), 3 * 3 * 2 * 10);
}

TEST(RandomStream, DrawsWithoutReplacement) {
  RandomStream random(1, Purpose::folds, 0);
  Indices items = count_to(20), drawn;
  for (std::size_t left = 20; left > 0; --left)
    drawn.push_back(random.draw(std::span(items).first(left)));
  EXPECT_NE(drawn, count_to(20));
  EXPECT_EQ(sorted_distinct(drawn), count_to(20));
}

}  // namespace
}  // namespace lpexplain::test
