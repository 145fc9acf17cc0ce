// cuBLAS, as the BLAS standard defines it. Parameters keep the names in NVIDIA's headers.

#include <cublas_v2.h>

#include <algorithm>
#include <vector>

#include "gpu/simulator/cuda/device.hpp"

namespace lpexplain::simulator {
namespace {

constexpr std::string_view blas_handle = "cuBLAS handle";

/// A column-major matrix in device memory, as it is stored.
struct StoredMatrix {
  const float* start;
  std::size_t rows, columns, pitch;

  [[nodiscard]] std::uintptr_t first() const { return reinterpret_cast<std::uintptr_t>(start); }
  [[nodiscard]] std::uintptr_t end() const {
    return first() + ((columns - 1) * pitch + rows) * sizeof(float);
  }
};

/// A factor of `rows` x `columns` after its operation, column-major and without gaps.
std::vector<float> read_factor(Device& device, const float* start, cublasOperation_t operation,
                               std::size_t rows, std::size_t columns, std::size_t pitch,
                               const StoredMatrix& result) {
  const bool turned = operation != CUBLAS_OP_N;
  const StoredMatrix stored{start, turned ? columns : rows, turned ? rows : columns, pitch};
  require(pitch >= stored.rows, "a leading dimension is too small");
  require(stored.end() <= result.first() || result.end() <= stored.first(),
          "the result overlaps a factor");
  const float* const cells = device.read(start, stored.rows, stored.columns, pitch);
  std::vector<float> factor(rows * columns);
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = 0; i < rows; ++i) {
      factor[i + j * rows] = turned ? cells[j + i * pitch] : cells[i + j * pitch];
    }
  }
  return factor;
}

}  // namespace

extern "C" {

const char* cublasGetStatusString(cublasStatus_t /*status*/) { return "a simulated status"; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return device_call<cublasStatus_t>(__func__,
                                     [&](Device& device) { device.create(handle, blas_handle); });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return device_call<cublasStatus_t>(__func__,
                                     [&](Device& device) { device.destroy(handle, blas_handle); });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId) {
  return device_call<cublasStatus_t>(
      __func__, [&](Device& device) { device.resource(handle, blas_handle).stream = streamId; });
}

/// It sums in single precision, as a GPU does.
cublasStatus_t cublasSgemm_64(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                              const float* alpha, const float* A, int64_t lda, const float* B,
                              int64_t ldb, const float* beta, float* C, int64_t ldc) {
  return device_call<cublasStatus_t>(__func__, [&](Device& device) {
    device.require_stream(device.resource(handle, blas_handle).stream);
    require(m > 0 && n > 0 && k > 0, "a matrix is empty");
    require(ldc >= m, "a leading dimension is too small");
    if (device.crash != cudaSuccess) return;

    const std::size_t rows = m, columns = n, depth = k, pitch = ldc;
    const StoredMatrix stored{C, rows, columns, pitch};
    const std::vector<float> left = read_factor(device, A, transa, rows, depth, lda, stored);
    const std::vector<float> right = read_factor(device, B, transb, depth, columns, ldb, stored);
    if (*beta != 0) device.read(C, rows, columns, pitch);
    float* const result = device.write(C, rows, columns, pitch);

    std::vector<float> sums(rows);
    for (std::size_t j = 0; j < columns; ++j) {
      std::ranges::fill(sums, 0.0F);
      for (std::size_t step = 0; step < depth; ++step) {
        const float weight = right[step + j * depth];
        for (std::size_t i = 0; i < rows; ++i) sums[i] += left[i + step * rows] * weight;
      }
      for (std::size_t i = 0; i < rows; ++i) {
        float& cell = result[i + j * pitch];
        cell = *alpha * sums[i] + (*beta == 0 ? 0 : *beta * cell);
      }
    }
  });
}

}  // extern "C"
}  // namespace lpexplain::simulator
