// The numbers of one cuRAND generator, in the order that cuRAND gives them, computed on the host.
#pragma once

#include <curand.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cuport::random {

// Thrown inside the library, and returned at its C entry points.
struct Failure {
  curandStatus_t status;
};

inline void require(bool holds, curandStatus_t otherwise) {
  if (!holds) throw Failure{otherwise};
}

struct Settings {
  curandRngType_t type = CURAND_RNG_PSEUDO_XORWOW;
  unsigned long long seed = 0, offset = 0;
  unsigned dimensions = 1;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;

  bool operator==(const Settings&) const = default;
};

// Each call goes on where the last one ended.
class Sequence {
public:
  virtual ~Sequence() = default;

  virtual std::uint64_t position() const = 0; // The offset at which a new one would go on.
  virtual void bits(std::span<unsigned>) { throw Failure{CURAND_STATUS_TYPE_ERROR}; }
  virtual void bits(std::span<unsigned long long>) { throw Failure{CURAND_STATUS_TYPE_ERROR}; }
  virtual void uniform(std::span<float> out) = 0;
  virtual void uniform(std::span<double> out) = 0;
  // With mean 0 and deviation 1.
  virtual void normal(std::span<float> out) = 0;
  virtual void normal(std::span<double> out) = 0;
};

std::unique_ptr<Sequence> xorwow_sequence(const Settings& settings);
std::unique_ptr<Sequence> philox_sequence(const Settings& settings);
template <class Word> std::unique_ptr<Sequence> sobol_sequence(const Settings& settings);

// Joe and Kuo's direction numbers, as far as Boost has them. Reading further ends the process.
constexpr unsigned kSobolDimensions = 3667;
template <class Word> Word* sobol_directions();

} // namespace cuport::random
