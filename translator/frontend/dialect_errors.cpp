#include "translator/frontend/dialect_errors.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace cuport::frontend {
namespace {

namespace diag = clang::diag;

// A pattern is matched against the source just before the error's place, from it on, or on its
// line.
enum class Look : std::uint8_t { Back, Ahead, Line };
enum class Scope : std::uint8_t { Any, File, Function, DevicePass, HostPass };

struct Repair {
  unsigned error;
  Look look;
  const char* pattern;     // Its first group is replaced.
  const char* replacement; // May name groups, as \2.
  Scope scope = Scope::Any;
};

constexpr const char* kUnroll = "(#)[ \t]*pragma[ \t]+(no)?unroll[^;{}#]*$";
constexpr const char* kUnrollOperator = R"((_Pragma *\( *"(no)?unroll[^"]*" *\))[^;{}#]*$)";
constexpr const char* kShared = "(__shared__)[^;{}]*$";

constexpr Repair kRepairs[] = {
    {diag::err_pragma_loop_precedes_nonloop, Look::Back, kUnroll, "//"},
    {diag::err_pragma_loop_precedes_nonloop, Look::Back, kUnrollOperator, ""},
    {diag::err_pragma_loop_compatibility, Look::Back,
     "(#)[ \t]*pragma[ \t]+(no)?unroll[^;{}#]*#[^;{}#]*$", "//"},
    {diag::err_requires_positive_value, Look::Back, kUnroll, "//"},
    {diag::err_cuda_extern_shared, Look::Back, "(extern)[ \t\r\n][^;{}]*$", "", Scope::DevicePass},
    {diag::err_cuda_extern_shared, Look::Ahead, "^__shared__[ \t]+(extern)", "", Scope::DevicePass},
    // Under -rdc it may have a definition too. Host code cannot use it either way.
    {diag::err_cuda_extern_shared, Look::Ahead, "^(__shared__)", "__device__", Scope::HostPass},
    {diag::err_cuda_nonstatic_constdev, Look::Ahead, "^(__device__)[ \t]+__shared__", ""},
    {diag::err_cuda_nonstatic_constdev, Look::Ahead, "^(__device__|__constant__)[^;={(]*[,)]", ""},
    // Declared as something that needs no constant initialiser; see restore_shared_variables.
    {diag::err_shared_var_init, Look::Back, "(static)[ \t\r\n][^;{}]*$", ""},
    {diag::err_shared_var_init, Look::Back, kShared, "__attribute__((annotate(\"cuport:shared\")))",
     Scope::Function},
    {diag::err_shared_var_init, Look::Back, kShared,
     "extern __attribute__((device, annotate(\"cuport:shared\")))", Scope::File},
    {diag::err_attribute_not_type_attr, Look::Ahead, "^(alignas)", "_Alignas"},
    {diag::err_missing_type_specifier, Look::Ahead, "^(main)[ \t]*\\(", "int main"},
    {diag::err_main_arg_wrong, Look::Ahead, R"(^main *\( *(unsigned( int)?|size_t) )", "int"},
    {diag::err_variable_object_no_init, Look::Line,
     R"((([A-Za-z_0-9]+)( *\[[^;{}=]*)= *\{ *(0\.?0*f?)? *\} *;))",
     R"(\2\3; static_assert(__is_trivial(__remove_all_extents(__typeof__(\2))), "use a vector");)"
     R"(__builtin_memset(\2, 0, sizeof \2);)"},
    {diag::err_bad_reinterpret_cast_small_int, Look::Ahead, "^\\([^();]*(\\))", ")(unsigned long)"},
    {diag::err_typecheck_ordered_comparison_of_pointer_and_zero, Look::Ahead,
     "^[<>]=?[ \t]*(0|NULL)", "(void*)0"},
};

// A place in the text of a file.
struct Spot {
  llvm::sys::fs::UniqueID file;
  llvm::StringRef text;
  std::size_t offset = 0;
};

std::optional<Spot> spot_at(const clang::SourceManager& sources, clang::SourceLocation place) {
  // An error in an attribute points into the macro that spells it.
  while (place.isMacroID() && sources.isInSystemMacro(place))
    place = sources.getImmediateMacroCallerLoc(place);
  const auto [id, offset] = sources.getDecomposedSpellingLoc(place);
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file) return std::nullopt;
  return Spot{file->getUniqueID(), sources.getBufferData(id), offset};
}

