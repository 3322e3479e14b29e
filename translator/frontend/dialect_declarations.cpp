#include "translator/frontend/dialect_declarations.h"

#include "translator/frontend/dialect_errors.h"

#include <clang/AST/DeclFriend.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

namespace cuport::frontend {
namespace {

using Visit = llvm::function_ref<void(clang::Decl&)>;

void walk(clang::Decl& declaration, Visit visit);

template <class Template> void walk_template(Template& pattern, Visit visit) {
  walk(*pattern.getTemplatedDecl(), visit);
  if (!pattern.isCanonicalDecl()) return;
  for (auto* instance : pattern.specializations()) walk(*instance, visit);
}

// Every declaration outside system headers, with those in bodies and in templates' instances.
void walk(clang::Decl& declaration, Visit visit) {
  if (declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation()))
    return;
  visit(declaration);
  if (auto* function = llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
    walk_template(*function, visit);
  } else if (auto* record = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
    walk_template(*record, visit);
  } else if (auto* ally = llvm::dyn_cast<clang::FriendDecl>(&declaration)) {
    if (auto* named = ally->getFriendDecl(); named && named->getAsFunction())
      walk(*named->getAsFunction(), visit);
  } else if (auto* context = llvm::dyn_cast<clang::DeclContext>(&declaration)) {
    for (clang::Decl* member : context->decls()) walk(*member, visit);
  }
}

struct Sides {
  bool host = false;
  bool device = false;
  bool kernel = false;

  bool operator==(const Sides&) const = default;
};

template <class Attribute> bool is_written(const clang::FunctionDecl& function) {
  const auto* attribute = function.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

Sides written_sides(const clang::FunctionDecl& function) {
  return {is_written<clang::CUDAHostAttr>(function), is_written<clang::CUDADeviceAttr>(function),
          is_written<clang::CUDAGlobalAttr>(function)};
}

const char* spelling(Sides sides) {
  if (sides.kernel) return "__global__ ";
  return sides.host ? "__host__ __device__ " : "__device__ ";
}

void give_sides(const clang::FunctionDecl& function, Sides sides, SourceEditor& editor) {
  if (written_sides(function) == sides) return;
  editor.insert(function.getInnerLocStart(), spelling(sides));
}

// Two bodies are overloads in Clang's sense, written on purpose.
void unite(clang::Sema& sema, clang::FunctionDecl& first, clang::FunctionDecl& second,
           SourceEditor& editor) {
  const Sides a = written_sides(first);
  const Sides b = written_sides(second);
  const Sides both{a.host || b.host, a.device || b.device, a.kernel || b.kernel};
  if (a == b || both.device == both.kernel ||
      first.getCanonicalDecl() == second.getCanonicalDecl() ||
      (first.isDefined() && second.isDefined()) ||
      sema.IsOverload(&second, &first, /*UseMemberUsingDeclRules=*/false,
                      /*ConsiderCudaAttrs=*/false))
    return;
  give_sides(first, both, editor);
  give_sides(second, both, editor);
}

// A function that is defined elsewhere is checked only when a kernel reaches it.
class TwoSidedFunctions : public clang::ExternalASTSource {
public:
  ExtKind hasExternalDefinitions(const clang::Decl* declaration) override {
    const bool two_sided = declaration->hasAttr<clang::CUDAHostAttr>() &&
                           declaration->hasAttr<clang::CUDADeviceAttr>();
    return two_sided ? EK_Always : EK_ReplyHazy;
  }
};

void give_constructors_both_sides(clang::QualType type, SourceEditor& editor) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition()) return;
  for (const clang::CXXMethodDecl* method : record->methods()) {
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(method);
    if ((constructor ? constructor->isDefaultConstructor()
                     : llvm::isa<clang::CXXDestructorDecl>(method)) &&
        method->isUserProvided() && !method->hasAttr<clang::CUDADeviceAttr>())
      give_sides(*method, {.host = true, .device = true}, editor);
  }
  for (const clang::CXXBaseSpecifier& base : record->bases())
    give_constructors_both_sides(base.getType(), editor);
  for (const clang::FieldDecl* field : record->fields())
    if (!field->isInvalidDecl()) give_constructors_both_sides(field->getType(), editor);
}

