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

// Both arrays of a narrow transform are adapted, so it is dense and never in place.
Request as_run(const Request& request, std::optional<cudaDataType> narrow_type) {
  if (!narrow_type) return request;
  const Problem dense = basic_request(request.apart).apart;
  return {dense, dense};
}

void check_array(const void* array, std::size_t alignment) {
  expect(array != nullptr, "an array is null");
  expect(reinterpret_cast<std::uintptr_t>(array) % alignment == 0,
         "an array, even a real one, must be aligned for complex numbers");
}

} // namespace

std::size_t Plan::estimate(const Request& request, std::optional<cudaDataType> narrow_type) {
  return work_bytes_of(likely_routes(as_run(request, narrow_type)));
}

void Plan::make(const Request& request, std::optional<cudaDataType> narrow_type) {
  refuse_unless(!request_, CUFFT_INVALID_PLAN);
  session_.emplace();
  session_->stream = stream;
  device_ = current_device();
  routes_ = likely_routes(as_run(request, narrow_type));
  work_bytes_ = work_bytes_of(routes_);
  if (allocates) own_area_ = DeviceMemory(work_bytes_);
  for (Route& route : routes_) route.prepare(*session_);
  request_ = request;
  input_.narrow_type = output_.narrow_type = narrow_type;
  if (narrow_type) prepare_adapters();
}

Adapter& Plan::adapter_for(cufftXtCallbackType type) {
  const int number = value_of(type);
  refuse_unless(number >= 0 && number < CUFFT_CB_UNDEFINED, CUFFT_INVALID_TYPE);
  Adapter& adapter = number < CUFFT_CB_ST_COMPLEX ? input_ : output_;
  refuse_unless(number % 4 == 2 * is_real(problem(), adapter.side) + problem().is_double,
                CUFFT_INVALID_TYPE);
  supports(!is_narrow(), "a transform of 16-bit numbers takes no callbacks");
  return adapter;
}

void Plan::prepare_adapters() {
  session_->stream = stream;
  if (!__cuportIsReference())
    for (const Problem& each : {request_->apart, request_->in_place})
      route_for(adapted(each), false);
  Work rehearsal(*session_, "cufftPlan", Work::Mode::Rehearsal);
  for (const Adapter* adapter : {&input_, &output_})
    if (adapter->is_needed())
      adapter->run(rehearsal, problem(), nullptr, adapter->dense_array(rehearsal, problem()));
}

Problem Plan::adapted(Problem problem) const {
  input_.adapt(problem);
  output_.adapt(problem);
  return problem;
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
  const std::size_t alignment = complex_size(problem()) / (is_narrow() ? 2 : 1);
  // Only its callback knows what such an array holds.
  if (!input_.callback.kernel) check_array(in, alignment);
  if (!output_.callback.kernel) check_array(out, alignment);
  expect(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, "the direction is unknown");
  refuse_unless(current_device() == device_, CUFFT_INVALID_DEVICE);
  refuse_unless(allocates || given_area_ || work_bytes_ == 0, CUFFT_NO_WORKSPACE);
  const Problem& given = in == out ? request_->in_place : request_->apart;
  const Problem wanted = adapted(given);
  const bool is_adapted = input_.is_needed() || output_.is_needed();
  session_->stream = stream;
  const Route* const route =
      __cuportIsReference() ? nullptr : &route_for(wanted, in == out && !is_adapted);
  const char* const label = is_narrow()  ? "16-bit numbers as floats"
                            : is_adapted ? "callbacks in passes of their own"
                            : route      ? route->label()
                                         : nullptr;
  Work work(*session_, routine_of(wanted), Work::Mode::Real, label);
  void* const from = input_.is_needed() ? input_.dense_array(work, given) : const_cast<void*>(in);
  void* const to = output_.is_needed() ? output_.dense_array(work, given) : out;
  if (input_.is_needed()) input_.run(work, given, const_cast<void*>(in), from);
  if (route) {
    void* area = given_area_ ? given_area_ : own_area_.as<void>();
    if (route->work_bytes() > work_bytes_) area = work.scratch<char>(route->work_bytes());
    route->run(work, from, to, direction == CUFFT_INVERSE, area);
  } else {
    const Call call = call_of(wanted, from, to, direction);
    refuse_unless(__cuportTransformOnReference(routine_of(wanted), &call, stream) == 0,
                  CUFFT_EXEC_FAILED);
  }
  if (output_.is_needed()) output_.run(work, given, out, to);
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
