// LU and QR of a panel whose columns lie in registers. The teams take as many columns as they can
// at once, apply the steps of the earlier columns to them, and then make their own steps. A step's
// column goes to the others through shared memory, so it waits for no other memory.
#include "libraries/solver/kernels/householder.cuh"

namespace cuport::solver {
namespace {

constexpr int kLeastTeam = 8;

// A thread's part of its team's column: the rows lane, lane + size, and so on. Past the last row
// the elements are zero.
template <class T> struct Held {
  static constexpr int kGroup = 8;

  __device__ Held(int rows, int team_bits)
      : rows(rows), bits(team_bits), lane(threadIdx.x & ((1 << bits) - 1)),
        team(threadIdx.x >> bits) {}

  // The rows that each() passes over.
  __device__ int padded_rows() const {
    return (((rows - 1) / kGroup >> bits) + 1) * kGroup << bits;
  }

  template <class Body> __device__ void each(Body body) {
#pragma unroll
    for (int first = 0; first < kHeld<T>; first += kGroup) {
      if (first << bits >= rows) continue;
#pragma unroll
      for (int i = first; i < first + kGroup; ++i) body(x[i], lane + (i << bits));
    }
  }

  __device__ void load(const T* column, bool exists) {
    each([&](T& own, int row) { own = exists && row < rows ? column[row] : T{}; });
  }
  __device__ void store(T* column, bool exists) {
    each([&](T& own, int row) {
      if (exists && row < rows) column[row] = own;
    });
  }
  // The thread that has this row gives it to the others.
  __device__ void share(int wanted, T* to) {
    if (lane != (wanted & ((1 << bits) - 1))) return;
    T found{};
    each([&](T& own, int row) { found = row == wanted ? own : found; });
    *to = found;
  }

  int rows, bits, lane, team;
  T x[kHeld<T>];
};

// Adds a value of each thread of a team, in two steps. Any thread may then ask for any team's sum.
template <class T> struct TeamSums {
  __device__ void add(T own, const Held<T>& held) {
    all[threadIdx.x] = own;
    __syncthreads();
    if (held.lane < kLeastTeam) {
#pragma unroll 4
      for (int i = kLeastTeam; i < 1 << held.bits; i += kLeastTeam)
        own = own + all[threadIdx.x + i];
      parts[held.team][held.lane] = own;
    }
    __syncthreads();
  }
  __device__ T of(int team) const {
    const T* const x = parts[team];
    return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));
  }

  T all[kMostThreads], parts[kPanel][kLeastTeam];
};

// Of the owner's elements below the diagonal, scaled if their squares would overflow or vanish.
// `largest` is zero.
template <class T>
__device__ RealOf<T> norm_below(Held<T>& held, int owner, int step, int* largest,
                                TeamSums<T>& sums) {
  using R = RealOf<T>;
  using Range = Squares<R>;
  R own = 0;
  if (held.team == owner) {
    held.each([&](T& x, int row) { own = row > step ? fmax(own, size_of(x)) : own; });
    atomicMax(largest, __double2hiint(own));
  }
  __syncthreads();
  const double size = __hiloint2double(*largest, 0);
  const R scale = size < Range::kSmall ? Range::kUp : size > Range::kLarge ? Range::kDown : 1;
  own = 0;
  if (held.team == owner) {
    held.each([&](T& x, int row) {
      const T part = scaled(row > step ? x : T{}, scale);
      own += real_part(part * conjugate(part));
    });
  }
  sums.add(T{own}, held);
  return sqrt(real_part(sums.of(owner))) * (scale < 1 ? Range::kUp : scale > 1 ? Range::kDown : 1);
}

// Where LAPACK's exchanges have brought each row so far. Rows move only at the end.
template <class T> struct Positions {
  __device__ void start(int rows, int padded_rows) {
    const int t = threadIdx.x;
    for (int row = t; row < padded_rows; row += blockDim.x) of_row[row] = row < rows ? row : -1;
    if (t < kPanel) row_at[t] = t, high[t] = low[t] = 0;
  }

  // The best row has the greatest key: the first 52 bits of its size, and then its position
  // reversed.
  __device__ void choose_pivot(int step, int rows, const T* column, T& pivot, int* pivots,
                               PivotCoding coding) {
    constexpr unsigned long kPositions = 4095, kAny = 1UL << 63;
    unsigned long best = 0;
    int best_row = 0;
#pragma unroll 4
    for (int row = threadIdx.x; row < rows; row += blockDim.x) {
      const int position = of_row[row];
      const double size = fmax((double)size_of(column[row]), 0.0);
      const unsigned long key =
          kAny | (pivots ? __double_as_longlong(size) & ~kPositions : 0) | (kPositions - position);
      if (position >= step && key > best) best = key, best_row = row;
    }
    atomicMax(&high[step], (unsigned)(best >> 32));
    __syncthreads();
    if (best >> 32 == high[step]) atomicMax(&low[step], (unsigned)best);
    __syncthreads();
    if (best >> 32 == high[step] && (unsigned)best == low[step]) {
      if (pivots) pivots[step << coding.shift] = coding.first + of_row[best_row] + 1;
      if (pivots && coding.shift) pivots[2 * step + 1] = 0;
      pivot = column[best_row];
      exchange(step, best_row);
    }
    __syncthreads();
  }

  __device__ void exchange(int step, int row) {
    const int other = row_at[step], position = of_row[row];
    of_row[other] = position;
    if (position < kPanel) row_at[position] = other;
    of_row[row] = step;
    row_at[step] = row;
  }

  // A row that has moved started or ends among the first `columns`.
  __device__ void move_rows(T* a, long leading, int columns, T* staged) const {
    const auto each_move = [&](auto body) {
#pragma unroll 4
      for (int i = threadIdx.x; i < 2 * kPanel * columns; i += blockDim.x) {
        const int k = i % kPanel, from = i / kPanel % 2 == 0 ? row_at[k] : k;
        if (k < columns && (i / kPanel % 2 == 0 || of_row[k] >= columns))
          body(a + i / (2 * kPanel) * leading, from, i);
      }
      __syncthreads();
    };
    each_move([&](T* column, int from, int i) { staged[i] = column[from]; });
    each_move([&](T* column, int from, int i) { column[of_row[from]] = staged[i]; });
  }

  short of_row[kTallestHeld<T>], row_at[kPanel];
  unsigned high[kPanel], low[kPanel]; // Of each step's best key.
};

} // namespace

