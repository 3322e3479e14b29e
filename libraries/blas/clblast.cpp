#include "libraries/blas/clblast.h"

#include "runtime_shim/interop/interop.h"
#include "support/never_destroyed.h"
#include "support/shared_library.h"

#include <mutex>
#include <numeric>
#include <set>
#include <unordered_map>

namespace cuport::blas {
namespace {

constexpr const char* kLibrary = "libclblast.so.1";

const support::SharedLibrary& library() {
  static const support::SharedLibrary loaded = [] {
    interop::watch_other_libraries();
    return support::SharedLibrary::or_carried(kLibrary);
  }();
  return loaded;
}

using Parameters = std::unordered_map<std::string, std::size_t>;

// Only CLBlast's C++ interface has this function.
Parameters parameters_of(cl_device_id device, const std::string& kernel,
                         CLBlastPrecision precision) {
  using Retrieve =
      CLBlastStatusCode(cl_device_id, const std::string&, CLBlastPrecision, Parameters&);
  static const auto retrieve = reinterpret_cast<Retrieve*>(
      clblast_symbol("_ZN7clblast18RetrieveParametersEP13_cl_device_idRKNSt7__cxx1112basic_"
                     "stringIcSt11char_traitsIcESaIcEEENS_9PrecisionERSt13unordered_mapIS7_"
                     "mSt4hashIS7_ESt8equal_toIS7_ESaISt4pairIS8_mEEE"));
  Parameters parameters;
  check_clblast(retrieve(device, kernel, precision, parameters), "clblast::RetrieveParameters");
  return parameters;
}

// The second form of the kernel takes a tile's height for its width.
void make_tile_square(cl_device_id device, CLBlastPrecision precision) {
  Parameters parameters = parameters_of(device, "Xgemm", precision);
  if (parameters["GEMMK"] != 1 || parameters["MWG"] == parameters["NWG"]) return;
  parameters["MWG"] = parameters["NWG"] = std::lcm(parameters["MWG"], parameters["NWG"]);
  std::vector<const char*> names;
  std::vector<std::size_t> values;
  for (const auto& [name, value] : parameters) {
    names.push_back(name.c_str());
    values.push_back(value);
  }
  const auto override = CUPORT_IMPORT(clblast_symbol, CLBlastOverrideParameters);
  check_clblast(override(device, "Xgemm", precision, names.size(), names.data(), values.data()),
                "CLBlastOverrideParameters");
}

struct MendedDevices {
  std::mutex mutex;
  std::set<cl_device_id> devices;
};

} // namespace

void mend_clblast_parameters(cl_device_id device) {
  auto& [mutex, devices] = support::never_destroyed<MendedDevices>();
  const std::lock_guard guard(mutex);
  if (devices.contains(device)) return;
  make_tile_square(device, CLBlastPrecisionSingle);
  make_tile_square(device, CLBlastPrecisionDouble);
  devices.insert(device);
}

bool has_clblast() { return static_cast<bool>(library()); }

void* clblast_symbol(const char* name) {
  if (void* address = library().find(name)) return address;
  throw runtime::Error(cudaErrorNotSupported, std::string("cannot load ") + name + " from " +
                                                  kLibrary +
                                                  "; install CLBlast (on Debian, libclblast1)");
}

void check_clblast(CLBlastStatusCode status, const char* name) {
  if (status == CLBlastSuccess) return;
  if (status == CLBlastTempBufferAllocFailure || status == CLBlastOpenCLOutOfHostMemory)
    throw runtime::Error(cudaErrorMemoryAllocation);
  throw runtime::Error(cudaErrorLaunchFailure,
                       std::string(name) + " failed with status " + std::to_string(status));
}

void clear_clblast_cache() {
  if (has_clblast()) CUPORT_IMPORT(clblast_symbol, CLBlastClearCache)();
}

} // namespace cuport::blas
