#include "libraries/solver/factor.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace cuport::solver {
namespace {

constexpr int kReflections = 128; // Applied at once.

Pivots from_row(Pivots pivots, int row) {
  if (pivots.rows) pivots.rows += long{row} << pivots.coding.shift;
  pivots.coding.first += row;
  return pivots;
}

void exchange_rows(Algebra& algebra, const Matrix& a, Pivots pivots, int count,
                   bool reverses = false) {
  if (!pivots.rows && !algebra.is_rehearsal()) return;
  with_number(a.type, [&]<class T>(T) {
    algebra.launch(swap_rows<T>, divided_up(a.columns, kStrip), kThreads, a.as<T>(),
                   a.access.column, a.columns, pivots.rows, pivots.coding, count, reverses);
  });
}

int wide_block(const Work& work) { return std::min(work.session().largest_block, kMostThreads); }

struct Teams {
  int bits, block;
};

// For the kernels that hold a panel of this matrix in registers. Nothing if it is too tall.
std::optional<Teams> teams_for(const Work& work, const Matrix& a) {
  const int block = static_cast<int>(std::bit_floor<unsigned>(wide_block(work)));
  int held = 0, tallest = 0;
  with_number(a.type, [&]<class T>(T) { held = kHeld<T>, tallest = kTallestHeld<T>; });
  if (a.rows > std::min(tallest, held * block) || work.session().shared_bytes < kHeldSharedBytes)
    return std::nullopt;
  const unsigned size = std::max<long>({divided_up(a.rows, held), block / kPanel, 8});
  return Teams{static_cast<int>(std::bit_width(size - 1)), block};
}

// One block factors a panel by LU or QR, and passes over it again and again. In a tall one, that
// costs more than the launches of another split.
int panel_width(const Work& work, const Matrix& a) {
  if (const std::optional<Teams> teams = teams_for(work, a))
    return teams->block >> teams->bits >= 16 ? kPanel : 16;
  return a.rows <= 1024 ? kPanel : a.rows <= 8192 ? 16 : 8;
}

// The columns that LU or QR factors before it goes on to the others.
int first_columns(const Work& work, const Matrix& a) {
  return a.columns > a.rows
             ? a.rows
             : middle_of(a.columns, a.columns > kPanel ? kPanel : panel_width(work, a));
}

// Cholesky, of columns from their diagonal down. `first` is the number of the first.
void factor_columns(Algebra& algebra, const Matrix& a, int first, const Matrix& squares,
                    int* info) {
  if (a.columns <= kPanel) {
    const long blocks = std::max(1L, divided_up(a.rows - a.columns, kThreads - kPanel));
    return with_number(a.type, [&]<class T>(T) {
      algebra.launch(cholesky_panel<T>, blocks, kThreads, a.as<T>(), a.access, a.rows, a.columns,
                     first, squares.as<T>(), info);
    });
  }
  const int half = middle_of(a.columns, kPanel);
  const Matrix below = a.from(half, 0).left(half), rest = a.from(half, half);
  factor_columns(algebra, a.left(half), first, squares, info);
  algebra.product(below, below.top(rest.columns).adjoint(), rest, Store::SubtractBelowDiagonal);
  factor_columns(algebra, rest, first + half, squares, info);
}

// The reflections subtract V Y from C, where y_i = tau_i v_i^H (C - the v_j y_j that came earlier).
// That is a triangular system in V^H V.
void apply_block(Algebra& algebra, const Matrix& reflections, const Matrix& tau, bool is_adjoint,
                 const Matrix& c) {
  const Work::Round round(algebra);
  const int count = tau.rows;
  const Matrix v = algebra.new_matrix(c.type, c.rows, count);
  const Matrix gram = algebra.new_matrix(c.type, count, count);
  const Matrix y = algebra.new_matrix(c.type, count, c.columns);
  algebra.copy_unit_lower(reflections, v);
  algebra.product(v.adjoint(), v, gram, Store::Sum);
  algebra.product(v.adjoint(), c, y, Store::Sum);
  algebra.solve({.matrix = gram, .is_upper = !is_adjoint, .factors = tau.conjugated(is_adjoint)},
                y);
  algebra.product(v, y, c, Store::Subtract);
}

} // namespace

void factor_cholesky(Algebra& algebra, const Matrix& a, int* info) {
  if (a.is_empty()) return;
  const Matrix squares = algebra.new_matrix(a.type, kPanel, a.rows);
  factor_columns(algebra, a, 0, squares, info);
  with_number(a.type, [&]<class T>(T) {
    algebra.launch_each(place_squares<T>, long{kPanel} * a.rows, squares.as<T>(), a.as<T>(),
                        a.access, a.rows);
  });
}

