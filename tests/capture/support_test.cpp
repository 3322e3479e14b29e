#include "support/output_file.h"
#include "support/process.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

namespace cuport::support {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const TemporaryFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(OutputFile, ReplacesOnlyOnCommitAndKeepsLinksAndModes) {
  const TemporaryFolder folder;
  write_file(folder.file("real"), "old");
  fs::permissions(folder.file("real"), fs::perms(0640));
  fs::create_symlink("real", folder.file("link"));
  OutputFile(folder.file("link")).write("dropped");
  OutputFile file(folder.file("link"));
  file.write("new");
  EXPECT_EQ(read_file(folder.file("real")), "old");
  file.commit();
  EXPECT_EQ(read_file(folder.file("real")), "new");
  EXPECT_EQ(fs::status(folder.file("real")).permissions(), fs::perms(0640));
  EXPECT_EQ(files_in(folder), 2);
}

TEST(OutputFile, RefusesBadPathsAtOnce) {
  const TemporaryFolder folder;
  for (const std::string& path : {folder.path(), folder.file("no/a"), folder.file("a/"), {}})
    EXPECT_THROW(OutputFile{path}, std::system_error) << path;
}

TEST(OutputFile, LeavesNothingWhenThereIsNoRoom) {
  const TemporaryFolder folder;
  const auto overfill = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit small = {1000, 1000};
    setrlimit(RLIMIT_FSIZE, &small);
    try {
      write_file(folder.file("a"), std::string(2000, 'x'));
    } catch (const std::system_error& error) {
      _exit(error.code().value());
    }
  };
  EXPECT_EXIT(overfill(), testing::ExitedWithCode(EFBIG), "");
  EXPECT_EQ(files_in(folder), 0);
}

TEST(OnSignal, ClearsAwayFilesAndChildren) {
  const TemporaryFolder outer;
  Pipe held;
  const auto interrupt = [&] {
    setenv("TMPDIR", outer.path().c_str(), 1);
    const TemporaryFolder inner;
    fs::create_directory(inner.file("deep"));
    write_file(inner.file("deep/a"), "text");
    OutputFile draft(outer.file("draft"));
    draft.write("text");
    const Process child(
        {.words = {"sleep", "1000"}, .descriptors = {{1, held.write_end.number()}}});
    raise(SIGTERM);
  };
  EXPECT_EXIT(interrupt(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(files_in(outer), 0);
  held.write_end = {};
  EXPECT_EQ(held.read_end.read_rest("the child's output"), ""); // Returns once the child is gone.
}

TEST(Process, StartsWithNoSignalBlocked) {
  sigset_t blocked, old;
  sigfillset(&blocked);
  pthread_sigmask(SIG_SETMASK, &blocked, &old);
  const Output output = run_for_output({.words = {"grep", "SigBlk", "/proc/self/status"}});
  pthread_sigmask(SIG_SETMASK, &old, nullptr);
  EXPECT_EQ(output.text, "SigBlk:\t0000000000000000\n");
}

TEST(Process, PassesWordsEnvironmentAndFolder) {
  const auto [status, text] = run_for_output(
      {.words = {"sh", "-c", R"(echo "$1|$HOME|$PWD"; echo error >&2; exit 3)", "sh", "a $b;"},
       .environment = {{"HOME", "x y"}},
       .folder = "/"},
      true);
  EXPECT_EQ(text, "a $b;|x y|/\nerror\n");
  EXPECT_EQ(status.describe(), "exited with status 3");
  EXPECT_EQ(run({.words = {"sh", "-c", "kill -9 $$"}}).signal, 9);
  EXPECT_THROW(run({.words = {"no-such-program"}}), std::system_error);
  EXPECT_TRUE(find_program("sh") && !find_program("no-such-program"));
}

} // namespace
} // namespace cuport::support
