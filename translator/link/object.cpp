// A pointer is stored as a number, with 0 for null. Things of each kind are numbered as they first
// appear. A new type's fields follow at once. The fields of the other kinds come at the end, in the
// order in which they appeared, so cycles and long chains of calls need no recursion.
#include "translator/link/object.h"

#include "module/encoding.h"
#include "module/serialize.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

namespace cuport::support {

template <> constexpr auto kLargest<ir::Space> = std::uint64_t(ir::Space::Tagged);
template <> constexpr auto kLargest<ir::TypeKind> = std::uint64_t(ir::TypeKind::Opaque);
template <> constexpr auto kLargest<ir::ExprKind> = std::uint64_t(ir::ExprKind::Sequence);
template <> constexpr auto kLargest<ir::Op> = std::uint64_t(ir::Op::Comma);
template <> constexpr auto kLargest<ir::Effect> = std::uint64_t(ir::Effect::Fence);
template <> constexpr auto kLargest<ir::StmtKind> = std::uint64_t(ir::StmtKind::Return);
template <> constexpr auto kLargest<ir::Storage> = std::uint64_t(ir::Storage::Log);
template <> constexpr auto kLargest<ir::Binding> = std::uint64_t(ir::Binding::Strong);

} // namespace cuport::support

namespace cuport::link {
namespace {

using support::Is;

constexpr std::string_view kMagic = "CUPORTIR";
// Any change to these lists, or to the enumerations above, makes a new version.
constexpr std::uint32_t kVersion = 3;

void require(bool holds) {
  if (!holds) throw module::FormatError("its device code is damaged; compile its source again");
}

// A list like any other, but that a statement cannot be made without a kind.
void statements(auto& io, const ir::Block& block) { io.all(block); }
void statements(auto& io, ir::Block& block) {
  std::size_t left = 0;
  for (io.all(left); left > 0; --left) io.all(block.emplace_back(ir::StmtKind::Comment));
}

// So that a new built-in or intrinsic may stand anywhere in its enumeration.
void by_name(auto& io, const auto& which, auto /*find*/) { io.all(traits_of(which).name); }
template <class Enum>
void by_name(auto& io, Enum& which, std::optional<Enum> (*find)(std::string_view)) {
  std::string_view name;
  io.all(name);
  const std::optional<Enum> found = find(name);
  require(found.has_value());
  which = *found;
}

void fields(auto& io, Is<ir::Access> auto& a) {
  io.all(a.space, a.is_const, a.is_volatile, a.may_alias, a.choices);
}
void fields(auto& io, Is<ir::Type> auto& t) {
  io.all(t.kind, t.bits, t.is_signed, t.element, t.count, t.access, t.record, t.name);
}
void fields(auto& io, Is<ir::Field> auto& f) {
  io.all(f.name, f.type, f.offset, f.is_volatile, f.comment);
}
void fields(auto& io, Is<ir::Record> auto& r) {
  io.all(r.name, r.comment, r.is_union, r.fields, r.size, r.alignment, r.is_incomplete);
}
void fields(auto& /*io*/, Is<std::monostate> auto& /*nothing*/) {}
void fields(auto& io, Is<ir::FieldIndex> auto& f) { io.all(f.index); }
void fields(auto& io, Is<ir::Conversion> auto& c) { io.all(c.is_implicit); }
void fields(auto& io, Is<ir::FunctionCall> auto& c) { io.all(c.function, c.right_to_left); }
void fields(auto& io, Is<ir::Builtin> auto& b) {
  by_name(io, b.id, ir::builtin_named);
  io.all(b.spelling, b.effect);
}
void fields(auto& io, Is<ir::IntrinsicCall> auto& c) {
  by_name(io, c.which, ir::intrinsic_named);
  io.all(c.axis, c.is_weak, c.has_active_flag);
}
void fields(auto& io, Is<ir::Detail> auto& detail) {
  std::visit(
      [&](auto& held) {
        if constexpr (Is<std::remove_reference_t<decltype(held)>, ir::Block>)
          statements(io, held);
        else
          io.all(held);
      },
      detail);
}
void fields(auto& io, const ir::Expr& e) {
  io.all(e.kind());
  if (e) io.all(e.type, e.detail(), e.operands, e.value);
}
void fields(auto& io, ir::Expr& e) {
  ir::ExprKind kind{};
  io.all(kind);
  if (kind == ir::ExprKind::None) return;
  ir::Detail detail = ir::blank_detail(kind);
  io.all(e.type, detail, e.operands);
  require(ir::shape_error(kind, detail, e.operands.size()).empty());
  e = ir::Expr(kind, e.type, std::move(detail), std::move(e.operands));
  io.all(e.value);
}
void fields(auto& io, Is<ir::Stmt> auto& s) {
  io.all(s.kind, s.starts_paragraph, s.unroll, s.location.file, s.location.line, s.comment,
         s.variable, s.expr, s.step);
  for (auto* block : {&s.setup, &s.body, &s.otherwise}) statements(io, *block);
}
void fields(auto& io, Is<ir::Variable> auto& v) {
  io.all(v.name, v.type, v.storage, v.is_const, v.is_volatile, v.is_restrict, v.alignment,
         v.extents, v.initial, v.module_index, v.is_addressed, v.is_changed_through_pointer);
}
void fields(auto& io, Is<ir::Constant> auto& c) {
  io.all(c.name, c.value, c.is_macro, c.comment, c.is_function_number);
}
void fields(auto& io, Is<ir::Function> auto& f) {
  io.all(f.name, f.comment, f.result, f.parameters, f.is_kernel, f.is_library, f.force_inline,
         f.is_convergent, f.attributes);
  statements(io, f.body);
}
void fields(auto& io, Is<Problem> auto& p) { io.all(p.place, p.name, p.message, p.excerpt); }
void fields(auto& io, Is<ir::Symbol> auto& s) {
  io.all(s.name, s.source_name, s.binding, s.place, s.function, s.variable, s.unused_object,
         s.problem);
}
void fields(auto& io, Is<ir::DispatchTarget> auto& t) { io.all(t.number, t.function); }
void fields(auto& io, Is<ir::Dispatch> auto& d) {
  io.all(d.type, d.targets, d.dispatcher, d.trap, d.first_call);
}
void fields(auto& io, Is<ir::Kernel> auto& k) { io.all(k.function, k.problem); }
template <class T> void fields(auto& io, T* const& pointer) { io.write(pointer); }
template <class T> void fields(auto& io, T*& pointer) { io.read(pointer); }

// `described` is a stored module, which has the descriptions of the kernels and variables.
void all_fields(auto& io, auto& object, auto& described, auto& kernels, auto& least_lowering) {
  io.all(described, object.contract, least_lowering, object.waits, object.attachment, kernels,
         object.unit.symbols, object.unit.dispatches, object.unit.stack_overflow);
  for (; !io.deferred.empty(); io.deferred.pop()) io.deferred.front()();
}

class Writer : public support::Encoder<Writer> {
public:
  template <class T> void write(const T* thing) {
    if (thing == nullptr) return all(0U);
    auto& numbers = std::get<Numbers<T>>(numbers_);
    const auto [known, is_new] = numbers.try_emplace(thing, numbers.size() + 1);
    all(known->second);
    if (!is_new) return;
    if constexpr (std::is_same_v<T, ir::Type>)
      all(*thing);
    else
      deferred.emplace([this, thing] { all(*thing); });
  }

