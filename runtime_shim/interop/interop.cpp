#include "runtime_shim/interop/interop.h"

#include "runtime_shim/device/program.h"
#include "runtime_shim/memory/copy_kernel.h"
#include "runtime_shim/memory/staging.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/queue/enqueue.h"

#include <list>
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
  // Memory that has no buffer is copied into one, and back afterwards.
  struct Copy {
    Copy(Stream& stream, void* source, std::size_t bytes)
        : relay(stream, bytes), source(source), bytes(bytes) {}

    Relay relay;
    void* source;
    std::size_t bytes;
    bool is_written = false;
    // Where kernels reach the source, only changes go back: the gaps between a matrix's columns may
    // be another stream's to write.
    std::optional<Relay> original;
  };

  BufferView copy_of(Stream& stream, const Place& place, std::size_t bytes, Use use);
  void copy_back(Stream& stream);

  explicit Progress(Stream& stream) : submission(stream) {}

  Submission submission;
  std::list<Copy> copies;
  unsigned open_builds = 0;
};

BufferView Work::Progress::copy_of(Stream& stream, const Place& place, std::size_t bytes, Use use) {
  Copy& copy = copies.emplace_back(stream, place.allocation->start + place.offset, bytes);
  const Storage& storage = copy.relay.storage();
  if (bytes == 0) return {storage.buffer, storage.offset};
  if (is_reached_from(stream.device(), *place.allocation)) {
    copy_by_kernel(stream, {storage.address}, {copy.source}, {bytes, 1, 1});
    if (use == Use::Any) {
      void* const original = copy.original.emplace(stream, bytes).storage().address;
      copy_by_kernel(stream, {original}, {storage.address}, {bytes, 1, 1});
    }
  } else {
    check(clEnqueueWriteBuffer(stream.queue(), storage.buffer, CL_FALSE, storage.offset, bytes,
                               copy.source, 0, nullptr, nullptr),
          "copy pinned memory");
  }
  copy.is_written = use == Use::Any;
  return {storage.buffer, storage.offset};
}

void Work::Progress::copy_back(Stream& stream) {
  for (const auto& [relay, source, bytes, is_written, original] : copies) {
    const Storage& storage = relay.storage();
    if (original) {
      copy_changes_by_kernel(stream, source, storage.address, original->storage().address, bytes);
    } else if (is_written) {
      check(clEnqueueReadBuffer(stream.queue(), storage.buffer, CL_FALSE, storage.offset, bytes,
                                source, 0, nullptr, nullptr),
            "copy pinned memory");
    }
  }
}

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
  try {
    progress_->copy_back(*stream_);
    progress_.reset();
    if (do_launches_block()) stream_->finish();
  } catch (const std::exception&) {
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
  return progress_->copy_of(*stream_, place, bytes, use);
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
