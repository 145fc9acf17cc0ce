#include "runtime/limits.hpp"

#include <cmath>

#include "support/refusal.hpp"

namespace lpexplain::test {
namespace {

TEST(Limits, ARangeHoldsItsEndsAndNoNan) {
  const auto taking = [](double value) { return [=] { require_within("phi", value, 0.0, 1.0); }; };
  EXPECT_NO_THROW(taking(0)());
  EXPECT_NO_THROW(taking(1)());
  EXPECT_THAT(taking(1.5), is_refused_with("phi must be from 0 to 1, not 1.5"));
  EXPECT_THAT(taking(NAN), is_refused_with("not nan"));
}

TEST(Limits, AShortageGivesBothSizesAndTheRemedy) {
  EXPECT_EQ(memory_shortage(2.5e9, 3e8, "this", "do less"),
            "this would need 2.5 GB of memory, and 300.0 MB are free: do less");
  EXPECT_THAT([] { require_memory(1e18, "this", "do less"); }, is_refused_with("do less"));
}

}  // namespace
}  // namespace lpexplain::test
