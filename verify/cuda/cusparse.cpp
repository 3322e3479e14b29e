// cuSPARSE's routines, recorded and passed on as cublas.cpp does cuBLAS's. A call that its row
// cannot describe is only passed on, and its kernels are then seen as ones that the port lacks.
#include "libraries/recorded_sparse.h"
#include "support/forward.h"
#include "support/never_destroyed.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

#include <map>
#include <mutex>
#include <set>

#define REAL(function) CUPORT_IMPORT(cuport::cuda::real_routine, function)

namespace cuport::cuda {
namespace {

// What descriptors cannot be asked.
struct DescriptorNotes {
  static DescriptorNotes& all() { return support::never_destroyed<DescriptorNotes>(); }

  std::mutex mutex;
  std::map<const void*, std::pair<std::int64_t, std::int64_t>> batch_strides;
  std::set<const void*> changed_states; // They hold values that no operand has.
};

cusparseStatus_t note_strides(cusparseStatus_t status, const void* matrix, std::int64_t major,
                              std::int64_t entries) {
  const std::lock_guard lock(DescriptorNotes::all().mutex);
  if (status == CUSPARSE_STATUS_SUCCESS)
    DescriptorNotes::all().batch_strides[matrix] = {major, entries};
  return status;
}

void note_state(const void* state, bool is_changed) {
  const std::lock_guard lock(DescriptorNotes::all().mutex);
  DescriptorNotes::all().changed_states.erase(state);
  if (is_changed) DescriptorNotes::all().changed_states.insert(state);
}

// Each is false if the descriptor does not tell.
bool describe(cusparseConstDnVecDescr_t from, libraries::FlatVector& to) {
  return !REAL(cusparseConstDnVecGet)(from, &to.x_size, const_cast<const void**>(&to.x),
                                      &to.x_type);
}

bool describe(cusparseConstSpVecDescr_t from, libraries::FlatSparseVector& to) {
  return !REAL(cusparseConstSpVecGet)(
      from, &to.x_size, &to.x_count, reinterpret_cast<const void**>(&to.x_indices),
      const_cast<const void**>(&to.x), &to.x_index_type, &to.x_base, &to.x_type);
}

bool describe(cusparseConstDnMatDescr_t from, libraries::FlatDense& to) {
  return !REAL(cusparseConstDnMatGet)(from, &to.x_rows, &to.x_columns, &to.x_leading,
                                      const_cast<const void**>(&to.x), &to.x_type, &to.x_order) &&
         !REAL(cusparseDnMatGetStridedBatch)(from, &to.x_batches, &to.x_stride);
}

bool describe(cusparseConstSpMatDescr_t from, libraries::FlatSparse& to) {
  const auto get_attribute = REAL(cusparseSpMatGetAttribute);
  if (REAL(cusparseSpMatGetFormat)(from, &to.x_format) ||
      REAL(cusparseSpMatGetStridedBatch)(from, &to.x_batches) ||
      get_attribute(from, CUSPARSE_SPMAT_FILL_MODE, &to.x_fill, sizeof to.x_fill) ||
      get_attribute(from, CUSPARSE_SPMAT_DIAG_TYPE, &to.x_diagonal, sizeof to.x_diagonal))
    return false;
  if (to.x_batches > 1) {
    const std::lock_guard lock(DescriptorNotes::all().mutex);
    std::tie(to.x_major_stride, to.x_stride) = DescriptorNotes::all().batch_strides[from];
  }
  const void *major = nullptr, *minor = nullptr, *values = nullptr;
  cusparseStatus_t status = CUSPARSE_STATUS_NOT_SUPPORTED;
  if (to.x_format == CUSPARSE_FORMAT_COO) {
    status = REAL(cusparseConstCooGet)(from, &to.x_rows, &to.x_columns, &to.x_count, &major, &minor,
                                       &values, &to.x_major_type, &to.x_base, &to.x_type);
  } else if (to.x_format == CUSPARSE_FORMAT_CSR || to.x_format == CUSPARSE_FORMAT_CSC) {
    const auto get =
        to.x_format == CUSPARSE_FORMAT_CSR ? REAL(cusparseConstCsrGet) : REAL(cusparseConstCscGet);
    status = get(from, &to.x_rows, &to.x_columns, &to.x_count, &major, &minor, &values,
                 &to.x_major_type, &to.x_minor_type, &to.x_base, &to.x_type);
  }
  to.x_major = static_cast<int*>(const_cast<void*>(major));
  to.x_minor = static_cast<int*>(const_cast<void*>(minor));
  to.x = const_cast<void*>(values);
  return status == CUSPARSE_STATUS_SUCCESS;
}

// A call's parameters as the operands of its row.
struct SpelledCall {
  template <class T> void add(T value) {
    using libraries::IsOneOf;
    if constexpr (libraries::SparseState<T>) {
      const std::lock_guard lock(DescriptorNotes::all().mutex);
      is_whole &= !DescriptorNotes::all().changed_states.contains(value);
    } else if constexpr (IsOneOf<T, cusparseSpMatDescr_t, cusparseConstSpMatDescr_t>) {
      add_descriptor<libraries::FlatSparse>(value);
    } else if constexpr (IsOneOf<T, cusparseDnMatDescr_t, cusparseConstDnMatDescr_t>) {
      add_descriptor<libraries::FlatDense>(value);
    } else if constexpr (IsOneOf<T, cusparseSpVecDescr_t, cusparseConstSpVecDescr_t>) {
      add_descriptor<libraries::FlatSparseVector>(value);
    } else if constexpr (IsOneOf<T, cusparseDnVecDescr_t, cusparseConstDnVecDescr_t>) {
      add_descriptor<libraries::FlatVector>(value);
    } else if constexpr (IsOneOf<T, cusparseMatDescr_t>) {
      is_whole &= value != nullptr;
      add(is_whole ? REAL(cusparseGetMatIndexBase)(value) : cusparseIndexBase_t{});
    } else {
      // NOLINTNEXTLINE(bugprone-sizeof-expression)
      std::memcpy(&words.emplace_back(), static_cast<const void*>(&value), sizeof(T));
    }
  }

