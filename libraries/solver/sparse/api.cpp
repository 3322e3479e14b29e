// The entry points of cusolverSp. Each checks all its arguments before it changes anything.
#include "libraries/routines.h"
#include "libraries/solver/entry.h"
#include "libraries/solver/sparse/system.h"

#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <algorithm>

struct cusolverSpContext : cuport::solver::SparseSession {};

#define DEFINE_INFO(name, method, place)                                                           \
  struct name : cuport::solver::System {                                                           \
    name() : System(cuport::solver::Method::method, cuport::solver::Place::place) {}               \
  };
DEFINE_INFO(csrluInfoHost, Lu, Host)
DEFINE_INFO(csrqrInfoHost, Qr, Host)
DEFINE_INFO(csrqrInfo, Qr, Device)
DEFINE_INFO(csrcholInfoHost, Cholesky, Host)
DEFINE_INFO(csrcholInfo, Cholesky, Device)

namespace cuport::solver {
namespace {

// The library allocates all that it needs. A program must still be able to allocate a buffer.
constexpr std::size_t kBufferBytes = 16;

int base_of(cusparseMatDescr_t descriptor) {
  expect(descriptor != nullptr, "a descriptor is null");
  if (cusparseGetMatType(descriptor) != CUSPARSE_MATRIX_TYPE_GENERAL)
    throw Refusal{CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED};
  return cusparseGetMatIndexBase(descriptor) == CUSPARSE_INDEX_BASE_ONE;
}

// A matrix as a caller gives it.
struct Csr {
  int check() const {
    expect(rows > 0 && columns > 0 && count > 0, "a size is not positive");
    expect(offsets && indices, "an array is null");
    return base_of(descriptor);
  }

  Pattern pattern() const {
    const int base = check();
    return {rows, columns, {offsets, rows + 1UL}, {indices, indices + count}, base};
  }

  Pattern pattern(Work& work, Place place) const {
    if (place == Place::Host) return pattern();
    const int base = check();
    return {rows, columns, work.download(offsets, rows + 1L), work.download(indices, count), base};
  }

  System& analysed_in(System* info) const {
    check();
    context_of(info).expect_shape(rows, columns);
    info->expect_count(count);
    return *info;
  }

