#include "io/cells/simd.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/ascii.hpp"
#include "cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/cells/simd.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpexplain::io::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#include "io/cells/decimals-inl.h"
#include "io/cells/extremes-inl.h"
#include "io/cells/marks-inl.h"

Simd loops() {
  return {hwy::TargetName(HWY_TARGET),
          find_marks,
          is_plain_ascii,
          count_bytes,
          read_decimals,
          find_lowest,
          are_whole,
          find_nan};
}

}  // namespace lpexplain::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpexplain::io {

std::vector<Simd> every_simd() {
  std::vector<Simd> sets;
  for (const auto version : LPX_RUNNABLE(loops)) sets.push_back(version());
  return sets;
}

}  // namespace lpexplain::io
#endif