  template <class Flat> void add_descriptor(auto descriptor) {
    Flat flat;
    is_whole &= descriptor && describe(descriptor, flat);
    flat.each([&](auto field) { add(field); });
  }

  std::vector<std::uint64_t> words;
  bool is_whole = true;
};

template <class... Parameters>
cusparseStatus_t watch_sparse(const char* symbol,
                              cusparseStatus_t (*real)(cusparseHandle_t, Parameters...),
                              cusparseHandle_t handle, Parameters... parameters) {
  const libraries::Routine& routine = *libraries::find_routine(symbol);
  SpelledCall spelled;
  (spelled.add(parameters), ...);
  if (const int buffer = routine.index_of("buffer"); buffer >= 0) spelled.words[buffer] = 0;
  std::vector<const void*> arguments;
  for (const std::uint64_t& word : spelled.words) arguments.push_back(&word);
  const auto state = [&]() -> std::optional<recording::BlasState> {
    cusparsePointerMode_t mode = {};
    if (REAL(cusparseGetPointerMode)(handle, &mode)) return std::nullopt;
    return {{mode == CUSPARSE_POINTER_MODE_DEVICE}};
  };
  const auto call = [&] { return real(handle, parameters...); };
  return spelled.is_whole
             ? static_cast<cusparseStatus_t>(watch_routine(routine, arguments.data(), state, call))
             : call();
}

// The last parameter is a buffer, without which a stage only tells sizes.
template <class... Parameters>
cusparseStatus_t pass_stage(const char* name, cusparseStatus_t (*real)(Parameters...),
                            Parameters... parameters) {
  const auto call = [&] { return real(parameters...); };
  const void* const buffer = std::get<sizeof...(Parameters) - 1>(std::tuple(parameters...));
  return buffer ? static_cast<cusparseStatus_t>(watch_stage(name, call)) : call();
}

} // namespace
} // namespace cuport::cuda

#define RECORD(unused, name, count, ...)                                                           \
  CUPORT_FORWARD(name, decltype(name), count, [](auto... all) {                                    \
    return cuport::cuda::watch_sparse(#name "_flat", REAL(name), all...);                          \
  })
CUPORT_SPARSE_CALLS(RECORD, , CUPORT_PARAMETER)

#define STAGE(name, count)                                                                         \
  CUPORT_FORWARD(name, decltype(name), count,                                                      \
                 [](auto... all) { return cuport::cuda::pass_stage(#name, REAL(name), all...); })
STAGE(cusparseSpMV_preprocess, 10)
STAGE(cusparseSpMM_preprocess, 11)
STAGE(cusparseSDDMM_preprocess, 11)
STAGE(cusparseSpGEMM_workEstimation, 13)
STAGE(cusparseSpGEMM_compute, 13)
STAGE(cusparseSpGEMMreuse_workEstimation, 10)
STAGE(cusparseSpGEMMreuse_nnz, 14)
STAGE(cusparseSpGEMMreuse_copy, 10)
STAGE(cusparseSpSV_analysis, 10)
STAGE(cusparseSpSM_analysis, 11)
STAGE(cusparseDenseToSparse_analysis, 5)

#define FACTOR_STAGES(P, T)                                                                        \
  STAGE(cusparse##P##csrilu02_analysis, 10)                                                        \
  STAGE(cusparse##P##csric02_analysis, 10)                                                         \
  cusparseStatus_t cusparse##P##csrilu02_numericBoost(                                             \
      cusparseHandle_t handle, csrilu02Info_t state, int is_on, double* least, T* boost) {         \
    cuport::cuda::note_state(state, is_on != 0);                                                   \
    return REAL(cusparse##P##csrilu02_numericBoost)(handle, state, is_on, least, boost);           \
  }
FACTOR_STAGES(S, float)
FACTOR_STAGES(D, double)
FACTOR_STAGES(C, cuComplex)
FACTOR_STAGES(Z, cuDoubleComplex)

// A new state may get the address of an old one.
#define FORGET(name, State)                                                                        \
  cusparseStatus_t name(State state) {                                                             \
    cuport::cuda::note_state(state, false);                                                        \
    return REAL(name)(state);                                                                      \
  }
#define UPDATES(name)                                                                              \
  FORGET(name##_destroyDescr, name##Descr_t)                                                       \
  cusparseStatus_t name##_updateMatrix(cusparseHandle_t handle, name##Descr_t state, void* values, \
                                       name##Update_t part) {                                      \
    cuport::cuda::note_state(state, true);                                                         \
    return REAL(name##_updateMatrix)(handle, state, values, part);                                 \
  }
FORGET(cusparseDestroyCsrilu02Info, csrilu02Info_t)
UPDATES(cusparseSpSV)
UPDATES(cusparseSpSM)

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t a, int batches,
                                            int64_t offsets_stride, int64_t entries_stride) {
  return cuport::cuda::note_strides(
      REAL(cusparseCsrSetStridedBatch)(a, batches, offsets_stride, entries_stride), a,
      offsets_stride, entries_stride);
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t a, int batches, int64_t stride) {
  return cuport::cuda::note_strides(REAL(cusparseCooSetStridedBatch)(a, batches, stride), a, stride,
                                    stride);
}

#undef REAL
