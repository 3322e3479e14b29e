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
// With less k, FP32 rounds so few times that it is more accurate than the split method.
constexpr int kShortestSplit = 96;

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

Problem as_floats(Problem problem) {
  problem.shape.type = Type::Float;
  return problem;
}

// Checking with the call's own type of result saves a build, unless the sums would not fit in it.
Type checked_output(const Problem& problem) {
  return size_of(problem.output_type()) == 2 ? problem.output_type() : sum_type(problem.shape.type);
}

// Writes down what a plan asks it to build.
class ProgramList final : public Queue {
public:
  explicit ProgramList(const runtime::Capabilities& device) : device_(device) {}

  const runtime::Capabilities& device() const override { return device_; }
  cl_context context() const override { return nullptr; }
  cl_command_queue handle() const override { return nullptr; }
  cl_mem scratch(std::size_t /*bytes*/) override { return nullptr; }
  cl_kernel kernel(const Program& program, const char* /*entry*/) override {
    programs.push_back(program);
    return nullptr;
  }

  std::vector<Program> programs;

private:
  const runtime::Capabilities& device_;
};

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
    : device_(device), rules_(device, tuned), mode_(mode) {
  if (mode == Mode::Split && !can_split(device)) {
    runtime::report("CUPORT_SGEMM=split needs NVIDIA's driver and compute capability 8.0, so " +
                    device.name + " uses FP32");
    mode_ = Mode::Fp32;
  }
}

bool Gemm::is_trusted(const Queue& queue, const Program& program, Type type, const char* stand_in,
                      const auto& check) {
  if (const auto known = trusted_.find(program.options); known != trusted_.end())
    return known->second;
  const std::string failure = check();
  if (!failure.empty())
    runtime::report("warning: a kernel for " + std::string(name_of(type)) +
                    " on the matrix units of " + queue.device().name + " failed its self-check (" +
                    failure + "); " + stand_in + " takes its place");
  return trusted_[program.options] = failure.empty();
}

bool Gemm::is_usable(Queue& queue, const WgmmaPlan& plan, const Problem& problem) {
  return plan.is_within_limit() &&
         is_trusted(queue, plan.program(), problem.shape.type, "mma.sync",
                    [&] { return self_check(queue, plan, checked_output(problem)); });
}

Gemm::Choice Gemm::choose(Queue& queue, const Problem& problem, bool with_scratch) {
  const Signature signature = problem.signature();
  const auto choice_of = [&](const Method& best) {
    const Method method = with_scratch ? best : without_scratch(best);
    return Choice{method, AnyPlan(method, signature, queue.device())};
  };
  Choice choice = choice_of(rules_.choose(signature, mode_ == Mode::Portable));
  if (const WgmmaPlan* plan = choice.plan.wgmma()) {
    if (with_scratch && is_usable(queue, *plan, problem)) return choice;
    choice = choice_of(typed_methods(signature, false, queue.device()).front());
  }
  const TypedPlan* const plan = choice.plan.typed();
  if (choice.method.kernel.matrix &&
      !is_trusted(queue, plan->program(), signature.shape.type, "plain arithmetic",
                  [&] { return self_check(queue, *plan); }))
    return choice_of(rules_.choose(signature, true));
  return choice;
}

Gemm::Choice& Gemm::choice_for(Queue& queue, const Problem& problem, bool with_scratch) {
  const std::pair key(problem.signature(), with_scratch);
  if (const auto known = choices_.find(key); known != choices_.end()) return known->second;
  if (choices_.size() >= kChoicesKept) choices_.clear();
  return choices_.emplace(key, choose(queue, problem, with_scratch)).first->second;
}

Gemm::Split Gemm::choose_split(Queue& queue, const Problem& problem, const AnyPlan& in_fp32) {
  const runtime::Capabilities& device = queue.device();
  const Signature signature = problem.signature();
  const Split on_mma = {.is_on_mma = is_worth_splitting(problem.shape, device)};
  if (!has_wgmma(Type::Float, device)) return on_mma;
  const std::vector<KernelConfig> configs = wgmma_configs(signature, device);
  if (configs.empty() || problem.shape.k < kShortestSplit) return {};
  const WgmmaPlan plan(configs.front(), signature, device);
  if (plan.estimate(device) >= in_fp32.estimate(device)) return {};
  return is_usable(queue, plan, problem) ? Split{plan} : on_mma;
}

bool Gemm::run_split(Queue& queue, const Problem& problem) {
  Choice& choice = choice_for(queue, problem, true);
  if (!choice.split) choice.split = choose_split(queue, problem, choice.plan);
  if (choice.split->on_wgmma) return choice.split->on_wgmma->run(queue, problem);
  return choice.split->is_on_mma && around_bare_product(queue, problem, multiply_split);
}

std::vector<Program> Gemm::programs_for(const Problem& problem) const {
  const Signature signature = problem.signature();
  const Method method = rules_.choose(signature, mode_ == Mode::Portable);
  if (problem.shape.type == Type::Tf32 && !method.kernel.matrix)
    return programs_for(as_floats(problem));
  if (method.clblast && mode_ != Mode::Portable) return {};
  ProgramList list(device_);
  AnyPlan plan(method, signature, device_);
  if (plan.wgmma() && !plan.wgmma()->is_within_limit())
    plan = AnyPlan(typed_methods(signature, false, device_).front(), signature, device_);
  plan.build(list, problem);
  if (plan.wgmma()) build_self_check(list, *plan.wgmma(), checked_output(problem));
  if (!method.kernel.is_typed() && problem.epilogue.follows_product())
    list.programs.push_back(around_program(problem.shape.type));
  return std::move(list.programs);
}

Means Gemm::run(Queue& queue, const Problem& problem, bool pedantic) {
  const runtime::Capabilities& device = queue.device();
  if (problem.shape.type == Type::Tf32 && !choice_for(queue, problem, true).method.kernel.matrix)
    return run(queue, as_floats(problem), pedantic);
  if (mode_ == Mode::Split && !pedantic && problem.shape.is_sgemm() && run_split(queue, problem))
    return Means::Split;
  for (const bool with_scratch : {true, false}) {
    Choice& choice = choice_for(queue, problem, with_scratch);
    const auto by_clblast = [](Queue& on, const Problem& bare) {
      return multiply_with_clblast(on, bare);
    };
    if (choice.method.clblast && mode_ != Mode::Portable &&
        around_bare_product(queue, problem, by_clblast))
      return Means::Clblast;
    const auto by_plan = [&](Queue& on, const Problem& bare) { return choice.plan.run(on, bare); };
    if (choice.method.kernel.is_typed() ? by_plan(queue, problem)
                                        : around_bare_product(queue, problem, by_plan))
      return choice.method.kernel.matrix ? Means::MatrixUnits : Means::Scalar;
  }
  // There is no room for a temporary, and this needs none.
  const Method plain = without_scratch(typed_methods(problem.signature(), true, device).front());
  TypedPlan(plain, problem.signature(), device).run(queue, problem);
  return Means::Scalar;
}

} // namespace cuport::blas
