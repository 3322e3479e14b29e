// flags: -lcurand
// cuRAND's host API gives the numbers that cuRAND 13.0 gives, and its Sobol table serves kernels.
#include "../check.h"
#include <curand_kernel.h>

// Enough to go round all of a generator's lanes, and a multiple of the dimensions.
constexpr size_t kCount = 270006;

template <class T, class Call, class... More>
double last_of(Call call, curandGenerator_t generator, More... more) {
  std::vector<T> numbers(kCount);
  CUDA_OK(call(generator, numbers.data(), kCount, more...));
  return numbers.back();
}

// Each call starts at an odd place, where the one before it ended.
void check_device_against_host(curandRngType_t type) {
  curandGenerator_t host, device;
  CUDA_OK(curandCreateGeneratorHost(&host, type));
  CUDA_OK(curandCreateGenerator(&device, type));
  for (curandGenerator_t each : {host, device}) {
    curandSetPseudoRandomGeneratorSeed(each, 99);
    curandSetQuasiRandomGeneratorDimensions(each, 3);
    CHECK_EQ(curandSetGeneratorOffset(each, 1234567),
             type == CURAND_RNG_PSEUDO_MTGP32 ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_SUCCESS);
  }
  const auto same = [&](auto zero, size_t count, double tolerance, auto call, auto... more) {
    std::vector<decltype(zero)> want(count + 1, 7);
    auto *const numbers = upload(want);
    CUDA_OK(call(host, want.data(), count, more...));
    CUDA_OK(call(device, numbers, count, more...));
    const auto got = download(numbers, count + 1);
    for (size_t i = 0; i <= count; ++i) CHECK_NEAR(got[i], want[i], tolerance);
  };
  const bool has_many_lanes = type != CURAND_RNG_PSEUDO_DEFAULT && type < CURAND_RNG_QUASI_DEFAULT;
  same(0.0f, has_many_lanes ? kCount : 9003, 1e-7, curandGenerateUniform);
  same(0.0, 603, 1e-15, curandGenerateUniformDouble);
  same(0.0f, 606, 2e-5, curandGenerateNormal, 1.0f, 2.0f);
  same(0.0, 606, 1e-9, curandGenerateLogNormalDouble, 0.0, 0.5);
  if (type == CURAND_RNG_QUASI_SOBOL64) same(0ULL, 9, 0, curandGenerateLongLong);
  if (type == CURAND_RNG_PSEUDO_DEFAULT) same(0U, 9, 0, curandGenerate);
  CUDA_OK(curandDestroyGenerator(host));
  CUDA_OK(curandDestroyGenerator(device));
}

void check_generator(curandRngType_t type, const std::vector<double> &want) {
  curandGenerator_t generator;
  CUDA_OK(curandCreateGeneratorHost(&generator, type));
  const bool is_quasi = type >= CURAND_RNG_QUASI_DEFAULT;
  CHECK_EQ(curandSetPseudoRandomGeneratorSeed(generator, 1ULL << 40),
           is_quasi ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_SUCCESS);
  if (is_quasi) CUDA_OK(curandSetQuasiRandomGeneratorDimensions(generator, 3));
  CUDA_OK(curandSetGeneratorOffset(generator, 1234567));
  std::vector<double> got = {
      last_of<float>(curandGenerateUniform, generator),
      last_of<double>(curandGenerateUniformDouble, generator),
      last_of<float>(curandGenerateNormal, generator, 1.0f, 2.0f),
      last_of<double>(curandGenerateLogNormalDouble, generator, 0.0, 0.5)};
  // A new seed keeps the place in the sequence.
  curandSetPseudoRandomGeneratorSeed(generator, 7);
  got.push_back(last_of<float>(curandGenerateUniform, generator));
  for (size_t i = 0; i < got.size(); ++i) CHECK_NEAR(got[i], want[i], 2e-5);
  CUDA_OK(curandDestroyGenerator(generator));
  check_device_against_host(type);
}

