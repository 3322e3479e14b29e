#include "libraries/solver/sparse/system.h"

#include <algorithm>

namespace cuport::solver {
namespace {

HostValues fetched(cudaDataType type, const std::vector<Source>& sources, const void* values,
                   std::complex<double> shift = 0) {
  HostValues result(sources.size());
  with_number(type, [&]<class T>(T) {
    std::ranges::transform(sources, result.begin(), [&](Source source) {
      return widened(fetch(source, static_cast<const T*>(values), narrowed<T>(shift)));
    });
  });
  return result;
}

} // namespace

template <class Self, class Body> void System::on_device(Self& self, const Body& body) {
  if (self.lines_) body(*self.lines_);
  if (self.fronts_) body(*self.fronts_);
}

void System::analyse(SparseWork& work, const Pattern& a, const Indices& order) {
  expect(a.rows >= a.columns, "the matrix has more columns than rows");
  stage_ = Stage::Empty;
  rows_ = a.rows;
  columns_ = a.columns;
  count_ = a.count();
  pattern_ = method_ == Method::Cholesky ? a.hermitian() : a;
  if (!order.empty()) pattern_ = pattern_.permuted(order, order);
  b_sources_ = sources_at(order.empty() ? identity(rows_) : order);
  x_sources_ = sources_at(order.empty() ? identity(columns_) : inverse_of(order));
  // Entries that QR does not need may fill its factors, so there they wait for a shift.
  Pattern shiftable = pattern_.with_diagonal();
  can_shift_ = place_ == Place::Host || shiftable.count() == pattern_.count();
  if (can_shift_) pattern_ = std::move(shiftable);
  if (place_ == Place::Host)
    pattern_ = pattern_.transposed();
  else
    plan(work);
  stage_ = Stage::Analysed;
}

void System::plan(SparseWork& work) {
  if (method_ == Method::Qr)
    fronts_.emplace(work, pattern_);
  else
    lines_.emplace(work, pattern_);
  std::vector<Source> padded = b_sources_;
  on_device(*this, [&](const auto& factors) { padded.resize(factors.work_rows()); });
  take_b_ = {work, padded};
  give_x_ = {work, x_sources_};
}

void System::expect_shape(int rows, int columns) const {
  expect(stage_ != Stage::Empty, "no matrix has been analysed");
  expect(rows == rows_ && columns == columns_, "the matrix that was analysed has other sizes");
}

void System::expect_count(int count) const {
  expect(count == count_, "the matrix that was analysed has another number of entries");
}

void System::prepare(SparseWork& work, cudaDataType type) {
  if (is_prepared(type)) return;
  stage_ = Stage::Analysed;
  type_ = type;
  if (place_ == Place::Host)
    host_.emplace(method_, type == CUDA_C_32F || type == CUDA_C_64F, pattern_);
  on_device(*this, [&](auto& factors) { factors.prepare(work, type); });
  stage_ = Stage::Prepared;
}

std::size_t System::bytes() const {
  std::size_t total = pattern_.count() * sizeof(HostValues::value_type);
  on_device(*this, [&](const auto& factors) { total = factors.bytes(); });
  return total;
}

void System::load(SparseWork& work, cudaDataType type, const void* values,
                  std::complex<double> shift) {
  expect(values || count_ == 0, "an array is null");
  if (shift != 0.0 && !can_shift_) {
    stage_ = Stage::Empty;
    pattern_ = pattern_.with_diagonal();
    can_shift_ = true;
    plan(work);
  }
  prepare(work, type);
  if (place_ == Place::Host) host_values_ = fetched(type, pattern_.sources, values, shift);
  on_device(*this, [&](auto& factors) { factors.load(work, values, shift); });
  stage_ = Stage::Loaded;
}

void System::factor(SparseWork& work, cudaDataType type, double threshold) {
  expect(stage_ >= Stage::Loaded && type == type_, "no values of this type have been set up");
  stage_ = Stage::Loaded;
  lu_.reset();
  if (host_) host_->factor(host_values_, threshold);
  on_device(*this, [&](auto& factors) { factors.factor(work); });
  stage_ = Stage::Factored;
}

void System::expect_factored(cudaDataType type) const {
  expect(stage_ == Stage::Factored && type == type_, "no matrix of this type has been factored");
}

void System::solve(SparseWork& work, cudaDataType type, const void* b, void* x) const {
  expect_factored(type);
  expect(b && x, "an array is null");
  const Work::Round round(work);
  with_number(type, [&]<class T>(T) {
    if (host_) {
      const HostValues solution = host_->solve(fetched(type, b_sources_, b));
      for (int i = 0; i < columns_; ++i)
        static_cast<T*>(x)[i] = narrowed<T>(solution[x_sources_[i].entry]);
    }
    on_device(*this, [&](const auto& factors) {
      T* const vector = work.scratch<T>(take_b_.count());
      take_b_(work, type, b, vector);
      factors.solve(work, vector);
      give_x_(work, type, vector, x);
    });
  });
}

std::vector<double> System::pivots(SparseWork& work, cudaDataType type) const {
  expect_factored(type);
  if (host_) return host_->pivots();
  std::vector<double> sizes;
  with_number(type, [&]<class T>(T) {
    T* const diagonal = work.scratch<T>(columns_);
    on_device(*this, [&](const auto& factors) { factors.diagonal(work, diagonal); });
    for (const T pivot : work.download(diagonal, columns_))
      sizes.push_back(std::abs(widened(pivot)));
  });
  return sizes;
}

int System::zero_pivot(SparseWork& work, cudaDataType type, double tolerance) const {
  const std::vector<double> sizes = pivots(work, type);
  const auto zero =
      std::ranges::find_if(sizes, [&](double size) { return !(size > std::max(tolerance, 0.0)); });
  return zero == sizes.end() ? -1 : static_cast<int>(zero - sizes.begin());
}

const HostLu& System::lu() {
  expect_factored(type_);
  if (!lu_) lu_ = host_->lu();
  return *lu_;
}

} // namespace cuport::solver
