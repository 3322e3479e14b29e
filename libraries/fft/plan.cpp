#include "libraries/fft/plan.h"

#include <cuport/tools/library_calls.h>

#include <algorithm>

namespace cuport::fft {
namespace {

int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device));
  return device;
}

Hardware current_hardware() {
  const auto attribute = [](cudaDeviceAttr which) {
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, which, current_device()));
    return static_cast<std::size_t>(value);
  };
  return {__cuportVendor(), attribute(cudaDevAttrMaxThreadsPerBlock),
          attribute(cudaDevAttrMaxSharedMemoryPerBlock),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

// A layout whose real rows are not padded is hardly ever meant for use in place.
std::list<Route> likely_routes(const Request& request) {
  std::list<Route> routes;
  if (__cuportIsReference()) return routes;
  routes.emplace_back(request.apart, false, current_hardware());
  if (request.in_place != request.apart)
    routes.emplace_back(request.in_place, true, current_hardware());
  return routes;
}

std::size_t work_bytes_of(const std::list<Route>& routes) {
  std::size_t bytes = 0;
  for (const Route& route : routes) bytes = std::max(bytes, route.work_bytes());
  return bytes;
}

void check_array(const void* array, const Problem& problem) {
  expect(array != nullptr, "an array is null");
  expect(reinterpret_cast<std::uintptr_t>(array) % complex_size(problem) == 0,
         "an array, even a real one, must be aligned for complex numbers");
}

} // namespace

std::size_t Plan::estimate(const Request& request) { return work_bytes_of(likely_routes(request)); }

void Plan::make(const Request& request) {
  refuse_unless(!request_, CUFFT_INVALID_PLAN);
  session_.emplace();
  session_->stream = stream;
  device_ = current_device();
  routes_ = likely_routes(request);
  work_bytes_ = work_bytes_of(routes_);
  if (allocates) own_area_ = DeviceMemory(work_bytes_);
  for (Route& route : routes_) route.prepare(*session_);
  request_ = request;
}

const Problem& Plan::problem() const {
  refuse_unless(request_.has_value(), CUFFT_INVALID_PLAN);
  return request_->apart;
}

void Plan::set_work_area(void* area) {
  given_area_ = area;
  if (area) own_area_ = {};
}

const Route& Plan::route_for(const Problem& problem, bool is_in_place) {
  for (const Route& route : routes_)
    if (route.suits(problem, is_in_place)) return route;
  Route route(problem, is_in_place, current_hardware());
  route.prepare(*session_);
  return routes_.emplace_back(std::move(route));
}

void Plan::execute(const void* in, void* out, int direction) {
  check_array(in, problem());
  check_array(out, problem());
  expect(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, "the direction is unknown");
  refuse_unless(current_device() == device_, CUFFT_INVALID_DEVICE);
  const Problem& wanted = in == out ? request_->in_place : request_->apart;
  const char* const routine = routine_of(wanted);
  if (__cuportIsReference()) {
    const Call call = call_of(wanted, in, out, direction);
    const int status = __cuportTransformOnReference(routine, &call, stream);
    return refuse_unless(status == 0, CUFFT_EXEC_FAILED);
  }
  refuse_unless(allocates || given_area_ || work_bytes_ == 0, CUFFT_NO_WORKSPACE);
  session_->stream = stream;
  const Route& route = route_for(wanted, in == out);
  Work work(*session_, routine, Work::Mode::Real, kLabel);
  void* area = given_area_ ? given_area_ : own_area_.as<void>();
  if (route.work_bytes() > work_bytes_) area = work.scratch<char>(route.work_bytes());
  route.run(work, in, out, direction == CUFFT_INVERSE, area);
}

int replay(const Call& call) {
  return guarded("cufftExec", kStatuses, [&] {
    const Problem problem = call.problem();
    Plan plan;
    plan.make({problem, problem});
    DeviceMemory copy;
    if (problem.kind == Problem::Kind::ComplexToReal) {
      copy = DeviceMemory(input_bytes(problem));
      check_cuda(cudaMemcpy(copy.as<void>(), call.in, copy.bytes(), cudaMemcpyDefault));
    }
    plan.execute(copy.bytes() != 0 ? copy.as<void>() : call.in, call.out, call.direction);
    check_cuda(cudaDeviceSynchronize());
  });
}

} // namespace cuport::fft