bool was_shared(const clang::ValueDecl& variable) {
  return llvm::any_of(variable.specific_attrs<clang::AnnotateAttr>(), [](const auto* annotation) {
    return annotation->getAnnotation() == kSharedAnnotation;
  });
}

void make_shared(clang::VarDecl& variable) {
  variable.dropAttr<clang::AnnotateAttr>();
  variable.dropAttr<clang::CUDADeviceAttr>();
  variable.addAttr(clang::CUDASharedAttr::Create(variable.getASTContext()));
  variable.setStorageClass(clang::SC_Static);
  variable.setInit(nullptr);
}

// Clang took the variable for an automatic one, so it would copy what all threads should share.
void capture_by_reference(const clang::CXXRecordDecl& lambda, SourceEditor& editor) {
  std::string references;
  for (const clang::LambdaCapture& capture : lambda.captures())
    if (capture.getCaptureKind() == clang::LCK_ByCopy && was_shared(*capture.getCapturedVar()))
      references += ", &" + capture.getCapturedVar()->getNameAsString();
  if (!references.empty())
    editor.replace(lambda.getLocation(), Look::Ahead, R"(^(\[[[:space:]]*=))", "\\1" + references);
}

// What is left names the variable in its list of captures.
void refuse_copies(clang::Sema& sema, const clang::CXXRecordDecl& lambda) {
  for (const clang::LambdaCapture& capture : lambda.captures())
    if (capture.getCaptureKind() == clang::LCK_ByCopy && was_shared(*capture.getCapturedVar()))
      sema.Diag(capture.getLocation(),
                sema.getDiagnostics().getCustomDiagID(
                    clang::DiagnosticsEngine::Error,
                    "a lambda cannot capture the __shared__ object %0 by copy, because its type "
                    "has a constructor; capture it by reference"))
          << capture.getCapturedVar();
}

clang::CUDAFunctionTarget side_of_callee(const clang::Diagnostic& note) {
  constexpr unsigned kCalleeSide = 3;
  return static_cast<clang::CUDAFunctionTarget>(note.getRawArg(kCalleeSide));
}

bool could_be_constexpr(const clang::VarDecl& variable) {
  return variable.getType().isConstQualified() && variable.getType()->isRealFloatingType() &&
         !variable.isConstexpr() && !variable.isInvalidDecl() && variable.hasInit() &&
         !llvm::isa<clang::ParmVarDecl>(variable) &&
         !variable.getDeclContext()->isDependentContext() &&
         variable.getInit()->isCXX11ConstantExpr(variable.getASTContext());
}

} // namespace

void unite_sides(clang::Sema& sema, SourceEditor& editor) {
  using Name = std::pair<clang::DeclContext*, clang::DeclarationName>;
  llvm::DenseMap<Name, std::vector<clang::FunctionDecl*>> by_name;
  walk(*sema.getASTContext().getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (!function || function->isImplicit() || function->isTemplateInstantiation()) return;
    if (function->isExplicitlyDefaulted() && written_sides(*function) != Sides{} &&
        sema.getDiagnostics().hasErrorOccurred())
      give_sides(*function, {.host = true, .device = true}, editor);

    auto& namesakes = by_name[{function->getDeclContext()->getRedeclContext()->getPrimaryContext(),
                               function->getDeclName()}];
    for (clang::FunctionDecl* earlier : namesakes) unite(sema, *earlier, *function, editor);
    namesakes.push_back(function);
  });
}

