// Device printf, assert and __trap.
//
// OpenCL's own printf lacks %lld and strings that are not literals, and its text may appear at any
// time. So a kernel only stores the format and the arguments (see log_format.h), and the shim
// formats them at the next synchronisation, as CUDA does.
#pragma once

#include <cuport/device/atomic.h>
#include <cuport/device/builtin.h>
#include <cuport/device/conversion.h>
#include <cuport/device/thread_index.h>
#include <cuport/log_format.h>

CUPORT_BUILTIN(varying, "(ulong)$0") unsigned long long __cuport_address(const volatile void*);

namespace __cuport {

// A position in the log, in 64-bit words. Without `words` it only measures.
struct LogCursor {
  unsigned long long* words;
  unsigned position;
};

__device__ inline void log_word(LogCursor& cursor, unsigned long long word) {
  if (cursor.words) cursor.words[cursor.position] = word;
  ++cursor.position;
}

__device__ inline void log_item(LogCursor& cursor, unsigned kind, unsigned size) {
  log_word(cursor, (unsigned long long)size << 32 | kind);
}

__device__ inline void log_number(LogCursor& cursor, unsigned kind, unsigned long long bits) {
  log_item(cursor, kind, 8);
  log_word(cursor, bits);
}

// Takes at most `limit` characters: a string that has a precision needs no terminator.
__device__ inline void log_text(LogCursor& cursor, const char* text, unsigned limit) {
  unsigned size = 0;
#pragma unroll 1
  while (size < limit && text[size]) ++size;
  log_item(cursor, kCuportLogText, size);
#pragma unroll 1
  for (unsigned first = 0; first < size; first += 8) {
    unsigned long long word = 0;
#pragma unroll 1
    for (unsigned i = 0; i < 8 && first + i < size; ++i)
      word |= (unsigned long long)(unsigned char)text[first + i] << 8 * i;
    log_word(cursor, word);
  }
}

// How many characters the format may print of argument `index`, or -1 if that is not a string.
__device__ inline int string_limit(const char* format, int index) {
  bool inside = false;
  int precision = -1;
#pragma unroll 1
  for (; *format && index >= 0; ++format) {
    const char c = *format;
    if (c == '%') {
      inside = !inside;
      precision = -1;
    } else if (!inside || c == 'h' || c == 'l' || c == 'L' || c == 'j' || c == 't' || c == 'z') {
      continue;
    } else if (c == '.') {
      precision = 0;
    } else if (c >= '0' && c <= '9') {
      if (precision >= 0) precision = precision * 10 + (c - '0');
    } else if (c == '*') {
      precision = -1;
      --index;
    } else if (c >= 'A') {
      if (c == 's' && index == 0) return precision >= 0 ? precision : __INT_MAX__;
      inside = false;
      --index;
    }
  }
  return -1;
}

__device__ inline void log_argument(LogCursor& cursor, const char*, int, float value) {
  log_number(cursor, kCuportLogFloat, __float_as_uint(value));
}

__device__ inline void log_argument(LogCursor& cursor, const char*, int, double value) {
  log_number(cursor, kCuportLogWord, __double_as_longlong(value));
}

template <class T>
__device__ void log_argument(LogCursor& cursor, const char* format, int index, T* pointer) {
  const int limit = string_limit(format, index);
  if (limit >= 0 && pointer)
    log_text(cursor, (const char*)pointer, limit);
  else
    log_number(cursor, kCuportLogWord, __cuport_address((const void*)pointer));
}

CUPORT_UNSUPPORTED("pass printf the members, or convert the value to float")
void printf_of_a_class();

template <class T> __device__ void log_argument(LogCursor& cursor, const char*, int, T value) {
  if constexpr (__is_class(T) || __is_union(T))
    printf_of_a_class();
  else if constexpr (__is_same(T, decltype(nullptr)))
    log_number(cursor, kCuportLogWord, 0);
  else
    log_number(cursor, kCuportLogWord, (unsigned long long)value);
}

// Moves a cursor that has measured a message to room for it. False if the log is full.
__device__ inline bool claim_message(LogCursor& cursor, unsigned kind) {
  CuportLogHeader* log = (CuportLogHeader*)__cuport_log();
  // Stopping here keeps `used` from wrapping round.
  if (*(volatile unsigned*)&log->dropped) return false;
  const unsigned size = 8 * cursor.position, offset = atomicAdd(&log->used, size + 8);
  const bool fits = offset < log->capacity && size < log->capacity - offset;
  cursor.words = (unsigned long long*)(log + 1);
  cursor.position = offset / 8;
  if (offset < log->capacity) log_item(cursor, fits ? kind : kCuportLogEnd, size);
  if (!fits) log->dropped = 1;
  return fits;
}

template <class... Arguments>
__device__ int log_message(unsigned kind, const char* format, Arguments... arguments) {
  if (!format) return -1;
  LogCursor cursor = {nullptr, 0};
  // The first round measures the message and the second writes it.
#pragma unroll 1
  do {
    int index = 0;
    log_text(cursor, format, __INT_MAX__);
    (log_argument(cursor, format, index++, arguments), ...);
  } while (!cursor.words && claim_message(cursor, kind));
  return sizeof...(Arguments);
}

__device__ inline void fail(CuportLogFailure failure) {
  ((CuportLogHeader*)__cuport_log())->failure = failure;
  __cuport_exit();
}

} // namespace __cuport

#ifdef __CUDA__
// Returns the number of arguments, as in CUDA.
template <class... Arguments> __device__ int printf(const char* format, Arguments... arguments) {
  return __cuport::log_message(kCuportLogOutput, format, arguments...);
}

// What the C library's assert macro calls. The attribute keeps it apart from a declaration for both
// host and device, which libcu++ makes under NDEBUG.
__device__ inline void __assert_fail(const char* condition, const char* file, unsigned line,
                                     const char* function) __attribute__((enable_if(true, ""))) {
  __cuport::log_message(kCuportLogError,
                        "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                        file, line, function, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x,
                        threadIdx.y, threadIdx.z, condition);
  __cuport::fail(kCuportAssertFailed);
}

// What inline PTX calls on other devices than NVIDIA's, where __syncthreads would not see an
// arrival.
__device__ inline void __cuport_arrive_at_barrier_0() {
  __cuport::log_message(kCuportLogError,
                        "cuport: 'bar.arrive' names barrier 0, which only NVIDIA's devices allow; "
                        "use one from 1 to 15\n");
  __cuport::fail(kCuportTrapped);
}
#endif

__device__ inline void __trap() { __cuport::fail(kCuportTrapped); }
__device__ inline void __brkpt() { __trap(); }
__device__ inline void __cuport_builtin_trap() { __trap(); }

// Traps, and says why. Threads that come once the kernel has failed say nothing more.
__device__ inline void __cuport_stop(const char* cause) {
  if (atomicAdd(&((CuportLogHeader*)__cuport_log())->failure, 0U) == kCuportNoFailure)
    __cuport::log_message(kCuportLogError, cause);
  __trap();
}

// The translator calls these.
__device__ inline void __cuport_stack_overflow() {
  __cuport_stop("cuport: a kernel's recursion has filled its stack; raise cudaLimitStackSize with "
                "cudaDeviceSetLimit\n");
}
__device__ inline void __cuport_unknown_class() {
  __cuport_stop("cuport: a kernel made a virtual call on an object that no kernel has built, or "
                "whose class its source does not define\n");
}
