// The routines that are told their types in the call, and cuBLASLt, against plain loops.
#include "tests/blas/arena.h"
#include "tests/blas/elements.h"

#include <cublasLt.h>

#include <functional>
#include <numeric>

namespace cuport::test {
namespace {

#define EXPECT_OK(call) EXPECT_EQ(call, CUBLAS_STATUS_SUCCESS)

using blas::Type;
constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;

cudaDataType data_type(Type type) {
  constexpr cudaDataType kAll[] = {CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF,
                                   CUDA_R_32F, CUDA_R_8I,  CUDA_R_32I};
  return kAll[static_cast<int>(type)];
}

// The same numbers on the device and on the host.
struct Array {
  Type type;
  std::byte* device;
  std::vector<double> host;

  double& operator[](std::size_t index) { return host[index]; }
};

class Types : public Arena<float> {
protected:
  // Multiples of 1/4 up to 2, or whole numbers up to 8, so that sums of products are exact.
  Array array(Type type, std::size_t count) {
    std::vector<double> values(count);
    const double unit = type == Type::Int8 || type == Type::Int32 ? 1 : 0.25;
    for (double& value : values) value = unit * (static_cast<int>(random_() % 17) - 8);
    return {type, on_device_copy(encoded(values, type)), values};
  }

  // Within one rounding of the type, and `slack`.
  void expect_same(const Array& array, double slack = 0) {
    const auto found =
        decoded(download(array.device, array.host.size() * size_of(array.type)), array.type);
    const auto wanted = array.type == Type::Int8
                            ? decoded(encoded(array.host, array.type), array.type)
                            : array.host;
    for (std::size_t i = 0; i < found.size(); ++i)
      ASSERT_NEAR(found[i], wanted[i], slack + rounding_of(array.type) * std::abs(wanted[i])) << i;
  }

