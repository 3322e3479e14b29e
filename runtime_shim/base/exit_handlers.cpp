#include "runtime_shim/base/exit_handlers.h"

#include "runtime_shim/base/lock.h"
#include "support/never_destroyed.h"

#include <dlfcn.h>

#include <atomic>
#include <list>
#include <mutex>
#include <set>

extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;

namespace cuport::runtime {
namespace {

using Handler = void (*)(void*);

constinit std::atomic<bool> is_asked = false, is_holding = false;

struct Held {
  struct Call {
    Handler handler;
    void* argument;
  };

  // None if the handler is the program's. A library that adds one from within the runtime is a
  // driver's, and stays so on the driver's own threads.
  Call* add(const Call& call, void* library) {
    const std::lock_guard guard(mutex);
    if (is_in_runtime()) libraries.insert(library);
    return libraries.contains(library) ? &calls.emplace_back(call) : nullptr;
  }

  std::mutex mutex;
  std::set<void*> libraries;
  std::list<Call> calls;
};

// Within the runtime this is no exit: the driver is unloading a library of its own.
void run_unless_exiting(void* held) {
  const auto& [handler, argument] = *static_cast<Held::Call*>(held);
  if (is_in_runtime()) handler(argument);
}

int add_handler(Handler handler, void* argument, void* library) {
  static const auto next =
      reinterpret_cast<int (*)(Handler, void*, void*)>(dlsym(RTLD_NEXT, "__cxa_atexit"));
  const bool is_foreign = library && library != &__dso_handle && library != __dso_handle;
  if (is_asked && is_foreign) {
    if (Held::Call* held = support::never_destroyed<Held>().add({handler, argument}, library)) {
      is_holding = true;
      return next(run_unless_exiting, held, library);
    }
  }
  return next(handler, argument, library);
}

} // namespace

void hold_exit_handlers() { is_asked = true; }

bool holds_exit_handlers() { return is_holding; }

} // namespace cuport::runtime

extern "C" [[gnu::weak]] int __cxa_atexit(void (*handler)(void*), void* argument,
                                          void* library) noexcept {
  return cuport::runtime::add_handler(handler, argument, library);
}
