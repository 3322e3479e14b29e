// The memory through which kernels use the grid's barrier, the heap, and launches of other kernels.
//
// Device code keeps each of these structs in a static variable, so a module has only those that its
// kernels use. The runtime knows the variables by their symbols. Object files hold code for these
// layouts, so they must not change.
#pragma once

#define CUPORT_GRID_BARRIER_SYMBOL "_ZZN8__cuport12grid_barrierEvE7barrier"
#define CUPORT_HEAP_SYMBOL "_ZZN8__cuport4heapEvE4heap"
#define CUPORT_LAUNCH_LIST_SYMBOL "_ZZN8__cuport11launch_listEvE4list"

struct CuportGridBarrier {
  unsigned arrivals;     // The top byte counts the times that all blocks have arrived.
  unsigned is_too_large; // The blocks of this launch may not all be running.
};

// Blocks follow it, each after a CuportBlockHeader. Places count 16 bytes from its start.
struct CuportHeap {
  unsigned long long end, capacity; // Of the places given out so far, and of all.
  unsigned long long used, limit;   // Bytes that the program holds, and may hold.
  // For each class of size: the place of a free block, below a count of the list's changes.
  unsigned long long free_lists[128];
};

struct CuportBlockHeader {
  unsigned long long bytes;
  unsigned size_class, next;
};

// CuportLaunches follow it.
struct CuportLaunchList {
  unsigned long long used, capacity; // In bytes.
};

// Its arguments follow it, each at a multiple of 16 bytes.
struct CuportLaunch {
  unsigned long long kernel; // See module/kernel_number.h.
  unsigned grid[3], block[3];
  unsigned shared_bytes, argument_bytes;
  unsigned is_tail, padding;
};

// A copy or a fill is written down as a launch of one of these, with a CuportTransfer for its
// arguments. The numbers of kernels are odd.
enum { kCuportCopy = 2, kCuportFill = 4 };

struct CuportTransfer {
  void* to;
  const void* from; // Null for a fill.
  unsigned long long to_pitch, from_pitch, width, height;
  long long value, padding;
};
