#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

/// Opens a test that reads the public data sets.
#define SKIP_WITHOUT_DATA() \
  if (!::lpexplain::test::has_data()) GTEST_SKIP() << "set LPEXPLAIN_DATA to the public data sets"

namespace lpexplain::test {

[[nodiscard]] bool has_data();

/// A file under LPEXPLAIN_DATA, such as "paper/iris.csv".
std::filesystem::path data_path(std::string_view name);

/// A file of the project, such as "examples/pumps.csv".
std::filesystem::path source_path(std::string_view name);

/// Throws if the file cannot be opened.
std::string read_file(const std::filesystem::path& path);

/// A new, empty folder, removed with all it holds at the end of the scope.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Makes a file here, and gives its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace lpexplain::test
