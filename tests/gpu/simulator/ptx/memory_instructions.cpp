// Loads, stores and atomics. Local memory is left out, as the build forbids it.

#include <cstring>
#include <type_traits>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/instruction_set.hpp"

namespace lpexplain::simulator {
namespace {

enum class Space { global, shared };

template <Space Where>
GlobalMemory::Place place_of(const Step& step, const Register& base, unsigned lane) {
  if constexpr (Where == Space::global) {
    return step.block.global.find(base.get<std::uint64_t>(lane) + step.instruction.offset);
  } else {
    // Shared addresses have 32 bits. With the sign, an underrun reads as one in a finding.
    const auto address = static_cast<std::int32_t>(base.low[lane] + step.instruction.offset);
    return {step.block.shared, to_bits(address)};
  }
}

Access access_by(const Step& step, unsigned lane) {
  return Access::of(step.block.global.order.now(), step.warp * warp_size + lane, step.position);
}

template <class T>
T value_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// A load fills all 64 bits, as its register may be wider than its type.

template <Space Where, class T, std::size_t Count>
void load(const Step& step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const auto [allocation, offset] = place_of<Where>(step, step.operand(Count), lane);
    const std::byte* const bytes =
        allocation.read(offset, Count * sizeof(T), access_by(step, lane), step.block.global.order);
    for (std::size_t k = 0; k < Count; ++k) {
      step.operand(k).set(lane, to_bits(value_at<T>(bytes + k * sizeof(T))));
    }
  });
}

template <class T, std::size_t Count>
void load_parameter(const Step& step) {
  const std::span<const std::byte> parameters = step.block.launch.parameters;
  for_each_lane(step.lanes, [&](unsigned lane) {
    const std::uint64_t offset =
        step.operand(Count).get<std::uint64_t>(lane) + step.instruction.offset;
    if (offset > parameters.size() || Count * sizeof(T) > parameters.size() - offset) {
      throw Finding("out of bounds", "offset {} of the kernel's parameters", offset);
    }
    for (std::size_t k = 0; k < Count; ++k) {
      step.operand(k).set(lane, to_bits(value_at<T>(&parameters[offset + k * sizeof(T)])));
    }
  });
}

template <Space Where, class T, std::size_t Count>
void store(const Step& step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const auto [allocation, offset] = place_of<Where>(step, step.operand(0), lane);
    std::byte* const bytes =
        allocation.write(offset, Count * sizeof(T), access_by(step, lane), step.block.global.order);
    for (std::size_t k = 0; k < Count; ++k) {
      T value = step.operand(k + 1).get<T>(lane);
      if constexpr (Where == Space::global && std::is_same_v<T, float>) {
        if (step.block.launch.drift != 0 && step.warp == 0 && lane == 0)
          value += step.block.launch.drift;
      }
      std::memcpy(bytes + k * sizeof(T), &value, sizeof value);
    }
  });
}

template <Space Where, class T>
void add_atomically(const Step& step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const auto [allocation, offset] = place_of<Where>(step, step.operand(1), lane);
    std::byte* const bytes =
        allocation.update(offset, sizeof(T), access_by(step, lane), step.block.global.order);
    const T before = value_at<T>(bytes), after = before + step.operand(2).get<T>(lane);
    std::memcpy(bytes, &after, sizeof after);
    step.operand(0).set(lane, before);
  });
}

/// How the blocks of a scan tell each other their sums. These count as atomics: they race only with
/// plain accesses, and need memory that has been written.
template <class T, std::size_t Count, bool Stores>
void access_relaxed(const Step& step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const auto [allocation, offset] =
        place_of<Space::global>(step, step.operand(Stores ? 0 : Count), lane);
    std::byte* const bytes = allocation.update(offset, Count * sizeof(T), access_by(step, lane),
                                               step.block.global.order);
    for (std::size_t k = 0; k < Count; ++k) {
      if constexpr (Stores) {
        const T value = step.operand(k + 1).get<T>(lane);
        std::memcpy(bytes + k * sizeof(T), &value, sizeof value);
      } else {
        step.operand(k).set(lane, to_bits(value_at<T>(bytes + k * sizeof(T))));
      }
    }
  });
}

template <class T, std::size_t Count>
void add_vector_accesses(InstructionSet& set, const std::string& shape) {
  set["ld.param" + shape] = {load_parameter<T, Count>, Count + 1};
  set["ld.global" + shape] = {load<Space::global, T, Count>, Count + 1};
  set["ld.global.nc" + shape] = set["ld.global" + shape];
  set["ld.shared" + shape] = {load<Space::shared, T, Count>, Count + 1};
  set["st.global" + shape] = {store<Space::global, T, Count>, Count + 1};
  set["st.shared" + shape] = {store<Space::shared, T, Count>, Count + 1};
  set["ld.volatile.shared" + shape] = set["ld.shared" + shape];
  set["st.volatile.shared" + shape] = set["st.shared" + shape];
  set["ld.relaxed.gpu" + shape] = {access_relaxed<T, Count, false>, Count + 1};
  set["st.relaxed.gpu" + shape] = {access_relaxed<T, Count, true>, Count + 1};
}

template <class T>
void add_accesses(InstructionSet& set, std::initializer_list<std::string> types) {
  for (const std::string& type : types) {
    add_vector_accesses<T, 1>(set, type);
    add_vector_accesses<T, 2>(set, ".v2" + type);
    if constexpr (sizeof(T) < 8) add_vector_accesses<T, 4>(set, ".v4" + type);
  }
}

template <class T>
void add_atomics(InstructionSet& set, const std::string& type) {
  set["atom.global.add" + type] = {add_atomically<Space::global, T>, 3};
  set["atom.shared.add" + type] = {add_atomically<Space::shared, T>, 3};
}

}  // namespace

void add_memory_instructions(InstructionSet& set) {
  add_accesses<std::uint8_t>(set, {".b8", ".u8"});
  add_accesses<std::uint16_t>(set, {".b16", ".u16"});
  add_accesses<std::uint32_t>(set, {".b32", ".u32"});
  add_accesses<std::uint64_t>(set, {".b64", ".u64", ".s64", ".f64"});
  add_accesses<std::int8_t>(set, {".s8"});
  add_accesses<std::int16_t>(set, {".s16"});
  add_accesses<std::int32_t>(set, {".s32"});
  add_accesses<float>(set, {".f32"});
  add_atomics<float>(set, ".f32");
  add_atomics<std::uint32_t>(set, ".u32");
  add_atomics<std::uint64_t>(set, ".u64");
}

}  // namespace lpexplain::simulator
