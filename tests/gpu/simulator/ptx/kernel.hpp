#pragma once

// A kernel, decoded from PTX and ready to run.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lpexplain::simulator {

struct Step;

/// What an instruction means to the scheduler.
enum class Flow : std::uint8_t {
  straight,
  branch,
  exit,
  collective,  ///< Waits for the lanes that its last operand names.
  block_barrier,
};

/// An entry of the instruction set.
struct Operation {
  void (*execute)(const Step&) = nullptr;
  std::uint8_t operand_count = 0;
  Flow flow = Flow::straight;
};

using RegisterIndex = std::uint32_t;

/// The first registers of every kernel.
namespace fixed_register {
enum : RegisterIndex { sink, thread, block, lane, threads, blocks, lanes_from_own, count };
inline constexpr std::array<std::string_view, count> names{
    "_", "%tid.x", "%ctaid.x", "%laneid", "%ntid.x", "%nctaid.x", "%lanemask_ge"};
}  // namespace fixed_register

/// Every operand is a register: a literal or a symbol's address gets one of its own.
struct Instruction {
  Operation operation;
  std::array<RegisterIndex, 5> operands{};             ///< As written, with vectors spelt out.
  RegisterIndex second_result = fixed_register::sink;  ///< The p of "d|p".
  std::optional<RegisterIndex> guard;
  bool guard_is_negated = false;
  std::int64_t offset = 0;   ///< The 8 of "[a+8]".
  std::uint32_t target = 0;  ///< Where a branch goes.
  std::uint32_t source = 0;  ///< Its place in Kernel::sources.
};

struct Constant {
  RegisterIndex index;
  std::uint64_t bits;
};

struct Parameter {
  std::size_t offset, bytes;
};

struct Kernel {
  std::string symbol;
  std::string name;               ///< Demangled, without namespaces and parameters.
  std::vector<Instruction> code;  ///< The PTX's instructions, and one more that returns.
  std::vector<Constant> constants;
  RegisterIndex register_count = fixed_register::count;
  std::vector<Parameter> parameters;
  std::size_t parameter_bytes = 0;
  std::size_t static_shared_bytes = 0;  ///< Dynamic shared memory follows at once.
  unsigned most_threads = 1024;
  /// Lines of source, each with those that it was inlined into: "teams.cuh:35 < forests.cuh:64".
  std::vector<std::string> sources{"an unknown line"};
};

/// The PTX of one translation unit.
struct Program {
  int architecture = 0;  ///< 90 for sm_90.
  std::vector<Kernel> kernels;
};

}  // namespace lpexplain::simulator
