#include "runtime_shim/device/amd_cards.h"

#include "support/environment.h"

#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace cuport::runtime {
namespace {

namespace fs = std::filesystem;

struct Card {
  unsigned domain, bus, device;
  std::string id; // Sixteen hexadecimal digits, or none.
  std::uint64_t l2_bytes;
  unsigned memory_mhz, memory_bus_bits;

  bool is_at(const Capabilities& place) const {
    return bus == place.pci_bus && device == place.pci_device;
  }
};

// Each line is a name and a number. A name that is missing reads as 0.
std::map<std::string, std::uint64_t> properties_in(const fs::path& folder) {
  std::map<std::string, std::uint64_t> properties;
  std::ifstream file(folder / "properties");
  std::string name;
  for (std::uint64_t value = 0; file >> name >> value;) properties[name] = value;
  return properties;
}

// The folders 0, 1, 2 and so on.
std::vector<fs::path> numbered_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  while (fs::exists(folder / std::to_string(found.size()), error))
    found.push_back(folder / std::to_string(found.size()));
  return found;
}

std::uint64_t l2_bytes_of(const fs::path& node) {
  // The larger caches come after the hundreds of L1s.
  const std::vector<fs::path> caches = numbered_in(node / "caches");
  for (auto cache = caches.rbegin(); cache != caches.rend(); ++cache)
    if (auto properties = properties_in(*cache); properties["level"] == 2)
      return properties["size"] << 10;
  return 0;
}

// The runtime passes over a card that a container or a job's control group keeps from it.
std::vector<Card> usable_cards(const fs::path& root) {
  std::vector<Card> cards;
  for (const fs::path& node : numbered_in(root / "sys/class/kfd/kfd/topology/nodes")) {
    auto properties = properties_in(node);
    const fs::path file =
        root / ("dev/dri/renderD" + std::to_string(properties["drm_render_minor"]));
    if (properties["simd_count"] == 0 || access(file.c_str(), R_OK | W_OK) != 0) continue;
    char id[17] = "";
    if (properties["unique_id"])
      std::snprintf(id, sizeof id, "%016" PRIx64, properties["unique_id"]);
    const auto location = static_cast<unsigned>(properties["location_id"]);
    auto memory = properties_in(node / "mem_banks/0");
    cards.push_back({static_cast<unsigned>(properties["domain"]), location >> 8 & 0xFF,
                     location >> 3 & 0x1F, id, l2_bytes_of(node),
                     static_cast<unsigned>(memory["mem_clk_max"]),
                     static_cast<unsigned>(memory["width"])});
  }
  return cards;
}

// The variable lists positions or UUIDs, and ends at the first entry that names no card.
std::vector<Card> chosen_by(const char* variable, const std::vector<Card>& cards) {
  std::istringstream entries(support::variable(variable));
  if (entries.str().empty()) return cards;
  std::vector<Card> chosen;
  for (std::string entry; std::getline(entries, entry, ',');) {
    const auto names = [&](std::size_t at) {
      return entry.starts_with("GPU-") ? ("GPU-" + cards[at].id).starts_with(entry)
                                       : entry == std::to_string(at);
    };
    std::size_t at = 0;
    while (at < cards.size() && !names(at)) ++at;
    if (at == cards.size()) break;
    chosen.push_back(cards[at]);
  }
  return chosen;
}

// For a machine without amdkfd. On gfx942 each chiplet has a cache of this size.
std::uint64_t usual_l2_bytes(const Capabilities& device) {
  constexpr std::pair<std::string_view, unsigned> kMebibytes[] = {
      {"gfx906", 4}, {"gfx908", 8}, {"gfx90a", 8}, {"gfx942", 4}, {"gfx1030", 4}, {"gfx1100", 6}};
  for (const auto& [processor, mebibytes] : kMebibytes)
    if (device.amd_processor == processor) return std::uint64_t{mebibytes} << 20;
  return device.cache_bytes;
}

void take_identity(Capabilities& device, const Card& card, const std::vector<Card>& all) {
  device.pci_domain = card.domain;
  if (card.l2_bytes) device.cache_bytes = card.l2_bytes;
  device.memory_mhz = card.memory_mhz;
  device.memory_bus_bits = card.memory_bus_bits;
  // As in HIP, the digits themselves are the UUID. The partitions of one card may share theirs.
  if (std::ranges::count(all, card.id, &Card::id) == 1)
    std::ranges::copy(card.id, device.uuid.begin());
}

} // namespace

void identify_amd_cards(std::span<Capabilities> devices, const std::string& root) {
  const std::vector<Card> all = usable_cards(root);
  const std::vector<Card> listed =
      chosen_by("GPU_DEVICE_ORDINAL", chosen_by("ROCR_VISIBLE_DEVICES", all));
  const bool is_in_order = std::ranges::equal(listed, devices, &Card::is_at);
  for (std::size_t index = 0; index < devices.size(); ++index) {
    Capabilities& device = devices[index];
    device.cache_bytes = usual_l2_bytes(device);
    const auto is_there = [&](const Card& card) { return card.is_at(device); };
    if (device.has_extension("cl_khr_pci_bus_info") && !is_in_order) continue;
    if (is_in_order)
      take_identity(device, listed[index], all);
    else if (std::ranges::count_if(all, is_there) == 1)
      take_identity(device, *std::ranges::find_if(all, is_there), all);
    else
      device.pci_bus = device.pci_device = 0;
  }
}

} // namespace cuport::runtime