  // alpha and beta, where the pointer mode wants them.
  std::pair<const void*, const void*> scalars(Type type, bool on_device, double alpha,
                                              double beta) {
    scalars_ = encoded({alpha, beta}, type);
    EXPECT_OK(cublasSetPointerMode(handle, on_device ? CUBLAS_POINTER_MODE_DEVICE
                                                     : CUBLAS_POINTER_MODE_HOST));
    const std::byte* first = on_device ? on_device_copy(scalars_) : scalars_.data();
    return {first, first + size_of(type)};
  }

private:
  std::mt19937 random_{19};
  Bytes scalars_;
};

TEST_F(Types, MultiplyInEveryCombination) {
  struct Combination {
    Type factors, result, scalars;
    cublasComputeType_t compute;
  };
  using enum Type;
  const int m = 20, n = 9, k = 24;
  for (const auto& [factors, result, of_scalars, compute] :
       {Combination{Half, Half, Half, CUBLAS_COMPUTE_16F},
        {Half, Half, Float, CUBLAS_COMPUTE_32F},
        {Half, Float, Float, CUBLAS_COMPUTE_32F},
        {Bfloat16, Bfloat16, Float, CUBLAS_COMPUTE_32F},
        {Bfloat16, Float, Float, CUBLAS_COMPUTE_32F_PEDANTIC},
        {Int8, Int32, Int32, CUBLAS_COMPUTE_32I},
        {Int8, Float, Float, CUBLAS_COMPUTE_32F},
        {Float, Float, Float, CUBLAS_COMPUTE_32F_FAST_TF32}}) {
    for (const bool by_pointers : {false, true}) {
      SCOPED_TRACE(name_of(factors));
      Array a = array(factors, 2 * k * m), b = array(factors, 2 * k * n),
            c = array(result, 2 * m * n);
      const auto [alpha, beta] = scalars(of_scalars, by_pointers, -2, 3);
      const auto halves = [&](const Array& whole) {
        return on_device_copy(std::vector<void*>{
            whole.device, whole.device + whole.host.size() / 2 * size_of(whole.type)});
      };
      const cudaDataType in = data_type(factors), out = data_type(result);
      EXPECT_OK(by_pointers
                    ? cublasGemmBatchedEx(handle, kT, kN, m, n, k, alpha, halves(a), in, k,
                                          halves(b), in, k, beta, halves(c), out, m, 2, compute,
                                          CUBLAS_GEMM_DEFAULT)
                    : cublasGemmStridedBatchedEx(handle, kT, kN, m, n, k, alpha, a.device, in, k,
                                                 k * m, b.device, in, k, k * n, beta, c.device, out,
                                                 m, m * n, 2, compute, CUBLAS_GEMM_DEFAULT));
      for (const int i : {0, 1})
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, m, n, k, -2, &a[i * k * m], k,
                    &b[i * k * n], k, 3, &c[i * m * n], m);
      expect_same(c);
    }
  }
}

TEST_F(Types, AddUpLongNarrowVectors) {
  for (const Type type : {Type::Half, Type::Bfloat16}) {
    for (const int n : {5, 4099}) {
      const cudaDataType code = data_type(type);
      Array x = array(type, n), y = array(type, n), result = array(type, 1);
      std::uint16_t on_host = 0;
      EXPECT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
      EXPECT_OK(
          cublasDotEx(handle, n, x.device, code, 1, y.device, code, 1, &on_host, code, CUDA_R_32F));
      EXPECT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
      EXPECT_OK(cublasDotEx(handle, n, x.device, code, 1, y.device, code, 1, result.device, code,
                            CUDA_R_32F));
      result[0] = cblas_ddot(n, &x[0], 1, &y[0], 1);
      expect_same(result);
      EXPECT_EQ(download(reinterpret_cast<std::uint16_t*>(result.device), 1)[0], on_host);
    }
  }
}

TEST_F(Types, WorkOnNarrowVectors) {
  for (const Type type : {Type::Half, Type::Bfloat16}) {
    const int n = 150;
    const cudaDataType code = data_type(type), single = CUDA_R_32F;
    Array x = array(type, n), y = array(type, n), result = array(type, 2);
    const auto [two, minus_one] = scalars(Type::Float, true, 2, -1);
    EXPECT_OK(
        cublasDotEx(handle, n, x.device, code, 1, y.device, code, -1, result.device, code, single));
    result[0] = cblas_ddot(n, &x[0], 1, &y[0], -1);
    EXPECT_OK(cublasNrm2Ex(handle, n, x.device, code, 1, result.device + 2, code, single));
    result[1] = cblas_dnrm2(n, &x[0], 1);
    EXPECT_OK(cublasAxpyEx(handle, n, two, single, x.device, code, 1, y.device, code, 1, single));
    cblas_daxpy(n, 2, &x[0], 1, &y[0], 1);
    EXPECT_OK(cublasScalEx(handle, n / 2, minus_one, single, x.device, code, 2, single));
    cblas_dscal(n / 2, -1, &x[0], 2);
    EXPECT_OK(cublasSwapEx(handle, n, x.device, code, 1, y.device, code, 1));
    std::swap(x.host, y.host);
    for (const Array& each : {x, y, result}) expect_same(each);
  }
}

TEST_F(Types, MultiplyNarrowMatricesByVectors) {
  Array a = array(Type::Half, 2 * 7 * 30), x = array(Type::Half, 30), y = array(Type::Float, 14);
  const float alpha = 2, beta = -1;
  const auto halves = [](const Array& given) { return reinterpret_cast<__half*>(given.device); };
  EXPECT_OK(cublasHSSgemvStridedBatched(handle, kN, 7, 30, &alpha, halves(a), 7, 210, halves(x), 1,
                                        0, &beta, reinterpret_cast<float*>(y.device), 1, 7, 2));
  for (const int i : {0, 1})
    cblas_dgemv(CblasColMajor, CblasNoTrans, 7, 30, 2, &a[210 * i], 7, &x[0], 1, -1, &y[7 * i], 1);
  expect_same(y);
}

double gelu(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

// A batch of two, in which D and C are m x n, and A is transposed.
class Lt : public Types {
protected:
  static constexpr int m = 20, n = 12, k = 16;

  template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
    EXPECT_OK(cublasLtMatmulDescSetAttribute(&operation, attribute,
                                             static_cast<const void*>(&value), sizeof value));
  }

  void describe(Type factors, Type result, cublasComputeType_t compute, cublasLtOrder_t order) {
    by_rows = order == CUBLASLT_ORDER_ROW;
    EXPECT_OK(cublasLtMatmulDescInit(&operation, compute,
                                     factors == Type::Double ? CUDA_R_64F : CUDA_R_32F));
    set(CUBLASLT_MATMUL_DESC_TRANSA, kT);
    for (const auto& [layout, type, rows, columns] :
         {std::tuple{&of_a, factors, k, m}, {&of_b, factors, k, n}, {&of_d, result, m, n}}) {
      const int count = 2;
      const std::int64_t stride = std::int64_t{rows} * columns;
      EXPECT_OK(cublasLtMatrixLayoutInit(layout, data_type(type), rows, columns,
                                         by_rows ? columns : rows));
      EXPECT_OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4));
      EXPECT_OK(
          cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, 4));
      EXPECT_OK(cublasLtMatrixLayoutSetAttribute(
          layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, 8));
    }
    a = array(factors, 2 * k * m), b = array(factors, 2 * k * n);
    c = array(result, 2 * m * n), d = array(result, 2 * m * n), kept = array(result, 2 * m * n);
    bias = array(result == Type::Int8 ? Type::Float : result, 2 * m);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.device);
    set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, std::int64_t{m});
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, kept.device);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, std::int64_t{m});
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, std::int64_t{m} * n);
  }

  // `finish(x, place, row)` makes an element of D, where `row` counts through the batch.
  void expect_product(cublasLtEpilogue_t epilogue, bool scalars_on_device,
                      const std::function<double(double, int, int)>& finish) {
    SCOPED_TRACE(epilogue);
    const auto [alpha, beta] =
        scalars(a.type == Type::Double ? a.type : Type::Float, scalars_on_device, 0.5, -1);
    set(CUBLASLT_MATMUL_DESC_POINTER_MODE, static_cast<int>(scalars_on_device));
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    EXPECT_OK(multiply(alpha, beta));
    d.host = c.host;
    for (const int i : {0, 1})
      cblas_dgemm(by_rows ? CblasRowMajor : CblasColMajor, CblasTrans, CblasNoTrans, m, n, k, 0.5,
                  &a[i * k * m], by_rows ? m : k, &b[i * k * n], by_rows ? n : k, -1, &d[i * m * n],
                  by_rows ? n : m);
    for (int at = 0; at < 2 * m * n; ++at)
      d[at] = finish(d[at], at, by_rows ? at / n : at / (m * n) * m + at % m);
    expect_same(d, 2e-5);
  }

  cublasStatus_t multiply(const void* alpha, const void* beta) {
    return cublasLtMatmul(light(), &operation, alpha, a.device, &of_a, b.device, &of_b, beta,
                          c.device, &of_d, d.device, &of_d, nullptr, nullptr, 0, nullptr);
  }
  cublasLtHandle_t light() { return reinterpret_cast<cublasLtHandle_t>(handle); }

  cublasLtMatmulDescOpaque_t operation;
  cublasLtMatrixLayoutOpaque_t of_a, of_b, of_d;
  Array a, b, c, d, bias, kept;
  bool by_rows = false;
};

