// Loads and stores with a cache hint, and questions about addresses.
#pragma once

#include <cuport/device/builtin.h>
#include <stddef.h>
#include <vector_types.h>

CUPORT_BUILTIN(reads, "ldg_float_$S") float __ldg(const float*);
CUPORT_BUILTIN(reads, "ldg_double_$S") double __ldg(const double*);
CUPORT_BUILTIN(reads, "ldg_int_$S") int __ldg(const int*);
CUPORT_BUILTIN(reads, "ldg_int4_$S") int4 __ldg(const int4*);
CUPORT_BUILTIN(reads, "ldg_float4_$S") float4 __ldg(const float4*);

namespace __cuport {

// Keeps a parameter out of template argument deduction.
template <class T> struct Exactly {
  using type = T;
};

template <size_t kBytes> struct WordOf {
  using type = unsigned long long;
};
template <> struct WordOf<1> : Exactly<unsigned char> {};
template <> struct WordOf<2> : Exactly<unsigned short> {};
template <> struct WordOf<4> : Exactly<unsigned> {};

// A load that sees what other blocks have stored. C++ cannot copy a volatile class, so that goes
// word by word.
template <class T> __device__ T load_volatile(const T* address) {
  if constexpr (__is_class(T)) {
    using Word = typename WordOf<alignof(T)>::type;
    T value;
    for (size_t i = 0; i < sizeof(T) / sizeof(Word); ++i)
      ((Word*)&value)[i] = ((const volatile Word*)address)[i];
    return value;
  } else {
    return *(const volatile T*)address;
  }
}

} // namespace __cuport

// A program may add a template for other types, on top of these. The pack lets that one win.
#define CUPORT_PLAIN_LDG(T)                                                                        \
  __device__ inline T __ldg(const T* address) { return *address; }
#define CUPORT_THREE_LDGS(T, name)                                                                 \
  CUPORT_PLAIN_LDG(T) CUPORT_PLAIN_LDG(name##2) CUPORT_PLAIN_LDG(name##4)
CUPORT_THREE_LDGS(char, char)
CUPORT_THREE_LDGS(unsigned char, uchar)
CUPORT_THREE_LDGS(short, short)
CUPORT_THREE_LDGS(unsigned short, ushort)
CUPORT_THREE_LDGS(unsigned, uint)
CUPORT_PLAIN_LDG(long long)
CUPORT_PLAIN_LDG(unsigned long long)
CUPORT_PLAIN_LDG(long)
CUPORT_PLAIN_LDG(unsigned long)
CUPORT_PLAIN_LDG(signed char)
CUPORT_PLAIN_LDG(int2)
CUPORT_PLAIN_LDG(longlong2)
CUPORT_PLAIN_LDG(ulonglong2)
CUPORT_PLAIN_LDG(float2)
CUPORT_PLAIN_LDG(double2)
#undef CUPORT_THREE_LDGS
#undef CUPORT_PLAIN_LDG
template <class T, class... None> __device__ T __ldg(const T* address, None...) { return *address; }

template <class T> __device__ T __ldca(const T* address) { return *address; }
template <class T> __device__ T __ldcs(const T* address) { return *address; }
template <class T> __device__ T __ldlu(const T* address) { return *address; }
// Programs count on these two to bypass the caches that are not coherent.
template <class T> __device__ T __ldcg(const T* address) {
  return __cuport::load_volatile(address);
}
template <class T> __device__ T __ldcv(const T* address) {
  return __cuport::load_volatile(address);
}

// The property only tells a cache what to keep.
__device__ inline void* __nv_associate_access_property(const void* address, unsigned long long) {
  return (void*)address;
}

#define CUPORT_HINTED_STORE(name)                                                                  \
  template <class T> __device__ void name(T* address, typename __cuport::Exactly<T>::type value) { \
    *address = value;                                                                              \
  }
CUPORT_HINTED_STORE(__stwb)
CUPORT_HINTED_STORE(__stcg)
CUPORT_HINTED_STORE(__stcs)
CUPORT_HINTED_STORE(__stwt)
#undef CUPORT_HINTED_STORE

#define CUPORT_SPACE_TEST(name, space)                                                             \
  CUPORT_BUILTIN(varying, "(uint)(address_space_$S($0) == ADDRESS_SPACE_" space ")")               \
  unsigned name(const void*);
CUPORT_SPACE_TEST(__isGlobal, "global")
CUPORT_SPACE_TEST(__isShared, "local")
CUPORT_SPACE_TEST(__isLocal, "private")
#undef CUPORT_SPACE_TEST

CUPORT_UNSUPPORTED("small and large __constant__ variables live in different spaces; drop the test")
unsigned __isConstant(const void*);

// An address in shared memory has 32 bits. The other spaces keep their generic addresses.
__device__ inline size_t __cvta_generic_to_shared(const void* pointer) {
  return (unsigned)(size_t)pointer;
}
__device__ inline void* __cvta_shared_to_generic(size_t address) {
  void* pointer = nullptr;
#ifdef __CUDA_ARCH__
  asm("cvta.shared.u64 %0, %1;" : "=l"(pointer) : "l"(address));
#endif
  return pointer;
}

#define CUPORT_SAME_ADDRESSES(space)                                                               \
  __device__ inline size_t __cvta_generic_to_##space(const void* pointer) {                        \
    return (size_t)pointer;                                                                        \
  }                                                                                                \
  __device__ inline void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
CUPORT_SAME_ADDRESSES(global)
CUPORT_SAME_ADDRESSES(constant)
CUPORT_SAME_ADDRESSES(local)
#undef CUPORT_SAME_ADDRESSES

// The name by which CUTLASS and its kin ask for the same.
extern "C" __device__ inline unsigned __nvvm_get_smem_pointer(void* pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}
