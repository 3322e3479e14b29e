// The one interface through which a tool watches what a program gives its devices.
//
// The forwarders show it every kernel and transfer, whoever enqueues it, and commands tell it what
// those belong to. Without an observer, each hook is one test of a pointer.
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace cuport::runtime {

class Observer {
public:
  enum class Of : std::uint8_t { Kernel, Routine };

  // Around one launch, or one call of a routine. Of nested ones, only the outermost opens.
  virtual bool open(Of what, std::string_view symbol) = 0;
  virtual void close() = 0;
  // The next kernel is the program's own. Those before it in the scope were the shim's self-checks.
  virtual void expect_launch(const std::array<std::size_t, 3>& grid,
                             const std::array<std::size_t, 3>& block) = 0;
  // Marks the scope, or the whole run, as not like for like.
  virtual void label(const char* text) = 0;
  virtual void label_run(const char* text) = 0;
  // Pairs do not nest.
  virtual void begin_build() = 0;
  virtual void end_build() = 0;
  virtual void observe(ClEvent command, bool is_kernel) = 0;
  // Before a library that links OpenCL itself is loaded.
  virtual void watch_other_libraries() = 0;

protected:
  ~Observer() = default;
};

// Set, if at all, before the first device opens.
extern constinit Observer* observer;

class ObservedScope {
public:
  ObservedScope(Observer::Of what, std::string_view symbol)
      : is_open_(observer && observer->open(what, symbol)) {}
  ObservedScope(const ObservedScope&) = delete;
  ObservedScope& operator=(const ObservedScope&) = delete;
  ~ObservedScope() {
    if (is_open_) observer->close();
  }

private:
  bool is_open_;
};

} // namespace cuport::runtime