TEST_F(Lt, AppliesEachEpilogue) {
  for (const Type type : {Type::Float, Type::Half}) {
    for (const bool on_device : {false, true}) {
      describe(type, type, CUBLAS_COMPUTE_32F, CUBLASLT_ORDER_COL);
      expect_product(CUBLASLT_EPILOGUE_DEFAULT, on_device, [](double x, int, int) { return x; });
      expect_product(CUBLASLT_EPILOGUE_RELU_BIAS, on_device,
                     [&](double x, int, int row) { return std::max(x + bias[row], 0.0); });
      expect_product(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, on_device,
                     [&](double x, int at, int row) { return gelu(kept[at] = x + bias[row]); });
      expect_same(kept);
      expect_product(CUBLASLT_EPILOGUE_DGELU, on_device, [&](double x, int at, int) {
        return x * (gelu(kept[at] + 1e-5) - gelu(kept[at] - 1e-5)) / 2e-5;
      });
      expect_product(CUBLASLT_EPILOGUE_BGRADB, on_device, [](double x, int, int) { return x; });
      for (int column = 0; column < 2 * n; ++column)
        bias[column / n * m + column % n] =
            std::accumulate(&b[column * k], &b[column * k] + k, 0.0);
      expect_same(bias);
    }
  }
}

