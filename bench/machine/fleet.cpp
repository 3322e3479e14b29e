#include "bench/machine/fleet.h"

#include "support/environment.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace cuport::bench {
namespace {

struct Launcher {
  const char *rank, *size, *local_rank, *local_size;
};

// mpirun comes first: inside a Slurm job its ranks inherit the variables of the whole job. A batch
// script has SLURM_PROCID too, but only the tasks of srun have a step's size.
constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_RANK",
     "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, // MPICH and Intel MPI
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", nullptr},
};

[[noreturn]] void refuse(const char* variable) {
  throw std::runtime_error("the launcher's variable " + std::string(variable) + " is '" +
                           support::variable(variable) + "', which makes no sense");
}

// Takes a count off the front of the text.
int take_count(std::string_view& text, const char* variable) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || value < 0) refuse(variable);
  text.remove_prefix(end - text.data());
  return value;
}

int count_in(const char* variable) {
  const std::string whole = support::variable(variable);
  std::string_view text = whole;
  const int value = take_count(text, variable);
  if (!text.empty()) refuse(variable);
  return value;
}

// Slurm lists the tasks of all nodes: "4(x2),3" is 4, 4 and 3.
int slurm_local_size() {
  constexpr const char* kTasks = "SLURM_STEP_TASKS_PER_NODE";
  const std::string whole = support::variable(kTasks);
  std::string_view text = whole;
  const auto take = [&](std::string_view prefix) {
    const bool is_there = text.starts_with(prefix);
    if (is_there) text.remove_prefix(prefix.size());
    return is_there;
  };
  for (int node = count_in("SLURM_NODEID");;) {
    const int tasks = take_count(text, kTasks);
    node -= take("(x") ? take_count(text, kTasks) : 1;
    if (node < 0) return tasks;
    if (!take("),") && !take(",")) refuse(kTasks);
  }
}

// Since 23.11, --gpus-per-task shows only in a list such as "cpu=8,gres/gpu:mi250=1".
bool slurm_gives_own_gpus() {
  const std::string resources = support::variable("SLURM_TRES_PER_TASK");
  for (const char* gpus : {"gres/gpu=", "gres/gpu:", "gres:gpu"})
    if (resources.find(gpus) != std::string::npos) return true;
  return !support::variable("SLURM_GPUS_PER_TASK").empty();
}

} // namespace

std::optional<Rank> find_rank() {
  for (const Launcher& launcher : kLaunchers) {
    if (support::variable(launcher.rank).empty() || support::variable(launcher.size).empty() ||
        support::variable(launcher.local_rank).empty())
      continue;
    Rank rank{count_in(launcher.rank), count_in(launcher.size), count_in(launcher.local_rank)};
    if (rank.rank >= rank.size) refuse(launcher.rank);
    if (rank.size == 1) return std::nullopt;
    rank.local_size = launcher.local_size ? count_in(launcher.local_size) : slurm_local_size();
    if (rank.local_rank >= rank.local_size) refuse(launcher.local_rank);
    rank.has_own_gpus = !launcher.local_size && slurm_gives_own_gpus();
    return rank;
  }
  return std::nullopt;
}

DeviceShare share_devices(const Rank& rank, std::size_t device_count, bool are_gpus) {
  if (are_gpus && rank.has_own_gpus) return {};
  const int count = static_cast<int>(std::max<std::size_t>(device_count, 1));
  const int index = rank.local_rank % count;
  // CPU devices are one processor under several drivers.
  const int ranks = are_gpus ? (rank.local_size - index + count - 1) / count : rank.local_size;
  return {static_cast<std::size_t>(index), ranks};
}

std::string path_for_rank(const std::string& path, const Rank& rank) {
  std::string number = std::to_string(rank.rank);
  number.insert(0, std::to_string(rank.size - 1).size() - number.size(), '0');
  std::filesystem::path result(path);
  result.replace_filename(result.stem().string() + ".rank" + number + result.extension().string());
  return result.string();
}

} // namespace cuport::bench
