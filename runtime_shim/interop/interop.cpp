#include "runtime_shim/interop/interop.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/library_call.h"
#include "runtime_shim/commands/reference.h"
#include "runtime_shim/interop/library_programs.h"
#include "runtime_shim/kernels/preload.h"
#include "runtime_shim/memory/copy_kernel.h"
#include "runtime_shim/memory/staging.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/queue/drain.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/svm_list.h"
#include "runtime_shim/queue/timing.h"
#include "runtime_shim/streams/stream.h"

#include <list>

namespace cuport::interop {

using namespace runtime;

namespace {

QueuePointer uncaptured_queue(cudaStream_t handle) {
  const Stream stream(handle);
  require_uncaptured(stream.queue(), "this call of a library cannot be captured in a graph");
  return stream.queue().shared_from_this();
}

} // namespace

struct Work::Progress {
  // Memory that has no buffer is copied into one, and back afterwards.
  struct Copy {
    Copy(Queue& queue, void* source, std::size_t bytes)
        : staging(queue, bytes), source(source), bytes(bytes) {}

    StagingBuffer staging;
    void* source;
    std::size_t bytes;
    bool is_written = false;
    // Where kernels reach the source, only changes go back: the gaps between a matrix's columns may
    // be another stream's to write.
    std::optional<StagingBuffer> original;
  };

  BufferView copy_of(Queue& queue, const Place& place, std::size_t bytes, Use use);
  void copy_back(Queue& queue);

  explicit Progress(Queue& queue) : libraries(&queue.device()), submission(queue) {}

