#include "support/orphans.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>

namespace cuport::support {
namespace {

struct Owned {
  std::mutex mutex;
  std::set<pid_t> children;
};

Owned& owned() {
  static auto& all = *new Owned;
  return all;
}

// Far cheaper than reading /proc.
bool has_children() {
  siginfo_t info;
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

} // namespace

struct Orphans::Entry {
  pid_t id = 0, parent = 0;
  std::string name;
  std::uint64_t ticks = 0;
};

std::vector<Orphans::Entry> Orphans::all_processes() {
  std::vector<Entry> all;
  std::error_code error;
  for (std::filesystem::directory_iterator at("/proc", error), end; at != end;
       at.increment(error)) {
    Entry entry;
    std::string line;
    if (!(std::istringstream(at->path().filename()) >> entry.id) ||
        !std::getline(std::ifstream(at->path() / "stat"), line, '\0'))
      continue;
    // The name stands in brackets, and may hold any character. proc(5) numbers the other fields.
    const std::size_t open = line.find('('), close = line.rfind(") ");
    if (close == std::string::npos || open > close) continue;
    entry.name = line.substr(open + 1, close - open - 1);
    std::istringstream rest(line.substr(close + 3));
    std::array<std::int64_t, 18> fields{};
    for (std::size_t number = 4; number < fields.size(); ++number) rest >> fields[number];
    entry.parent = static_cast<pid_t>(fields[4]);
    entry.ticks = fields[14] + fields[15] + fields[16] + fields[17];
    all.push_back(std::move(entry));
  }
  return all;
}

void Orphans::set_owned(pid_t child, bool is_owned) {
  const std::lock_guard lock(owned().mutex);
  if (is_owned)
    owned().children.insert(child);
  else
    owned().children.erase(child);
}

Orphans::Orphans() {
  if (has_children())
    for (const Entry& entry : all_processes())
      if (entry.parent == getpid()) earlier_.insert(entry.id);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

// The children of each become ours in turn. One that is stuck in a driver is not waited for.
Orphans::~Orphans() {
  for (int round = 0; round < 200; ++round) {
    const std::vector<Entry> left = living();
    if (left.empty()) break;
    for (const Entry& entry : left) kill(entry.id, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

bool Orphans::is_orphan(const Entry& entry) const {
  const std::lock_guard lock(owned().mutex);
  return entry.parent == getpid() && !earlier_.contains(entry.id) &&
         !owned().children.contains(entry.id);
}

// One that has just ended may have left children, which the list does not yet show as ours.
std::vector<Orphans::Entry> Orphans::living() const {
  std::vector<Entry> found;
  for (bool has_reaped = true; has_reaped && found.empty() && has_children();) {
    has_reaped = false;
    for (Entry& entry : all_processes()) {
      if (!is_orphan(entry)) continue;
      const pid_t ended = waitpid(entry.id, nullptr, WNOHANG);
      has_reaped |= ended > 0;
      if (ended == 0) found.push_back(std::move(entry));
    }
  }
  return found;
}

std::vector<std::string> Orphans::names() const {
  std::vector<std::string> names;
  for (Entry& entry : living()) names.push_back(std::move(entry.name));
  return names;
}

double Orphans::busy_seconds(pid_t child) const {
  const std::vector<Entry> all = all_processes();
  std::multimap<pid_t, const Entry*> by_parent;
  std::vector<const Entry*> family;
  for (const Entry& entry : all) {
    if (entry.id == child || is_orphan(entry))
      family.push_back(&entry);
    else
      by_parent.emplace(entry.parent, &entry);
  }
  double ticks = 0;
  for (std::size_t i = 0; i < family.size(); ++i) {
    ticks += static_cast<double>(family[i]->ticks);
    while (const auto next = by_parent.extract(family[i]->id)) family.push_back(next.mapped());
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

} // namespace cuport::support
