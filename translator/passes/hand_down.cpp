#include "translator/passes/hand_down.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <bit>

namespace cuport::passes {
namespace {

using namespace ir;
using Needs = std::map<const Function*, std::vector<Variable*>>;

// What the widest of CUDA's loads needs. Programs count on it when they cast shared memory.
constexpr std::uint64_t kWidestAlignment = 16;

bool is_handed_down(const Variable* variable) {
  return variable != nullptr && variable->storage > Storage::Table;
}

Needs find_needs(Function* kernel) {
  Needs needs;
  for (const Function* function : call_tree(kernel)) {
    std::vector<Variable*>& own = needs[function];
    std::set<const Variable*> known;
    const auto add = [&](Variable* variable) {
      if (known.insert(variable).second) own.push_back(variable);
    };
    visit(function->body, [&](const Expr& expr) {
      if (is_handed_down(expr.variable())) add(expr.variable());
      if (expr.is(ExprKind::Call)) std::ranges::for_each(needs.at(expr.function()), add);
    });
  }
  return needs;
}

Expr as_argument(Variable* variable) {
  if (variable->storage == Storage::TextureReference) return var(variable);
  return variable->type->is(TypeKind::Array) ? decay(var(variable)) : address_of(var(variable));
}

// Each variable gives way to the parameter that stands for it.
void use_parameters(Block& body, const VariableMap& parameters) {
  rewrite(body, [&](Expr& expr) {
    if (const auto found = parameters.find(expr.variable()); found != parameters.end()) {
      const Expr parameter = var(found->second);
      if (expr.variable()->storage == Storage::TextureReference)
        expr = parameter;
      else
        expr = deref(cast(parameter, pointer_to(expr.type, parameter.type->access)));
    } else if (expr.is(ExprKind::AddressOf) && expr[0].is(ExprKind::Deref)) {
      expr = std::move(expr[0][0]);
    } else if (expr.is(ExprKind::Decay) && expr[0].is(ExprKind::Deref) &&
               expr[0][0].is(ExprKind::Cast) && expr[0][0][0].type == expr.type) {
      expr = std::move(expr[0][0][0]);
    }
  });
}

// Drops the declarations of shared variables, but not their comments.
void drop_declarations(Block& block) {
  rewrite_statements(block, [&](Stmt stmt, Block& out) {
    if (!is_handed_down(stmt.variable)) return out.push_back(std::move(stmt));
    if (!stmt.comment.empty()) out.push_back(comment(stmt.comment));
  });
}

// A shared variable that a kernel declares at its top level, before any use, stays where it is.
std::set<const Variable*> keep_top_level_declarations(Block& body,
                                                      const std::vector<Variable*>& needed) {
  std::set<const Variable*> unseen(needed.begin(), needed.end());
  std::set<const Variable*> kept;
  Block out;
  for (Stmt& stmt : body) {
    const bool stays =
        unseen.erase(stmt.variable) != 0 && stmt.variable->storage == Storage::Shared;
    if (stays) kept.insert(stmt.variable);
    visit(stmt, [&](const Expr& expr) { unseen.erase(expr.variable()); });
    Block own = list(std::move(stmt));
    if (!stays) drop_declarations(own);
    append(out, std::move(own));
  }
  body = std::move(out);
  return kept;
}

module::ParameterKind kind_of(Storage storage) {
  using Kind = module::ParameterKind;
  switch (storage) {
  case Storage::DynamicShared: return Kind::DynamicShared;
  case Storage::ConstantMemory: return Kind::ConstantVariable;
  case Storage::TextureReference: return Kind::TextureReference;
  case Storage::Log: return Kind::Log;
  default: return Kind::Variable;
  }
}

std::vector<module::Parameter> provide(Program& program, Function& kernel,
                                       std::vector<Variable*> needed) {
  std::ranges::stable_sort(needed, {}, [](const Variable* each) {
    return std::pair(each->storage, each->module_index);
  });
  const std::set<const Variable*> staying = keep_top_level_declarations(kernel.body, needed);

  Block front;
  VariableMap pointers;
  std::vector<module::Parameter> added;
  for (Variable* variable : needed) {
    if (variable->storage <= Storage::Shared) {
      if (!staying.contains(variable)) front.push_back(declare(variable, variable->initial));
      continue;
    }
    Variable* parameter = pointers[variable] =
        program.add_local(variable->name, as_argument(variable).type);
    parameter->is_restrict = variable->storage == Storage::Device && variable->is_restrict;
    parameter->is_written = parameter->is_restrict && variable->is_written;
    // A __local parameter is only as aligned as its type.
    if (variable->storage == Storage::DynamicShared &&
        (variable->is_reinterpreted || variable->alignment != 0 ||
         holds_pointers(variable->type))) {
      const Type* wide = vector_of(
          uint_type(), std::clamp<std::uint64_t>(variable->alignment, kWidestAlignment, 64) / 4);
      Variable* memory =
          program.add_local(variable->name + "_memory", pointer_to(wide, {.space = Space::Local}));
      front.push_back(declare(parameter, cast(var(memory), parameter->type)));
      parameter = memory;
    }
    kernel.parameters.push_back(parameter);
    added.push_back(
        {.kind = kind_of(variable->storage), .size = 8, .index = variable->module_index});
  }
  use_parameters(kernel.body, pointers);
  append(front, std::move(kernel.body));
  kernel.body = std::move(front);
  return added;
}

// nvcc's shared arrays start well aligned, and its assembler then merges neighbouring loads. In
// OpenCL they do so only when asked: the tiled SGEMM is 1.6 times slower without.
void widen_alignments(const Function& function) {
  visit_statements(function.body, [](const Stmt& stmt) {
    Variable* variable = stmt.variable;
    if (stmt.is(StmtKind::Declare) &&
        (variable->is_reinterpreted || variable->storage == Storage::Shared)) {
      const std::uint64_t wanted =
          std::min(kWidestAlignment, std::bit_floor(size_of(variable->type)));
      if (wanted > alignment_of(variable->type))
        variable->alignment = std::max(variable->alignment, wanted);
    }
  });
}

} // namespace

std::vector<module::Parameter> hand_down_variables(Program& program, Function* kernel) {
  const Needs needs = find_needs(kernel);
  std::vector<module::Parameter> added;
  for (Function* function : call_tree(kernel)) {
    rewrite(function->body, [&](Expr& expr) {
      if (!expr.is(ExprKind::Call)) return;
      for (Variable* variable : needs.at(expr.function()))
        expr.operands.push_back(as_argument(variable));
    });
    if (function == kernel) {
      added = provide(program, *kernel, needs.at(kernel));
    } else {
      VariableMap pointers;
      for (Variable* variable : needs.at(function))
        function->parameters.push_back(
            pointers[variable] = program.add_local(variable->name, as_argument(variable).type));
      drop_declarations(function->body);
      use_parameters(function->body, pointers);
    }
    widen_alignments(*function);
  }
  return added;
}

std::uint64_t static_shared_bytes(Function* kernel) {
  std::uint64_t bytes = 0;
  const Needs needs = find_needs(kernel);
  for (const Variable* variable : needs.at(kernel)) {
    if (variable->storage != Storage::Shared) continue;
    const std::uint64_t alignment = std::max(variable->alignment, alignment_of(variable->type));
    bytes = (bytes + alignment - 1) / alignment * alignment + size_of(variable->type);
  }
  return bytes;
}

} // namespace cuport::passes
