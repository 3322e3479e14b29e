// The part of CUB that kernels use most: reductions and scans over a warp or a block. The rest is
// not declared, so using it fails to compile, by name.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

// Programs count on CUB to include these.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <tuple>
