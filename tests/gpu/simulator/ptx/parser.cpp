#include "gpu/simulator/ptx/parser.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/kernel_builder.hpp"
#include "gpu/simulator/ptx/text.hpp"

namespace lpexplain::simulator {
namespace {

constexpr std::string_view blanks = " \t";

/// The table comes after the kernels that use it.
SourceFiles source_files(const Words& lines) {
  SourceFiles files;
  for (const std::string_view line : lines) {
    if (line.find(".file") == std::string_view::npos) continue;
    const Words words = split(line, blanks);
    if (words[0] == ".file") files[words.at(1)] = split(line, "\"").at(1);
  }
  return files;
}

class Parser {
 public:
  explicit Parser(SourceFiles files) : files_(std::move(files)) {}

  void read_line(std::string_view line) {
    line = line.substr(0, line.find("//"));
    if (in_debug_section_) {
      in_debug_section_ = line.find('}') == std::string_view::npos;
    } else if (kernel_) {
      for (const std::string_view statement : split(line, ";")) read_in_kernel(statement);
    } else if (const Words words = split(line, " \t;()[]"); !words.empty()) {
      read_outside_kernels(words);
    }
  }

  Program finish() && {
    if (kernel_) throw Finding("unsupported", "PTX that ends inside a kernel");
    return std::move(program_);
  }

 private:
  void read_outside_kernels(const Words& words) {
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    if (has(".entry")) {
      kernel_ = std::make_unique<KernelBuilder>(words.back(), files_, dynamic_shared_);
    } else if (has(".extern") && has(".shared")) {
      dynamic_shared_.push_back(words.back());
    } else if (has(".target")) {
      program_.architecture = static_cast<int>(parse_number(split(words.at(1), "sm_a,").at(0)));
    } else if (has(".section")) {
      in_debug_section_ = true;
    } else if (!has(".version") && !has(".address_size") && !has(".file") && !has(".global")) {
      // libcu++ leaves unused globals. A kernel that used one would have an unknown operand.
      throw Finding("unsupported", "{} outside a kernel", words[0]);
    }
  }

  /// Inline assembly brings braces of its own, anywhere in a line.
  void read_in_kernel(std::string_view statement) {
    const std::size_t start = std::min(statement.find_first_not_of(" \t{})"), statement.size());
    for (const char mark : statement.substr(0, start)) {
      if (mark == '{') ++depth_;
      if (mark == '}' && --depth_ == 0) {
        program_.kernels.push_back(std::move(*kernel_).finish());
        return kernel_.reset();
      }
    }
    statement.remove_prefix(start);
    if (statement.empty()) return;
    if (statement.starts_with('.')) {
      kernel_->add_directive(split(statement, " \t,"));
    } else if (const std::string_view first = split(statement, blanks)[0]; first.ends_with(':')) {
      kernel_->add_label(first.substr(0, first.size() - 1));
      read_in_kernel(statement.substr(first.size()));
    } else {
      kernel_->add_instruction(statement);
    }
  }

  SourceFiles files_;
  Words dynamic_shared_;
  Program program_;
  std::unique_ptr<KernelBuilder> kernel_;
  int depth_ = 0;
  bool in_debug_section_ = false;
};

}  // namespace

Program parse_ptx(std::string_view text) {
  const Words lines = split(text, "\n");
  Parser parser(source_files(lines));
  for (const std::string_view line : lines) {
    try {
      parser.read_line(line);
    } catch (const Finding& finding) {
      throw Finding(finding, fmt::format("in the PTX: {}", line));
    }
  }
  return std::move(parser).finish();
}

}  // namespace lpexplain::simulator
