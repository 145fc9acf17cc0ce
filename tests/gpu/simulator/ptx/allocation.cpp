#include "gpu/simulator/ptx/allocation.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "gpu/simulator/finding.hpp"

namespace lpexplain::simulator {
namespace {

// The findings are made out of line, to keep the checks small.

[[noreturn, gnu::cold]] void throw_race(std::string_view space, const char* what, Access earlier,
                                        Access later, const Ordering& order) {
  Finding race("race", "{} in {} memory, by thread {} after thread {}{}", what, space,
               std::uint64_t{later.thread}, std::uint64_t{earlier.thread},
               order.in_other_block(earlier) ? " of another block" : "");
  race.rival_instruction = static_cast<std::uint32_t>(earlier.instruction);
  throw Finding(race);
}

[[noreturn, gnu::cold]] void throw_bad_access(const char* kind, std::string_view space,
                                              std::uint64_t offset, std::size_t bytes,
                                              std::size_t size) {
  throw Finding(kind, "{} bytes at offset {} of {} bytes of {} memory", bytes,
                static_cast<std::int64_t>(offset), size, space);
}

}  // namespace

/// calloc leaves pages unmapped until they are used, and most of a forest's slots never are.
template <class T>
Allocation::Zeroed<T> Allocation::zeroed(std::size_t count) {
  Zeroed<T> cells(static_cast<T*>(std::calloc(std::max<std::size_t>(count, 1), sizeof(T))));
  if (!cells) throw std::bad_alloc();
  return cells;
}

Allocation::Allocation(std::string_view space, std::size_t bytes)
    : space_(space),
      size_(bytes),
      data_(zeroed<std::byte>(bytes)),
      histories_(zeroed<History>(grain_count())) {}

inline void Allocation::Witnesses::add(Access access, const Ordering& order) {
  if (order.in_other_block(kept[0])) return;  // No barrier can cover that one.
  const auto distance = [&](Access other) { return other.thread ^ kept[0].thread; };
  if (order.precedes(kept[0], access.thread)) {
    kept[0] = access;
  } else if (order.precedes(kept[1], access.thread) || distance(access) > distance(kept[1])) {
    kept[1] = access;
  }
}

inline Allocation::Grains Allocation::grains(std::uint64_t offset, std::size_t bytes) {
  if (offset > size_ || bytes > size_ - offset) {
    throw_bad_access("out of bounds", space_, offset, bytes, size_);
  }
  while ((offset | bytes) % (1U << grain_shift_) != 0) halve_grains();
  return {offset >> grain_shift_, (offset + bytes) >> grain_shift_};
}

inline Allocation::Grains Allocation::aligned_grains(std::uint64_t offset, std::size_t bytes) {
  if ((offset & (bytes - 1)) != 0) throw_bad_access("misaligned", space_, offset, bytes, size_);
  return grains(offset, bytes);
}

[[gnu::cold]] void Allocation::halve_grains() {
  --grain_shift_;
  const auto split = [&]<class T>(Zeroed<T>& records) {
    const Zeroed<T> whole = std::exchange(records, zeroed<T>(grain_count()));
    for (std::size_t grain = 0; grain < grain_count(); ++grain) records[grain] = whole[grain / 2];
  };
  split(histories_);
  if (atomics_) split(atomics_);
}

inline void Allocation::require_written(std::size_t grain) const {
  if (histories_[grain].write.time != Access::never) return;
  throw_bad_access("unwritten read", space_, grain << grain_shift_, 1U << grain_shift_, size_);
}

inline void Allocation::require_order(Access earlier, Access later, const Ordering& order,
                                      const char* what) const {
  if (!order.precedes(earlier, later.thread)) throw_race(space_, what, earlier, later, order);
}

inline void Allocation::require_order(const Witnesses& earlier, Access later, const Ordering& order,
                                      const char* what) const {
  for (const Access witness : earlier.kept) require_order(witness, later, order, what);
}

const std::byte* Allocation::read(std::uint64_t offset, std::size_t bytes, Access by,
                                  const Ordering& order) {
  for (auto [grain, end] = aligned_grains(offset, bytes); grain < end; ++grain) {
    History& history = histories_[grain];
    require_written(grain);
    require_order(history.write, by, order, "read after write");
    if (atomics_) require_order(atomics_[grain], by, order, "read after atomic");
    history.reads.add(by, order);
  }
  return &data_[offset];
}

std::byte* Allocation::write(std::uint64_t offset, std::size_t bytes, Access by,
                             const Ordering& order) {
  for (auto [grain, end] = aligned_grains(offset, bytes); grain < end; ++grain) {
    History& history = histories_[grain];
    require_order(history.write, by, order, "write after write");
    require_order(history.reads, by, order, "write after read");
    if (atomics_) require_order(atomics_[grain], by, order, "write after atomic");
    history = {by, {}};
  }
  return &data_[offset];
}

std::byte* Allocation::update(std::uint64_t offset, std::size_t bytes, Access by,
                              const Ordering& order) {
  if (!atomics_) atomics_ = zeroed<Witnesses>(grain_count());
  for (auto [grain, end] = aligned_grains(offset, bytes); grain < end; ++grain) {
    require_written(grain);
    require_order(histories_[grain].write, by, order, "atomic after write");
    require_order(histories_[grain].reads, by, order, "atomic after read");
    atomics_[grain].add(by, order);
  }
  return &data_[offset];
}

const std::byte* Allocation::read_from_host(std::uint64_t offset, std::size_t bytes) {
  for (auto [grain, end] = grains(offset, bytes); grain < end; ++grain) require_written(grain);
  return &data_[offset];
}

std::byte* Allocation::write_from_host(std::uint64_t offset, std::size_t bytes) {
  for (auto [grain, end] = grains(offset, bytes); grain < end; ++grain) {
    histories_[grain].write = {Access::by_host, 0, 0};
  }
  return &data_[offset];
}

void Allocation::forget() {
  std::fill_n(histories_.get(), grain_count(), History{});
  atomics_.reset();
}

}  // namespace lpexplain::simulator
