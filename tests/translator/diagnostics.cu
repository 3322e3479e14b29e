// Each construct that is refused, with the name and the start of its message on the same line.
// The kernels whose names start with `fine` must be translated, and in silence.
#include <cstdarg>

__device__ int halved(int n) {
  if (n > 1) return halved(n / 2);
  _Complex int z = n; // refused: type type '_Complex int' has no counterpart
  return __real__ z;
}
__global__ void recursive(int* out) { *out = halved(*out); }

struct Shape {
  __device__ virtual int corners() const { return 0; }
  int size;
};
struct Square final : Shape {
  __device__ int corners() const override { return 4; }
};
struct Shared : virtual Shape {};
__global__ void dynamic(Shared* shape, int* out) {
  *out = shape->size; // refused: virtual 'Shared' has a virtual base class
}
__global__ void fine_final(Square* square, int* out) { *out = square->corners() + square->size; }

struct alignas(64) Line {};
__global__ void allocating(Line** out) {
  *out = new Line; // refused: heap the heap aligns to 16 bytes
}

__global__ void uncounted() {
  asm volatile("bar.sync 1;"); // refused: inline-ptx inline PTX with 'bar.sync' runs only on NVIDIA
}
__global__ void arriving() {
  asm volatile("bar.arrive 0, 64;"); // refused: inline-ptx inline PTX with 'bar.arrive' runs only
}
__global__ void erratic_merge(int* out) {
  asm("vadd.s32.s32.s32.sat %0.b1, %0, %0, %0;" : "+r"(*out)); // refused: inline-ptx inline PTX with 'vadd.s32.s32.s32.sat'
}
__global__ void erratic_shift(int* out) {
  asm("vshl.u32.u32.u32.wrap.min %0, %0, %0, %0;" : "+r"(*out)); // refused: inline-ptx inline PTX with 'vshl.u32.u32.u32.wrap.min'
}

__global__ void assembled(int* out) {
  asm("pmevent 1;"); // refused: inline-ptx inline PTX with 'pmevent' runs only on NVIDIA
}
__global__ void tied(int* out) {
  asm("" : "=r"(out[0]) : "0"(out[1])); // refused: inline-ptx nvcc cannot tie an input
}
__global__ void fine_lane(unsigned* out) { asm("mov.u32 %0, %%laneid;" : "=r"(out[threadIdx.x])); }

__device__ int elsewhere(int);
__global__ void linked(int* out) {
  *out = elsewhere(1); // refused: undefined 'elsewhere' has no device code in this file
}
extern __device__ int far_away;
__global__ void linked_variable(int* out) {
  *out = far_away; // refused: undefined 'far_away' is not defined in this file
}

struct Wide {
  _Complex int big;
  int small;
};
__global__ void wide(Wide* pair) {
  pair[0].big = pair[1].big; // refused: type type '_Complex int' has no counterpart
}
__global__ void wide_switch(__int128* n) {
  switch (*n) { // refused: type a 'switch' cannot take 128 bits
  case 1: *n = 0;
  }
}
struct WideBits {
  __int128 field : 20; // refused: type bit-field 'WideBits::field' has a type of 128 bits
};
__global__ void wide_bits(WideBits* bits) { bits->field = 1; }
__global__ void fine_beside_wide(Wide* pair) { pair[0] = pair[pair->small]; }

struct Precise {
  long double value;
  int count;
};
__global__ void precise(Precise* all) { // refused: type 'long double' is a 'double' on the device
  all[1].count = 0;
}

// A variable whose value cannot be laid out costs the kernels that use it, by any route.
__device__ long by_table(int n);
__device__ long endless(int n) {
  _Complex int z = n; // refused: type type '_Complex int' has no counterpart
  return __real__ z;
}
__device__ long (*handlers[])(int) = {by_table, endless};
__device__ long by_table(int n) { return handlers[n] != nullptr; }
__global__ void through_table(int* out) { *out = by_table(*out); }

__device__ int first_of(int count, ...) { return count; }
__global__ void variadic(int* out) {
  *out = first_of(1, 2); // refused: variadic 'first_of' takes '...'
}

__global__ void unknown_target(float (*function)(float), float* out) {
  *out = function(1); // refused: function-pointer no device code in this file takes the address
}

// No kernel reaches it.
__device__ int unused(int n) { return __real__ (_Complex int)n; }
__global__ void fine_plain(int* out) { *out = 1; }
