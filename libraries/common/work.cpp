#include "libraries/common/work.h"

#include "runtime_shim/include/cuport/tools/library_calls.h"
#include "runtime_shim/include/cuport/tools/registration.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <set>

namespace cuport::libraries {
namespace {

struct Failure : std::runtime_error {
  Failure(cudaError_t code, const char* reason) : runtime_error(reason), code(code) {}

  cudaError_t code;
};

class Registrations {
public:
  // The modules go with the plug-in that holds this library, if it is closed.
  Registrations() {
    std::atexit([] {
      for (const auto& [module, unit] : support::never_destroyed<Registrations>().units_)
        __cudaUnregisterFatBinary(unit);
    });
  }

  // False if it was known.
  bool add(const Stub& stub) {
    const std::lock_guard lock(mutex_);
    if (!stubs_.insert(&stub).second) return false;
    void**& unit = units_[stub.module];
    if (!unit) {
      api::ImageWrapper wrapper{.image = stub.module};
      unit = __cudaRegisterFatBinary(&wrapper);
    }
    __cudaRegisterFunction(unit, &stub, stub.symbol, stub.symbol);
    return true;
  }

private:
  std::mutex mutex_;
  std::set<const Stub*> stubs_;
  std::map<const void*, void**> units_;
};

int status_of(cudaError_t error, const Statuses& statuses) {
  switch (error) {
  case cudaErrorInvalidValue: return statuses.invalid;
  case cudaErrorMemoryAllocation: return statuses.no_memory;
  case cudaErrorNotSupported: return statuses.unsupported;
  case cudaErrorNoDevice:
  case cudaErrorInsufficientDriver:
  case cudaErrorInitializationError: return statuses.no_device;
  default: return statuses.failed;
  }
}

std::thread::id owner_of(cudaStream_t stream) {
  return stream == cudaStreamPerThread ? std::this_thread::get_id() : std::thread::id();
}

} // namespace

void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) throw Failure(error, "");
}

void expect(bool holds, const char* otherwise) {
  if (!holds) throw Failure(cudaErrorInvalidValue, otherwise);
}

void supports(bool holds, const char* otherwise) {
  if (!holds) throw Failure(cudaErrorNotSupported, otherwise);
}

int status_of_exception(const char* routine, const Statuses& statuses) noexcept {
  const auto tell = [&](const std::exception& error) {
    if (*error.what()) std::fprintf(stderr, "cuport: %s: %s\n", routine, error.what());
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const Failure& error) {
    tell(error);
    return status_of(error.code, statuses);
  } catch (const std::bad_alloc&) {
    return statuses.no_memory;
  } catch (const std::exception& error) {
    tell(error);
    return statuses.internal;
  }
}

DeviceMemory::DeviceMemory(std::size_t bytes) : bytes_(bytes) {
  if (bytes != 0) check_cuda(cudaMalloc(&start_, bytes));
}

DeviceMemory::DeviceMemory(std::size_t bytes, cudaStream_t stream) : bytes_(bytes) {
  check_cuda(cudaMallocAsync(&start_, bytes, stream));
}

