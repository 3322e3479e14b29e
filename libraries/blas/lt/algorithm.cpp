// The calls that list and configure algorithms. There is one, which chooses its kernels in each
// call. It has the number 0, offers no tiles or other options, and keeps any that it is given.
#include "libraries/blas/lt/attributes.h"

namespace cuport::blas {
namespace {

constexpr Attribute kSettings[] = {CUPORT_LT_CONFIG_ATTRIBUTES(CUPORT_LT_ATTRIBUTE)};
constexpr Attribute kAbilities[] = {CUPORT_LT_CAP_ATTRIBUTES(CUPORT_LT_ATTRIBUTE)};

// There are more settings than words of 64 bits.
constexpr std::size_t kBytesOfSetting = 4;

// The rules for 8-bit floats are left to cublasLtMatmulAlgoCheck, which knows the layouts.
bool has_types(CUPORT_LT_TYPES) {
  context_of(reinterpret_cast<cublasHandle_t>(handle));
  return (libraries::is_fp8(a) && libraries::is_fp8(b)) ||
         (c == d && libraries::is_product_type(a, b, d, compute, scale));
}

} // namespace
} // namespace cuport::blas

using namespace cuport::blas;

cublasStatus_t cublasLtMatmulAlgoGetIds(CUPORT_LT_TYPES, int wanted, int ids[], int* found) {
  return guarded(__func__, [&] {
    const bool has_one = has_types(handle, compute, scale, a, b, c, d);
    expect(ids && found && wanted > 0, "a pointer is null, or no result is wanted");
    *found = has_one;
    if (has_one) ids[0] = 0;
  });
}

cublasStatus_t cublasLtMatmulAlgoInit(CUPORT_LT_TYPES, int id, cublasLtMatmulAlgo_t* algorithm) {
  return guarded(__func__, [&] {
    const bool has_one = has_types(handle, compute, scale, a, b, c, d);
    expect(algorithm && id >= 0, "the pointer is null, or the number is negative");
    supports(has_one && id == 0,
             "cuport has only the algorithm 0, for the types in docs/cublas.md");
    *algorithm = {};
  });
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                 cublasLtMatmulAlgoCapAttributes_t attribute,
                                                 void* value, size_t bytes, size_t* written) {
  return guarded(__func__, [&] {
    const Attribute& ability = attribute_of(algorithm, kAbilities, attribute);
    // One of no bytes is an empty list, which fits in any buffer.
    if (ability.bytes == 0 && !written) return;
    read_attribute(&ability.initial, ability.bytes, value, ability.bytes == 0 ? 0 : bytes, written);
  });
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    const void* value, size_t bytes) {
  return guarded(__func__, [&] {
    const std::size_t size = attribute_of(algorithm, kSettings, attribute).bytes;
    expect(attribute != CUBLASLT_ALGO_CONFIG_ID, "an algorithm's number cannot be changed");
    write_attribute(reinterpret_cast<char*>(algorithm) + attribute * kBytesOfSetting, size, value,
                    bytes);
  });
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void* value, size_t bytes, size_t* written) {
  return guarded(__func__, [&] {
    const std::size_t size = attribute_of(algorithm, kSettings, attribute).bytes;
    read_attribute(reinterpret_cast<const char*>(algorithm) + attribute * kBytesOfSetting, size,
                   value, bytes, written);
  });
}
