#include "libraries/lt_matmul.h"

#include "libraries/routines.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cuport::libraries {
namespace {

void expect(bool holds, const char* otherwise) {
  if (!holds) throw LtRefusal{CUBLAS_STATUS_INVALID_VALUE, otherwise};
}

void supports(bool holds, const char* otherwise) {
  if (!holds) throw LtRefusal{CUBLAS_STATUS_NOT_SUPPORTED, otherwise};
}

template <class T> T attribute(auto getter, auto descriptor, auto which) {
  T value = {};
  std::size_t written = 0;
  expect(descriptor && getter(descriptor, which, static_cast<void*>(&value), sizeof value,
                              &written) == CUBLAS_STATUS_SUCCESS,
         "a descriptor is null");
  return value;
}

// A matrix as the product sees it.
struct Layout {
  cudaDataType type;
  cublasOperation_t op;
  std::int64_t ld, stride, rows, columns;
  int count;
};

Layout layout_of(const LtGetters& getters, cublasLtMatrixLayout_t layout, int op) {
  const auto word = [&](auto which) { return attribute<int>(getters.of_layout, layout, which); };
  const auto size = [&](auto which) {
    return attribute<std::int64_t>(getters.of_layout, layout, which);
  };
  const int order = word(CUBLASLT_MATRIX_LAYOUT_ORDER);
  expect(op >= CUBLAS_OP_N && op <= CUBLAS_OP_C, "an operation is not N, T or C");
  supports(order == CUBLASLT_ORDER_COL || order == CUBLASLT_ORDER_ROW,
           "cuport has no matrices in tiled orders");
  supports(size(CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET) == 0, "cuport has no planar matrices");
  Layout found = {static_cast<cudaDataType>(word(CUBLASLT_MATRIX_LAYOUT_TYPE)),
                  static_cast<cublasOperation_t>(op),
                  size(CUBLASLT_MATRIX_LAYOUT_LD),
                  size(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET),
                  size(CUBLASLT_MATRIX_LAYOUT_ROWS),
                  size(CUBLASLT_MATRIX_LAYOUT_COLS),
                  word(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)};
  expect(found.rows >= 0 && found.columns >= 0 && found.count >= 0, "a size is negative");
  expect(found.ld >= (order == CUBLASLT_ORDER_ROW ? found.columns : found.rows),
         "a leading dimension is too small");
  found.ld = std::max<std::int64_t>(found.ld, 1);
  if (found.count == 1) found.stride = 0;
  if (op != CUBLAS_OP_N) std::swap(found.rows, found.columns);
  if (order == CUBLASLT_ORDER_ROW) {
    supports(op != CUBLAS_OP_C || (found.type != CUDA_C_32F && found.type != CUDA_C_64F),
             "cuport cannot conjugate a matrix that lies by rows");
    found.op = op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
  }
  return found;
}

void read_layouts(const LtGetters& getters, const LtDescriptors& given, FlatMatmul& call) {
  const auto op = [&](auto which) {
    return attribute<int>(getters.of_operation, given.operation, which);
  };
  const Layout a = layout_of(getters, given.a, op(CUBLASLT_MATMUL_DESC_TRANSA));
  const Layout b = layout_of(getters, given.b, op(CUBLASLT_MATMUL_DESC_TRANSB));
  const Layout c = layout_of(getters, given.c, op(CUBLASLT_MATMUL_DESC_TRANSC));
  const Layout d = layout_of(getters, given.d, CUBLAS_OP_N);
  expect(a.rows == d.rows && a.columns == b.rows && b.columns == d.columns && c.rows == d.rows &&
             c.columns == d.columns,
         "the sizes of the matrices do not fit together");
  for (const Layout& each : {a, b, c})
    expect(each.count == d.count || each.count == 1, "the batches differ in size");
  call.m = d.rows, call.n = d.columns, call.k = a.columns, call.count = d.count;
  call.type_a = a.type, call.op_a = a.op, call.lda = a.ld, call.stride_a = a.stride;
  call.type_b = b.type, call.op_b = b.op, call.ldb = b.ld, call.stride_b = b.stride;
  call.type_c = c.type, call.op_c = c.op, call.ldc = c.ld, call.stride_c = c.stride;
  call.type_d = d.type, call.op_d = d.op, call.ldd = d.ld, call.stride_d = d.stride;
}

cudaDataType usual_type_of_bias(const FlatMatmul& call) {
  if (is_fp8(call.type_a)) return call.type_c == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
  return call.type_d == CUDA_R_8I ? call.type_beta : call.type_d;
}

// A program counts in bits. The row counts in elements of D, as it does for GELU's matrix.
void count_mask_in_elements(FlatMatmul& call) {
  const std::int64_t bits = 8L * size_of_data_type(call.type_d);
  supports(call.op_d == CUBLAS_OP_N && bits != 0, "with ReLU's mask, D must lie by columns");
  expect(
      call.ldauxiliary >= call.m && (call.ldauxiliary | call.stride_auxiliary) % 128 == 0,
      "the leading dimension and the stride of ReLU's mask must be multiples of 128 that hold it");
  call.ldauxiliary /= bits;
  call.stride_auxiliary /= bits;
}

// What the epilogue does not use stays null, so that a stale pointer is not recorded.
void read_epilogue(const LtGetters& getters, cublasLtMatmulDesc_t operation, FlatMatmul& call) {
  const auto get = [&]<class T>(T& value, auto which) {
    value = attribute<T>(getters.of_operation, operation, which);
  };
  get(call.epilogue, CUBLASLT_MATMUL_DESC_EPILOGUE);
  const LtEpilogue epilogue(call.epilogue);
  int type = -1;
  if (epilogue.adds_bias) get(call.bias, CUBLASLT_MATMUL_DESC_BIAS_POINTER);
  if (epilogue.summed) get(call.gradient, CUBLASLT_MATMUL_DESC_BIAS_POINTER);
  get(call.stride_bias, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE);
  get(type, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
  call.type_bias = type >= 0 ? static_cast<cudaDataType>(type) : usual_type_of_bias(call);
  if (!epilogue.has_auxiliary) return;
  get(call.auxiliary, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER);
  get(call.ldauxiliary, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD);
  get(call.stride_auxiliary, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE);
  if (epilogue.has_mask) return count_mask_in_elements(call);
  get(type, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE);
  supports(type < 0 || type == call.type_d, "the auxiliary matrix must have the type of D");
}

void read_scales(const LtGetters& getters, cublasLtMatmulDesc_t operation, FlatMatmul& call) {
  const auto pointer = [&](auto which) {
    return attribute<float*>(getters.of_operation, operation, which);
  };
  call.scale_a = pointer(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER);
  call.scale_b = pointer(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER);
  call.scale_c = pointer(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER);
  call.scale_d = pointer(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER);
  call.amax = pointer(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER);
  supports(!pointer(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER) &&
               !pointer(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER),
           "cuport has no scale and no amax for the auxiliary matrix");
}

bool are_fp8_types(const FlatMatmul& call) {
  const int e5m2_factors = (call.type_a == CUDA_R_8F_E5M2) + (call.type_b == CUDA_R_8F_E5M2);
  if (!is_fp8(call.type_a) || !is_fp8(call.type_b) || e5m2_factors == 2 ||
      call.compute != CUBLAS_COMPUTE_32F || call.type_beta != CUDA_R_32F)
    return false;
  if (call.type_c != CUDA_R_16F && call.type_c != CUDA_R_16BF)
    return call.type_c == CUDA_R_32F && call.type_d == CUDA_R_32F;
  return call.type_d == call.type_c || call.type_d == CUDA_R_8F_E4M3 ||
         (call.type_d == CUDA_R_8F_E5M2 && e5m2_factors == 1);
}

} // namespace

void check_fp8(const FlatMatmul& call) {
  if (!is_fp8(call.type_a) && !is_fp8(call.type_b)) {
    expect(!call.scale_a && !call.scale_b && !call.scale_c && !call.scale_d && !call.amax,
           "the scales and amax are only for products of 8-bit floats");
    return;
  }
  supports(are_fp8_types(call),
           "8-bit floats do not go with these types; docs/cublas.md lists those that they do");
  expect(!call.scale_d || is_fp8(call.type_d), "only a D of 8-bit floats can have a scale");
  supports(call.op_a != CUBLAS_OP_N && call.op_b == CUBLAS_OP_N,
           "with 8-bit floats, A must be transposed and B must not");
  const auto address = [](const void* first) { return reinterpret_cast<std::intptr_t>(first); };
  const std::int64_t all = call.k | call.lda | call.ldb | call.stride_a | call.stride_b |
                           address(call.a) | address(call.b);
  supports(all % 16 == 0, "with 8-bit floats, k and the addresses, leading dimensions and strides "
                          "of A and B must be multiples of 16");
  const LtEpilogue epilogue(call.epilogue);
  supports(!epilogue.has_auxiliary && !epilogue.summed,
           "with 8-bit floats, cuport has no auxiliary matrix and no gradients");
  supports(!epilogue.adds_bias || call.type_bias == usual_type_of_bias(call),
           "with 8-bit floats, the bias must be of halves if C is, and else of bfloat16");
}

LtEpilogue::LtEpilogue(int number) {
  constexpr int kAuxiliary = CUBLASLT_EPILOGUE_GELU_AUX & ~CUBLASLT_EPILOGUE_GELU;
  const int activation = number & ~CUBLASLT_EPILOGUE_BIAS;
  adds_bias = activation != number;
  has_auxiliary = (number & kAuxiliary) != 0;
  is_relu = (activation & ~kAuxiliary) == CUBLASLT_EPILOGUE_RELU;
  is_relu_slope = number == CUBLASLT_EPILOGUE_DRELU || number == CUBLASLT_EPILOGUE_DRELU_BGRAD;
  has_mask = has_auxiliary && (is_relu || is_relu_slope);
  is_gelu = (activation & ~kAuxiliary) == CUBLASLT_EPILOGUE_GELU;
  is_gelu_slope = number == CUBLASLT_EPILOGUE_DGELU || number == CUBLASLT_EPILOGUE_DGELU_BGRAD;
  summed = number == CUBLASLT_EPILOGUE_BGRADA   ? 'a'
           : number == CUBLASLT_EPILOGUE_BGRADB ? 'b'
           : number == CUBLASLT_EPILOGUE_DGELU_BGRAD || number == CUBLASLT_EPILOGUE_DRELU_BGRAD
               ? 'd'
               : 0;
  supports(number == CUBLASLT_EPILOGUE_DEFAULT || number == CUBLASLT_EPILOGUE_BIAS || is_relu ||
               is_gelu || is_gelu_slope || is_relu_slope || summed,
           "the epilogue is unknown");
}

FlatMatmul flatten(const LtGetters& getters, const LtDescriptors& descriptors, const void* alpha,
                   const void* a, const void* b, const void* beta, const void* c, void* d) {
  const auto word = [&](auto which) {
    return attribute<int>(getters.of_operation, descriptors.operation, which);
  };
  FlatMatmul call;
  call.alpha = alpha, call.a = a, call.b = b, call.beta = beta, call.c = c, call.d = d;
  call.compute = static_cast<cublasComputeType_t>(word(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE));
  call.type_beta = static_cast<cudaDataType>(word(CUBLASLT_MATMUL_DESC_SCALE_TYPE));
  const int mode = word(CUBLASLT_MATMUL_DESC_POINTER_MODE);
  call.scalars_on_device = mode == CUBLASLT_POINTER_MODE_DEVICE;
  supports(call.scalars_on_device || mode == CUBLASLT_POINTER_MODE_HOST,
           "cuport takes no vectors for alpha and beta");
  supports(word(CUBLASLT_MATMUL_DESC_FILL_MODE) == CUBLAS_FILL_MODE_FULL,
           "the fill mode must be CUBLAS_FILL_MODE_FULL");
  read_layouts(getters, descriptors, call);
  read_epilogue(getters, descriptors.operation, call);
  read_scales(getters, descriptors.operation, call);
  check_fp8(call);
  return call;
}

} // namespace cuport::libraries
