// How a library runs kernels that are written in CUDA and translated when the toolkit is built.
//
//   template <class T> __global__ void scale(T* x, int n);     // In a header that both sides read.
//
//   return guarded(__func__, kStatuses, [&] {                  // In the entry point, in plain C++.
//     Work work(handle->session, __func__);
//     work.launch_each(scale<float>, n, x, n);
//   });
//
// The .cu file defines the kernel and no host code (see library.cmake), so a kernel that it lacks
// is an error at the link. A kernel is registered and built only when it is first needed. From
// then on it is a kernel like any other: the CPU reference runs it, and verify checks it. But
// it must not rely on a warp's lanes running in step, which the translator does not look for here.
#pragma once

#include "libraries/common/number.h"

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <array>
#include <list>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace cuport::libraries {

// Failures travel as exceptions that hold a cudaError_t. These are a library's statuses for them.
struct Statuses {
  int no_device, no_memory, invalid, unsupported, failed, internal;
};
// Or as this, for a status that only the one library has.
struct Refusal {
  int status;
};

void check_cuda(cudaError_t error);
void expect(bool holds, const char* otherwise);   // The caller has broken a rule.
void supports(bool holds, const char* otherwise); // NVIDIA's library might have done it.

// In a catch block: prints the message, if there is one.
int status_of_exception(const char* routine, const Statuses& statuses) noexcept;

template <class Body>
int guarded(const char* routine, const Statuses& statuses, const Body& body) noexcept {
  try {
    body();
    return 0;
  } catch (...) {
    return status_of_exception(routine, statuses);
  }
}

template <class T> T& output(T* pointer) {
  expect(pointer != nullptr, "the pointer for a result is null");
  return *pointer;
}

// A caller in C may pass any number for an enumeration, and the compiler must not assume otherwise.
template <class Option> int value_of(const Option& option) {
  static_assert(sizeof(Option) == sizeof(int));
  int value = 0;
  __builtin_memcpy(&value, &option, sizeof value);
  return value;
}

// Calls the body with a value of the type.
template <class Body> void with_number(cudaDataType type, const Body& body) {
  switch (type) {
  case CUDA_R_32F: return body(float{});
  case CUDA_R_64F: return body(double{});
  case CUDA_C_32F: return body(Complex<float>{});
  case CUDA_C_64F: return body(Complex<double>{});
  default: supports(false, "values must be real or complex, in single or double precision");
  }
}

constexpr long divided_up(long count, long each) { return (count + each - 1) / each; }

class DeviceMemory {
public:
  DeviceMemory() = default;
  explicit DeviceMemory(std::size_t bytes);
  DeviceMemory(std::size_t bytes, cudaStream_t stream); // In the order of that stream.
  DeviceMemory(DeviceMemory&& other) noexcept { *this = std::move(other); }
  DeviceMemory& operator=(DeviceMemory&& other) noexcept;
  ~DeviceMemory(); // Waits for the device.

  void free_in(cudaStream_t stream); // Without waiting.
  template <class T> T* as() const { return static_cast<T*>(start_); }
  std::size_t bytes() const { return bytes_; }

private:
  void* start_ = nullptr;
  std::size_t bytes_ = 0;
};

// What a kernel's symbol leads to. cli/cc/library_kernels.cpp writes these.
struct Stub {
  const void* module;
  const char* symbol;
};

// What a library's handle holds. It belongs to the device that was current when it was made.
class Session {
public:
  Session();

  cudaStream_t stream = nullptr;
  int processors = 1, largest_block = 1, shared_bytes = 0;

private:
  friend class Work;

  struct Memories {
    struct Keepsake {
      std::array<long, 4> key;
      DeviceMemory memory;
      long uses = 0;
    };

    std::vector<DeviceMemory> scratch;
    std::list<Keepsake> kept; // The one that was used last comes first.
  };

  std::mutex mutex_;
  // Each stream has its own, which its order makes safe to use again at once.
  std::map<std::pair<cudaStream_t, std::thread::id>, Memories> memories_;
  std::map<const Stub*, int> resident_;
};

