// A member of the typed family: a KernelConfig applied to one type, one device and the way that a
// call's operands lie. kernels/typed/tiled.cl and kernels/typed/vector.cl are its two designs.
#pragma once

#include "libraries/blas/gemm/kernel_config.h"
#include "libraries/blas/typed/instruction.h"

namespace cuport::blas {

// For a config that is_typed().
bool is_valid_typed(const KernelConfig& config);
// Whatever the transposes and the alignment.
bool fits_typed(const KernelConfig& valid_config, Type type, const runtime::Capabilities& device);

class TypedKernel {
public:
  TypedKernel(const KernelConfig& config, const Signature& call,
              const runtime::Capabilities& device);

  const KernelConfig& config() const { return config_; }
  const Instruction& instruction() const { return instruction_; }
  // A work-group's part of D, and the k that it takes at a time.
  int tile_m() const { return config_.tile_m; }
  int tile_n() const { return config_.tile_n; }
  int tile_k() const { return config_.tile_k; }
  int group_size() const;
  Index local_bytes() const;
  int stages() const { return config_.stages; }
  Program program() const; // Holds the kernel `multiply`.

private:
  // How an operand lies in a stage. kernels/typed/staging.cl explains it.
  struct Staging {
    bool is_across = false, is_wide = false;
    int bundle = 1, pitch = 0, vectors = 0;
  };
  Staging staging_of(bool is_across, bool is_wide, int tile) const;

  KernelConfig config_;
  Type type_;
  Instruction instruction_;
  Staging a_, b_;
  int unroll_ = 1; // The vector design's.
  bool is_nvidia_ = false;
};

// Holds the kernels `pad` and `finish`.
Program around_program(Type type);

} // namespace cuport::blas
