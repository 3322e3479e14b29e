// What a cufftHandle leads to.
#pragma once

#include "libraries/fft/adapter.h"
#include "libraries/fft/route.h"

#include <list>

namespace cuport::fft {

class Plan {
public:
  // The bytes of the work area. Builds and allocates nothing.
  static std::size_t estimate(const Request& request, std::optional<cudaDataType> narrow_type = {});

  // With a narrow type, the arrays hold that in place of floats.
  void make(const Request& request, std::optional<cudaDataType> narrow_type = {});
  const Problem& problem() const; // Refuses a plan that has not been made.
  std::size_t work_bytes() const { return work_bytes_; }
  void set_work_area(void* area);
  bool is_narrow() const { return input_.narrow_type.has_value(); }
  // The one that a callback of this type would be for. Call prepare_adapters() after a change.
  Adapter& adapter_for(cufftXtCallbackType type);
  void prepare_adapters();
  void execute(const void* in, void* out, int direction);

  cudaStream_t stream = nullptr;
  bool allocates = true;

private:
  Problem adapted(Problem problem) const;
  const Route& route_for(const Problem& problem, bool is_in_place);

  std::optional<Request> request_;
  Adapter input_{Side::In}, output_{Side::Out};
  std::optional<Session> session_;
  int device_ = 0;
  std::list<Route> routes_;
  std::size_t work_bytes_ = 0;
  DeviceMemory own_area_;
  void* given_area_ = nullptr;
};

constexpr Statuses kStatuses = {CUFFT_SETUP_FAILED,  CUFFT_ALLOC_FAILED, CUFFT_INVALID_VALUE,
                                CUFFT_NOT_SUPPORTED, CUFFT_EXEC_FAILED,  CUFFT_INTERNAL_ERROR};

} // namespace cuport::fft
