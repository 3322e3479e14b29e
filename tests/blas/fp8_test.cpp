// cuBLASLt's products of 8-bit floats, against plain loops.
#include "libraries/routines.h"
#include "tests/blas/arena.h"

#include <cublasLt.h>

#include <functional>

namespace cuport::test {
namespace {

constexpr cudaDataType kE4m3 = CUDA_R_8F_E4M3, kE5m2 = CUDA_R_8F_E5M2;
constexpr cudaDataType kHalf = CUDA_R_16F, kBfloat16 = CUDA_R_16BF, kFloat = CUDA_R_32F;

// From the formats' definition, and not by the library's conversions.
double value_of_byte(cudaDataType type, int byte) {
  const int fraction_bits = type == kE4m3 ? 3 : 2, one = 1 << fraction_bits;
  const int exponent = byte % 128 / one, fraction = byte % one, bias = type == kE4m3 ? 7 : 15;
  if (byte % 128 > (type == kE4m3 ? 126 : 124)) return NAN;
  const double size = exponent == 31 ? INFINITY
                                     : std::ldexp(exponent == 0 ? fraction : one + fraction,
                                                  std::max(exponent, 1) - bias - fraction_bits);
  return byte >= 128 ? -size : size;
}

struct Matrix {
  cudaDataType type = kFloat;
  int rows = 0, columns = 0, ld = 0;
  std::int64_t stride = 0;
  bool by_rows = false;
  std::vector<std::uint8_t> bytes;
  std::uint8_t* device = nullptr;
  cublasLtMatrixLayoutOpaque_t layout = {};

  std::size_t place(int row, int column, int member) const {
    return (member * stride + (by_rows ? row * ld + column : row + column * ld)) *
           libraries::size_of_data_type(type);
  }
  double get(int row, int column = 0, int member = 0) const {
    return libraries::load_element(type, &bytes[place(row, column, member)]).real;
  }
  void put(int row, int column, int member, double value) {
    libraries::store_element(type, &bytes[place(row, column, member)], {value});
  }
};

struct Types {
  cudaDataType a, b, c, d;
};
struct Sizes {
  int m, n, k, batch = 1;
  bool shares_a = false, has_d_by_rows = false;
};

class Fp8 : public Arena<float> {
protected:
  template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
    EXPECT_EQ(cublasLtMatmulDescSetAttribute(&operation, attribute,
                                             static_cast<const void*>(&value), sizeof value),
              CUBLAS_STATUS_SUCCESS);
  }

  // Of halves up to 2, so that every sum is exact. The gaps between columns have them too.
  Matrix matrix(cudaDataType type, int rows, int columns, int batch, bool by_rows = false) {
    const int ld = ((by_rows ? columns : rows) / 16 + 1) * 16, lines = by_rows ? rows : columns;
    Matrix made = {type, rows, columns, ld, std::int64_t{ld} * lines, by_rows};
    const std::size_t size = libraries::size_of_data_type(type);
    std::uint8_t choices[9][sizeof(float)];
    for (int i = 0; i < 9; ++i) libraries::store_element(type, choices[i], {(i - 4) / 2.0});
    made.bytes.resize(made.stride * batch * size);
    for (std::size_t at = 0; at < made.bytes.size(); at += size)
      std::memcpy(&made.bytes[at], choices[random_() % 9], size);
    const cublasLtOrder_t order = by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
    cublasLtMatrixLayoutInit(&made.layout, type, rows, columns, ld);
    cublasLtMatrixLayoutSetAttribute(&made.layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4);
    cublasLtMatrixLayoutSetAttribute(&made.layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, 4);
    cublasLtMatrixLayoutSetAttribute(&made.layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                     &made.stride, 8);
    if (batch == 1) made.stride = 0;
    return made;
  }

  void describe(const Types& types, const Sizes& given) {
    sizes = given;
    cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, kFloat);
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    a = matrix(types.a, sizes.k, sizes.m, sizes.shares_a ? 1 : sizes.batch);
    b = matrix(types.b, sizes.k, sizes.n, sizes.batch);
    c = matrix(types.c, sizes.m, sizes.n, sizes.batch);
    d = matrix(types.d, sizes.m, sizes.n, sizes.batch, sizes.has_d_by_rows);
    bias = matrix(types.c == kHalf ? kHalf : kBfloat16, sizes.m, 1, 1);
  }

