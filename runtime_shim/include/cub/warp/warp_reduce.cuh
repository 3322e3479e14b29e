// cub::WarpReduce. The first lane gets the result.
#pragma once

#include <cuport/cub_base.h>

namespace cub {

template <class T, int kLanes = 32> class WarpReduce {
  using Lanes = __cuport::Lanes<kLanes>;

public:
  struct TempStorage {};
  __device__ explicit WarpReduce(TempStorage&) {}

  template <class Operator> __device__ T Reduce(T value, Operator combine, int valid = kLanes) {
    return Lanes::reduce(Lanes::mask(), value, combine, min(valid, kLanes));
  }
  __device__ T Sum(T value, int valid = kLanes) { return Reduce(value, cub::Sum(), valid); }
};

} // namespace cub
