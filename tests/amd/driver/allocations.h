// The memory that a program has asked the driver for, and how much of the card's is left.
#pragma once

#include "tests/amd/gpu/base.h"

#include <optional>

namespace gfx {

constexpr u64 kVideoMemory = u64{4} << 30;

enum class MemoryKind : u8 { Buffer, CoarseSvm, FineSvm };

struct Allocation {
  const u8* start;
  u64 size;
  MemoryKind kind;
};

void add_allocation(const Allocation& allocation);
void remove_allocation(const void* start);
std::optional<Allocation> allocation_at(const void* address);
bool is_in(MemoryKind kind, const void* address);

u64 free_video_memory();

} // namespace gfx
