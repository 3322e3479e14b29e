// The pages of this process that the card may touch. Any other address is a fault, as on a card.
#pragma once

#include "tests/amd/gpu/base.h"

namespace gfx {

struct Range {
  u64 begin = 0, end = 0;
  u64 shift = 0; // From an address to its byte.

  bool holds(u64 address, u64 size) const { return address >= begin && address + size <= end; }
};

// Zeroed, mapped memory, or null.
void* allocate(u64 size);
// Likewise, but the host faults at its addresses, and may lay pages of its own over them.
void* allocate_video(u64 size);
void release(void* memory);
// Where the card keeps the byte that it has at this address.
u8* card_bytes(const void* address);

// For memory that belongs to the program. The second returns the size, or 0 if it was not mapped.
void map_range(const void* memory, u64 size);
u64 unmap_range(const void* memory);

// Mapped memory that is kept coherent with the host, until it is unmapped.
void mark_fine_grained(const void* memory, u64 size);
bool is_fine_grained(u64 address);

// The mapped pages round these bytes, or an empty range.
Range mapped_pages(u64 address, u64 size);

} // namespace gfx
