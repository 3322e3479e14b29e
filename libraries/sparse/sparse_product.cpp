// The product of two sparse matrices: SpGEMM and SpGEMMreuse.
#include "libraries/sparse/arrange.h"

#include <algorithm>
#include <optional>

struct cusparseSpGEMMDescr {
  // A B in plain CSR, without alpha.
  struct Result {
    int rows, count;
    cudaDataType type;
    cuport::libraries::DeviceMemory offsets, columns, values;
  };

  // What SpGEMMreuse needs to compute other values in the same pattern.
  struct Recipe {
    int a_count, b_count, products;
    cuport::libraries::DeviceMemory starts, order, places;
  };

  int64_t products = 0;
  std::optional<Recipe> recipe;
  std::optional<Result> result;
};

namespace cuport::sparse {
namespace {

// Makes every product of two entries, sorts them by their place, and sums each run. The work is
// even whatever the matrices are like, and the sums have a fixed order.
class SparseProduct {
public:
  SparseProduct(Call& call, CUPORT_SPGEMM)
      : call_(call), handle_(given(handle)), a_(given(a).view), b_(given(b).view), c_(given(c)),
        state_(given(state)), alpha_(alpha), beta_(beta) {
    up_to(algorithm, CUSPARSE_SPGEMM_ALG3);
    supports(value_of(op_a) == CUSPARSE_OPERATION_NON_TRANSPOSE &&
                 value_of(op_b) == CUSPARSE_OPERATION_NON_TRANSPOSE,
             "neither operand may be transposed");
    supports(c_.view.format == CUSPARSE_FORMAT_CSR, "the result must be CSR");
    expect(a_.rows == c_.view.rows && a_.columns == b_.rows && b_.columns == c_.view.columns,
           "the sizes of the operands do not fit together");
    with_number(common_type({type, a_.type, b_.type, c_.view.type}), [](auto) {});
    for (const Sparse& each : {a_, b_}) {
      call.needs(each.major.data, each.count);
      call.needs(each.minor.data, each.count);
    }
  }

  void count() {
    a_places_ = places_of(call_, a_);
    b_rows_ = rows_of(call_, b_);
    starts_ = call_.scratch<int>(a_.count + 1L);
    call_.launch_each(count_products, a_.count, a_places_.columns, a_.count, b_rows_.offsets,
                      starts_);
    scan(call_, starts_, a_.count);
    products_ = total_of(call_, starts_, a_.count);
    if (!call_.is_rehearsal()) state_.products = products_;
  }

  // For reuse, it finds only the pattern, and keeps a recipe for the values.
  void compute(bool is_for_reuse) {
    if (!is_for_reuse) check_values();
    count();
    state_.recipe.reset();
    with_number(a_.type, [&]<class T>(T) { state_.result = sum_products<T>(is_for_reuse); });
    c_.view.count = state_.result->count;
  }

  // A rehearsal finds no products, and builds the kernels of all the stages.
  void rehearse_once() {
    if (!handle_.rehearsed_products.insert(a_.type).second) return;
    count();
    foresee(merge_products, count_digits, place_by_digit);
    with_number(a_.type, [&]<class T>(T) {
      sum_products<T>(false);
      copy_values(call_.scratch<T>(1), call_.scratch<T>(1), 0);
    });
  }

  void copy() {
    expect(!state_.recipe, "the descriptor is being used for cusparseSpGEMMreuse");
    const cusparseSpGEMMDescr::Result& from = result();
    c_.view.check_arrays(call_);
    with_number(a_.type,
                [&]<class T>(T) { copy_values(from.values.as<T>(), c_.view.as<T>(), from.count); });
    copy_pattern();
  }

  void copy_pattern() {
    const Sparse& c = c_.view;
    const cusparseSpGEMMDescr::Result& from = result();
    call_.needs(c.major.data, c.count);
    call_.needs(c.minor.data, c.count);
    if (c.major.data) store(call_, from.offsets.as<int>(), nullptr, c.major, c.rows + 1L);
    store(call_, from.columns.as<int>(), nullptr, c.minor, c.count);
  }