  ResourceLock libraries; // Their state, their kernels' arguments and the queues' scratch.
  Submission submission;
  std::list<Copy> copies;
  std::optional<BuildPause> build;
  std::optional<Unlocked> unlocked;
};

BufferView Work::Progress::copy_of(Queue& queue, const Place& place, std::size_t bytes, Use use) {
  Copy& copy = copies.emplace_back(queue, place.allocation->start + place.offset, bytes);
  const Storage& storage = copy.staging.storage();
  if (bytes == 0) return {storage.buffer.handle(), storage.offset};
  if (is_reached_from(queue.device(), *place.allocation)) {
    copy_by_kernel(queue, {storage.address}, {copy.source}, {bytes, 1, 1});
    if (use == Use::Any) {
      void* const original = copy.original.emplace(queue, bytes).storage().address;
      copy_by_kernel(queue, {original}, {storage.address}, {bytes, 1, 1});
    }
  } else {
    check(enqueue_write(queue.handle(), storage.buffer, storage.offset, bytes, copy.source),
          "copy pinned memory");
  }
  copy.is_written = use == Use::Any;
  return {storage.buffer.handle(), storage.offset};
}

void Work::Progress::copy_back(Queue& queue) {
  for (const auto& [staging, source, bytes, is_written, original] : copies) {
    const Storage& storage = staging.storage();
    if (original) {
      copy_changes_by_kernel(queue, source, storage.address, original->storage().address, bytes);
    } else if (is_written) {
      check(enqueue_read(queue.handle(), storage.buffer, storage.offset, bytes, source),
            "copy pinned memory");
    }
  }
}

const Capabilities& capabilities() {
  const Lock lock;
  return capabilities_of(current_ordinal());
}

bool builds_ahead() { return loads_eagerly(capabilities()); }

void build_ahead(const std::vector<ProgramText>& foreseen) {
  const Lock lock;
  Device& device = current_device();
  const ResourceLock libraries(&device);
  device.state<LibraryPrograms>().build_ahead(device, foreseen);
}

std::shared_ptr<void>& state_slot(const void* key) { return current_device().state_slot(key); }

int run(cudaStream_t handle, const reference::RoutineCall& call,
        std::span<const void* const> pointers, std::function<void(cudaStream_t)> body) {
  const Lock lock;
  const Stream stream(handle);
  if (stream.device().capabilities().quirks.runs_cuda) {
    if (!captured_stream(stream.queue())) return call_on_reference(call, stream.queue());
    // The body is kept for the arguments that it owns.
    body = [call, owner = std::move(body)](cudaStream_t replayed) {
      require(call_on_reference(call, Stream(replayed).queue()) == 0);
    };
  }
  stream.run(LibraryCall(call.symbol, pointers, std::move(body)));
  return 0;
}

void label(const char* text) {
  if (observer) observer->label(text);
}

void watch_other_libraries() {
  time_if_asked();
  if (observer) observer->watch_other_libraries();
}

Work::Work(cudaStream_t stream)
    : queue_(uncaptured_queue(stream)), progress_(std::make_unique<Progress>(*queue_)) {
  if (capabilities().is_cpu) drain_at_exit();
}

Work::~Work() {
  end_build();
  try {
    progress_->copy_back(*queue_);
    progress_.reset();
    if (settings().launches_block) queue_->finish();
  } catch (const std::exception&) {
    queue_->device().fail(cudaErrorLaunchFailure);
  }
}

const Capabilities& Work::capabilities() const { return queue_->device().capabilities(); }
cl_context Work::context() const { return queue_->device().context(); }
cl_command_queue Work::queue() const { return queue_->handle(); }

BufferView Work::buffer(const void* pointer, std::size_t bytes, Use use) {
  const Place place = find_place(pointer);
  require(place.holds(bytes));
  const Allocation& allocation = *place.allocation;
  const bool is_here = &allocation.device == &queue_->device();
  require(is_here || allocation.sharing == Sharing::Coherent);
  if (is_here) progress_->submission.use_on_device(place.allocation, use == Use::Any);
  if (is_here && allocation.storage.buffer)
    return {allocation.storage.buffer.handle(), allocation.storage.offset + place.offset};
  return progress_->copy_of(*queue_, place, bytes, use);
}

std::uintptr_t Work::address(const void* pointer, std::size_t bytes, Use use) {
  const Place place = find_place(pointer);
  require(place.holds(bytes));
  const Allocation& allocation = *place.allocation;
  require(&allocation.device == &queue_->device() || is_reached_from(queue_->device(), allocation));
  return reinterpret_cast<std::uintptr_t>(
      progress_->submission.use_on_device(place.allocation, use == Use::Any) + place.offset);
}

bool Work::takes_addresses() const {
  return queue_->device().addressing() == Addressing::BufferAddresses;
}

std::shared_ptr<void> Work::pinned(std::size_t bytes) {
  const Quirks& quirks = capabilities().quirks;
  if (!takes_addresses() || !(quirks.reaches_pinned_memory || quirks.reaches_host_memory))
    return nullptr;
  const Storage storage = allocate_storage(queue_->device(), StorageKind::Pinned, bytes);
  return {storage.owner, storage.address};
}

std::optional<BufferView> Work::scratch(std::size_t bytes) {
  const cl_mem buffer = scratch_of(*queue_, bytes).handle();
  return buffer ? std::optional(BufferView{buffer, 0}) : std::nullopt;
}

cl_kernel Work::kernel(std::string_view source, const std::string& options, const char* entry) {
  return queue_->device().state<LibraryPrograms>().kernel(*queue_, source, options, entry);
}

void Work::note_only_kernels() {
  if (capabilities().quirks.starts_unflushed && progress_->copies.empty())
    progress_->submission.skip_flush();
}

bool Work::has_addresses() const { return queue_->device().addressing() != Addressing::Buffers; }

void Work::reach_all_memory(cl_kernel kernel) {
  Device& device = queue_->device();
  for (const AllocationPointer& allocation : migrating_allocations(device))
    if (allocation->storage.buffer) progress_->submission.use_on_device(allocation, true);
  SvmDeclaration none;
  declare_all_svm(device, kernel, none);
}

void Work::begin_build() {
  progress_->build.emplace(*queue_);
  progress_->unlocked.emplace(Unlocked::For::Build);
}

void Work::end_build(cl_event first_command) {
  if (!progress_->build) return;
  progress_->unlocked.reset();
  progress_->build->last_until(ClEvent::share(first_command));
  progress_->build.reset();
}

std::shared_ptr<void>& Work::state_slot(const void* key) {
  return queue_->device().state_slot(key);
}

} // namespace cuport::interop
