#pragma once

// Every status of CUDA, cuBLAS and cuSOLVER becomes a DeviceError that names the step.

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <memory>
#include <string>
#include <type_traits>

#include "lpexplain/error.hpp"

namespace lpexplain::gpu {

inline void check(cudaError_t status, const char* step) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  throw DeviceError(std::string(step) + ": " + cudaGetErrorString(status));
}

inline void check(cublasStatus_t status, const char* step) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw DeviceError(std::string(step) + ": " + cublasGetStatusString(status));
}

inline void check(cusolverStatus_t status, const char* step) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw DeviceError(std::string(step) + ": cuSOLVER status " + std::to_string(status));
}

/// A destructor cannot throw. A fault of the device stays, and the next checked call reports it.
template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    static_cast<void>(Destroy(handle));
  }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// Owns the handle that `create(&handle, arguments...)` makes.
template <class Owner, class Create, class... Arguments>
Owner create_owned(const char* step, Create create, Arguments... arguments) {
  typename Owner::pointer handle = nullptr;
  check(create(&handle, arguments...), step);
  return Owner(handle);
}

}  // namespace lpexplain::gpu
