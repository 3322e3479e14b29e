// What a cufftHandle leads to.
#pragma once

#include "libraries/fft/route.h"

#include <list>

namespace cuport::fft {

class Plan {
public:
  // The bytes of the work area. Builds and allocates nothing.
  static std::size_t estimate(const Request& request);

  void make(const Request& request);
  const Problem& problem() const; // Refuses a plan that has not been made.
  std::size_t work_bytes() const { return work_bytes_; }
  void set_work_area(void* area);
  void execute(const void* in, void* out, int direction);

  cudaStream_t stream = nullptr;
  bool allocates = true;

private:
  const Route& route_for(const Problem& problem, bool is_in_place);

  std::optional<Request> request_;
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
