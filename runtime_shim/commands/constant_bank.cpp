#include "runtime_shim/commands/constant_bank.h"

#include "module/source.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/opencl/unobserved.h"
#include "runtime_shim/queue/enqueue.h"

#include <ranges>

namespace cuport::runtime {
namespace {

// With less of both, a launch gains less from the bank than it costs to fill it.
constexpr std::size_t kManyThreads = 1 << 17, kManyBytes = 1024;

auto variables_of(const LoadedKernel& kernel, const module::Form& form) {
  return form.parameters | std::views::filter([](const module::Parameter& parameter) {
           return parameter.kind == module::ParameterKind::ConstantVariable;
         }) |
         std::views::transform([&kernel](const module::Parameter& parameter) {
           return definition_of(kernel.unit(), parameter.index);
         });
}

// A number that grows with each change to the variables. None if they may change unseen.
std::optional<std::uint64_t> count_changes(const LoadedKernel& kernel, const module::Form& form) {
  std::uint64_t changes = 0;
  for (const VariableName& name : variables_of(kernel, form)) {
    const AllocationPointer storage = private_storage_of(kernel.device(), name);
    if (storage->is_exposed) return std::nullopt;
    changes += storage->copies_received;
  }
  return changes;
}

} // namespace

bool takes_bank(LoadedKernel& kernel, const Variant& variant, const LaunchShape& shape,
                const Queue& queue) {
  // Streams that overlap could fill the bank with each other's stale values.
  if (!is_only_queue(queue)) return false;
  const std::optional<std::uint64_t> changes = count_changes(kernel, *variant.form);
  return changes && (std::ranges::max(variant.bank) >= kManyBytes ||
                     *changes == kernel.constant_changes.value_or(*changes) ||
                     count_of(shape.grid) >= kManyThreads / count_of(shape.block));
}

void update_bank(LoadedKernel& kernel, BuiltVariant& built, Queue& queue) {
  kernel.constant_changes = count_changes(kernel, *built.variant.form);
  if (built.variant.bank.empty() ||
      (kernel.constant_changes && built.changes_in_bank == kernel.constant_changes))
    return;
  if (!built.bank_filler) {
    built.bank_filler = make_kernel(built.program, module::kBankFiller);
    cl_uint position = 0;
    for (const VariableName& name : variables_of(kernel, *built.variant.form))
      set_argument(built.bank_filler.get(), position++,
                   reinterpret_cast<cl_ulong>(private_storage_of(kernel.device(), name)->start));
  }
  const Unobserved unobserved;
  constexpr std::size_t kGroup = 256;
  const std::size_t items = (std::ranges::max(built.variant.bank) / 4 / kGroup + 1) * kGroup;
  check(enqueue_kernel(queue.handle(), built.bank_filler.get(), {&items, 1}, &kGroup),
        "fill the constant bank");
  built.changes_in_bank = kernel.constant_changes;
}

} // namespace cuport::runtime
