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

cufftType supported_type(cudaDataType in, cudaDataType out, cudaDataType compute) {
  const std::optional<cufftType> type = type_of(in, out, compute);
  supports(type.has_value(), "transforms must be in single or double precision");
  return *type;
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
    make(plan, request_of(MANY(supported_type(in_type, out_type, compute_type))), bytes);
  });
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, CUPORT_FFT_TYPED) {
  return checked(__func__, [&] {
    get_size(plan, request_of(MANY(supported_type(in_type, out_type, compute_type))), bytes);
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
    found->execute(in, out, direction_of(found->problem(), direction));
  });
}
