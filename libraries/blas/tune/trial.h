// Checks and times ways to compute a product, on random operands that stay on the device.
//
// The check is Freivalds's: C * x must equal A * (B * x) for random weights x. It sees every
// element of C, which is filled with NaN first, at a cost far below the product's.
#pragma once

#include "libraries/blas/gemm/problem.h"
#include "libraries/blas/tune/bare_queue.h"

#include <functional>

namespace cuport::blas {

enum class Verdict : std::uint8_t { Right, Wrong, DidNotRun };

class Trial {
public:
  // Enqueues the product, or returns false if it cannot.
  using Multiply = std::function<bool(const Problem&)>;

  // Makes room for the largest of the shapes.
  Trial(BareQueue& queue, const std::vector<Shape>& shapes);

  Problem problem(const Shape& shape) const;
  Verdict check(const Shape& shape, const Multiply& multiply);
  // Of one whole call, the host's part included, among enough calls in a row to last `least`.
  double seconds(const Shape& shape, const Multiply& multiply, double least);

private:
  cl_kernel kernel(const char* entry);
  void fill_operands(Type type);
  std::vector<float> weigh(const Operand& matrix, bool transposed, int rows, int columns, cl_mem x);

  BareQueue& queue_;
  runtime::ClMemory a_, b_, c_, weights_, sums_;
  Index a_bytes_ = 8, b_bytes_ = 8;
  Type type_ = Type::Int32; // Of what A and B hold, which at first is nothing.
  std::map<Shape, std::vector<float>> expected_;
};

} // namespace cuport::blas
