#include "libraries/blas/api/stream_queue.h"

#include <algorithm>
#include <list>
#include <map>
#include <thread>

namespace cuport::blas {

// Temporaries that have been let go. Commands may still be using one, so only their queue can have
// it again.
struct StreamQueue::Spares {
  struct Buffer {
    runtime::ClQueue queue;
    runtime::ClMemory memory;
    std::size_t bytes;
  };

  // Allocating takes longer than the work on a small buffer, and a large one is the program's loss.
  void trim() {
    constexpr std::size_t kBytesKept = 32 << 20, kBuffersKept = 32;
    std::size_t bytes = 0, count = 0;
    newest_first.remove_if([&](const Buffer& buffer) {
      if (bytes + buffer.bytes > kBytesKept || ++count > kBuffersKept) return true;
      bytes += buffer.bytes;
      return false;
    });
  }

  std::list<Buffer> newest_first;
};

// Kernels in different queues may run at once, so each queue has its own.
cl_mem StreamQueue::counters() {
  struct Counters {
    runtime::ClQueue queue;
    runtime::ClMemory memory;
  };
  constexpr std::size_t kQueuesKept = 64;
  auto& newest_first = work_.state<std::list<Counters>>();
  for (const Counters& counters : newest_first)
    if (counters.queue.get() == handle()) return counters.memory.get();
  const runtime::ClMemory memory = make_counters(context(), handle());
  if (!memory) return nullptr;
  if (newest_first.size() == kQueuesKept) newest_first.pop_back();
  newest_first.push_front({runtime::ClQueue::share(handle()), memory});
  return memory.get();
}

StreamQueue::~StreamQueue() {
  second_scratch_.reset();
  if (spares_) spares_->trim();
}

const StreamQueue::Results& StreamQueue::results() {
  struct OfThreads : std::map<std::thread::id, Results> {};
  Results& own = work_.state<OfThreads>()[std::this_thread::get_id()];
  if (!own.on_device)
    own = {runtime::ClMemory(
               clCreateBuffer(context(), CL_MEM_READ_WRITE, kBytesOfResults, nullptr, nullptr)),
           work_.pinned(kBytesOfResults)};
  return own;
}

cl_mem StreamQueue::scratch(std::size_t bytes) {
  if (!is_scratch_kept_) return work_.scratch(bytes).value_or(interop::BufferView()).memory;
  second_scratch_.reset();
  second_scratch_ = temporary(bytes);
  return second_scratch_.get();
}

cl_mem StreamQueue::keep_scratch(std::size_t bytes) {
  const cl_mem memory = scratch(bytes);
  is_scratch_kept_ = memory != nullptr;
  return memory;
}

Temporary StreamQueue::temporary(std::size_t bytes) {
  spares_ = &work_.state<Spares>();
  std::list<Spares::Buffer>& spares = spares_->newest_first;
  const auto spare = std::ranges::find_if(spares, [&](const Spares::Buffer& buffer) {
    return buffer.queue.get() == handle() && buffer.bytes >= bytes && buffer.bytes / 4 <= bytes;
  });
  Spares::Buffer buffer = {runtime::ClQueue::share(handle()), {}, bytes};
  if (spare != spares.end()) {
    buffer = *spare;
    spares.erase(spare);
  } else {
    buffer.memory =
        runtime::ClMemory(clCreateBuffer(context(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
    // A driver may find that there is no room only when the buffer is first used.
    const cl_uchar zero = 0;
    if (!buffer.memory || clEnqueueFillBuffer(handle(), buffer.memory.get(), &zero, 1, 0, 1, 0,
                                              nullptr, nullptr) != CL_SUCCESS)
      return nullptr;
  }
  return {buffer.memory.get(), [&spares, buffer](cl_mem) { spares.push_front(buffer); }};
}

} // namespace cuport::blas
