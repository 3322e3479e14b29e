// Lets one command line serve a whole fleet. Under mpirun or srun each rank takes a device of its
// own and writes files of its own. Ranks never talk, so no MPI library is linked: the launcher's
// environment variables say all that is needed.
//
//   if (const std::optional<Rank> rank = find_rank()) {
//     const DeviceShare share = share_devices(*rank, list.visible.size());
//     use(list.visible[share.index]);
//     json_path = path_for_rank(json_path, *rank);
//   }
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace cuport::bench {

struct Rank {
  int rank = 0, size = 1;             // In the whole job.
  int local_rank = 0, local_size = 1; // On this host.
  bool has_own_gpus = false;          // The launcher has given this rank GPUs that no other sees.
};

// None outside a launcher, and in a job of one rank. Throws std::runtime_error if the launcher's
// variables make no sense.
std::optional<Rank> find_rank();

struct DeviceShare {
  std::size_t index = 0; // Among the devices that this rank sees.
  int ranks = 1;         // On that device. Above 1, they slow each other.
};

// Pass are_gpus = false for CPU devices, which no launcher hands out.
DeviceShare share_devices(const Rank& rank, std::size_t device_count, bool are_gpus = true);

// "out/h100.json" becomes "out/h100.rank03.json" in a job of 11 to 100 ranks.
std::string path_for_rank(const std::string& path, const Rank& rank);

} // namespace cuport::bench
