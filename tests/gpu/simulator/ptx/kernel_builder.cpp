#include "gpu/simulator/ptx/kernel_builder.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/instruction_set.hpp"

namespace lpexplain::simulator {
namespace {

const Operation& operation_named(std::string_view name) {
  static const InstructionSet known = [] {
    InstructionSet set;
    add_integer_instructions(set);
    add_float_instructions(set);
    add_move_instructions(set);
    add_memory_instructions(set);
    add_control_instructions(set);
    return set;
  }();
  const auto found = known.find(name);
  if (found == known.end()) throw Finding("unsupported", "the instruction {}", name);
  return found->second;
}

/// "void a::f<a::B>(int)" becomes "f<B>".
std::string short_name(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!demangled) return symbol;
  std::string_view rest = demangled.get();
  if (rest.starts_with("void ")) rest.remove_prefix(5);
  std::string name;
  for (int depth = 0; !rest.empty();) {
    constexpr std::string_view anonymous = "(anonymous namespace)";
    if (rest.starts_with(anonymous)) rest.remove_prefix(anonymous.size());
    if (rest.starts_with("::") && !name.ends_with('>')) {
      while (!name.empty() && (std::isalnum(name.back()) != 0 || name.back() == '_'))
        name.pop_back();
      rest.remove_prefix(2);
      continue;
    }
    if (rest[0] == '(' && depth == 0) break;
    depth += rest[0] == '<' ? 1 : rest[0] == '>' ? -1 : 0;
    name += rest[0];
    rest.remove_prefix(1);
  }
  return name;
}

std::size_t align_up(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace

KernelBuilder::KernelBuilder(std::string_view symbol, const SourceFiles& files,
                             const Words& dynamic_shared)
    : files_(files), dynamic_shared_(dynamic_shared) {
  kernel_.symbol = symbol;
  kernel_.name = short_name(kernel_.symbol);
  for (RegisterIndex index = 0; index < fixed_register::count; ++index) {
    registers_[fixed_register::names[index]] = index;
  }
}

void KernelBuilder::add_directive(const Words& words) {
  const std::string_view directive = words[0];
  if (directive == ".loc") {
    add_source_line(words);
  } else if (directive == ".reg") {
    for (std::size_t k = 2; k < words.size(); ++k) declared_.insert(split(words[k], "<")[0]);
  } else if (directive == ".param") {
    kernel_.parameters.push_back(add_variable(words, kernel_.parameter_bytes));
  } else if (directive == ".shared") {
    add_variable(words, kernel_.static_shared_bytes);
  } else if (directive == ".maxntid") {
    kernel_.most_threads = static_cast<unsigned>(parse_number(words.at(1)));
  } else if (directive != ".minnctapersm" && directive != ".pragma") {  // Hints for ptxas.
    throw Finding("unsupported", "the directive {}", directive);
  }
}

// ".param .u64 name" or ".shared .align 4 .b8 name[96]".
Parameter KernelBuilder::add_variable(const Words& declaration, std::size_t& end) {
  const bool aligned = declaration.at(1) == ".align";
  const std::size_t cell_bytes = parse_number(declaration.at(aligned ? 3 : 1).substr(2)) / 8;
  const Words name = split(declaration.back(), "[]");
  const Parameter place{align_up(end, aligned ? parse_number(declaration[2]) : cell_bytes),
                        cell_bytes * (name.size() > 1 ? parse_number(name[1]) : 1)};
  addresses_[name[0]] = place.offset;
  end = place.offset + place.bytes;
  return place;
}

// ".loc file line column", and perhaps ", function_name label, inlined_at file line column".
void KernelBuilder::add_source_line(const Words& words) {
  const std::string_view path = files_.at(words.at(1));
  std::string source = fmt::format("{}:{}", path.substr(path.rfind('/') + 1), words.at(2));
  if (words.size() == 10) {
    const auto caller = latest_sources_.find({words[7], words[8], words[9]});
    if (caller != latest_sources_.end()) source += " < " + kernel_.sources[caller->second];
  }
  latest_sources_[{words[1], words[2], words.at(3)}] = kernel_.sources.size();
  kernel_.sources.push_back(std::move(source));
}

void KernelBuilder::add_label(std::string_view label) {
  if (!labels_.emplace(label, kernel_.code.size()).second) {
    throw Finding("unsupported", "a second label {}", label);
  }
}

void KernelBuilder::add_instruction(std::string_view text) {
  Words words = split(text, " \t,{}");
  Instruction instruction;
  instruction.source = static_cast<std::uint32_t>(kernel_.sources.size() - 1);
  if (words[0].starts_with('@')) {
    instruction.guard_is_negated = words[0].starts_with("@!");
    instruction.guard = register_of(words[0].substr(instruction.guard_is_negated ? 2 : 1));
    words.erase(words.begin());
  }

  std::string name(words.at(0));
  if (const std::size_t brace = text.find('{'); name.starts_with("mov") && brace != text.npos) {
    name += brace < text.find(',') ? ".unpack" : ".pack";
  }
  instruction.operation = operation_named(name);
  if (words.size() - 1 != instruction.operation.operand_count) {
    throw Finding("unsupported", "{} with {} operands", name, words.size() - 1);
  }

  if (instruction.operation.flow == Flow::branch) {
    branches_.emplace_back(kernel_.code.size(), words[1]);
  } else {
    for (std::size_t k = 1; k < words.size(); ++k) {
      add_operand(words[k], instruction.operands.at(k - 1), instruction);
    }
  }
  kernel_.code.push_back(instruction);
}

// "a", "d|p", "[a]" or "[a+8]".
void KernelBuilder::add_operand(std::string_view text, RegisterIndex& operand,
                                Instruction& instruction) {
  const bool is_address = text.starts_with('[');
  const Words parts = split(text, is_address ? "[+]" : "|");
  operand = register_of(parts.at(0));
  if (parts.size() == 1) return;
  if (is_address) {
    instruction.offset = static_cast<std::int64_t>(parse_number(parts[1]));
  } else {
    instruction.second_result = register_of(parts[1]);
  }
}

bool KernelBuilder::is_declared(std::string_view name) const {
  return declared_.contains(name) ||
         declared_.contains(name.substr(0, name.find_last_not_of("0123456789") + 1));
}

RegisterIndex KernelBuilder::register_of(std::string_view name) {
  const auto [entry, is_new] = registers_.try_emplace(name, kernel_.register_count);
  const RegisterIndex index = entry->second;
  if (!is_new) return index;
  ++kernel_.register_count;
  if (std::isdigit(name[0]) != 0 || name[0] == '-') {
    kernel_.constants.push_back({index, parse_number(name)});
  } else if (addresses_.contains(name)) {
    kernel_.constants.push_back({index, addresses_[name]});
  } else if (!is_declared(name) && std::ranges::count(dynamic_shared_, name) == 0) {
    throw Finding("unsupported", "the operand {}", name);
  }
  return index;
}

Kernel KernelBuilder::finish() && {
  for (const auto& [position, label] : branches_) {
    if (!labels_.contains(label)) throw Finding("unsupported", "a branch to {}", label);
    kernel_.code[position].target = labels_[label];
  }
  for (const std::string_view name : dynamic_shared_) {
    if (!registers_.contains(name)) continue;
    kernel_.static_shared_bytes = align_up(kernel_.static_shared_bytes, 16);
    kernel_.constants.push_back({registers_[name], kernel_.static_shared_bytes});
  }
  add_instruction("ret");  // So that no path can run off the end.
  if (kernel_.code.size() > Access::most_instructions) {
    throw Finding("unsupported", "a kernel of {} instructions", kernel_.code.size());
  }
  return std::move(kernel_);
}

}  // namespace lpexplain::simulator
