#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gpu/simulator/ptx/kernel.hpp"
#include "gpu/simulator/ptx/text.hpp"

namespace lpexplain::simulator {

/// The paths of the ".file" directives, by their numbers.
using SourceFiles = std::map<std::string_view, std::string_view>;

/// Decodes one kernel, a statement at a time. The text must outlive it.
class KernelBuilder {
 public:
  /// `dynamic_shared` holds the names of the program's "extern __shared__" arrays.
  KernelBuilder(std::string_view symbol, const SourceFiles& files, const Words& dynamic_shared);

  void add_directive(const Words& words);
  void add_label(std::string_view label);
  void add_instruction(std::string_view text);
  Kernel finish() &&;

 private:
  /// Lays out a parameter or a shared variable after `end`, and moves that on.
  Parameter add_variable(const Words& declaration, std::size_t& end);
  void add_source_line(const Words& words);
  void add_operand(std::string_view text, RegisterIndex& operand, Instruction& instruction);
  RegisterIndex register_of(std::string_view name);
  [[nodiscard]] bool is_declared(std::string_view name) const;

  const SourceFiles& files_;
  const Words& dynamic_shared_;
  Kernel kernel_;
  std::set<std::string_view> declared_;  ///< A register, or the "%r" of "%r<12>".
  std::unordered_map<std::string_view, RegisterIndex> registers_;
  std::unordered_map<std::string_view, std::size_t> addresses_;
  std::unordered_map<std::string_view, std::uint32_t> labels_;
  std::vector<std::pair<std::size_t, std::string_view>> branches_;
  /// The latest entry of Kernel::sources for each file, line and column.
  std::map<std::array<std::string_view, 3>, std::size_t> latest_sources_;
};

}  // namespace lpexplain::simulator
