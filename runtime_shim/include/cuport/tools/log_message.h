// Turns what kernels wrote to the log (cuport/log_format.h) into text. It needs nothing else of the
// shim, so that the CPU reference can use it too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cuport::log {

// A floating-point number or an address, which another device may rightly print otherwise.
struct Inexact {
  std::uint64_t offset = 0, size = 0; // In the text.
  std::string conversion;             // "%8.3f"
  std::uint64_t bits = 0;             // Of the number, as a double.
  bool is_float = false;
};

// Of one call of printf, or of one failed assertion.
struct Message {
  std::string text;
  std::vector<Inexact> inexact;
  bool is_error = false;
};

// Removes the first message from the bytes that follow the log's header.
std::optional<Message> take_message(std::span<const std::byte>& log);

} // namespace cuport::log
