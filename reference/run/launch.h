// A launch of a kernel that was compiled for the CPU, how to schedule it, and how it ended.
#pragma once

#include "reference/run/observer.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace cuport::reference {

using Triple = std::array<std::uint32_t, 3>;

struct Launch {
  const cuport_abi::Kernel* kernel = nullptr;
  Triple grid{}, block{};
  std::size_t dynamic_shared = 0;
  void* const* arguments = nullptr;
  void* const* variables = nullptr;
};

enum class Order : std::uint8_t {
  Forward,
  Reverse,
  // Blocks, warps and lanes are shuffled, and give way to one another before they store.
  Interleaved,
};

struct Schedule {
  Order order = Order::Forward;
  std::uint8_t poison = 0;      // What shared and private memory hold at first.
  bool unfused = false;         // Products are rounded before they are added.
  bool in_step = false;         // The lanes of a warp do each load and store together, as on a GPU.
  Observer* observer = nullptr; // While it looks on, the launch keeps to one core.
  std::byte* log = nullptr;     // Of printf and assert, as cuport/log_format.h lays it out.
  double most_seconds = 0;      // Of each core's time. Zero for no limit.
  double patience_seconds = 5;  // How long threads may spin while nothing changes.
};

enum class Ending : std::uint8_t { Finished, BadAddress, Deadlock, TooLong };

struct Outcome {
  Ending ending = Ending::Finished;
  std::string description;    // For people: which threads did what.
  std::uintptr_t address = 0; // The bad one, or zero.
  double seconds = 0;         // Of the busiest core's time.
};

} // namespace cuport::reference
