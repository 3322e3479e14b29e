#include "libraries/fft/adapter.h"

#include "libraries/fft/kernels/kernels.h"

namespace cuport::fft {
namespace {

Elements elements_on(Side side, const Problem& problem) {
  const auto& n = problem.sizes;
  const long row = is_real(problem, side) ? n[3] : spectrum_row(problem);
  const Steps& steps = side == Side::In ? problem.in : problem.out;
  return {
      n[0] * n[1] * n[2] * row, {n[0], n[1], n[2], row}, {steps[0], steps[1], steps[2], steps[3]}};
}

// Dividing by the sizes takes a kernel longer than moving its element.
Elements in_one_row_if_dense(const Elements& elements) {
  long step = 1;
  for (int axis = 3; axis >= 0; step *= elements.sizes[axis--])
    if (elements.sizes[axis] > 1 && elements.steps[axis] != step) return elements;
  return {elements.count, {elements.count, 1, 1, 1}, {1}};
}

} // namespace

void Adapter::adapt(Problem& problem) const {
  if (!is_needed()) return;
  const Steps dense = dense_steps(problem.sizes, elements_on(side, problem).sizes[3]);
  (side == Side::In ? problem.in : problem.out) = dense;
}

void* Adapter::dense_array(Work& work, const Problem& problem) const {
  const long size = static_cast<long>(complex_size(problem)) / (is_real(problem, side) ? 2 : 1);
  return work.scratch<char>(elements_on(side, problem).count * size);
}

void Adapter::run(Work& work, const Problem& problem, void* array, void* dense) const {
  Elements elements = in_one_row_if_dense(elements_on(side, problem));
  if (narrow_type) {
    const int parts = is_real(problem, side) ? 1 : 2;
    auto* const halves = static_cast<unsigned short*>(array);
    auto* const floats = static_cast<float*>(dense);
    const bool is_bfloat16 = narrow_type == CUDA_R_16BF;
    if (side == Side::In)
      work.launch_each(widen, elements.count, halves, elements, parts, is_bfloat16, floats);
    else
      work.launch_each(narrow, elements.count, halves, elements, parts, is_bfloat16, floats);
  } else if (callback.kernel && !work.is_rehearsal()) { // It is built with the program's kernels.
    Callback the = callback;
    void* arguments[] = {static_cast<void*>(&the.function), &the.type, static_cast<void*>(&array),
                         static_cast<void*>(&the.info),     &elements, static_cast<void*>(&dense)};
    check_cuda(cudaLaunchKernel(the.kernel, Work::blocks_for(elements.count), Work::kBlock,
                                arguments, shared_bytes, work.session().stream));
  }
}

} // namespace cuport::fft
