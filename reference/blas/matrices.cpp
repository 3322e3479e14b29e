// Levels 2 and 3. As in BLAS, an operand whose factor is zero is not read.
#include "reference/blas/operands.h"
#include "reference/run/cores.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace cuport::reference::blas {
namespace {

using Column = std::vector<double>;

double scaled(double factor, const auto& read) { return factor == 0 ? 0 : factor * read(); }

Vector stepping(const Operands& in, const std::string& name, Index size) {
  expect(in.integer("inc" + name) != 0);
  return in.vector(name, size);
}

Column times(const Matrix& a, const auto& x) {
  Column product(a.height());
  for (Index i = 0; i < a.height(); ++i)
    for (auto [j, end] = a.span_of_row(i); j < end; ++j) product[i] += a(i, j) * x[j];
  return product;
}

// By substitution. `a` is triangular.
Column solve(const Matrix& a, const auto& right_side) {
  const bool is_lower = (a.is_transposed ? a.below : a.above) == 0;
  Column x(a.rows);
  for (Index step = 0; step < a.rows; ++step) {
    const Index i = is_lower ? step : a.rows - 1 - step;
    double rest = right_side[i];
    for (auto [j, end] = a.span_of_row(i); j < end; ++j)
      if (j != i) rest -= a(i, j) * x[j];
    x[i] = rest / a(i, i);
  }
  return x;
}

void add_product_to_vector(const Operands& in, const Matrix& a) {
  const Vector x = stepping(in, "x", a.width()), y = stepping(in, "y", a.height());
  if (x.size == 0 || y.size == 0) return;
  const double alpha = in.scalar("alpha"), beta = in.scalar("beta");
  const Column product = alpha == 0 ? Column(y.size) : times(a, x);
  for (Index i = 0; i < y.size; ++i)
    y.set(i, alpha * product[i] + scaled(beta, [&] { return y[i]; }));
}

void gemv(Operands& in) {
  add_product_to_vector(in,
                        in.general("a", in.size("m"), in.size("n")).transposed(in.option("op")));
}

void gbmv(Operands& in) {
  const Matrix a = in.band("a", in.size("m"), in.size("n"), in.size("kl"), in.size("ku"));
  add_product_to_vector(in, a.transposed(in.option("op")));
}

void symv(Operands& in) { add_product_to_vector(in, in.half("a", in.size("n"))); }

template <bool kSolves> void trmv(Operands& in) {
  const Matrix a = in.half("a", in.size("n"));
  const Vector x = stepping(in, "x", a.rows);
  const Column result = kSolves ? solve(a, x) : times(a, x);
  for (Index i = 0; i < x.size; ++i) x.set(i, result[i]);
}

template <class Action> void each_stored(const Matrix& a, const Action& action) {
  for (Index j = 0; j < a.columns; ++j)
    for (Index i = 0; i < a.rows; ++i)
      if (a.stores(i, j)) action(i, j);
}

// ger, syr, syr2 and their packed forms.
void rank_update(Operands& in) {
  const Index n = in.size("n");
  const Matrix a = in.has("m") ? in.general("a", in.size("m"), n) : in.half("a", n);
  const Vector x = stepping(in, "x", a.rows), y = in.has("y") ? stepping(in, "y", n) : x;
  const double alpha = a.rows == 0 || n == 0 ? 0 : in.scalar("alpha");
  const bool has_two_terms = a.is_symmetric && in.has("y");
  if (alpha == 0) return;
  each_stored(a, [&](Index i, Index j) {
    a.set(i, j, a(i, j) + alpha * (x[i] * y[j] + (has_two_terms ? y[i] * x[j] : 0)));
  });
}

// Rows are taken a panel at a time, so that large products stay in the cache and share the cores.
void add_panel(const Matrix& a, const Column& b, Index first, Index height, Column& sums) {
  constexpr Index kRows = 8;
  const Index depth = a.width(), width = static_cast<Index>(sums.size()) / a.height();
  Column panel(kRows * depth);
  for (Index top = first; top < first + height; top += kRows) {
    const Index rows = std::min(kRows, first + height - top);
    for (Index k = 0; k < depth; ++k)
      for (Index i = 0; i < rows; ++i) panel[k * kRows + i] = a(top + i, k);
    for (Index j = 0; j < width; ++j) {
      double sum[kRows] = {};
      for (Index k = 0; k < depth; ++k)
#pragma GCC unroll 8
        for (Index i = 0; i < kRows; ++i) sum[i] += panel[k * kRows + i] * b[j * depth + k];
      for (Index i = 0; i < rows; ++i) sums[j * a.height() + top + i] += sum[i];
    }
  }
}

void add_product(const Matrix& a, const Matrix& b, Column& sums) {
  constexpr Index kPanel = 64, kWorthAThread = 1 << 22;
  Column dense(b.height() * b.width());
  for (Index j = 0; j < b.width(); ++j)
    for (Index k = 0; k < b.height(); ++k) dense[j * b.height() + k] = b(k, j);
  std::atomic<Index> next = 0;
  const auto work = [&] {
    for (Index first; (first = next.fetch_add(kPanel)) < a.height();)
      add_panel(a, dense, first, std::min(kPanel, a.height() - first), sums);
  };
  std::vector<std::jthread> helpers(
      std::min<Index>(core_count() - 1, a.height() * std::ssize(dense) / kWorthAThread));
  for (std::jthread& helper : helpers) helper = std::jthread(work);
  work();
}

// c = alpha * (the sum of the products) + beta * c
void multiply(const Operands& in, std::initializer_list<std::pair<Matrix, Matrix>> products,
              const Matrix& c) {
  if (c.rows == 0 || c.columns == 0) return;
  const double alpha = in.scalar("alpha"), beta = in.scalar("beta");
  Column sums(c.rows * c.columns);
  for (const auto& [a, b] : products)
    if (alpha != 0) add_product(a, b, sums);
  each_stored(c, [&](Index i, Index j) {
    c.set(i, j, alpha * sums[j * c.rows + i] + scaled(beta, [&] { return c(i, j); }));
  });
}

void gemm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  Index k = in.size("k");
  if (m > 0 && n > 0 && in.scalar("alpha") == 0) k = 0; // The factors need not even exist.
  multiply(in, {{in.operand("a", "op_a", m, k), in.operand("b", "op_b", k, n)}},
           in.general("c", m, n));
}

