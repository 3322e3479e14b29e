#include "translator/host/functions.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringExtras.h>

namespace cuport::host {
namespace {

using Names = std::vector<std::string>;

TokenRange braces_of(const Reading& reading, const clang::Stmt& body) {
  return {reading.index(body.getBeginLoc()), reading.index(body.getEndLoc())};
}

// One that has no name gets one.
std::string parameter_name(const Reading& reading, const clang::NamedDecl& parameter,
                           Rewrite& rewrite) {
  if (parameter.getIdentifier()) return parameter.getNameAsString();
  const std::string name = "__cuport_" + std::to_string(rewrite.changes.size());
  rewrite.changes.push_back(before(reading.index(parameter.getLocation()), " " + name));
  return name;
}

std::string dots_of(const clang::NamedDecl& parameter) {
  return parameter.isParameterPack() ? "..." : "";
}

// Those after a pack, and unnamed ones at the end, are left to be deduced or to take their
// defaults.
std::string own_arguments(const Reading& reading, const clang::TemplateParameterList& list,
                          Rewrite& rewrite) {
  llvm::ArrayRef<const clang::NamedDecl*> parameters = list.asArray();
  parameters = parameters.take_until([](const auto* each) { return each->isImplicit(); });
  const std::size_t packless =
      parameters.take_until([](const auto* each) { return each->isParameterPack(); }).size();
  parameters = parameters.take_front(packless + 1);
  while (parameters.size() > list.getMinRequiredArguments() && !parameters.back()->getIdentifier())
    parameters = parameters.drop_back();
  Names names;
  for (const clang::NamedDecl* parameter : parameters)
    names.push_back(parameter_name(reading, *parameter, rewrite) + dots_of(*parameter));
  return "<" + llvm::join(names, ", ") + ">";
}

// How the kernel's own body names it.
std::string own_name(const Reading& reading, const clang::FunctionDecl& kernel, Rewrite& rewrite) {
  std::string name = kernel.getNameAsString();
  if (llvm::is_contained(llvm::map_range(kernel.parameters(),
                                         [](const auto* each) { return each->getDeclName(); }),
                         kernel.getDeclName())) {
    for (const clang::DeclContext* scope = kernel.getDeclContext(); scope;
         scope = scope->getParent())
      if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
          named && named->getIdentifier())
        name = named->getNameAsString() + "::" + name;
    if (!kernel.isCXXClassMember()) name = "::" + name;
  }
  if (const clang::FunctionTemplateDecl* family = kernel.getDescribedFunctionTemplate())
    return name + own_arguments(reading, *family->getTemplateParameters(), rewrite);
  const auto* written = kernel.getTemplateSpecializationArgsAsWritten();
  if (!written || written->LAngleLoc.isInvalid())
    return kernel.isFunctionTemplateSpecialization() ? name + "<>" : name;
  // The closing bracket may be half a token, so go up to the parameters.
  const std::size_t end = reading.index(kernel.getFunctionTypeLoc().getLParenLoc());
  for (std::size_t at = reading.index(written->LAngleLoc); at < end; ++at)
    name += reading.spelling(at) + " ";
  return name;
}

std::string uses_of(const Names& names) {
  return names.empty() ? "" : " __cuport::use(" + llvm::join(names, ", ") + ");";
}

Names named_parameters(const clang::FunctionDecl& function) {
  Names names;
  for (const clang::ParmVarDecl* parameter : function.parameters())
    if (parameter->getIdentifier())
      names.push_back(parameter->getNameAsString() + dots_of(*parameter));
  return names;
}

} // namespace

Rewrite stub_for(const Reading& reading, const clang::FunctionDecl& kernel,
                 const std::string& symbol) {
  const TokenRange braces = braces_of(reading, *kernel.getBody());
  Rewrite rewrite{.anchor = braces.first};
  const std::string name = own_name(reading, kernel, rewrite);
  Names types, values;
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    const std::string own = parameter_name(reading, *parameter, rewrite);
    types.push_back("decltype(" + own + ")" + dots_of(*parameter));
    values.push_back(own + dots_of(*parameter));
  }
  const std::string start = kernel.isTemplated()
                                ? "CUPORT_KERNEL_TEMPLATE(" + bytes_literal(template_label(kernel))
                                : "CUPORT_KERNEL(" + bytes_literal(symbol);
  rewrite.changes.push_back({Change::Kind::Between, braces,
                             " " + start + ", (" + llvm::join(types, ", ") + "), " + name + ")(" +
                                 llvm::join(values, ", ") + "); "});
  return rewrite;
}

// The name moves behind the configuration, since its arguments may choose among overloads.
Rewrite launch_as_call(const Reading& reading, const clang::CUDAKernelCallExpr& launch) {
  const clang::CallExpr& configuration = *launch.getConfig();
  const std::size_t open = reading.index(configuration.getBeginLoc());
  const std::size_t close = reading.index(configuration.getRParenLoc());
  return {.anchor = open,
          .changes = {{Change::Kind::Cut, {reading.index(launch.getBeginLoc()), open - 1}},
                      {Change::Kind::Replace, {open, open}, "(__cuport::configure("},
                      {Change::Kind::Paste, {close, close}, "), "},
                      after(reading.index(launch.getRParenLoc()), ")")},
          .suits_every_use = true};
}

Rewrite without_body(const Reading& reading, const clang::FunctionDecl& function) {
  const TokenRange braces = braces_of(reading, *function.getBody());
  // These two run for the host's shadows of device variables.
  const bool may_run = llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function);
  const std::string body =
      uses_of(named_parameters(function)) + (may_run ? " " : " CUPORT_DEVICE_ONLY; ");
  return {.anchor = braces.first, .changes = {{Change::Kind::Between, braces, body}}};
}

// Implicit captures lie in the order of their first uses, so the body opens with one of each.
Rewrite numbered_lambda(const Reading& reading, const clang::LambdaExpr& lambda,
                        const std::vector<Capture>& captures, bool drops_body) {
  const TokenRange braces = braces_of(reading, *lambda.getCompoundStmtBody());
  std::string opening;
  Names names;
  for (const auto& [name, is_always] : captures) {
    if (is_always)
      names.push_back(name);
    else
      opening +=
          uses_of(std::exchange(names, {})) + " CUPORT_CAPTURED_UNLESS_CONSTANT(" + name + ");";
  }
  opening += uses_of(names);
  if (drops_body)
    opening += uses_of(named_parameters(*lambda.getCallOperator())) + " CUPORT_DEVICE_ONLY; ";
  const unsigned number = lambda_number(reading.sources, lambda.getLambdaClass()->getLocation());
  return {.anchor = braces.first,
          .changes = {before(reading.index(lambda.getBeginLoc()),
                             "__cuport::lambda<" + std::to_string(number) + ">("),
                      drops_body ? Change{Change::Kind::Between, braces, opening}
                                 : after(braces.first, opening),
                      after(braces.last, ")")}};
}

} // namespace cuport::host
