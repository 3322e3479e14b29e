#include "libraries/blas/tune/trial.h"

#include "libraries/blas/embedded.h"
#include "libraries/blas/typed/instruction.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace cuport::blas {
namespace {

constexpr int kItems = 64;
constexpr Index kWeighItems = 1 << 15; // Enough to keep a GPU's memory busy.

} // namespace

Trial::Trial(BareQueue& queue, const std::vector<Shape>& shapes) : queue_(queue) {
  Index c_bytes = 8, side = kWeighItems;
  for (const Shape& shape : shapes) {
    a_bytes_ = std::max(a_bytes_, Index{shape.m} * shape.k * size_of(shape.type));
    b_bytes_ = std::max(b_bytes_, Index{shape.k} * shape.n * size_of(shape.type));
    c_bytes = std::max(c_bytes, Index{shape.m} * shape.n * size_of(sum_type(shape.type)));
    side = std::max<Index>({side, shape.m, shape.n, shape.k});
  }
  a_ = queue.allocate(a_bytes_);
  b_ = queue.allocate(b_bytes_);
  c_ = queue.allocate(c_bytes);
  weights_ = queue.allocate(side * sizeof(float));
  sums_ = queue.allocate(side * sizeof(float));
  fill_operands(shapes.empty() ? Type::Float : shapes.front().type);
  queue.launch(kernel("make_weights"), divide_up(side, kItems), kItems, weights_.get(), side, 3U);
}

cl_kernel Trial::kernel(const char* entry) {
  Program program = {embedded::kTrial};
  define(program.options, "TYPE", static_cast<int>(type_));
  return queue_.kernel(program, entry);
}

// A type always gets the same numbers, so the expected results stay good.
void Trial::fill_operands(Type type) {
  if (std::exchange(type_, type) == type) return;
  for (const auto& [memory, bytes, seed] :
       {std::tuple{a_.get(), a_bytes_, 1U}, {b_.get(), b_bytes_, 2U}}) {
    const Index count = bytes / size_of(type);
    queue_.launch(kernel("randomize"), divide_up(count, kItems), kItems, memory, count, seed);
  }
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
  queue_.launch(kernel("weigh"), divide_up(items, kItems), kItems, matrix.memory,
                cl_int{matrix.memory == c_.get()}, rows, columns, transposed ? ld : 1,
                transposed ? 1 : ld, x, sums_.get(), ways);
  std::vector<float> sums = queue_.download(sums_.get(), items);
  for (Index index = rows; index < items; ++index) sums[index % rows] += sums[index];
  sums.resize(rows);
  return sums;
}

Verdict Trial::check(const Shape& shape, const Multiply& multiply) {
  fill_operands(shape.type);
  const Problem given = problem(shape);
  std::vector<float>& expected = expected_[shape];
  if (expected.empty()) {
    const runtime::ClMemory inner =
        queue_.upload(weigh(given.b, shape.transpose_b, shape.k, shape.n, weights_.get()));
    expected = weigh(given.a, shape.transpose_a, shape.m, shape.k, inner.get());
  }
  const cl_uint poison = 0x7fffffff; // NaN in either precision, and a huge integer.
  const std::size_t bytes = Index{shape.m} * shape.n * size_of(sum_type(shape.type));
  runtime::check(clEnqueueFillBuffer(queue_.handle(), c_.get(), &poison, sizeof poison, 0, bytes, 0,
                                     nullptr, nullptr),
                 "fill a matrix");
  if (!multiply(given)) return Verdict::DidNotRun;
  const std::vector<float> found = weigh(given.c, false, shape.m, shape.n, weights_.get());
  // A sum is about sqrt(n k) / 2 in size, and its rounding errors grow with the root of its length.
  const double size =
      std::sqrt(static_cast<double>(shape.n) * shape.k) / 2 * (shape.type == Type::Int8 ? 64 : 1);
  double tolerance = size * 0x1p-21 * (4 + std::sqrt(static_cast<double>(shape.n) + shape.k));
  // Matrix units may round each addition toward zero, and such errors do not cancel.
  if (has_matrix_units(shape.type, queue_.device())) tolerance += size * 0x1p-23 * shape.k;
  const auto close = [&](double first, double second) {
    return std::abs(first - second) <= tolerance;
  };
  return std::ranges::equal(found, expected, close) ? Verdict::Right : Verdict::Wrong;
}

double Trial::seconds(const Shape& shape, const Multiply& multiply, double least) {
  fill_operands(shape.type);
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
