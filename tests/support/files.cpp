#include "support/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace lpexplain::test {
namespace {

std::filesystem::path data_folder() {
  const char* const folder = std::getenv("LPEXPLAIN_DATA");
  return folder == nullptr ? "" : folder;
}

}  // namespace

bool has_data() { return !data_folder().empty(); }

std::filesystem::path data_path(std::string_view name) { return data_folder() / name; }

std::filesystem::path source_path(std::string_view name) {
  return std::filesystem::path(LPEXPLAIN_SOURCE_DIR) / name;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "lpexplain-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), name);
  }
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::path path = path_ / name;
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
  return path;
}

}  // namespace lpexplain::test