  int rows, columns, count;
  cusparseMatDescr_t descriptor;
  const int *offsets, *indices;
};

template <class Body>
cusolverStatus_t run(const char* routine, cusolverSpHandle_t handle, const char* label,
                     const Body& body) {
  return checked(routine, [&] {
    SparseWork work(context_of(handle), routine, label);
    body(work);
  });
}

const char* label_of_planning(Place place) {
  return place == Place::Device ? kPlansOnHost : nullptr;
}

// Of a stage that plans unless an earlier one has.
const char* label_of_stage(const System* info, cudaDataType type) {
  return info && !info->is_prepared(type) ? label_of_planning(info->place()) : nullptr;
}

Indices ordering(const Pattern& a, int reorder) {
  if (reorder == 0) return {};
  return reorder == 1 ? reverse_cuthill_mckee(a) : minimum_degree(a);
}

void write_ordering(const Csr& a, int reorder, int* order) {
  output(order);
  std::ranges::copy(ordering(a.pattern(), reorder), order);
}

void write_pattern(const Pattern& pattern, int base, int* offsets, int* columns) {
  const auto with_base = [&](int index) { return index + base; };
  std::ranges::transform(pattern.offsets, offsets, with_base);
  std::ranges::transform(pattern.indices, columns, with_base);
}

bool has_symmetric_pattern(const Csr& a, const int* ends) {
  const int base = a.check();
  expect(ends != nullptr, "an array is null");
  Indices offsets = {base}, columns;
  for (int i = 0; i < a.rows; ++i) {
    expect(base <= a.offsets[i] && a.offsets[i] <= ends[i], "a row ends before it starts");
    columns.insert(columns.end(), a.indices + a.offsets[i] - base, a.indices + ends[i] - base);
    offsets.push_back(base + counted(columns.size()));
  }
  const Pattern pattern(a.rows, a.rows, offsets, columns, base), other = pattern.transposed();
  return pattern.offsets == other.offsets && pattern.indices == other.indices;
}

void permute(const Csr& a, const int* p, const int* q, int* offsets, int* columns, int* map) {
  const Pattern old = a.pattern();
  expect(p && q && map, "an array is null");
  const Pattern result = old.permuted({p, p + a.rows}, {q, q + a.columns});
  write_pattern(result, base_of(a.descriptor), offsets, columns);
  const Indices old_map(map, map + a.count);
  std::ranges::transform(result.sources, map, [&](Source source) { return old_map[source.entry]; });
}

int solve_at_once(SparseWork& work, System&& system, const Csr& a, cudaDataType type,
                  const void* values, const void* b, double tolerance, int reorder, void* x) {
  one_of(reorder, 4);
  const Pattern pattern = a.pattern(work, system.place());
  const bool is_hermitian = system.method() == Method::Cholesky;
  system.analyse(work, pattern, ordering(is_hermitian ? pattern.hermitian() : pattern, reorder));
  system.load(work, type, values);
  system.factor(work, type);
  system.solve(work, type, b, x);
  return system.zero_pivot(work, type, tolerance);
}

void prepare(SparseWork& work, System& system, cudaDataType type, size_t* internal_bytes,
             size_t* buffer_bytes) {
  output(internal_bytes);
  output(buffer_bytes);
  system.prepare(work, type);
  *internal_bytes = system.bytes();
  *buffer_bytes = kBufferBytes;
}

void factor_square(SparseWork& work, System& system, cudaDataType type, const void* values,
                   double threshold) {
  expect(threshold >= 0 && threshold <= 1, "the threshold for pivots is not between 0 and 1");
  system.load(work, type, values);
  system.factor(work, type, threshold);
}

System& shaped(System* info, int rows, int columns) {
  context_of(info).expect_shape(rows, columns);
  return *info;
}

void factor_and_solve(SparseWork& work, System& system, int count, cudaDataType type, const void* b,
                      void* x) {
  system.expect_count(count);
  system.factor(work, type);
  if (b && x) system.solve(work, type, b, x);
}

template <class T>
void solve_batch(SparseWork& work, const Csr& a, System* info, cudaDataType type, const T* values,
                 const T* b, T* x, int batches) {
  System& system = a.analysed_in(info);
  expect(batches > 0, "a size is not positive");
  expect(b && x, "an array is null");
  for (long i = 0; i < batches; ++i) {
    system.load(work, type, values + i * a.count);
    factor_and_solve(work, system, a.count, type, b + i * a.rows, x + i * a.columns);
  }
}

struct FactorArrays {
  cusparseMatDescr_t descriptor;
  void* values;
  int *offsets, *columns;
};

void extract(System& system, cudaDataType type, int* p, int* q, FactorArrays l, FactorArrays u) {
  system.expect_factored(type);
  const HostLu& lu = system.lu();
  const std::pair<const Pattern&, FactorArrays> parts[] = {{lu.lower, l}, {lu.upper, u}};
  for (const auto& [pattern, to] : parts) {
    base_of(to.descriptor);
    expect(p && q && to.offsets && (pattern.count() == 0 || (to.values && to.columns)),
           "an array is null");
  }
  std::ranges::copy(lu.order, p);
  std::ranges::copy(identity(lu.upper.rows), q);
  with_number(type, [&]<class T>(T) {
    for (const auto& [pattern, to] : parts) {
      write_pattern(pattern, base_of(to.descriptor), to.offsets, to.columns);
      for (int k = 0; k < pattern.count(); ++k)
        static_cast<T*>(to.values)[k] = narrowed<T>(lu.values[pattern.sources[k].entry]);
    }
  });
}

std::complex<double> shift_at(const void* value, cudaDataType type) {
  std::complex<double> shift;
  with_number(type, [&]<class T>(T) { shift = widened(value_at<T>(value)); });
  return shift;
}

} // namespace
} // namespace cuport::solver

using namespace cuport::solver;

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t* handle) { return create(__func__, handle); }

cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle) {
  return checked(__func__, [&] { delete &context_of(handle); });
}

cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream) {
  return checked(__func__, [&] {
    expect(cusparseSetStream(context_of(handle).sparse.get(), stream) == CUSPARSE_STATUS_SUCCESS,
           "the stream is not valid");
    handle->session.stream = stream;
  });
}

cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t* stream) {
  return checked(__func__, [&] {
    const cusolverSpContext& context = context_of(handle);
    output(stream) = context.session.stream;
  });
}

// clang-format off
#define BODY(label, ...) { return run(__func__, handle, label, [&]([[maybe_unused]] SparseWork& work) { __VA_ARGS__; }); }
#define SQUARE (Csr{n, n, count, a, offsets, columns})
#define TALL (Csr{m, n, count, a, offsets, columns})

