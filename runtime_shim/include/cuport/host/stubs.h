// What the host side of a CUDA source calls, once cuport has written it as plain C++.
//
//   void scale(float* x) { CUPORT_KERNEL("_Z5scalePf", (decltype(x)), scale)(x); }
//   (__cuport::configure(grid, block), scale(x));
//
// A kernel's stub takes the configuration that waits for it, and launches whatever is registered
// under the stub's own address. Stubs and variables register themselves before any global is
// constructed.
#pragma once

#include <cuda_runtime_api.h>
#include <cuport/tools/registration.h>
#include <stdio.h>
#include <stdlib.h>
#include <type_traits>
#include <typeinfo>

#define CUPORT_AT_START __attribute__((constructor(101), used))
#define CUPORT_NOINLINE __attribute__((__noinline__))
// Keeps a variable that is declared extern apart from its namesakes in other sources.
#define CUPORT_PRIVATE __attribute__((abi_tag(CUPORT_PRIVATE_TAG)))
#define CUPORT_DEVICE_ONLY (__cuport::refuse_device_call(__func__), __builtin_trap())
#define CUPORT_CAPTURED_UNLESS_CONSTANT(name) (void)+name

#define CUPORT_LIST(...) __VA_ARGS__

// The last argument names the stub.
#define CUPORT_KERNEL(symbol, types, ...) CUPORT_STUB(false, symbol, types, __VA_ARGS__)
#define CUPORT_KERNEL_TEMPLATE(label, types, ...) CUPORT_STUB(true, label, types, __VA_ARGS__)
#define CUPORT_STUB(is_instance, label, types, ...)                                                \
  typedef typename __cuport::Signature<CUPORT_LIST types>::type __cuport_signature;                \
  struct __cuport_kernel {                                                                         \
    static const char* __cuport_label() { return label; }                                          \
    static __cuport_signature* __cuport_self() { return __VA_ARGS__; }                             \
  };                                                                                               \
  __cuport::Stub<__cuport_kernel, is_instance, __cuport_signature>::launch

#define CUPORT_LOCAL_VARIABLE(symbol, ...)                                                         \
  __cudaRegisterVar(__cuport::unit().handle, (const void*)__builtin_addressof(__VA_ARGS__), 0,     \
                    symbol)
#define CUPORT_VARIABLE(number, symbol, ...)                                                       \
  CUPORT_AT_START static void __cuport_variable_##number() {                                       \
    CUPORT_LOCAL_VARIABLE(symbol, __VA_ARGS__);                                                    \
  }

#define CUPORT_UNIT(module, instances)                                                             \
  static inline const __cuport::Unit& __cuport::unit() {                                           \
    static cuport::api::ImageWrapper image = {0, 0, module, (void*)__cuportManagedAddress};        \
    static const Unit own = {__cudaRegisterFatBinary(&image), instances};                          \
    return own;                                                                                    \
  }

namespace __cuport {

// The source that is being compiled. Its image names an entry point that NVIDIA's runtime lacks,
// since that would link and then fail every launch.
struct Unit {
  ~Unit() { __cudaUnregisterFatBinary(handle); }

  void** handle;
  const __cuportInstance* instances;
};
static inline const Unit& unit();

static inline void configure(dim3 grid, dim3 block, size_t shared_bytes = 0,
                             cudaStream_t stream = 0) {
  __cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}

template <class... T> constexpr bool use(T&&...) { return true; }

inline void refuse_device_call(const char* name) {
  fprintf(stderr, "cuport: host code has called '%s', which is only a __device__ function\n", name);
  exit(1);
}

template <class T> T& managed(T& shadow) {
  return *(T*)__cuportManagedAddress((void*)__builtin_addressof(shadow));
}

// A closure under a name that every compiler mangles alike.
template <unsigned kNumber, class Closure> struct Lambda : Closure {
  Lambda() = default;
  constexpr explicit Lambda(Closure&& closure) : Closure(static_cast<Closure&&>(closure)) {}
};
template <unsigned kNumber, class Closure>
constexpr Lambda<kNumber, Closure> lambda(Closure&& closure) {
  return Lambda<kNumber, Closure>(static_cast<Closure&&>(closure));
}

// In a template, GCC lets a parameter's __restrict__ get into the type of a function that it is
// written into, though never into that of the stub itself.
template <class T> struct Unrestricted {
  typedef T type;
};
template <class T> struct Unrestricted<T* __restrict__> {
  typedef T* type;
};
template <class T> struct Unrestricted<T& __restrict__> {
  typedef T& type;
};
template <class... Parameters> struct Signature {
  typedef void type(typename Unrestricted<typename std::remove_cv<Parameters>::type>::type...);
};

// The mangled name of a stub's local class holds the stub's template arguments.
template <class Local> struct Name {
  static const char* text() {
#ifdef __GXX_RTTI
    return typeid(Name).name();
#else
    const char* name;
    __asm__(".pushsection .rodata\n0: .asciz \"%p1\"\n.popsection\nlea 0b(%%rip), %0"
            : "=r"(name)
            : "X"(&text));
    return name;
#endif
  }
};

// A reference reaches the kernel as a pointer.
template <class Parameter> struct Argument {
  static constexpr size_t kOwnBytes = sizeof(Parameter);
  void* bytes() { return object; }
  void* object;
};
template <class T> struct Argument<T&> {
  static constexpr size_t kOwnBytes = 0;
  void* bytes() { return &object; }
  void* object;
};
template <class T> struct Argument<T&&> : Argument<T&> {
  Argument(void* object) : Argument<T&>{object} {}
};

constexpr size_t sum() { return 0; }
template <class... Rest> constexpr size_t sum(size_t first, Rest... rest) {
  return first + sum(rest...);
}

// Each source has these to itself, for its own module and its own meaning of the null stream.
namespace {

template <class Kernel, bool kIsInstance, size_t kArgumentBytes> struct Registrar {
  CUPORT_AT_START static void run() {
    __cudaRegisterFunction(unit().handle, (const void*)Kernel::__cuport_self(), 0,
                           Kernel::__cuport_label());
  }
};

template <class Kernel, size_t kArgumentBytes> struct Registrar<Kernel, true, kArgumentBytes> {
  CUPORT_AT_START static void run() {
#ifdef __clang__
    const bool is_clang = true;
#else
    const bool is_clang = false;
#endif
    __cuportRegisterInstance(unit().handle, (const void*)Kernel::__cuport_self(),
                             Kernel::__cuport_label(), Name<Kernel>::text(), is_clang,
                             kArgumentBytes, unit().instances);
  }
};

inline void launch_configured(const void* stub, void** arguments) {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  __cudaPopCallConfiguration(&grid, &block, &shared_bytes, &stream);
  ::cudaLaunchKernel(stub, grid, block, arguments, shared_bytes, stream);
}

template <class... Addresses> void launch_with(const void* stub, Addresses... addresses) {
  void* arguments[] = {addresses..., nullptr};
  launch_configured(stub, arguments);
}

template <class Kernel, bool kIsInstance, class Signature> struct Stub;
template <class Kernel, bool kIsInstance, class... Parameters>
struct Stub<Kernel, kIsInstance, void(Parameters...)> {
  template <class... T> static void launch(T&... values) {
    (void)&Registrar<Kernel, kIsInstance, sum(Argument<Parameters>::kOwnBytes...)>::run;
    launch_with((const void*)Kernel::__cuport_self(),
                Argument<Parameters>{(void*)__builtin_addressof(values)}.bytes()...);
  }
};

} // namespace
} // namespace __cuport