void inherit_sides(clang::Sema& sema, clang::SourceLocation instance, clang::SourceLocation pattern,
                   SourceEditor& editor) {
  walk(*sema.getASTContext().getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (!function || function->getLocation() != pattern) return;
    if (const Sides sides = written_sides(*function); sides.device || sides.kernel)
      editor.replace(instance, Look::Back, "(template *< *>|template)[^;{}]*$",
                     std::string("\\1 ") + spelling(sides));
  });
}

void defer_checks_of_two_sided_functions(clang::ASTContext& context) {
  context.setExternalSource(llvm::makeIntrusiveRefCnt<TwoSidedFunctions>());
}

void defer_host_calls(const clang::Diagnostic& note, clang::Sema& sema, SourceEditor& editor) {
  const clang::FunctionDecl* const caller = sema.getCurFunctionDecl();
  if (caller && written_sides(*caller) == Sides{.device = true} &&
      side_of_callee(note) == clang::CUDAFunctionTarget::Host &&
      (caller->isInlined() || caller->isTemplated() || !caller->isExternallyVisible()))
    give_sides(*caller, {.host = true, .device = true}, editor);
}

void allow_unevaluated_calls(const clang::Diagnostic& note, clang::Sema& sema,
                             SourceEditor& editor) {
  const clang::FunctionDecl* const caller = sema.getCurFunctionDecl();
  if (caller && !caller->hasAttr<clang::CUDADeviceAttr>() && sema.isUnevaluatedContext() &&
      side_of_callee(note) == clang::CUDAFunctionTarget::Device)
    give_sides(*caller, {.host = true, .device = true}, editor);
}

void make_reals_constant(clang::Sema& sema, SourceEditor& editor) {
  // One declaration may hold several variables, and the word would apply to all.
  llvm::DenseMap<clang::SourceLocation, bool> suits;
  walk(*sema.getASTContext().getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    if (const auto* const variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
      suits.try_emplace(variable->getInnerLocStart(), true).first->second &=
          could_be_constexpr(*variable);
  });
  for (const auto& [start, all_suit] : suits)
    if (all_suit && start.isFileID()) editor.insert(start, "constexpr ");
}

void share_host_constructors(clang::Sema& sema, SourceEditor& editor) {
  walk(*sema.getASTContext().getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    const auto* const variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    if (variable && (variable->hasAttr<clang::CUDASharedAttr>() || was_shared(*variable)))
      give_constructors_both_sides(variable->getType(), editor);
  });
}

void yield_launch_shapes(clang::Sema& sema, SourceEditor& editor) {
  clang::ASTContext& context = sema.getASTContext();
  for (const char* name : {"blockDim", "gridDim"}) {
    const auto* const variable = context.getTranslationUnitDecl()
                                     ->lookup(&context.Idents.get(name))
                                     .find_first<clang::VarDecl>();
    if (variable && variable->getDefinition())
      editor.replace(variable->getFirstDecl()->getLocation(), Look::Line,
                     R"(^extern (CUPORT_INTRINSIC\([^)]*\)))", "");
  }
}

void share_captured_variables(clang::Sema& sema, SourceEditor& editor) {
  walk(*sema.getASTContext().getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    const auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
    if (record && record->isLambda()) capture_by_reference(*record, editor);
  });
}

void restore_shared_variables(clang::Sema& sema) {
  std::vector<clang::VarDecl*> variables;
  walk(*sema.getASTContext().getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
      if (was_shared(*variable)) variables.push_back(variable);
    } else if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration)) {
      if (record->isLambda()) refuse_copies(sema, *record);
    }
  });
  for (clang::VarDecl* variable : variables) make_shared(*variable);
}

bool in_device_function(clang::Sema& sema) {
  const clang::FunctionDecl* const function = sema.getCurFunctionDecl();
  return function && (function->hasAttr<clang::CUDAGlobalAttr>() ||
                      written_sides(*function) == Sides{.device = true});
}

bool at_file_scope(const clang::Sema& sema) {
  return sema.CurContext && !sema.CurContext->isFunctionOrMethod();
}

} // namespace cuport::frontend