  cublasStatus_t multiply(float alpha, float beta, bool scalars_on_device = false) {
    for (Matrix* each : {&a, &b, &c, &d, &bias}) each->device = on_device_copy(each->bytes);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.device);
    set(CUBLASLT_MATMUL_DESC_POINTER_MODE, static_cast<int>(scalars_on_device));
    const std::vector<float> both = {alpha, beta};
    const float* scalars = scalars_on_device ? on_device_copy(both) : both.data();
    before_call();
    return cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(handle), &operation, scalars, a.device,
                          &a.layout, b.device, &b.layout, scalars + 1, c.device, &c.layout,
                          d.device, &d.layout, nullptr, nullptr, 0, nullptr);
  }

  std::vector<std::uint8_t> result() { return download(d.device, d.bytes.size()); }

  // With every scale, a bias and ReLU. All of D's bytes must be right, so a stray write shows.
  void expect_product(const Types& types, const Sizes& given, bool scalars_on_device) {
    describe(types, given);
    const bool scales_d = libraries::is_fp8(d.type);
    float* scales = on_device_copy<float>({0.25, 8, 0.5, 16, 1e9});
    set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales);
    set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales + 1);
    set(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, scales + 2);
    if (scales_d) set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales + 3);
    set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scales + 4);
    set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, static_cast<std::int8_t>(scalars_on_device));
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
    ASSERT_EQ(multiply(1.5, -3, scalars_on_device), CUBLAS_STATUS_SUCCESS);
    double largest = 0;
    for (int member = 0; member < sizes.batch; ++member) {
      const std::vector<double> sums = sums_of(member);
      for (int at = 0; at < sizes.m * sizes.n; ++at) {
        const int i = at % sizes.m, j = at / sizes.m;
        const double x = std::max(0.0, 3 * sums[at] - 1.5 * c.get(i, j, member) + bias.get(i));
        largest = std::max(largest, x);
        d.put(i, j, member, scales_d ? 16 * x : x);
      }
    }
    EXPECT_TRUE(result() == d.bytes);
    EXPECT_EQ(download(scales + 4, 1)[0], largest);
  }

  std::vector<double> sums_of(int member) const {
    const int m = sizes.m, n = sizes.n, k = sizes.k;
    std::vector<double> left(std::size_t{1} * k * m), right(std::size_t{1} * k * n);
    std::vector<double> sums(std::size_t{1} * m * n);
    for (int at = 0; at < k * m; ++at) left[at] = a.get(at % k, at / k, member);
    for (int at = 0; at < k * n; ++at) right[at] = b.get(at % k, at / k, member);
    if (k > 0)
      cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, m, n, k, 1, left.data(), k, right.data(),
                  k, 0, sums.data(), m);
    return sums;
  }

  std::function<void()> before_call = [] {};
  cublasLtMatmulDescOpaque_t operation = {};
  Matrix a, b, c, d, bias;
  Sizes sizes = {};

private:
  std::mt19937 random_{8};
};

TEST_F(Fp8, MultipliesInEveryCombination) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (const auto& [of_a, of_b] : {std::pair{kE4m3, kE4m3}, {kE4m3, kE5m2}, {kE5m2, kE4m3}}) {
    for (const cudaDataType of_c : {kHalf, kBfloat16, kFloat}) {
      for (const cudaDataType of_d : {of_c, kE4m3, kE5m2}) {
        if (of_d != of_c && (of_c == kFloat || (of_d == kE5m2 && of_a == of_b))) continue;
        SCOPED_TRACE(testing::Message() << of_a << " " << of_b << " " << of_c << " " << of_d);
        expect_product(
            {of_a, of_b, of_c, of_d},
            {up_to(70), up_to(40), 16 * up_to(6), up_to(3), up_to(2) == 1, up_to(3) == 1},
            up_to(2) == 1);
      }
    }
  }
  expect_product({kE4m3, kE4m3, kHalf, kHalf}, {5, 3, 0}, false);
}

// Whole, each would need more than 4 MiB of scratch. They are cut along m, n, k and the batch.
TEST_F(Fp8, WorksInPieces) {
  for (const Sizes& given :
       {Sizes{2100, 1, 1024}, {1, 2100, 1024}, {1100, 1, 2048}, {100, 1, 1024, 25}})
    expect_product({kE4m3, kE5m2, kBfloat16, kE4m3}, given, false);
}

using FullMemoryFp8 = Fp8;

// It leaves less than 256 KiB, and the halves of A alone are 1 MiB.
TEST_F(FullMemoryFp8, StillMultiplies) {
  std::vector<void*> taken;
  before_call = [&] {
    void* spare = nullptr;
    ASSERT_EQ(cudaMalloc(&spare, 1 << 16), cudaSuccess);
    for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 17;)
      if (cudaMalloc(&taken.emplace_back(), bytes) != cudaSuccess) bytes /= 2;
    EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
    cudaFree(spare);
  };
  expect_product({kE4m3, kE4m3, kHalf, kE4m3}, {1024, 1, 512}, false);
  for (void* memory : taken) cudaFree(memory);
}