  std::queue<std::function<void()>> deferred;

private:
  template <class T> using Numbers = std::unordered_map<const T*, std::size_t>;
  std::tuple<Numbers<ir::Type>, Numbers<ir::Record>, Numbers<ir::Variable>, Numbers<ir::Constant>,
             Numbers<ir::Function>>
      numbers_;
};

class Reader : public support::Decoder<Reader> {
public:
  Reader(std::string_view bytes, ir::Program& program) : Decoder(bytes), program_(program) {}
  static void check(bool holds) { require(holds); }

  void read(const ir::Type*& type) {
    const std::uint64_t position = number();
    if (position == types_.size()) {
      types_.push_back(nullptr);
      ir::Type read;
      all(read);
      types_[position] = ir::intern(std::move(read));
    }
    require(position < types_.size());
    type = types_[position];
  }

  template <class Pointee> void read(Pointee*& pointer) {
    using T = std::remove_const_t<Pointee>;
    std::vector<T*>& things = made<T>();
    const std::uint64_t position = number();
    if (position == things.size() + 1)
      deferred.emplace([this, thing = things.emplace_back(program_.add(T{}))] { all(*thing); });
    require(position <= things.size());
    pointer = position == 0 ? nullptr : things[position - 1];
  }

  template <class T> std::vector<T*>& made() { return std::get<std::vector<T*>>(made_); }

