#include "runtime_shim/api/entry.h"

#include "support/never_destroyed.h"

#include <new>
#include <set>

namespace cuport::api {
namespace {

// A call that fails in a loop says why once.
void report_once(const char* message) {
  struct Reported : std::set<std::string> {};
  const runtime::Lock lock;
  if (*message && support::never_destroyed<Reported>().insert(message).second)
    runtime::report(message);
}

cudaError_t code_of_exception() {
  try {
    throw;
  } catch (const runtime::Error& error) {
    report_once(error.what());
    return error.code();
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const std::exception& error) {
    report_once(error.what());
    return cudaErrorUnknown;
  }
}

} // namespace

cudaError_t& last_error() {
  static constinit thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t record_exception() noexcept {
  cudaError_t code = cudaErrorUnknown;
  try {
    code = code_of_exception();
  } catch (...) {
    code = cudaErrorUnknown;
  }
  if (code != cudaErrorNotReady) last_error() = code;
  return code;
}

} // namespace cuport::api
