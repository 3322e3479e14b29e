#include "support/process.h"

#include "support/environment.h"
#include "support/orphans.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>

namespace cuport::support {
namespace {

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry)
    if (!command.environment.contains({*entry, std::strcspn(*entry, "=")}))
      entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

struct SpawnSettings {
  explicit SpawnSettings(const Command& command) {
    posix_spawn_file_actions_init(&actions);
    // Copies above every target, so that setting one descriptor cannot spoil the source of another.
    const int above = command.descriptors.empty() ? 0 : command.descriptors.rbegin()->first + 1;
    for (const auto& [theirs, ours] : command.descriptors) {
      const Descriptor& copy = copies.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, above));
      if (copy)
        posix_spawn_file_actions_adddup2(&actions, copy.number(), theirs);
      else
        posix_spawn_file_actions_addclose(&actions, theirs);
    }
    if (!command.folder.empty())
      posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

    // This process may block signals for a while. A child would inherit that, and be deaf for good.
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  }
  ~SpawnSettings() {
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
  }

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  std::vector<Descriptor> copies;
};

// If our parent left SIGCHLD ignored, no child's status could be had.
void keep_statuses() {
  if (struct sigaction old; sigaction(SIGCHLD, nullptr, &old) == 0 && old.sa_handler == SIG_IGN)
    std::signal(SIGCHLD, SIG_DFL);
}

[[noreturn]] void run_copy(const std::function<void()>& job) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  job();
  _exit(0); // The parent's files and folders are the parent's to remove.
}

} // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) return "exited with status " + std::to_string(code);
  return "was ended by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

Process::Process(const Command& command) {
  keep_statuses();
  const std::string& program = command.words.at(0);
  const std::vector<std::string> environment = environment_of(command);
  const SpawnSettings settings(command);
  if (const int error =
          posix_spawnp(&id_, program.c_str(), &settings.actions, &settings.attributes,
                       pointers_to(command.words).data(), pointers_to(environment).data()))
    throw std::system_error(error, std::generic_category(), "cannot start '" + program + "'");
  ending_.emplace(id_);
  Orphans::set_owned(id_, true);
}

Process::Process(const std::function<void()>& job) {
  keep_statuses();
  id_ = fork();
  if (id_ < 0) throw_errno("cannot start a process");
  if (id_ == 0) run_copy(job);
  Orphans::set_owned(id_, true);
}

Process::~Process() {
  if (status_) return;
  kill(id_, SIGKILL);
  wait();
}

bool Process::has_ended() const {
  siginfo_t info = {};
  return status_ || waitid(P_PID, id_, &info, WEXITED | WNOWAIT | WNOHANG) != 0 || info.si_pid != 0;
}

ExitStatus Process::wait() {
  if (status_) return *status_;
  siginfo_t info;
  while (waitid(P_PID, id_, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  ending_.reset(); // Before the id is free for another process.
  Orphans::set_owned(id_, false);
  int status = 0;
  rusage usage = {};
  if (wait4(id_, &status, 0, &usage) != id_) return *(status_ = ExitStatus{.code = -1});
  if (WIFSIGNALED(status)) return *(status_ = ExitStatus{0, WTERMSIG(status), usage.ru_maxrss});
  return *(status_ = ExitStatus{WEXITSTATUS(status), 0, usage.ru_maxrss});
}

ExitStatus run(const Command& command) { return Process(command).wait(); }

Output run_for_output(Command command, bool with_errors) {
  Pipe pipe;
  command.descriptors[STDOUT_FILENO] = pipe.write_end.number();
  if (with_errors) command.descriptors[STDERR_FILENO] = pipe.write_end.number();
  Process process(command);
  pipe.write_end = {};
  std::string text = pipe.read_end.read_rest(command.words[0]);
  return {process.wait(), std::move(text)};
}

std::optional<std::string> find_program(const std::string& name) {
  const auto runs = [](const std::string& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) return runs(name) ? std::optional(name) : std::nullopt;
  std::istringstream folders(optional_variable("PATH").value_or("/usr/bin:/bin"));
  for (std::string folder; std::getline(folders, folder, ':');)
    if (std::string found = (folder.empty() ? "." : folder) + "/" + name; runs(found)) return found;
  return std::nullopt;
}

std::string toolkit_path(const std::string& relative) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

} // namespace cuport::support
