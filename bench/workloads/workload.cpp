#include "bench/workloads/workload.h"

#include <algorithm>
#include <tuple>

namespace cuport::bench {
namespace {

std::vector<Workload>& all() {
  static std::vector<Workload> list;
  return list;
}

} // namespace

bool add_workload(Workload workload) {
  const auto later = std::find_if(all().begin(), all().end(), [&](const Workload& other) {
    return std::tie(other.position, other.name) > std::tie(workload.position, workload.name);
  });
  all().insert(later, std::move(workload));
  return true;
}

const std::vector<Workload>& workloads() { return all(); }

const Workload& find_workload(const std::string& name) {
  std::string known;
  for (const Workload& workload : all()) {
    if (workload.name == name) return workload;
    if (workload.position >= 0) known += (known.empty() ? "" : ", ") + workload.name;
  }
  throw BadValue("'" + name + "' is neither a file nor a workload; the workloads are " + known);
}

} // namespace cuport::bench
