// The identity of AMD's cards, from a made-up copy of the kernel's files.
#include "runtime_shim/device/amd_cards.h"

#include "support/temporary_folder.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace cuport::test {
namespace {

// A processor, and four cards that differ only in their PCI domain, as MI300As do.
class AmdCards : public testing::Test {
protected:
  AmdCards() {
    write(node(0) + "/properties", "cpu_cores_count 24\nsimd_count 0\n");
    for (int card = 0; card < 4; ++card) {
      const std::string number = std::to_string(card), minor = std::to_string(128 + card);
      write(node(card + 1) + "/properties", "simd_count 912\nlocation_id 512\ndomain " + number +
                                                "\ndrm_render_minor " + minor +
                                                "\nunique_id 1229782938247303444" + number + "\n");
      write(node(card + 1) + "/caches/0/properties", "level 1\nsize 32\n");
      write(node(card + 1) + "/caches/1/properties", "level 2\nsize 4096\nsibling_map 1,1\n");
      write(node(card + 1) + "/caches/2/properties", "level 3\nsize 262144\n");
      write(node(card + 1) + "/mem_banks/0/properties", "width 8192\nmem_clk_max 1300\n");
      write("dev/dri/renderD" + minor, "");
    }
    choose(nullptr, nullptr);
  }
  ~AmdCards() override { choose(nullptr, nullptr); }

  static void choose(const char* first, const char* second) {
    first ? setenv("ROCR_VISIBLE_DEVICES", first, 1) : unsetenv("ROCR_VISIBLE_DEVICES");
    second ? setenv("GPU_DEVICE_ORDINAL", second, 1) : unsetenv("GPU_DEVICE_ORDINAL");
  }

  std::vector<runtime::Capabilities> identified(std::size_t count) const {
    std::vector<runtime::Capabilities> devices(
        count, {.amd_processor = "gfx90a", .cache_bytes = 16384, .pci_bus = 2});
    runtime::identify_amd_cards(devices, root.path());
    return devices;
  }

  // A digit for each device, or a dash if it has no address.
  std::string domains(std::size_t count) const {
    std::string digits;
    for (const runtime::Capabilities& device : identified(count))
      digits += device.pci_bus ? std::to_string(device.pci_domain) : "-";
    return digits;
  }

  const support::TemporaryFolder root;

private:
  static std::string node(int number) {
    return "sys/class/kfd/kfd/topology/nodes/" + std::to_string(number);
  }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root.file(name)).parent_path());
    std::ofstream(root.file(name)) << text;
  }
};

TEST_F(AmdCards, EachHasItsDomainUuidAndCache) {
  EXPECT_EQ(domains(4), "0123");
  const runtime::Capabilities last = identified(4).back();
  EXPECT_EQ(std::string(last.uuid.begin(), last.uuid.end()), "aaaaaaaaaaaaaacb");
  EXPECT_EQ(last.cache_bytes, 4U << 20);
  EXPECT_EQ(last.memory_mhz, 1300U);
  EXPECT_EQ(last.memory_bus_bits, 8192U);
}

TEST_F(AmdCards, TheRuntimesListsApplyInTurn) {
  choose("3,GPU-aaaaaaaaaaaaaac9,2,9,0", nullptr);
  EXPECT_EQ(domains(3), "312");
  choose("3,1,2", "2,0");
  EXPECT_EQ(domains(2), "23");
}

TEST_F(AmdCards, CardsOutsideTheJobAreNotCounted) {
  for (const char* file : {"dev/dri/renderD128", "dev/dri/renderD130"})
    std::filesystem::remove(root.file(file));
  EXPECT_EQ(domains(2), "13");
}

TEST_F(AmdCards, NothingIsGuessed) {
  EXPECT_EQ(domains(2), "--");
  EXPECT_EQ(identified(2)[0].uuid, decltype(runtime::Capabilities::uuid){});
  EXPECT_EQ(identified(2)[0].cache_bytes, 8U << 20);
}

} // namespace
} // namespace cuport::test
