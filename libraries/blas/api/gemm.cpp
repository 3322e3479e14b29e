// GEMM in all its forms. Single precision is our own SGEMM's, and double precision CLBlast's.
#include "libraries/blas/api/gemm.h"

#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/to_clblast.h"
#include "libraries/blas/sgemm/sgemm.h"
#include "libraries/blas/sgemm/tuning_file.h"

namespace cuport::blas {
namespace {

struct DeviceSgemm {
  const runtime::Capabilities& device = interop::capabilities();
  Sgemm sgemm{device, load_rules(tuning_path(device)), mode_from_environment()};
};

// What all the forms share.
struct Layouts {
  Shape shape;
  int lda, ldb, ldc, count;

  bool is_empty() const { return shape.m == 0 || shape.n == 0 || count == 0; }

  template <class T> View a(Call& call, const T* first, Index stride = 0, int batch = 1) const {
    return shape.transpose_a ? call.matrix(first, shape.k, shape.m, lda, stride, batch)
                             : call.matrix(first, shape.m, shape.k, lda, stride, batch);
  }
  template <class T> View b(Call& call, const T* first, Index stride = 0, int batch = 1) const {
    return shape.transpose_b ? call.matrix(first, shape.n, shape.k, ldb, stride, batch)
                             : call.matrix(first, shape.k, shape.n, ldb, stride, batch);
  }
};

Layouts checked(cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, int lda,
                int ldb, int ldc, int count) {
  const Shape shape = {m, n, k, is_transposed(op_a), is_transposed(op_b)};
  expect_sizes(m, n, k, count);
  expect_ld(lda, shape.transpose_a ? k : m);
  expect_ld(ldb, shape.transpose_b ? n : k);
  expect_ld(ldc, m);
  return {shape, lda, ldb, ldc, count};
}

// The strided batch.
template <class T>
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
          const T* alpha, const T* a, int lda, long long stride_a, const T* b, int ldb,
          long long stride_b, const T* beta, T* c, int ldc, long long stride_c, int count) {
  const Layouts layouts = checked(op_a, op_b, m, n, k, lda, ldb, ldc, count);
  if (layouts.is_empty()) return;
  const T factor = call.load(alpha), kept = call.load(beta);
  const View result = call.matrix(c, m, n, ldc, stride_c, count);
  if (factor == 0 || k == 0) return scale(call.queue(), kept, result);
  multiply(call, layouts.shape, factor, layouts.a(call, a, stride_a, count),
           layouts.b(call, b, stride_b, count), kept, result);
}

template <class T>
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
          const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  gemm(call, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

// Adds one product's operands to a run of evenly spaced ones, if they continue it.
bool extend(std::array<View, 3>& run, const std::array<View, 3>& next) {
  std::array<View, 3> longer = run;
  for (std::size_t i = 0; i < run.size(); ++i) {
    View& view = longer[i];
    if (view.batch == 1) view.batch_step = next[i].offset - view.offset;
    if (next[i].memory != view.memory ||
        next[i].offset != view.offset + view.batch++ * view.batch_step)
      return false;
  }
  run = longer;
  return true;
}

// The batch by pointers.
template <class T>
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
          const T* alpha, const T* const* a, int lda, const T* const* b, int ldb, const T* beta,
          T* const* c, int ldc, int count) {
  const Layouts layouts = checked(op_a, op_b, m, n, k, lda, ldb, ldc, count);
  if (layouts.is_empty()) return;
  const T factor = call.load(alpha), kept = call.load(beta);
  const std::vector<T*> all_c = call.pointers(c, count);
  if (factor == 0 || k == 0) {
    for (T* result : all_c) scale(call.queue(), kept, call.matrix(result, m, n, ldc));
    return;
  }
  const std::vector<const T*> all_a = call.pointers(a, count), all_b = call.pointers(b, count);
  std::vector<std::array<View, 3>> runs;
  for (int i = 0; i < count; ++i) {
    const std::array next = {layouts.a(call, all_a[i]), layouts.b(call, all_b[i]),
                             call.matrix(all_c[i], m, n, ldc)};
    if (runs.empty() || !extend(runs.back(), next)) runs.push_back(next);
  }
  for (const auto& [run_a, run_b, run_c] : runs)
    multiply(call, layouts.shape, factor, run_a, run_b, kept, run_c);
}

// Calls `body` with a zero of the element type. The FAST types allow less precision and get FP32.
template <class Body>
void with_type(Call& call, cudaDataType type_a, cudaDataType type_b, cudaDataType type_c,
               cublasComputeType_t compute, cublasGemmAlgo_t algorithm, const Body& body) {
  const int hint = algorithm;
  expect((hint >= CUBLAS_GEMM_DEFAULT && hint <= CUBLAS_GEMM_ALGO23) ||
             (hint >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && hint <= CUBLAS_GEMM_ALGO15_TENSOR_OP),
         "the algorithm is unknown");
  const auto all_are = [&](cudaDataType type) {
    return type_a == type && type_b == type && type_c == type;
  };
  switch (compute) {
  case CUBLAS_COMPUTE_32F_PEDANTIC:
    call.context().math_mode = CUBLAS_PEDANTIC_MATH;
    [[fallthrough]];
  case CUBLAS_COMPUTE_32F:
  case CUBLAS_COMPUTE_32F_FAST_16F:
  case CUBLAS_COMPUTE_32F_FAST_16BF:
  case CUBLAS_COMPUTE_32F_FAST_TF32:
    if (all_are(CUDA_R_32F)) return body(0.0F);
    break;
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC:
    if (all_are(CUDA_R_64F)) return body(0.0);
    break;
  default: break;
  }
  throw runtime::Error(cudaErrorNotSupported,
                       "cuport multiplies only CUDA_R_32F matrices in CUBLAS_COMPUTE_32F, and "
                       "CUDA_R_64F matrices in CUBLAS_COMPUTE_64F");
}

// cublasGemmStridedBatchedEx
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
          const void* alpha, const void* a, cudaDataType type_a, int lda, long long stride_a,
          const void* b, cudaDataType type_b, int ldb, long long stride_b, const void* beta,
          void* c, cudaDataType type_c, int ldc, long long stride_c, int count,
          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  with_type(call, type_a, type_b, type_c, compute, algorithm, [&]<class T>(T) {
    gemm(call, op_a, op_b, m, n, k, static_cast<const T*>(alpha), static_cast<const T*>(a), lda,
         stride_a, static_cast<const T*>(b), ldb, stride_b, static_cast<const T*>(beta),
         static_cast<T*>(c), ldc, stride_c, count);
  });
}

