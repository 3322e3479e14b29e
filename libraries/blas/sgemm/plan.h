// A method of the SGEMM family applied to one signature: its schedule and its kernels.
//
//   Plan plan(method, problem.signature(), queue.device());
//   if (!plan.run(queue, problem)) ... no room for its scratch ...
#pragma once

#include "libraries/blas/gemm/rule.h"
#include "libraries/blas/sgemm/schedule.h"

namespace cuport::blas {

struct Product;

class Plan {
public:
  // Gives up whatever part of the method would take more than the signature's scratch limit.
  Plan(const Method& method, const Signature& signature, const runtime::Capabilities& device);
  Plan(const Job& job, const runtime::Capabilities& device);

  const Job& job() const { return job_; }
  std::size_t scratch_bytes() const { return job_.scratch_floats() * sizeof(float); }
  // In microseconds.
  double estimate(const runtime::Capabilities& device) const;
  const Program& program() const { return program_; } // The one that multiplies.
  // Whether the two enqueue the same work for one signature.
  bool same_work(const Plan& other) const;

  // Builds what run() would.
  void build(Queue& queue, const Problem& problem);
  // Enqueues nothing and returns false if there is no room for the scratch. A plan keeps its
  // kernels, so every queue that it runs on must be of one context.
  bool run(Queue& queue, const Problem& problem);

private:
  Problem pack(Queue& queue, Problem problem, cl_mem scratch) const;
  void sum_parts(Queue& queue, const Product& product, cl_mem c, cl_mem scratch) const;

  Job job_;
  int fill_ = 0;
  Program program_;
  cl_kernel pack_a_ = nullptr, pack_b_ = nullptr, multiply_ = nullptr, sum_ = nullptr;
};

} // namespace cuport::blas
