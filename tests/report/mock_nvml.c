// Stands in for NVML. The GPU at 0000:3b:00.0 gains 700 J between readings, and the one at
// 0000:5e:00.0 gives no power, as under some virtual machines.
#include <string.h>

enum { kSuccess = 0, kInvalidArgument = 2, kNotSupported = 3, kNotFound = 6 };

static char full, powerless;

int nvmlInit_v2(void) { return kSuccess; }
int nvmlShutdown(void) { return kSuccess; }
const char* nvmlErrorString(int status) { return status == kNotFound ? "absent" : "unsupported"; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** device) {
  *device = !strcmp(address, "0000:3b:00.0")   ? &full
            : !strcmp(address, "0000:5e:00.0") ? &powerless
                                               : NULL;
  return *device ? kSuccess : kNotFound;
}

int nvmlDeviceGetTotalEnergyConsumption(void* device, unsigned long long* millijoules) {
  static unsigned long long total = 1ULL << 40;
  *millijoules = total += 700000;
  return device == &full ? kSuccess : kNotSupported;
}

int nvmlDeviceGetPowerUsage(void* device, unsigned* milliwatts) {
  *milliwatts = 71500;
  return device == &full ? kSuccess : kNotSupported;
}

int nvmlDeviceGetClockInfo(void* device, int clock, unsigned* mhz) {
  *mhz = clock == 1 ? 1755 : 1593;
  return device && (clock == 1 || clock == 2) ? kSuccess : kInvalidArgument;
}

int nvmlDeviceGetMaxClockInfo(void* device, int clock, unsigned* mhz) {
  *mhz = clock == 1 ? 1980 : 2619;
  return device == &full ? kSuccess : kNotSupported;
}

int nvmlDeviceGetMemoryBusWidth(void* device, unsigned* bits) {
  *bits = 5120;
  return device == &full ? kSuccess : kNotSupported;
}

int nvmlDeviceGetMemoryInfo(void* device, unsigned long long* total_free_and_used) {
  total_free_and_used[0] = 80ULL << 30;
  total_free_and_used[1] = 50ULL << 30;
  total_free_and_used[2] = 30ULL << 30;
  return device ? kSuccess : kInvalidArgument;
}

int nvmlDeviceGetTemperature(void* device, int sensor, unsigned* celsius) {
  *celsius = 64;
  return device && sensor == 0 ? kSuccess : kInvalidArgument;
}

// Only under its older name.
int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, unsigned long long* reasons) {
  *reasons = device == &full ? 0x24 : 0x01;
  return kSuccess;
}
