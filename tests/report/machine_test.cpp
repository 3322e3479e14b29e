#include "bench/machine/fleet.h"
#include "bench/machine/sensors.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <semaphore>

namespace cuport::bench {
namespace {

using support::cpu_sensors;
using support::gpu_sensors;
using support::Quantity;
using support::SensorPaths;

double mock_seconds = 0;

class SensorFiles : public testing::Test {
protected:
  ~SensorFiles() override { std::filesystem::remove_all(paths_.sysfs); }

  void write(const std::string& file, const std::string& text) const {
    const std::filesystem::path path = paths_.sysfs + '/' + file;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }

  SensorPaths paths_{testing::TempDir() + "cuport-sysfs-" + std::to_string(getpid()), MOCK_NVML,
                     [] { return mock_seconds; }};
};

TEST_F(SensorFiles, HwmonIsThatOfTheCardAtTheAddress) {
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon2/power1_average", "35000000");
  write("bus/pci/devices/0001:c1:00.0/hwmon/hwmon5/power1_input", "412000000");
  write("bus/pci/devices/0001:c1:00.0/hwmon/hwmon5/freq1_input", "1700000000");
  write("bus/pci/devices/0001:c1:00.0/hwmon/hwmon5/temp2_input", "71000");
  EXPECT_DOUBLE_EQ(gpu_sensors({0, 3, 0}, paths_)->read().watts.value(), 35);
  const SensorReading reading = gpu_sensors({1, 0xc1, 0}, paths_)->read();
  EXPECT_DOUBLE_EQ(reading.watts.value(), 412);
  EXPECT_DOUBLE_EQ(reading.clock_mhz.value(), 1700);
  EXPECT_DOUBLE_EQ(reading.celsius.value(), 71);

  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon2/power1_average", "N/A");
  const auto broken = gpu_sensors({0, 3, 0}, paths_);
  EXPECT_FALSE(broken->read().watts);
  EXPECT_TRUE(broken->why_no_power().ends_with("power1_average: no number in it"));
}

TEST_F(SensorFiles, APresentDrawIsAveragedUnderTheLoad) {
  const auto draw = [&](const char* microwatts) {
    write("bus/pci/devices/0000:03:00.0/hwmon/hwmon2/power1_input", microwatts);
  };
  draw("700000000");
  const auto sensors = gpu_sensors({0, 3, 0}, paths_);
  sensors->sample();
  draw("500000000");
  sensors->sample();
  draw("130000000"); // The load has stopped.
  EXPECT_DOUBLE_EQ(sensors->read().watts.value(), 600);
  EXPECT_DOUBLE_EQ(sensors->read().watts.value(), 130);
}

TEST_F(SensorFiles, AmdGivesClocksAndMemoryOnRequest) {
  const std::string card = "bus/pci/devices/0000:03:00.0/";
  write(card + "hwmon/hwmon2/freq2_input", "400000000");
  write(card + "hwmon/hwmon2/power1_cap", "300000000");
  write(card + "pp_dpm_mclk", "S: 19Mhz\n0: 400Mhz *\n1: 1600Mhz\n");
  write(card + "mem_info_vram_total", "68702699520");
  write(card + "mem_info_vram_used", "702699520");
  const auto sensors = gpu_sensors({0, 3, 0}, paths_);
  EXPECT_DOUBLE_EQ(sensors->ask(Quantity::MemoryMegahertz).value(), 400);
  EXPECT_DOUBLE_EQ(sensors->ask(Quantity::MostWatts).value(), 300);
  EXPECT_EQ(sensors->ask(Quantity::MostMemoryMegahertz), 1600);
  EXPECT_EQ(sensors->ask(Quantity::FreeBytes), 68e9);
  for (const Quantity absent : {Quantity::Watts, Quantity::MostCoreMegahertz, Quantity::Celsius})
    EXPECT_FALSE(sensors->ask(absent));
}

TEST(Sensors, AreSampledWhileALoadRuns) {
  struct Counting : Sensors {
    void sample() override { samples.release(); }
    SensorReading read() override { return {}; }
    std::string source() const override { return ""; }
    std::string why_no_power() const override { return ""; }
    std::counting_semaphore<> samples{0};
  } sensors;
  sample_while(sensors, [&] {
    for (int count = 0; count < 3; ++count)
      EXPECT_TRUE(sensors.samples.try_acquire_for(std::chrono::minutes(1)));
  });
}

TEST_F(SensorFiles, TheSocketOfAnMi250IsNotOneGpusPower) {
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon2/power1_average", "480000000");
  write("bus/pci/devices/0000:03:00.0/vendor", "0x1002");
  write("bus/pci/devices/0000:03:00.0/device", "0x740c");
  const auto half = gpu_sensors({0, 3, 0}, paths_);
  EXPECT_FALSE(half->read().watts);
  EXPECT_TRUE(half->why_no_power().ends_with("covers both halves (480 W)"));
  write("bus/pci/devices/0000:03:00.0/device", "0x740f"); // An MI210.
  EXPECT_EQ(gpu_sensors({0, 3, 0}, paths_)->read().watts, 480);
}

TEST_F(SensorFiles, RaplSumsPackagesAcrossAWrap) {
  EXPECT_EQ(cpu_sensors(paths_)->why_no_power(), "this machine has no RAPL counters");
  const auto zone = [&](const std::string& id, const char* name, const char* microjoules) {
    write("class/powercap/intel-rapl:" + id + "/name", name);
    write("class/powercap/intel-rapl:" + id + "/energy_uj", microjoules);
    write("class/powercap/intel-rapl:" + id + "/max_energy_range_uj", "1000000000");
  };
  zone("0", "package-0", "5000000");
  zone("0:0", "core", "1000000");
  zone("1", "package-1", "990000000");
  write("devices/system/cpu/cpufreq/policy0/scaling_cur_freq", "2000000");
  write("devices/system/cpu/cpufreq/policy1/scaling_cur_freq", "3000000");
  const auto sensors = cpu_sensors(paths_);
  EXPECT_FALSE(sensors->read().watts);

  zone("0", "package-0", "105000000");
  zone("0:0", "core", "81000000");
  zone("1", "package-1", "50000000");
  mock_seconds += 2;
  const SensorReading reading = sensors->read();
  EXPECT_DOUBLE_EQ(reading.watts.value(), 80);
  EXPECT_DOUBLE_EQ(reading.clock_mhz.value(), 2500);

  mock_seconds += 2;
  EXPECT_FALSE(sensors->read().watts);
  EXPECT_EQ(sensors->why_no_power(), "the energy counter does not advance");
}

TEST_F(SensorFiles, NvmlCountsEnergyOverLongIntervals) {
  const auto sensors = gpu_sensors({0, 0x3b, 0}, paths_);
  EXPECT_EQ(sensors->source(), "NVML");
  EXPECT_DOUBLE_EQ(sensors->read().watts.value(), 71.5);
  mock_seconds += 2;
  const SensorReading reading = sensors->read();
  EXPECT_DOUBLE_EQ(reading.watts.value(), 350);
  EXPECT_EQ(reading.clock_mhz, 1755);
  EXPECT_EQ(reading.celsius, 64);
  EXPECT_EQ(reading.throttling, "power limit, temperature");
  mock_seconds += 0.125;
  EXPECT_DOUBLE_EQ(sensors->read().watts.value(), 71.5);
}

TEST_F(SensorFiles, EachFailureSaysWhy) {
  const auto why = [&](const PciAddress& address) {
    const auto sensors = gpu_sensors(address, paths_);
    EXPECT_FALSE(sensors->read().watts);
    return sensors->why_no_power();
  };
  EXPECT_EQ(why({}), "the driver gives no PCI address for this device");
  EXPECT_EQ(why({0, 0x5e, 0}), "NVML gives no power for this GPU: unsupported");
  EXPECT_EQ(why({0, 9, 0}),
            "0000:09:00.0 has no hwmon, and NVML has no GPU at 0000:09:00.0: absent");
  paths_.nvml = "no-such.so";
  EXPECT_EQ(why({0, 9, 0}), "0000:09:00.0 has no hwmon, and NVML (no-such.so) is not installed");
}

// "rank/size local/size" under these variables alone.
std::string rank_under(std::vector<const char*> variables) {
  variables.push_back(nullptr);
  char** const usual = std::exchange(environ, const_cast<char**>(variables.data()));
  std::string result = "none";
  try {
    if (const std::optional<Rank> rank = find_rank()) {
      result = std::to_string(rank->rank) + '/' + std::to_string(rank->size) + ' ' +
               std::to_string(rank->local_rank) + '/' + std::to_string(rank->local_size) +
               (rank->has_own_gpus ? " own" : "");
    }
  } catch (const std::runtime_error& error) {
    result = error.what();
  }
  environ = usual;
  return result;
}

TEST(Fleet, ReadsEachLauncher) {
  EXPECT_EQ(rank_under({}), "none");
  EXPECT_EQ(rank_under({"SLURM_PROCID=0", "SLURM_NTASKS=8", "SLURM_LOCALID=0"}), "none");
  EXPECT_EQ(rank_under({"PMI_RANK=5", "PMI_SIZE=8", "MPI_LOCALRANKID=1", "MPI_LOCALNRANKS=4"}),
            "5/8 1/4");
  std::vector<const char*> slurm = {"SLURM_NODEID=2", "SLURM_PROCID=9", "SLURM_STEP_NUM_TASKS=11",
                                    "SLURM_LOCALID=1", "SLURM_STEP_TASKS_PER_NODE=4(x2),3"};
  EXPECT_EQ(rank_under(slurm), "9/11 1/3");
  slurm[0] = "SLURM_NODEID=1";
  EXPECT_EQ(rank_under(slurm), "9/11 1/4");
  for (const char* asked :
       {"SLURM_GPUS_PER_TASK=1", "SLURM_TRES_PER_TASK=cpu=8,gres/gpu=1",
        "SLURM_TRES_PER_TASK=gres/gpu:mi250=1", "SLURM_TRES_PER_TASK=gres:gpu:1"}) {
    slurm.push_back(asked);
    EXPECT_EQ(rank_under(slurm), "9/11 1/4 own") << asked;
    slurm.pop_back();
  }
  slurm.push_back("SLURM_TRES_PER_TASK=cpu=8,gres/gpumem=4G");
  EXPECT_EQ(rank_under(slurm), "9/11 1/4");
  slurm[0] = "SLURM_NODEID=3";
  EXPECT_TRUE(rank_under(slurm).ends_with("is '4(x2),3', which makes no sense"));
  slurm.insert(slurm.end(), {"OMPI_COMM_WORLD_RANK=3", "OMPI_COMM_WORLD_SIZE=4",
                             "OMPI_COMM_WORLD_LOCAL_RANK=1", "OMPI_COMM_WORLD_LOCAL_SIZE=2"});
  EXPECT_EQ(rank_under(slurm), "3/4 1/2");
}

TEST(Fleet, SharesDevicesAndNamesFiles) {
  const auto share = [](Rank rank, std::size_t devices, bool are_gpus) {
    const DeviceShare result = share_devices(rank, devices, are_gpus);
    return std::pair(static_cast<int>(result.index), result.ranks);
  };
  EXPECT_EQ(share({7, 8, 3, 4}, 4, true), std::pair(3, 1));
  EXPECT_EQ(share({2, 3, 2, 3}, 2, true), std::pair(0, 2));
  EXPECT_EQ(share({1, 3, 1, 3}, 2, true), std::pair(1, 1));
  EXPECT_EQ(share({1, 2, 1, 2}, 2, false), std::pair(1, 2));
  EXPECT_EQ(share({3, 4, 3, 4, true}, 1, true), std::pair(0, 1));
  EXPECT_EQ(path_for_rank("out.d/h100.json", {3, 16}), "out.d/h100.rank03.json");
  EXPECT_EQ(path_for_rank("out.d/results", {9, 10}), "out.d/results.rank9");
}

} // namespace
} // namespace cuport::bench