// Has kernels built as a program's own are at its start, for routines that have no rehearsal.
void foresee_stubs(std::initializer_list<const Stub*> stubs);
template <class... Kernels> void foresee(Kernels*... kernels) {
  foresee_stubs({reinterpret_cast<const Stub*>(kernels)...});
}

// One call of a routine. Other threads that use the session wait for its end.
class Work {
public:
  static constexpr int kBlock = 256;
  // A rehearsal builds the kernels and allocates the scratch memory, and runs nothing.
  enum class Mode : unsigned char { Real, Rehearsal };

  // The routine's name lives as long as the process. `label` says what served it, if not cuport.
  Work(Session& session, const char* routine, Mode mode = Mode::Real, const char* label = nullptr);
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  ~Work();

  const Session& session() const { return session_; }
  bool is_rehearsal() const { return mode_ == Mode::Rehearsal; }
  void label(const char* text) const; // Tells a benchmark that this is not like for like.

  // Runs nothing if the grid is empty. A rehearsal builds for the pointers that are null.
  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block,
              std::type_identity_t<Parameters>... arguments) {
    void* addresses[] = {static_cast<void*>(&arguments)...};
    launch_stub(reinterpret_cast<const Stub*>(kernel), grid, block, addresses);
  }
  // Builds a kernel for a later launch like this one, in any mode.
  template <class... Parameters>
  static void build(void (*kernel)(Parameters...), dim3 block,
                    std::type_identity_t<Parameters>... arguments) {
    void* addresses[] = {static_cast<void*>(&arguments)...};
    build_stub(reinterpret_cast<const Stub*>(kernel), block, addresses);
  }
  void launch_stub(const Stub* stub, dim3 grid, dim3 block, void** arguments);
  static void build_stub(const Stub* stub, dim3 block, void** arguments);
  static unsigned blocks_for(long threads);
  // With at least `threads` threads, in blocks of kBlock.
  template <class... Parameters>
  void launch_each(void (*kernel)(Parameters...), long threads,
                   std::type_identity_t<Parameters>... arguments) {
    launch(kernel, blocks_for(threads), kBlock, arguments...);
  }

  // How many blocks of kBlock threads run at once on the device. It may build the kernel.
  template <class... Parameters> int resident_blocks(void (*kernel)(Parameters...)) {
    return resident_blocks(reinterpret_cast<const Stub*>(kernel));
  }

  // Memory of undefined content, until the Work or the innermost Round ends.
  template <class T> T* scratch(long count) {
    return static_cast<T*>(scratch_bytes(count * sizeof(T)));
  }
  class Round {
  public:
    explicit Round(Work& work) : work_(work), used_(work.used_) {}
    Round(const Round&) = delete;
    Round& operator=(const Round&) = delete;
    ~Round() { work_.used_ = used_; }

  private:
    Work& work_;
    std::size_t used_;
  };

  // Memory that earlier calls with this key and size have had, so many times. It is zero if none
  // has, or if it has been let go since. A graph always gets new memory.
  struct Kept {
    void* memory;
    long uses;
  };
  Kept keep(const std::array<long, 4>& key, std::size_t bytes);

  void fill(void* memory, int byte, std::size_t bytes);
  void clear(void* memory, std::size_t bytes) { fill(memory, 0, bytes); }
  void copy(void* to, const void* from, std::size_t bytes); // Host memory is read at once.
  template <class T> std::vector<T> download(const T* from, long count) { // Waits.
    std::vector<T> values(count);
    copy(values.data(), from, count * sizeof(T));
    if (!is_rehearsal()) wait();
    return values;
  }
  template <class T> DeviceMemory upload(const std::vector<T>& values) {
    DeviceMemory memory(values.size() * sizeof(T));
    copy(memory.as<T>(), values.data(), memory.bytes());
    return memory;
  }
  void wait();

private:
  int resident_blocks(const Stub* stub);
  bool is_captured() const;
  void* scratch_bytes(std::size_t bytes);

  Session& session_;
  const std::lock_guard<std::mutex> lock_;
  const Mode mode_;
  Session::Memories& memories_;
  // A graph may run at any time and in any stream, so it allocates and frees scratch of its own.
  std::vector<DeviceMemory> captured_scratch_;
  std::size_t used_ = 0;
  const bool is_timed_;
};

} // namespace cuport::libraries
