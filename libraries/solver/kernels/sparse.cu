#include "libraries/solver/kernels/householder.cuh"
#include "libraries/solver/kernels/sparse.h"

namespace cuport::solver {
namespace {

// The place of an index in a term, or -1. Indices rise by at least 1, so the two ends narrow the
// search, and in a band or a dense part they leave none.
__device__ int place_in(Term term, const int* indices, int index) {
  if (term.begin == term.end) return -1;
  const int last = term.end - 1, before = index - indices[term.begin],
            after = indices[last] - index;
  if (before < 0 || after < 0) return -1;
  int low = max(term.begin, last - after), high = term.begin + min(before, last - term.begin);
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (indices[middle] < index)
      low = middle + 1;
    else
      high = middle;
  }
  return indices[low] == index ? low : -1;
}

template <class T>
__device__ void assemble(const Front& front, const Front* fronts, const int* lists,
                         const T* entries, const int* entry_places, T* memory) {
  const int t = threadIdx.x;
  T* const values = memory + front.place;
  for (int i = t; i < front.rows * front.columns; i += blockDim.x) values[i] = T{};
  __syncthreads();
  for (int k = front.entry_begin + t; k < front.entry_end; k += blockDim.x)
    values[entry_places[k]] = entries[k];
  for (int next = front.first_child; next >= 0; next = fronts[next].next_sibling) {
    const Front child = fronts[next];
    const T* const rest = memory + child.place + child.pivots * (child.rows + 1L);
    for (int k = t; k < child.passed * (child.columns - child.pivots); k += blockDim.x) {
      const int i = k % child.passed, j = k / child.passed;
      if (i <= j || child.pivots + j >= child.reflections)
        values[lists[child.parent_columns + j] * front.rows + child.parent_row + i] =
            rest[j * child.rows + i];
    }
  }
  __syncthreads();
}

} // namespace

template <class T>
__global__ void collect(const T* values, const Source* sources, T shift, T* to, int count) {
  if (thread_number() < count) to[thread_number()] = fetch(sources[thread_number()], values, shift);
}
CUPORT_EACH_NUMBER(collect)

// Crout's order, in which a task writes only its own lines. A team of threads has a thread for each
// of their values, and the teams share the terms.
template <class T>
__global__ void __launch_bounds__(kMostThreads)
    finish_lines(const int* level_starts, int first, int last, const int* tasks, const int* offsets,
                 const int* indices, const int* term_offsets, const Term* terms, T* values,
                 int size, RealOf<T> least, T boost, int* has_boosted) {
  __shared__ T sums[kMostThreads], pivot;
  const int t = threadIdx.x;
  const bool is_cholesky = size == 0;
  for (int level = first; level < last; ++level) {
    for (int task = level_starts[level] + blockIdx.x; task < level_starts[level + 1];
         task += gridDim.x) {
      const int j = tasks[task], below = offsets[j + 1] - offsets[j];
      const int count = below + (is_cholesky ? 0 : offsets[size + j + 1] - offsets[size + j]);
      int team = 32;
      while (team < count && 2 * team <= blockDim.x) team *= 2;
      const int teams = blockDim.x / team;
      for (int done = 0; done < count; done += team) {
        const int item = done + t % team, line = item < below ? j : size + j;
        const int place = offsets[line] + (item < below ? item : item - below);
        const bool has_work = item < count && t / team < teams, is_owner = has_work && t < team;
        T sum{};
        if (has_work) {
          const int index = indices[place], end = term_offsets[line + 1];
          for (int k = term_offsets[line] + t / team; k < end; k += teams) {
            const Term term = terms[k];
            if (const int found = place_in(term, indices, index); found >= 0)
              sum = sum + values[found] * conjugate_if(is_cholesky, values[term.multiplier]);
          }
        }
        sums[t] = sum;
        __syncthreads();
        if (is_owner) {
          for (int other = 1; other < teams; ++other) sum = sum + sums[t + other * team];
          sum = values[place] - sum;
        }
        if (is_owner && item == 0) {
          const bool is_small = size_of(sum) <= least;
          if (is_small) atomicOr(has_boosted, 1);
          pivot = is_cholesky ? T{sqrt(real_part(sum))} : is_small ? boost : sum;
        }
        __syncthreads();
        if (is_owner)
          values[place] = item == 0 || item == below ? pivot : item < below ? sum / pivot : sum;
      }
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(finish_lines)

template <class T>
__global__ void __launch_bounds__(kMostThreads)
    factor_fronts(const int* level_starts, int first, int last, const int* tasks,
                  const Front* fronts, const int* lists, const T* entries, const int* entry_places,
                  T* memory, T* reflections, T* r) {
  for (int level = first; level < last; ++level) {
    for (int task = level_starts[level] + blockIdx.x; task < level_starts[level + 1];
         task += gridDim.x) {
      const Front front = fronts[tasks[task]];
      T *const values = memory + front.place, *const kept = reflections + front.reflections_place;
      assemble(front, fronts, lists, entries, entry_places, memory);
      reflect(values, front.rows, front.rows, front.columns, front.reflections, kept,
              front.rows + 1L);
      __syncthreads();
      for (int k = threadIdx.x; k < front.rows * front.reflections; k += blockDim.x)
        if (k % front.rows > k / front.rows) kept[k] = values[k];
      for (int k = threadIdx.x; k < front.pivots * front.columns; k += blockDim.x) {
        const int i = k / front.columns, j = k % front.columns;
        if (j >= i) r[front.r_place + k - i * (i + 1) / 2] = values[j * front.rows + i];
      }
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(factor_fronts)

// A thread keeps to the same rows throughout a front.
template <class T>
__global__ void __launch_bounds__(kMostThreads)
    reflect_fronts(const int* level_starts, int first, int last, const int* tasks,
                   const Front* fronts, const int* lists, const T* reflections, T* b) {
  __shared__ Reduction<T> reduce;
  for (int level = first; level < last; ++level) {
    for (int task = level_starts[level] + blockIdx.x; task < level_starts[level + 1];
         task += gridDim.x) {
      const Front front = fronts[tasks[task]];
      const int* const names = lists + front.row_names;
      for (int step = 0; step < front.reflections; ++step) {
        const T* const v = reflections + front.reflections_place + step * front.rows;
        T sum{};
        for (int i = threadIdx.x; i < front.rows; i += blockDim.x)
          if (i >= step) sum = sum + (i == step ? T{1} : conjugate(v[i])) * b[names[i]];
        sum = conjugate(v[step]) * reduce(sum, [](T x, T y) { return x + y; });
        for (int i = threadIdx.x; i < front.rows; i += blockDim.x)
          if (i >= step) b[names[i]] = b[names[i]] - (i == step ? T{1} : v[i]) * sum;
      }
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(reflect_fronts)

} // namespace cuport::solver
