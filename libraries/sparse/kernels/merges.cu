#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {

__global__ void count_products(const int* a_columns, int count, const int* b_offsets,
                               int* lengths) {
  const long k = thread_number();
  if (k < count) lengths[k] = b_offsets[a_columns[k] + 1] - b_offsets[a_columns[k]];
}

__global__ void find_unmergeable(const int* a_rows, int a_count, const int* b_offsets, int b_rows,
                                 const int* b_columns, int b_count, int* found) {
  const long k = thread_number();
  const bool is_long = k + kLongestMerge < a_count && a_rows[k + kLongestMerge] == a_rows[k];
  const bool falls = k > 0 && k < b_count && b_columns[k] < b_columns[k - 1];
  if (is_long || (falls && b_offsets[last_within(b_offsets, {}, b_rows, k, 0)] != k)) *found = 1;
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
  if (rows) {
    rows[product] = a_rows[in_a];
    columns[product] = b_columns[in_b];
  }
  if (values) values[product] = a_values[in_a] * b_values[in_b];
}
CUPORT_EACH_NUMBER(expand_products)

__global__ void merge_products(const int* starts, const int* a_offsets, const int* rows,
                               const int* columns, int count, int* sorted_columns, int* order) {
  if (thread_number() >= count) return;
  const int product = (int)thread_number(), row = rows[product], column = columns[product];
  const int first_list = a_offsets[row], last_list = a_offsets[row + 1];
  int end = starts[first_list], place = end;
  for (int list = first_list; list < last_list; ++list) {
    const int begin = end;
    end = starts[list + 1];
    int low = begin, high = end;
    while (low < high) {
      const int middle = low + (high - low) / 2;
      // Equal columns keep their order.
      if (columns[middle] < column + (middle < product))
        low = middle + 1;
      else
        high = middle;
    }
    place += low - begin;
  }
  sorted_columns[place] = column;
  order[place] = product;
}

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
  if (sum_rows) {
    sum_rows[place] = rows[first];
    sum_columns[place] = columns[first];
  }
  if (!sums) return;
  T sum{};
  for (long k = first; k < count && places[k + 1] == place + 1; ++k) sum = sum + values[order[k]];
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
