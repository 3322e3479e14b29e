#include "translator/host/plan.h"

#include "translator/host/functions.h"

#include <clang/AST/Mangle.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Lex/Preprocessor.h>

#include <set>

namespace cuport::host {
namespace {

template <class Attribute> bool has_written(const clang::Decl& decl) {
  const auto* attribute = decl.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

bool has_note(const clang::Decl& decl, llvm::StringRef text) {
  return llvm::any_of(decl.specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto* note) { return note->getAnnotation() == text; });
}

bool is_device_only(const clang::FunctionDecl& function) {
  return has_written<clang::CUDADeviceAttr>(function) && !function.hasAttr<clang::CUDAHostAttr>();
}

// Whether the host has only a shadow of it, whose address stands for the variable.
bool is_shadow(const clang::VarDecl& variable) {
  return variable.hasGlobalStorage() && (has_written<clang::CUDADeviceAttr>(variable) ||
                                         has_written<clang::CUDAConstantAttr>(variable) ||
                                         variable.hasAttr<clang::CUDASharedAttr>() ||
                                         variable.getType()->isCUDADeviceBuiltinTextureType() ||
                                         variable.getType()->isCUDADeviceBuiltinSurfaceType());
}

// As when a program writes strlen for the device. To the host compiler that is the C library's.
bool has_host_twin(const clang::FunctionDecl& function) {
  const auto same_type = [&](const clang::ParmVarDecl* a, const clang::ParmVarDecl* b) {
    return function.getASTContext().hasSameUnqualifiedType(a->getType(), b->getType());
  };
  return !function.isTemplated() && !function.isCXXClassMember() &&
         llvm::any_of(
             function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()),
             [&](const clang::NamedDecl* named) {
               const auto* other = llvm::dyn_cast<clang::FunctionDecl>(named->getUnderlyingDecl());
               return other && !is_device_only(*other) &&
                      other->getCanonicalDecl() != function.getCanonicalDecl() &&
                      std::ranges::equal(other->parameters(), function.parameters(), same_type);
             });
}

bool returns_value(const clang::Stmt* stmt) {
  if (!stmt || llvm::isa<clang::LambdaExpr>(stmt)) return false;
  const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(stmt);
  return exit ? exit->getRetValue() != nullptr : llvm::any_of(stmt->children(), returns_value);
}

// Host code may evaluate the function as a constant, or ask for the type that its body gives it.
bool host_needs_body(const clang::FunctionDecl& function) {
  return function.isConstexpr() || (function.getDeclaredReturnType()->getContainedDeducedType() &&
                                    returns_value(function.getBody()));
}

class Planner : public clang::RecursiveASTVisitor<Planner> {
public:
  Planner(clang::ASTContext& context, const Reading& reading, const frontend::SourceOptions& source,
          const DeviceFacts& facts, HostSide& side)
      : reading_(reading), source_(source), facts_(facts), side_(side),
        mangler_(context.createMangleContext()) {}

  std::vector<Rewrite> run(clang::ASTContext& context) {
    TraverseAST(context);
    spell_out_noinline();
    drop_repeated_inline();
    return std::move(rewrites_);
  }

  bool TraverseDecl(clang::Decl* decl) {
    if (!decl || decl->isImplicit() ||
        (llvm::isa<clang::NamespaceDecl>(decl) && !reading_.has(decl->getBeginLoc())))
      return true;
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(decl))
      if (!reading_.has(function->getLocation()) || !add_function(*function)) return true;
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl))
      if (!add_variable(*variable)) return true;
    return RecursiveASTVisitor::TraverseDecl(decl);
  }

  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) {
    if (add_lambda(*lambda)) return RecursiveASTVisitor::TraverseLambdaExpr(lambda);
    for (const auto& [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      if (lambda->isInitCapture(&capture)) TraverseStmt(value);
    return true;
  }

  bool VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr* launch) {
    rewrites_.push_back(launch_as_call(reading_, *launch));
    return true;
  }

  bool VisitDeclRefExpr(const clang::DeclRefExpr* use) {
    if (use->isNonOdrUse() != clang::NOUR_Unevaluated) add_use(*use, *use->getDecl());
    return true;
  }

  bool VisitUnresolvedLookupExpr(const clang::UnresolvedLookupExpr* use) {
    for (const clang::NamedDecl* found : use->decls())
      if (const auto* family = llvm::dyn_cast<clang::VarTemplateDecl>(found->getUnderlyingDecl()))
        add_use(*use, *family->getTemplatedDecl());
    return true;
  }

  // GCC refuses `struct ::space::Name {`, which nvcc never shows it.
  bool VisitTagDecl(const clang::TagDecl* tag) {
    if (!tag->isThisDeclarationADefinition() || !tag->getQualifier()) return true;
    const clang::SourceLocation start = tag->getQualifierLoc().getBeginLoc();
    if (!reading_.has(start)) return true;
    if (const std::size_t at = reading_.index(start);
        reading_.tokens[at].is(clang::tok::coloncolon))
      rewrites_.push_back({at, {{Change::Kind::Replace, {at, at}, " "}}});
    return true;
  }

  // Nothing outside its function can name such a variable.
  bool VisitDeclStmt(const clang::DeclStmt* statement) {
    for (const clang::Decl* decl : statement->decls()) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl);
      if (!variable || !variable->isStaticLocal() || !is_shadow(*variable) ||
          variable->isTemplated() || variable->hasAttr<clang::CUDASharedAttr>())
        continue;
      const std::size_t end = reading_.index(statement->getEndLoc());
      rewrites_.push_back({end,
                           {after(end, " CUPORT_LOCAL_VARIABLE(" +
                                           bytes_literal(frontend::symbol_of(*mangler_, variable)) +
                                           ", " + variable->getNameAsString() + ");")}});
    }
    return true;
  }

