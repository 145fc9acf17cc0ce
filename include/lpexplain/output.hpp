#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/safe_text.hpp"

namespace lpexplain {

/// A file that appears whole, on `commit`, or not at all.
///
/// A file that it replaces passes on its permissions, and a symbolic link is followed. "-" is
/// standard output; it, pipes and devices are written as the bytes come.
class OutputFile {
 public:
  /// Make it before the work starts. Throws InputError if `path` cannot be written, or is one of
  /// `inputs` under any name. Among `inputs`, "-" is standard input.
  explicit OutputFile(std::string path, const std::vector<std::string>& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] bool is_standard_output() const { return standard_output_; }

  /// Whether writing both would lose or garble one.
  [[nodiscard]] bool collides_with(const OutputFile& other) const;

  /// Appends, with no buffer: pass large pieces. Throws std::system_error, as does `commit`.
  void write(std::string_view bytes);
  void commit();

 private:
  void open_draft();
  [[noreturn]] void fail() const;

  std::string path_;
  std::filesystem::path target_;      ///< The file to replace. Empty for a stream.
  std::filesystem::path draft_name_;  ///< Empty while the draft has no name.
  int descriptor_ = -1;
  bool standard_output_ = false;
};

/// Throws InputError unless `path` is a folder that takes new files, or one can be made there.
/// Makes nothing.
void check_output_folder(const std::string& path);

}  // namespace lpexplain
