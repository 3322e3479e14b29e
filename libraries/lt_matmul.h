// A call of cublasLtMatmul with its descriptors spelled out, as the row CUPORT_BLAS_LT has it.
//
// The descriptors are read only through the library's own functions. So the same code serves
// cuport's cuBLASLt, and the recorder that stands before NVIDIA's.
#pragma once

#include <cuport/lt_api.h>

#include <type_traits>
#include <vector>

namespace cuport::libraries {

struct LtGetters {
  decltype(&cublasLtMatmulDescGetAttribute) of_operation;
  decltype(&cublasLtMatrixLayoutGetAttribute) of_layout;
};

struct LtDescriptors {
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t a, b, c, d;
};

// The descriptors contradict each other, or ask for what the row cannot say.
struct LtRefusal {
  cublasStatus_t status;
  const char* why;
};

struct FlatMatmul {
#define CUPORT_MEMBER(type, role, is_written, name, ...) std::type_identity_t<type> name = {};
#define CUPORT_MEMBERS_OF(kind, ...) CUPORT_OPERAND_##kind(CUPORT_MEMBER, __VA_ARGS__)
#define CUPORT_OPERANDS(name, suffix, operation, ...) __VA_ARGS__
  CUPORT_BLAS_LT(CUPORT_OPERANDS, CUPORT_MEMBERS_OF)
#undef CUPORT_MEMBER
  bool scalars_on_device = false;

  std::vector<const void*> arguments() const {
#define CUPORT_MEMBER(type, role, is_written, name, ...) static_cast<const void*>(&name),
    return {CUPORT_BLAS_LT(CUPORT_OPERANDS, CUPORT_MEMBERS_OF)};
#undef CUPORT_MEMBER
#undef CUPORT_MEMBERS_OF
#undef CUPORT_OPERANDS
  }
};

// Throws LtRefusal. Only a query about algorithms leaves the pointers out.
FlatMatmul flatten(const LtGetters& getters, const LtDescriptors& descriptors,
                   const void* alpha = nullptr, const void* a = nullptr, const void* b = nullptr,
                   const void* beta = nullptr, const void* c = nullptr, void* d = nullptr);

// Throws LtRefusal unless the types, layouts and scales suit each other as far as 8-bit floats go.
void check_fp8(const FlatMatmul& call);

// What an epilogue's number asks for.
struct LtEpilogue {
  explicit LtEpilogue(int number);

  bool adds_bias, is_relu, is_gelu, is_gelu_slope, is_relu_slope, has_auxiliary;
  bool has_mask; // The auxiliary matrix is ReLU's, with a bit for each element.
  char summed;   // The matrix whose sums are the gradient of the bias: 'a', 'b', 'd' or 0.
};

} // namespace cuport::libraries
