#include "runtime_shim/base/process.h"

#include "runtime_shim/base/error.h"
#include "runtime_shim/base/exit_handlers.h"
#include "runtime_shim/base/lock.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace cuport::runtime {
namespace {

enum class Stage : std::uint8_t { Running, WithoutCompiler, WithoutDriver, Forked };

constinit std::atomic<Stage> stage = Stage::Running;

void reach(Stage next) {
  if (stage < next && !holds_exit_handlers()) stage = next;
}

// Shared libraries are finalised next, the driver among them.
[[gnu::destructor]] void finalize() {
  if (stage < Stage::WithoutDriver && holds_exit_handlers()) stage = Stage::WithoutDriver;
}

} // namespace

void watch_process() {
  pthread_atfork(nullptr, nullptr, [] {
    stage = Stage::Forked;
    reset_lock_in_child();
  });
  // Handlers run newest first, so this one precedes those that loading the driver has added.
  std::atexit([] { reach(Stage::WithoutDriver); });
}

bool has_driver() { return stage.load(std::memory_order_relaxed) < Stage::WithoutDriver; }

void require_driver() {
  if (has_driver()) return;
  if (stage != Stage::Forked) throw Error(cudaErrorCudartUnloading);
  throw Error(cudaErrorInitializationError,
              "a process that was forked after its parent's first CUDA call cannot use the device; "
              "fork earlier, or call exec");
}

void require_compiler() {
  // The main thread's destructors run before any handler.
  struct AtThreadExit {
    ~AtThreadExit() {
      if (gettid() == getpid()) reach(Stage::WithoutCompiler);
    }
  };
  [[maybe_unused]] static thread_local const AtThreadExit at_thread_exit;
  if (stage == Stage::Running) return;
  throw Error(cudaErrorCudartUnloading,
              "a kernel cannot be built while the process exits, because the driver's compiler has "
              "been torn down; launch it once before");
}

} // namespace cuport::runtime
