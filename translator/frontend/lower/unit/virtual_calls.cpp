#include "translator/frontend/lower/unit/virtual_calls.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/Support/xxhash.h>

namespace cuport::frontend {
namespace {

// By name where the struct has a field there, which keeps its other fields' spaces apart.
ir::Expr class_word(ir::Expr object, std::uint64_t offset) {
  const ir::Type* word = ir::uint_type(64);
  if (object.type == word) return object;
  const ir::Record* record = object.type->record;
  for (unsigned i = 0; record != nullptr && i < record->fields.size(); ++i) {
    const ir::Field& field = record->fields[i];
    if (offset >= field.offset && offset - field.offset < ir::size_of(field.type))
      return class_word(ir::member(std::move(object), i), offset - field.offset);
  }
  const bool is_array = object.type->is(ir::TypeKind::Array);
  return ir::reinterpret(is_array ? ir::decay(std::move(object))
                                  : ir::address_of(std::move(object)),
                         word, static_cast<std::int64_t>(offset));
}

// Whether a pointer to the first class may be taken for one to the second.
bool shares_address(const clang::CXXRecordDecl* derived, const clang::CXXRecordDecl* base) {
  if (derived == nullptr || base == nullptr || clang::declaresSameEntity(derived, base))
    return true;
  const clang::ASTRecordLayout& layout = derived->getASTContext().getASTRecordLayout(derived);
  return llvm::any_of(derived->bases(), [&](const clang::CXXBaseSpecifier& each) {
    const clang::CXXRecordDecl* direct = each.getType()->getAsCXXRecordDecl();
    return !each.isVirtual() && layout.getBaseClassOffset(direct).isZero() &&
           shares_address(direct, base);
  });
}

} // namespace

ir::Expr deallocate(UnitContext& unit, const clang::FunctionDecl* function, ir::Expr pointer,
                    const ir::Expr& bytes) {
  ir::Function* callee = function->hasBody() ? unit.function(function, Variant::Plain).function
                                             : unit.library_function("__cuport_free");
  std::vector<ir::Expr> arguments =
      ir::list(ir::cast(std::move(pointer), callee->parameters[0]->type));
  for (const ir::Variable* parameter : llvm::drop_begin(callee->parameters)) {
    if (arguments.size() > 1 || !function->getParamDecl(1)->getType()->isIntegerType() ||
        function->getParamDecl(1)->getType()->isEnumeralType())
      refuse({}, "heap", "this 'operator delete' takes more than a size; give it a plainer form");
    arguments.push_back(ir::convert(bytes, parameter->type));
  }
  return ir::call(callee, std::move(arguments));
}

void VirtualCalls::add_class(const clang::CXXRecordDecl* decl) {
  if (decl->isDynamicClass() && decl->getNumVBases() == 0 && !llvm::is_contained(classes_, decl))
    classes_.push_back(decl);
}

std::vector<VirtualCalls::Path> VirtualCalls::paths_of(const clang::CXXRecordDecl* decl) {
  std::vector<Path> paths = {{{decl, 0}}};
  for (std::size_t next = 0; next < paths.size(); ++next) {
    const Base last = paths[next].back();
    for (const clang::CXXBaseSpecifier& each : last.decl->bases()) {
      const clang::CXXRecordDecl* base = each.getType()->getAsCXXRecordDecl();
      if (!base->isDynamicClass()) continue;
      Path longer = paths[next];
      longer.push_back({base, last.offset + unit_.types.slot(last.decl, base).offset});
      paths.push_back(std::move(longer));
    }
  }
  return paths;
}

ir::Expr VirtualCalls::number_of(const clang::CXXRecordDecl* decl, std::int64_t offset) {
  const ir::Constant*& number = numbers_[{decl, offset}];
  if (number != nullptr) return ir::named(number);
  const std::string suffix = offset == 0 ? "" : "_at_" + std::to_string(offset);
  const std::string file = decl->isExternallyVisible() ? "" : unit_.main_file();
  const auto hash = static_cast<std::int64_t>(
      llvm::xxh3_64bits(file + unit_.symbol(unit_.context.getRecordType(decl)) + suffix) | 1);
  number = unit_.program.add(ir::Constant{.name = plain_name(decl) + "_class" + suffix,
                                          .value = ir::integer(hash, ir::uint_type(64))});
  return ir::named(number);
}

void VirtualCalls::set_class(const ir::Expr& object, const clang::CXXRecordDecl* decl,
                             ir::Block& out) {
  if (!decl->isDynamicClass() || decl->getNumVBases() != 0) return;
  add_class(decl);
  std::set<std::int64_t> offsets;
  for (const Path& path : paths_of(decl)) offsets.insert(path.back().offset);
  for (const std::int64_t offset : offsets)
    out.push_back(ir::evaluate(ir::assign(class_word(object, offset), number_of(decl, offset))));
}

ir::Dispatch& VirtualCalls::dispatch_for(const Method& method) {
  return pointers_.dispatch_named((method.second ? "delete " : "virtual ") +
                                  symbols_.identity(method.first));
}

ir::Function VirtualCalls::signature_of(const clang::CXXMethodDecl* method) {
  ir::Function function{.result = unit_.types.of(method->getReturnType())};
  const auto add = [&](std::string name, const ir::Type* type) {
    function.parameters.push_back(unit_.program.add_local(std::move(name), type));
  };
  if (is_passed_by_address(method->getReturnType()))
    add("result", ir::pointer_to(std::exchange(function.result, ir::void_type())));
  add("self", unit_.types.of(method->getThisType()));
  for (const clang::ParmVarDecl* parameter : method->parameters()) {
    const clang::QualType type = parameter->getType();
    add(plain_name(parameter),
        is_passed_by_address(type) ? unit_.types.pointer_to(type) : unit_.types.of(type));
  }
  return function;
}

ir::Expr VirtualCalls::call(const clang::CXXMethodDecl* method, bool deletes, ir::Expr object,
                            std::vector<ir::Expr> arguments, const ir::Expr* target,
                            clang::SourceLocation place) {
  method = method->getCanonicalDecl();
  called_.emplace(method, deletes);
  ir::Dispatch& dispatch = dispatch_for({method, deletes});
  if (dispatch.dispatcher == nullptr) {
    ir::Function function = signature_of(method);
    function.name = joined(deletes ? "delete" : "virtual", plain_name(method));
    function.parameters.insert(function.parameters.begin(),
                               unit_.program.add_local("class_number", ir::uint_type(64)));
    dispatch.first_call = unit_.text.place(place);
    dispatch.trap = ir::call(unit_.library_function("__cuport_unknown_class"), {});
    dispatch.dispatcher = unit_.program.add(std::move(function));
  }
  ir::Block before;
  object = ir::pin(unit_.program, before, std::move(object));
  arguments.insert(arguments.begin(), ir::address_of(object));
  if (is_passed_by_address(method->getReturnType()))
    arguments.insert(arguments.begin(), ir::address_of(*target));
  arguments.insert(arguments.begin(), class_word(object, 0));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = ir::convert(std::move(arguments[i]), dispatch.dispatcher->parameters[i]->type);
  return ir::sequence(std::move(before), ir::call(dispatch.dispatcher, std::move(arguments)));
}

// The target moves from the base to the class that overrides the method, and calls that.
void VirtualCalls::add_target(const Path& path, const Method& method) {
  const clang::CXXMethodDecl* overrider = nullptr;
  const Base& owner = *llvm::find_if(path, [&](const Base& each) {
    return (overrider = method.first->getCorrespondingMethodDeclaredInClass(each.decl)) != nullptr;
  });
  if (overrider->isPureVirtual() || !overrider->hasAttr<clang::CUDADeviceAttr>() ||
      (!overrider->hasBody() && (overrider->isInlined() || !symbols_.is_relocatable())))
    return;
  if (!shares_address(overrider->getReturnType()->getPointeeCXXRecordDecl(),
                      method.first->getReturnType()->getPointeeCXXRecordDecl()))
    refuse(overrider->getLocation(), "virtual",
           "'" + source_name(overrider) +
               "' returns a class whose base lies elsewhere in it; "
               "return the same type as the method that it overrides");

  const Callee callee = unit_.function(overrider, Variant::Plain);
  ir::Function thunk = signature_of(method.first);
  thunk.name = callee.function->name + "_thunk";
  thunk.is_library = true;
  const std::size_t position = callee.takes_result ? 1 : 0;
  const ir::Expr self = ir::address_of(ir::reinterpret(
      ir::var(thunk.parameters[position]), unit_.types.of(unit_.context.getRecordType(owner.decl)),
      owner.offset - path.back().offset));
  std::vector<ir::Expr> arguments;
  for (std::size_t i = 0; i < thunk.parameters.size(); ++i)
    if (i != position || callee.takes_object)
      arguments.push_back(ir::convert(i == position ? self : ir::var(thunk.parameters[i]),
                                      callee.function->parameters[arguments.size()]->type));
  ir::Expr result = ir::call(callee.function, std::move(arguments));
  if (thunk.result->is(ir::TypeKind::Void))
    thunk.body.push_back(ir::evaluate(std::move(result)));
  else
    thunk.body.emplace_back(ir::StmtKind::Return, ir::convert(std::move(result), thunk.result));
  if (method.second) {
    const clang::FunctionDecl* release =
        cast<clang::CXXDestructorDecl>(overrider)->getOperatorDelete();
    if (release == nullptr) return;
    const auto bytes = static_cast<std::int64_t>(ir::size_of(self.type->element));
    thunk.body.push_back(ir::evaluate(deallocate(unit_, release, self, ir::integer(bytes))));
  }
  dispatch_for(method).targets.push_back(
      {number_of(path.front().decl, path.back().offset), unit_.program.add(std::move(thunk))});
}

// A target may make objects of further classes, and make further calls. Under -rdc, other files may
// call any method.
void VirtualCalls::finish() {
  std::set<std::tuple<const clang::CXXRecordDecl*, std::int64_t, Method>> done;
  const auto visit = [&](const Path& path, const Method& method) {
    const bool is_called = called_.contains(method);
    const bool is_exported =
        symbols_.is_relocatable() && !unit_.text.is_library(path.front().decl->getLocation());
    if (!(is_called || is_exported) ||
        !done.emplace(path.front().decl, path.back().offset, method).second)
      return;
    try {
      blaming(unit_.text, method.first->getLocation(), [&] { add_target(path, method); });
    } catch (const Refusal& refusal) {
      if (is_called) pointers_.refuse_calls(dispatch_for(method).dispatcher, refusal);
    }
  };
  for (std::size_t before = SIZE_MAX; std::exchange(before, done.size()) != done.size();)
    for (const clang::CXXRecordDecl* decl : std::vector(classes_))
      for (const Path& path : paths_of(decl))
        for (const clang::CXXMethodDecl* method : path.back().decl->methods()) {
          if (method->isVirtual()) visit(path, {method->getCanonicalDecl(), false});
          if (method->isVirtual() && isa<clang::CXXDestructorDecl>(method))
            visit(path, {method->getCanonicalDecl(), true});
        }
}

} // namespace cuport::frontend
