// A method of the SGEMM family applied to one signature: what is packed, which tiles are split
// along k, and the kernels.
//
//   Plan plan(method, problem.signature(), queue.device());
//   if (!plan.run(queue, problem)) ... no room for its scratch ...
#pragma once

#include "libraries/blas/gemm/rule.h"
#include "libraries/blas/sgemm/kernel.h"

namespace cuport::blas {

class Plan {
public:
  // Gives up whatever part of the method would take more than the signature's scratch limit.
  Plan(const Method& method, const Signature& signature, const runtime::Capabilities& device);

  std::size_t scratch_bytes() const { return scratch_floats_ * sizeof(float); }
  Index groups() const;
  // In microseconds, roughly. It knows of padding and half-empty waves, but not of the compiler.
  double estimate(const runtime::Capabilities& device) const;
  const Program& program() const { return program_; } // The one that multiplies.
  // Whether the two enqueue the same work for one signature.
  bool same_work(const Plan& other) const;

  // Enqueues nothing and returns false if there is no room for the scratch. A plan keeps its
  // kernels, so every queue that it runs on must be of one context.
  bool run(Queue& queue, const Problem& problem);

private:
  struct Packing {
    Index offset = -1; // In the scratch. Negative if the operand is read in place.
    Index floats = 0;  // Of one matrix.
    Program program;
    cl_kernel kernel = nullptr;
  };

  Access plan_packing(Packing& packing, int wanted, Access given, int extent, int tile);
  double wave_time(Index tiles, Index part_k, const runtime::Capabilities& device) const;
  void plan_parts(const runtime::Capabilities& device);
  void pack(Queue& queue, Packing& packing, Operand& operand, int extent, int tile, cl_mem scratch);

  KernelConfig config_;
  Signature signature_;
  int fill_;
  Packing pack_a_, pack_b_;
  Index tiles_ = 0, shared_tiles_ = 0, part_k_ = 0;
  Index parts_offset_ = 0, scratch_floats_ = 0;
  Program program_;
  cl_kernel multiply_ = nullptr, sum_ = nullptr;
};

} // namespace cuport::blas