void solve_cholesky(Algebra& algebra, const Matrix& lower, const Matrix& b) {
  algebra.solve({lower}, b);
  algebra.solve({.matrix = lower.adjoint(), .is_upper = true}, b);
}

void factor_lu(Algebra& algebra, const Matrix& a, Pivots pivots, int* info) {
  if (a.is_empty()) return;
  if (a.columns <= std::min(a.rows, panel_width(algebra, a))) {
    return with_number(a.type, [&]<class T>(T) {
      if (const std::optional<Teams> teams = teams_for(algebra, a))
        return algebra.launch(held_lu_panel<T>, 1, teams->block, a.as<T>(), a.access.column, a.rows,
                              a.columns, teams->bits, pivots.rows, pivots.coding, info);
      algebra.launch(lu_panel<T>, 1, wide_block(algebra), a.as<T>(), a.access.column, a.rows,
                     a.columns, pivots.rows, pivots.coding, info);
    });
  }
  const int half = first_columns(algebra, a);
  const Matrix right = a.from(0, half), below = a.from(half, 0).left(half),
               rest = a.from(half, half);
  factor_lu(algebra, a.left(half), pivots, info);
  exchange_rows(algebra, right, pivots, half);
  algebra.solve({.matrix = a.part(0, 0, half, half), .is_unit = true}, right.top(half));
  algebra.product(below, right.top(half), rest, Store::Subtract);
  factor_lu(algebra, rest, from_row(pivots, half), info);
  if (!rest.is_empty()) exchange_rows(algebra, below, from_row(pivots, half), rest.columns);
}

void solve_lu(Algebra& algebra, const Matrix& a, Pivots pivots, cublasOperation_t operation,
              const Matrix& b) {
  const bool is_plain = operation == CUBLAS_OP_N;
  const Matrix factors = is_plain ? a : a.transposed().conjugated(operation == CUBLAS_OP_C);
  if (is_plain) exchange_rows(algebra, b, pivots, a.rows);
  algebra.solve({.matrix = factors, .is_unit = is_plain}, b);
  algebra.solve({.matrix = factors, .is_upper = true, .is_unit = !is_plain}, b);
  if (!is_plain) exchange_rows(algebra, b, pivots, a.rows, true);
}

void factor_qr(Algebra& algebra, const Matrix& a, const Matrix& tau) {
  if (a.is_empty()) return;
  if (a.columns <= std::min(a.rows, panel_width(algebra, a))) {
    return with_number(a.type, [&]<class T>(T) {
      if (const std::optional<Teams> teams = teams_for(algebra, a))
        return algebra.launch(held_qr_panel<T>, 1, teams->block, a.as<T>(), a.access.column, a.rows,
                              a.columns, teams->bits, tau.as<T>());
      algebra.launch(qr_panel<T>, 1, wide_block(algebra), a.as<T>(), a.access.column, a.rows,
                     a.columns, tau.as<T>());
    });
  }
  const int half = first_columns(algebra, a) > kReflections && a.columns <= a.rows
                       ? middle_of(a.columns, kReflections)
                       : first_columns(algebra, a);
  factor_qr(algebra, a.left(half), tau.top(half));
  apply_q(algebra, a.left(half), tau.top(half), true, a.from(0, half));
  factor_qr(algebra, a.from(half, half), tau.from(half, 0));
}

void apply_q(Algebra& algebra, const Matrix& reflections, const Matrix& tau, bool is_adjoint,
             const Matrix& c) {
  const int blocks = c.is_empty() ? 0 : static_cast<int>(divided_up(tau.rows, kReflections));
  for (int step = 0; step < blocks; ++step) {
    const int first = (is_adjoint ? step : blocks - 1 - step) * kReflections;
    const int count = std::min(kReflections, tau.rows - first);
    apply_block(algebra, reflections.from(first, first), tau.from(first, 0).top(count), is_adjoint,
                c.from(first, 0));
  }
}

void make_q(Algebra& algebra, const Matrix& a, const Matrix& tau) {
  const Matrix reflections = algebra.new_matrix(a.type, a.rows, tau.rows);
  algebra.copy_unit_lower(a, reflections);
  algebra.copy_unit_lower({}, a);
  apply_q(algebra, reflections, tau, false, a);
}

} // namespace cuport::solver
