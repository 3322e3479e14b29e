// The heap of kernels: free lists by size, without locks, in memory that the runtime gives.
//
// It loads shared words with atomics. Volatile ones would be taken for lanes that count on moving
// in step, which is costly to keep.
#pragma once

#include <cuport/device/printf.h>
#include <cuport/device_services.h>
#include <stddef.h>

namespace __cuport {

__device__ inline CuportHeap* heap() {
  static CuportHeap* heap;
  return heap;
}

__device__ inline CuportBlockHeader* block_at(CuportHeap* heap, unsigned place) {
  return (CuportBlockHeader*)heap + place;
}

// In units of 16 bytes. Each doubling has four classes.
__device__ inline unsigned long long units_of_class(unsigned size_class) {
  return size_class < 4 ? size_class + 1 : (5ULL + size_class % 4) << (size_class / 4 - 1);
}

// Zero if the list is empty.
__device__ inline unsigned take_free_block(CuportHeap* heap, unsigned size_class) {
  unsigned long long* list = &heap->free_lists[size_class];
  unsigned long long head = atomicAdd(list, 0ULL), expected;
  do {
    expected = head;
    if ((unsigned)expected == 0) return 0;
    __threadfence();
    const unsigned next = atomicAdd(&block_at(heap, (unsigned)expected)->next, 0U);
    head = atomicCAS(list, expected, ((expected >> 32) + 1) << 32 | next);
  } while (head != expected);
  __threadfence();
  return (unsigned)head;
}

// Zero if there is no room.
__device__ inline unsigned take_new_block(CuportHeap* heap, unsigned size_class) {
  const unsigned long long units = units_of_class(size_class) + 1;
  if (atomicAdd(&heap->end, 0ULL) + units > heap->capacity) return 0;
  const unsigned long long place = atomicAdd(&heap->end, units);
  return place + units <= heap->capacity ? (unsigned)place : 0;
}

} // namespace __cuport

__device__ inline void* __cuport_malloc(size_t bytes) {
  CuportHeap* heap = __cuport::heap();
  if (bytes > heap->limit) return nullptr;
  unsigned size_class = 0, place = 0;
  while (16 * __cuport::units_of_class(size_class) < bytes) ++size_class;
  if (atomicAdd(&heap->used, (unsigned long long)bytes) + bytes <= heap->limit) {
    place = __cuport::take_free_block(heap, size_class);
    if (place == 0) place = __cuport::take_new_block(heap, size_class);
    for (unsigned larger = size_class + 1; larger < 128 && place == 0; ++larger) {
      place = __cuport::take_free_block(heap, larger);
      size_class = larger;
    }
  }
  if (place == 0) {
    atomicAdd(&heap->used, 0ULL - bytes);
    return nullptr;
  }
  CuportBlockHeader* block = __cuport::block_at(heap, place);
  block->bytes = bytes;
  block->size_class = size_class;
  return block + 1;
}

__device__ inline void __cuport_free(void* pointer) {
  if (!pointer) return;
  CuportHeap* heap = __cuport::heap();
  const unsigned place = (unsigned)(((size_t)pointer - (size_t)heap) / 16 - 1);
  CuportBlockHeader* block = __cuport::block_at(heap, place);
  atomicAdd(&heap->used, 0ULL - block->bytes);
  unsigned long long* list = &heap->free_lists[block->size_class];
  unsigned long long head = atomicAdd(list, 0ULL), expected;
  do {
    expected = head;
    block->next = (unsigned)expected;
    __threadfence();
    head = atomicCAS(list, expected, ((expected >> 32) + 1) << 32 | place);
  } while (head != expected);
}

#ifdef __CUDA__
__device__ inline void* malloc(size_t bytes) { return __cuport_malloc(bytes); }
__device__ inline void free(void* pointer) { __cuport_free(pointer); }
#endif
