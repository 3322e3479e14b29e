#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {

__global__ void count_products(const int* a_columns, int count, const int* b_offsets,
                               int* lengths) {
  const long k = thread_number();
  if (k < count) lengths[k] = b_offsets[a_columns[k] + 1] - b_offsets[a_columns[k]];
}

template <class T>
__global__ void expand_products(const int* starts, int a_count, const int* a_rows,
                                const int* a_columns, const T* a_values, const int* b_offsets,
                                const int* b_columns, const T* b_values, int count, int* rows,
                                int* columns, T* values) {
  const long product = thread_number();
  if (product >= count) return;
  const int in_a = last_within(starts, {}, a_count - 1, product, 0);
  const long in_b = b_offsets[a_columns[in_a]] + (product - starts[in_a]);
  rows[product] = a_rows[in_a];
  columns[product] = b_columns[in_b];
  values[product] = a_values[in_a] * b_values[in_b];
}
CUPORT_EACH_NUMBER(expand_products)

__global__ void mark_runs(const int* rows, const int* columns, int count, int* marks) {
  const long k = thread_number();
  if (k < count) marks[k] = k == 0 || rows[k] != rows[k - 1] || columns[k] != columns[k - 1];
}

template <class T>
__global__ void sum_runs(const int* rows, const int* columns, const int* order, const T* values,
                         const int* places, int count, int* sum_rows, int* sum_columns, T* sums) {
  const long first = thread_number();
  if (first >= count || places[first + 1] == places[first]) return;
  const int place = places[first];
  T sum{};
  for (long k = first; k < count && places[k + 1] == place + 1; ++k) sum = sum + values[order[k]];
  sum_rows[place] = rows[first];
  sum_columns[place] = columns[first];
  sums[place] = sum;
}
CUPORT_EACH_NUMBER(sum_runs)

template <class T>
__global__ void add_rows(const int* a_offsets, const int* a_columns, const T* a_values,
                         const int* b_offsets, const int* b_columns, const T* b_values, int rows,
                         int* offsets, int* columns, T* values, Coding coding, T alpha,
                         const T* alpha_at, T beta, const T* beta_at) {
  const long row = thread_number();
  if (row >= rows) return;
  alpha = scalar(alpha, alpha_at);
  beta = scalar(beta, beta_at);
  const int a_end = a_offsets[row + 1], b_end = b_offsets[row + 1];
  int a = a_offsets[row], b = b_offsets[row], next = columns ? index_at(offsets, coding, row) : 0;
  for (; a < a_end || b < b_end; ++next) {
    const int a_column = a < a_end ? a_columns[a] : kSaturated;
    const int b_column = b < b_end ? b_columns[b] : kSaturated;
    const bool takes_a = a_column <= b_column, takes_b = b_column <= a_column;
    if (columns) {
      set_index(columns, coding, next, min(a_column, b_column));
      values[next] = (takes_a ? alpha * a_values[a] : T{}) + (takes_b ? beta * b_values[b] : T{});
    }
    a += takes_a;
    b += takes_b;
  }
  if (!columns) offsets[row] = next;
}
CUPORT_EACH_NUMBER(add_rows)

} // namespace cuport::sparse
