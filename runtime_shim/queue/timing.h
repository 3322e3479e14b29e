// Adds up the device's time by kernel and by cuBLAS routine, while `cuport bench` runs the program.
//
// The forwarders of opencl.cpp show every command to observe(). It counts for the thread's Scope,
// or else as a transfer. Nothing waits, so the program runs as it always does. Unless the log's
// variable is set, each hook is one test of a flag.
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace cuport::timing {

bool is_on();

// One launch, or one call of a routine. Of nested ones, the outermost counts.
class Scope {
public:
  enum class Of : std::uint8_t { Kernel, Routine };

  Scope(Of what, std::string_view symbol) : is_open_(is_on() && open(what, symbol)) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    if (is_open_) close();
  }

private:
  static bool open(Of what, std::string_view symbol);
  static void close();

  bool is_open_;
};

// The next kernel is the program's own. Those before it in the Scope were the shim's self-checks.
void expect_launch(const std::array<std::size_t, 3>& grid, const std::array<std::size_t, 3>& block);

// Marks the Scope, or the whole run, as not like for like.
void label(const char* text);
void label_run(const char* text);

// Pairs do not nest.
void begin_build();
void end_build();

void observe(runtime::ClEvent command, bool is_kernel);

// Call before loading a library that links OpenCL itself. Its commands then pass through a library
// of `cuport bench` to the forwarders.
void watch_other_libraries();

} // namespace cuport::timing
