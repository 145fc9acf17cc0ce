#pragma once

// Marks for code that both the host compiler and nvcc read.

#ifdef __CUDACC__
#define LPX_RULE __host__ __device__ __forceinline__
#define LPX_UNROLL _Pragma("unroll")
#else
#define LPX_RULE inline __attribute__((always_inline))
#define LPX_UNROLL _Pragma("GCC unroll 256")
#endif
