#include "libraries/rand/generator.h"

#include <algorithm>
#include <bit>
#include <span>

namespace cuport::random {
namespace {

using libraries::Work;

using Bytes = std::vector<std::byte>;

template <class State> Bytes packed(std::span<const State> states) {
  const std::span<const std::byte> bytes = std::as_bytes(states);
  return {bytes.begin(), bytes.end()};
}

bool is_legacy(const Settings& settings) {
  return settings.ordering == CURAND_ORDERING_PSEUDO_LEGACY;
}

unsigned lanes_of(const Settings& settings) {
  return settings.type == CURAND_RNG_PSEUDO_MRG32K3A && !is_legacy(settings) ? 81920 : 4096;
}

template <class Engine> Bytes lanes_state(const Settings& settings) {
  const Count count = lanes_of(settings);
  std::vector<Engine> lanes(count);
  Engine start{};
  start.seed(settings.seed);
  start.skip(settings.offset / count);
  for (Count lane = 0; lane < count; ++lane) {
    lanes[lane] = start;
    if (lane < settings.offset % count) lanes[lane].next();
    start.skip_sequences(1);
  }
  return packed<Engine>(lanes);
}

Bytes philox_state(const Settings& settings) {
  constexpr Count kLanes = PhiloxLanes::kLanes;
  std::vector<Count> used(kLanes);
  for (Count lane = 0; lane < kLanes; ++lane)
    used[lane] = (settings.offset / 4 + kLanes - 1 - lane) / kLanes;
  return packed<Count>(used);
}

template <class Word> Bytes sobol_state(const Settings& settings) {
  return packed<Word>({sobol_directions<Word>(), sizeof(Word) * 8 * settings.dimensions});
}

Bytes first_state(const Settings& settings) {
  switch (settings.type) {
  case CURAND_RNG_PSEUDO_XORWOW: return lanes_state<__cuport::Xorwow>(settings);
  case CURAND_RNG_PSEUDO_MRG32K3A: return lanes_state<__cuport::Mrg>(settings);
  case CURAND_RNG_PSEUDO_MTGP32:
    return packed<TwisterStreams::State>(twister_states(settings.seed));
  case CURAND_RNG_QUASI_SOBOL32: return sobol_state<unsigned>(settings);
  case CURAND_RNG_QUASI_SOBOL64: return sobol_state<Count>(settings);
  default: return philox_state(settings);
  }
}

// Calls the body with a value of the generator's method, if that can give T.
template <class T> void with_method(const Settings& settings, const auto& body) {
  constexpr bool kIsReal = std::is_floating_point_v<T>;
  if constexpr (kIsReal || sizeof(T) == sizeof(Count))
    if (settings.type == CURAND_RNG_QUASI_SOBOL64) return body(SobolPoints<Count>{});
  if constexpr (kIsReal || sizeof(T) == sizeof(unsigned)) {
    if (settings.type == CURAND_RNG_QUASI_SOBOL32) return body(SobolPoints<unsigned>{});
    if (settings.type == CURAND_RNG_PSEUDO_XORWOW) return body(XorwowLanes{lanes_of(settings)});
    if (settings.type == CURAND_RNG_PSEUDO_MRG32K3A) return body(MrgLanes{lanes_of(settings)});
    if (settings.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return body(PhiloxLanes{settings.seed});
    if (settings.type == CURAND_RNG_PSEUDO_MTGP32)
      return body(TwisterStreams{is_legacy(settings) ? 64 : TwisterStreams::kMostStreams});
  }
  require(false, CURAND_STATUS_TYPE_ERROR);
}

// How a call is shared out, and how far it moves the position.
struct Plan {
  Count threads, steps;
};

template <class Engine, class T>
Plan plan(Lanes<Engine>& lanes, const Settings&, const Request<T>& request) {
  require(request.is_uniform() || request.count % 2 == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  const Count steps = Lanes<Engine>::steps(request);
  return {std::min<Count>(steps, lanes.count), steps};
}

template <class T> Plan plan(PhiloxLanes&, const Settings&, const Request<T>& request) {
  return {std::min(request.count / 4 + 2, PhiloxLanes::kLanes), request.count};
}

template <class T> Plan plan(TwisterStreams& method, const Settings&, const Request<T>& request) {
  constexpr Count kBatch = TwisterStreams::kBatch;
  static_assert(kBatch == Work::kBlock);
  return {std::min<Count>(request.count / kBatch + 2, method.streams) * kBatch, request.count};
}

template <class Word, class T>
Plan plan(SobolPoints<Word>& method, const Settings& settings, const Request<T>& request) {
  require(request.count % settings.dimensions == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  // A thread's first point costs as much as about sixteen others.
  const Count points = request.count / settings.dimensions;
  method = {settings.dimensions,
            static_cast<unsigned>(std::bit_floor(std::clamp<Count>(points / 32, 1, 1 << 20)))};
  return {Count{method.dimensions} * method.stride, points};
}

template <class T> void build_kernel(libraries::Session& session, const Settings& settings) {
  Work work(session, "curandCreateGenerator", Work::Mode::Rehearsal);
  with_method<T>(settings, [&]<class Method>(Method method) {
    work.launch_each(draw<Method, T>, 1, method, {}, nullptr, nullptr);
  });
}

bool has_doubles() {
  int device = 0, ratio = 0;
  libraries::check_cuda(cudaGetDevice(&device));
  libraries::check_cuda(
      cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device));
  return ratio != 0;
}

} // namespace

Generator::Generator(curandRngType_t type, bool on_host) : settings_{type} {
  if (on_host) return;
  // Now, since programs time the calls that generate.
  libraries::Session& session = session_.emplace();
  build_kernel<float>(session, settings_);
  if (has_doubles()) build_kernel<double>(session, settings_);
}

Settings Generator::settings() const {
  Settings now = settings_;
  if (now.type == CURAND_RNG_PSEUDO_MTGP32) return now; // It cannot skip, so it starts again.
  // With Philox, cuRAND goes on by one number for each four that it gave.
  const bool is_philox = now.type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  now.offset = is_philox ? now.offset + (position_ / 4 - now.offset / 4) : position_;
  return now;
}

void Generator::restart(const Settings& settings) {
  settings_ = settings;
  position_ = settings.offset;
  is_prepared_ = false;
}

void Generator::set_stream(cudaStream_t stream) {
  if (session_) session_->stream = stream;
}

void Generator::prepare() {
  if (is_prepared_) return;
  if (session_) {
    device_state_.free_in(session_->stream);
    device_state_ = Work(*session_, "curandGenerateSeeds").upload(first_state(settings_));
  } else {
    host_state_ = first_state(settings_);
  }
  is_prepared_ = true;
}

template <class Method, class T>
void Generator::run(const char* routine, Method method, Count threads, const Request<T>& request,
                    T* out) {
  using State = typename Method::State;
  // A graph would give some of the same numbers at each of its launches.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (session_) libraries::check_cuda(cudaStreamIsCapturing(session_->stream, &capture));
  libraries::supports(capture == cudaStreamCaptureStatusNone, "its calls cannot be captured");
  prepare();
  if (session_) {
    Work(*session_, routine)
        .launch_each(draw<Method, T>, static_cast<long>(threads), method, request,
                     device_state_.as<State>(), out);
    return;
  }
  for (Count thread = 0; thread < threads; ++thread)
    method.draw(thread, request, reinterpret_cast<State*>(host_state_.data()), out);
}

template <class T> void Generator::fill(const char* routine, Request<T> request, T* out) {
  require(out != nullptr || request.count == 0, CURAND_STATUS_LAUNCH_FAILURE);
  request.position = position_;
  with_method<T>(settings_, [&](auto method) {
    const auto [threads, steps] = plan(method, settings_, request);
    if (request.count != 0) run(routine, method, threads, request, out);
    position_ += steps;
  });
}

template void Generator::fill(const char*, Request<unsigned>, unsigned*);
template void Generator::fill(const char*, Request<Count>, Count*);
template void Generator::fill(const char*, Request<float>, float*);
template void Generator::fill(const char*, Request<double>, double*);

} // namespace cuport::random
