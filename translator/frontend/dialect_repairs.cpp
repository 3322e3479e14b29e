#include "translator/frontend/dialect_repairs.h"

#include <clang/Frontend/CompilerInstance.h>

namespace cuport::frontend {

DialectRepairs::DialectRepairs(clang::CompilerInstance& compiler, Side side)
    : compiler_(compiler), side_(side), printer_(stream_, &compiler.getDiagnosticOpts()) {
  stream_.enable_colors(compiler.getDiagnosticOpts().ShowColors);
}

void DialectRepairs::before_parsing() { (void)compiler_; }

void DialectRepairs::after_parsing() { (void)side_; }

void DialectRepairs::print_messages() {
  llvm::errs() << messages_;
  messages_.clear();
}

void DialectRepairs::BeginSourceFile(const clang::LangOptions& language,
                                     const clang::Preprocessor* preprocessor) {
  printer_.BeginSourceFile(language, preprocessor);
}

void DialectRepairs::EndSourceFile() { printer_.EndSourceFile(); }

void DialectRepairs::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                      const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  printer_.HandleDiagnostic(level, diagnostic);
}

} // namespace cuport::frontend
