#include "runtime_shim/api/entry.h"

#include <algorithm>
#include <utility>

using namespace cuport::api;

namespace {

struct ErrorText {
  int code;
  const char *name, *description;
};

#define CUPORT_ERROR(code, value, description) {code, #code, description},
constexpr ErrorText kErrors[] = {
#include <cuport/error_texts.inc>
};
#undef CUPORT_ERROR

ErrorText text_of(int code) {
  const ErrorText* found = std::ranges::find(kErrors, code, &ErrorText::code);
  constexpr const char* kUnknown = "unrecognized error code";
  return found != std::end(kErrors) ? *found : ErrorText{code, kUnknown, kUnknown};
}

} // namespace

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }
