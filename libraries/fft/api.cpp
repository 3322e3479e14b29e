// cuFFT's entry points.
#include "libraries/fft/plan.h"
#include "support/never_destroyed.h"

#include <cuport/fft_callbacks.h>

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

// A transform of 16-bit numbers is one of floats, with its arrays converted.
struct Precision {
  Precision(cudaDataType in, cudaDataType out, cudaDataType compute) {
    if (compute == CUDA_C_16F || compute == CUDA_R_16F) narrow = CUDA_R_16F;
    if (compute == CUDA_C_16BF || compute == CUDA_R_16BF) narrow = CUDA_R_16BF;
    const auto widened = [&](cudaDataType each) {
      if (!narrow) return each;
      if (each == *narrow) return CUDA_R_32F;
      refuse_unless(each == (narrow == CUDA_R_16F ? CUDA_C_16F : CUDA_C_16BF), CUFFT_INVALID_TYPE);
      return CUDA_C_32F;
    };
    const std::optional<cufftType> found = type_of(widened(in), widened(out), widened(compute));
    supports(found.has_value(), "transforms must be of floating-point numbers of 16 bits or more");
    type = found.value_or(CUFFT_C2C);
  }

  cufftType type;
  std::optional<cudaDataType> narrow;
};

void make(cufftHandle handle, const Request& request, size_t* bytes,
          std::optional<cudaDataType> narrow_type = {}) {
  const std::shared_ptr<Plan> plan = plans().find(handle);
  plan->make(request, narrow_type);
  if (bytes) *bytes = plan->work_bytes();
}

void get_size(cufftHandle handle, const Request& request, size_t* bytes,
              std::optional<cudaDataType> narrow_type = {}) {
  plans().find(handle);
  output(bytes) = Plan::estimate(request, narrow_type);
}

cufftResult execute(const char* routine, cufftHandle handle, cufftType type, void* in, void* out,
                    int direction) {
  return checked(routine, [&] {
    const std::shared_ptr<Plan> plan = plans().find(handle);
    const Problem wanted = problem_of(type), &planned = plan->problem();
    expect(wanted.kind == planned.kind && wanted.is_double == planned.is_double &&
               !plan->is_narrow(),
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
    const Precision precision(in_type, out_type, compute_type);
    make(plan, request_of(MANY(precision.type)), bytes, precision.narrow);
  });
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, CUPORT_FFT_TYPED) {
  return checked(__func__, [&] {
    const Precision precision(in_type, out_type, compute_type);
    get_size(plan, request_of(MANY(precision.type)), bytes, precision.narrow);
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

cufftResult cufftXtSetWorkArea(cufftHandle plan, void** areas) {
  return checked(__func__, [&] { plans().find(plan)->set_work_area(output(areas)); });
}

cufftResult __cuportSetFftCallback(cufftHandle plan, void** function, cufftXtCallbackType type,
                                   void** info, const void* kernel) {
  return checked("cufftXtSetCallback", [&] {
    const std::shared_ptr<Plan> found = plans().find(plan);
    Adapter& adapter = found->adapter_for(type);
    expect(function && *function, "the callback is null");
    adapter.callback = {kernel, *function, info ? *info : nullptr, type};
    found->prepare_adapters();
  });
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type) {
  return checked(__func__, [&] { plans().find(plan)->adapter_for(type).callback = {}; });
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes) {
  return checked(__func__, [&] {
    const std::shared_ptr<Plan> found = plans().find(plan);
    Adapter& adapter = found->adapter_for(type);
    refuse_unless(bytes <= 16 << 10, CUFFT_ALLOC_FAILED);
    adapter.shared_bytes = bytes;
  });
}