void symm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const bool on_right = in.option("side");
  const Matrix a = in.half("a", on_right ? n : m), b = in.general("b", m, n);
  multiply(in, {on_right ? std::pair(b, a) : std::pair(a, b)}, in.general("c", m, n));
}

// syrk, syrkx, and syr2k with its two terms.
template <bool kTwoTerms> void syrk(Operands& in) {
  const Index n = in.size("n"), k = in.size("k");
  const Matrix a = in.operand("a", "op", n, k), b = in.has("b") ? in.operand("b", "op", n, k) : a;
  if (kTwoTerms)
    multiply(in, {{a, b.transposed()}, {b, a.transposed()}}, in.half("c", n));
  else
    multiply(in, {{a, b.transposed()}}, in.half("c", n));
}

// From the right, each row of b is treated as a column is from the left, with a transposed.
template <bool kSolves> void trmm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const bool on_right = in.option("side");
  const Matrix a = in.half("a", on_right ? n : m).transposed(on_right);
  const Matrix b = in.general("b", m, n).transposed(on_right),
               c = in.general(kSolves ? "b" : "c", m, n);
  if (m == 0 || n == 0) return;
  const double alpha = in.scalar("alpha");
  for (Index j = 0; j < b.width(); ++j) {
    Column line(b.height());
    for (Index i = 0; alpha != 0 && i < b.height(); ++i) line[i] = alpha * b(i, j);
    if (alpha != 0) line = kSolves ? solve(a, line) : times(a, line);
    for (Index i = 0; i < b.height(); ++i) c.set(on_right ? j : i, on_right ? i : j, line[i]);
  }
}

void geam(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const Matrix c = in.general("c", m, n);
  if (m == 0 || n == 0) return;
  const double alpha = in.scalar("alpha"), beta = in.scalar("beta");
  const Matrix a = alpha == 0 ? c : in.operand("a", "op_a", m, n);
  const Matrix b = beta == 0 ? c : in.operand("b", "op_b", m, n);
  for (const Matrix& term : {a, b})
    expect(term.numbers.start != c.numbers.start ||
           (!term.is_transposed && term.leading == c.leading));
  each_stored(c, [&](Index i, Index j) {
    c.set(i, j, scaled(alpha, [&] { return a(i, j); }) + scaled(beta, [&] { return b(i, j); }));
  });
}

void dgmm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const bool on_right = in.option("side");
  const Matrix a = in.general("a", m, n), c = in.general("c", m, n);
  const Vector x = in.vector("x", on_right ? n : m);
  each_stored(c, [&](Index i, Index j) { c.set(i, j, a(i, j) * x[on_right ? j : i]); });
}

} // namespace

Routine matrix_routine(std::string_view name) {
  // clang-format off
  static constexpr std::pair<std::string_view, Routine> kAll[] = {
      {"gemv", gemv}, {"gbmv", gbmv}, {"symv", symv}, {"sbmv", symv}, {"spmv", symv},
      {"trmv", trmv<false>}, {"tbmv", trmv<false>}, {"tpmv", trmv<false>},
      {"trsv", trmv<true>}, {"tbsv", trmv<true>}, {"tpsv", trmv<true>},
      {"ger", rank_update}, {"syr", rank_update}, {"spr", rank_update}, {"syr2", rank_update},
      {"spr2", rank_update},
      {"gemm", gemm}, {"symm", symm}, {"syrk", syrk<false>}, {"syrkx", syrk<false>},
      {"syr2k", syrk<true>}, {"trmm", trmm<false>}, {"trsm", trmm<true>},
      {"geam", geam}, {"dgmm", dgmm}};
  // clang-format on
  for (const auto& [known, routine] : kAll)
    if (known == name) return routine;
  return nullptr;
}

} // namespace cuport::reference::blas
