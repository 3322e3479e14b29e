// The processes that a child leaves behind, such as a daemon.
//
// While an Orphans lives, they become this process's children in place of init's, so that they can
// be found and ended. One that lived on would hold our standard error open, and whoever reads that
// would wait for it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace cuport::support {

class Orphans {
public:
  Orphans();
  ~Orphans(); // Kills them, and all that they have started.
  Orphans(const Orphans&) = delete;
  Orphans& operator=(const Orphans&) = delete;

  // The names of those that still run.
  std::vector<std::string> names() const;
  // The processor time of them and of that child, with all their descendants.
  double busy_seconds(pid_t child) const;

  // A child that is owned, as a Process's is, is no orphan.
  static void set_owned(pid_t child, bool is_owned);

private:
  struct Entry;
  static std::vector<Entry> all_processes();
  bool is_orphan(const Entry& entry) const;
  std::vector<Entry> living() const;

  std::set<pid_t> earlier_; // Children that a shell has handed down.
};

} // namespace cuport::support
