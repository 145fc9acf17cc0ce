#pragma once

// Memory, launches and the calls to NVIDIA's libraries, on one stream.

#include <cuda.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <climits>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <string>

#include "backend.hpp"
#include "cuda/kernel.cuh"
#include "cuda/status.cuh"
#include "device_matrix.hpp"

namespace lpexplain::gpu {

/// Makes a GPU the calling thread's, until the end of the scope. It saves the driver's context, as
/// going back by device number would start a context on GPU 0 for a caller that had none.
class CurrentDevice {
 public:
  explicit CurrentDevice(int device) {
    if (cuCtxGetCurrent(&previous_) != CUDA_SUCCESS) previous_ = nullptr;
    check(cudaSetDevice(device), "opening the GPU");
  }
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice() { static_cast<void>(cuCtxSetCurrent(previous_)); }

 private:
  CUcontext previous_ = nullptr;
};

/// The part of the back end that has no kernel of ours. GpuBackend adds the rest.
class DeviceRuntime : public Backend {
 public:
  explicit DeviceRuntime(int device) : current_(device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "reading the GPU's properties");
    name_ = properties.name;
    shared_bytes_ = properties.sharedMemPerBlockOptin;
    stream_ =
        create_owned<Stream>("making a stream", cudaStreamCreateWithFlags, cudaStreamNonBlocking);

