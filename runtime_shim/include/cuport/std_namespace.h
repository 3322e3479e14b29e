// Makes cuda::std another name for what the C++ library has. Its constexpr parts work in kernels.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuda {
namespace std {
using namespace ::std;
} // namespace std
} // namespace cuda