// cublasGemmEx, and without the last two, cublasSgemmEx.
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
          const void* alpha, const void* a, cudaDataType type_a, int lda, const void* b,
          cudaDataType type_b, int ldb, const void* beta, void* c, cudaDataType type_c, int ldc,
          cublasComputeType_t compute = CUBLAS_COMPUTE_32F,
          cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  gemm(call, op_a, op_b, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb, 0, beta, c, type_c, ldc,
       0, 1, compute, algorithm);
}

// cublasGemmBatchedEx
void gemm(Call& call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
          const void* alpha, const void* const* a, cudaDataType type_a, int lda,
          const void* const* b, cudaDataType type_b, int ldb, const void* beta, void* const* c,
          cudaDataType type_c, int ldc, int count, cublasComputeType_t compute,
          cublasGemmAlgo_t algorithm) {
  with_type(call, type_a, type_b, type_c, compute, algorithm, [&]<class T>(T) {
    gemm(call, op_a, op_b, m, n, k, static_cast<const T*>(alpha),
         reinterpret_cast<const T* const*>(a), lda, reinterpret_cast<const T* const*>(b), ldb,
         static_cast<const T*>(beta), reinterpret_cast<T* const*>(c), ldc, count);
  });
}

} // namespace

void multiply(Call& call, const Shape& shape, float alpha, const View& a, const View& b, float beta,
              const View& c) {
  const auto operand = [](const View& view) {
    return Operand{view.memory, view.offset, static_cast<int>(view.column_step), view.batch_step};
  };
  const int math = call.context().math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  call.queue().work().state<DeviceSgemm>().sgemm.run(
      call.queue(), {shape, c.batch, alpha, beta, operand(a), operand(b), operand(c)},
      math == CUBLAS_PEDANTIC_MATH);
}

void multiply(Call& call, const Shape& shape, double alpha, const View& a, const View& b,
              double beta, const View& c) {
  const auto sizes = std::tuple(kColumns, transpose_of(shape.transpose_a),
                                transpose_of(shape.transpose_b), shape.m, shape.n, shape.k);
  if (c.batch > 1 && std::min(a.batch_step, b.batch_step) >= 0 && c.batch_step > 0 &&
      is_small_for_clblast(call.queue().device().id, shape.m, shape.n, shape.k)) {
    CUPORT_CLBLAST(double, gemmStridedBatched)(call, sizes, alpha, as_matrix(a), a.batch_step,
                                               as_matrix(b), b.batch_step, beta, as_matrix(c),
                                               c.batch_step, c.batch);
    return;
  }
  for (int index = 0; index < c.batch; ++index) {
    const auto one = [&](View view) {
      view.offset += index * std::exchange(view.batch_step, 0);
      return as_matrix(view);
    };
    CUPORT_CLBLAST(double, gemm)(call, sizes, alpha, one(a), one(b), beta, one(c));
  }
}

} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_GEMM)
CUPORT_BLAS_GEMM_EX(CUPORT_BLAS_ENTRY, CUPORT_PARAMETER)
