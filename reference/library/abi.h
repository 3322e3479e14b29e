// What kernels that were compiled for the CPU share with the library that runs them.
//
// This file is read both as CUDA, by the device library beside it, and as host code. Object files
// hold code that relies on it, so any change needs a new kImageVersion.
#pragma once

#ifdef __CUDACC__
#define CUPORT_SERVICE extern "C" __attribute__((device))
#else
#define CUPORT_SERVICE extern "C" __attribute__((visibility("default")))
#endif

namespace cuport_abi {

using Word = unsigned long long;

constexpr Word kImageVersion = 2;

// Constant while a block runs.
struct Block {
  unsigned index[3], size[3], grid_size[3];
  Word poison;  // One byte, repeated: what memory holds before anything is stored in it.
  Word unfused; // Unless zero, products are rounded before they are added.
  Word in_step; // Unless zero, cuport_reference_access is called before each access.
  unsigned char* shared;
  unsigned char* dynamic_shared;
  unsigned char* log;
  void* const* variables; // The address of each of Image::variables.
};

// Every function of an image takes its thread as a last parameter.
struct Thread {
  unsigned index[3];
  unsigned rank; // In the block, with x counting fastest.
  const Block* block;
  unsigned pauses_left; // Unless zero, cuport_reference_pause is called before stores.
};

enum KernelTrait : Word {
  kCommunicates = 1, // Through atomic or volatile accesses.
  kRecursive = 2,
  kSeesPoison = 4, // It may read memory that nothing has written, or a clock.
  kFuses = 8,      // Block::unfused may change its results.
};

struct Kernel {
  const char* symbol;
  const char* refusal; // Why it cannot run, or null.
  void (*run)(void* const* arguments, Thread* thread);
  const Word* parameter_sizes;
  Word parameter_count;
  Word shared_bytes, private_bytes;
  Word traits;
};

enum SiteTrait : Word {
  kLoads = 1, // An atomic operation loads only if its result is used.
  kStores = 2,
  kAtomic = 4,
  kVolatile = 8,
  kCombines = 16, // An atomic operation that is neither an exchange nor a compare-and-swap.
};

// A load or store in the source, or with no traits a place where lanes come together.
struct Site {
  const char* place;       // "file:line"
  const char* shared_name; // Of the variable in shared memory, or null.
  Word position;           // As for cuport_reference_converge. 0 outside the kernel's own body.
  Word traits;
};

struct Variable {
  const char* symbol;
  void* own; // Holds the initial value. Kernels use it where the program has no such variable.
  Word size;
  Word holds_addresses; // In its initial value.
};

struct Image {
  Word version;
  Word needs_fma;
  const Kernel* kernels;
  Word kernel_count;
  const Variable* variables;
  Word variable_count;
};

enum class Exchange : unsigned { Nothing, Shuffle, Ballot, Match };
enum class Space : unsigned { Global, Shared, Private };
enum class Direction : unsigned { Zero, Up, Down };
enum class Operation : unsigned { Add, Multiply, Divide, Root, MultiplyAdd };
enum class Special : unsigned {
  SinPi,
  CosPi,
  ErfInverse,
  ErfcInverse,
  ErfcScaled,
  NormalCdf,
  NormalCdfInverse,
  BesselI,
  BesselJ,
  BesselY,
};
enum class Sampling : unsigned { Layer, Volume, Cube, Gather };

} // namespace cuport_abi

// Threads. The compiler fills in `place`, as "file:line".
CUPORT_SERVICE unsigned cuport_reference_barrier(const char* place, bool vote, cuport_abi::Thread*);
CUPORT_SERVICE unsigned cuport_reference_exchange(const char* place, cuport_abi::Exchange,
                                                  unsigned mask, unsigned value, unsigned from_lane,
                                                  cuport_abi::Thread*);
// Waits until no lane of the warp is at an earlier position. Returns the lanes that are at this
// one.
CUPORT_SERVICE unsigned cuport_reference_converge(unsigned position, cuport_abi::Thread*);
CUPORT_SERVICE void cuport_reference_access(const cuport_abi::Site*, const void* address,
                                            cuport_abi::Word size, cuport_abi::Thread*);
// Tells what an atomic or volatile access has seen, so that a thread that spins gives way.
CUPORT_SERVICE void cuport_reference_poll(cuport_abi::Word seen, cuport_abi::Thread*);
CUPORT_SERVICE void cuport_reference_yield(cuport_abi::Thread*);
CUPORT_SERVICE void cuport_reference_progress(cuport_abi::Thread*);
CUPORT_SERVICE void cuport_reference_pause(cuport_abi::Thread*);
CUPORT_SERVICE void cuport_reference_exit(cuport_abi::Thread*);
CUPORT_SERVICE void cuport_reference_trap(cuport_abi::Thread*);
CUPORT_SERVICE cuport_abi::Word cuport_reference_clock(cuport_abi::Thread*);
CUPORT_SERVICE cuport_abi::Space cuport_reference_space(const void*, cuport_abi::Thread*);

// Numbers. A narrow format, half or bfloat16, is named by the bits of its fraction.
CUPORT_SERVICE double cuport_reference_special(cuport_abi::Special, double x, int order);
CUPORT_SERVICE float cuport_reference_float(cuport_abi::Direction, cuport_abi::Operation, float,
                                            float, float);
CUPORT_SERVICE double cuport_reference_double(cuport_abi::Direction, cuport_abi::Operation, double,
                                              double, double);
// The sum of two doubles, rounded once.
CUPORT_SERVICE float cuport_reference_sum_to_float(cuport_abi::Direction, double, double);
CUPORT_SERVICE float cuport_reference_widen(int fraction_bits, unsigned bits);
CUPORT_SERVICE unsigned cuport_reference_narrow_sum(int fraction_bits, double, double);

// Textures. `choice` is a layer, or the channel to gather.
CUPORT_SERVICE void cuport_reference_fetch(cuport_abi::Word texture, int x, unsigned* channels);
CUPORT_SERVICE void cuport_reference_sample(cuport_abi::Word texture, cuport_abi::Sampling, float x,
                                            float y, float z, int choice, unsigned* channels);
CUPORT_SERVICE cuport_abi::Word cuport_reference_surface(cuport_abi::Word surface, int x, int y,
                                                         int z, int size, bool clamps);

#undef CUPORT_SERVICE
