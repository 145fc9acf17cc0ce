#include "io/bytes/bytes.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/progress.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

constexpr std::size_t spool_memory = std::size_t{32} << 20;

std::string last_error() { return std::generic_category().message(errno); }

/// /tmp is often memory, which a spool is meant to spare.
std::string spool_folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return ::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

[[noreturn]] void fail_to_spool() {
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          "cannot write a temporary file in " + spool_folder() + " (set TMPDIR)");
}

void write_to_spool(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0) fail_to_spool();
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

Bytes spool_stream(int descriptor, const Context& context) {
  Bytes spool;
  std::string buffer(std::size_t{1} << 16, '\0');
  while (true) {
    check_stop(context);
    const ssize_t got = ::read(descriptor, buffer.data(), buffer.size());
    if (got == 0) return spool;
    if (got > 0) {
      spool.append({buffer.data(), static_cast<std::size_t>(got)});
    } else if (errno != EINTR) {
      refuse("it cannot be read: {}", last_error());
    }
  }
}

}  // namespace

class Bytes::Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(number_); }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

Bytes::Bytes(std::string content) : memory_(std::move(content)), size_(memory_.size()) {}

Bytes Bytes::open(const std::filesystem::path& path, const Context& context) {
  if (path == "-") return spool_stream(STDIN_FILENO, context);
  const int number = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (number < 0) refuse("it cannot be opened: {}", last_error());
  Bytes bytes;
  bytes.file_ = std::make_shared<Descriptor>(number);
  struct stat status {};
  if (::fstat(number, &status) != 0) refuse("it cannot be read: {}", last_error());
  if (S_ISDIR(status.st_mode)) refuse("it is a folder, not a file");
  if (!S_ISREG(status.st_mode)) return spool_stream(number, context);
  bytes.is_spool_ = false;
  bytes.path_ = path;
  bytes.size_ = static_cast<std::uint64_t>(status.st_size);
  return bytes;
}

void Bytes::append(std::string_view more) {
  size_ += more.size();
  if (!file_ && size_ > spool_memory) move_to_disk();
  if (file_) {
    write_to_spool(file_->number(), more);
  } else {
    memory_ += more;
  }
}

void Bytes::move_to_disk() {
  std::string name = spool_folder() + "/lpexplain-XXXXXX";
  const int number = ::mkostemp(name.data(), O_CLOEXEC);
  if (number < 0) fail_to_spool();
  file_ = std::make_shared<Descriptor>(number);
  ::unlink(name.c_str());
  path_ = fmt::format("/dev/fd/{}", number);
  write_to_spool(number, memory_);
  std::string().swap(memory_);
}

std::string Bytes::path() {
  if (!file_) move_to_disk();
  return path_;
}

std::string_view Bytes::read(std::uint64_t offset, std::size_t count, std::string& buffer) const {
  offset = std::min(offset, size_);
  count = std::min<std::uint64_t>(count, size_ - offset);
  if (!file_) return std::string_view(memory_).substr(offset, count);
  if (buffer.size() < count) buffer.resize(count);
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = ::pread(file_->number(), buffer.data() + done, count - done,
                                static_cast<off_t>(offset + done));
    if (got < 0) refuse("the file cannot be read: {}", last_error());
    if (got == 0) refuse("the file changed while it was being read");
    done += static_cast<std::size_t>(got);
  }
  return {buffer.data(), count};
}

std::string Bytes::read(std::uint64_t offset, std::size_t count) const {
  std::string buffer;
  return std::string(read(offset, count, buffer));
}

}  // namespace lpexplain::io
