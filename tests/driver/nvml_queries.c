/* NVML's queries, and the properties that come from it. With no argument the devices are those of
 * mock_driver.c, with mock_nvml.c behind them. With one, the device is a CPU. */
#include <cuda_runtime_api.h>
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) ((holds) ? (void)0 : (printf("FAIL: %s\n", #holds), exit(1)))

static void check_identities(nvmlDevice_t first) {
  char text[NVML_DEVICE_UUID_BUFFER_SIZE];
  nvmlDevice_t other;
  nvmlPciInfo_t place;
  unsigned number = 0;
  CHECK(!nvmlDeviceGetCount(&number) && number == 3);
  CHECK(!nvmlDeviceGetName(first, text, sizeof text) && !strcmp(text, "card 0"));
  CHECK(nvmlDeviceGetName(first, text, 6) == NVML_ERROR_INSUFFICIENT_SIZE);
  CHECK(!nvmlDeviceGetUUID(first, text, sizeof text));
  CHECK(!strcmp(text, "GPU-ab000000-cd00-0000-0000-000000000000"));
  CHECK(!nvmlDeviceGetHandleByUUID(text, &other) && other == first);
  CHECK(!nvmlDeviceGetPciInfo(first, &place) && !strcmp(place.busId, "00000000:3B:00.0"));
  CHECK(!nvmlDeviceGetHandleByPciBusId(place.busId, &other) && other == first);
  CHECK(!nvmlDeviceGetHandleByPciBusId("5e:00.0", &other));
  CHECK(!nvmlDeviceGetIndex(other, &number) && number == 1);
  CHECK(nvmlDeviceGetHandleByPciBusId("0000:77:00.0", &other) == NVML_ERROR_NOT_FOUND);
  CHECK(nvmlDeviceGetHandleByPciBusId("nonsense", &other) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetHandleByIndex(3, &other) == NVML_ERROR_INVALID_ARGUMENT);
}

static void check_sensors(nvmlDevice_t first) {
  nvmlMemory_t memory;
  struct cudaDeviceProp properties;
  unsigned number = 0;
  int attribute = 0;
  CHECK(!nvmlDeviceGetClockInfo(first, NVML_CLOCK_SM, &number) && number == 1755);
  CHECK(!nvmlDeviceGetClockInfo(first, NVML_CLOCK_MEM, &number) && number == 1593);
  CHECK(!nvmlDeviceGetMaxClockInfo(first, NVML_CLOCK_GRAPHICS, &number) && number == 1980);
  CHECK(!nvmlDeviceGetTemperature(first, NVML_TEMPERATURE_GPU, &number) && number == 64);
  CHECK(!nvmlDeviceGetMemoryInfo(first, &memory) && memory.used == 30ULL << 30);
  CHECK(!nvmlDeviceGetPowerUsage(first, &number) && number == 71500);
  for (unsigned index = 1; index < 3; ++index) {
    nvmlDevice_t other;
    CHECK(!nvmlDeviceGetHandleByIndex(index, &other));
    CHECK(nvmlDeviceGetPowerUsage(other, &number) == NVML_ERROR_NOT_SUPPORTED && number == 71500);
  }
  CHECK(!cudaGetDeviceProperties(&properties, 0) && properties.memoryClockRate == 2619000);
  CHECK(!cudaDeviceGetAttribute(&attribute, cudaDevAttrGlobalMemoryBusWidth, 0));
  CHECK(attribute == 5120);
}

static void check_processor(nvmlDevice_t device) {
  nvmlMemory_t memory;
  struct cudaDeviceProp properties;
  unsigned number = 0;
  CHECK(!nvmlDeviceGetMemoryInfo(device, &memory) && memory.used > 0 && memory.used < memory.total);
  CHECK(nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &number) == NVML_ERROR_NOT_SUPPORTED);
  CHECK(!cudaGetDeviceProperties(&properties, 0) && properties.l2CacheSize > 0);
  CHECK(properties.memoryClockRate == 1600000 && properties.memoryBusWidth == 128);
}

int main(int count, char** words) {
  nvmlDevice_t first;
  unsigned number = 0;
  CHECK(nvmlDeviceGetCount(&number) == NVML_ERROR_UNINITIALIZED);
  CHECK(!nvmlInit() && !nvmlInit() && !nvmlShutdown() && !nvmlDeviceGetHandleByIndex(0, &first));
  CHECK(nvmlDeviceGetPowerUsage(first, NULL) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetPowerUsage((nvmlDevice_t)words, &number) == NVML_ERROR_INVALID_ARGUMENT);
  if (count > 1) {
    check_processor(first);
  } else {
    check_identities(first);
    check_sensors(first);
  }
  CHECK(!nvmlShutdown() && nvmlDeviceGetIndex(first, &number) == NVML_ERROR_UNINITIALIZED);
  puts("PASS");
}
