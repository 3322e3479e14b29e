// The oldest way to launch, in which a function keeps its block's shape and its packed arguments.
#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/kernels/registry.h"
#include "support/never_destroyed.h"

#include <cstring>
#include <map>

using namespace cuport;
using namespace cuport::api;
using namespace cuport::runtime;

namespace {

constexpr std::size_t kMostArgumentBytes = 4096;

struct Settings {
  dim3 block;
  unsigned shared_bytes = 0;
  std::size_t argument_bytes = 0;
  std::vector<std::byte> arguments = std::vector<std::byte>(kMostArgumentBytes);
};

Settings& settings_of(CUfunction function) {
  find_kernel(function);
  return support::never_destroyed<std::map<CUfunction, Settings>>()[function];
}

} // namespace

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return driver_call([&] {
    require(x > 0 && y > 0 && z > 0);
    settings_of(function).block = dim3(x, y, z);
  });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  return driver_call([&] { settings_of(function).shared_bytes = bytes; });
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  return driver_call([&] {
    require(bytes <= kMostArgumentBytes);
    settings_of(function).argument_bytes = bytes;
  });
}

CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned bytes) {
  return driver_call([&] {
    require(value && offset >= 0 && std::size_t{bytes} + offset <= kMostArgumentBytes);
    std::memcpy(settings_of(function).arguments.data() + offset, value, bytes);
  });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  Settings copy;
  if (const CUresult result = driver_call([&] { copy = settings_of(function); })) return result;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, copy.arguments.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &copy.argument_bytes, CU_LAUNCH_PARAM_END};
  return cuLaunchKernel(function, width, height, 1, copy.block.x, copy.block.y, copy.block.z,
                        copy.shared_bytes, stream, nullptr, extra);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
