#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "lpexplain/error.hpp"
#include "lpexplain/output.hpp"

namespace lpexplain {
namespace {

namespace fs = std::filesystem;
using FileStatus = std::optional<struct stat>;

[[noreturn]] void refuse_path(std::string_view path, std::string_view cause) {
  throw InputError(fmt::format("cannot write \"{}\": {}", path, cause));
}

[[noreturn]] void refuse_path(std::string_view path, int error) {
  refuse_path(path, std::generic_category().message(error));
}

/// Of the file at `path`, or of `stream` for "-".
FileStatus status_of(const std::string& path, int stream) {
  struct stat status {};
  const int failed = path == "-" ? ::fstat(stream, &status) : ::stat(path.c_str(), &status);
  return failed != 0 ? FileStatus() : status;
}

bool same_file(const FileStatus& a, const FileStatus& b) {
  return a && b && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/// Where `path` leads, though nothing may be there yet. Empty if it names an open descriptor, as
/// /dev/stderr does: whoever opened that would lose a file that was replaced.
fs::path follow_links(const std::string& path) {
  std::error_code error;
  fs::path place = fs::absolute(path);
  while (true) {
    const fs::path folder = fs::canonical(place.parent_path(), error);
    if (error) refuse_path(path, error.value());
    if (folder.native().starts_with("/proc/")) return {};
    place = folder / place.filename();
    if (!fs::is_symlink(place, error)) return place;
    place = folder / fs::read_symlink(place);
  }
}

fs::path draft_name_beside(const fs::path& target) {
  std::random_device entropy;
  return target.parent_path() / fmt::format(".lpexplain-{:08x}{:08x}", entropy(), entropy());
}

}  // namespace

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs)
    : path_(std::move(path)) {
  if (path_.empty()) refuse_path(path_, "the name is empty");
  const FileStatus existing = status_of(path_, STDOUT_FILENO);
  if (!existing && errno != ENOENT) refuse_path(path_, errno);
  if (existing && S_ISDIR(existing->st_mode)) refuse_path(path_, EISDIR);
  const bool regular = existing && S_ISREG(existing->st_mode);
  for (const std::string& input : inputs) {
    if (regular && same_file(existing, status_of(input, STDIN_FILENO))) {
      refuse_path(path_, "it is an input of this run");
    }
  }

  standard_output_ =
      path_ == "-" || (path_ != "/dev/null" && same_file(existing, status_of("-", STDOUT_FILENO)));
  if (standard_output_) return;
  if (existing && ::access(path_.c_str(), W_OK) != 0) refuse_path(path_, errno);
  if (existing && !regular) return;
  target_ = follow_links(path_);
  if (!target_.empty()) {
    open_draft();
  } else if (!existing) {
    refuse_path(path_, ENOENT);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_name_.empty()) ::unlink(draft_name_.c_str());
}

void OutputFile::open_draft() {
  const FileStatus replaced = status_of(target_, -1);
  const mode_t mode = replaced ? 0600 : 0666;
  // A draft with no name vanishes however the process ends. Not every file system offers one.
  descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor_ < 0) {
    const fs::path name = draft_name_beside(target_);
    descriptor_ = ::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor_ < 0) refuse_path(path_, errno);
    draft_name_ = name;
  }
  if (!replaced) return;
  // The old group's rights must not pass to another group.
  const bool same_group = ::fchown(descriptor_, replaced->st_uid, replaced->st_gid) == 0 ||
                          ::fchown(descriptor_, static_cast<uid_t>(-1), replaced->st_gid) == 0;
  ::fchmod(descriptor_, replaced->st_mode & (same_group ? 0777 : 0707));
}

bool OutputFile::collides_with(const OutputFile& other) const {
  return (standard_output_ && other.standard_output_) ||
         (!target_.empty() && target_ == other.target_);
}

void OutputFile::write(std::string_view bytes) {
  if (descriptor_ < 0) {  // Opening a pipe waits for its reader, so streams open late.
    descriptor_ = standard_output_ ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) fail();
  }
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail();
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::commit() {
  write({});
  if (!target_.empty() && draft_name_.empty()) {
    const fs::path name = draft_name_beside(target_);
    const std::string draft = fmt::format("/proc/self/fd/{}", descriptor_);
    if (::linkat(AT_FDCWD, draft.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
    draft_name_ = name;
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!target_.empty() && ::rename(draft_name_.c_str(), target_.c_str()) != 0) fail();
  draft_name_.clear();
}

void OutputFile::fail() const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot write \"{}\"", path_));
}

void check_output_folder(const std::string& path) {
  if (path.empty() || path == "-") refuse_path(path, "the name of a folder is needed");
  std::error_code error;
  fs::path nearest = fs::absolute(path);
  while (fs::symlink_status(nearest, error).type() == fs::file_type::not_found) {
    nearest = nearest.parent_path();
  }
  if (!fs::is_directory(nearest, error)) refuse_path(path, error ? error.value() : ENOTDIR);
  // Permissions do not tell whether the file system takes new files.
  try {
    const OutputFile trial(draft_name_beside(nearest / ""));
  } catch (const InputError&) {
    refuse_path(path, fmt::format("no file can be made in \"{}\"", nearest.string()));
  }
}

}  // namespace lpexplain
