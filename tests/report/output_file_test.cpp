#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <iterator>
#include <system_error>

#include "lpexplain/error.hpp"
#include "lpexplain/output.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

namespace fs = std::filesystem;

class OutputFileTest : public testing::Test {
 protected:
  static void save(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
  }

  [[nodiscard]] auto entries() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  TempFolder folder;
};

TEST_F(OutputFileTest, AppearsOnlyOnCommit) {
  OutputFile file(folder / "out");
  file.write("one ");
  file.write("two");
  EXPECT_FALSE(fs::exists(folder / "out"));
  file.commit();
  EXPECT_EQ(read_file(folder / "out"), "one two");
  EXPECT_EQ(entries(), 1);
}

TEST_F(OutputFileTest, LeavesTheOldFileAndNothingElseWhenAbandoned) {
  const fs::path path = folder.write("out", "old");
  OutputFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(entries(), 1);
}

TEST_F(OutputFileTest, KeepsAPrivateFilePrivate) {
  const fs::path path = folder.write("out", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path, mode);
  save(path, "new");
  EXPECT_EQ(fs::status(path).permissions(), mode);
}

TEST_F(OutputFileTest, WritesThroughALinkEvenToANewFile) {
  fs::create_symlink("real", folder / "link");
  save(folder / "link", "first");
  save(folder / "link", "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "real"), "second");
}

TEST_F(OutputFileTest, RefusesAnInputUnderAnyName) {
  const fs::path input = folder.write("in.csv", "data");
  fs::create_symlink(input, folder / "soft");
  fs::create_hard_link(input, folder / "hard");
  for (const char* name : {"in.csv", "./in.csv", "soft", "hard"}) {
    EXPECT_THAT(
        [&] {
          OutputFile(folder / name, {"", input});
        },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("is an input")));
  }
}

TEST_F(OutputFileTest, RefusesAtOnceWhatCannotBeWritten) {
  const fs::path file = folder.write("file", "");
  fs::create_symlink("loop", folder / "loop");
  for (const fs::path& path :
       {folder.path(), folder / "absent/out", folder / "absent/", file / "out", folder / "loop",
        folder / std::string(300, 'n'), fs::path()}) {
    EXPECT_THROW(OutputFile{path}, InputError) << path;
  }
}

TEST_F(OutputFileTest, WritesIntoAPipeAndLeavesItThere) {
  const fs::path path = folder / "pipe";
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  OutputFile file(path);  // With no reader yet, this must not wait.
  const int reader = ::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  file.write("abc");
  file.commit();
  std::array<char, 8> bytes{};
  EXPECT_EQ(::read(reader, bytes.data(), bytes.size()), 3);
  EXPECT_TRUE(fs::is_fifo(path));
  ::close(reader);
}

TEST_F(OutputFileTest, AppendsToAFileThatIsNamedByItsDescriptor) {
  const fs::path log = folder.write("log", "before ");
  const int descriptor = ::open(log.c_str(), O_WRONLY | O_APPEND);
  save(fmt::format("/dev/fd/{}", descriptor), "after");
  ::close(descriptor);
  EXPECT_EQ(read_file(log), "before after");
}

TEST_F(OutputFileTest, ReportsAFullDisk) {
  EXPECT_THROW(save("/dev/full", "x"), std::system_error);
}

TEST_F(OutputFileTest, KnowsWhenTwoWouldCollide) {
  fs::create_symlink("out", folder / "link");
  EXPECT_TRUE(OutputFile(folder / "out").collides_with(OutputFile(folder / "link")));
  EXPECT_TRUE(OutputFile("-").collides_with(OutputFile("/dev/stdout")));
  EXPECT_FALSE(OutputFile(folder / "out").collides_with(OutputFile(folder / "other")));
  EXPECT_FALSE(OutputFile("/dev/null").collides_with(OutputFile("/dev/null")));
}

TEST_F(OutputFileTest, ChecksAFolderWithoutMakingIt) {
  check_output_folder(folder / "new/deeper/");
  EXPECT_EQ(entries(), 0);
  const fs::path file = folder.write("file", "");
  EXPECT_THROW(check_output_folder(file), InputError);
  EXPECT_THROW(check_output_folder(file / "plots"), InputError);
}

}  // namespace
}  // namespace lpexplain::test
