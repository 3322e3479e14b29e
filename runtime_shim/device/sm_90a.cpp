#include "runtime_shim/device/sm_90a.h"

#include "runtime_shim/base/error.h"

namespace cuport::runtime {

std::string uncovered_for_sm_90a(std::string ptx) {
  constexpr std::string_view kTarget = "\n.target sm_90", kCover = "//sm_90a ",
                             kHead = "//sm_90a-head ";
  const std::size_t target = ptx.find(kTarget);
  if (target == ptx.npos)
    throw Error(cudaErrorNoKernelImageForDevice, "the driver's binary is not PTX for sm_90");
  if (ptx[target + kTarget.size()] != 'a') ptx.insert(target + kTarget.size(), "a");
  for (auto at = ptx.find(kCover); at != ptx.npos; at = ptx.find(kCover, at))
    ptx.replace(at, kCover.size(), kCover.size(), ' ');
  for (auto at = ptx.find(kHead); at != ptx.npos; at = ptx.find(kHead)) {
    const std::size_t length = ptx.find('\n', at) - at;
    const std::string directive = ptx.substr(at + kHead.size(), length - kHead.size());
    ptx.erase(at, length).insert(ptx.find("\n{", ptx.rfind(".entry ", at)), '\n' + directive);
  }
  return ptx;
}

} // namespace cuport::runtime
