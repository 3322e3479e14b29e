#include "translator/passes/memory/describe.h"

#include "translator/ir/walk.h"
#include "translator/passes/memory/trace.h"

namespace cuport::passes {
namespace {

module::TypeKind scalar_kind(const ir::Type* type) {
  if (type->is(ir::TypeKind::Bool)) return module::TypeKind::Bool;
  if (type->is(ir::TypeKind::Float)) return module::TypeKind::Float;
  return type->is_signed ? module::TypeKind::Signed : module::TypeKind::Unsigned;
}

class MemoryDescriber {
public:
  MemoryDescriber(const heap::Heap& heap, module::MemoryUse& result)
      : heap_(heap), result_(result) {
    result.types.emplace_back();
    result.views.emplace_back();
  }

  std::uint32_t view(std::uint32_t index) {
    const heap::Object& object = heap_[index];
    if (index == 0 || (object.is_integer && object.casts.empty())) return 0;
    const auto [known, is_new] = views_.try_emplace(index, result_.views.size());
    if (!is_new) return known->second;
    result_.views.emplace_back();
    module::View made{.type = type(object.type)};
    for (auto [offset, use] : object.uses) {
      use.offset = offset;
      if ((use.facts & heap::kOtherwiseOrdered) != 0) use.facts &= ~module::Use::kExchanged;
      use.facts &= ~heap::kOwnFacts;
      if (heap_[use.target].is_handle) use.facts |= module::Use::kHandle;
      use.target = view(use.target);
      if (use.facts != 0 || use.target != 0) made.uses.push_back(use);
    }
    for (const std::uint32_t cast : object.casts) made.casts.push_back(view(cast));
    result_.views[known->second] = std::move(made);
    return known->second;
  }

  // What a pointer points to comes last, because it may hold that pointer.
  void finish() {
    while (!pointers_.empty()) {
      const auto [index, element] = pointers_.back();
      pointers_.pop_back();
      const std::uint32_t described = type(ir::without_arrays(element));
      result_.types[index].element = described;
    }
  }

private:
  std::uint32_t type(const ir::Type* type) {
    if (type->is(ir::TypeKind::Void) || type->is(ir::TypeKind::Opaque) || ir::size_of(type) == 0)
      return 0;
    if (const auto known = types_.find(type); known != types_.end()) return known->second;
    module::Type made = describe(type);
    const auto index = static_cast<std::uint32_t>(result_.types.size());
    result_.types.push_back(std::move(made));
    if (type->is_pointer()) pointers_.emplace_back(index, type->element);
    return types_[type] = index;
  }

  module::Type describe(const ir::Type* whole) {
    module::Type made{.kind = module::TypeKind::Struct, .size = ir::size_of(whole)};
    if (whole->is_arithmetic()) {
      made.kind = scalar_kind(whole);
    } else if (whole->is_pointer()) {
      made.kind = module::TypeKind::Pointer;
    } else if (whole->is(ir::TypeKind::Array)) {
      made.kind = module::TypeKind::Array;
      made.element = type(whole->element);
    } else if (whole->is(ir::TypeKind::Vector)) {
      for (unsigned i = 0; i < whole->count; ++i)
        made.fields.push_back({{"xyzw"[i % 4]}, field_offset(whole, i), type(whole->element)});
    } else if (made.size == 2 && whole->record->name == "__half") {
      made.kind = module::TypeKind::Half;
    } else if (made.size == 2 && whole->record->name == "__nv_bfloat16") {
      made.kind = module::TypeKind::BFloat16;
    } else {
      if (whole->record->is_union) made.kind = module::TypeKind::Union;
      for (const ir::Field& field : whole->record->fields) {
        const std::uint64_t size = ir::size_of(field.type);
        if (size != 0 && field.offset + size <= made.size)
          made.fields.push_back({field.name, field.offset, type(field.type)});
      }
      // A type that is declared and never defined may hold anything.
      if (made.fields.empty() && made.size == 1) made.kind = module::TypeKind::Void;
    }
    return made;
  }

  const heap::Heap& heap_;
  module::MemoryUse& result_;
  std::map<std::uint32_t, std::uint32_t> views_;
  std::map<const ir::Type*, std::uint32_t> types_;
  std::vector<std::pair<std::uint32_t, const ir::Type*>> pointers_;
};

bool involves_other_threads(const ir::Expr& expr) {
  return ir::is_sync(expr) ||
         (expr.is(ir::ExprKind::Var) && (expr.variable()->storage == ir::Storage::Shared ||
                                         expr.variable()->storage == ir::Storage::DynamicShared));
}

} // namespace

module::MemoryUse describe_memory(ir::Function* kernel) {
  const heap::Trace trace = heap::trace(*kernel);
  module::MemoryUse result{.synchronizes = ir::reaches(kernel, involves_other_threads),
                           .accumulates = trace.accumulates};
  MemoryDescriber describer(trace.heap, result);
  for (std::size_t i = 0; i < trace.arguments.size(); ++i)
    result.arguments.push_back({kernel->parameters[i]->name, describer.view(trace.arguments[i])});
  for (const auto& [variable, object] : trace.variables)
    result.variables.push_back({variable, describer.view(object)});
  describer.finish();
  return result;
}

} // namespace cuport::passes