llvm::StringRef window_at(const Spot& spot, Look look) {
  constexpr std::size_t kReach = 400;
  const llvm::StringRef before = spot.text.take_front(spot.offset);
  if (look == Look::Back) return before.take_back(kReach);
  if (look == Look::Ahead) return spot.text.substr(spot.offset, kReach);
  return spot.text.slice(before.rfind('\n') + 1, spot.text.find('\n', spot.offset));
}

void try_repair(const Repair& repair, const Spot& spot, EditsByFile& edits) {
  const llvm::StringRef window = window_at(spot, repair.look);
  llvm::SmallVector<llvm::StringRef> groups;
  if (!llvm::Regex(repair.pattern).match(window, &groups)) return;
  std::string replacement;
  for (const char* letter = repair.replacement; *letter != '\0'; ++letter)
    replacement += *letter == '\\' ? groups[*++letter - '0'] : llvm::StringRef(letter, 1);
  const auto offset = static_cast<std::size_t>(groups[1].data() - spot.text.data());
  edits[spot.file].push_back({offset, groups[1].size(), replacement});
}

// Whether the name is _Pragma, or a macro that holds nothing but one use of such a name.
bool stands_for_pragma(const clang::Preprocessor& preprocessor, llvm::StringRef name, int depth) {
  if (name == "_Pragma") return true;
  const clang::MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  if (!macro || macro->tokens_empty() || depth == 0) return false;
  int open = 0;
  for (const clang::Token& token : macro->tokens().drop_front()) {
    open += token.is(clang::tok::l_paren) ? 1 : 0;
    if (open == 0) return false;
    open -= token.is(clang::tok::r_paren) ? 1 : 0;
  }
  const clang::IdentifierInfo* first = macro->tokens().front().getIdentifierInfo();
  return first && stands_for_pragma(preprocessor, first->getName(), depth - 1);
}

} // namespace

void drop_misplaced_pragma_macro(const clang::Diagnostic& error,
                                 const clang::Preprocessor& preprocessor, EditsByFile& edits) {
  constexpr const char* kLastUse = "(([A-Za-z_][A-Za-z_0-9]*)( *\\([^;{}()\n]*\\))?)[ \t\r\n]*$";
  constexpr int kMostNestedMacros = 8;
  if (error.getID() != diag::err_pragma_loop_precedes_nonloop) return;
  const std::optional<Spot> spot = spot_at(error.getSourceManager(), error.getLocation());
  llvm::SmallVector<llvm::StringRef> groups;
  if (spot && llvm::Regex(kLastUse).match(window_at(*spot, Look::Back), &groups) &&
      groups[2] != "_Pragma" && stands_for_pragma(preprocessor, groups[2], kMostNestedMacros))
    try_repair({0, Look::Back, kLastUse, ""}, *spot, edits);
}

void repair_error(const clang::Diagnostic& error, Side side, bool at_file_scope,
                  EditsByFile& edits) {
  if (error.getLocation().isInvalid()) return;
  const std::optional<Spot> spot = spot_at(error.getSourceManager(), error.getLocation());
  if (!spot) return;
  const Scope scope = at_file_scope ? Scope::File : Scope::Function;
  const Scope pass = side == Side::Device ? Scope::DevicePass : Scope::HostPass;
  for (const Repair& repair : kRepairs)
    if (repair.error == error.getID() &&
        llvm::is_contained({Scope::Any, scope, pass}, repair.scope))
      try_repair(repair, *spot, edits);
}

void insert_after_template(const clang::SourceManager& sources, clang::SourceLocation name,
                           const std::string& text, EditsByFile& edits) {
  if (const std::optional<Spot> spot = spot_at(sources, name))
    try_repair({0, Look::Back, "(template *< *>|template)[^;{}]*$", ("\\1 " + text).c_str()}, *spot,
               edits);
}

void insert_text(const clang::SourceManager& sources, clang::SourceLocation place,
                 const std::string& text, EditsByFile& edits) {
  // In front of a macro, where that is the same place, so that its other uses stay as they are.
  clang::SourceLocation outside;
  while (place.isMacroID() && sources.isAtStartOfImmediateMacroExpansion(place, &outside))
    place = outside;
  if (const std::optional<Spot> spot = spot_at(sources, place))
    edits[spot->file].push_back({spot->offset, 0, text});
}

} // namespace cuport::frontend
