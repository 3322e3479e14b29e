#include "reference/blas/products.h"

#include "reference/run/cores.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace cuport::reference::blas {
namespace {

// The product of the real or imaginary parts of two matrices, and the part of the sums that gets
// it.
struct Term {
  double Number::* of_a;
  double Number::* of_b;
  double Number::* of_sum;
  double sign;
};

// Rows are taken a panel at a time, so that large products stay in the cache and share the cores.
void add_panel(const Term& term, const Matrix& a, const std::vector<double>& b, Index first,
               Index height, Column& sums) {
  constexpr Index kRows = 8;
  const Index depth = a.width(), width = static_cast<Index>(sums.size()) / a.height();
  std::vector<double> panel(kRows * depth);
  for (Index top = first; top < first + height; top += kRows) {
    const Index rows = std::min(kRows, first + height - top);
    for (Index k = 0; k < depth; ++k)
      for (Index i = 0; i < rows; ++i) panel[k * kRows + i] = a(top + i, k).*term.of_a;
    for (Index j = 0; j < width; ++j) {
      double sum[kRows] = {};
      for (Index k = 0; k < depth; ++k)
#pragma GCC unroll 8
        for (Index i = 0; i < kRows; ++i) sum[i] += panel[k * kRows + i] * b[j * depth + k];
      for (Index i = 0; i < rows; ++i)
        sums[j * a.height() + top + i].*term.of_sum += term.sign * sum[i];
    }
  }
}

void add_term(const Term& term, const Matrix& a, const Matrix& b, Column& sums) {
  constexpr Index kPanel = 64, kWorthAThread = 1 << 22;
  std::vector<double> dense(b.height() * b.width());
  for (Index j = 0; j < b.width(); ++j)
    for (Index k = 0; k < b.height(); ++k) dense[j * b.height() + k] = b(k, j).*term.of_b;
  std::atomic<Index> next = 0;
  const auto work = [&] {
    for (Index first; (first = next.fetch_add(kPanel)) < a.height();)
      add_panel(term, a, dense, first, std::min(kPanel, a.height() - first), sums);
  };
  std::vector<std::jthread> helpers(
      std::min<Index>(core_count() - 1, a.height() * std::ssize(dense) / kWorthAThread));
  for (std::jthread& helper : helpers) helper = std::jthread(work);
  work();
}

} // namespace

void add_product(const Matrix& a, const Matrix& b, Column& sums) {
  constexpr auto kRe = &Number::re, kIm = &Number::im;
  add_term({kRe, kRe, kRe, 1}, a, b, sums);
  if (!a.numbers.is_complex()) return;
  for (const Term& term : {Term{kIm, kIm, kRe, -1}, {kRe, kIm, kIm, 1}, {kIm, kRe, kIm, 1}})
    add_term(term, a, b, sums);
}

} // namespace cuport::reference::blas
