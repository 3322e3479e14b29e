// A method of any family, applied to one signature.
#pragma once

#include "libraries/blas/sgemm/plan.h"
#include "libraries/blas/typed/plan.h"
#include "libraries/blas/wgmma/plan.h"

#include <variant>

namespace cuport::blas {

// Whether the method is right for such shapes. Its parameters may be any numbers.
bool is_valid(const Method& method, const Shape& shape);
bool fits(const KernelConfig& valid_config, Type type, const runtime::Capabilities& device);

// sgemm/plan.h, typed/plan.h and wgmma/plan.h describe the members.
class AnyPlan {
public:
  AnyPlan(const Method& method, const Signature& signature, const runtime::Capabilities& device);

  std::size_t scratch_bytes() const;
  double estimate(const runtime::Capabilities& device) const;
  const Program& program() const;
  bool same_work(const AnyPlan& other) const;
  void build(Queue& queue, const Problem& problem);
  bool run(Queue& queue, const Problem& problem);

  // Null unless it is of that family.
  const TypedPlan* typed() const { return std::get_if<TypedPlan>(&plan_); }
  const WgmmaPlan* wgmma() const { return std::get_if<WgmmaPlan>(&plan_); }

private:
  std::variant<Plan, TypedPlan, WgmmaPlan> plan_;
};

// Those of typed/defaults.h and those on wgmma, with the one that should be fastest first.
std::vector<Method> default_methods(const Signature& call, bool portable,
                                    const runtime::Capabilities& device);

} // namespace cuport::blas
