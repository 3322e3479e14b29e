// What the AST alone does not say: places, comments, blank lines, spellings and macro names.
#pragma once

#include "translator/ir/problem.h"
#include "translator/ir/program.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/StringExtras.h>
#include <map>

namespace cuport::frontend {

using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

// Thrown at a construct that cannot be translated. It costs the kernels that reach it.
struct Refusal {
  clang::SourceLocation location;
  std::string name;
  std::string message;
};

[[noreturn]] void refuse(clang::SourceLocation location, const std::string& name,
                         std::string message);

class SourceText {
public:
  SourceText(clang::ASTContext& context, ir::Program& program)
      : context_(context), sources_(context.getSourceManager()), program_(program) {}

  bool is_library(clang::SourceLocation location) const;
  bool is_before(clang::SourceLocation first, clang::SourceLocation second) const;
  clang::PresumedLoc presumed(clang::SourceLocation location) const;
  ir::Location location(clang::SourceLocation location) const;

  // Moves a refusal that has no place in the user's own code to `outer`.
  void blame(Refusal& refusal, clang::SourceLocation outer) const;
  Problem problem(const Refusal& refusal) const;
  // A problem with only its place and its excerpt.
  Problem place(clang::SourceLocation location) const;

  std::string token(clang::SourceLocation location) const;
  // The user's object-like macros that expand to exactly this range, innermost first.
  std::vector<std::string> macros_spelling(clang::SourceRange range) const;

  // A reader's place in one file. Each comment is handed out once as it moves on.
  struct Cursor {
    clang::FileID file;
    unsigned offset = 0;
  };
  Cursor cursor_at(clang::SourceLocation location) const;
  ir::Block comments_before(clang::SourceLocation location, Cursor& cursor);
  // The comment that ends the line on which a statement ends, or nothing.
  std::string comment_after(clang::SourceLocation end, Cursor& cursor);
  // The comment lines directly above a declaration.
  std::vector<std::string> comment_above(clang::SourceLocation begin);
  // Those above a declaration or its template, and for data, the one that ends its line.
  std::vector<std::string> comment_on(const clang::Decl* decl);
  bool follows_blank_line(clang::SourceLocation location) const;

private:
  struct CommentLine {
    unsigned line;
    std::string text;
  };
  // By offset.
  const std::map<unsigned, CommentLine>& comments_in(clang::FileID file);

  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  ir::Program& program_;
  std::map<clang::FileID, std::map<unsigned, CommentLine>> comments_;
};

} // namespace cuport::frontend
