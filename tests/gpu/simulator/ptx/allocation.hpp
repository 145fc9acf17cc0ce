#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "gpu/simulator/ptx/ordering.hpp"

namespace lpexplain::simulator {

/// A stretch of global or shared memory that remembers who touched each part. Every way in throws a
/// Finding on an access that is out of bounds, misaligned, in a race, or a read of unwritten bytes.
class Allocation {
 public:
  /// `space` is "global" or "shared", for findings.
  Allocation(std::string_view space, std::size_t bytes);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// For kernels. `bytes` is a power of two.
  const std::byte* read(std::uint64_t offset, std::size_t bytes, Access by, const Ordering& order);
  std::byte* write(std::uint64_t offset, std::size_t bytes, Access by, const Ordering& order);
  std::byte* update(std::uint64_t offset, std::size_t bytes, Access by, const Ordering& order);

  /// For copies and library calls, which come between launches.
  const std::byte* read_from_host(std::uint64_t offset, std::size_t bytes);
  std::byte* write_from_host(std::uint64_t offset, std::size_t bytes);

  /// Makes all of it unwritten again, as shared memory is for each block.
  void forget();

 private:
  /// Stands for any number of accesses that do not race with each other, by two that lie far apart.
  /// A barrier that covers those two nearly always covers the rest.
  struct Witnesses {
    std::array<Access, 2> kept;
    void add(Access access, const Ordering& order);
  };

  struct History {
    Access write;
    Witnesses reads;
  };

  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  template <class T>
  using Zeroed = std::unique_ptr<T[], Free>;

  /// Indices of histories.
  struct Grains {
    std::size_t first, end;
  };

  template <class T>
  static Zeroed<T> zeroed(std::size_t count);

  [[nodiscard]] std::size_t grain_count() const { return (size_ >> grain_shift_) + 1; }
  Grains grains(std::uint64_t offset, std::size_t bytes);
  Grains aligned_grains(std::uint64_t offset, std::size_t bytes);
  void halve_grains();

  void require_written(std::size_t grain) const;
  void require_order(Access earlier, Access later, const Ordering& order, const char* what) const;
  void require_order(const Witnesses& earlier, Access later, const Ordering& order,
                     const char* what) const;

  std::string_view space_;
  std::size_t size_;
  Zeroed<std::byte> data_;
  /// A history covers 4 bytes, until a narrower access comes.
  unsigned grain_shift_ = 2;
  Zeroed<History> histories_;
  Zeroed<Witnesses> atomics_;  ///< Null until the first.
};

}  // namespace lpexplain::simulator