void check_twister() {
  curandGenerator_t generator;
  CUDA_OK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MTGP32));
  const auto last = [&](auto zero, size_t count, auto call, auto... more) {
    std::vector<decltype(zero)> numbers(count);
    CUDA_OK(call(generator, numbers.data(), count, more...));
    return numbers.back();
  };
  CUDA_OK(curandSetPseudoRandomGeneratorSeed(generator, (1ULL << 40) + 5));
  // Another ordering, another seed and making the seeds all start the sequence again.
  for (const bool is_legacy : {false, true}) {
    if (is_legacy) CUDA_OK(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
    CHECK_EQ(last(0U, 1, curandGenerate), 1620629255U);
    CHECK_EQ(last(0U, 300, curandGenerate), 739369894U);
    CHECK_EQ(last(0U, 211, curandGenerate), 1606898923U);
    CHECK_EQ(last(0U, kCount, curandGenerate), is_legacy ? 2988427417U : 2327231441U);
    CHECK_EQ(last(0U, 7, curandGenerate), is_legacy ? 2899573687U : 847621711U);
  }
  CUDA_OK(curandGenerateSeeds(generator));
  CHECK_EQ(last(0U, 1, curandGenerate), 1620629255U);
  CUDA_OK(curandSetPseudoRandomGeneratorSeed(generator, 7));
  CHECK_NEAR(last(0.0f, 1001, curandGenerateUniform), 0.48173618f, 0);
  CHECK_NEAR(last(0.0, 1001, curandGenerateUniformDouble), 0.7090924521908164, 0);
  CHECK_NEAR(last(0.0f, 1001, curandGenerateNormal, 1.0f, 2.0f), -1.374677, 2e-6);
  CHECK_NEAR(last(0.0, 1001, curandGenerateLogNormalDouble, 0.0, 0.5), 1.54998254, 2e-6);
  CHECK_EQ(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DYNAMIC),
           CURAND_STATUS_OUT_OF_RANGE);
  CUDA_OK(curandDestroyGenerator(generator));
  check_device_against_host(CURAND_RNG_PSEUDO_MTGP32);
}

__global__ void draw(unsigned *directions, float *out) {
  curandStateSobol32_t state;
  curand_init(directions + 32 * threadIdx.x, 100, &state);
  curand(&state);
  skipahead(899, &state);
  out[threadIdx.x] = curand_uniform(&state);
  out[blockDim.x + threadIdx.x] = curand_normal(&state);
  out[2 * blockDim.x + threadIdx.x] = curand_normal_double(&state);
}

void check_sobol_in_kernels() {
  constexpr int kDimensions = 40;
  curandDirectionVectors32_t *table;
  CUDA_OK(curandGetDirectionVectors32(&table, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  float *out = device_array<float>(3 * kDimensions);
  draw<<<1, kDimensions>>>(upload(std::vector<unsigned>(table[0], table[kDimensions])), out);

  curandGenerator_t generator;
  std::vector<float> want(3 * kDimensions);
  CUDA_OK(curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_DEFAULT));
  CUDA_OK(curandSetQuasiRandomGeneratorDimensions(generator, kDimensions));
  CUDA_OK(curandSetGeneratorOffset(generator, 1000));
  CHECK_EQ(curandGenerateUniform(generator, want.data(), 7), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  CUDA_OK(curandGenerateUniform(generator, want.data(), kDimensions));
  for (int row = 1; row < 3; ++row)
    CUDA_OK(curandGenerateNormal(generator, &want[row * kDimensions], kDimensions, 0, 1));
  CUDA_OK(curandDestroyGenerator(generator));
  const std::vector<float> got = download(out, want.size());
  for (size_t i = 0; i < want.size(); ++i) CHECK_NEAR(got[i], want[i], 1e-5);
}

int main() {
  check_generator(CURAND_RNG_PSEUDO_DEFAULT, {0.102057, 0.853524, 0.975832, 0.535230, 0.950643});
  check_generator(CURAND_RNG_PSEUDO_MRG32K3A, {0.868829, 0.947387, 1.176852, 2.424543, 0.653464});
  check_generator(CURAND_RNG_PSEUDO_PHILOX4_32_10, {0.006743, 0.156066, 3.906408, 0.682348, 0.410281});
  check_generator(CURAND_RNG_QUASI_SOBOL32, {0.893384, 0.698949, -0.022141, 0.888765, 0.936677});
  check_generator(CURAND_RNG_QUASI_SOBOL64, {0.893384, 0.698949, -0.022141, 0.888765, 0.936677});
  check_twister();
  check_sobol_in_kernels();
  CHECK_EQ(curandGenerate(nullptr, nullptr, 1), CURAND_STATUS_NOT_INITIALIZED);
  puts("PASS");
}
