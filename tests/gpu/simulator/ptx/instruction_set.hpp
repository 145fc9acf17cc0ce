#pragma once

// The instructions that the interpreter knows, each under its full name, such as "add.rn.f32". Any
// other name is a finding. To add one, give it a line in the function for its family.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "gpu/simulator/ptx/kernel.hpp"
#include "gpu/simulator/ptx/lanes.hpp"
#include "gpu/simulator/ptx/launch.hpp"

namespace lpexplain::simulator {

/// What the warps of a block have in common.
struct BlockContext {
  const Launch& launch;
  GlobalMemory& global;
  Allocation shared;
};

/// One instruction, run by some lanes of one warp.
struct Step {
  const Instruction& instruction;
  std::uint32_t position;  ///< In the kernel's code.
  LaneMask lanes;
  unsigned warp;
  Register* registers;
  BlockContext& block;

  [[nodiscard]] Register& operand(std::size_t index) const {
    return registers[instruction.operands[index]];
  }
};

using InstructionSet = std::map<std::string, Operation, std::less<>>;

void add_integer_instructions(InstructionSet& set);
void add_float_instructions(InstructionSet& set);
void add_move_instructions(InstructionSet& set);
void add_memory_instructions(InstructionSet& set);
void add_control_instructions(InstructionSet& set);

namespace detail {

template <auto Function, class Result, class... Inputs>
constexpr Operation lanewise(Result (* /*signature*/)(Inputs...)) {
  const auto execute = [](const Step& step) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      const std::array<const Register*, sizeof...(Inputs)> inputs{&step.operand(Index + 1)...};
      step.operand(0).assign(step.lanes, [&](unsigned lane) {
        return Function(inputs[Index]->template get<Inputs>(lane)...);
      });
    }
    (std::index_sequence_for<Inputs...>());
  };
  return {execute, 1 + sizeof...(Inputs)};
}

}  // namespace detail

/// The instruction "d, a, b..." that sets d to `Function(a, b...)` in each lane. The function's
/// signature gives the operands' types. It also sees the stale values of idle lanes.
template <auto Function>
inline constexpr Operation lanewise = detail::lanewise<Function>(Function);

}  // namespace lpexplain::simulator
