// cuSPARSE's kernels, as host code launches them. Unless a comment says otherwise, a block has
// kThreads threads, and indices are zero-based `int`s.
//
// A *line* is a row of a CSR matrix or a column of a CSC one. A scalar such as alpha is two
// parameters: its value, and a pointer to the device's memory that counts instead if it is not
// null.
#pragma once

#include "libraries/common/number.h"

namespace cuport::sparse {

constexpr int kThreads = 256;
// Each thread of a tile has a run of items. An odd length keeps the runs in different banks.
template <class T> constexpr int kRun = sizeof(T) == 4 ? 7 : sizeof(T) == 8 ? 5 : 3;
template <class T> constexpr int kTile = kThreads * kRun<T>;
constexpr int kColumnsOfBlock = 4;
constexpr int kLongestPart = 5 * kThreads; // Of csr_dense_product.
template <class T> constexpr int kPacked = 16 / sizeof(T);
constexpr int kSampled = 4;
constexpr int kLongestMerge = 32; // The most entries in a row of A for merge_products.
constexpr int kDigitBits = 4, kDigits = 1 << kDigitBits;
constexpr int kChunk = 32;  // Elements of a dense line that one thread searches.
constexpr int kPiece = 128; // The most rows that a block of solve_pieces takes at once.
constexpr int kSaturated = 0x7FFFFFFF;

// How an array of indices is stored. Every index fits 32 bits, so of 64 only the low half is read.
struct Coding {
  int base = 0;
  int shift = 0; // 1 for 64 bits.
};

// The distances between the elements of a dense matrix.
struct Steps {
  long row, column;
};

// All of a CSR matrix but its arrays.
struct Csr {
  Coding offsets, columns;
  int rows, count;
  int conjugates;
};

// The dense matrix that a product reads, and its result.
struct DenseOperands {
  Steps in, out;
  int columns;
};

// indices.cu

// One thread for each k: to[k] = from[order[k]]. A null `order` or `from` stands for 0, 1, 2, ...
__global__ void recode(const int* from, Coding from_coding, const int* order, int* to,
                       Coding to_coding, long count);
// One thread for each entry: the line that it lies in.
__global__ void expand_offsets(const int* offsets, Coding from_coding, int lines, int* entry_lines,
                               Coding to_coding, int count);
// One thread for each offset: the inverse of that.
__global__ void compress_lines(const int* entry_lines, Coding from_coding, int count, int* offsets,
                               Coding to_coding, int lines);
// One block for each tile of count + 1 values: their exclusive sums, which stop at kSaturated.
__global__ void scan_tiles(int* values, long count, int* totals);
__global__ void add_totals(int* values, long count, const int* totals);
// One block for each tile of keys: a pass of a stable radix sort. `counts` is by digit, then tile.
__global__ void count_digits(const int* keys, int count, int shift, int* counts);
__global__ void place_by_digit(const int* keys, const int* payload, int count, int shift,
                               const int* starts, int* sorted_keys, int* sorted_payload);
// The *path* of a matrix takes a step for each entry and for each row's end, so equal parts of it
// are equal work however uneven the rows are. One thread for each `stretch` of rows: the row that
// each cut lies in.
__global__ void cut_path(const int* offsets, Coding coding, int rows, int stretch, int part,
                         int cuts, int* cut_rows);

// products.cu

// For dense columns. One block for each `part` of the path, and each kColumnsOfBlock. The cuts
// may be those of another matrix of the same sizes, which only costs time. There is one of the
// `meetings` for each part and column, and they are zero before and after.
template <class T, bool kIsVector>
__global__ void csr_product(Csr a, const int* offsets, const int* columns, const T* values,
                            const int* cut_rows, unsigned part, T* meetings, const T* x, T* y,
                            DenseOperands dense, T alpha, const T* alpha_at, T beta,
                            const T* beta_at);
// One block for each kTile<T> entries, in any order: y += alpha A x, by atomic additions.
template <class T>
__global__ void coo_product(const int* rows, Coding row_coding, const int* columns,
                            Coding column_coding, const T* values, int count, bool conjugates,
                            const T* x, T* y, T alpha, const T* alpha_at);

// matrix_products.cu

// For dense rows. One block for each part of the path, which is a multiple of kThreads. A group of
// 2^lane_bits threads has a piece of that, and each thread a column, or kPacked<T> of them if the
// rows are aligned. The rows that end in the part are stored, and what it has of the next is its
// carry.
template <class T, bool kIsPacked>
__global__ void csr_dense_product(Csr a, const int* offsets, const int* columns, const T* values,
                                  const int* cut_rows, int part, int lane_bits, T* carries,
                                  const T* b, T* c, DenseOperands dense, T alpha, const T* alpha_at,
                                  T beta, const T* beta_at);
// One thread for each part and column.
template <class T>
__global__ void add_carries(const int* offsets, int rows, const int* cut_rows, int part, int parts,
                            const T* carries, T* c, Steps c_steps, int n, T alpha,
                            const T* alpha_at);
// One thread for each block of sampled_product, and one more: the row of its first entry.
__global__ void rows_of_blocks(const int* offsets, Csr c, int entries_of_block, int blocks,
                               int* block_rows);
// Each entry becomes alpha times the product of a row of `a` and one of `b`, plus beta times its
// value. A group of 2^lane_bits threads has kSampled entries. Without `block_rows`, it is COO.
template <class T, bool kIsPacked>
__global__ void sampled_product(Csr c, const int* major, const int* minor, T* values,
                                const int* block_rows, int lane_bits, const T* a, Steps a_steps,
                                const T* b, Steps b_steps, int k, T alpha, const T* alpha_at,
                                T beta, const T* beta_at);

// narrow.cu

enum class Narrow : unsigned char { Half, Bfloat16, Byte };
// One thread for each element: between a matrix by columns and a dense copy in floats.
__global__ void convert_values(void* values, Narrow type, int rows, long leading, long count,
                               float* floats, bool narrows);

// moves.cu

// One thread for each element: to = alpha from + beta to. A null `from` is zero.
template <class T>
__global__ void combine(const T* from, Steps from_steps, T* to, Steps to_steps, int rows,
                        int columns, T alpha, const T* alpha_at, T beta, const T* beta_at);
// One block for each square of 32: copies a matrix into one whose rows are dense.
template <class T>
__global__ void copy_by_rows(const T* from, Steps steps, bool conjugates, T* to, int rows,
                             int columns);
// One thread for each k: to[k] = from[indices[k]], or zero where the index is negative.
template <class T>
__global__ void gather(const T* from, const int* indices, bool conjugates, T* to, int count);
// One thread for each entry: stores its value, or adds alpha times it. Null columns are zero.
template <class T>
__global__ void scatter(const T* values, const int* rows, const int* columns, int count, T* to,
                        Steps steps, bool adds, T alpha, const T* alpha_at);
template <class T>
__global__ void rotate(T* x, const int* indices, int count, T* y, T c, const T* c_at, T s,
                       const T* s_at);
// Any number of blocks, each of which stores a sum. With a null y, that is of x alone.
template <class T>
__global__ void sparse_dot(const T* x, const int* indices, int count, bool conjugates, const T* y,
                           T* sums);
// One thread for each kChunk of each row. Without `values`, it counts the elements that are not
// zero into `starts`. With them, it stores those elements from its start on.
template <class T>
__global__ void find_nonzeros(const T* dense, Steps steps, int rows, int columns, int* starts,
                              T* values, int* entry_rows, Coding row_coding, int* entry_columns,
                              Coding column_coding);
// One thread for each row: the start of its first chunk, or with `as_lengths` its length.
__global__ void starts_of_rows(const int* starts, int chunks, int rows, bool as_lengths, int* to,
                               Coding coding);

// merges.cu

// One thread for each entry of A: the length of the row of B that it meets.
__global__ void count_products(const int* a_columns, int count, const int* b_offsets, int* lengths);
// One thread for each entry of A or of B: sets `found` if a row of A is too long for
// merge_products, or one of B is not sorted.
__global__ void find_unmergeable(const int* a_rows, int a_count, const int* b_offsets, int b_rows,
                                 const int* b_columns, int b_count, int* found);
// One thread for each product. `starts` holds the sums of those lengths. The places or the values
// may be left out.
template <class T>
__global__ void expand_products(const int* starts, int a_count, const int* a_rows,
                                const int* a_columns, const T* a_values, const int* b_offsets,
                                const int* b_columns, const T* b_values, int count, int* rows,
                                int* columns, T* values);
// One thread for each product. Those of a row are a few sorted lists, so each finds its own place.
__global__ void merge_products(const int* starts, const int* a_offsets, const int* rows,
                               const int* columns, int count, int* sorted_columns, int* order);
// One thread for each sorted entry: 1 where it is the first in its place.
__global__ void mark_runs(const int* rows, const int* columns, int count, int* marks);
// One thread for each sorted entry. `places` holds the sums of those marks. The sums or their
// places may be left out.
template <class T>
__global__ void sum_runs(const int* rows, const int* columns, const int* order, const T* values,
                         const int* places, int count, int* sum_rows, int* sum_columns, T* sums);
// One thread for each row of alpha A + beta B. Without `columns`, it stores the row's length in
// `offsets`. With them, it stores the row from its offset on.
template <class T>
__global__ void add_rows(const int* a_offsets, const int* a_columns, const T* a_values,
                         const int* b_offsets, const int* b_columns, const T* b_values, int rows,
                         int* offsets, int* columns, T* values, Coding coding, T alpha,
                         const T* alpha_at, T beta, const T* beta_at);

// levels.cu
//
// The rows of a *level* depend only on those of earlier levels. `rows` lists them by level, and
// `level_starts` divides that list. These kernels take blocks of any size, and only one block if
// they are given several levels.

// The triangle's offsets and diagonal are in the order of `rows`. A null diagonal is all ones.
template <class T>
__global__ void solve_levels(const int* level_starts, int first, int last, const int* rows,
                             const int* offsets, const int* columns, const T* values,
                             const T* diagonal, const T* b, Steps b_steps, T* x, Steps x_steps,
                             int n, T alpha, const T* alpha_at);
// The same solve by any number of blocks of kPiece threads, which wait for each other's results in
// `solved`. That is x in the order of `rows`, and `places` gives each entry's column in that order.
// It and `tickets` start with all bits set. No piece of the list of rows has two levels, or more
// elements of x than `slices` blocks have threads.
template <class T>
__global__ void solve_pieces(const int* piece_starts, int pieces, int slices,
                             unsigned long long* tickets, T* solved, const int* rows,
                             const int* offsets, const int* places, const T* values,
                             const T* diagonal, const T* b, Steps b_steps, T* x, Steps x_steps,
                             int n, T alpha, const T* alpha_at);
// Incomplete LU or Cholesky in place. `diagonals` gives the entry of each row's, or -1. A pivot no
// larger than `least` becomes `boost`, and `zero_pivot` is lowered to each row whose pivot fails.
template <class T>
__global__ void factor_levels(const int* level_starts, int first, int last, const int* rows,
                              const int* offsets, const int* columns, const int* diagonals,
                              T* values, bool is_cholesky, RealOf<T> least, T boost,
                              int* zero_pivot);

} // namespace cuport::sparse
