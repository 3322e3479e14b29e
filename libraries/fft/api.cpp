// cuFFT's entry points.
#include "libraries/fft/plan.h"
#include "support/never_destroyed.h"

#include <cufftXt.h>

#include <memory>

namespace cuport::fft {
namespace {

class Plans {
public:
  cufftHandle add(std::shared_ptr<Plan> plan) {
    const std::lock_guard lock(mutex_);
    plans_[++last_] = std::move(plan);
    return last_;
  }

  std::shared_ptr<Plan> find(cufftHandle handle, bool removes = false) {
    const std::lock_guard lock(mutex_);
    const auto found = plans_.find(handle);
    refuse_unless(found != plans_.end(), CUFFT_INVALID_PLAN);
    return removes ? std::move(plans_.extract(found).mapped()) : found->second;
  }

private:
  std::mutex mutex_;
  std::map<cufftHandle, std::shared_ptr<Plan>> plans_;
  cufftHandle last_ = 0;
};

Plans& plans() { return support::never_destroyed<Plans>(); }

template <class Body> cufftResult checked(const char* routine, const Body& body) {
  return static_cast<cufftResult>(guarded(routine, kStatuses, body));
}

Problem problem_of(cufftType type) {
  using enum Problem::Kind;
  switch (value_of(type)) {
  case CUFFT_C2C: return {Complex, false};
  case CUFFT_Z2Z: return {Complex, true};
  case CUFFT_R2C: return {RealToComplex, false};
  case CUFFT_D2Z: return {RealToComplex, true};
  case CUFFT_C2R: return {ComplexToReal, false};
  case CUFFT_Z2D: return {ComplexToReal, true};
  default: throw Refusal{CUFFT_INVALID_TYPE};
  }
}

// No count of bytes may overflow.
long checked_product(long a, long b) {
  long product = 0;
  refuse_unless(a > 0 && b > 0 && !__builtin_mul_overflow(a, b, &product) && product < 1L << 56,
                CUFFT_INVALID_SIZE);
  return product;
}

Request basic_request(Problem problem) {
  const Steps spectrum = dense_steps(problem.sizes, spectrum_row(problem));
  problem.in = problem.out = spectrum;
  Request request = {problem, problem};
  if (problem.kind == Problem::Kind::Complex) return request;
  const auto real = problem.kind == Problem::Kind::RealToComplex ? &Problem::in : &Problem::out;
  request.apart.*real = dense_steps(problem.sizes, problem.sizes[3]);
  request.in_place.*real = dense_steps(problem.sizes, 2 * spectrum_row(problem));
  return request;
}

// `row` elements of each row are used.
template <class Int>
Steps steps_of(const Problem& problem, int rank, const Int* sizes, long stride, long distance,
               long row) {
  refuse_unless(distance >= 0, CUFFT_INVALID_SIZE);
  Steps steps = {problem.sizes[0] > 1 ? distance : 0, 0, 0, checked_product(stride, 1)};
  for (int axis = 3; axis > 4 - rank; --axis) {
    const long size = sizes[axis + rank - 4];
    refuse_unless(size >= (axis == 3 ? row : problem.sizes[axis]), CUFFT_INVALID_SIZE);
    steps[axis - 1] = checked_product(steps[axis], size);
  }
  return steps;
}

template <class Int>
Request request_of(int rank, const Int* n, const Int* in_sizes, long in_stride, long in_distance,
                   const Int* out_sizes, long out_stride, long out_distance, cufftType type,
                   long batches) {
  Problem problem = problem_of(type);
  refuse_unless(rank >= 1 && rank <= 3 && n, CUFFT_INVALID_SIZE);
  long elements = problem.sizes[0] = batches;
  for (int i = 0; i < rank; ++i)
    elements = checked_product(elements, problem.sizes[4 - rank + i] = n[i]);
  if (!in_sizes || !out_sizes) return basic_request(problem);
  const auto row_of = [&](Problem::Kind real_for) {
    return problem.kind == real_for ? problem.sizes[3] : spectrum_row(problem);
  };
  problem.in = steps_of(problem, rank, in_sizes, in_stride, in_distance,
                        row_of(Problem::Kind::RealToComplex));
  problem.out = steps_of(problem, rank, out_sizes, out_stride, out_distance,
                         row_of(Problem::Kind::ComplexToReal));
  return {problem, problem};
}

Request request_of(std::initializer_list<int> n, cufftType type, int batches = 1) {
  return request_of<int>(static_cast<int>(n.size()), n.begin(), nullptr, 1, 0, nullptr, 1, 0, type,
                         batches);
}

cufftType type_of(cudaDataType in, cudaDataType out, cudaDataType compute) {
  const bool is_double = compute == CUDA_C_64F || compute == CUDA_R_64F;
  supports(is_double || compute == CUDA_C_32F || compute == CUDA_R_32F,
           "transforms must be in single or double precision");
  const cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F;
  const cudaDataType complex = is_double ? CUDA_C_64F : CUDA_C_32F;
  if (in == real && out == complex) return is_double ? CUFFT_D2Z : CUFFT_R2C;
  if (in == complex && out == real) return is_double ? CUFFT_Z2D : CUFFT_C2R;
  refuse_unless(in == complex && out == complex, CUFFT_INVALID_TYPE);
  return is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

void make(cufftHandle handle, const Request& request, size_t* bytes) {
  const std::shared_ptr<Plan> plan = plans().find(handle);
  plan->make(request);
  if (bytes) *bytes = plan->work_bytes();
}

void get_size(cufftHandle handle, const Request& request, size_t* bytes) {
  plans().find(handle);
  output(bytes) = Plan::estimate(request);
}

cufftResult execute(const char* routine, cufftHandle handle, cufftType type, void* in, void* out,
                    int direction) {
  return checked(routine, [&] {
    const std::shared_ptr<Plan> plan = plans().find(handle);
    const Problem wanted = problem_of(type), &planned = plan->problem();
    expect(wanted.kind == planned.kind && wanted.is_double == planned.is_double,
           "the plan was made for another type");
    plan->execute(in, out, direction);
  });
}

} // namespace
} // namespace cuport::fft

using namespace cuport::fft;

cufftResult cufftCreate(cufftHandle* plan) {
  return checked(__func__, [&] {
    cufftHandle& made = output(plan);
    made = plans().add(std::make_shared<Plan>());
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return checked(__func__, [&] { plans().find(plan, true); });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return checked(__func__, [&] { plans().find(plan)->stream = stream; });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) {
  return checked(__func__, [&] { plans().find(plan)->allocates = allocates != 0; });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* area) {
  return checked(__func__, [&] { plans().find(plan)->set_work_area(area); });
}

cufftResult cufftGetSize(cufftHandle plan, size_t* bytes) {
  return checked(__func__, [&] { output(bytes) = plans().find(plan)->work_bytes(); });
}

cufftResult cufftGetVersion(int* version) {
  return checked(__func__, [&] { output(version) = CUFFT_VERSION; });
}

cufftResult cufftGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
  return checked(__func__, [&] {
    refuse_unless(static_cast<unsigned>(value_of(property)) <= PATCH_LEVEL, CUFFT_INVALID_TYPE);
    output(value) = kParts[property];
  });
}

#define PLANNERS(form, ...)                                                                        \
  cufftResult cufftPlan##form(cufftHandle* plan, CUPORT_FFT_##form) {                              \
    return checked(__func__, [&] {                                                                 \
      cufftHandle& handle = output(plan);                                                          \
      const auto made = std::make_shared<Plan>();                                                  \
      made->make(request_of(__VA_ARGS__));                                                         \
      handle = plans().add(made);                                                                  \
    });                                                                                            \
  }                                                                                                \
  cufftResult cufftMakePlan##form(cufftHandle plan, CUPORT_FFT_##form, size_t* bytes) {            \
    return checked(__func__, [&] { make(plan, request_of(__VA_ARGS__), bytes); });                 \
  }                                                                                                \
  cufftResult cufftGetSize##form(cufftHandle plan, CUPORT_FFT_##form, size_t* bytes) {             \
    return checked(__func__, [&] { get_size(plan, request_of(__VA_ARGS__), bytes); });             \
  }                                                                                                \
  cufftResult cufftEstimate##form(CUPORT_FFT_##form, size_t* bytes) {                              \
    return checked(__func__, [&] { output(bytes) = Plan::estimate(request_of(__VA_ARGS__)); });    \
  }
