#include "libraries/fft/route.h"

#include "libraries/fft/kernels/kernels.h"

namespace cuport::fft {
namespace {

using Kind = Problem::Kind;

bool has_rows_of(const Problem& problem, const Steps& steps, long row) {
  const Steps wanted = dense_steps(problem.sizes, row);
  for (int axis = 0; axis < 4; ++axis)
    if (problem.sizes[axis] > 1 && steps[axis] != wanted[axis]) return false;
  return true;
}

Shape complex_shape(const Problem& problem) {
  Shape shape = {.batches = problem.sizes[0],
                 .is_double = problem.is_double,
                 .has_forward = problem.kind != Kind::ComplexToReal,
                 .has_inverse = problem.kind != Kind::RealToComplex};
  for (int axis = 3; axis > 0; --axis)
    if (problem.sizes[axis] > 1) shape.sizes.push_back(problem.sizes[axis]);
  return shape;
}

// Nothing if the problem must be staged.
std::optional<Shape> direct_shape(const Problem& problem, bool is_in_place) {
  Shape shape = complex_shape(problem);
  const long row = spectrum_row(problem), n = problem.sizes[3];
  const bool is_from_real = problem.kind == Kind::RealToComplex;
  const Steps& spectrum = is_from_real ? problem.out : problem.in;
  const Steps& other = is_from_real ? problem.in : problem.out;
  if (shape.sizes.empty() || !has_rows_of(problem, spectrum, row)) return std::nullopt;
  if (problem.kind == Kind::Complex)
    return has_rows_of(problem, other, row) ? std::optional(shape) : std::nullopt;
  if (has_rows_of(problem, other, 2 * row))
    shape.real_row = 2 * row;
  else if (has_rows_of(problem, other, n) && !is_in_place)
    shape.real_row = n;
  return shape.real_row != 0 && n > 2 ? std::optional(shape) : std::nullopt;
}

bool can_sort_itself(const Shape& shape, const Hardware& hardware) {
  const long length = shape.is_double ? kSelfSortingLength<double> : kSelfSortingLength<float>;
  return shape.sizes == std::vector{length} && shape.real_row == 0 &&
         hardware.largest_block >= kSelfSortingBlock;
}

long elements_of(const Problem& problem) {
  return problem.sizes[0] * dense_steps(problem.sizes, problem.sizes[3])[0];
}

Layout layout_of(const Problem& problem, const Steps& steps, Kind real_for) {
  const auto& n = problem.sizes;
  return {{n[0], n[1], n[2], n[3]},
          {steps[0], steps[1], steps[2], steps[3]},
          problem.kind == Kind::Complex ? Layout::kWhole
          : problem.kind == real_for    ? Layout::kReal
                                        : Layout::kHalf};
}

} // namespace

Route::Route(const Problem& problem, bool is_in_place, const Hardware& hardware)
    : problem_(problem) {
  std::optional<Recipe> recipe;
  const std::optional<Shape> direct = direct_shape(problem, is_in_place);
  is_self_sorting_ = direct && can_sort_itself(*direct, hardware);
  if (is_self_sorting_) return;
  if (direct) recipe = generate(*direct, hardware);
  is_staged_ = !recipe;
  may_be_in_place_ = is_staged_ || direct_shape(problem, true);
  if (is_staged_) {
    const Shape shape = complex_shape(problem);
    if (shape.sizes.empty()) return;
    recipe = generate(shape, hardware);
    supports(recipe.has_value(), "VkFFT cannot transform so long a dimension on this device");
  }
  transform_.emplace(std::move(*recipe));
}

bool Route::suits(const Problem& problem, bool is_in_place) const {
  return problem == problem_ && (may_be_in_place_ || !is_in_place);
}

std::size_t Route::staging_bytes() const {
  return is_staged_ ? elements_of(problem_) * (problem_.is_double ? 16 : 8) : 0;
}

std::size_t Route::work_bytes() const {
  return staging_bytes() + (transform_ ? transform_->work_bytes() : 0);
}

void Route::prepare(Session& session) {
  if (transform_) transform_->prepare(session);
  Work rehearsal(session, "cufftPlan", Work::Mode::Rehearsal);
  if (is_staged_ || is_self_sorting_) run(rehearsal, nullptr, nullptr, false, nullptr);
}

template <class R>
void Route::run_self_sorting(Work& work, const void* in, void* out, bool is_inverse) const {
  const unsigned transforms = Work::blocks_for(problem_.sizes[0] * 8 * Work::kBlock) / 8;
  auto* const result = static_cast<Complex<R>*>(out);
  work.launch(sort_columns<R>, 8 * transforms, 64 * kMiddle<R>, static_cast<const Complex<R>*>(in),
              result, is_inverse);
  work.launch(sort_rows<R>, kMiddle<R> * transforms, kSelfSortingBlock, result, is_inverse);
}

template <class R>
void Route::run_staged(Work& work, const void* in, void* out, bool is_inverse,
                       char* work_area) const {
  auto* const dense = reinterpret_cast<Complex<R>*>(work_area);
  const long count = elements_of(problem_);
  work.launch_each(pack<R>, count, static_cast<const R*>(in),
                   layout_of(problem_, problem_.in, Kind::RealToComplex), dense, count);
  if (transform_ && !work.is_rehearsal())
    transform_->run(work, is_inverse, nullptr, dense, nullptr, work_area + staging_bytes());
  work.launch_each(unpack<R>, count, dense, static_cast<R*>(out),
                   layout_of(problem_, problem_.out, Kind::ComplexToReal), count);
}

void Route::run(Work& work, const void* in, void* out, bool is_inverse, void* work_area) const {
  void* const input = const_cast<void*>(in);
  if (is_self_sorting_ && problem_.is_double)
    run_self_sorting<double>(work, in, out, is_inverse);
  else if (is_self_sorting_)
    run_self_sorting<float>(work, in, out, is_inverse);
  else if (is_staged_ && problem_.is_double)
    run_staged<double>(work, in, out, is_inverse, static_cast<char*>(work_area));
  else if (is_staged_)
    run_staged<float>(work, in, out, is_inverse, static_cast<char*>(work_area));
  else if (problem_.kind == Kind::Complex)
    transform_->run(work, is_inverse, in, out, nullptr, work_area);
  else if (problem_.kind == Kind::RealToComplex)
    transform_->run(work, false, nullptr, out, input, work_area);
  else
    transform_->run(work, true, nullptr, input, out, work_area);
}

} // namespace cuport::fft
