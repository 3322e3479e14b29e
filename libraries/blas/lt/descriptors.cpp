// cuBLASLt's handles and descriptors.
#include "libraries/blas/lt/attributes.h"

namespace cuport::blas {
namespace {

constexpr Attribute kOfLayout[] = {CUPORT_LT_LAYOUT_ATTRIBUTES(CUPORT_LT_ATTRIBUTE)};
constexpr Attribute kOfMatmul[] = {CUPORT_LT_MATMUL_ATTRIBUTES(CUPORT_LT_ATTRIBUTE)};
constexpr Attribute kOfPreference[] = {CUPORT_LT_PREFERENCE_ATTRIBUTES(CUPORT_LT_ATTRIBUTE)};

template <class Descriptor>
cublasStatus_t initialize(const char* routine, Descriptor* descriptor, Attributes all,
                          std::initializer_list<std::pair<int, std::uint64_t>> given) {
  return guarded(routine, [&] {
    expect(descriptor != nullptr, "the descriptor is null");
    *descriptor = {};
    for (const Attribute& attribute : all) descriptor->data[attribute.number] = attribute.initial;
    for (const auto& [number, value] : given) descriptor->data[number] = value;
  });
}

template <class Descriptor>
cublasStatus_t create(const char* routine, Descriptor** place, auto initialize, auto... arguments) {
  return guarded(routine, [&] {
    expect(place != nullptr, "the pointer to the descriptor is null");
    *place = new Descriptor;
    initialize(*place, arguments...);
  });
}

cublasStatus_t set_attribute(const char* routine, auto* descriptor, Attributes all, int number,
                             const void* value, std::size_t bytes) {
  return guarded(routine, [&] {
    const std::size_t size = attribute_of(descriptor, all, number).bytes;
    write_attribute(&descriptor->data[number], size, value, bytes);
  });
}

cublasStatus_t get_attribute(const char* routine, auto* descriptor, Attributes all, int number,
                             void* value, std::size_t bytes, std::size_t* written) {
  return guarded(routine, [&] {
    const std::size_t size = attribute_of(descriptor, all, number).bytes;
    read_attribute(&descriptor->data[number], size, value, bytes, written);
  });
}

} // namespace
} // namespace cuport::blas

using namespace cuport::blas;

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }

cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int* value) {
  return cublasGetProperty(property, value);
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t ld) {
  return initialize(__func__, layout, kOfLayout,
                    {{CUBLASLT_MATRIX_LAYOUT_TYPE, type},
                     {CUBLASLT_MATRIX_LAYOUT_ROWS, rows},
                     {CUBLASLT_MATRIX_LAYOUT_COLS, columns},
                     {CUBLASLT_MATRIX_LAYOUT_LD, ld}});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  return create(__func__, layout, cublasLtMatrixLayoutInit, type, rows, columns, ld);
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t operation, cublasComputeType_t compute,
                                      cudaDataType scale) {
  return initialize(
      __func__, operation, kOfMatmul,
      {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute}, {CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale}});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation,
                                        cublasComputeType_t compute, cudaDataType scale) {
  return create(__func__, operation, cublasLtMatmulDescInit, compute, scale);
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference) {
  return initialize(__func__, preference, kOfPreference, {});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(__func__, preference, cublasLtMatmulPreferenceInit);
}

#define DEFINE_DESCRIPTOR(Name, Which, all)                                                        \
  cublasStatus_t Name##Destroy(Name##_t descriptor) {                                              \
    delete descriptor;                                                                             \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  cublasStatus_t Name##SetAttribute(Name##_t descriptor, Which attribute, const void* value,       \
                                    size_t bytes) {                                                \
    return set_attribute(__func__, descriptor, all, attribute, value, bytes);                      \
  }                                                                                                \
  cublasStatus_t Name##GetAttribute(Name##_t descriptor, Which attribute, void* value,             \
                                    size_t bytes, size_t* written) {                               \
    return get_attribute(__func__, descriptor, all, attribute, value, bytes, written);             \
  }

DEFINE_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, kOfLayout)
DEFINE_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, kOfMatmul)
DEFINE_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, kOfPreference)
