#include "translator/frontend/limits.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Signals.h>

#include <cstdlib>

namespace cuport::frontend {
namespace {

namespace tok = clang::tok;

constexpr std::size_t kDeepestBraces = 256; // The drivers' compilers take no more.
constexpr std::size_t kMostOperators = 100'000;
constexpr std::size_t kMostPrefixes = 4096;
constexpr std::size_t kMostMacroTokens = 20'000'000;
constexpr std::uintptr_t kMostStack = 64 << 20;

std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

class Limits : public clang::PPCallbacks {
public:
  explicit Limits(const clang::SourceManager& sources) : sources_(sources) {}

  void see(const clang::Token& token) {
    if (token.getLocation().isValid()) place_ = token.getLocation();
    check_stack();
    const bool is_operator = tok::getPunctuatorSpelling(token.getKind()) != nullptr;
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      levels_.push_back({levels_.back().operators, levels_.back().operators});
      braces_ += token.is(tok::l_brace) ? 1 : 0;
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
      if (levels_.size() > 1) levels_.pop_back();
      if (token.is(tok::r_brace)) end_block();
    } else if (token.isOneOf(tok::comma, tok::semi)) {
      levels_.back().operators = levels_.back().outer;
      prefixes_ = 0;
    } else if (is_operator) {
      ++levels_.back().operators;
      ++prefixes_;
    } else {
      prefixes_ = 0;
    }
    if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_switch)) ++heads_;
    if (token.isOneOf(tok::l_brace, tok::kw_else) || (token.is(tok::semi) && !in_parentheses()))
      heads_ = 0;

    require(braces_ <= kDeepestBraces, "braces nest more than 256 deep");
    require(prefixes_ <= kMostPrefixes, "more than 4096 operators stand in a row");
    require(heads_ <= kMostPrefixes, "statements nest more than 4096 deep");
    require(levels_.back().operators <= kMostOperators,
            "an expression has more than 100000 operators");
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                    clang::SourceRange /*range*/, const clang::MacroArgs* arguments) override {
    if (name.getLocation().isFileID()) place_ = name.getLocation();
    check_stack();
    macro_tokens_ += macro.getMacroInfo()->getNumTokens();
    if (const unsigned count = arguments ? arguments->getNumMacroArguments() : 0; count != 0) {
      const clang::Token* const last = arguments->getUnexpArgument(count - 1);
      macro_tokens_ += last - arguments->getUnexpArgument(0) + clang::MacroArgs::getArgLength(last);
    }
    require(macro_tokens_ <= kMostMacroTokens, "macros expand to more than 20 million tokens");
  }

private:
  // Within one pair of brackets. The counts include the operators that lead up to it.
  struct Level {
    std::size_t outer = 0;
    std::size_t operators = 0;
  };

  bool in_parentheses() const { return levels_.size() > braces_ + 1; }

  void end_block() {
    if (braces_ > 0) --braces_;
    levels_.back().operators = levels_.back().outer;
  }

  void check_stack() const {
    require(stack_start_ < stack_position() + kMostStack, "the source nests too deeply");
  }

  void require(bool holds, const char* problem) const {
    if (holds) return;
    llvm::errs() << sources_.getExpansionLoc(place_).printToString(sources_)
                 << ": error: " << problem << "; split it into smaller parts [cuport-limit]\n";
    llvm::sys::RunInterruptHandlers();
    std::_Exit(1);
  }

  const clang::SourceManager& sources_;
  const std::uintptr_t stack_start_ = stack_position();
  clang::SourceLocation place_;
  std::vector<Level> levels_{1};
  std::size_t braces_ = 0;
  std::size_t prefixes_ = 0; // Operators with no operand between them.
  std::size_t heads_ = 0;    // Statements that are each the body of the one before.
  std::size_t macro_tokens_ = 0;
};

} // namespace

void watch_limits(clang::CompilerInstance& compiler, TokenWatcher next) {
  auto limits = std::make_unique<Limits>(compiler.getSourceManager());
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  preprocessor.setTokenWatcher([&own = *limits, next = std::move(next)](const clang::Token& token) {
    own.see(token);
    if (next) next(token);
  });
  preprocessor.addPPCallbacks(std::move(limits));
}

} // namespace cuport::frontend
