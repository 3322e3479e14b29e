// cuFFT's transforms, recorded and passed on as cublas.cpp does cuBLAS's. A plan cannot be asked
// what it was made for, so its planner's arguments are kept.
#include "libraries/fft/request.h"
#include "support/never_destroyed.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

#include <cufftXt.h>

#define REAL(function) CUPORT_IMPORT(cuport::cuda::real_routine, function)

namespace cuport::cuda {
namespace {

class Requests {
public:
  // A plan that cuport would refuse is forgotten, and its kernels are seen as ones the port lacks.
  static cufftResult note(cufftResult status, const cufftHandle* plan,
                          const std::function<fft::Request()>& request) {
    if (status != CUFFT_SUCCESS) return status;
    Requests& all = support::never_destroyed<Requests>();
    const std::lock_guard lock(all.mutex_);
    try {
      all.by_plan_.insert_or_assign(*plan, request());
    } catch (const libraries::Refusal&) {
      all.by_plan_.erase(*plan);
    }
    return status;
  }

  static void forget(cufftHandle plan) {
    Requests& all = support::never_destroyed<Requests>();
    const std::lock_guard lock(all.mutex_);
    all.by_plan_.erase(plan);
  }

  static std::optional<fft::Problem> problem(cufftHandle plan, bool is_in_place) {
    Requests& all = support::never_destroyed<Requests>();
    const std::lock_guard lock(all.mutex_);
    const auto found = all.by_plan_.find(plan);
    if (found == all.by_plan_.end()) return std::nullopt;
    return is_in_place ? found->second.in_place : found->second.apart;
  }

private:
  std::mutex mutex_;
  std::map<cufftHandle, fft::Request> by_plan_;
};

// A transform to real numbers may leave anything in its input. In place, that is in the padding.
std::vector<recording::Mark> spoiled_by(const fft::Problem& problem, const void* in,
                                        const void* out) {
  constexpr auto kUndefined = recording::MarkKind::Undefined;
  const auto start = reinterpret_cast<std::uint64_t>(in);
  if (problem.kind != fft::Problem::Kind::ComplexToReal) return {};
  if (in != out) return {{kUndefined, start, fft::input_bytes(problem)}};
  std::vector<recording::Mark> marks;
  const auto& [sizes, steps] = std::tie(problem.sizes, problem.out);
  const std::uint64_t real = fft::complex_size(problem) / 2;
  const std::uint64_t padding = 2 * fft::spectrum_row(problem) - sizes[3];
  for (long row = 0; steps[3] == 1 && row < sizes[0] * sizes[1] * sizes[2]; ++row) {
    const long end = row / sizes[2] / sizes[1] * steps[0] + row / sizes[2] % sizes[1] * steps[1] +
                     row % sizes[2] * steps[2] + sizes[3];
    marks.push_back({kUndefined, start + end * real, padding * real});
  }
  return marks;
}

cufftResult watch_transform(cufftHandle plan, void* in, void* out, int direction,
                            const std::function<int()>& call) {
  const std::optional<fft::Problem> problem = Requests::problem(plan, in == out);
  if (!problem) return static_cast<cufftResult>(call());
  fft::Call flat = fft::call_of(*problem, in, out, fft::direction_of(*problem, direction));
  return static_cast<cufftResult>(watch_routine(
      *libraries::find_routine(fft::routine_of(*problem)), flat.addresses().data(),
      [] { return recording::BlasState{}; }, call, [&] { return spoiled_by(*problem, in, out); }));
}

} // namespace
} // namespace cuport::cuda

using cuport::cuda::Requests;
using cuport::fft::request_of;

#define PLANNERS(form, request, ...)                                                               \
  cufftResult cufftPlan##form(cufftHandle* plan, CUPORT_FFT_##form) {                              \
    return Requests::note(REAL(cufftPlan##form)(plan, __VA_ARGS__), plan,                          \
                          [&] { return request; });                                                \
  }                                                                                                \
  cufftResult cufftMakePlan##form(cufftHandle plan, CUPORT_FFT_##form, size_t* bytes) {            \
    return Requests::note(REAL(cufftMakePlan##form)(plan, __VA_ARGS__, bytes), &plan,              \
                          [&] { return request; });                                                \
  }
#define MANY(type)                                                                                 \
  rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride, out_distance, type, batches
PLANNERS(1d, request_of({n}, type, batches), n, type, batches)
PLANNERS(2d, request_of({n0, n1}, type), n0, n1, type)
PLANNERS(3d, request_of({n0, n1, n2}, type), n0, n1, n2, type)
PLANNERS(Many, request_of(MANY(type)), MANY(type))

cufftResult cufftMakePlanMany64(cufftHandle plan, CUPORT_FFT_LAYOUT(long long), size_t* bytes) {
  return Requests::note(REAL(cufftMakePlanMany64)(plan, MANY(type), bytes), &plan,
                        [&] { return request_of(MANY(type)); });
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, CUPORT_FFT_TYPED) {
  const cufftResult status =
      REAL(cufftXtMakePlanMany)(plan, rank, n, in_sizes, in_stride, in_distance, in_type, out_sizes,
                                out_stride, out_distance, out_type, batches, bytes, compute_type);
  return Requests::note(status, &plan, [&] {
    const std::optional<cufftType> type = cuport::fft::type_of(in_type, out_type, compute_type);
    if (!type) throw cuport::libraries::Refusal{CUFFT_NOT_SUPPORTED};
    return request_of(MANY(*type));
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  Requests::forget(plan);
  return REAL(cufftDestroy)(plan);
}

#define COMPLEX_TRANSFORM(name, T)                                                                 \
  cufftResult name(cufftHandle plan, T* in, T* out, int direction) {                               \
    return cuport::cuda::watch_transform(plan, in, out, direction,                                 \
                                         [&] { return REAL(name)(plan, in, out, direction); });    \
  }
#define REAL_TRANSFORM(name, In, Out)                                                              \
  cufftResult name(cufftHandle plan, In* in, Out* out) {                                           \
    return cuport::cuda::watch_transform(plan, in, out, 0,                                         \
                                         [&] { return REAL(name)(plan, in, out); });               \
  }
COMPLEX_TRANSFORM(cufftExecC2C, cufftComplex)
COMPLEX_TRANSFORM(cufftExecZ2Z, cufftDoubleComplex)
COMPLEX_TRANSFORM(cufftXtExec, void)
REAL_TRANSFORM(cufftExecR2C, cufftReal, cufftComplex)
REAL_TRANSFORM(cufftExecC2R, cufftComplex, cufftReal)
REAL_TRANSFORM(cufftExecD2Z, cufftDoubleReal, cufftDoubleComplex)
REAL_TRANSFORM(cufftExecZ2D, cufftDoubleComplex, cufftDoubleReal)

#undef REAL
