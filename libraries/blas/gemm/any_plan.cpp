#include "libraries/blas/gemm/any_plan.h"

#include "libraries/blas/typed/defaults.h"

namespace cuport::blas {

bool is_valid(const Method& method, const Shape& shape) {
  const auto up_to = [](int value, int most) { return value >= 0 && value <= most; };
  const KernelConfig& kernel = method.kernel;
  if (kernel.wgmma) {
    if (!is_valid_wgmma(kernel)) return false;
  } else if (kernel.is_typed() ? !is_valid_typed(kernel)
                               : !is_valid_sgemm(kernel) || !shape.is_sgemm()) {
    return false;
  }
  if (kernel.vector ? shape.n != 1 : shape.is_gemv) return false;
  return up_to(method.pack_a, 2) && up_to(method.pack_b, 2) && up_to(method.fill, 16) &&
         up_to(method.clblast, shape.suits_clblast() ? 1 : 0);
}

bool fits(const KernelConfig& config, Type type, const runtime::Capabilities& device) {
  // On floats, wgmma is the split method, which no rule may choose.
  if (config.wgmma) return type != Type::Float && fits_wgmma(config, type, device);
  if (config.counts && !can_count(device)) return false;
  return config.is_typed() ? fits_typed(config, type, device) : fits_sgemm(config, device);
}

AnyPlan::AnyPlan(const Method& method, const Signature& signature,
                 const runtime::Capabilities& device)
    : plan_(method.kernel.wgmma ? decltype(plan_)(WgmmaPlan(method.kernel, signature, device))
            : method.kernel.is_typed() ? decltype(plan_)(TypedPlan(method, signature, device))
                                       : Plan(method, signature, device)) {}

std::size_t AnyPlan::scratch_bytes() const {
  return std::visit([](const auto& plan) { return plan.scratch_bytes(); }, plan_);
}

double AnyPlan::estimate(const runtime::Capabilities& device) const {
  return std::visit([&](const auto& plan) { return plan.estimate(device); }, plan_);
}

const Program& AnyPlan::program() const {
  return std::visit([](const auto& plan) -> const Program& { return plan.program(); }, plan_);
}

bool AnyPlan::same_work(const AnyPlan& other) const {
  const auto same = [&]<class Family>(const Family& plan) {
    const Family* const alike = std::get_if<Family>(&other.plan_);
    return alike && plan.same_work(*alike);
  };
  return std::visit(same, plan_);
}

void AnyPlan::build(Queue& queue, const Problem& problem) {
  std::visit([&](auto& plan) { plan.build(queue, problem); }, plan_);
}

bool AnyPlan::run(Queue& queue, const Problem& problem) {
  return std::visit([&](auto& plan) { return plan.run(queue, problem); }, plan_);
}

std::vector<Method> default_methods(const Signature& call, bool portable,
                                    const runtime::Capabilities& device) {
  std::vector<Method> methods = typed_methods(call, portable, device);
  if (portable || call.shape.n == 1 || call.shape.type == Type::Float) return methods;
  std::vector<Method> on_wgmma;
  for (const KernelConfig& config : wgmma_configs(call, device)) on_wgmma.push_back({config});
  if (on_wgmma.empty()) return methods;
  const auto time_of = [&](const Method& it) { return AnyPlan(it, call, device).estimate(device); };
  // The other model serves to rank its own tiles. This is how its times ran beside an H100's.
  const bool is_faster = time_of(on_wgmma.front()) < 1.55 * time_of(methods.front()) + 2.5;
  methods.insert(is_faster ? methods.begin() : methods.end(), on_wgmma.begin(), on_wgmma.end());
  return methods;
}

} // namespace cuport::blas
