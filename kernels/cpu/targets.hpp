#pragma once

// Which instruction sets Highway compiles for, and which of them this machine can run. Include it
// before any header of Highway's.
//
// Highway's own dispatch needs its shared library, which spends 2.6 ms at load on calibrating a
// timer. That is a quarter of a small run, so the compiler's view of the processor chooses instead.

// Left out: near twins of other targets, and those whose vectors have no fixed size.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include <hwy/detect_targets.h>

#include <type_traits>
#include <vector>

namespace lpexplain::cpu {

/// Of one function's versions, those that can run here, best first. Null is a version not compiled.
template <class Function>
std::vector<Function*> runnable([[maybe_unused]] std::type_identity_t<Function*> avx512,
                                [[maybe_unused]] decltype(avx512) avx2,
                                [[maybe_unused]] decltype(avx512) sse4, Function* baseline) {
  std::vector<Function*> versions;
#if HWY_ARCH_X86
  const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul");
  const bool has_avx2 = has_sse4 && __builtin_cpu_supports("avx2") &&
                        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (has_avx512) versions.push_back(avx512);
  if (has_avx2) versions.push_back(avx2);
  if (has_sse4) versions.push_back(sse4);
  std::erase(versions, nullptr);
  std::erase(versions, baseline);
#endif
  versions.push_back(baseline);
  return versions;
}

}  // namespace lpexplain::cpu

/// In the HWY_ONCE part of a file: the versions of `function` that can run here, best first.
#define LPX_RUNNABLE(function)                                                     \
  ::lpexplain::cpu::runnable(HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), \
                             HWY_CHOOSE_SSE4(function), &HWY_STATIC_DISPATCH(function))
