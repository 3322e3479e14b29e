// Finds out whether the program's threads are using some memory.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>

namespace cuport::runtime {

// The first address in its pages that a thread touches within that time, or null. The pages are
// readable and writable, and hold no stack. One thread at a time may call it. It protects the
// pages, and a system call that uses them meanwhile fails, so this is a last resort.
const std::byte* first_access(std::span<std::byte> memory, std::chrono::milliseconds patience);

// Whether anything in the address's page is touched within that time. It harms no thread, whatever
// the page holds. True if Linux does not say.
bool may_use_page(const std::byte* address, std::chrono::milliseconds patience);

} // namespace cuport::runtime
