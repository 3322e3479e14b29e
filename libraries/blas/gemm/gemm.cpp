#include "libraries/blas/gemm/gemm.h"

#include "libraries/blas/clblast.h"
#include "libraries/blas/sgemm/split.h"
#include "libraries/blas/typed/defaults.h"
#include "libraries/blas/typed/self_check.h"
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

template <class T>
bool call_clblast(Queue& queue, const Problem& problem, bool any_scratch, auto* ask,
                  auto* multiply) {
  const Shape& shape = problem.shape;
  const Operand &a = problem.a, &b = problem.b, &c = problem.c;
  const CLBlastTranspose op_a = transpose(shape.transpose_a), op_b = transpose(shape.transpose_b);
  mend_clblast_parameters(queue.device().id);
  cl_command_queue handle = queue.handle();
  std::size_t bytes = 0;
  check_clblast(ask(CLBlastLayoutColMajor, op_a, op_b, shape.m, shape.n, shape.k, a.offset, a.ld,
                    b.offset, b.ld, c.offset, c.ld, &handle, &bytes),
                "CLBlast's GemmTempBufferSize");
  if (!any_scratch && static_cast<double>(bytes) > problem.signature().scratch_limit() * sizeof(T))
    return false;
  cl_mem scratch = bytes > 0 ? queue.scratch(bytes) : nullptr;
  if (bytes > 0 && !scratch) return false;
  static cl_device_id built_for = nullptr;
  const bool builds = std::exchange(built_for, queue.device().id) != queue.device().id;
  if (builds) queue.begin_build();
  const CLBlastStatusCode status =
      multiply(CLBlastLayoutColMajor, op_a, op_b, shape.m, shape.n, shape.k,
               static_cast<T>(problem.alpha), a.memory, a.offset, a.ld, b.memory, b.offset, b.ld,
               static_cast<T>(problem.beta), c.memory, c.offset, c.ld, &handle, nullptr, scratch);
  if (builds) queue.end_build();
  check_clblast(status, "CLBlast's GEMM");
  return true;
}

// Leaves the bare product in a temporary, for a pass that applies the scales and the epilogue.
bool through_temporary(Queue& queue, const Problem& problem, const auto& multiply) {
  const Index ld = round_up(problem.shape.m, 4), stride = ld * problem.shape.n;
  const Temporary sums = queue.temporary(stride * problem.batch * size_of(problem.shape.type));
  const Operand place = {sums.get(), 0, static_cast<int>(ld), problem.batch == 1 ? 0 : stride};
  if (!sums || !multiply(queue, {problem.shape, problem.batch, 1, 0, problem.a, problem.b, place}))
    return false;
  finish(queue, problem, {.memory = sums.get()});
  return true;
}

// Only the typed kernels have the epilogue built in, and read scales on the device. For the others,
// C is first copied to D, and the rest follows in a pass over D. Returns what `multiply` does.
bool around_bare_product(Queue& queue, const Problem& problem, const auto& multiply) {
  if (problem.scales.alpha.memory || problem.scales.beta.memory)
    return through_temporary(queue, problem, multiply);
  Problem rest = problem;
  rest.beta = 1;
  if (problem.epilogue.addend.memory && problem.beta != 0) {
    Problem copy = rest;
    copy.epilogue = {.addend = problem.epilogue.addend};
    finish(queue, copy);
  }
  if (!multiply(queue, problem)) return false;
  rest.epilogue.addend = {};
  if (rest.epilogue.follows_product()) finish(queue, rest);
  return true;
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
  const Shape& shape = problem.shape;
  const Operand &a = problem.a, &b = problem.b, &c = problem.c;
  if (std::max({a.offset + Index{a.ld} * (shape.transpose_a ? shape.m : shape.k),
                b.offset + Index{b.ld} * (shape.transpose_b ? shape.k : shape.n),
                c.offset + Index{c.ld} * shape.n}) > INT_MAX)
    return false;
  if (shape.type == Type::Double)
    return call_clblast<double>(queue, problem, any_scratch,
                                CUPORT_IMPORT(clblast_symbol, CLBlastDGemmTempBufferSize),
                                CUPORT_IMPORT(clblast_symbol, CLBlastDgemmWithTempBuffer));
  return call_clblast<float>(queue, problem, any_scratch,
                             CUPORT_IMPORT(clblast_symbol, CLBlastSGemmTempBufferSize),
                             CUPORT_IMPORT(clblast_symbol, CLBlastSgemmWithTempBuffer));
}

