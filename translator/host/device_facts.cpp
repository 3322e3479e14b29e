#include "translator/host/device_facts.h"

#include "module/instance_key.h"
#include "translator/host/reading.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/QualTypeNames.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/DJB.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cuport::host {
namespace {

using Closures = llvm::SetVector<const clang::CXXRecordDecl*>;

// The mangler takes a plain function, so this is how that reports the lambdas that it meets.
thread_local Closures* met_closures = nullptr;

std::optional<unsigned> number_for_mangling(clang::ASTContext& context,
                                            const clang::NamedDecl* decl) {
  const auto* closure = llvm::dyn_cast<clang::CXXRecordDecl>(decl);
  if (!closure || !closure->isLambda()) return std::nullopt;
  met_closures->insert(closure);
  return lambda_number(context.getSourceManager(), closure->getLocation());
}

// A lambda may also reach a kernel inside another one.
void add_captured_closures(clang::MangleContext& mangler, Closures& closures) {
  const llvm::SaveAndRestore meeting(met_closures, &closures);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < closures.size(); ++i)
    for (const clang::FieldDecl* field : closures[i]->fields())
      if (!field->getType()->isDependentType() && !field->getType()->isVariablyModifiedType())
        mangler.mangleCanonicalTypeName(field->getType().getCanonicalType(), llvm::nulls());
}

// The instances of a lambda in a template share one text, and so one order of captures.
void merge_captures(std::vector<Capture>& known, const std::vector<Capture>& more) {
  for (Capture& capture : known)
    capture.is_always &= std::ranges::count(more, capture.name, &Capture::name) > 0;
  auto place = known.begin();
  for (const Capture& capture : more) {
    const auto same = std::ranges::find(known, capture.name, &Capture::name);
    place = std::next(same != known.end() ? same : known.insert(place, {capture.name, false}));
  }
}

HostVariable host_variable(const clang::VarDecl& variable, const std::string& symbol) {
  HostVariable result{.name = variable.getNameAsString(), .symbol = symbol};
  const clang::ASTContext& context = variable.getASTContext();
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = policy.PrintCanonicalTypes = true;
  policy.AlwaysIncludeTypeForTemplateArgument = true;
  llvm::raw_string_ostream name(result.name);
  if (const auto* instance = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&variable))
    clang::printTemplateArgumentList(name, instance->getTemplateArgs().asArray(), policy);
  for (const clang::DeclContext* scope = variable.getDeclContext(); scope;
       scope = scope->getParent()) {
    if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      result.namespaces.insert(result.namespaces.begin(), space->getNameAsString());
    else if (const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(scope);
             owner && scope == variable.getDeclContext())
      result.name = context.getRecordType(owner).getAsString(policy) + "::" + result.name;
  }
  return result;
}

std::size_t argument_bytes(const clang::FunctionDecl& kernel) {
  const clang::ASTContext& context = kernel.getASTContext();
  std::size_t bytes = 0;
  for (const clang::ParmVarDecl* parameter : kernel.parameters())
    if (!parameter->getType()->isReferenceType() && !parameter->getType()->isIncompleteType())
      bytes += context.getTypeSizeInChars(parameter->getType()).getQuantity();
  return bytes;
}

// Two instances that differ only in namesakes among local types could not be told apart.
void add_instance(const clang::FunctionDecl& kernel, const std::string& mangled,
                  KernelInstance instance, std::map<std::string, KernelInstance>& instances) {
  const clang::FunctionDecl* pattern = kernel.getTemplateInstantiationPattern();
  if (!pattern) return;
  const std::optional<std::string> key = module::key_of_kernel(mangled);
  instance.key = template_label(*pattern) + " " + key.value_or("");
  if (!key || !instances.emplace(instance.key, instance).second)
    throw Obstacle(kernel.getPointOfInstantiation(),
                   "this instance of '" + kernel.getNameAsString() +
                       "' cannot be told from the others; give each type among its template "
                       "arguments a name of its own, outside any function");
}

} // namespace

