// A library that is found at run time, so that a program starts without it. forward.h builds on
// this to call its functions by their declarations.
//
//   const SharedLibrary driver("libcuda.so.1");
//   if (auto* start = driver.find<int(unsigned)>("cuInit")) start(0);
//
// Nothing is ever unloaded: drivers start threads, and other code may be using the same library.
#pragma once

#include <dlfcn.h>

#include <optional>
#include <string>

namespace cuport::support {

class SharedLibrary {
public:
  SharedLibrary() = default; // One in which nothing is found.
  explicit SharedLibrary(const std::string& name, int flags = RTLD_NOW | RTLD_LOCAL) {
    if (void* const opened = dlopen(name.c_str(), flags)) handle_ = opened;
  }

  // The system's library, or else the copy in the lib/ of cuport's archive, which the caller's run
  // path leads to. The copy has another name, so nobody who asks for the library itself gets it.
  static SharedLibrary or_carried(const std::string& name) {
    const SharedLibrary own(name);
    return own ? own : SharedLibrary("cuport-" + name);
  }

  // All that the process has loaded globally, and those of them that come after the caller's file.
  static SharedLibrary everything() { return SharedLibrary(RTLD_DEFAULT); }
  static SharedLibrary next() { return SharedLibrary(RTLD_NEXT); }

  explicit operator bool() const { return handle_.has_value(); }

  // Null if the library or the symbol is missing.
  template <class T = void> T* find(const std::string& symbol) const {
    return handle_ ? reinterpret_cast<T*>(dlsym(*handle_, symbol.c_str())) : nullptr;
  }

  // Why this thread last failed to load or to find something. It is told only once.
  static std::string last_error() {
    const char* const text = dlerror();
    return text ? text : "";
  }

private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}

  std::optional<void*> handle_;
};

} // namespace cuport::support
