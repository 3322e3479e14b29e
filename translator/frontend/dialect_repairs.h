// Programs that nvcc accepts and that Clang refuses only once it understands them.
//
//   __device__ int twice(int);
//   __host__ __device__ int twice(int x) { ... }   // One function to nvcc, a clash to Clang.
//
// This class listens to a parse and proposes edits to the source that say the same in Clang's
// terms; the session then parses again. Messages are held back until it is known that the parse
// stands. A source that needs no repair is parsed once.
#pragma once

#include "translator/frontend/clang_flags.h"
#include "translator/frontend/dialect_editor.h"

#include <clang/Frontend/TextDiagnosticPrinter.h>

#include <string>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuport::frontend {

class DialectRepairs : public clang::DiagnosticConsumer {
public:
  DialectRepairs(clang::CompilerInstance& compiler, Side side);

  void before_parsing();
  void after_parsing();
  const EditsByFile& edits() const { return editor_.edits(); }
  // Prints those that have come since the last call.
  void print_messages();
  void silence() { is_silent_ = true; }

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* preprocessor) override;
  void EndSourceFile() override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

private:
  clang::DiagnosticsEngine::Level level_under_nvcc(clang::DiagnosticsEngine::Level level,
                                                   const clang::Diagnostic& diagnostic) const;

  clang::CompilerInstance& compiler_;
  Side side_;
  SourceEditor editor_;
  clang::SourceLocation last_error_;
  // Explicit instances, each with the template that it would match but for its sides.
  std::vector<std::pair<clang::SourceLocation, clang::SourceLocation>> mismatched_instances_;
  bool showing_notes_ = true, is_silent_ = false, misses_constant_ = false;
  std::string messages_;
  llvm::raw_string_ostream stream_{messages_};
  clang::TextDiagnosticPrinter printer_;
};

} // namespace cuport::frontend
