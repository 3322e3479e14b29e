#include "translator/passes/initial_values.h"

#include "module/edits.h"
#include "translator/ir/build.h"
#include "translator/ir/constants.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

// A program may have 64 KiB of constant data. Half is left to the kernels' own tables.
constexpr std::uint64_t kMostTableBytes = 32 << 10;
constexpr std::uint64_t kWidestVector = 16;

const Type* buffer_of(const Type* element) { return pointer_to(element, {.space = Space::Global}); }

const Type* word_for(const module::Variable& variable) {
  const bool is_aligned = std::ranges::all_of(
      variable.relocations, [](const module::Relocation& each) { return each.offset % 8 == 0; });
  return uint_type(variable.size % 8 == 0 && is_aligned ? 64 : 8);
}

class InitializerMaker {
public:
  InitializerMaker(Program& program, const std::vector<module::Variable>& variables)
      : program_(program), variables_(variables) {}

  Function* make(std::uint32_t index, const Type* element) {
    const module::Variable& variable = variables_[index];
    const std::string name = name_of(index);
    Function* kernel = program_.add(
        Function{.name = std::string(module::kInitializerPrefix) + name,
                 .comment = {"Gives '" + name + "', a buffer of " + std::to_string(variable.size) +
                             " bytes, its initial value. Run it once, as one work-item."},
                 .result = void_type(),
                 .is_kernel = true});
    const bool fits = variable.size <= table_bytes_left_;
    // Without a table there is only a way for plain numbers.
    if (!fits) element = without_arrays(element);
    Expr values;
    const bool is_known = !holds_pointers(element) && !element->is(TypeKind::Void);
    if (fits ? is_known : element->is_arithmetic() && element != bool_type())
      values = values_of(variable, element);
    if (!values) values = values_of(variable, element = word_for(variable));
    const Expr buffer =
        var(kernel->parameters.emplace_back(program_.add_local(name, buffer_of(element))));
    if (fits)
      copy_from_table(buffer, std::move(values), kernel->body);
    else
      store_in_runs(buffer, values, kernel->body);
    add_pointers(index, *kernel);
    return kernel;
  }

private:
  // A string literal has no name in the source.
  std::string name_of(std::uint32_t index) const {
    const std::string& name = variables_[index].source_name;
    return name.empty() ? "text_" + std::to_string(index) : name;
  }

  static Expr values_of(const module::Variable& variable, const Type* element) {
    return constant_from(variable.initial, array_of(element, variable.size / size_of(element)));
  }

  void copy_from_table(const Expr& buffer, Expr values, Block& out) {
    const Type* type = values.type;
    table_bytes_left_ -= size_of(type);
    Variable* table = program_.add(Variable{.name = buffer.variable()->name + "_initial",
                                            .type = type,
                                            .storage = Storage::Table,
                                            .is_const = true,
                                            .initial = std::move(values)});
    out.push_back(count_up(program_, 0, type->count, [&](const Expr& i) {
      Block body;
      fill(program_, body, index(buffer, i), index(var(table), i));
      return body;
    }));
  }

  void store_in_runs(const Expr& buffer, const Expr& values, Block& out) {
    const Type* element = values.type->element;
    const std::uint64_t given = values.operands.size();
    std::uint64_t done = 0;
    for (; done + kWidestVector <= given; done += kWidestVector) {
      const auto first = values.operands.begin() + static_cast<std::ptrdiff_t>(done);
      Expr run = aggregate(vector_of(element, kWidestVector), {first, first + kWidestVector});
      out.push_back(evaluate(builtin(
          "vstore16", void_type(),
          list(std::move(run), integer(static_cast<std::int64_t>(done / kWidestVector)), buffer),
          Effect::Writes)));
    }
    for (; done < given; ++done)
      fill(program_, out, index(buffer, integer(static_cast<std::int64_t>(done))), values[done]);
    if (given == values.type->count) return;
    out.push_back(count_up(program_, given, values.type->count, [&](const Expr& i) {
      return list(evaluate(assign(index(buffer, i), zero(element))));
    }));
  }

  // Each other variable that is pointed to is a further parameter.
  void add_pointers(std::uint32_t own, Function& kernel) {
    std::map<std::uint32_t, Variable*> buffers = {{own, kernel.parameters[0]}};
    for (const module::Relocation& relocation : variables_[own].relocations) {
      Variable*& target = buffers[relocation.target];
      if (target == nullptr)
        target = kernel.parameters.emplace_back(
            program_.add_local(name_of(relocation.target), buffer_of(void_type())));
      Expr address = cast(var(target), uint_type(64));
      if (relocation.addend != 0)
        address = binary(Op::Add, std::move(address), integer(relocation.addend, int_type(64)));
      fill(program_, kernel.body,
           reinterpret(var(kernel.parameters[0]), uint_type(64),
                       static_cast<std::int64_t>(relocation.offset)),
           std::move(address));
    }
  }

  Program& program_;
  const std::vector<module::Variable>& variables_;
  std::uint64_t table_bytes_left_ = kMostTableBytes;
};

} // namespace

std::vector<Function*> make_initializers(Program& program,
                                         const std::vector<module::Variable>& variables,
                                         const std::map<std::uint32_t, const Type*>& elements) {
  std::map<std::uint32_t, const Type*> wanted = elements;
  std::vector<std::uint32_t> pending;
  pending.reserve(wanted.size());
  for (const auto& [index, element] : wanted) pending.push_back(index);
  while (!pending.empty()) {
    const module::Variable& variable = variables[pending.back()];
    pending.pop_back();
    for (const module::Relocation& relocation : variable.relocations)
      if (wanted.emplace(relocation.target, void_type()).second)
        pending.push_back(relocation.target);
  }
  InitializerMaker maker(program, variables);
  std::vector<Function*> kernels;
  for (const auto& [index, element] : wanted)
    if (!variables[index].initial.empty() || !variables[index].relocations.empty())
      kernels.push_back(maker.make(index, element));
  return kernels;
}

} // namespace cuport::passes
