// cuSOLVER's kernels: the small pieces at which the recursive algorithms end. A block has kThreads
// threads, unless it is called wide. They meet only at barriers of the whole block, so each kernel
// has one form for every device.
#pragma once

#include "libraries/common/number.h"

namespace cuport::solver {

constexpr int kThreads = 256;
constexpr int kMostThreads = 512;   // A wide block has from 64 threads to this many.
constexpr int kTile = 64;           // The side of a block's part of a product.
constexpr int kTriangle = kThreads; // The largest triangle that one kernel solves.
constexpr int kStrip = 4;           // The columns that a block solves for, or exchanges rows in.
constexpr int kPanel = 32;          // The most columns that one kernel factors.
// The elements of a column that a thread of a held panel keeps in registers, and the most rows.
template <class T> constexpr int kHeld = sizeof(T) > 8 ? 16 : 32;
template <class T> constexpr int kTallestHeld = 128 * kHeld<T>;
constexpr int kHeldSharedBytes = 48 << 10; // Their kernels need no more.

// The distances between a matrix's elements, which may be negative, and how it is read.
struct Access {
  long row, column;
  long conjugates;
};

// Rows as LAPACK numbers them, from 1. Of a 64-bit one, only the low half is read.
struct PivotCoding {
  int first; // The row that the matrix in hand starts at, from 0.
  int shift; // 1 for 64 bits.
};

enum class Store : int { Sum, Subtract, SubtractBelowDiagonal };

// blocks.cu

// One block for each tile of C, and in y for each `depth` of k. Those go to matrices `slab` apart.
template <class T>
__global__ void multiply(const T* a, Access a_access, const T* b, Access b_access, T* c,
                         Access c_access, int m, int n, int k, int depth, long slab, Store store);
// One thread for each element: the sum of dense slabs.
template <class T>
__global__ void add_slabs(const T* slabs, int count, T* c, Access c_access, int m, int n,
                          Store store);
// One block, of at least `size` threads, for each strip of B: B = inverse(L) B. With `factors`,
// which have the step `factor_access.row`, the diagonal of L stands for their reciprocals.
template <class T>
__global__ void substitute(const T* lower, Access access, int size, bool is_unit, const T* factors,
                           Access factor_access, T* b, Access b_access, int columns);
// One thread for each element: ones on the diagonal, zeros above, and below what `from` has, or
// zero.
template <class T>
__global__ void unit_lower(const T* from, Access access, T* to, long leading, int rows,
                           int columns);
// One block for each strip: exchanges row i with pivots[i] for each i, in order or in reverse.
template <class T>
__global__ void swap_rows(T* a, long leading, int columns, const int* pivots, PivotCoding coding,
                          int count, bool reverses);

// panels.cu. Each sets `info` at the first failure, unless it is set already.

// One block for each kThreads - kPanel rows below the panel's top square. They all read that
// square, so its factor goes to `squares`, which has kPanel elements for each row of the matrix.
template <class T>
__global__ void cholesky_panel(T* a, Access access, int rows, int columns, int first, T* squares,
                               int* info);
// One thread for each element of `squares`: puts them in their places.
template <class T> __global__ void place_squares(const T* squares, T* a, Access access, int size);
// These two take one wide block. With null pivots, rows stay where they are.
template <class T>
__global__ void lu_panel(T* a, long leading, int rows, int columns, int* pivots, PivotCoding coding,
                         int* info);
template <class T> __global__ void qr_panel(T* a, long leading, int rows, int columns, T* tau);

// held_panels.cu

// The same two for a panel that is not too tall. Each column lies in the registers of a team of
// 2^team_bits threads. Those are at least 8, and the one wide block has at most kPanel
// teams.
template <class T>
__global__ void held_lu_panel(T* a, long leading, int rows, int columns, int team_bits, int* pivots,
                              PivotCoding coding, int* info);
template <class T>
__global__ void held_qr_panel(T* a, long leading, int rows, int columns, int team_bits, T* tau);

} // namespace cuport::solver
