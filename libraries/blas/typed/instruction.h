// Which matrix instruction a device has for each type. kernels/typed/instructions.cl has their
// code.
#pragma once

#include "libraries/blas/gemm/types.h"
#include "runtime_shim/interop/devices.h"

namespace cuport::blas {

struct Instruction {
  // NVIDIA's mma.sync, the MFMA of AMD's CDNA, and the WMMA of its RDNA.
  enum Kind : std::uint8_t { Plain, Mma, Mfma, Wmma };

  Kind kind = Plain;
  int generation = 0;     // The compute capability, or 910 for gfx90a, 940, 1100 or 1200.
  int multiply_adds = 64; // Roughly, in one cycle of one compute unit.

  int lanes() const { return kind == Mfma ? 64 : 32; }
  // The bytes of each line that one step takes along k.
  int step_bytes(Type type) const;
};

// A Plain one if it has none.
Instruction matrix_instruction(Type type, const runtime::Capabilities& device);

inline bool has_matrix_units(Type type, const runtime::Capabilities& device) {
  return matrix_instruction(type, device).kind != Instruction::Plain;
}

} // namespace cuport::blas
