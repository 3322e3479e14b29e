// The kinds of matrix unit in AMD's processors, as bits. builtins/warp_amd_matrix.cl has the same.
#pragma once

namespace cuport::ptx {

constexpr unsigned kCdna2 = 1, kCdna3 = 2, kRdna3 = 4;

} // namespace cuport::ptx
