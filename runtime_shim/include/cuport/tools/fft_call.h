// A Fourier transform as `cuport verify` records it: with its plan written out as operands.
#pragma once

#include <cuport/routine_rows.h>

#include <array>
#include <cstdint>

namespace cuport::fft {

// The distances between elements: from one transform to the next, and along each dimension.
using Steps = std::array<long, 4>;

struct Problem {
  enum class Kind : std::uint8_t { Complex, RealToComplex, ComplexToReal };

  Kind kind = Kind::Complex;
  bool is_double = false;
  // The number of transforms, then three dimensions, of which the leading ones may be 1.
  std::array<long, 4> sizes = {1, 1, 1, 1};
  Steps in{}, out{};

  bool operator==(const Problem&) const = default;
};

// The arguments of a row, in its order.
struct Call {
  int kind, is_double, direction;
  std::array<long, 4> sizes;
  Steps in_steps, out_steps;
  const void* in;
  void* out;

  Problem problem() const {
    return {static_cast<Problem::Kind>(kind), is_double != 0, sizes, in_steps, out_steps};
  }

  std::array<void*, 17> addresses() {
    std::array<void*, 17> all = {&kind, &is_double, &direction};
    std::size_t next = 3;
    for (Steps* group : {&sizes, &in_steps, &out_steps})
      for (long& each : *group) all[next++] = &each;
    all[next++] = static_cast<void*>(&in);
    all[next] = static_cast<void*>(&out);
    return all;
  }

  static Call from(const void* const* arguments) {
    Call call{};
    const auto fields = call.addresses();
    for (std::size_t i = 0; i < fields.size(); ++i)
      __builtin_memcpy(fields[i], arguments[i], i < 3 ? sizeof(int) : sizeof(long));
    return call;
  }
};

// Plans and runs the call on the default stream, and leaves its input alone. Gives a cufftResult.
int replay(const Call& call);

} // namespace cuport::fft

// clang-format off
#define CUPORT_FFT_FOUR(_, name)                                                                   \
  _(LongExtent, name##_batch) _(LongExtent, name##0) _(LongExtent, name##1) _(LongExtent, name##2)
#define CUPORT_FFT_ROUTINE(ROW, _, name, Real)                                                     \
  ROW(cufftExec##name, , fft, _(Option, int, kind) _(Option, int, is_double)                       \
      _(Option, int, direction) CUPORT_FFT_FOUR(_, size) CUPORT_FFT_FOUR(_, in_step)               \
      CUPORT_FFT_FOUR(_, out_step) _(Read, Real, input) _(Written, Real, output))
#define CUPORT_FFT_ROUTINES(ROW, _)                                                                \
  CUPORT_FFT_ROUTINE(ROW, _, C2C, float) CUPORT_FFT_ROUTINE(ROW, _, Z2Z, double)                   \
  CUPORT_FFT_ROUTINE(ROW, _, R2C, float) CUPORT_FFT_ROUTINE(ROW, _, D2Z, double)                   \
  CUPORT_FFT_ROUTINE(ROW, _, C2R, float) CUPORT_FFT_ROUTINE(ROW, _, Z2D, double)
// clang-format on
