#include "io/simd.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/simd.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpexplain::io::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#include "io/decimals-inl.h"
#include "io/extremes-inl.h"
#include "io/marks-inl.h"

Simd loops() {
  return {hwy::TargetName(HWY_TARGET),
          find_marks,
          is_plain_ascii,
          count_bytes,
          read_decimals,
          find_lowest,
          find_nan};
}

}  // namespace lpexplain::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpexplain::io {

// Not by Highway's own dispatch, whose shared library is slow to load.
std::vector<Simd> every_simd() {
  std::vector<Simd> sets;
#if HWY_TARGETS & HWY_AVX3
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw"))
    sets.push_back(N_AVX3::loops());
#endif
#if HWY_TARGETS & HWY_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    sets.push_back(N_AVX2::loops());
#endif
#if HWY_TARGETS & HWY_SSE4
  if (__builtin_cpu_supports("sse4.2")) sets.push_back(N_SSE4::loops());
#endif
  sets.push_back(HWY_STATIC_DISPATCH(loops)());
  return sets;
}

}  // namespace lpexplain::io
#endif