  std::queue<std::function<void()>> deferred;

private:
  ir::Program& program_;
  std::vector<const ir::Type*> types_{nullptr};
  std::tuple<std::vector<ir::Record*>, std::vector<ir::Variable*>, std::vector<ir::Constant*>,
             std::vector<ir::Function*>>
      made_;
};

} // namespace

bool needs_link(const ir::Unit& unit) {
  std::set<const void*> missing;
  for (const ir::Symbol& symbol : unit.symbols) {
    if (symbol.binding != ir::Binding::Needed) continue;
    if (symbol.function != nullptr) missing.insert(symbol.function);
    // Shared memory that one file alone reaches may as well be that file's.
    if (symbol.variable != nullptr && ir::is_in_module(*symbol.variable))
      missing.insert({symbol.variable, &unit.variables[symbol.variable->module_index]});
  }
  for (const ir::Dispatch& dispatch : unit.dispatches)
    if (dispatch.dispatcher != nullptr) missing.insert(dispatch.dispatcher);
  if (missing.empty()) return false;

  for (const module::Variable& variable : unit.variables)
    for (const module::Relocation& relocation : variable.relocations)
      if (missing.contains(&unit.variables[relocation.target])) return true;
  std::vector<ir::Function*> kernels;
  for (const ir::Kernel& kernel : unit.kernels)
    if (!kernel.problem) kernels.push_back(kernel.function);
  return std::ranges::any_of(ir::call_tree(kernels), [&](const ir::Function* function) {
    return ir::any_expr(function->body, [&](const ir::Expr& expr) {
      return missing.contains(expr.function()) || missing.contains(expr.variable());
    });
  });
}

std::string store(const Object& object) {
  module::Module module = object.module;
  module.variables = object.unit.variables;
  const std::vector<ir::Kernel>& kernels = object.unit.kernels;
  for (const ir::Kernel& kernel : kernels) module.kernels.push_back(kernel.description);
  const std::string described = module::serialize(module);
  const auto least_lowering = static_cast<unsigned>(object.least_lowering);

  Writer writer;
  all_fields(writer, object, described, kernels, least_lowering);
  return module::seal(kMagic, kVersion, writer.bytes());
}

std::string_view take_stored(std::string_view& bytes) {
  require(bytes.size() >= module::kHeaderSize && bytes.starts_with(kMagic) &&
          module::length_of(bytes) <= bytes.size() - module::kHeaderSize);
  const std::string_view stored = bytes.substr(0, module::kHeaderSize + module::length_of(bytes));
  bytes.remove_prefix(stored.size());
  return stored;
}

std::unique_ptr<Object> load(std::string_view stored) {
  require(stored.size() >= module::kHeaderSize && stored.starts_with(kMagic));
  const std::uint32_t version = module::version_of(stored);
  if (version > kVersion)
    throw module::FormatError("its device code has format " + std::to_string(version) +
                              ", from a newer cuport; link with that release");
  if (version < kVersion)
    throw module::FormatError("its device code is from an older cuport; compile its source again");
  require(module::is_intact(stored));

  auto object = std::make_unique<Object>();
  ir::Unit& unit = object->unit;
  // The statements' file names are views of these bytes.
  Reader reader(unit.program.keep(stored.substr(module::kHeaderSize)), unit.program);
  std::string described;
  unsigned least_lowering = 0;
  all_fields(reader, *object, described, unit.kernels, least_lowering);
  require(reader.finished() && least_lowering <= unsigned(module::Lowering::Resumable));
  object->least_lowering = static_cast<module::Lowering>(least_lowering);
  object->functions = std::move(reader.made<ir::Function>());
  object->variables = std::move(reader.made<ir::Variable>());
  object->records = std::move(reader.made<ir::Record>());

  object->module = module::deserialize(described);
  unit.variables = std::exchange(object->module.variables, {});
  std::vector<module::Kernel> kernels = std::exchange(object->module.kernels, {});
  require(kernels.size() == unit.kernels.size());
  for (std::size_t i = 0; i < kernels.size(); ++i)
    unit.kernels[i].description = std::move(kernels[i]);
  for (const ir::Variable* variable : object->variables)
    require(!ir::is_in_module(*variable) || variable->module_index < unit.variables.size());
  return object;
}

std::string module_symbol(std::string_view stored) {
  return "__cuport_dlink_is_missing_or_stale_" + std::to_string(module::checksum_of(stored));
}

} // namespace cuport::link
