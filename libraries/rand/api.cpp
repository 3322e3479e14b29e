// cuRAND's C entry points. Numbers for a device are made on the host and copied in stream order.
#include "libraries/rand/sequence.h"

#include <cmath>
#include <cstdio>
#include <string>

using namespace cuport::random;

struct curandGenerator_st {
  Settings settings;
  bool on_host = false;
  cudaStream_t stream = nullptr;
  std::unique_ptr<Sequence> sequence; // Made at first use, and again after a new setting.
};

namespace {

curandStatus_t guarded(auto work) noexcept {
  try {
    work();
    return CURAND_STATUS_SUCCESS;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::exception&) {
    return CURAND_STATUS_ALLOCATION_FAILED;
  }
}

curandStatus_t with(curandGenerator_t generator, auto work) noexcept {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  return guarded([&] { work(*generator); });
}

// For what works under cuRAND, so that the status alone would not explain the failure.
[[noreturn]] void lack(const std::string& what, curandStatus_t status) {
  std::fprintf(stderr, "cuport: cuRAND's %s is not supported\n", what.c_str());
  throw Failure{status};
}

bool is_quasi(const Settings& settings) { return settings.type >= CURAND_RNG_QUASI_DEFAULT; }

curandRngType_t supported(curandRngType_t type) {
  const auto instead = [](const std::string& name, const char* remedy) {
    lack(name + " generator (use " + remedy + ")", CURAND_STATUS_TYPE_ERROR);
  };
  switch (type) {
  case CURAND_RNG_PSEUDO_DEFAULT: return CURAND_RNG_PSEUDO_XORWOW;
  case CURAND_RNG_QUASI_DEFAULT: return CURAND_RNG_QUASI_SOBOL32;
  case CURAND_RNG_PSEUDO_XORWOW:
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SOBOL64: return type;
  case CURAND_RNG_PSEUDO_MRG32K3A: instead("MRG32k3a", "XORWOW or Philox"); break;
  case CURAND_RNG_PSEUDO_MTGP32: instead("MTGP32", "XORWOW or Philox"); break;
  case CURAND_RNG_PSEUDO_MT19937: instead("MT19937", "XORWOW or Philox"); break;
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: instead("scrambled Sobol", "plain Sobol"); break;
  default: break;
  }
  throw Failure{CURAND_STATUS_TYPE_ERROR};
}

curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool on_host) {
  return guarded([&] {
    require(generator != nullptr, CURAND_STATUS_INITIALIZATION_FAILED);
    *generator = nullptr;
    *generator = new curandGenerator_st{{supported(type)}, on_host};
  });
}

curandStatus_t change(curandGenerator_t generator, auto edit) {
  return with(generator, [&](curandGenerator_st& it) {
    Settings next = it.settings;
    if (it.sequence) next.offset = it.sequence->position();
    const Settings before = next;
    edit(next);
    if (next == before) return;
    it.settings = next;
    it.sequence.reset();
  });
}

Sequence& sequence_of(curandGenerator_st& generator) {
  const Settings& settings = generator.settings;
  if (generator.sequence) return *generator.sequence;
  switch (settings.type) {
  case CURAND_RNG_PSEUDO_XORWOW: generator.sequence = xorwow_sequence(settings); break;
  case CURAND_RNG_QUASI_SOBOL32: generator.sequence = sobol_sequence<unsigned>(settings); break;
  case CURAND_RNG_QUASI_SOBOL64:
    generator.sequence = sobol_sequence<unsigned long long>(settings);
    break;
  default: generator.sequence = philox_sequence(settings); break;
  }
  return *generator.sequence;
}

