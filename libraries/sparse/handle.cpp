#include "libraries/sparse/call.h"

#include <iterator>

using namespace cuport::sparse;

namespace {

constexpr struct {
  const char *name, *text;
} kStatusTexts[] = {
    {"CUSPARSE_STATUS_SUCCESS", "success"},
    {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
    {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
    {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
    {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
    {"CUSPARSE_STATUS_MAPPING_ERROR", "mapping error"},
    {"CUSPARSE_STATUS_EXECUTION_FAILED", "execution failed"},
    {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
    {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
    {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
    {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
    {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
};
constexpr const char* kUnknownStatus = "unrecognized error code";

bool is_known(cusparseStatus_t status) {
  return static_cast<unsigned>(value_of(status)) < std::size(kStatusTexts);
}

} // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  const cusparseStatus_t status = create(__func__, handle);
  // The conversions of indices have no buffer to ask about, and most other routines use these too.
  if (status == CUSPARSE_STATUS_SUCCESS)
    foresee(recode, expand_offsets, compress_lines, scan_tiles, add_totals);
  return status;
}
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) { return destroy(handle); }

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return checked(__func__, [&] { given(handle).session.stream = stream; });
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream) {
  return checked(__func__, [&] { output(stream) = given(handle).session.stream; });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return checked(__func__,
                 [&] { given(handle).pointer_mode = up_to(mode, CUSPARSE_POINTER_MODE_DEVICE); });
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  return checked(__func__, [&] { output(mode) = given(handle).pointer_mode; });
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t /*handle*/, int* version) {
  return checked(__func__, [&] { output(version) = CUSPARSE_VERSION; });
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH};
  return checked(__func__, [&] { output(value) = kParts[up_to(property, PATCH_LEVEL)]; });
}

const char* cusparseGetErrorName(cusparseStatus_t status) {
  return is_known(status) ? kStatusTexts[status].name : kUnknownStatus;
}

const char* cusparseGetErrorString(cusparseStatus_t status) {
  return is_known(status) ? kStatusTexts[status].text : kUnknownStatus;
}
