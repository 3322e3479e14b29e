#include "translator/frontend/lower/unit/unit_context.h"

#include "translator/frontend/parse_device.h"

#include <clang/Basic/SourceManager.h>

namespace cuport::frontend {

bool takes_value(const clang::FunctionDecl* function, Variant variant, clang::QualType parameter) {
  if (!parameter->isLValueReferenceType() || variant != Variant::ByValue) return false;
  const clang::QualType pointee = parameter->getPointeeType();
  return function->isInStdNamespace() && pointee.isConstQualified() && pointee->isArithmeticType();
}

UnitContext::UnitContext(clang::ASTContext& context, ir::Unit& result)
    : context(context), result(result), program(result.program), text(context, program),
      types(context, program, text), mangler_(context.createMangleContext()) {}

const clang::FunctionDecl* UnitContext::library_declaration(llvm::StringRef name) const {
  const auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get(name));
  return found.find_first<clang::FunctionDecl>();
}

ir::Function* UnitContext::library_function(const char* name) {
  return function(library_declaration(name), Variant::Plain).function;
}

ir::Expr UnitContext::trap() { return ir::call(library_function("__trap"), {}); }

std::string UnitContext::main_file() const {
  const clang::SourceManager& sources = context.getSourceManager();
  return sources.getBufferName(sources.getLocForStartOfFile(sources.getMainFileID())).str();
}

ir::Expr UnitContext::string(const clang::StringLiteral* literal) {
  if (literal->getCharByteWidth() != 1)
    refuse(literal->getBeginLoc(), "type", "wide strings cannot be translated; use an array");
  return {ir::ExprKind::String, ir::array_of(ir::int_type(8), literal->getLength() + 1),
          literal->getString().str()};
}

std::string UnitContext::symbol(const clang::NamedDecl* decl) { return symbol_of(*mangler_, decl); }

std::string UnitContext::symbol(clang::QualType type) {
  std::string name;
  llvm::raw_string_ostream out(name);
  mangler_->mangleCanonicalTypeName(type.getCanonicalType(), out);
  return name;
}

std::uint64_t UnitContext::extra_alignment(const clang::VarDecl* decl) {
  if (decl->getType()->isReferenceType()) return 0;
  const std::uint64_t asked =
      std::max(decl->getMaxAlignment(),
               context.getTypeAlign(context.getBaseElementType(decl->getType()))) /
      8;
  return asked > ir::alignment_of(types.of(decl->getType())) ? asked : 0;
}

} // namespace cuport::frontend
