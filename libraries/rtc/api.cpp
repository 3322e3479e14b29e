#include "libraries/rtc/compile.h"

#include <cuda.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

using namespace cuport::rtc;

struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier)
  Source source;
  std::optional<Compiled> compiled;
};

namespace {

template <class Body> nvrtcResult guarded(const Body& body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception&) {
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
}

bool is_list(const char* const* texts, int count) {
  return count == 0 ||
         (count > 0 && texts && std::ranges::count(std::span(texts, count), nullptr) == 0);
}

// Gives a text of the compilation, or its size. Both count the null at its end.
template <class Result>
nvrtcResult give(nvrtcProgram program, std::string Compiled::* field, Result* result) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!result) return NVRTC_ERROR_INVALID_INPUT;
  const std::string_view text = program->compiled ? (*program->compiled.*field).c_str() : "";
  if constexpr (std::is_same_v<Result, char>)
    std::memcpy(result, text.data(), text.size() + 1);
  else
    *result = text.size() + 1;
  return NVRTC_SUCCESS;
}

} // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  constexpr const char* kNames[] = {"NVRTC_SUCCESS",
                                    "NVRTC_ERROR_OUT_OF_MEMORY",
                                    "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                    "NVRTC_ERROR_INVALID_INPUT",
                                    "NVRTC_ERROR_INVALID_PROGRAM",
                                    "NVRTC_ERROR_INVALID_OPTION",
                                    "NVRTC_ERROR_COMPILATION",
                                    "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                    "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                    "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                    "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                    "NVRTC_ERROR_INTERNAL_ERROR"};
  return static_cast<unsigned>(result) < std::size(kNames) ? kNames[result] : "unknown NVRTC error";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDA_VERSION / 1000;
  *minor = CUDA_VERSION / 10 % 100;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int header_count, const char* const* headers,
                               const char* const* header_names) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || !is_list(headers, header_count) || !is_list(header_names, header_count))
    return NVRTC_ERROR_INVALID_INPUT;
  return guarded([&] {
    Source given{name && *name ? name : "default_program", source};
    for (int index = 0; index < header_count; ++index)
      given.headers.emplace(header_names[index], headers[index]);
    *program = new _nvrtcProgram{std::move(given)};
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return NVRTC_ERROR_INVALID_INPUT;
  if (program->compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  return guarded([&] {
    program->source.name_expressions.emplace_back(expression);
    return NVRTC_SUCCESS;
  });
}

nvrtcResult __cuportCompileProgram(nvrtcProgram program, int count, const char* const* options,
                                   const char* header) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!is_list(options, count)) return NVRTC_ERROR_INVALID_INPUT;
  return guarded([&] {
    return program->compiled.emplace(compile(program->source, {options, options + count}, header))
        .result;
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !name) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  return guarded([&] {
    const std::string& lowered = program->compiled->lowered_names[expression];
    *name = lowered.c_str();
    return lowered.empty() ? NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID : NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return give(program, &Compiled::log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return give(program, &Compiled::log, log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) {
  return give(program, &Compiled::image, size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* image) {
  return give(program, &Compiled::image, image);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  return nvrtcGetPTXSize(program, size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image) { return nvrtcGetPTX(program, image); }

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* size) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!size) return NVRTC_ERROR_INVALID_INPUT;
  *size = program->compiled ? program->compiled->object.size() : 0;
  return NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* object) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!object) return NVRTC_ERROR_INVALID_INPUT;
  if (program->compiled) std::ranges::copy(program->compiled->object, object);
  return NVRTC_SUCCESS;
}
