#include "libraries/blas/sgemm/sgemm.h"

#include "libraries/blas/clblast.h"
#include "libraries/blas/sgemm/split.h"
#include "runtime_shim/interop/interop.h"
#include "support/environment.h"

#include <algorithm>
#include <climits>

namespace cuport::blas {
namespace {

constexpr std::size_t kChoicesKept = 4096;

CLBlastTranspose transpose(bool wanted) {
  return wanted ? CLBlastTransposeYes : CLBlastTransposeNo;
}

} // namespace

Mode mode_from_environment() {
  const std::string value = support::variable("CUPORT_SGEMM");
  if (value == "split") return Mode::Split;
  if (value == "portable") return Mode::Portable;
  if (!value.empty() && value != "fp32")
    runtime::report("warning: CUPORT_SGEMM is '" + value +
                    "', which is none of fp32, portable and split; using fp32");
  return Mode::Fp32;
}

bool multiply_with_clblast(Queue& queue, const Problem& problem, bool any_scratch) {
  if (problem.batch != 1 || !has_clblast()) return false;
  const auto& [m, n, k, transpose_a, transpose_b] = problem.shape;
  const Operand &a = problem.a, &b = problem.b, &c = problem.c;
  if (std::max({a.offset + Index{a.ld} * (transpose_a ? m : k),
                b.offset + Index{b.ld} * (transpose_b ? k : n), c.offset + Index{c.ld} * n}) >
      INT_MAX)
    return false;
  const auto ask = CUPORT_IMPORT(clblast_symbol, CLBlastSGemmTempBufferSize);
  const auto multiply = CUPORT_IMPORT(clblast_symbol, CLBlastSgemmWithTempBuffer);

  mend_clblast_parameters(queue.device().id);
  cl_command_queue handle = queue.handle();
  std::size_t bytes = 0;
  check_clblast(ask(CLBlastLayoutColMajor, transpose(transpose_a), transpose(transpose_b), m, n, k,
                    a.offset, a.ld, b.offset, b.ld, c.offset, c.ld, &handle, &bytes),
                "CLBlastSGemmTempBufferSize");
  if (!any_scratch &&
      static_cast<double>(bytes) > problem.signature().scratch_limit() * sizeof(float))
    return false;
  cl_mem scratch = bytes > 0 ? queue.scratch(bytes) : nullptr;
  if (bytes > 0 && !scratch) return false;
  static cl_device_id built_for = nullptr;
  const bool builds = std::exchange(built_for, queue.device().id) != queue.device().id;
  if (builds) queue.begin_build();
  const CLBlastStatusCode status =
      multiply(CLBlastLayoutColMajor, transpose(transpose_a), transpose(transpose_b), m, n, k,
               problem.alpha, a.memory, a.offset, a.ld, b.memory, b.offset, b.ld, problem.beta,
               c.memory, c.offset, c.ld, &handle, nullptr, scratch);
  if (builds) queue.end_build();
  check_clblast(status, "CLBlastSgemm");
  return true;
}

Sgemm::Sgemm(const runtime::Capabilities& device, const std::vector<Rule>& tuned, Mode mode)
    : rules_(device, tuned), mode_(mode) {
  if (mode == Mode::Split && !can_split(device)) {
    runtime::report("CUPORT_SGEMM=split needs NVIDIA's driver and compute capability 8.0, so " +
                    device.name + " uses FP32");
    mode_ = Mode::Fp32;
  }
}

Sgemm::Choice& Sgemm::choice_for(const Signature& signature, const runtime::Capabilities& device) {
  if (const auto known = choices_.find(signature); known != choices_.end()) return known->second;
  if (choices_.size() >= kChoicesKept) choices_.clear();
  const Method method = rules_.choose(signature, mode_ == Mode::Portable);
  return choices_.emplace(signature, Choice{method, Plan(method, signature, device)}).first->second;
}

void Sgemm::run(Queue& queue, const Problem& problem, bool pedantic) {
  const runtime::Capabilities& device = queue.device();
  if (mode_ == Mode::Split && !pedantic && is_worth_splitting(problem.shape, device) &&
      multiply_split(queue, problem))
    return interop::label("split SGEMM");
  const Signature signature = problem.signature();
  Choice& choice = choice_for(signature, device);
  if (choice.method.clblast && mode_ != Mode::Portable && multiply_with_clblast(queue, problem))
    return;
  if (!choice.plan.run(queue, problem))
    Plan(without_scratch(choice.method), signature, device).run(queue, problem);
}

} // namespace cuport::blas