DeviceMemory& DeviceMemory::operator=(DeviceMemory&& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

DeviceMemory::~DeviceMemory() {
  if (start_) cudaFree(start_);
}

void DeviceMemory::free_in(cudaStream_t stream) {
  if (start_) cudaFreeAsync(std::exchange(start_, nullptr), stream);
  bytes_ = 0;
}

Session::Session() {
  int device = 0;
  check_cuda(cudaFree(nullptr)); // Opens the device.
  check_cuda(cudaGetDevice(&device));
  check_cuda(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  check_cuda(cudaDeviceGetAttribute(&largest_block, cudaDevAttrMaxThreadsPerBlock, device));
  check_cuda(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlock, device));
}

void foresee_stubs(std::initializer_list<const Stub*> stubs) {
  bool has_new = false;
  for (const Stub* stub : stubs) has_new |= support::never_destroyed<Registrations>().add(*stub);
  if (has_new) __cuportBuildRegistered();
}

Work::Work(Session& session, const char* routine, Mode mode, const char* label)
    : session_(session), lock_(session.mutex_), mode_(mode),
      memories_(session.memories_[{session.stream, owner_of(session.stream)}]),
      is_timed_(mode == Mode::Real && __cuportBeginRoutine(routine, label)) {}

Work::~Work() {
  for (DeviceMemory& memory : captured_scratch_) memory.free_in(session_.stream);
  // Allocating takes longer than many a routine, but the program must not run short either.
  std::size_t room = std::size_t{256} << 20;
  for (DeviceMemory& memory : memories_.scratch) {
    if (memory.bytes() > room) memory.free_in(session_.stream);
    room -= memory.bytes();
  }
  if (is_timed_) __cuportEndRoutine();
}

void Work::label(const char* text) const {
  if (is_timed_) __cuportLabelRoutine(text);
}

unsigned Work::blocks_for(long threads) {
  const long blocks = divided_up(threads, kBlock);
  supports(blocks <= INT_MAX, "the operands are too large");
  return blocks;
}

void Work::build_stub(const Stub* stub, dim3 block, void** arguments) {
  support::never_destroyed<Registrations>().add(*stub);
  check_cuda(__cuportBuildForLaunch(stub, block, arguments));
}

void Work::launch_stub(const Stub* stub, dim3 grid, dim3 block, void** arguments) {
  if (is_rehearsal()) return build_stub(stub, block, arguments);
  if (grid.x == 0 || grid.y == 0 || grid.z == 0) return;
  support::never_destroyed<Registrations>().add(*stub);
  check_cuda(cudaLaunchKernel(stub, grid, block, arguments, 0, session_.stream));
}

int Work::resident_blocks(const Stub* stub) {
  int& each = session_.resident_[stub];
  if (each == 0) {
    support::never_destroyed<Registrations>().add(*stub);
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, stub, kBlock, 0));
  }
  return std::max(each, 1) * session_.processors;
}

bool Work::is_captured() const {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check_cuda(cudaStreamIsCapturing(session_.stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

void* Work::scratch_bytes(std::size_t bytes) {
  const bool is_for_graph = is_captured();
  if (is_for_graph && is_rehearsal()) return nullptr;
  std::vector<DeviceMemory>& pieces = is_for_graph ? captured_scratch_ : memories_.scratch;
  if (used_ == pieces.size()) pieces.emplace_back();
  DeviceMemory& memory = pieces[used_++];
  if (memory.bytes() <= bytes) {
    const std::size_t rounded = (bytes / 256 + 1) * 256;
    memory.free_in(session_.stream);
    memory = is_for_graph ? DeviceMemory(rounded, session_.stream) : DeviceMemory(rounded);
  }
  return memory.as<void>();
}

Work::Kept Work::keep(const std::array<long, 4>& key, std::size_t bytes) {
  constexpr std::size_t kMostKept = 64;
  Kept result = {nullptr, 0};
  if (is_captured()) {
    result.memory = scratch_bytes(bytes);
  } else {
    auto& all = memories_.kept;
    const auto found = std::ranges::find_if(
        all, [&](const auto& each) { return each.key == key && each.memory.bytes() == bytes; });
    if (found != all.end())
      all.splice(all.begin(), all, found);
    else
      all.push_front({key, DeviceMemory(bytes)});
    if (all.size() > kMostKept) {
      all.back().memory.free_in(session_.stream);
      all.pop_back();
    }
    result = {all.front().memory.as<void>(), all.front().uses};
    all.front().uses += !is_rehearsal();
  }
  if (result.uses == 0) clear(result.memory, bytes);
  return result;
}

void Work::fill(void* memory, int byte, std::size_t bytes) {
  if (bytes != 0 && !is_rehearsal())
    check_cuda(cudaMemsetAsync(memory, byte, bytes, session_.stream));
}

void Work::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes != 0 && !is_rehearsal())
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, session_.stream));
}

void Work::wait() { check_cuda(cudaStreamSynchronize(session_.stream)); }

} // namespace cuport::libraries