template <class T>
curandStatus_t generate(curandGenerator_t generator, T* out, size_t count, auto fill) {
  return with(generator, [&](curandGenerator_st& it) {
    require(out != nullptr || count == 0, CURAND_STATUS_LAUNCH_FAILURE);
    if (it.on_host) return fill(sequence_of(it), std::span(out, count));
    cudaStreamCaptureStatus capture{};
    cudaStreamIsCapturing(it.stream, &capture);
    require(capture == cudaStreamCaptureStatusNone, CURAND_STATUS_LAUNCH_FAILURE);
    std::vector<T> numbers(count);
    fill(sequence_of(it), std::span(numbers));
    // The runtime has taken its copy of pageable memory when this returns.
    require(cudaMemcpyAsync(out, numbers.data(), count * sizeof(T), cudaMemcpyHostToDevice,
                            it.stream) == cudaSuccess,
            CURAND_STATUS_LAUNCH_FAILURE);
  });
}

constexpr auto kBits = [](Sequence& sequence, auto out) { sequence.bits(out); };
constexpr auto kUniform = [](Sequence& sequence, auto out) { sequence.uniform(out); };

template <class T> auto normal(T mean, T deviation) {
  return [=](Sequence& sequence, std::span<T> out) {
    sequence.normal(out);
    for (T& number : out) number = mean + deviation * number;
  };
}

template <class T> auto log_normal(T mean, T deviation) {
  return [=](Sequence& sequence, std::span<T> out) {
    normal(mean, deviation)(sequence, out);
    for (T& number : out) number = std::exp(number);
  };
}

template <class Word, std::size_t kCount>
curandStatus_t directions(Word (**vectors)[kCount], curandDirectionVectorSet_t set,
                          curandDirectionVectorSet_t plain) {
  return guarded([&] {
    if (set == plain + 1) lack("table of scrambled direction vectors", CURAND_STATUS_OUT_OF_RANGE);
    require(vectors != nullptr && set == plain, CURAND_STATUS_OUT_OF_RANGE);
    *vectors = reinterpret_cast<Word(*)[kCount]>(sobol_directions<Word>());
  });
}

} // namespace

curandStatus_t curandGetVersion(int* version) {
  if (version == nullptr) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, /*on_host=*/false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, /*on_host=*/true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return with(generator, [](curandGenerator_st& it) { delete &it; });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return with(generator, [&](curandGenerator_st& it) { it.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return change(generator, [&](Settings& settings) {
    require(!is_quasi(settings), CURAND_STATUS_TYPE_ERROR);
    settings.seed = seed;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return with(generator, [&](curandGenerator_st& it) {
    it.settings.offset = offset;
    it.sequence.reset();
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return change(generator, [&](Settings& settings) {
    if (is_quasi(settings))
      return require(order == CURAND_ORDERING_QUASI_DEFAULT, CURAND_STATUS_OUT_OF_RANGE);
    if (order == CURAND_ORDERING_PSEUDO_SEEDED) lack("seeded ordering", CURAND_STATUS_OUT_OF_RANGE);
    // The dynamic ordering promises no order, and the others are the same for these generators.
    require(order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC,
            CURAND_STATUS_OUT_OF_RANGE);
    settings.ordering = order;
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned count) {
  return change(generator, [&](Settings& settings) {
    require(is_quasi(settings), CURAND_STATUS_TYPE_ERROR);
    require(count > 0 && count <= 20000, CURAND_STATUS_OUT_OF_RANGE);
    if (count > kSobolDimensions)
      lack("Sobol generator with more than " + std::to_string(kSobolDimensions) + " dimensions",
           CURAND_STATUS_OUT_OF_RANGE);
    settings.dimensions = count;
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return with(generator, sequence_of);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
  return generate(generator, out, count, kBits);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* out,
                                      size_t count) {
  return generate(generator, out, count, kBits);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* out, size_t count) {
  return generate(generator, out, count, kUniform);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* out, size_t count) {
  return generate(generator, out, count, kUniform);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* out, size_t count,
                                    float mean, float deviation) {
  return generate(generator, out, count, normal(mean, deviation));
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* out, size_t count,
                                          double mean, double deviation) {
  return generate(generator, out, count, normal(mean, deviation));
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* out, size_t count,
                                       float mean, float deviation) {
  return generate(generator, out, count, log_normal(mean, deviation));
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* out, size_t count,
                                             double mean, double deviation) {
  return generate(generator, out, count, log_normal(mean, deviation));
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return directions(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return directions(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}