TEST_F(Fp8, ReadsEveryByteExactly) {
  for (const cudaDataType type : {kE4m3, kE5m2}) {
    describe({type, kE4m3, kFloat, kFloat}, {256, 2, 16});
    std::ranges::fill(a.bytes, 0);
    for (int byte = 0; byte < 256; ++byte) a.bytes[a.place(byte % 16, byte, 0)] = byte;
    for (int i = 0; i < 16; ++i) b.put(i, 0, 0, 1);
    ASSERT_EQ(multiply(1, 0), CUBLAS_STATUS_SUCCESS);
    d.bytes = result();
    for (int byte = 0; byte < 256; ++byte) {
      const double wanted = value_of_byte(type, byte);
      for (const double found : {d.get(byte), a.get(byte % 16, byte)})
        EXPECT_TRUE(found == wanted || (std::isnan(found) && std::isnan(wanted))) << byte;
    }
  }
}

// C goes through every half, and so through every tie, the subnormals and what saturates.
TEST_F(Fp8, RoundsToTheNearestAndSaturates) {
  for (const cudaDataType type : {kE4m3, kE5m2}) {
    describe({kE4m3, kE5m2, kHalf, type}, {65536, 1, 16});
    for (int i = 0; i < 65536; ++i) std::memcpy(&c.bytes[c.place(i, 0, 0)], &i, 2);
    ASSERT_EQ(multiply(0, 1), CUBLAS_STATUS_SUCCESS);
    const std::vector<std::uint8_t> found = result();
    const int last = type == kE4m3 ? 126 : 123;
    int byte = 0;
    for (int i = 1; i < 32768; ++i) {
      const double x = c.get(i);
      const double tie = (value_of_byte(type, byte) + value_of_byte(type, byte + 1)) / 2;
      if (byte < last && (x > tie || (x == tie && byte % 2 == 1))) ++byte;
      d.put(i, 0, 0, x);
      ASSERT_EQ(found[i], std::isnan(x) ? 127 : byte) << x;
      ASSERT_EQ(found[i + 32768], std::isnan(x) ? 127 : byte + 128) << x;
      ASSERT_EQ(d.bytes[i], found[i]) << x;
    }
  }
}

TEST_F(Fp8, AppliesGelu) {
  describe({kE4m3, kE4m3, kFloat, kFloat}, {16, 9, 32});
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU);
  ASSERT_EQ(multiply(0.25, 0), CUBLAS_STATUS_SUCCESS);
  d.bytes = result();
  const std::vector<double> sums = sums_of(0);
  for (int at = 0; at < 16 * 9; ++at) {
    const double x = sums[at] / 4, u = std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x);
    EXPECT_NEAR(d.get(at % 16, at / 16), x / 2 * (1 + std::tanh(u)), 2e-5);
  }
}

TEST_F(Fp8, RefusesWhatCublasLtDoes) {
  const auto expect_refusal = [&](cublasStatus_t status) {
    EXPECT_EQ(multiply(1, 1), status);
    EXPECT_TRUE(result() == d.bytes);
  };
  for (const Types& types : {Types{kE5m2, kE5m2, kHalf, kHalf},
                             {kE4m3, kHalf, kHalf, kHalf},
                             {kHalf, kHalf, kHalf, kE4m3},
                             {kE4m3, kE4m3, kHalf, kE5m2},
                             {kE4m3, kE4m3, kFloat, kE4m3},
                             {kE4m3, kE4m3, kE4m3, kE4m3},
                             {kE4m3, kE4m3, kHalf, kBfloat16}}) {
    describe(types, {16, 16, 16});
    expect_refusal(CUBLAS_STATUS_NOT_SUPPORTED);
  }
  const Types good = {kE4m3, kE4m3, kHalf, kHalf};
  describe(good, {16, 16, 24});
  expect_refusal(CUBLAS_STATUS_NOT_SUPPORTED);
  for (const auto& [attribute, value] :
       {std::pair<cublasLtMatmulDescAttributes_t, int>{CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_N},
        {CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T},
        {CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLAS_COMPUTE_16F},
        {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BGRADA}}) {
    describe(good, {16, 16, 16});
    set(attribute, value);
    expect_refusal(CUBLAS_STATUS_NOT_SUPPORTED);
  }
  describe(good, {16, 16, 16});
  set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, device);
  expect_refusal(CUBLAS_STATUS_INVALID_VALUE);
  describe({kHalf, kHalf, kHalf, kHalf}, {16, 16, 16});
  set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, device);
  expect_refusal(CUBLAS_STATUS_INVALID_VALUE);
}

} // namespace
} // namespace cuport::test