  void reuse() {
    const auto& recipe = state_.recipe;
    expect(recipe && recipe->a_count == a_.count && recipe->b_count == b_.count,
           "cusparseSpGEMMreuse_nnz has not been called for these matrices");
    const int sums = result().count;
    check_values();
    c_.view.check_arrays(call_);
    a_places_.columns = a_.format == CUSPARSE_FORMAT_CSR ? plain(call_, a_.minor, a_.count)
                                                         : places_of(call_, a_).columns;
    b_rows_ = rows_of(call_, b_);
    starts_ = recipe->starts.as<int>();
    products_ = recipe->products;
    with_number(a_.type, [&]<class T>(T) {
      T *const values = call_.scratch<T>(products_), *const totals = call_.scratch<T>(sums);
      expand(nullptr, nullptr, values);
      call_.launch_each(sum_runs<T>, products_, nullptr, nullptr, recipe->order.as<int>(), values,
                        recipe->places.as<int>(), products_, nullptr, nullptr, totals);
      copy_values(totals, c_.view.as<T>(), sums);
    });
  }

private:
  void check_values() const {
    call_.needs(a_.values, a_.count);
    call_.needs(b_.values, b_.count);
  }

  const cusparseSpGEMMDescr::Result& result() const {
    const Sparse& c = c_.view;
    const auto& result = state_.result;
    expect(result && result->rows == c.rows && result->count == c.count && result->type == c.type,
           "an earlier stage has not been called for these matrices");
    return *result;
  }

  template <class T> void copy_values(const T* from, T* to, int count) {
    const Scalar<T> alpha = call_.scalar<T>(alpha_), beta = call_.scalar<T>(beta_);
    call_.launch_each(combine<T>, count, from, {1, 0}, to, {1, 0}, count, 1, alpha.value, alpha.at,
                      beta.value, beta.at);
  }

  template <class T> void expand(int* rows, int* columns, T* values) {
    call_.launch_each(expand_products<T>, products_, starts_, a_.count, a_places_.rows,
                      a_places_.columns, a_.as<T>(), b_rows_.offsets, b_rows_.columns,
                      values ? values_in<T>(call_, b_rows_, b_) : nullptr, products_, rows, columns,
                      values);
  }

  // Waits.
  bool can_merge() {
    if (a_.format != CUSPARSE_FORMAT_CSR) return false;
    int* const found = call_.scratch<int>(1);
    call_.clear(found, sizeof(int));
    call_.launch_each(find_unmergeable, std::max(a_.count, b_.count), a_places_.rows, a_.count,
                      b_rows_.offsets, b_.rows, b_rows_.columns, b_.count, found);
    return call_.download(found, 1)[0] == 0;
  }

  // One launch, where a sort takes some forty.
  SortedPlaces merged(Places places) {
    int *const columns = call_.scratch<int>(products_), *const order =
                                                            call_.scratch<int>(products_);
    if (products_ != 0)
      call_.launch_each(merge_products, products_, starts_, rows_of(call_, a_).offsets, places.rows,
                        places.columns, products_, columns, order);
    return {{places.rows, columns}, order};
  }

  DeviceMemory kept(const int* array, long count) {
    DeviceMemory memory(count * sizeof(int));
    call_.copy(memory.as<int>(), array, memory.bytes());
    return memory;
  }

  template <class T> cusparseSpGEMMDescr::Result sum_products(bool is_for_reuse) {
    const int products = products_;
    const bool merges = can_merge();
    int* const rows = call_.scratch<int>(products);
    int* const columns = call_.scratch<int>(products + 1L);
    T* const values = is_for_reuse ? nullptr : call_.scratch<T>(products);
    expand(rows, columns, values);
    const SortedPlaces sorted =
        merges ? merged({rows, columns})
               : sort_places(call_, {rows, columns}, products, a_.rows, b_.columns);

    // The unsorted columns are done with, so their memory serves again.
    int* const places = columns;
    call_.launch_each(mark_runs, products, sorted.rows, sorted.columns, products, places);
    scan(call_, places, products);
    const int sums = total_of(call_, places, products);
    cusparseSpGEMMDescr::Result result = {a_.rows,
                                          sums,
                                          a_.type,
                                          DeviceMemory((a_.rows + 1L) * sizeof(int)),
                                          DeviceMemory((sums + 1L) * sizeof(int)),
                                          DeviceMemory(is_for_reuse ? 0 : (sums + 1L) * sizeof(T))};
    int* const sum_rows = merges ? call_.scratch<int>(sums) : rows;
    call_.launch_each(sum_runs<T>, products, sorted.rows, sorted.columns, sorted.order, values,
                      places, products, sum_rows, result.columns.as<int>(), result.values.as<T>());
    call_.launch_each(compress_lines, a_.rows + 1L, sum_rows, {}, sums, result.offsets.as<int>(),
                      {}, a_.rows);
    if (is_for_reuse)
      state_.recipe = {a_.count,
                       b_.count,
                       products,
                       kept(starts_, a_.count + 1L),
                       kept(sorted.order, products),
                       kept(places, products + 1L)};
    return result;
  }

