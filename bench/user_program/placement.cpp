#include "bench/user_program/placement.h"

#include "bench/machine/opencl_device.h"
#include "bench/worker/message.h"
#include "support/forked_call.h"

#include <algorithm>
#include <cstdlib>

namespace cuport::bench {
namespace {

// "GPU-" and the digits in groups of 8, 4, 4, 4 and 12.
std::string cuda_name_of(std::string uuid) {
  for (const std::size_t at : {20, 16, 12, 8}) uuid.insert(at, "-");
  return "GPU-" + uuid;
}

// A side's environment holds the variables to set.
Side choose(const std::optional<Rank>& rank) {
  const runtime::DeviceList list = runtime::list_devices();
  if (list.visible.empty()) throw std::runtime_error(list.notes.front());
  DeviceShare share;
  if (rank)
    share = share_devices(*rank, list.visible.size(), !list.devices[list.visible[0]].is_cpu);
  const std::size_t index = list.visible[share.index];
  Side side{.device = describe(list.devices[index])};
  if (share.ranks > 1) side.labels = {"device shared by " + std::to_string(share.ranks) + " ranks"};

  const auto is_nvidia = [](const runtime::Capabilities& each) {
    return each.quirks.vendor == runtime::Vendor::Nvidia;
  };
  const auto cards = std::ranges::count_if(list.devices, is_nvidia);
  const bool takes_one = rank || list.visible.size() == 1;
  if (takes_one && cards > 1 && is_nvidia(list.devices[index]) && !side.device.uuid.empty()) {
    // NVIDIA's OpenCL driver obeys this too, and then lists only that card.
    side.environment = {{"CUDA_VISIBLE_DEVICES", cuda_name_of(side.device.uuid)},
                        {"CUPORT_DEVICE", "nvidia"}};
  } else if (rank) {
    side.environment = {{"CUPORT_DEVICE", std::to_string(index)}};
  }
  return side;
}

// The process that times programs must not start a driver.
Side choose_in_child(const std::optional<Rank>& rank) {
  support::ForkedCall<Message> call([&] {
    const Side side = choose(rank);
    Message message = message_of(side.device).with_all("set.", side.environment);
    for (const std::string& label : side.labels) message.with("label", label);
    return message;
  });
  const std::optional<Message> answer = call.result();
  if (!answer) throw std::runtime_error("listing the OpenCL devices " + call.status().describe());
  Side side{.device = device_of(*answer)};
  side.labels = answer->texts("label");
  side.environment = answer->all("set.");
  return side;
}

} // namespace

Placement place_program(const std::optional<Rank>& rank) {
  const Side side = choose_in_child(rank);
  for (const auto& [name, value] : side.environment) setenv(name.c_str(), value.c_str(), 1);
  if (!side.environment.empty() && choose_in_child(std::nullopt).device != side.device)
    throw std::runtime_error("cannot keep the program on " + side.device.name +
                             "; give it one card with CUDA_VISIBLE_DEVICES");
  return {side.device, side.labels};
}

} // namespace cuport::bench