TEST_F(Lt, TakesRowsDoublesAndBytes) {
  for (const auto& [type, compute] : {std::pair{Type::Float, CUBLAS_COMPUTE_32F},
                                      {Type::Double, CUBLAS_COMPUTE_64F},
                                      {Type::Int8, CUBLAS_COMPUTE_32I}}) {
    describe(type, type, compute, CUBLASLT_ORDER_ROW);
    expect_product(CUBLASLT_EPILOGUE_BIAS, false,
                   [&](double x, int, int row) { return x + bias[row]; });
  }
}

TEST_F(Lt, FindsAnAlgorithmOrSaysWhyNot) {
  describe(Type::Half, Type::Half, CUBLAS_COMPUTE_32F, CUBLASLT_ORDER_COL);
  cublasLtMatmulPreference_t preference = nullptr;
  EXPECT_OK(cublasLtMatmulPreferenceCreate(&preference));
  cublasLtMatmulHeuristicResult_t results[2];
  int found = -1;
  const auto search = [&](cublasLtMatrixLayout_t first) {
    return cublasLtMatmulAlgoGetHeuristic(light(), &operation, first, &of_b, &of_d, &of_d,
                                          preference, 2, results, &found);
  };
  EXPECT_OK(search(&of_a));
  EXPECT_EQ(found, 1);
  EXPECT_EQ(search(&of_d), CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(cublasLtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &found, 8),
            CUBLAS_STATUS_INVALID_VALUE);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, bias.device);
  EXPECT_EQ(search(&of_a), CUBLAS_STATUS_NOT_SUPPORTED);
  EXPECT_EQ(found, 0);
  const float one = 1;
  EXPECT_EQ(multiply(&one, &one), CUBLAS_STATUS_NOT_SUPPORTED);
  expect_same(d);
  EXPECT_OK(cublasLtMatmulPreferenceDestroy(preference));
}

TEST_F(Lt, ListsAndConfiguresItsAlgorithm) {
  const auto with_types = [&](auto routine, cudaDataType factors, auto... rest) {
    return routine(light(), CUBLAS_COMPUTE_32F, CUDA_R_32F, factors, factors, CUDA_R_32F,
                   CUDA_R_32F, rest...);
  };
  int id = -1, found = -1, tile = CUBLASLT_MATMUL_TILE_128x128, got = -1;
  EXPECT_OK(with_types(cublasLtMatmulAlgoGetIds, CUDA_R_64F, 1, &id, &found));
  EXPECT_EQ(found, 0);
  EXPECT_OK(with_types(cublasLtMatmulAlgoGetIds, CUDA_R_16F, 1, &id, &found));
  EXPECT_EQ(found, 1);
  cublasLtMatmulAlgo_t algorithm;
  EXPECT_EQ(with_types(cublasLtMatmulAlgoInit, CUDA_R_16F, id + 1, &algorithm),
            CUBLAS_STATUS_NOT_SUPPORTED);
  EXPECT_OK(with_types(cublasLtMatmulAlgoInit, CUDA_R_16F, id, &algorithm));
  size_t bytes = 1;
  EXPECT_OK(cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_TILE_IDS, nullptr, 0,
                                              &bytes));
  EXPECT_EQ(bytes, 0);
  EXPECT_OK(
      cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID, &tile, 4));
  EXPECT_EQ(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_ID, &tile, 4),
            CUBLAS_STATUS_INVALID_VALUE);
  for (const auto& [setting, wanted] :
       {std::pair{CUBLASLT_ALGO_CONFIG_TILE_ID, tile}, {CUBLASLT_ALGO_CONFIG_ID, id}}) {
    EXPECT_OK(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, setting, &got, 4, nullptr));
    EXPECT_EQ(got, wanted);
  }
}

} // namespace
} // namespace cuport::test