cusolverStatus_t cusolverSpXcsrissymHost(CUPORT_SP_SQUARE, const int* begins, const int* ends,
                                         const int* columns, int* is_symmetric)
    BODY(nullptr, output(is_symmetric) = has_symmetric_pattern({n, n, count, a, begins, columns}, ends))
cusolverStatus_t cusolverSpXcsrsymrcmHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, int* order)
    BODY(nullptr, write_ordering(SQUARE, 1, order))
cusolverStatus_t cusolverSpXcsrsymmdqHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, int* order)
    BODY(nullptr, write_ordering(SQUARE, 2, order))
cusolverStatus_t cusolverSpXcsrsymamdHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, int* order)
    BODY(nullptr, write_ordering(SQUARE, 2, order))
cusolverStatus_t cusolverSpXcsrmetisndHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, const int64_t*, int* order)
    BODY(nullptr, write_ordering(SQUARE, 3, order))
cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(CUPORT_SP_TALL, CUPORT_SP_PATTERN, const int*, const int*, size_t* bytes)
    BODY(nullptr, TALL.check(); output(bytes) = kBufferBytes)
cusolverStatus_t cusolverSpXcsrpermHost(CUPORT_SP_TALL, int* offsets, int* columns, const int* p, const int* q, int* map, void*)
    BODY(nullptr, permute(TALL, p, q, offsets, columns, map))
cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int* l_count, int* u_count, csrluInfoHost_t info)
    BODY(nullptr, const HostLu& lu = context_of(info).lu(); output(u_count);
         output(l_count) = lu.lower.count(); *u_count = lu.upper.count())

#define ANALYSE(Shape)                                                                             \
  BODY(info ? label_of_planning(info->place()) : nullptr, System& system = context_of(info);       \
       system.analyse(work, Shape.pattern(work, system.place())))
#define UNTYPED(Kind, kind, Side, Shape)                                                           \
  cusolverStatus_t cusolverSpCreate##Kind##Info##Side(kind##Info##Side##_t* info) { return create(__func__, info); } \
  cusolverStatus_t cusolverSpDestroy##Kind##Info##Side(kind##Info##Side##_t info) {                \
    delete info;                                                                                   \
    return CUSOLVER_STATUS_SUCCESS;                                                                \
  }                                                                                                \
  cusolverStatus_t cusolverSpX##kind##Analysis##Side(CUPORT_SP_##Shape, CUPORT_SP_PATTERN, kind##Info##Side##_t info) \
      ANALYSE(Shape)
UNTYPED(Csrlu, csrlu, Host, SQUARE)
UNTYPED(Csrchol, csrchol, Host, SQUARE)
UNTYPED(Csrchol, csrchol, , SQUARE)
UNTYPED(Csrqr, csrqr, Host, TALL)
UNTYPED(Csrqr, csrqr, , TALL)
cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(CUPORT_SP_TALL, CUPORT_SP_PATTERN, csrqrInfo_t info) ANALYSE(TALL)

#define STAGE(type, ...) BODY(label_of_stage(info, type), __VA_ARGS__)
#define AT_ONCE(P, T, R, type, name, method, place)                                                \
  cusolverStatus_t cusolverSp##P##name(CUPORT_SP_SYSTEM(T, R))                                     \
      BODY(label_of_planning(Place::place), int& result = output(singularity);                     \
           result = solve_at_once(work, {Method::method, Place::place}, SQUARE, type, values, b, tolerance, reorder, x))
#define ANY_METHOD(P, T, R, type, kind, Side, Shape)                                               \
  cusolverStatus_t cusolverSp##P##kind##BufferInfo##Side(CUPORT_SP_##Shape, const T*, CUPORT_SP_PATTERN, kind##Info##Side##_t info, CUPORT_SP_SIZES) \
      STAGE(type, prepare(work, Shape.analysed_in(info), type, internal_bytes, buffer_bytes))      \
  cusolverStatus_t cusolverSp##P##kind##ZeroPivot##Side(cusolverSpHandle_t handle, kind##Info##Side##_t info, R tolerance, int* position) \
      BODY(nullptr, output(position) = context_of(info).zero_pivot(work, type, tolerance))
