// A cuRAND generator. Each call goes on where the last one ended.
//
// It has no virtual functions, since a plug-in that is later closed may be the first to use it.
#pragma once

#include "libraries/common/work.h"
#include "libraries/rand/kernels/draws.h"

#include <curand.h>

#include <cstddef>
#include <optional>

namespace cuport::random {

inline void require(bool holds, curandStatus_t otherwise) {
  if (!holds) throw libraries::Refusal{otherwise};
}

struct Settings {
  curandRngType_t type = CURAND_RNG_PSEUDO_XORWOW;
  Count seed = 0, offset = 0;
  unsigned dimensions = 1;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;

  bool operator==(const Settings&) const = default;
};

class Generator {
public:
  Generator(curandRngType_t type, bool on_host);

  Settings settings() const; // With the offset at which a new sequence would go on.
  void restart(const Settings& settings);
  void set_stream(cudaStream_t stream);

  void prepare(); // Makes the state now, and not at the next fill().
  // The request's position is left to the generator.
  template <class T> void fill(const char* routine, Request<T> request, T* out);

private:
  template <class Method, class T>
  void run(const char* routine, Method method, Count threads, const Request<T>& request, T* out);

  Settings settings_;
  Count position_ = 0;
  bool is_prepared_ = false;
  std::optional<libraries::Session> session_; // None for the host.
  std::vector<std::byte> host_state_;
  libraries::DeviceMemory device_state_;
};

std::vector<TwisterStreams::State> twister_states(Count seed);

// Joe and Kuo's direction numbers, as far as Boost has them. Reading further ends the process.
constexpr unsigned kSobolDimensions = 3667;
template <class Word> Word* sobol_directions();

} // namespace cuport::random
