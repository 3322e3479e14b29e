// Shuffles of any type that can be copied as bytes.
#pragma once

namespace __cuport {

#define CUPORT_SHUFFLE_ANY(name, intrinsic)                                                        \
  template <class T>                                                                               \
  __device__ typename std::enable_if<std::is_arithmetic<T>::value, T>::type name(                  \
      unsigned mask, T value, unsigned lane, int width = 32) {                                     \
    return intrinsic(mask, value, lane, width);                                                    \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ typename std::enable_if<!std::is_arithmetic<T>::value, T>::type name(                 \
      unsigned mask, T value, unsigned lane, int width = 32) {                                     \
    unsigned words[(sizeof(T) + 3) / 4] = {};                                                      \
    memcpy(words, &value, sizeof(T));                                                              \
    for (unsigned i = 0; i < (sizeof(T) + 3) / 4; ++i)                                             \
      words[i] = intrinsic(mask, words[i], lane, width);                                           \
    memcpy((void*)&value, words, sizeof(T));                                                       \
    return value;                                                                                  \
  }                                                                                                \
  template <class T> __device__ T* name(unsigned mask, T* value, unsigned lane, int width = 32) {  \
    return (T*)intrinsic(mask, (unsigned long long)value, lane, width);                            \
  }

CUPORT_SHUFFLE_ANY(shuffle, __shfl_sync)
CUPORT_SHUFFLE_ANY(shuffle_up, __shfl_up_sync)
CUPORT_SHUFFLE_ANY(shuffle_down, __shfl_down_sync)
CUPORT_SHUFFLE_ANY(shuffle_xor, __shfl_xor_sync)

#undef CUPORT_SHUFFLE_ANY

} // namespace __cuport
