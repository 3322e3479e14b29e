#include "bench/suite/machine.h"

#include "bench/machine/host.h"
#include "bench/measure/backend.h"
#include "bench/results/figures.h"
#include "bench/results/json.h"
#include "bench/suite/copy/survey.h"
#include "bench/user_program/check.h"
#include "bench/user_program/placement.h"
#include "bench/user_program/run_log.h"
#include "bench/worker/message.h"
#include "support/environment.h"
#include "support/forked_call.h"
#include "support/shared_library.h"
#include "verify/cuda/injection.h"

#include <unistd.h>

#include <algorithm>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

// The card that CUDA gives a program first. It starts the driver, so it is for a child process.
bench::Message describe_card() {
  enum Attribute : std::uint8_t { kProcessors = 16, kMajor = 75, kMinor = 76 };
  const support::SharedLibrary driver("libcuda.so.1");
  const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
    const auto function = driver.find<int(Arguments...)>(name);
    return function && function(arguments...) == 0;
  };
  int card = 0, version = 0;
  char name[256] = "", address[32] = "", uuid[16] = {};
  std::size_t bytes = 0;
  call("cuInit", 0U);
  call("cuDeviceGet", &card, 0);
  call("cuDeviceGetName", +name, 255, card);
  call("cuDeviceGetUuid", +uuid, card);
  call("cuDeviceGetPCIBusId", +address, 31, card);
  call("cuDeviceTotalMem_v2", &bytes, card);
  call("cuDriverGetVersion", &version);
  const auto attribute = [&](int which) {
    int value = 0;
    call("cuDeviceGetAttribute", &value, which, card);
    return value;
  };
  const bench::Device device =
      bench::cuda_device(name, bench::uuid_text(uuid), address, attribute(kProcessors), bytes,
                         static_cast<std::uint64_t>(version));
  return bench::message_of(device).with("arch", "sm_" + std::to_string(attribute(kMajor)) +
                                                    std::to_string(attribute(kMinor)));
}

void find_cuda(Machine& machine) {
  bench::Side& side = machine.sides[kCuda];
  if (const auto nvcc = verify::find_nvcc()) machine.nvcc = fs::canonical(*nvcc);
  if (machine.nvcc.empty()) {
    side.skipped = "there is no nvcc";
    return;
  }
  side.compiler = verify::nvcc_version(machine.nvcc);
  side.skipped = cuda::why_unavailable().value_or("");
  if (!side.skipped.empty()) return;
  const auto card = support::ForkedCall<bench::Message>(describe_card).result();
  if (!card) throw std::runtime_error("NVIDIA's driver crashed; leave it out with --no-cuda");
  side.device = bench::device_of(*card);
  side.environment = bench::environment_of("cuda");
  machine.arch = card->text("arch");
  if (!bench::same_hardware(side.device, machine.sides[kPorted].device))
    machine.sides[kPorted].labels.emplace_back("not the device that cuda ran on");
}

void add_stamps(const fs::path& place, std::set<std::string>& facts) {
  std::error_code error;
  if (fs::is_regular_file(place, error)) facts.insert(place.string() + stamp_of(place));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place, error))
    if (entry.is_regular_file(error)) facts.insert(entry.path().string() + stamp_of(entry.path()));
}

bool may_change_figures(std::string_view setting) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"CUPORT_",    "CUDA",          "CUBLAS_",
                                              "NVCC_",      "NVIDIA_TF32",   "POCL_",
                                              "OCL_",       "CL_CONFIG_",    "OMP_",
                                              "HSA_",       "ROCR_",         "GPU_",
                                              "CC=",        "CXX=",          "CFLAGS=",
                                              "CXXFLAGS=",  "CPPFLAGS=",     "LDFLAGS=",
                                              "CPATH=",     "LIBRARY_PATH=", "LD_LIBRARY_PATH=",
                                              "LD_PRELOAD="},
      [&](std::string_view start) { return setting.starts_with(start); });
}

std::string hash_of_machine(const Machine& machine) {
  bench::Results described = bench::start_results({});
  described.started.clear();
  described.sides = machine.sides;
  std::set<std::string> facts = {bench::to_json(described)};
  for (char** setting = environ; *setting; ++setting)
    if (may_change_figures(*setting)) facts.insert(*setting);
  for (const char* part :
       {"bin/cuport", "bin/cuport-cc", "lib", "libexec/cuport", "share/cuport/builtins"})
    add_stamps(support::toolkit_path(part), facts);
  // In a build folder these are links, which a walk does not follow.
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(support::toolkit_path("include"), error))
    add_stamps(entry, facts);
  for (const std::string& place : {machine.nvcc, support::find_program("g++").value_or(""),
                                   bench::edited_kernels(), support::variable("CUPORT_TUNING_DIR"),
                                   support::variable("XDG_DATA_HOME") + "/cuport/tuning",
                                   support::variable("HOME") + "/.local/share/cuport/tuning"})
    add_stamps(place, facts);
  std::string all;
  for (const std::string& fact : facts) all += fact + '\0';
  return hash_of(all);
}

} // namespace

Machine find_machine(const std::optional<bench::Rank>& rank, bool wants_cuda, bool times_together) {
  const bench::Placement placement = bench::place_program(rank);
  Machine machine{{{.id = "cuda", .api = "cuda", .skipped = "--no-cuda"},
                   {.id = "opencl", .api = "opencl", .device = placement.device}}};
  bench::Side& ported = machine.sides[kPorted];
  ported.compiler = "cuport-cc " + bench::start_results({}).cuport;
  ported.environment = bench::environment_of("opencl");
  if (times_together && rank && rank->local_size > 1) {
    for (bench::Side& side : machine.sides) {
      side.labels = placement.labels;
      side.labels.emplace_back("timed beside other ranks");
    }
  }
  if (!bench::edited_kernels().empty()) ported.labels.emplace_back("edited kernels");
  if (wants_cuda) find_cuda(machine);
  machine.hash = hash_of_machine(machine);
  return machine;
}

} // namespace cuport::suite