#define MANY(type)                                                                                 \
  rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride, out_distance, type, batches
PLANNERS(1d, {n}, type, batches)
PLANNERS(2d, {n0, n1}, type)
PLANNERS(3d, {n0, n1, n2}, type)
PLANNERS(Many, MANY(type))

cufftResult cufftMakePlanMany64(cufftHandle plan, CUPORT_FFT_LAYOUT(long long), size_t* bytes) {
  return checked(__func__, [&] { make(plan, request_of(MANY(type)), bytes); });
}

cufftResult cufftGetSizeMany64(cufftHandle plan, CUPORT_FFT_LAYOUT(long long), size_t* bytes) {
  return checked(__func__, [&] { get_size(plan, request_of(MANY(type)), bytes); });
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, CUPORT_FFT_TYPED) {
  return checked(__func__, [&] {
    make(plan, request_of(MANY(type_of(in_type, out_type, compute_type))), bytes);
  });
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, CUPORT_FFT_TYPED) {
  return checked(__func__, [&] {
    get_size(plan, request_of(MANY(type_of(in_type, out_type, compute_type))), bytes);
  });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(__func__, plan, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
  return execute(__func__, plan, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
  return execute(__func__, plan, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction) {
  return execute(__func__, plan, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return execute(__func__, plan, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return execute(__func__, plan, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  return checked(__func__, [&] {
    const std::shared_ptr<Plan> found = plans().find(plan);
    const Problem::Kind kind = found->problem().kind;
    if (kind != Problem::Kind::Complex)
      direction = kind == Problem::Kind::RealToComplex ? CUFFT_FORWARD : CUFFT_INVERSE;
    found->execute(in, out, direction);
  });
}