private:
  bool is_system(const clang::Decl& decl) const {
    return reading_.sources.isInSystemHeader(decl.getLocation());
  }

  void add_specifier(const clang::DeclaratorDecl& decl, const std::string& text, bool is_optional) {
    const std::size_t first = reading_.index(decl.getInnerLocStart());
    const std::size_t name = reading_.index(decl.getLocation());
    // Anchored at the name, the edit leaves the macros in front of it alone.
    rewrites_.push_back({.anchor = reading_.tokens[name].getLocation().isFileID() ? name : first,
                         .changes = {before(first, text + " ")},
                         .is_optional = is_optional});
  }

  // These three say whether the host keeps the code inside.

  bool add_function(const clang::FunctionDecl& function) {
    if (function.isTemplateInstantiation()) return false;
    const bool has_body = function.doesThisDeclarationHaveABody() && !function.isDefaulted();
    if (function.hasAttr<clang::CUDAGlobalAttr>()) {
      drop_global_word(function);
      if (has_body)
        rewrites_.push_back(
            stub_for(reading_, function,
                     function.isTemplated() ? "" : frontend::symbol_of(*mangler_, &function)));
      return !has_body;
    }
    // The host compiler emits these only if they are used, so libraries can stay as they are.
    const bool is_lazy = function.isInlined() || function.isTemplated();
    if (!is_device_only(function) || (is_system(function) && (is_lazy || !has_body))) return true;
    if (has_host_twin(function)) {
      const TokenRange all{reading_.index(function.getBeginLoc()),
                           reading_.index(function.getEndLoc())};
      rewrites_.push_back({all.last, {{Change::Kind::Replace, all, ";"}}});
      return false;
    }
    if (!has_body) return true;
    // Under -rdc, the initial value of another file's variable may be its address.
    const bool is_exported = source_.relocatable && function.isExternallyVisible() &&
                             !llvm::isa<clang::CXXConstructorDecl>(function) &&
                             !host_needs_body(function);
    if (!is_lazy && !is_exported) add_specifier(function, "inline", /*is_optional=*/false);
    if (host_needs_body(function)) return true;
    rewrites_.push_back(without_body(reading_, function));
    return false;
  }

  bool add_variable(const clang::VarDecl& variable) {
    if (variable.getDeclContext()->isTranslationUnit() && !is_system(variable) &&
        variable.getIdentifier() && variable.getName() == "warpSize")
      side_.defines_warp_size = true;
    if (!is_shadow(variable) || variable.isLocalVarDecl()) return true;
    if (variable.isThisDeclarationADefinition() == clang::VarDecl::DeclarationOnly ||
        (is_system(variable) && variable.getType().isConstant(variable.getASTContext())))
      return false;
    if (const std::string name = variable.getQualifiedNameAsString(); listed_.insert(name).second)
      for (const auto& [key, each] : llvm::make_range(facts_.variables.equal_range(name)))
        side_.variables.push_back(each);
    if (!source_.relocatable) keep_private(variable);
    return false;
  }

  bool add_lambda(const clang::LambdaExpr& lambda) {
    const clang::CXXRecordDecl& closure = *lambda.getLambdaClass();
    const clang::FunctionDecl& body = *lambda.getCallOperator();
    const auto known = facts_.lambdas.find(DeviceFacts::name_of(closure));
    const bool reaches_kernel = known != facts_.lambdas.end();
    // Another source may launch what an inline function returns, and both must agree on its type.
    if (!reaches_kernel && (!has_written<clang::CUDADeviceAttr>(body) || is_system(closure)))
      return true;
    const bool knows_captures = reaches_kernel || !closure.isDependentContext();
    const bool drops_body =
        knows_captures && is_device_only(body) &&
        (lambda.hasExplicitResultType() ? !body.getDeclaredReturnType()->getContainedDeducedType()
                                        : !returns_value(lambda.getBody()));
    rewrites_.push_back(numbered_lambda(reading_, lambda,
                                        reaches_kernel   ? known->second
                                        : knows_captures ? implicit_captures(closure)
                                                         : std::vector<Capture>(),
                                        drops_body));
    return !drops_body;
  }

  // Without -rdc, each source has device variables of its own, whatever their linkage.
  void keep_private(const clang::VarDecl& variable) {
    if (!variable.isExternallyVisible() || variable.isInline() || variable.isTemplated() ||
        variable.isStaticDataMember() || llvm::isa<clang::VarTemplateSpecializationDecl>(variable))
      return;
    const clang::VarDecl& first = *variable.getFirstDecl();
    const auto* linkage = llvm::dyn_cast<clang::LinkageSpecDecl>(first.getLexicalDeclContext());
    if (first.isLocalVarDecl() || is_system(first) || (linkage && !linkage->hasBraces()) ||
        (first.hasExternalStorage() && first.isExternC()))
      return;
    add_specifier(first, first.hasExternalStorage() ? "CUPORT_PRIVATE" : "static",
                  /*is_optional=*/false);
    if (first.hasExternalStorage()) side_.private_tag = frontend::source_identity(source_);
  }

  void add_use(const clang::Expr& use, const clang::Decl& used) {
    if (!has_note(used, "cuport:managed")) return;
    const std::size_t first = reading_.index(use.getBeginLoc());
    rewrites_.push_back(
        {first,
         {before(first, "__cuport::managed("), after(reading_.index(use.getEndLoc()), ")")}});
  }

  // It means nothing to the host compiler, and a stub is no kernel.
  void drop_global_word(const clang::FunctionDecl& kernel) {
    const auto* attribute = kernel.getAttr<clang::CUDAGlobalAttr>();
    const clang::SourceLocation name = attribute->getLocation();
    if (attribute->isInherited() || !reading_.has(name) || !name.isMacroID() ||
        !reading_.sources.getImmediateExpansionRange(name).getBegin().isFileID())
      return;
    const TokenRange word = reading_.expansion_of(reading_.index(name));
    rewrites_.push_back({.anchor = reading_.index(kernel.getLocation()),
                         .changes = {{Change::Kind::Replace, word}},
                         .is_optional = true});
  }

  // It cannot be a macro, because the C++ library has the same word inside attributes.
  void spell_out_noinline() {
    namespace tok = clang::tok;
    for (std::size_t i = 1; i < reading_.tokens.size(); ++i)
      if (reading_.tokens[i].is(tok::kw___noinline__) &&
          !reading_.tokens[i - 1].isOneOf(tok::l_paren, tok::comma, tok::coloncolon))
        rewrites_.push_back({.anchor = i,
                             .changes = {{Change::Kind::Replace, {i, i}, "CUPORT_NOINLINE"}},
                             .suits_every_use = true});
  }

  // GCC refuses `inline __forceinline__`.
  void drop_repeated_inline() {
    namespace tok = clang::tok;
    std::optional<std::size_t> kept;
    for (std::size_t i = 0; i < reading_.tokens.size(); ++i) {
      if (reading_.tokens[i].isOneOf(tok::semi, tok::l_brace, tok::r_brace)) kept.reset();
      if (reading_.tokens[i].isNot(tok::kw_inline)) continue;
      if (!kept) {
        kept = i;
        continue;
      }
      const bool is_written = reading_.tokens[*kept].getLocation().isFileID();
      const std::size_t spare = is_written ? std::exchange(*kept, i) : i;
      rewrites_.push_back({spare, {{Change::Kind::Replace, {spare, spare}}}});
    }
  }

  const Reading& reading_;
  const frontend::SourceOptions& source_;
  const DeviceFacts& facts_;
  HostSide& side_;
  const std::unique_ptr<clang::MangleContext> mangler_;
  std::vector<Rewrite> rewrites_;
  std::set<std::string> listed_;
};

} // namespace

std::vector<Rewrite> plan(clang::ASTContext& context, const Reading& reading,
                          const frontend::SourceOptions& source, const DeviceFacts& facts,
                          HostSide& side) {
  return Planner(context, reading, source, facts, side).run(context);
}

} // namespace cuport::host
