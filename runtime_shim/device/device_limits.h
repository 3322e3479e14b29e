// What a program has set for one device. A reset brings the defaults back.
#pragma once

#include <driver_types.h>

#include <array>

namespace cuport::runtime {

struct Limits {
  // By cudaLimit. The depth of synchronisation and those of L2 have no effect here.
  std::array<std::size_t, 7> values{1024, 8 << 20, 8 << 20, 2, 2048, 64, 0};
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
};

} // namespace cuport::runtime
