// cuBLASLt's product. A handle of that library is one of cuBLAS's, as its manual allows.
#include "libraries/lt_matmul.h"

#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/foresight.h"
#include "libraries/blas/api/product.h"
#include "libraries/blas/fp8/product.h"

#include <array>
#include <climits>
#include <set>

namespace cuport::blas {
namespace {

using libraries::FlatMatmul, libraries::LtEpilogue;

constexpr libraries::LtGetters kGetters = {cublasLtMatmulDescGetAttribute,
                                           cublasLtMatrixLayoutGetAttribute};

void check_types(const FlatMatmul& given) {
  libraries::check_fp8(given);
  if (libraries::is_fp8(given.type_a)) return;
  const LtEpilogue epilogue(given.epilogue);
  const int type = given.type_d, bias = given.type_bias;
  expect_product_types(given.type_a, given.type_b, type, given.compute, given.type_beta);
  supports(given.type_c == type, "C and D must have one type");
  supports(std::max({given.ldc, given.ldd, given.ldauxiliary}) <= INT_MAX,
           "cuport takes no leading dimension of 2^31 or more for C, D or the auxiliary matrix");
  if (given.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
  const bool is_bytes = given.type_a == CUDA_R_8I;
  const bool is_simple =
      (epilogue.is_relu && !epilogue.has_mask) || given.epilogue == CUBLASLT_EPILOGUE_BIAS;
  supports(!is_complex(type) && type != CUDA_R_32I && (!is_bytes || is_simple),
           "cuport has no such epilogue for these types");
  const bool is_single = bias == CUDA_R_32F || bias == CUDA_R_16F || bias == CUDA_R_16BF;
  supports((is_double(type) ? bias == type : is_single) || !(epilogue.adds_bias || epilogue.summed),
           "the bias's type does not suit D's");
}

// Each row's sum, as the product with a vector whose elements are all the same 1.
void sum_rows(Call& call, const View& matrix, const View& sums) {
  View ones = call.temporary(matrix.type, 1, 1, 1);
  const std::size_t size = libraries::size_of_data_type(matrix.type);
  std::byte one[sizeof(double)];
  libraries::store_element(matrix.type, one, {1});
  runtime::check(clEnqueueFillBuffer(call.queue().handle(), ones.memory, one, size, 0, size, 0,
                                     nullptr, nullptr),
                 "fill a vector");
  ones.rows = matrix.columns;
  ones.row_step = 0;
  multiply_vector(call, {1, matrix, ones, 0, sums});
}

// As bytes.
View mask_of(Call& call, const FlatMatmul& given) {
  const Index size = libraries::size_of_data_type(given.type_d);
  return call.place({given.auxiliary, CUDA_R_8I},
                    operand_of(CUBLAS_OP_N, divide_up(given.m, 8), given.n,
                               given.ldauxiliary * size, given.stride_auxiliary * size,
                               given.count));
}

void use_mask(Call& call, bool makes_it, const View& mask, const View& d) {
  if (!makes_it) return elementwise(call, "apply_mask", d, mask, d);
  for_each_element(call, program_for(call, embedded::kElementwise, d.type), "make_mask", mask,
                   false, d.rows, d, mask);
}

Activation activation_of(const LtEpilogue& epilogue) {
  if (epilogue.is_relu) return Activation::Relu;
  if (epilogue.is_gelu) return Activation::Gelu;
  return epilogue.is_gelu_slope ? Activation::GeluSlope : Activation::None;
}

Fp8Scales scales_of(Call& call, const FlatMatmul& given) {
  const auto scale = [&](const float* pointer) {
    return pointer ? call.device_scalar(pointer) : Scalar(1);
  };
  return {scale(given.scale_a), scale(given.scale_b), scale(given.scale_c), scale(given.scale_d),
          given.amax ? call.vector(given.amax, 1, 1) : View()};
}

void run_matmul(Call& call, const FlatMatmul& given) {
  const LtEpilogue epilogue(given.epilogue);
  const Index m = given.m, n = given.n, count = given.count;
  check_types(given);
  const View in_a = operand_of(given.op_a, m, given.k, given.lda, given.stride_a, count);
  const View in_b = operand_of(given.op_b, given.k, n, given.ldb, given.stride_b, count);
  const View in_c = operand_of(given.op_c, m, n, given.ldc, given.stride_c, count);
  const View in_d = operand_of(given.op_d, m, n, given.ldd, given.stride_d, count);
  if (in_d.is_empty()) return;
  Multiplication product = {.alpha = call.scalar({given.alpha, given.type_beta}),
                            .a = call.place({given.a, given.type_a}, in_a),
                            .b = call.place({given.b, given.type_b}, in_b),
                            .beta = call.scalar({given.beta, given.type_beta}),
                            .c = call.place({given.d, given.type_d}, in_d),
                            .allows_tf32 = choose_arithmetic(call, given.compute),
                            .activation = activation_of(epilogue)};
  if (given.c == given.d)
    expect(given.op_c == given.op_d && given.ldc == given.ldd && given.stride_c == given.stride_d &&
               (given.type_c == given.type_d || product.beta.is(0)),
           "a C that is also D must have its layout");
  else if (!product.beta.is(0) && (given.c || !product.beta.memory))
    product.addend = call.place({given.c, given.type_c}, in_c);
  const View in_bias = vector_of(epilogue.summed == 'b' ? n : m, 1, given.stride_bias, count);
  if (epilogue.adds_bias) product.bias = call.place({given.bias, given.type_bias}, in_bias);
  const View mask = epilogue.has_mask ? mask_of(call, given) : View();
  if (epilogue.has_auxiliary && !epilogue.has_mask)
    product.auxiliary =
        call.place({given.auxiliary, given.type_d},
                   operand_of(given.op_d, m, n, given.ldauxiliary, given.stride_auxiliary, count));
  const View gradient =
      epilogue.summed ? call.place({given.gradient, given.type_bias}, in_bias) : View();
  const View summed = epilogue.summed == 'a'   ? product.a
                      : epilogue.summed == 'b' ? product.b.transposed()
                                               : product.c;
  if (is_complex(given.type_d) && product.addend.memory)
    assign(call, std::exchange(product.addend, {}), product.c);
  if (product.alpha.is(0)) product.a.columns = product.b.rows = 0;
  if (libraries::is_fp8(given.type_a)) return multiply_fp8(call, product, scales_of(call, given));
  multiply(call, product);
  if (epilogue.has_mask) use_mask(call, epilogue.is_relu, mask, product.c);
  if (epilogue.summed) sum_rows(call, summed, gradient);
}

void matmul(Call& call, auto... operands) { run_matmul(call, {operands...}); }

void expect_handle(cublasLtHandle_t handle) {
  context_of(reinterpret_cast<cublasHandle_t>(handle));
}

// A query for algorithms tells all that the kernels depend on, but for beta and the alignment of
// the pointers. Programs may ask before every call, so each kind of product is looked at once.
void build_kernels(const FlatMatmul& given) {
  struct Kinds : std::set<std::array<Index, 16>> {};
  constexpr std::size_t kKindsKept = 4096;
  const Index m = given.m, n = given.n, k = given.k, count = given.count;
  Kinds& known = interop::state<Kinds>();
  if (known.size() >= kKindsKept) known.clear();
  if (libraries::is_fp8(given.type_a) ||
      !known
           .insert({m, n, k, count, given.lda, given.ldb, given.ldd, given.op_a, given.op_b,
                    given.op_d, given.type_a, given.type_d, given.type_bias, given.compute,
                    given.epilogue})
           .second)
    return;
  Call call({});
  const LtEpilogue epilogue(given.epilogue);
  Multiplication product = {.a = operand_of(given.op_a, m, k, given.lda, given.stride_a, count),
                            .b = operand_of(given.op_b, k, n, given.ldb, given.stride_b, count),
                            .c = operand_of(given.op_d, m, n, given.ldd, given.stride_d, count),
                            .allows_tf32 = choose_arithmetic(call, given.compute),
                            .activation = activation_of(epilogue)};
  product.a.type = product.b.type = given.type_a;
  product.c.type = given.type_d;
  product.bias.type = given.type_bias;
  auto* const any_memory = reinterpret_cast<cl_mem>(&product);
  if (epilogue.adds_bias) product.bias.memory = any_memory;
  if (epilogue.has_auxiliary && !epilogue.has_mask) product.auxiliary.memory = any_memory;
  std::vector<Program> programs = programs_for(product);
  product.beta = 1;
  std::ranges::copy(programs_for(product), std::back_inserter(programs));
  build_ahead(programs);
}

// There is one algorithm, which chooses its kernels in each call and needs no workspace.
cublasLtMatmulHeuristicResult_t only_algorithm(cublasLtHandle_t handle,
                                               const libraries::LtDescriptors& descriptors) {
  expect_handle(handle);
  const FlatMatmul given = flatten(kGetters, descriptors);
  check_types(given);
  if (interop::builds_ahead()) build_kernels(given);
  return {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_LT(CUPORT_BLAS_ENTRY, CUPORT_PARAMETER)

using namespace cuport::blas;

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t layout_a,
                              const void* b, cublasLtMatrixLayout_t layout_b, const void* beta,
                              const void* c, cublasLtMatrixLayout_t layout_c, void* d,
                              cublasLtMatrixLayout_t layout_d,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*workspace_bytes*/, cudaStream_t stream) {
  FlatMatmul flat;
  const cublasStatus_t status = guarded(__func__, [&] {
    expect_handle(handle);
    flat = flatten(kGetters, {operation, layout_a, layout_b, layout_c, layout_d}, alpha, a, b, beta,
                   c, d);
  });
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  static const auto& routine = *cuport::libraries::find_routine("cublasLtMatmul_flat");
  const cublasContext settings = {stream, flat.scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE
                                                                 : CUBLAS_POINTER_MODE_HOST};
  return run(routine, settings, flat.arguments().data(),
             CUPORT_BLAS_LT(CUPORT_BLAS_BODY, CUPORT_PARAMETER));
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
                                              cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[],
                                              int* found) {
  return guarded(__func__, [&] {
    expect(preference && results && found && wanted > 0,
           "a pointer is null, or no result is wanted");
    *found = 0;
    results[0] = only_algorithm(handle, {operation, a, b, c, d});
    std::fill_n(results + 1, wanted - 1,
                cublasLtMatmulHeuristicResult_t{.state = CUBLAS_STATUS_NOT_SUPPORTED});
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                       cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                       cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algorithm,
                                       cublasLtMatmulHeuristicResult_t* result) {
  return guarded(__func__, [&] {
    expect(algorithm && result, "a pointer is null");
    *result = only_algorithm(handle, {operation, a, b, c, d});
  });
}
