// cub::WarpScan.
#pragma once

#include <cuport/cub_base.h>

namespace cub {

template <class T, int kLanes = 32> class WarpScan {
  using Lanes = __cuport::Lanes<kLanes>;

public:
  struct TempStorage {};
  __device__ explicit WarpScan(TempStorage&) {}

  __device__ T Broadcast(T value, unsigned lane) {
    return __cuport::shuffle(Lanes::mask(), value, lane, Lanes::kWidth);
  }

  template <class Operator> __device__ void InclusiveScan(T value, T& out, Operator combine) {
    out = Lanes::scan(Lanes::mask(), value, combine);
  }
  template <class Operator>
  __device__ void InclusiveScan(T value, T& out, Operator combine, T& total) {
    InclusiveScan(value, out, combine);
    total = Broadcast(out, kLanes - 1);
  }
  template <class Operator>
  __device__ void ExclusiveScan(T value, T& out, T initial, Operator combine, T& total) {
    InclusiveScan(value, value, combine, total);
    const T earlier = __cuport::shuffle_up(Lanes::mask(), value, 1, Lanes::kWidth);
    out = Lanes::rank() == 0 ? initial : combine(initial, earlier);
  }
  template <class Operator>
  __device__ void ExclusiveScan(T value, T& out, T initial, Operator combine) {
    ExclusiveScan(value, out, initial, combine, value);
  }

  __device__ void InclusiveSum(T value, T& out) { InclusiveScan(value, out, Sum()); }
  __device__ void InclusiveSum(T value, T& out, T& total) {
    InclusiveScan(value, out, Sum(), total);
  }
  __device__ void ExclusiveSum(T value, T& out) { ExclusiveScan(value, out, T(), Sum()); }
  __device__ void ExclusiveSum(T value, T& out, T& total) {
    ExclusiveScan(value, out, T(), Sum(), total);
  }
};

} // namespace cub
