#include "verify/replay/worker/sparse.h"

#include "libraries/recorded_calls.h"
#include "libraries/recorded_sparse.h"

#include <map>
#include <memory>

namespace cuport::replay {
namespace {

using libraries::IsOneOf;

void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw status;
}

// Makes a routine's parameters from the operands of its row, and owns the descriptors.
class SparseParameters {
public:
  explicit SparseParameters(libraries::Arguments arguments) : next_(arguments) {}

  template <class T> T read() {
    if constexpr (libraries::SparseState<T>) {
      return new_state(T{});
    } else if constexpr (IsOneOf<T, cusparseSpMatDescr_t, cusparseConstSpMatDescr_t>) {
      return make(read_fields<libraries::FlatSparse>());
    } else if constexpr (IsOneOf<T, cusparseDnMatDescr_t, cusparseConstDnMatDescr_t>) {
      return make(read_fields<libraries::FlatDense>());
    } else if constexpr (IsOneOf<T, cusparseSpVecDescr_t, cusparseConstSpVecDescr_t>) {
      return make(read_fields<libraries::FlatSparseVector>());
    } else if constexpr (IsOneOf<T, cusparseDnVecDescr_t, cusparseConstDnVecDescr_t>) {
      return make(read_fields<libraries::FlatVector>());
    } else if constexpr (IsOneOf<T, cusparseMatDescr_t>) {
      const auto made = create(cusparseCreateMatDescr, cusparseDestroyMatDescr);
      require(cusparseSetMatIndexBase(made, read<cusparseIndexBase_t>()));
      return made;
    } else {
      return libraries::value_at<T>(*next_++);
    }
  }