template <class T>
__global__ void __launch_bounds__(kMostThreads)
    held_lu_panel(T* a, long leading, int rows, int columns, int team_bits, int* pivots,
                  PivotCoding coding, int* info) {
  __shared__ T lower[kTallestHeld<T>], upper[kPanel];
  __shared__ Positions<T> positions;
  Held<T> held(rows, team_bits);
  const int t = threadIdx.x, teams = blockDim.x >> team_bits, padded = held.padded_rows();
  positions.start(rows, padded);
  for (int first = 0; first < columns; first += teams) {
    const int column = first + held.team, end = min(first + teams, columns);
    held.load(a + column * leading, column < end);
    __syncthreads();
    for (int step = 0; step < end; ++step) {
      T* const stored = a + step * leading;
      // One team would take long over its column, so it gives that to the whole block.
      if (step >= first) {
        if (column == step) held.each([&](T& x, int row) { lower[row] = x; });
        __syncthreads();
        positions.choose_pivot(step, rows, lower, upper[step], pivots, coding);
        const T pivot = upper[step];
        if (t == 0 && is_zero(pivot) && *info == 0) *info = coding.first + step + 1;
        const Divisor<T> divisor = divisor_of(is_zero(pivot) ? T{1} : pivot);
#pragma unroll 4
        for (int row = t; row < padded; row += blockDim.x) {
          const bool is_below = positions.of_row[row] > step;
          const T x = lower[row], ratio = divisor.divide(x);
          if (row < rows) stored[row] = is_below ? ratio : x;
          lower[row] = is_below ? ratio : T{};
        }
      } else {
#pragma unroll 8
        for (int row = t; row < padded; row += blockDim.x)
          lower[row] = positions.of_row[row] > step ? stored[row] : T{};
      }
      const bool is_later = column > step && column < end;
      if (is_later) held.share(positions.row_at[step], &upper[column]);
      __syncthreads();
      if (is_later) {
        const T factor = upper[column];
        held.each([&](T& x, int row) { x = x - lower[row] * factor; });
      }
      __syncthreads();
    }
  }
  positions.move_rows(a, leading, columns, lower);
}
CUPORT_EACH_NUMBER(held_lu_panel)

template <class T>
__global__ void __launch_bounds__(kMostThreads)
    held_qr_panel(T* a, long leading, int rows, int columns, int team_bits, T* tau) {
  __shared__ T v[kTallestHeld<T>], factors[kPanel], alpha;
  __shared__ TeamSums<T> sums;
  __shared__ int largest[kPanel];
  if (threadIdx.x < kPanel) largest[threadIdx.x] = 0;
  __syncthreads();
  Held<T> held(rows, team_bits);
  const int teams = blockDim.x >> team_bits;
  for (int first = 0; first < columns; first += teams) {
    const int column = first + held.team, end = min(first + teams, columns);
    held.load(a + column * leading, column < end);
    for (int step = 0; step < end; ++step) {
      if (step >= first) {
        if (column == step) held.share(step, &alpha);
        const RealOf<T> rest = norm_below(held, step - first, step, &largest[step], sums);
        if (column == step) {
          const Reflection<T> reflection = reflection_for(alpha, rest);
          held.each([&](T& x, int row) {
            x = row > step ? reflection.divisor.divide(x) : row == step ? reflection.beta : x;
            v[row] = row > step && row < rows ? x : row == step ? T{1} : T{};
          });
          if (held.lane == 0) tau[step] = factors[step] = reflection.tau;
        }
      } else {
        __syncthreads();
#pragma unroll 8
        for (int row = threadIdx.x; row < held.padded_rows(); row += blockDim.x)
          v[row] = row > step && row < rows ? a[step * leading + row] : row == step ? T{1} : T{};
      }
      __syncthreads();
      const bool is_later = column > step && column < end;
      T sum{};
      if (is_later) held.each([&](T& x, int row) { sum = sum + conjugate(v[row]) * x; });
      sums.add(sum, held);
      if (is_later) {
        sum = conjugate(factors[step]) * sums.of(held.team);
        held.each([&](T& x, int row) { x = x - v[row] * sum; });
      }
    }
    held.store(a + column * leading, column < end);
  }
}
CUPORT_EACH_NUMBER(held_qr_panel)

} // namespace cuport::solver
