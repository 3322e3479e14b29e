// Tells which values that vary over a block are the same throughout each warp or wavefront.
//
// A run is 32 or 64 threads whose threadIdx.x count up from a multiple of that length. Everything
// here assumes that blockDim.x is such a multiple too, so that a run lies in one row of the block.
//
//   const int i = blockIdx.x * blockDim.x + threadIdx.x;   counts through its run
//   i >> 6, threadIdx.x < 128, threadIdx.y                 are the same throughout it
#pragma once

#include "translator/ir/walk.h"
#include "translator/passes/ranges.h"

namespace cuport::passes {

class Runs {
public:
  // `varies` says whether a value may differ within a run, at the place that is being looked at.
  Runs(const ir::Function& kernel, unsigned length, ir::ExprTest varies);

  // For a variable that is never assigned to.
  void learn(const ir::Variable& variable, const ir::Expr& value);
  // Whether this is the same throughout a run, although its operands may not be.
  bool evens_out(const ir::Expr& expr) const;

private:
  bool counts(const ir::Expr& expr) const;
  bool is_multiple(const ir::Expr& expr) const;
  bool evens_out_in_warp(const ir::Expr& operation) const;
  bool splits_between_runs(const ir::Expr& counter, ir::Op test, const ir::Expr& bound) const;
  std::optional<std::int64_t> constant(const ir::Expr& expr) const;
  bool leaves_remainder(const ir::Expr& expr, unsigned remainder) const;
  bool shifts_out_position(const ir::Expr& count) const;

  Ranges ranges_;
  unsigned length_;
  ir::ExprTest varies_;
  std::set<const ir::Variable*> counters_, multiples_;
};

} // namespace cuport::passes