  cusparseSpMatDescr_t make(const libraries::FlatSparse& the) {
    const bool is_coo = the.x_format == CUSPARSE_FORMAT_COO;
    const auto made =
        is_coo ? create(cusparseCreateCoo, cusparseDestroySpMat, the.x_rows, the.x_columns,
                        the.x_count, the.x_major, the.x_minor, the.x, the.x_major_type, the.x_base,
                        the.x_type)
               : create(the.x_format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc,
                        cusparseDestroySpMat, the.x_rows, the.x_columns, the.x_count, the.x_major,
                        the.x_minor, the.x, the.x_major_type, the.x_minor_type, the.x_base,
                        the.x_type);
    int fill = the.x_fill, diagonal = the.x_diagonal;
    require(cusparseSpMatSetAttribute(made, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    require(cusparseSpMatSetAttribute(made, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    if (the.x_batches > 1)
      require(is_coo ? cusparseCooSetStridedBatch(made, the.x_batches, the.x_stride)
                     : cusparseCsrSetStridedBatch(made, the.x_batches, the.x_major_stride,
                                                  the.x_stride));
    return made;
  }
  cusparseDnMatDescr_t make(const libraries::FlatDense& the) {
    const auto made = create(cusparseCreateDnMat, cusparseDestroyDnMat, the.x_rows, the.x_columns,
                             the.x_leading, the.x, the.x_type, the.x_order);
    if (the.x_batches > 1) require(cusparseDnMatSetStridedBatch(made, the.x_batches, the.x_stride));
    return made;
  }
  cusparseSpVecDescr_t make(const libraries::FlatSparseVector& the) {
    return create(cusparseCreateSpVec, cusparseDestroySpVec, the.x_size, the.x_count,
                  const_cast<int*>(the.x_indices), the.x, the.x_index_type, the.x_base, the.x_type);
  }
  cusparseDnVecDescr_t make(const libraries::FlatVector& the) {
    return create(cusparseCreateDnVec, cusparseDestroyDnVec, the.x_size, the.x, the.x_type);
  }

private:
  template <class Flat> Flat read_fields() {
    Flat flat;
    flat.each([&]<class T>(T& field) { field = read<T>(); });
    return flat;
  }

  template <class Made, class... Parameters>
  Made* create(cusparseStatus_t (*maker)(Made**, Parameters...), auto destroyer,
               std::type_identity_t<Parameters>... values) {
    Made* made = nullptr;
    require(maker(&made, values...));
    owners_.emplace_back(made, destroyer);
    return made;
  }

  cusparseSpSVDescr_t new_state(cusparseSpSVDescr_t) {
    return create(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
  }
  cusparseSpSMDescr_t new_state(cusparseSpSMDescr_t) {
    return create(cusparseSpSM_createDescr, cusparseSpSM_destroyDescr);
  }
  cusparseSpGEMMDescr_t new_state(cusparseSpGEMMDescr_t) {
    return create(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
  }
  csrilu02Info_t new_state(csrilu02Info_t) {
    return create(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
  }
  csric02Info_t new_state(csric02Info_t) {
    return create(cusparseCreateCsric02Info, cusparseDestroyCsric02Info);
  }

  libraries::Arguments next_;
  std::vector<std::shared_ptr<void>> owners_;
};

// cuport's stages use no buffer, but some take a null one for a question about its size.
std::size_t any_size = 0;
void* const any_buffer = &any_size;

std::int64_t count_of(cusparseConstSpMatDescr_t matrix) {
  std::int64_t rows = 0, columns = 0, count = 0;
  require(cusparseSpMatGetSize(matrix, &rows, &columns, &count));
  return count;
}

void prepare_sparse_product(bool reuses, CUPORT_SPGEMM) {
  const std::int64_t room = count_of(c);
  require(reuses ? cusparseSpGEMMreuse_nnz(handle, op_a, op_b, a, b, c, algorithm, state, &any_size,
                                           any_buffer, &any_size, any_buffer, &any_size, any_buffer)
                 : cusparseSpGEMM_compute(handle, op_a, op_b, alpha, a, b, beta, c, type, algorithm,
                                          state, &any_size, any_buffer));
  if (count_of(c) > room) require(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
}

// Runs what must come before a routine, with that routine's parameters.
template <auto* kRoutine> struct Preparation {
  static void run(auto... /*parameters*/) {}
};
#define PREPARE(routine, ...)                                                                      \
  template <> struct Preparation<routine> {                                                        \
    static void run(auto... all) { __VA_ARGS__; }                                                  \
  };
#define PREPARE_FACTORS(P)                                                                         \
  PREPARE(cusparse##P##csrilu02, require(cusparse##P##csrilu02_analysis(all...)))                  \
  PREPARE(cusparse##P##csric02, require(cusparse##P##csric02_analysis(all...)))
PREPARE(cusparseSpGEMM_copy, prepare_sparse_product(false, all...))
PREPARE(cusparseSpGEMMreuse_compute, prepare_sparse_product(true, all...))
PREPARE(cusparseSpSV_solve, require(cusparseSpSV_analysis(all..., any_buffer)))
PREPARE(cusparseSpSM_solve, require(cusparseSpSM_analysis(all..., any_buffer)))
PREPARE_FACTORS(S)
PREPARE_FACTORS(D)
PREPARE_FACTORS(C)
PREPARE_FACTORS(Z)

template <auto* kRoutine> void replay_call(cusparseHandle_t handle, SparseParameters& reader) {
  [&]<class... Parameters>(cusparseStatus_t (*)(cusparseHandle_t, Parameters...)) {
    const std::tuple<cusparseHandle_t, Parameters...> all{handle, reader.read<Parameters>()...};
    std::apply(
        [](auto... each) {
          Preparation<kRoutine>::run(each...);
          require(kRoutine(each...));
        },
        all);
  }(kRoutine);
}

// A row of CUPORT_SPARSE_ROUTINES.
void replay_product(cusparseHandle_t handle, const libraries::Routine& routine,
                    libraries::Arguments arguments) {
  libraries::FlatProduct the;
  const std::vector<void*> fields = the.addresses();
  for (std::size_t i = 0; i < fields.size(); ++i)
    std::memcpy(fields[i], arguments[i], routine.operands[i].size);
  SparseParameters made(nullptr);
  void *const in = const_cast<void*>(the.first), *const out = const_cast<void*>(the.second);
  const auto sparse = made.make(libraries::FlatSparse{the.format,
                                                      the.rows,
                                                      the.columns,
                                                      the.count,
                                                      the.major_type,
                                                      the.minor_type,
                                                      the.base,
                                                      {},
                                                      {},
                                                      1,
                                                      0,
                                                      0,
                                                      const_cast<int*>(the.major),
                                                      const_cast<int*>(the.minor),
                                                      the.type,
                                                      const_cast<void*>(the.values)});
  if (routine.name == "cusparseSpMV") {
    return require(cusparseSpMV(handle, the.op_a, the.alpha, sparse,
                                made.make(libraries::FlatVector{the.first_rows, the.type, in}),
                                the.beta,
                                made.make(libraries::FlatVector{the.second_rows, the.type, out}),
                                the.type, static_cast<cusparseSpMVAlg_t>(the.algorithm), nullptr));
  }
  const auto first = made.make(libraries::FlatDense{
      the.first_rows, the.first_columns, the.first_leading, the.first_order, 1, 0, the.type, in});
  const auto second =
      made.make(libraries::FlatDense{the.second_rows, the.second_columns, the.second_leading,
                                     the.second_order, 1, 0, the.type, out});
  require(routine.name == "cusparseSpMM"
              ? cusparseSpMM(handle, the.op_a, the.op_b, the.alpha, sparse, first, the.beta, second,
                             the.type, static_cast<cusparseSpMMAlg_t>(the.algorithm), nullptr)
              : cusparseSDDMM(handle, the.op_a, the.op_b, the.alpha, first, second, the.beta,
                              sparse, the.type, static_cast<cusparseSDDMMAlg_t>(the.algorithm),
                              nullptr));
}

} // namespace

int call_sparse(const libraries::Routine& routine, libraries::Arguments arguments,
                bool scalars_on_device) try {
#define CALLER(unused, name, ...) {#name "_flat", replay_call<name>},
  static const std::map<std::string_view, void (*)(cusparseHandle_t, SparseParameters&)> callers = {
      CUPORT_SPARSE_CALLS(CALLER, , CUPORT_PARAMETER)};
#undef CALLER
  static cusparseHandle_t handle = nullptr;
  if (handle == nullptr) require(cusparseCreate(&handle));
  require(cusparseSetPointerMode(handle, scalars_on_device ? CUSPARSE_POINTER_MODE_DEVICE
                                                           : CUSPARSE_POINTER_MODE_HOST));
  SparseParameters reader(arguments);
  if (const auto found = callers.find(routine.symbol); found != callers.end())
    found->second(handle, reader);
  else
    replay_product(handle, routine, arguments);
  return CUSPARSE_STATUS_SUCCESS;
} catch (const cusparseStatus_t& status) {
  return status;
}

} // namespace cuport::replay
