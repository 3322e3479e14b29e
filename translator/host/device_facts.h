// What the host side must know of a source's device side: which instances of kernel templates there
// are, and what the lambdas that reach them have captured.
#pragma once

#include "translator/frontend/parse_device.h"
#include "translator/host/host_side.h"

#include <clang/Basic/SourceLocation.h>

#include <map>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class FunctionDecl;
class SourceManager;
} // namespace clang

namespace cuport::host {

struct Capture {
  std::string name; // "this", a variable's, or a pack's with its dots.
  // False for a constant of a template, which only some instances of the lambda need a copy of.
  bool is_always = true;
};

// In the order of the closure's members. Those that the lambda lists are left out.
std::vector<Capture> implicit_captures(const clang::CXXRecordDecl& closure);

// It depends only on where the lambda is written, so every reading of the source agrees on it.
unsigned lambda_number(const clang::SourceManager& sources, clang::SourceLocation lambda);

// Tells apart the templates that share a name. It does not depend on where one is written, because
// Thrust gives the host a definition of its own, under `#else`.
std::string template_label(const clang::FunctionDecl& pattern);

struct DeviceFacts {
  using LambdaName = std::pair<std::string, unsigned>; // Its file and its number.
  static LambdaName name_of(const clang::CXXRecordDecl& closure);

  std::map<LambdaName, std::vector<Capture>> lambdas;
  std::vector<KernelInstance> instances;
  // By the qualified name of the variable, or of its template.
  std::multimap<std::string, HostVariable> variables;
};

// Throws Obstacle.
DeviceFacts device_facts(clang::ASTContext& context, const frontend::DeviceSymbols& symbols);

} // namespace cuport::host
