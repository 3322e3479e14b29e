#include "libraries/blas/tune/trial.h"

#include "libraries/blas/embedded.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace cuport::blas {
namespace {

constexpr int kItems = 64;
constexpr Index kWeighItems = 1 << 15; // Enough to keep a GPU's memory busy.

} // namespace

Trial::Trial(BareQueue& queue, const std::vector<Shape>& shapes) : queue_(queue) {
  Index a = 1, b = 1, c = 1, side = kWeighItems;
  for (const Shape& shape : shapes) {
    a = std::max(a, Index{shape.m} * shape.k);
    b = std::max(b, Index{shape.k} * shape.n);
    c = std::max(c, Index{shape.m} * shape.n);
    side = std::max<Index>({side, shape.m, shape.n, shape.k});
  }
  a_ = random(a, 1, false);
  b_ = random(b, 2, false);
  c_ = queue.allocate(c * sizeof(float));
  weights_ = random(side, 3, true);
  sums_ = queue.allocate(side * sizeof(float));
}

runtime::ClMemory Trial::random(Index count, cl_uint seed, bool weights) {
  runtime::ClMemory memory = queue_.allocate(count * sizeof(float));
  queue_.launch(queue_.kernel({embedded::kTrial}, "randomize"), divide_up(count, kItems), kItems,
                memory.get(), count, seed, cl_int{weights});
  return memory;
}

Problem Trial::problem(const Shape& shape) const {
  return {.shape = shape,
          .a = {a_.get(), 0, shape.transpose_a ? shape.k : shape.m},
          .b = {b_.get(), 0, shape.transpose_b ? shape.n : shape.k},
          .c = {c_.get(), 0, shape.m}};
}

std::vector<float> Trial::weigh(const Operand& matrix, bool transposed, int rows, int columns,
                                cl_mem x) {
  const auto ways = static_cast<cl_int>(std::clamp<Index>(kWeighItems / rows, 1, columns / 64 + 1));
  const Index items = Index{rows} * ways, ld = matrix.ld;
  queue_.launch(queue_.kernel({embedded::kTrial}, "weigh"), divide_up(items, kItems), kItems,
                matrix.memory, rows, columns, transposed ? ld : 1, transposed ? 1 : ld, x,
                sums_.get(), ways);
  std::vector<float> sums = queue_.download(sums_.get(), items);
  for (Index index = rows; index < items; ++index) sums[index % rows] += sums[index];
  sums.resize(rows);
  return sums;
}

Verdict Trial::check(const Shape& shape, const Multiply& multiply) {
  const Problem given = problem(shape);
  std::vector<float>& expected = expected_[shape];
  if (expected.empty()) {
    const runtime::ClMemory inner =
        queue_.upload(weigh(given.b, shape.transpose_b, shape.k, shape.n, weights_.get()));
    expected = weigh(given.a, shape.transpose_a, shape.m, shape.k, inner.get());
  }
  const float poison = NAN;
  runtime::check(clEnqueueFillBuffer(queue_.handle(), c_.get(), &poison, sizeof poison, 0,
                                     sizeof poison * shape.m * shape.n, 0, nullptr, nullptr),
                 "fill a matrix");
  if (!multiply(given)) return Verdict::DidNotRun;
  const std::vector<float> found = weigh(given.c, false, shape.m, shape.n, weights_.get());
  // A sum is about sqrt(n k) / 2 in size, and its rounding errors grow with the root of its length.
  const double size = std::sqrt(static_cast<double>(shape.n) * shape.k) / 2;
  const double tolerance = size * 0x1p-21 * (4 + std::sqrt(static_cast<double>(shape.n) + shape.k));
  const auto close = [&](double first, double second) {
    return std::abs(first - second) <= tolerance;
  };
  return std::ranges::equal(found, expected, close) ? Verdict::Right : Verdict::Wrong;
}

double Trial::seconds(const Shape& shape, const Multiply& multiply, double least) {
  const Problem given = problem(shape);
  for (int calls = 1;;) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) multiply(given);
    queue_.finish();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken.count() >= least) return taken.count() / calls;
    calls = static_cast<int>(calls * std::min(1.3 * least / taken.count(), 100.0)) + 1;
  }
}

} // namespace cuport::blas