#define SQUARE_METHOD(P, T, R, type, kind, Side)                                                   \
  ANY_METHOD(P, T, R, type, kind, Side, SQUARE)                                                    \
  cusolverStatus_t cusolverSp##P##kind##Solve##Side(cusolverSpHandle_t handle, int n, const T* b, T* x, kind##Info##Side##_t info, void*) \
      BODY(nullptr, shaped(info, n, n).solve(work, type, b, x))
#define ON_SIDE(P, T, R, type, Side)                                                               \
  SQUARE_METHOD(P, T, R, type, csrchol, Side)                                                      \
  cusolverStatus_t cusolverSp##P##csrcholFactor##Side(CUPORT_SP_SQUARE, CUPORT_SP_MATRIX(T), csrcholInfo##Side##_t info, void*) \
      STAGE(type, factor_square(work, SQUARE.analysed_in(info), type, values, 1))                  \
  ANY_METHOD(P, T, R, type, csrqr, Side, TALL)                                                     \
  cusolverStatus_t cusolverSp##P##csrqrSetup##Side(CUPORT_SP_TALL, CUPORT_SP_MATRIX(T), T shift, csrqrInfo##Side##_t info) \
      STAGE(type, TALL.analysed_in(info).load(work, type, values, shift_at(&shift, type)))         \
  cusolverStatus_t cusolverSp##P##csrqrFactor##Side(cusolverSpHandle_t handle, int m, int n, int count, T* b, T* x, csrqrInfo##Side##_t info, void*) \
      BODY(nullptr, factor_and_solve(work, shaped(info, m, n), count, type, b, x))                 \
  cusolverStatus_t cusolverSp##P##csrqrSolve##Side(cusolverSpHandle_t handle, int m, int n, T* b, T* x, csrqrInfo##Side##_t info, void*) \
      BODY(nullptr, shaped(info, m, n).solve(work, type, b, x))
#define IN_TYPE(P, T, R, type)                                                                     \
  AT_ONCE(P, T, R, type, csrlsvluHost, Lu, Host)                                                   \
  AT_ONCE(P, T, R, type, csrlsvqrHost, Qr, Host)                                                   \
  AT_ONCE(P, T, R, type, csrlsvqr, Qr, Device)                                                     \
  AT_ONCE(P, T, R, type, csrlsvcholHost, Cholesky, Host)                                           \
  AT_ONCE(P, T, R, type, csrlsvchol, Cholesky, Device)                                             \
  ON_SIDE(P, T, R, type, Host)                                                                     \
  ON_SIDE(P, T, R, type, )                                                                         \
  SQUARE_METHOD(P, T, R, type, csrlu, Host)                                                        \
  cusolverStatus_t cusolverSp##P##csrluFactorHost(CUPORT_SP_SQUARE, CUPORT_SP_MATRIX(T), csrluInfoHost_t info, R threshold, void*) \
      BODY(nullptr, factor_square(work, SQUARE.analysed_in(info), type, values, threshold))        \
  cusolverStatus_t cusolverSp##P##csrluExtractHost(cusolverSpHandle_t handle, int* p, int* q, CUPORT_SP_FACTOR(T, l), CUPORT_SP_FACTOR(T, u), csrluInfoHost_t info, void*) \
      BODY(nullptr, extract(context_of(info), type, p, q, {l, l_values, l_offsets, l_columns}, {u, u_values, u_offsets, u_columns})) \
  cusolverStatus_t cusolverSp##P##csrcholDiag(cusolverSpHandle_t handle, csrcholInfo_t info, R* diagonal) \
      BODY(nullptr, const std::vector<double> pivots = context_of(info).pivots(work, type);        \
           work.copy(&output(diagonal), std::vector<R>(pivots.begin(), pivots.end()).data(), pivots.size() * sizeof(R)); \
           work.wait())                                                                            \
  cusolverStatus_t cusolverSp##P##csrqrBufferInfoBatched(CUPORT_SP_TALL, const T*, CUPORT_SP_PATTERN, int batches, csrqrInfo_t info, CUPORT_SP_SIZES) \
      STAGE(type, expect(batches > 0, "a size is not positive");                                   \
            prepare(work, TALL.analysed_in(info), type, internal_bytes, buffer_bytes))             \
  cusolverStatus_t cusolverSp##P##csrqrsvBatched(CUPORT_SP_TALL, CUPORT_SP_MATRIX(T), const T* b, T* x, int batches, csrqrInfo_t info, void*) \
      STAGE(type, solve_batch(work, TALL, info, type, values, b, x, batches))
CUPORT_SP_EACH_TYPE(IN_TYPE)
    // clang-format on
