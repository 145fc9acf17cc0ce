#pragma once

// Marks for code that both the host compiler and nvcc read.

#ifdef __CUDACC__
#define LPX_RULE __host__ __device__ __forceinline__
#else
#define LPX_RULE inline __attribute__((always_inline))
#endif

#if defined(__CUDA_ARCH__)
#define LPX_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LPX_UNROLL  // nvcc's pass for the host, which runs no rule.
#else
#define LPX_UNROLL _Pragma("GCC unroll 256")
#endif
