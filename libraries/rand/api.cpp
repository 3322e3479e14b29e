// cuRAND's C entry points.
#include "libraries/rand/generator.h"

#include <cstdio>
#include <string>

using namespace cuport::random;

struct curandGenerator_st : Generator {
  using Generator::Generator;
};

namespace {

curandStatus_t guarded(auto work) noexcept {
  constexpr cuport::libraries::Statuses kStatuses{.no_device = CURAND_STATUS_INITIALIZATION_FAILED,
                                                  .no_memory = CURAND_STATUS_ALLOCATION_FAILED,
                                                  .invalid = CURAND_STATUS_LAUNCH_FAILURE,
                                                  .unsupported = CURAND_STATUS_LAUNCH_FAILURE,
                                                  .failed = CURAND_STATUS_LAUNCH_FAILURE,
                                                  .internal = CURAND_STATUS_INTERNAL_ERROR};
  return static_cast<curandStatus_t>(cuport::libraries::guarded("cuRAND", kStatuses, work));
}

curandStatus_t with(curandGenerator_t generator, auto work) noexcept {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  return guarded([&] { work(*generator); });
}

// For what works under cuRAND, so that the status alone would not explain the failure.
[[noreturn]] void lack(const std::string& what, curandStatus_t status) {
  std::fprintf(stderr, "cuport: cuRAND's %s is not supported\n", what.c_str());
  throw cuport::libraries::Refusal{status};
}

bool is_quasi(const Settings& settings) { return settings.type >= CURAND_RNG_QUASI_DEFAULT; }

bool is_twister(const Settings& settings) { return settings.type == CURAND_RNG_PSEUDO_MTGP32; }

curandRngType_t supported(curandRngType_t type) {
  const auto instead = [](const std::string& name, const char* remedy) {
    lack(name + " generator (use " + remedy + ")", CURAND_STATUS_TYPE_ERROR);
  };
  switch (type) {
  case CURAND_RNG_PSEUDO_DEFAULT: return CURAND_RNG_PSEUDO_XORWOW;
  case CURAND_RNG_QUASI_DEFAULT: return CURAND_RNG_QUASI_SOBOL32;
  case CURAND_RNG_PSEUDO_XORWOW:
  case CURAND_RNG_PSEUDO_MRG32K3A:
  case CURAND_RNG_PSEUDO_MTGP32:
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SOBOL64: return type;
  case CURAND_RNG_PSEUDO_MT19937: instead("MT19937", "MTGP32"); break;
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: instead("scrambled Sobol", "plain Sobol"); break;
  default: break;
  }
  throw cuport::libraries::Refusal{CURAND_STATUS_TYPE_ERROR};
}

curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool on_host) {
  return guarded([&] {
    require(generator != nullptr, CURAND_STATUS_INITIALIZATION_FAILED);
    *generator = nullptr;
    *generator = new curandGenerator_st(supported(type), on_host);
  });
}

curandStatus_t change(curandGenerator_t generator, auto edit) {
  return with(generator, [&](Generator& it) {
    Settings next = it.settings();
    edit(next);
    if (next != it.settings()) it.restart(next);
  });
}

template <class T>
curandStatus_t generate(const char* routine, curandGenerator_t generator, T* out, size_t count,
                        Distribution distribution = Distribution::Uniform, T mean = 0,
                        T deviation = 0) {
  return with(generator, [&](Generator& it) {
    it.fill<T>(routine, {count, 0, distribution, mean, deviation}, out);
  });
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
  return with(generator, [&](curandGenerator_st& it) { it.set_stream(stream); });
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
    Settings next = it.settings();
    require(!is_twister(next), CURAND_STATUS_TYPE_ERROR);
    next.offset = offset;
    it.restart(next);
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return change(generator, [&](Settings& settings) {
    if (is_quasi(settings))
      return require(order == CURAND_ORDERING_QUASI_DEFAULT, CURAND_STATUS_OUT_OF_RANGE);
    if (is_twister(settings) || settings.type == CURAND_RNG_PSEUDO_MRG32K3A)
      require(order != CURAND_ORDERING_PSEUDO_SEEDED && order != CURAND_ORDERING_PSEUDO_DYNAMIC,
              CURAND_STATUS_OUT_OF_RANGE);
    if (order == CURAND_ORDERING_PSEUDO_SEEDED) lack("seeded ordering", CURAND_STATUS_OUT_OF_RANGE);
    // The dynamic ordering promises no order, so it may be the default one.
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
  return with(generator, [](Generator& it) {
    if (is_twister(it.settings())) it.restart(it.settings());
    it.prepare();
  });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
  return generate(__func__, generator, out, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* out,
                                      size_t count) {
  return generate(__func__, generator, out, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* out, size_t count) {
  return generate(__func__, generator, out, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* out, size_t count) {
  return generate(__func__, generator, out, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* out, size_t count,
                                    float mean, float deviation) {
  return generate(__func__, generator, out, count, Distribution::Normal, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* out, size_t count,
                                          double mean, double deviation) {
  return generate(__func__, generator, out, count, Distribution::Normal, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* out, size_t count,
                                       float mean, float deviation) {
  return generate(__func__, generator, out, count, Distribution::LogNormal, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* out, size_t count,
                                             double mean, double deviation) {
  return generate(__func__, generator, out, count, Distribution::LogNormal, mean, deviation);
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return directions(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return directions(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}
