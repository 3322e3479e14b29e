// The C++ forms of NVTX's marks and ranges. They take any attributes, and do nothing.
#pragma once

#include <nvtx3/nvToolsExt.h>

#define NVTX3_CPP_DEFINITIONS_V1_0 // CUB asks for this, and names the inner namespace.

namespace nvtx3 {
inline namespace v1 {

// Its destructor keeps a compiler from warning that a range is never used.
#define CUPORT_NVTX_CLASS(name)                                                                    \
  struct name {                                                                                    \
    template <class... Attributes> explicit name(const Attributes&...) {}                          \
    ~name() {}                                                                                     \
    template <class Description> static const name& get() {                                        \
      static const name one;                                                                       \
      return one;                                                                                  \
    }                                                                                              \
  }

struct domain {
  struct global {};
};
struct range_handle {};

CUPORT_NVTX_CLASS(rgb);
CUPORT_NVTX_CLASS(argb);
CUPORT_NVTX_CLASS(color);
CUPORT_NVTX_CLASS(category);
CUPORT_NVTX_CLASS(message);
CUPORT_NVTX_CLASS(payload);
CUPORT_NVTX_CLASS(event_attributes);
template <class Domain = domain::global> CUPORT_NVTX_CLASS(named_category_in);
template <class Domain = domain::global> CUPORT_NVTX_CLASS(registered_string_in);
template <class Domain = domain::global> CUPORT_NVTX_CLASS(scoped_range_in);
template <class Domain = domain::global> CUPORT_NVTX_CLASS(unique_range_in);
#undef CUPORT_NVTX_CLASS

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

template <class Domain = domain::global, class... More> void mark_in(const More&...) {}
template <class... More> void mark(const More&...) {}
template <class Domain = domain::global, class... More>
range_handle start_range_in(const More&...) {
  return {};
}
template <class... More> range_handle start_range(const More&...) { return {}; }
template <class Domain = domain::global> void end_range_in(range_handle) {}
inline void end_range(range_handle) {}

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IF_IN(Domain, condition) (void)(condition)
#define NVTX3_FUNC_RANGE_IF(condition) (void)(condition)
#define NVTX3_FUNC_RANGE_IN(Domain) (void)0
#define NVTX3_FUNC_RANGE() (void)0
