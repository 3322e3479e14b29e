// cuBLAS's arguments as CLBlast takes them.
//
//   CUPORT_CLBLAST(T, axpy)(call, n, alpha, as_vector(x), as_vector(y));
//
// calls CLBlastSaxpy or CLBlastDaxpy with each tuple spread out, adds the queue, and throws if it
// fails. CLBlast takes only positive increments, so other vectors go through a copy.
#pragma once

#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/clblast.h"

#include <climits>
#include <tuple>

namespace cuport::blas {

constexpr CLBlastLayout kColumns = CLBlastLayoutColMajor;

inline CLBlastTranspose transpose_of(bool transposed) {
  return transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}
inline CLBlastTriangle triangle_of(cublasFillMode_t fill) {
  return is_upper(fill) ? CLBlastTriangleUpper : CLBlastTriangleLower;
}
inline CLBlastDiagonal diagonal_of(cublasDiagType_t diag) {
  return is_unit(diag) ? CLBlastDiagonalUnit : CLBlastDiagonalNonUnit;
}
inline CLBlastSide side_of(cublasSideMode_t side) {
  return is_left(side) ? CLBlastSideLeft : CLBlastSideRight;
}

// CLBlast's kernels index with int.
inline void expect_indexable(Index last) {
  if (last > INT_MAX)
    throw runtime::Error(cudaErrorNotSupported,
                         "CLBlast cannot reach past the first 2^31 elements of an allocation");
}

inline auto as_vector(const View& x) {
  expect_indexable(x.offset + (x.rows - 1) * x.row_step);
  return std::tuple(x.memory, x.offset, x.row_step);
}
inline auto as_matrix(const View& a) {
  expect_indexable(a.offset + a.rows + (a.columns - 1) * a.column_step +
                   (a.batch - 1) * a.batch_step);
  return std::tuple(a.memory, a.offset, a.column_step);
}
inline auto as_packed(const View& a) {
  expect_indexable(a.offset + a.rows * (a.rows + Index{1}));
  return std::tuple(a.memory, a.offset);
}

// A copy at the start of a buffer of its own, with no gaps.
template <class T> View compact(Call& call, const View& given) {
  const View copy = call.temporary<T>(given.rows, given.columns);
  assign<T>(call.queue(), given, copy);
  return copy;
}

// The vector itself if its increment is positive, and else a copy.
template <class T> View forward(Call& call, const View& x) {
  return x.row_step > 0 ? x : compact<T>(call, x);
}

// Undoes forward(), for a vector that was written.
template <class T> void put_back(Call& call, const View& worked, const View& x) {
  if (worked.memory != x.memory) assign<T>(call.queue(), worked, x);
}

template <class T> auto spread(const T& argument) { return std::tuple(argument); }
template <class... T> auto spread(const std::tuple<T...>& arguments) { return arguments; }

// CLBlast keeps a device's programs, and with them its context, until it is told otherwise.
struct ClblastPrograms {
  ~ClblastPrograms() { clear_clblast_cache(); }
};

template <class Function> struct CallThroughClblast {
  ClblastRoutine<Function> routine;

  template <class... Arguments> void operator()(Call& call, const Arguments&... arguments) {
    call.queue().work().state<ClblastPrograms>();
    std::apply([&](const auto&... each) { routine(call.queue(), each...); },
               std::tuple_cat(spread(arguments)...));
  }
};

} // namespace cuport::blas

#define CUPORT_CLBLAST(T, name)                                                                    \
  ([]() -> auto& {                                                                                 \
    constexpr bool kSingle = std::is_same_v<T, float>;                                             \
    using Function =                                                                               \
        std::conditional_t<kSingle, decltype(CLBlastS##name), decltype(CLBlastD##name)>;           \
    static CallThroughClblast<Function> found = {                                                  \
        ClblastRoutine<Function>(kSingle ? "CLBlastS" #name : "CLBlastD" #name)};                  \
    return found;                                                                                  \
  }())
