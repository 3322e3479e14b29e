#include "libraries/rtc/compile.h"
#include "support/descriptor.h"

#include <cuda.h>
#include <nvJitLink.h>

#include <algorithm>
#include <cstring>
#include <span>

using namespace cuport;

struct nvJitLink { // NOLINT(readability-identifier-naming)
  std::string header;
  std::vector<std::string> objects;
  std::string image, errors, warnings;
};

namespace {

template <class Body> nvJitLinkResult with(nvJitLinkHandle link, const Body& body) noexcept {
  if (!link) return NVJITLINK_ERROR_INVALID_INPUT;
  try {
    return body();
  } catch (const std::exception& error) {
    link->errors = error.what();
    return NVJITLINK_ERROR_INTERNAL;
  }
}

// Gives a text of the link, or its size. Both count the null at its end.
template <class Result>
nvJitLinkResult give(nvJitLinkHandle link, std::string nvJitLink::* field, Result* result) {
  if (!link || !result || (field == &nvJitLink::image && link->image.empty()))
    return NVJITLINK_ERROR_INVALID_INPUT;
  const std::string& text = link->*field;
  if constexpr (std::is_same_v<Result, size_t>)
    *result = text.size() + 1;
  else
    std::memcpy(result, text.c_str(), text.size() + 1);
  return NVJITLINK_SUCCESS;
}

// The options that each part was compiled with decide what its code computes.
bool changes_results(std::string_view option) {
  constexpr std::string_view kNames[] = {"-ftz", "-fma", "-prec-div", "-prec-sqrt"};
  return std::ranges::count(kNames, option.substr(0, option.find('='))) != 0;
}

} // namespace

nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor) {
  if (!major || !minor) return NVJITLINK_ERROR_INVALID_INPUT;
  *major = CUDA_VERSION / 1000;
  *minor = CUDA_VERSION / 10 % 100;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult __cuportCreateLink(nvJitLinkHandle* link, uint32_t count, const char** options,
                                   const char* header) {
  if (!link || (count != 0 && !options)) return NVJITLINK_ERROR_INVALID_INPUT;
  *link = new (std::nothrow) nvJitLink;
  return with(*link, [&] {
    (*link)->header = header;
    for (const char* option : std::span(options, count)) {
      if (!option) return NVJITLINK_ERROR_INVALID_INPUT;
      if (!changes_results(option)) continue;
      (*link)->errors = "cuport: give '" + std::string(option) + "' to NVRTC, and not to the link";
      return NVJITLINK_ERROR_UNRECOGNIZED_OPTION;
    }
    return NVJITLINK_SUCCESS;
  });
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* link) {
  if (!link || !*link) return NVJITLINK_ERROR_INVALID_INPUT;
  delete *link;
  *link = nullptr;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType /*type*/,
                                 const void* data, size_t size, const char* /*name*/) {
  return with(link, [&] {
    const std::string_view bytes(static_cast<const char*>(data), data ? size : 0);
    if (!bytes.starts_with("\177ELF") && !bytes.starts_with("!<arch>")) {
      link->errors = "cuport: nvJitLink takes what NVRTC gives with -dlto, and objects and "
                     "libraries from cuport-cc -dc";
      return NVJITLINK_ERROR_INVALID_INPUT;
    }
    link->objects.emplace_back(bytes);
    return NVJITLINK_SUCCESS;
  });
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char* path) {
  return with(link, [&] {
    if (!path) return NVJITLINK_ERROR_INVALID_INPUT;
    const std::string bytes = support::read_file(path);
    return nvJitLinkAddData(link, type, bytes.data(), bytes.size(), path);
  });
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  return with(link, [&] {
    rtc::Compiled linked = rtc::link(link->objects, link->header);
    link->image = std::move(linked.image);
    (link->image.empty() ? link->errors : link->warnings) = std::move(linked.log);
    return link->image.empty() ? NVJITLINK_ERROR_INTERNAL : NVJITLINK_SUCCESS;
  });
}

#define GIVES(name, field, Type)                                                                   \
  nvJitLinkResult nvJitLinkGet##name##Size(nvJitLinkHandle link, size_t* size) {                   \
    return give(link, &nvJitLink::field, size);                                                    \
  }                                                                                                \
  nvJitLinkResult nvJitLinkGet##name(nvJitLinkHandle link, Type to) {                              \
    return give(link, &nvJitLink::field, to);                                                      \
  }

GIVES(LinkedCubin, image, void*)
GIVES(LinkedPtx, image, char*)
GIVES(ErrorLog, errors, char*)
GIVES(InfoLog, warnings, char*)
