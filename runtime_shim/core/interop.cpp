#include "runtime_shim/core/interop.h"

#include "runtime_shim/core/build_pauses.h"
#include "runtime_shim/core/commands.h"
#include "runtime_shim/core/program.h"
#include "runtime_shim/core/submission.h"
#include "runtime_shim/core/synchronize.h"

#include <map>
#include <unordered_map>

namespace cuport::interop {

using namespace runtime;

namespace {

struct Programs {
  struct Entry {
    std::string source, options;
    ClProgram program;
    std::map<std::string, ClKernel, std::less<>> kernels;
  };
  std::unordered_multimap<std::size_t, Entry> by_hash;
};

} // namespace

struct Work::Progress {
  // Host memory that has no buffer is copied into one, and back afterwards.
  struct Copy {
    ClMemory buffer;
    void* host;
    std::size_t bytes;
  };

  explicit Progress(Stream& stream) : submission(stream) {}

  Submission submission;
  std::vector<ClMemory> kept;
  std::vector<Copy> copies;
  unsigned open_builds = 0;
};

const Capabilities& capabilities() {
  const Lock lock;
  return capabilities_of(current_ordinal());
}

cl_context context() {
  const Lock lock;
  return current_device().context();
}

std::shared_ptr<void>& state_slot(const void* key) { return current_device().state_slot(key); }

ClProgram build(std::string_view source, const std::string& options) {
  const Device* device = nullptr;
  {
    const Lock lock;
    device = &current_device();
  }
  return build_program(*device, source, options).program;
}

Work::Work(cudaStream_t stream)
    : stream_(find_stream(stream)), progress_(std::make_unique<Progress>(*stream_)) {
  if (capabilities().is_cpu) drain_at_exit();
}

Work::~Work() {
  while (progress_->open_builds > 0) end_build();
  for (const Progress::Copy& copy : progress_->copies) {
    if (clEnqueueReadBuffer(queue(), copy.buffer.get(), CL_FALSE, 0, copy.bytes, copy.host, 0,
                            nullptr, nullptr) != CL_SUCCESS)
      stream_->device().fail(cudaErrorLaunchFailure);
  }
}

const Capabilities& Work::capabilities() const { return stream_->device().capabilities(); }
cl_context Work::context() const { return stream_->device().context(); }
cl_command_queue Work::queue() const { return stream_->queue(); }

BufferView Work::buffer(const void* pointer, std::size_t bytes, Use use) {
  const Place place = find_place(pointer);
  require(place.holds(bytes));
  const Allocation& allocation = *place.allocation;
  const bool is_here = &allocation.device == &stream_->device();
  require(is_here || allocation.sharing == Sharing::Coherent);
  if (is_here) progress_->submission.use_on_device(place.allocation, use == Use::Any);
  if (is_here && allocation.storage.buffer)
    return {allocation.storage.buffer, allocation.storage.offset + place.offset};

  const ClMemory buffer = make_buffer(stream_->device(), std::max<std::size_t>(bytes, 1));
  void* const host = allocation.start + place.offset;
  if (bytes == 0) return {progress_->kept.emplace_back(buffer).get(), 0};
  check(clEnqueueWriteBuffer(queue(), buffer.get(), CL_FALSE, 0, bytes, host, 0, nullptr, nullptr),
        "copy pinned memory");
  if (use == Use::Any) progress_->copies.push_back({buffer, host, bytes});
  return {progress_->kept.emplace_back(buffer).get(), 0};
}

std::optional<BufferView> Work::scratch(std::size_t bytes) {
  Stream& stream = *stream_;
  if (bytes > stream.scratch_bytes || !stream.scratch.buffer) {
    if (stream.scratch.buffer) stream.keep_until(stream.mark(), std::move(stream.scratch.owner));
    stream.scratch = {};
    stream.scratch_bytes = 0;
    try {
      stream.scratch = allocate_storage(stream.device(), StorageKind::WholeBuffer,
                                        std::max<std::size_t>(bytes, 1));
    } catch (const Error& error) {
      if (error.code() != cudaErrorMemoryAllocation) throw;
      return std::nullopt;
    }
    stream.scratch_bytes = bytes;
  }
  return BufferView{stream.scratch.buffer, 0};
}

cl_kernel Work::kernel(std::string_view source, const std::string& options, const char* entry) {
  auto& programs = stream_->device().state<Programs>().by_hash;
  const std::size_t hash =
      std::hash<std::string_view>()(source) ^ std::hash<std::string>()(options);
  auto [found, last] = programs.equal_range(hash);
  while (found != last && (found->second.source != source || found->second.options != options))
    ++found;
  if (found == last) {
    const BuildPause pause(*stream_);
    const ClProgram program = build_program(stream_->device(), source, options).program;
    found = programs.emplace(hash, Programs::Entry{std::string(source), options, program});
  }
  auto& kernels = found->second.kernels;
  auto kernel = kernels.find(std::string_view(entry));
  if (kernel == kernels.end())
    kernel = kernels.emplace(entry, make_kernel(found->second.program, entry)).first;
  return kernel->second.get();
}

void Work::begin_build() {
  stream_->device().state<BuildPauses>().begin(*stream_);
  ++progress_->open_builds;
}

void Work::end_build(cl_event first_command) {
  if (progress_->open_builds == 0) return;
  --progress_->open_builds;
  stream_->device().state<BuildPauses>().end(*stream_, ClEvent::share(first_command));
}

std::shared_ptr<void>& Work::state_slot(const void* key) {
  return stream_->device().state_slot(key);
}

} // namespace cuport::interop
