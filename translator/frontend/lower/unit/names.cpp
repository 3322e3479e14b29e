#include "translator/frontend/lower/unit/names.h"

#include <clang/AST/DeclTemplate.h>

namespace cuport::frontend {
namespace {

std::string operator_word(clang::OverloadedOperatorKind kind) {
  static const std::map<std::string_view, std::string> kWords = {{"+", "add"},
                                                                 {"-", "sub"},
                                                                 {"*", "mul"},
                                                                 {"/", "div"},
                                                                 {"%", "rem"},
                                                                 {"^", "xor"},
                                                                 {"&", "and"},
                                                                 {"|", "or"},
                                                                 {"~", "complement"},
                                                                 {"!", "not"},
                                                                 {"=", "assign"},
                                                                 {"<", "less"},
                                                                 {">", "greater"},
                                                                 {"<<", "shl"},
                                                                 {">>", "shr"},
                                                                 {"==", "equal"},
                                                                 {"!=", "not_equal"},
                                                                 {"<=", "less_equal"},
                                                                 {">=", "greater_equal"},
                                                                 {"<=>", "compare"},
                                                                 {"&&", "both"},
                                                                 {"||", "either"},
                                                                 {"++", "increment"},
                                                                 {"--", "decrement"},
                                                                 {"->", "arrow"},
                                                                 {"()", "call"},
                                                                 {"[]", "at"}};
  llvm::StringRef spelling = clang::getOperatorSpelling(kind);
  const bool is_compound = !kWords.contains(spelling) && spelling.consume_back("=");
  const auto found = kWords.find(spelling);
  return found == kWords.end() ? "operator" : found->second + (is_compound ? "_assign" : "");
}

std::string type_word(clang::QualType type) {
  type = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  if (const clang::TagDecl* tag = type->getAsTagDecl()) return plain_name(tag);
  if (type->isPointerType()) return joined(type_word(type->getPointeeType()), "ptr");
  if (!type->isBuiltinType()) return "";
  std::string word = type->isBooleanType() ? "bool" : type.getAsString();
  if (word.starts_with("unsigned ")) word = "u" + word.substr(word.find(' ') + 1);
  std::erase(word, ' ');
  return word;
}

void append_word(std::string& name, const std::string& word) {
  constexpr std::size_t kLongestName = 48;
  if (!word.empty() && name.size() + word.size() < kLongestName) name = joined(name, word);
}

void append_arguments(std::string& name, llvm::ArrayRef<clang::TemplateArgument> arguments) {
  for (const clang::TemplateArgument& argument : arguments) {
    switch (argument.getKind()) {
    case clang::TemplateArgument::Type: append_word(name, type_word(argument.getAsType())); break;
    case clang::TemplateArgument::Pack: append_arguments(name, argument.pack_elements()); break;
    case clang::TemplateArgument::Declaration:
      append_word(name, plain_name(argument.getAsDecl()));
      break;
    case clang::TemplateArgument::Integral: {
      const llvm::APSInt value = argument.getAsIntegral();
      std::string digits = llvm::toString(value, 10);
      if (argument.getIntegralType()->isBooleanType()) digits = value.isZero() ? "false" : "true";
      append_word(name, digits.front() == '-' ? "minus" + digits.substr(1) : digits);
      break;
    }
    default: break;
    }
  }
}

std::string own_name(const clang::NamedDecl* decl) {
  if (isa<clang::CXXConstructorDecl>(decl)) return "init";
  if (isa<clang::CXXDestructorDecl>(decl)) return "destroy";
  if (const auto* conversion = dyn_cast<clang::CXXConversionDecl>(decl))
    return joined("to", type_word(conversion->getConversionType()));
  if (const auto* function = dyn_cast<clang::FunctionDecl>(decl);
      function != nullptr && function->isOverloadedOperator()) {
    const bool is_unary = function->getNumParams() == (isa<clang::CXXMethodDecl>(function) ? 0 : 1);
    std::string word = operator_word(function->getOverloadedOperator());
    if (is_unary && word == "sub") word = "negate";
    if (is_unary && word == "mul") word = "dereference";
    return isa<clang::CXXMethodDecl>(function)
               ? word
               : joined(type_word(function->getParamDecl(0)->getType()), word);
  }
  if (decl->getIdentifier() != nullptr) return decl->getName().str();
  if (const auto* record = dyn_cast<clang::CXXRecordDecl>(decl)) {
    if (const auto* alias = record->getTypedefNameForAnonDecl()) return alias->getName().str();
    if (record->isLambda()) return "Lambda";
  }
  return "unnamed";
}

} // namespace

std::string joined(llvm::StringRef first, llvm::StringRef second) {
  return (first.rtrim('_') + "_" + second.ltrim('_')).str();
}

std::string plain_name(const clang::NamedDecl* decl) {
  std::string name = own_name(decl);
  const auto* owner = dyn_cast<clang::CXXRecordDecl>(decl->getDeclContext());
  // An enumerator has a value of its own in each instance of a template.
  if (isa<clang::EnumConstantDecl>(decl))
    owner = dyn_cast<clang::ClassTemplateSpecializationDecl>(decl->getDeclContext()->getParent());
  if (owner != nullptr && !isa<clang::FieldDecl>(decl)) name = joined(plain_name(owner), name);
  if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(decl)) {
    append_arguments(name, instance->getTemplateArgs().asArray());
  } else if (const auto* variable = dyn_cast<clang::VarTemplateSpecializationDecl>(decl)) {
    append_arguments(name, variable->getTemplateArgs().asArray());
  } else if (const auto* function = dyn_cast<clang::FunctionDecl>(decl)) {
    if (const auto* arguments = function->getTemplateSpecializationArgs())
      append_arguments(name, arguments->asArray());
  }
  return name;
}

std::string source_name(const clang::NamedDecl* decl) {
  std::string name;
  llvm::raw_string_ostream out(name);
  decl->getNameForDiagnostic(out, decl->getASTContext().getPrintingPolicy(), true);
  return name;
}

std::optional<Annotation> annotation_of(const clang::Decl* decl) {
  for (const clang::Decl* each : decl->redecls()) {
    for (const auto* attribute : each->specific_attrs<clang::AnnotateAttr>()) {
      llvm::StringRef text = attribute->getAnnotation();
      if (text.consume_front("cuport:"))
        return Annotation{text.split(':').first.str(), text.split(':').second.str()};
    }
  }
  return std::nullopt;
}

} // namespace cuport::frontend
