// Sparse Cholesky and LU on the device: the plan, and the launches.
#include "libraries/routines.h"
#include "libraries/solver/sparse/device.h"

#include <algorithm>

namespace cuport::solver {
namespace {

// The rows of U, where A = U^H U. They are the columns of the L of the conjugate of A.
Pattern cholesky_lines(const Pattern& hermitian) {
  const int size = hermitian.rows;
  Entries entries;
  std::vector<Indices> seeds(size);
  for (const Entry& entry : hermitian.entries()) {
    if (entry.row > entry.column) continue;
    entries.push_back(entry);
    seeds[entry.row].push_back(entry.column);
  }
  for (int j = 0; const Indices& line : filled_rows(std::move(seeds))) {
    for (const int i : line) entries.push_back({j, i, {}});
    ++j;
  }
  return {size, size, entries};
}

// Lines of one kind, and the place of their first value among all.
struct Side {
  const Pattern& lines;
  int start;
};

// Line j of `own` takes its end from each line k for which line k of `other` has index j.
void add_terms(Side own, Side other, Indices& offsets, std::vector<Term>& terms, Entries& needs) {
  Pattern places = other.lines;
  places.sources = sources_at(identity(places.count()));
  const Pattern users = places.transposed();
  Indices next = own.lines.offsets; // The first index of each line that is at least j.
  for (int j = 0; j < users.rows; ++j) {
    for (int use = users.offsets[j]; users.indices[use] < j; ++use) {
      const int k = users.indices[use], end = own.lines.offsets[k + 1];
      while (next[k] < end && own.lines.indices[next[k]] < j) ++next[k];
      terms.push_back(
          {own.start + next[k], own.start + end, other.start + users.sources[use].entry});
      needs.push_back({j, k, {}});
    }
    offsets.push_back(counted(terms.size()));
  }
}

template <class T> void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

} // namespace

LineFactors::LineFactors(Work& work, const Pattern& hermitian)
    : size_(hermitian.rows), is_lu_(false) {
  plan(work, cholesky_lines(hermitian), nullptr);
}

LineFactors::LineFactors(Work& work, const Pattern& lower, const Pattern& upper)
    : size_(lower.rows), is_lu_(true) {
  plan(work, lower, &upper);
}

void LineFactors::plan(Work& work, const Pattern& lower, const Pattern* upper) {
  const Side first = {lower, 0}, second = upper ? Side{*upper, lower.count()} : first;
  Indices offsets = lower.offsets, indices = lower.indices, term_offsets = {0};
  std::vector<Source> sources = lower.sources;
  std::vector<Term> terms;
  Entries needs;
  if (upper) {
    append(indices, upper->indices);
    append(sources, upper->sources);
    counted(indices.size());
    for (int j = 1; j <= size_; ++j) offsets.push_back(second.start + upper->offsets[j]);
    upper_offsets_ = upper->offsets;
    device_upper_offsets_ = work.upload(upper_offsets_);
  }
  add_terms(first, second, term_offsets, terms, needs);
  if (upper) add_terms(second, first, term_offsets, terms, needs);
  const Pattern order(size_, size_, needs);
  levels_.emplace(work, order.offsets, order.indices, true);
  lower_offsets_ = lower.offsets;
  entries_ = {work, sources};
  diagonal_ = {work, sources_at({lower.offsets.begin(), lower.offsets.end() - 1})};
  offsets_ = work.upload(offsets);
  indices_ = work.upload(indices);
  term_offsets_ = work.upload(term_offsets);
  terms.push_back({}); // So that a diagonal matrix needs no kernel for a null pointer.
  terms_ = work.upload(terms);
  has_boosted_ = work.upload(Indices{0});
}

void LineFactors::prepare(SparseWork& work, cudaDataType type) {
  type_ = type;
  const std::size_t each = size_of_data_type(type);
  loaded_ = DeviceMemory(entries_.count() * each);
  values_ = DeviceMemory(entries_.count() * each);
  work.clear(values_.as<void>(), values_.bytes());
  forward_.emplace(
      work, lower_offsets_, offsets_.as<int>(), indices_.as<int>(), values_.as<void>(), type,
      is_lu_ ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, is_lu_);
  const int start = is_lu_ ? lower_offsets_.back() : 0;
  backward_.emplace(work, is_lu_ ? upper_offsets_ : lower_offsets_,
                    (is_lu_ ? device_upper_offsets_ : offsets_).as<int>(),
                    indices_.as<int>() + start, values_.as<char>() + start * each, type,
                    CUSPARSE_OPERATION_NON_TRANSPOSE);
  with_number(type, [&]<class T>(T) {
    const int* const list = indices_.as<int>();
    Work::build(collect<T>, Work::kBlock, values_.as<T>(), work.scratch<Source>(1), {},
                loaded_.as<T>(), 0);
    Work::build(finish_lines<T>, sparse::Levels::block_size(work), list, 0, 0, list, list, list,
                list, terms_.as<Term>(), values_.as<T>(), 0, 0, {}, has_boosted_.as<int>());
  });
}

void LineFactors::load(Work& work, const void* values, std::complex<double> shift) {
  entries_(work, type_, values, loaded_.as<void>(), shift);
}

void LineFactors::factor(SparseWork& work) {
  work.copy(values_.as<void>(), loaded_.as<void>(), values_.bytes());
  work.clear(has_boosted_.as<int>(), sizeof(int));
  with_number(type_, [&]<class T>(T) {
    levels_->launch(work, finish_lines<T>, sparse::Levels::block_size(work), offsets_.as<int>(),
                    indices_.as<int>(), term_offsets_.as<int>(), terms_.as<Term>(), values_.as<T>(),
                    is_lu_ ? size_ : 0, static_cast<RealOf<T>>(least), narrowed<T>(boost),
                    has_boosted_.as<int>());
  });
  forward_->take_values(work);
  backward_->take_values(work);
}

void LineFactors::take_factors(SparseWork& work, const std::vector<double>& lines) {
  work.copy(values_.as<void>(), lines.data(), values_.bytes());
  forward_->take_values(work);
  backward_->take_values(work);
}

void LineFactors::solve(SparseWork& work, void* x) const {
  forward_->solve(work, x);
  backward_->solve(work, x);
}

bool LineFactors::has_boosted(Work& work) const {
  return work.download(has_boosted_.as<int>(), 1)[0] != 0;
}

} // namespace cuport::solver
