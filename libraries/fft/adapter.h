// A pass between one of the program's arrays and a dense one that the transform can use. It calls
// a callback for each element, or converts numbers of 16 bits.
#pragma once

#include "libraries/fft/request.h"

namespace cuport::fft {

enum class Side : std::uint8_t { In, Out };

inline bool is_real(const Problem& problem, Side side) {
  return problem.kind ==
         (side == Side::In ? Problem::Kind::RealToComplex : Problem::Kind::ComplexToReal);
}

struct Adapter {
  struct Callback {
    const void* kernel = nullptr; // See cuport/fft_callbacks.h.
    void *function = nullptr, *info = nullptr;
    int type = 0;
  };

  bool is_needed() const { return callback.kernel || narrow_type; }
  // Gives the problem the layout of the dense array on this side.
  void adapt(Problem& problem) const;
  // These take the problem as the program has it.
  void* dense_array(Work& work, const Problem& problem) const;
  void run(Work& work, const Problem& problem, void* array, void* dense) const;

  Side side;
  Callback callback;
  std::size_t shared_bytes = 0;
  std::optional<cudaDataType> narrow_type; // CUDA_R_16F or CUDA_R_16BF.
};

} // namespace cuport::fft