Gemm::Gemm(const runtime::Capabilities& device, const std::vector<Rule>& tuned, Mode mode)
    : rules_(device, tuned), mode_(mode) {
  if (mode == Mode::Split && !can_split(device)) {
    runtime::report("CUPORT_SGEMM=split needs NVIDIA's driver and compute capability 8.0, so " +
                    device.name + " uses FP32");
    mode_ = Mode::Fp32;
  }
}

bool Gemm::is_trusted(Queue& queue, const TypedPlan& plan) {
  const std::string& options = plan.program().options;
  if (const auto known = trusted_.find(options); known != trusted_.end()) return known->second;
  const std::string failure = self_check(queue, plan);
  if (!failure.empty())
    runtime::report("warning: a kernel for " + std::string(name_of(plan.signature().shape.type)) +
                    " on the matrix units of " + queue.device().name + " failed its self-check (" +
                    failure + "); plain arithmetic takes its place");
  return trusted_[options] = failure.empty();
}

Gemm::Choice Gemm::choose(Queue& queue, const Signature& signature, bool with_scratch) {
  const auto choice_of = [&](bool portable) {
    const Method best = rules_.choose(signature, portable);
    const Method method = with_scratch ? best : without_scratch(best);
    return Choice{method, AnyPlan(method, signature, queue.device())};
  };
  Choice choice = choice_of(mode_ == Mode::Portable);
  if (choice.method.kernel.matrix && !is_trusted(queue, *choice.plan.typed()))
    return choice_of(true);
  return choice;
}

Gemm::Choice& Gemm::choice_for(Queue& queue, const Signature& signature, bool with_scratch) {
  const std::pair key(signature, with_scratch);
  if (const auto known = choices_.find(key); known != choices_.end()) return known->second;
  if (choices_.size() >= kChoicesKept) choices_.clear();
  return choices_.emplace(key, choose(queue, signature, with_scratch)).first->second;
}

Means Gemm::run(Queue& queue, const Problem& problem, bool pedantic) {
  const runtime::Capabilities& device = queue.device();
  if (problem.shape.type == Type::Tf32 &&
      (!choice_for(queue, problem.signature(), true).method.kernel.matrix)) {
    Problem exact = problem;
    exact.shape.type = Type::Float;
    return run(queue, exact, pedantic);
  }
  const bool splits = mode_ == Mode::Split && !pedantic && problem.shape.is_sgemm() &&
                      is_worth_splitting(problem.shape, device);
  if (splits && around_bare_product(queue, problem, multiply_split)) return Means::Split;
  for (const bool with_scratch : {true, false}) {
    Choice& choice = choice_for(queue, problem.signature(), with_scratch);
    const auto by_clblast = [](Queue& on, const Problem& bare) {
      return multiply_with_clblast(on, bare);
    };
    if (choice.method.clblast && mode_ != Mode::Portable &&
        around_bare_product(queue, problem, by_clblast))
      return Means::Clblast;
    const auto by_plan = [&](Queue& on, const Problem& bare) { return choice.plan.run(on, bare); };
    if (choice.plan.typed() ? by_plan(queue, problem)
                            : around_bare_product(queue, problem, by_plan))
      return choice.method.kernel.matrix ? Means::MatrixUnits : Means::Scalar;
  }
  // There is no room for a temporary, and this needs none.
  const Method plain = without_scratch(typed_methods(problem.signature(), true, device).front());
  TypedPlan(plain, problem.signature(), device).run(queue, problem);
  return Means::Scalar;
}

} // namespace cuport::blas