std::vector<Capture> implicit_captures(const clang::CXXRecordDecl& closure) {
  std::vector<Capture> captures;
  for (const clang::LambdaCapture& capture : closure.captures()) {
    if (capture.isExplicit() || capture.capturesVLAType()) continue;
    std::string name =
        capture.capturesThis() ? "this" : capture.getCapturedVar()->getNameAsString();
    // Each element of a pack has the pack's name.
    if (capture.capturesVariable())
      if (const auto* owner =
              llvm::dyn_cast<clang::FunctionDecl>(capture.getCapturedVar()->getDeclContext()))
        if (const clang::FunctionDecl* pattern = owner->getTemplateInstantiationPattern())
          for (const clang::ParmVarDecl* parameter : pattern->parameters())
            if (parameter->isParameterPack() &&
                parameter->getLocation() == capture.getCapturedVar()->getLocation())
              name += "...";
    if (captures.empty() || captures.back().name != name) captures.push_back({name});
  }
  return captures;
}

unsigned lambda_number(const clang::SourceManager& sources, clang::SourceLocation lambda) {
  constexpr unsigned kColumns = 1000;
  const auto written_at = [&](clang::SourceLocation place) {
    place = sources.getSpellingLoc(place);
    if (sources.isWrittenInScratchSpace(place)) return 0U;
    return sources.getSpellingLineNumber(place) * kColumns + sources.getSpellingColumnNumber(place);
  };
  if (lambda.isFileID()) return written_at(lambda);
  std::string trail;
  for (; lambda.isMacroID(); lambda = sources.getImmediateMacroCallerLoc(lambda))
    trail += std::to_string(written_at(lambda)) + " " +
             std::to_string(written_at(sources.getImmediateExpansionRange(lambda).getBegin())) +
             " ";
  return llvm::djbHash(trail + std::to_string(written_at(lambda))) / 2 + 2;
}

std::string template_label(const clang::FunctionDecl& pattern) {
  return llvm::utohexstr(llvm::djbHash(pattern.getType().getAsString()));
}

DeviceFacts::LambdaName DeviceFacts::name_of(const clang::CXXRecordDecl& closure) {
  const clang::SourceManager& sources = closure.getASTContext().getSourceManager();
  return {sources.getFilename(sources.getExpansionLoc(closure.getLocation())).str(),
          lambda_number(sources, closure.getLocation())};
}

DeviceFacts device_facts(clang::ASTContext& context, const frontend::DeviceSymbols& symbols) {
  DeviceFacts facts;
  Closures closures;
  const std::unique_ptr<clang::MangleContext> mangler(
      clang::ItaniumMangleContext::create(context, context.getDiagnostics(), number_for_mangling));
  std::map<std::string, KernelInstance> instances;
  for (const auto& [decl, symbol] : symbols) {
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl)) {
      const clang::VarDecl* pattern = variable->getTemplateInstantiationPattern();
      facts.variables.emplace((pattern ? pattern : variable)->getQualifiedNameAsString(),
                              host_variable(*variable, symbol));
    } else {
      const auto* kernel = llvm::cast<clang::FunctionDecl>(decl);
      Closures own;
      const llvm::SaveAndRestore meeting(met_closures, &own);
      const std::string mangled = frontend::symbol_of(*mangler, kernel);
      add_instance(*kernel, mangled,
                   {.symbol = symbol, .argument_bytes = own.empty() ? 0 : argument_bytes(*kernel)},
                   instances);
      closures.set_union(own);
    }
  }
  for (const auto& [key, instance] : instances) facts.instances.push_back(instance);

  add_captured_closures(*mangler, closures);
  for (const clang::CXXRecordDecl* closure : closures) {
    const std::vector<Capture> captures = implicit_captures(*closure);
    const auto [known, is_new] = facts.lambdas.emplace(DeviceFacts::name_of(*closure), captures);
    if (!is_new) merge_captures(known->second, captures);
  }
  return facts;
}

} // namespace cuport::host
