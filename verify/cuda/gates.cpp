#include "verify/cuda/gates.h"

#include "verify/cuda/driver.h"
#include "verify/cuda/resources.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

namespace cuport::cuda {
namespace {

// Drops the gates that have opened, and gives the rest.
std::vector<Gate> take_shut_gates() {
  auto gates = process().with_resources([](Resources& r) { return std::exchange(r.gates, {}); });
  std::erase_if(gates, [](const Gate& gate) {
    if (CUPORT_DRIVER(cuEventQuery)(gate.event) == CUDA_ERROR_NOT_READY) return false;
    CUPORT_DRIVER(cuEventDestroy)(gate.event);
    return true;
  });
  return gates;
}

void keep(const std::vector<Gate>& gates) {
  process().with_resources(
      [&](Resources& r) { r.gates.insert(r.gates.end(), gates.begin(), gates.end()); });
}

} // namespace

bool is_gate(std::string_view name) {
  return name == "cuLaunchHostFunc" || name == "cuStreamAddCallback" ||
         name.starts_with("cuStreamWaitValue");
}

void note_gate(const CUpti_CallbackData& call) {
  if (process().graph_captures > 0) return;
  CUstream stream = nullptr; // The first parameter of each.
  std::memcpy(static_cast<void*>(&stream), call.functionParams, sizeof(void*));
  if (!stream && std::strstr(call.functionName, "_ptsz")) stream = CU_STREAM_PER_THREAD;
  Gate gate = {call.context};
  if (CUPORT_DRIVER(cuEventCreate)(&gate.event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS) return;
  CUPORT_DRIVER(cuEventRecord)(gate.event, stream);
  keep({gate});
}

void wait_for_gates() {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + seconds(2);
  for (std::vector<Gate> shut; !(shut = take_shut_gates()).empty();) {
    const bool gives_up =
        std::ranges::any_of(shut, &Gate::has_held) || steady_clock::now() > deadline;
    for (Gate& gate : shut) gate.has_held |= gives_up;
    keep(shut);
    if (gives_up)
      throw capture::Unrecordable(
          "a host function, or a wait for a value, was holding up a stream");
    std::this_thread::sleep_for(microseconds(200));
  }
}

} // namespace cuport::cuda
