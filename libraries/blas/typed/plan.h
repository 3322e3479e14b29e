// A method of the typed family applied to one signature: which operands are padded, how k is
// divided, and the kernels.
#pragma once

#include "libraries/blas/gemm/rule.h"
#include "libraries/blas/typed/arguments.h"

namespace cuport::blas {

class TypedPlan {
public:
  // Gives up whatever part of the method would take more than the signature's scratch limit.
  TypedPlan(const Method& method, const Signature& signature, const runtime::Capabilities& device);

  std::size_t scratch_bytes() const { return scratch_bytes_; }
  // In microseconds, roughly. It comes from the device's rates, and was fitted to no timings.
  double estimate(const runtime::Capabilities& device) const;
  const Program& program() const { return program_; } // The one that multiplies.
  const TypedKernel& member() const { return member_; }
  const Signature& signature() const { return read_; } // As the member reads the operands.
  bool same_work(const TypedPlan& other) const;

  // Builds what run() would.
  void build(Queue& queue, const Problem& problem);
  // Enqueues nothing and returns false if there is no room for the scratch. A plan keeps its
  // kernels, so every queue that it runs on must be of one context.
  bool run(Queue& queue, const Problem& problem);

private:
  struct Padding {
    Index offset = -1; // In the scratch, in bytes. Negative if the operand is read in place.
    int rows = 0, columns = 0;
  };

  bool is_counted() const { return parts_.count > 1 && member_.config().counts; }
  bool has_room(Index bytes) const;
  Signature plan_padding(const Method& method, Signature signature);
  double time_with(Index part_k, const runtime::Capabilities& device) const;
  void plan_parts(int fill, const runtime::Capabilities& device);
  void plan_vector_parts(int fill, const runtime::Capabilities& device);
  void pad(const Queue& queue, const Padding& padding, Operand& operand, cl_mem scratch) const;

  Signature given_;
  Index scratch_bytes_ = 0;
  Padding pad_a_, pad_b_;
  Signature read_;
  TypedKernel member_;
  Program program_;
  Index tiles_ = 0;
  Parts parts_;
  cl_kernel multiply_ = nullptr, pad_ = nullptr, finish_ = nullptr;
};

// Makes D from sums that are there already, or with no parts from C and the epilogue alone. A and B
// are not read.
void finish(Queue& queue, const Problem& problem, const Parts& parts = {0});

} // namespace cuport::blas
