#include "translator/frontend/dialect_errors.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>

namespace cuport::frontend {
namespace {

namespace diag = clang::diag;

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
constexpr const char* kHint =
    R"(^(\[\[ *(nodiscard|maybe_unused|deprecated|noreturn) *(\([^()]*\))? *(, *[a-z_]+ *)*\]\]))";
constexpr const char* kGnuAttribute = R"(^(\[\[ *gnu::([^]]*)\]\]))";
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
    {diag::err_shared_var_init, Look::Back, kShared, "CUPORT_SHARED_OBJECT", Scope::Function},
    {diag::err_shared_var_init, Look::Back, kShared, "extern __device__ CUPORT_SHARED_OBJECT",
     Scope::File},
    {diag::err_attribute_not_type_attr, Look::Ahead, "^(alignas)", "_Alignas"},
    // The program declares a call of the runtime again, and device code may make that one.
    {diag::err_cuda_ovl_target, Look::Ahead, "^(cuda[A-Z])", R"(__host__ __device__ \1)"},
    {diag::err_missing_type_specifier, Look::Ahead, "^(main)[ \t]*\\(", "int main"},
    {diag::err_main_arg_wrong, Look::Ahead, R"(^main *\( *(unsigned( int)?|size_t) )", "int"},
    {diag::err_variable_object_no_init, Look::Line,
     R"((([A-Za-z_0-9]+)( *\[[^;{}=]*)= *\{ *(0\.?0*f?)? *\} *;))", R"(\2\3 CUPORT_ZEROED(\2);)"},
    {diag::err_variable_object_no_init, Look::Line,
     R"((([A-Za-z_0-9]+)( *\[[^];{}=]*\] *)= *(\{ *(0[^;{}]*[1-9,]|[^0 {}])[^;{}]*\}) *;))",
     R"(\2\3 CUPORT_INITIALIZED(\2, \4);)"},
    {diag::err_attribute_not_type_attr, Look::Ahead,
     R"(^((nodiscard|maybe_unused|deprecated|noreturn) *(\([^()]*\))?))", ""},
    {diag::err_attributes_not_allowed, Look::Ahead, kHint, ""},
    {diag::err_attributes_not_allowed, Look::Ahead, kGnuAttribute, R"(__attribute__((\2)))"},
    {diag::err_attributes_misplaced, Look::Ahead, kHint, ""},
    {diag::err_attributes_misplaced, Look::Ahead, kGnuAttribute, R"(__attribute__((\2)))"},
    {diag::err_template_kw_missing, Look::Ahead,
     "^(([A-Za-z_0-9]*(<[^;()]*>)?::)*)[A-Za-z_0-9]+[[:space:]]*<", R"(\1template )"},
    {diag::err_missing_dependent_template_keyword, Look::Ahead, "^([A-Za-z_0-9]+)[[:space:]]*<",
     R"(template \1)"},
    // A definition that repeats its template's parameters after its name.
    {diag::err_function_template_partial_spec, Look::Ahead,
     R"(^(([^<;{}]*)<[A-Za-z_0-9,. ]*>)[[:space:]]*\()", R"(\2)"},
    {diag::err_bad_reinterpret_cast_small_int, Look::Ahead, "^\\([^();]*(\\))", ")(unsigned long)"},
    {diag::err_typecheck_ordered_comparison_of_pointer_and_zero, Look::Ahead,
     "^[<>]=?[ \t]*(0|NULL)", "(void*)0"},
    // An operand of asm, with no comma before it.
    {diag::err_expected, Look::Ahead, R"(^("..?") *\()", R"(, \1)"},
};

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
                                 const clang::Preprocessor& preprocessor, SourceEditor& editor) {
  constexpr const char* kLastUse = "(([A-Za-z_][A-Za-z_0-9]*)( *\\([^;{}()\n]*\\))?)[ \t\r\n]*$";
  constexpr int kMostNestedMacros = 8;
  if (error.getID() != diag::err_pragma_loop_precedes_nonloop) return;
  const auto groups = editor.match(error.getLocation(), Look::Back, kLastUse);
  if (!groups.empty() && groups[2] != "_Pragma" &&
      stands_for_pragma(preprocessor, groups[2], kMostNestedMacros))
    editor.replace(error.getLocation(), Look::Back, kLastUse, "");
}

void repair_error(const clang::Diagnostic& error, Side side, bool at_file_scope,
                  SourceEditor& editor) {
  editor.mend_spelling(error.getLocation());
  const Scope scope = at_file_scope ? Scope::File : Scope::Function;
  const Scope pass = side == Side::Device ? Scope::DevicePass : Scope::HostPass;
  for (const Repair& repair : kRepairs)
    if (repair.error == error.getID() &&
        llvm::is_contained({Scope::Any, scope, pass}, repair.scope))
      editor.replace(error.getLocation(), repair.look, repair.pattern, repair.replacement);
}

} // namespace cuport::frontend