  Call& call_;
  cusparseContext& handle_;
  const Sparse a_, b_;
  cusparseSpMatDescr& c_;
  cusparseSpGEMMDescr& state_;
  const void *alpha_, *beta_;
  Places a_places_{};
  Rows b_rows_{};
  int* starts_ = nullptr;
  int products_ = 0;
};

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

#define SPARSE_PRODUCT                                                                             \
  SparseProduct(call, handle, op_a, op_b, alpha, a, b, beta, c, type, algorithm, state)

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* state) {
  return create(__func__, state);
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state) { return destroy(state); }

cusparseStatus_t cusparseSpGEMM_workEstimation(CUPORT_SPGEMM, size_t* bytes, void* buffer) {
  if (!buffer)
    return rehearse(__func__, handle, bytes, [&](Call& call) { SPARSE_PRODUCT.rehearse_once(); });
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.count(); });
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t state, int64_t* products) {
  return checked(__func__, [&] { output(products) = given(state).products; });
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(CUPORT_SPGEMM, float /*fraction*/, size_t* bytes,
                                               void* buffer, size_t* compute_bytes) {
  return rehearse(__func__, handle, buffer ? compute_bytes : bytes,
                  [&](Call& call) { SPARSE_PRODUCT; });
}

cusparseStatus_t cusparseSpGEMM_compute(CUPORT_SPGEMM, size_t* bytes, void* buffer) {
  if (!buffer) return rehearse(__func__, handle, bytes, [&](Call& call) { SPARSE_PRODUCT; });
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.compute(false); });
}

cusparseStatus_t cusparseSpGEMM_copy(CUPORT_SPGEMM) {
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.copy(); });
}

#define PATTERN_PRODUCT                                                                            \
  SparseProduct(call, handle, op_a, op_b, nullptr, a, b, nullptr, c, given(a).view.type,           \
                algorithm, state)

cusparseStatus_t cusparseSpGEMMreuse_workEstimation(CUPORT_SPGEMM_PATTERN, size_t* bytes,
                                                    void* buffer) {
  if (!buffer)
    return rehearse(__func__, handle, bytes, [&](Call& call) { PATTERN_PRODUCT.rehearse_once(); });
  return run(__func__, handle, [&](Call& call) { PATTERN_PRODUCT.count(); });
}

cusparseStatus_t cusparseSpGEMMreuse_nnz(CUPORT_SPGEMM_PATTERN, size_t* bytes2, void* buffer2,
                                         size_t* bytes3, void* /*buffer3*/, size_t* bytes4,
                                         void* /*buffer4*/) {
  if (buffer2) return run(__func__, handle, [&](Call& call) { PATTERN_PRODUCT.compute(true); });
  return rehearse(__func__, handle, bytes2, [&](Call& call) {
    PATTERN_PRODUCT;
    expect(bytes3 && bytes4, "the pointer for a result is null");
    *bytes3 = *bytes4 = kBufferBytes;
  });
}

cusparseStatus_t cusparseSpGEMMreuse_copy(CUPORT_SPGEMM_PATTERN, size_t* bytes, void* buffer) {
  if (!buffer) return rehearse(__func__, handle, bytes, [&](Call& call) { PATTERN_PRODUCT; });
  return run(__func__, handle, [&](Call& call) { PATTERN_PRODUCT.copy_pattern(); });
}

cusparseStatus_t cusparseSpGEMMreuse_compute(CUPORT_SPGEMM) {
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.reuse(); });
}
