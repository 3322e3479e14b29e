#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/ir/walk.h"

namespace cuport::frontend {
namespace {

bool belongs_to_cub_or_thrust(const clang::Decl* decl) {
  const clang::DeclContext* scope = decl->getDeclContext();
  while (scope->getParent() != nullptr && !scope->getParent()->isTranslationUnit())
    scope = scope->getParent();
  const auto* outermost = dyn_cast<clang::NamespaceDecl>(scope);
  return outermost != nullptr &&
         (outermost->getName() == "cub" || outermost->getName() == "thrust");
}

// Whether destroying it runs no statement, leaving its bases aside unless `with_bases`.
bool is_destroyed_silently(const clang::CXXRecordDecl* decl, bool with_bases = true) {
  if (decl == nullptr || decl->hasTrivialDestructor()) return true;
  const auto is_silent = [](clang::QualType type) {
    return is_destroyed_silently(type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  };
  return decl->getDestructor()->hasTrivialBody() &&
         llvm::all_of(decl->fields(),
                      [&](const auto* each) { return is_silent(each->getType()); }) &&
         (!with_bases ||
          llvm::all_of(decl->bases(), [&](const auto& each) { return is_silent(each.getType()); }));
}

} // namespace

FunctionLowering::FunctionLowering(UnitLowering& unit, const clang::FunctionDecl* decl,
                                   Variant variant)
    : unit_(unit), program_(unit.program), types_(unit.types), text_(unit.text), decl_(decl),
      variant_(variant) {}

Callee FunctionLowering::declare() {
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(decl_);
  const bool returns_object = constructor != nullptr && variant_ == Variant::ByValue;
  ir::Function* function = callee_.function = program_.add(
      ir::Function{.name = returns_object ? joined("make", plain_name(constructor->getParent()))
                                          : plain_name(decl_),
                   .is_kernel = decl_->hasAttr<clang::CUDAGlobalAttr>(),
                   .is_library = text_.is_library(decl_->getLocation()),
                   .force_inline = decl_->hasAttr<clang::AlwaysInlineAttr>()});
  function->is_convergent = function->is_library && belongs_to_cub_or_thrust(decl_);
  if (!function->is_kernel && !function->force_inline && decl_->hasAttr<clang::NoInlineAttr>())
    function->attributes = "cuda_noinline";
  function->comment = text_.comment_on(decl_);
  declare_parameters();
  return callee_;
}

Callee FunctionLowering::called_by_itself() {
  is_recursive_ = true;
  return callee_;
}

Callee FunctionLowering::lower() {
  ir::Function* function = declare().function;
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(decl_);
  const bool returns_object = constructor != nullptr && variant_ == Variant::ByValue;
  cursor_ = text_.cursor_at(decl_->getBody()->getBeginLoc());
  function->body = scoped({.end = decl_->getEndLoc()}, [&](ir::Block& out) {
    if (returns_object) out.push_back(ir::declare(self_.variable()));
    if (constructor != nullptr) initialize_members(constructor, out);
    if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(decl_)) {
      // Only where a virtual call could tell. Clang does the same, so a destroyed object holds what
      // it does on the CPU reference.
      if (!destructor->getParent()->isEffectivelyFinal() &&
          !is_destroyed_silently(destructor->getParent(), false))
        unit_.virtual_calls.set_class(self_, destructor->getParent(), out);
      schedule_member_cleanups(destructor->getParent());
    }
    statements(decl_->getBody(), out);
  });
  if (ptx_)
    function->body.insert(function->body.begin(), ptx_->declarations.begin(),
                          ptx_->declarations.end());
  if (returns_object) {
    // A copy would not be the object whose address the constructor has handed out.
    if (self_.variable()->is_addressed) return {};
    function->body.emplace_back(ir::StmtKind::Return, self_);
  }
  if (callee_.takes_object && !is_recursive_) callee_.takes_object = !drop_unused_object();
  return callee_;
}

ir::Variable* FunctionLowering::add_parameter(std::string name, const ir::Type* type) {
  return callee_.function->parameters.emplace_back(program_.add_local(std::move(name), type));
}

void FunctionLowering::declare_parameters() {
  ir::Function& function = *callee_.function;
  const clang::QualType result = decl_->getReturnType();
  function.result = types_.of(variant_ == Variant::ByValue ? result.getNonReferenceType() : result);
  if (is_passed_by_address(result)) {
    result_ = ir::deref(ir::var(add_parameter("result", ir::pointer_to(function.result))));
    function.result = ir::void_type();
    callee_.takes_result = true;
  }
  const auto* method = dyn_cast<clang::CXXMethodDecl>(decl_);
  if (isa<clang::CXXConstructorDecl>(decl_) && variant_ == Variant::ByValue) {
    function.result = types_.of(method->getFunctionObjectParameterType());
    this_ = self_ = ir::var(program_.add_local("self", function.result));
  } else if (method != nullptr && method->isImplicitObjectMemberFunction()) {
    this_ = self_ = ir::deref(ir::var(add_parameter("self", types_.of(method->getThisType()))));
    callee_.takes_object = true;
    if (method->getParent()->isLambda()) bind_captures(method->getParent());
  }
  for (const clang::ParmVarDecl* parameter : decl_->parameters()) {
    clang::QualType type = parameter->getType();
    if (takes_value(decl_, variant_, type)) type = type.getNonReferenceType();
    const bool by_address = is_passed_by_address(type) && !function.is_kernel;
    ir::Variable* variable = blaming(text_, parameter->getLocation(), [&] {
      if (function.is_kernel) check_shared_with_host(type);
      return add_parameter(plain_name(parameter),
                           by_address ? types_.pointer_to(type) : types_.of(type));
    });
    variable->is_const = type.isConstQualified() && type->isScalarType();
    variable->is_restrict = type.isRestrictQualified();
    const bool indirect = (by_address || type->isReferenceType()) && variable->type->is_pointer();
    places_[parameter] = indirect ? ir::deref(ir::var(variable)) : ir::var(variable);
  }
}

void FunctionLowering::bind_captures(const clang::CXXRecordDecl* lambda) {
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
  clang::FieldDecl* captured_this = nullptr;
  lambda->getCaptureFields(captures, captured_this);
  for (const auto& [variable, field] : captures) places_[variable] = field_place(self_, field);
  if (captured_this == nullptr) return;
  this_ = field_place(self_, captured_this);
  if (captured_this->getType()->isPointerType()) this_ = ir::deref(this_);
}

void FunctionLowering::initialize_members(const clang::CXXConstructorDecl* constructor,
                                          ir::Block& block) {
  // An object that is built in place may have been set to zero, members in a base's tail included.
  const auto initialize_base = [&](const ir::Expr& target, const clang::Expr* given,
                                   ir::Block& out) {
    ir::Expr built = build(target, given, out);
    if (built && variant_ == Variant::Plain && !is_empty_class(given->getType()) &&
        types_.lends_tail(given->getType()->getAsRecordDecl()))
      store_without_tail(target, ir::spill(program_, out, std::move(built)), out);
    else if (built)
      store(target, std::move(built), out);
  };
  // The object is of this class once its bases have been built.
  bool has_class = constructor->isDelegatingConstructor();
  const auto set_class = [&] {
    if (!std::exchange(has_class, true))
      unit_.virtual_calls.set_class(self_, constructor->getParent(), block);
  };
  for (const clang::CXXCtorInitializer* member : constructor->inits()) {
    if (!member->isBaseInitializer()) set_class();
    full_statement(block, [&](ir::Block& out) {
      if (member->isDelegatingInitializer()) return initialize_base(self_, member->getInit(), out);
      if (const clang::Type* base = member->getBaseClass()) {
        const auto slot = types_.slot(constructor->getParent(), base->getAsCXXRecordDecl());
        return initialize_base(types_.part(self_, slot, {base, 0}), member->getInit(), out);
      }
      ir::Expr object = self_;
      if (const clang::IndirectFieldDecl* nested = member->getIndirectMember()) {
        for (const clang::NamedDecl* link : nested->chain().drop_back())
          object = field_place(std::move(object), cast<clang::FieldDecl>(link));
      }
      initialize_field(object, member->getAnyMember(), member->getInit(), out);
    });
  }
  set_class();
}

void FunctionLowering::schedule_member_cleanups(const clang::CXXRecordDecl* decl) {
  if (decl->isUnion()) return;
  std::vector<Cleanup>& cleanups = scopes_.back().cleanups;
  for (const clang::CXXBaseSpecifier& base : decl->bases()) {
    const clang::QualType type = base.getType();
    if (type.isDestructedType())
      cleanups.push_back(
          {types_.part(self_, types_.slot(decl, type->getAsCXXRecordDecl()), type), type});
  }
  for (const clang::FieldDecl* field : decl->fields()) {
    if (field->getType().isDestructedType() && !field->isAnonymousStructOrUnion())
      cleanups.push_back({field_place(self_, field), field->getType()});
  }
}

// Functors and lambdas without state read better as plain functions.
bool FunctionLowering::drop_unused_object() {
  ir::Function& function = *callee_.function;
  const ir::Variable* self = self_[0].variable();
  if (ir::any_expr(function.body, [&](const ir::Expr& expr) { return expr.variable() == self; }))
    return false;
  std::erase(function.parameters, self);
  return true;
}

} // namespace cuport::frontend
