// The __nv_atomic functions, which take a memory order and a scope. Each is an ordinary atomic, or
// a volatile access, between the fences that its order asks for.
#pragma once

#include <cuport/device/atomic.h>

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define CUPORT_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define CUPORT_SCOPED(name, ...)                                                                   \
  (scope == __NV_THREAD_SCOPE_SYSTEM ? name##_system(__VA_ARGS__) : name(__VA_ARGS__))

__device__ inline void __nv_atomic_thread_fence(CUPORT_ORDER) {
  if (order == __NV_ATOMIC_RELAXED) return;
  if (scope == __NV_THREAD_SCOPE_SYSTEM)
    __threadfence_system();
  else if (scope == __NV_THREAD_SCOPE_DEVICE)
    __threadfence();
  else
    __threadfence_block();
}

namespace __cuport {
namespace ordered {

template <int Bytes> struct word_of {
  static_assert(Bytes == 1, "cuport's __nv_atomic functions take 1, 2, 4 or 8 bytes");
  typedef unsigned char type;
};
template <> struct word_of<2> {
  typedef unsigned short type;
};
template <> struct word_of<4> {
  typedef unsigned type;
};
template <> struct word_of<8> {
  typedef unsigned long long type;
};
template <class T> using word = typename word_of<sizeof(T)>::type;

// Keeps an operand out of the deduction of T.
template <class T> struct same {
  typedef T type;
};

// The types for which the ordinary atomics add, and compare.
template <class T> struct summed {
  typedef word<T> type;
};
template <> struct summed<float> : same<float> {};
template <> struct summed<double> : same<double> {};
template <class T> struct compared : same<T> {};
template <> struct compared<long> : same<long long> {};
template <> struct compared<unsigned long> : same<unsigned long long> {};

__device__ inline void release(int order, int scope) {
  if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
}
__device__ inline void acquire(int order, int scope) {
  if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
}

} // namespace ordered
} // namespace __cuport

#define CUPORT_OPERAND typename __cuport::ordered::same<T>::type

template <class T> __device__ void __nv_atomic_load(const T* address, T* result, CUPORT_ORDER) {
  typedef __cuport::ordered::word<T> Word;
  __cuport::ordered::release(order, scope);
  const Word found = *(const volatile Word*)address;
  __cuport::ordered::acquire(order, scope);
  __builtin_memcpy((void*)result, &found, sizeof(T));
}

template <class T> __device__ void __nv_atomic_store(T* address, const T* value, CUPORT_ORDER) {
  __cuport::ordered::word<T> given;
  __builtin_memcpy(&given, (const void*)value, sizeof(T));
  __cuport::ordered::release(order, scope);
  *(volatile decltype(given)*)address = given;
}

template <class T>
__device__ void __nv_atomic_exchange(T* address, const T* value, T* result, CUPORT_ORDER) {
  __cuport::ordered::word<T> word;
  __builtin_memcpy(&word, (const void*)value, sizeof(T));
  __cuport::ordered::release(order, scope);
  word = CUPORT_SCOPED(atomicExch, (decltype(word)*)address, word);
  __cuport::ordered::acquire(order, scope);
  __builtin_memcpy((void*)result, &word, sizeof(T));
}

template <class T>
__device__ bool __nv_atomic_compare_exchange(T* address, T* expected, const T* desired,
                                             bool /*is_weak*/, int order, int order_on_failure,
                                             int scope = __NV_THREAD_SCOPE_SYSTEM) {
  __cuport::ordered::word<T> old, given;
  __builtin_memcpy(&old, (const void*)expected, sizeof(T));
  __builtin_memcpy(&given, (const void*)desired, sizeof(T));
  __cuport::ordered::release(order > order_on_failure ? order : order_on_failure, scope);
  const decltype(old) found = CUPORT_SCOPED(atomicCAS, (decltype(old)*)address, old, given);
  __cuport::ordered::acquire(order_on_failure == __NV_ATOMIC_RELAXED ? order : order_on_failure,
                             scope);
  if (found != old) __builtin_memcpy((void*)expected, &found, sizeof(T));
  return found == old;
}

template <class T> __device__ T __nv_atomic_load_n(const T* address, CUPORT_ORDER) {
  T result;
  __nv_atomic_load(address, &result, order, scope);
  return result;
}
template <class T>
__device__ void __nv_atomic_store_n(T* address, CUPORT_OPERAND value, CUPORT_ORDER) {
  __nv_atomic_store(address, &value, order, scope);
}
template <class T>
__device__ T __nv_atomic_exchange_n(T* address, CUPORT_OPERAND value, CUPORT_ORDER) {
  __nv_atomic_exchange(address, &value, &value, order, scope);
  return value;
}
template <class T>
__device__ bool __nv_atomic_compare_exchange_n(T* address, T* expected, CUPORT_OPERAND desired,
                                               bool is_weak, int order, int order_on_failure,
                                               int scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __nv_atomic_compare_exchange(address, expected, &desired, is_weak, order, order_on_failure,
                                      scope);
}

#define CUPORT_ORDERED_UPDATE(fetch, name, atomic, kind, sign)                                     \
  template <class T> __device__ T fetch(T* address, CUPORT_OPERAND value, CUPORT_ORDER) {          \
    typedef typename __cuport::ordered::kind<T>::type Number;                                      \
    __cuport::ordered::release(order, scope);                                                      \
    const Number old = CUPORT_SCOPED(atomic, (Number*)address, sign(Number) value);                \
    __cuport::ordered::acquire(order, scope);                                                      \
    return (T)old;                                                                                 \
  }                                                                                                \
  template <class T> __device__ void name(T* address, CUPORT_OPERAND value, CUPORT_ORDER) {        \
    fetch(address, value, order, scope);                                                           \
  }
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_add, __nv_atomic_add, atomicAdd, summed, )
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_sub, __nv_atomic_sub, atomicAdd, summed, -)
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_and, __nv_atomic_and, atomicAnd, compared, )
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_or, __nv_atomic_or, atomicOr, compared, )
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_xor, __nv_atomic_xor, atomicXor, compared, )
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_min, __nv_atomic_min, atomicMin, compared, )
CUPORT_ORDERED_UPDATE(__nv_atomic_fetch_max, __nv_atomic_max, atomicMax, compared, )

#undef CUPORT_ORDERED_UPDATE
#undef CUPORT_OPERAND
#undef CUPORT_SCOPED
#undef CUPORT_ORDER