    // A pool of its own keeps freed memory for the next stage, and leaves the process's pool alone.
    cudaMemPoolProps pool{};
    pool.allocType = cudaMemAllocationTypePinned;
    pool.location.type = cudaMemLocationTypeDevice;
    pool.location.id = device;
    pool_ = create_owned<Pool>("making a memory pool", cudaMemPoolCreate, &pool);
    std::uint64_t keep_all = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &keep_all),
          "setting up the memory pool");

    blas_ = create_owned<Blas>("starting cuBLAS", cublasCreate);
    check(cublasSetStream(blas_.get(), stream()), "setting cuBLAS's stream");
    solver_ = create_owned<Solver>("starting cuSOLVER", cusolverDnCreate);
    check(cusolverDnSetStream(solver_.get(), stream()), "setting cuSOLVER's stream");
    check(cusolverDnSetDeterministicMode(solver_.get(), CUSOLVER_DETERMINISTIC_RESULTS),
          "making cuSOLVER repeatable");
  }

  ~DeviceRuntime() override { static_cast<void>(cudaStreamSynchronize(stream())); }

  [[nodiscard]] std::string name() const override { return name_; }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    if (bytes == 0) return memory;
    const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream());
    if (status != cudaSuccess) {
      check(status, ("allocating " + std::to_string(divide_up(bytes, 1'000'000)) + " MB").c_str());
    }
    return memory;
  }

  void release(void* memory) noexcept override {
    static_cast<void>(cudaFreeAsync(memory, stream()));
  }

  /// What the driver has left and what the pool holds unused, less a margin for the libraries' own
  /// work space and the kernels that are yet to be loaded.
  std::size_t free_memory() override {
    constexpr std::size_t margin = std::size_t{256} << 20;
    wait();
    std::size_t unclaimed = 0, total = 0;
    check(cudaMemGetInfo(&unclaimed, &total), "asking for the free memory");
    const std::size_t bytes = unclaimed + pool_bytes(cudaMemPoolAttrReservedMemCurrent) -
                              pool_bytes(cudaMemPoolAttrUsedMemCurrent);
    return bytes - std::min(bytes, margin);
  }

  void copy(View<const std::byte> from, View<std::byte> to) override {
    if (to.rows == 0 || to.columns == 0) return;
    // One row can be longer than the largest pitch.
    check(to.rows == 1
              ? cudaMemcpyAsync(to.data, from.data, to.columns, cudaMemcpyDefault, stream())
              : cudaMemcpy2DAsync(to.data, to.stride, from.data, from.stride, to.columns, to.rows,
                                  cudaMemcpyDefault, stream()),
          "copying");
    wait();
  }

  void wait() override { check(cudaStreamSynchronize(stream()), "running a kernel"); }

  double seconds_for(const std::function<void()>& work) override {
    const auto start =
        create_owned<Event>("making an event", cudaEventCreateWithFlags, cudaEventDefault);
    const auto end =
        create_owned<Event>("making an event", cudaEventCreateWithFlags, cudaEventDefault);
    check(cudaEventRecord(start.get(), stream()), "starting the clock");
    work();
    check(cudaEventRecord(end.get(), stream()), "stopping the clock");
    wait();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading the clock");
    return milliseconds / 1e3;
  }

  /// In full float precision: cuBLAS uses TF32 only when asked.
  void multiply(const Product& job) override {
    const auto operation = [](bool transpose) { return transpose ? CUBLAS_OP_T : CUBLAS_OP_N; };
    // Read as column-major, each matrix is its transpose, and (A B)^T = B^T A^T.
    const View<const float> left = job.left.matrix, right = job.right.matrix;
    check(cublasSgemm_64(blas_.get(), operation(job.right.transposed),
                         operation(job.left.transposed), job.result.columns, job.result.rows,
                         job.depth(), &job.scale, right.data, right.stride, left.data, left.stride,
                         &job.keep, job.result.data, job.result.stride),
          "multiplying matrices");
  }

  void solve_symmetric(View<double> matrix, double* eigenvalues) override {
    const DeviceMatrix<double> cells(*this, matrix.rows, matrix.rows),
        values(*this, 1, matrix.rows);
    const DeviceMatrix<int> info(*this, 1, 1);
    copy_cells(*this, matrix, cells.view());

    // cuSOLVER leaves the eigenvectors in its columns, which are our rows.
    const auto size = static_cast<int>(matrix.rows), stride = static_cast<int>(cells.stride);
    constexpr cusolverEigMode_t with_vectors = CUSOLVER_EIG_MODE_VECTOR;
    int work_size = 0;
    check(cusolverDnDsyevd_bufferSize(solver_.get(), with_vectors, CUBLAS_FILL_MODE_LOWER, size,
                                      cells.data, stride, values.data, &work_size),
          "sizing the eigensolver");
    const DeviceMatrix<double> work(*this, 1, work_size);
    check(cusolverDnDsyevd(solver_.get(), with_vectors, CUBLAS_FILL_MODE_LOWER, size, cells.data,
                           stride, values.data, work.data, work_size, info.data),
          "finding eigenvectors");
    if (const int failure = only_cell(info.view()); failure != 0) {
      throw DeviceError("finding eigenvectors: cuSOLVER's devInfo is " + std::to_string(failure));
    }
    copy_cells(*this, cells.view(), matrix);
    copy_cells(*this, values.view(), View<double>{eigenvalues, 1, matrix.rows, matrix.rows});
  }

 protected:
  template <class Kernel>
  void launch(const Kernel& kernel) {
    constexpr int threads = threads_per_block<Kernel>;
    constexpr std::size_t teams_per_block = threads / Kernel::width;
    const std::size_t teams = kernel.teams(), scratch = round_up(kernel.scratch_bytes(), 16);
    const std::size_t blocks = divide_up(teams, teams_per_block);
    if (blocks > INT_MAX) throw DeviceError("launching a kernel: the grid is too large");
    const auto start = [&](auto* entry, std::size_t shared, std::byte* overflow) {
      constexpr std::size_t granted_unasked = 48 << 10;
      if (shared > granted_unasked) {
        // Always the most there is: the limit is the kernel's, and other threads launch it too.
        check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(shared_bytes_)),
              "reserving shared memory");
      }
      entry<<<static_cast<unsigned>(blocks), threads, shared, stream()>>>(kernel, teams, scratch,
                                                                          overflow);
      check(cudaGetLastError(), "launching a kernel");
    };
    if constexpr (may_overflow<Kernel>) {
      if (teams_per_block * scratch > shared_bytes_) {
        const DeviceMatrix<std::byte> overflow(*this, teams, scratch);
        return start(run_teams<Kernel, false>, 0, overflow.data);
      }
    }
    start(run_teams<Kernel, true>, teams_per_block * scratch, nullptr);
  }

  /// Joins a list in device memory to one value, on the host.
  template <class T, class Join>
  T reduce(const T* items, std::size_t count, Join join, T identity) {
    const DeviceMatrix<T> joined(*this, 1, 1);
    std::size_t bytes = 0;
    const auto run = [&](void* work) {
      check(cub::DeviceReduce::Reduce(work, bytes, items, joined.data, count, join, identity,
                                      stream()),
            "reducing a list");
    };
    run(nullptr);  // This only sizes the work space.
    run(DeviceMatrix<std::byte>(*this, 1, bytes + 1).data);
    return only_cell(joined.view());
  }

  /// Gives `algorithms` Thrust's policy for this stream and this pool, which waits for nothing.
  template <class Algorithms>
  void with_thrust(const char* step, const Algorithms& algorithms) {
    try {
      algorithms(thrust::cuda::par_nosync(PoolAllocator{this}).on(stream()));
    } catch (const thrust::system_error& error) {
      check(static_cast<cudaError_t>(error.code().value()), step);
    }
  }

 private:
  struct PoolAllocator {
    using value_type = char;
    Backend* backend;

    char* allocate(std::size_t bytes) const { return static_cast<char*>(backend->allocate(bytes)); }
    void deallocate(char* memory, std::size_t /*bytes*/) const { backend->release(memory); }
  };

  using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
  using Event = Owned<cudaEvent_t, cudaEventDestroy>;
  using Pool = Owned<cudaMemPool_t, cudaMemPoolDestroy>;
  using Blas = Owned<cublasHandle_t, cublasDestroy>;
  using Solver = Owned<cusolverDnHandle_t, cusolverDnDestroy>;

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  [[nodiscard]] std::uint64_t pool_bytes(cudaMemPoolAttr which) const {
    std::uint64_t bytes = 0;
    check(cudaMemPoolGetAttribute(pool_.get(), which, &bytes), "asking the memory pool");
    return bytes;
  }

  template <class T>
  T only_cell(View<T> matrix) {
    T cell{};
    copy_cells(*this, matrix, View<T>{&cell, 1, 1, 1});
    return cell;
  }

  CurrentDevice current_;
  std::string name_;
  std::size_t shared_bytes_ = 0;
  Stream stream_;
  Pool pool_;
  Blas blas_;
  Solver solver_;
};

}  // namespace lpexplain::gpu
