// cuSOLVER's symmetric eigensolver. Parameters keep the names in NVIDIA's headers.

#include <cusolverDn.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "gpu/simulator/cuda/device.hpp"

namespace lpexplain::simulator {
namespace {

constexpr std::string_view solver_handle = "cuSOLVER handle";

/// What LAPACK's dsyevd needs. cuSOLVER's own figure is not documented.
int work_cells(int size) { return 2 * size * size + 6 * size + 1; }

/// Jacobi's method. Its signs are not those of the CPU's solver, and nor need cuSOLVER's be.
class Eigensystem {
 public:
  /// Reads the lower triangle of a column-major matrix.
  Eigensystem(const double* lower, std::size_t size, std::size_t pitch)
      : size_(size), matrix_(size * size), vectors_(size * size) {
    for (std::size_t i = 0; i < size; ++i) {
      vectors_[i * size + i] = 1;
      for (std::size_t j = 0; j <= i; ++j) at(i, j) = at(j, i) = lower[i + j * pitch];
    }
    const double squares = std::inner_product(matrix_.begin(), matrix_.end(), matrix_.begin(), 0.0);
    require(std::isfinite(squares), "the matrix is not finite");
    while (sweep(1e-17 * std::sqrt(squares))) {
    }
  }

  /// By rising eigenvalue, a vector to a column.
  void write(double* values, double* vectors, std::size_t pitch) {
    std::vector<std::size_t> order(size_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t k) { return at(k, k); });
    for (std::size_t rank = 0; rank < size_; ++rank) {
      values[rank] = at(order[rank], order[rank]);
      std::copy_n(&vectors_[order[rank] * size_], size_, vectors + rank * pitch);
    }
  }

 private:
  double& at(std::size_t row, std::size_t column) { return matrix_[row * size_ + column]; }

  /// Whether any cell off the diagonal was still to clear.
  bool sweep(double negligible) {
    bool rotated = false;
    for (std::size_t p = 0; p < size_; ++p) {
      for (std::size_t q = p + 1; q < size_; ++q) {
        if (std::abs(at(p, q)) <= negligible) continue;
        clear(p, q);
        rotated = true;
      }
    }
    return rotated;
  }

  void clear(std::size_t p, std::size_t q) {
    const double angle = std::atan(2 * at(p, q) / (at(q, q) - at(p, p))) / 2;
    const auto rotate = [cosine = std::cos(angle), sine = std::sin(angle)](double& x, double& y) {
      const double old_x = x;
      x = cosine * old_x - sine * y;
      y = sine * old_x + cosine * y;
    };
    for (std::size_t k = 0; k < size_; ++k) {
      rotate(at(p, k), at(q, k));
      rotate(vectors_[p * size_ + k], vectors_[q * size_ + k]);
    }
    for (std::size_t k = 0; k < size_; ++k) rotate(at(k, p), at(k, q));
    at(p, q) = at(q, p) = 0;
  }

  std::size_t size_;
  std::vector<double> matrix_, vectors_;
};

template <class Body>
cusolverStatus_t solver_call(const char* name, cusolverDnHandle_t handle, const Body& body) {
  return device_call<cusolverStatus_t>(
      name, [&](Device& device) { body(device, device.resource(handle, solver_handle)); });
}

}  // namespace

extern "C" {

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return device_call<cusolverStatus_t>(
      __func__, [&](Device& device) { device.create(handle, solver_handle); });
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return device_call<cusolverStatus_t>(
      __func__, [&](Device& device) { device.destroy(handle, solver_handle); });
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t streamId) {
  return solver_call(__func__, handle,
                     [&](Device&, Resource& solver) { solver.stream = streamId; });
}

cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t /*mode*/) {
  return solver_call(__func__, handle, [](Device&, Resource&) {});
}

cusolverStatus_t cusolverDnDsyevd_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t /*jobz*/,
                                             cublasFillMode_t /*uplo*/, int n, const double* /*A*/,
                                             int lda, const double* /*W*/, int* lwork) {
  return solver_call(__func__, handle, [&](Device&, Resource&) {
    require(lda >= n, "the leading dimension is too small");
    *lwork = work_cells(n);
  });
}

cusolverStatus_t cusolverDnDsyevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                  cublasFillMode_t uplo, int n, double* A, int lda, double* W,
                                  double* work, int lwork, int* info) {
  return solver_call(__func__, handle, [&](Device& device, Resource& solver) {
    if (jobz != CUSOLVER_EIG_MODE_VECTOR || uplo != CUBLAS_FILL_MODE_LOWER) {
      throw Finding("unsupported", "any mode but vectors from the lower triangle");
    }
    device.require_stream(solver.stream);
    require(lda >= n, "the leading dimension is too small");
    require(lwork >= work_cells(n), "the work space is too small");
    if (device.crash != cudaSuccess) return;

    device.write(work, lwork);
    Eigensystem system(device.read(A, n, n, lda), n, lda);
    system.write(device.write(W, n), device.write(A, n, n, lda), lda);
    *device.write(info, 1) = 0;
  });
}

}  // extern "C"
}  // namespace lpexplain::simulator
