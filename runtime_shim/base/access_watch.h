// Finds out whether the program's threads are using some memory, by protecting its pages for a
// moment. A system call that uses those pages meanwhile fails, so this is a last resort.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>

namespace cuport::runtime {

// The first address in its pages that a thread touches within that time, or null. The pages are
// readable and writable, and hold no stack. One thread at a time may call it.
const std::byte* first_access(std::span<std::byte> memory, std::chrono::milliseconds patience);

} // namespace cuport::runtime
