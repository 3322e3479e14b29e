// Levels 2 and 3. As in BLAS, an operand whose factor is zero is not read.
#include "reference/blas/products.h"

namespace cuport::reference::blas {
namespace {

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

void add_product_to_vector(const Operands& in, const Matrix& a) {
  const Vector x = stepping(in, "x", a.width()), y = stepping(in, "y", a.height());
  if (x.size == 0 || y.size == 0) return;
  const Number alpha = in.scalar("alpha"), beta = in.scalar("beta");
  const Column product = alpha == 0 ? Column(y.size) : times(a, x);
  for (Index i = 0; i < y.size; ++i)
    y.set(i, alpha * product[i] + scaled(beta, [&] { return y[i]; }));
}

void gemv(Operands& in) {
  const Matrix a = in.general("a", in.size("m"), in.size("n"));
  add_product_to_vector(in, in.option("op") ? a.after(in.integer("op")) : a);
}

void gbmv(Operands& in) {
  const Matrix a = in.band("a", in.size("m"), in.size("n"), in.size("kl"), in.size("ku"));
  add_product_to_vector(in, in.option("op") ? a.after(in.integer("op")) : a);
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

// ger, syr, syr2, and their packed and Hermitian forms.
void rank_update(Operands& in) {
  const Index n = in.size("n");
  const Matrix a = in.has("m") ? in.general("a", in.size("m"), n) : in.half("a", n);
  const Vector x = stepping(in, "x", a.rows), y = in.has("y") ? stepping(in, "y", n) : x;
  const Number alpha = a.rows == 0 || n == 0 ? Number() : in.scalar("alpha");
  const bool has_two_terms = a.is_symmetric && in.has("y");
  if (alpha == 0) return;
  const bool conjugates = in.conjugates();
  const auto term = [&](Index i, Index j) { return alpha * x[i] * y[j].conjugate(conjugates); };
  each_stored(a, [&](Index i, Index j) {
    a.set(i, j, a(i, j) + term(i, j) + (has_two_terms ? term(j, i).conjugate(conjugates) : 0));
  });
}

// c = alpha * a * b + beta * c. A second term is the first one's mirror image.
void multiply(const Operands& in, const Matrix& a, const Matrix& b, const Matrix& c,
              bool has_two_terms = false) {
  if (c.rows == 0 || c.columns == 0) return;
  const Number alpha = in.scalar("alpha"), beta = in.scalar("beta");
  Column sums(c.rows * c.columns);
  if (alpha != 0) add_product(a, b, sums);
  const auto term = [&](Index i, Index j) { return alpha * sums[j * c.rows + i]; };
  each_stored(c, [&](Index i, Index j) {
    const Number mirrored = has_two_terms ? term(j, i).conjugate(c.is_hermitian) : 0;
    c.set(i, j, term(i, j) + mirrored + scaled(beta, [&] { return c(i, j); }));
  });
}

void gemm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  Index k = in.size("k");
  if (m > 0 && n > 0 && in.scalar("alpha") == 0) k = 0; // The factors need not even exist.
  multiply(in, in.operand("a", "op_a", m, k), in.operand("b", "op_b", k, n), in.general("c", m, n));
}

void symm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const bool on_right = in.option("side");
  const Matrix a = in.half("a", on_right ? n : m), b = in.general("b", m, n);
  multiply(in, on_right ? b : a, on_right ? a : b, in.general("c", m, n));
}

// syrk, syrkx, and syr2k with its two terms, and their Hermitian forms.
template <bool kTwoTerms> void syrk(Operands& in) {
  const Index n = in.size("n"), k = in.size("k");
  const Matrix a = in.operand("a", "op", n, k), b = in.has("b") ? in.operand("b", "op", n, k) : a;
  expect(!a.numbers.is_complex() ||
         in.integer("op") != (in.is_hermitian() ? CUBLAS_OP_T : CUBLAS_OP_C));
  multiply(in, a, b.after(in.is_hermitian() ? CUBLAS_OP_C : CUBLAS_OP_T), in.half("c", n),
           kTwoTerms);
}

// From the right, each row of b is treated as a column is from the left, with a transposed.
template <bool kSolves> void trmm(Operands& in) {
  const Index m = in.size("m"), n = in.size("n");
  const bool on_right = in.option("side");
  const Matrix a = in.half("a", on_right ? n : m).transposed(on_right);
  const Matrix b = in.general("b", m, n).transposed(on_right),
               c = in.general(kSolves ? "b" : "c", m, n);
  if (m == 0 || n == 0) return;
  const Number alpha = in.scalar("alpha");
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
  const Number alpha = in.scalar("alpha"), beta = in.scalar("beta");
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

template <bool kPacks> void repack(Operands& in) {
  const Matrix full = in.half("a", in.size("n")), packed = in.half("packed", in.size("n"));
  each_stored(full, [&](Index i, Index j) {
    (kPacks ? packed : full).set(i, j, (kPacks ? full : packed)(i, j));
  });
}

} // namespace

Routine matrix_routine(std::string_view name) {
  // clang-format off
  static constexpr std::pair<std::string_view, Routine> kAll[] = {
      {"hemv", symv}, {"hbmv", symv}, {"hpmv", symv}, {"geru", rank_update}, {"gerc", rank_update},
      {"her", rank_update}, {"hpr", rank_update}, {"her2", rank_update}, {"hpr2", rank_update},
      {"hemm", symm}, {"herk", syrk<false>}, {"herkx", syrk<false>}, {"her2k", syrk<true>},
      {"tpttr", repack<false>}, {"trttp", repack<true>}, {"matmul", matmul},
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
