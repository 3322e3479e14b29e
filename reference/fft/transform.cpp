#include "reference/fft/transform.h"

#include <unsupported/Eigen/FFT>

#include <numeric>

namespace cuport::reference {
namespace {

using Sample = std::complex<double>;
using Position = std::array<long, 4>; // The transform, and an index in each dimension.

// An array of the program's.
struct Signal {
  void* start;
  fft::Steps steps;
  bool is_real, is_double;
  long row; // Less than the last dimension for half a spectrum.

  long place(const Position& at) const {
    return std::inner_product(at.begin(), at.end(), steps.begin(), 0L) * (is_real ? 1 : 2);
  }
  bool fits(const Position& sizes, const AddressSpace& address_space) const {
    const std::size_t parts =
        place({sizes[0] - 1, sizes[1] - 1, sizes[2] - 1, row - 1}) + (is_real ? 1 : 2);
    return address_space.room_at(start) >= parts * (is_double ? 8 : 4);
  }

  Sample get(Position at, const Position& sizes) const {
    if (at[3] >= row) {
      for (int axis = 1; axis < 4; ++axis) at[axis] = (sizes[axis] - at[axis]) % sizes[axis];
      return std::conj(get(at, sizes));
    }
    const auto part = [&](long i) {
      return is_double ? static_cast<double*>(start)[i] : static_cast<float*>(start)[i];
    };
    return {part(place(at)), is_real ? 0 : part(place(at) + 1)};
  }

  void set(const Position& at, Sample value) const {
    for (int i = 0; at[3] < row && i < (is_real ? 1 : 2); ++i) {
      const double part = i == 0 ? value.real() : value.imag();
      if (is_double)
        static_cast<double*>(start)[place(at) + i] = part;
      else
        static_cast<float*>(start)[place(at) + i] = static_cast<float>(part);
    }
  }
};

Position position_of(long element, const Position& sizes) {
  Position at{};
  for (int axis = 3; axis >= 0; element /= sizes[axis--]) at[axis] = element % sizes[axis];
  return at;
}

void transform_lines(std::vector<Sample>& all, long size, long step, bool is_inverse) {
  Eigen::FFT<double> library;
  library.SetFlag(Eigen::FFT<double>::Unscaled);
  std::vector<Sample> line(size), result(size);
  for (long number = 0; number < std::ssize(all) / size; ++number) {
    Sample* const first = &all[number / step * step * size + number % step];
    for (long i = 0; i < size; ++i) line[i] = first[i * step];
    if (is_inverse)
      library.inv(result.data(), line.data(), size);
    else
      library.fwd(result.data(), line.data(), size);
    for (long i = 0; i < size; ++i) first[i * step] = result[i];
  }
}

} // namespace

cublasStatus_t transform(const fft::Call& call, const AddressSpace& address_space) {
  using Kind = fft::Problem::Kind;
  const fft::Problem problem = call.problem();
  const Position& sizes = problem.sizes;
  const auto signal = [&](const void* start, const fft::Steps& steps, Kind real_for) {
    const bool is_real = problem.kind == real_for,
               is_whole = is_real || problem.kind == Kind::Complex;
    return Signal{const_cast<void*>(start), steps, is_real, problem.is_double,
                  is_whole ? sizes[3] : sizes[3] / 2 + 1};
  };
  const Signal in = signal(call.in, problem.in, Kind::RealToComplex);
  const Signal out = signal(call.out, problem.out, Kind::ComplexToReal);
  if (!in.fits(sizes, address_space) || !out.fits(sizes, address_space))
    return CUBLAS_STATUS_INVALID_VALUE;

  std::vector<Sample> all(sizes[0] * sizes[1] * sizes[2] * sizes[3]);
  for (long i = 0; i < std::ssize(all); ++i) all[i] = in.get(position_of(i, sizes), sizes);
  for (long axis = 3, step = 1; axis > 0; step *= sizes[axis--])
    if (sizes[axis] > 1) transform_lines(all, sizes[axis], step, call.direction > 0);
  for (long i = 0; i < std::ssize(all); ++i) out.set(position_of(i, sizes), all[i]);
  return CUBLAS_STATUS_SUCCESS;
}

} // namespace cuport::reference
