#include "translator/frontend/lower/unit/globals.h"

#include "translator/ir/compare.h"
#include "translator/ir/walk.h"

#include <clang/AST/RecordLayout.h>

namespace cuport::frontend {
namespace {

// Clang gives constexpr variables __constant__ by itself.
template <class Attribute> bool is_written_with(const clang::VarDecl* decl) {
  const auto* attribute = decl->getAttr<Attribute>();
  return attribute != nullptr && !attribute->isImplicit();
}

const clang::APValue* initial_value(const clang::VarDecl* decl) {
  const clang::VarDecl* initialized = nullptr;
  const clang::Expr* initializer = decl->getAnyInitializer(initialized);
  return initializer == nullptr || initializer->isValueDependent() ? nullptr
                                                                   : initialized->evaluateValue();
}

const clang::FunctionDecl* function_at(const clang::APValue& pointer) {
  return dyn_cast_or_null<clang::FunctionDecl>(
      pointer.getLValueBase().dyn_cast<const clang::ValueDecl*>());
}

module::VariableKind kind_of(const clang::VarDecl* decl) {
  if (is_texture_handle(decl->getType())) return module::VariableKind::TextureReference;
  if (const auto note = annotation_of(decl); note && note->kind == "managed")
    return module::VariableKind::Managed;
  return is_written_with<clang::CUDAConstantAttr>(decl) ? module::VariableKind::Constant
                                                        : module::VariableKind::Device;
}

ir::Storage storage_of(module::VariableKind kind) {
  if (kind == module::VariableKind::TextureReference) return ir::Storage::TextureReference;
  return kind == module::VariableKind::Constant ? ir::Storage::ConstantMemory : ir::Storage::Device;
}

void put_bits(std::vector<std::uint8_t>& bytes, std::uint64_t first, const llvm::APInt& bits) {
  for (unsigned i = 0; i < bits.getActiveBits(); ++i) {
    const std::uint64_t at = first + i;
    if (bytes.size() <= at / 8) bytes.resize(at / 8 + 1);
    bytes[at / 8] |= static_cast<unsigned>(bits[i]) << at % 8;
  }
}

void put_word(std::vector<std::uint8_t>& bytes, std::uint64_t offset, const ir::Expr& word) {
  put_bits(bytes, offset * 8, llvm::APInt(64, word.value.value_or(0)));
}

[[noreturn]] void refuse_constant(clang::QualType type) {
  refuse({}, "initializer",
         "a constant of type '" + type.getAsString() +
             "' cannot be translated; set the value in the kernel, or with cudaMemcpyToSymbol");
}

} // namespace

bool is_module_variable(const clang::VarDecl* decl) {
  return decl->hasGlobalStorage() && !decl->hasAttr<clang::CUDASharedAttr>() &&
         (is_written_with<clang::CUDADeviceAttr>(decl) ||
          is_written_with<clang::CUDAConstantAttr>(decl) || is_texture_handle(decl->getType()));
}

ir::Expr Globals::place(const clang::VarDecl* decl) {
  if (decl->hasAttr<clang::CUDASharedAttr>()) return ir::var(shared_variable(decl));
  const clang::QualType type = decl->getType();
  if (type->isReferenceType() && initial_value(decl) != nullptr)
    return ir::deref(pointer_constant(*initial_value(decl), type));
  const bool is_fixed =
      decl->isConstexpr() || (type.isConstant(unit_.context) && !is_module_variable(decl));
  if (is_fixed && initial_value(decl) != nullptr) return ir::var(table(decl));
  if (is_module_variable(decl) || decl->isStaticLocal()) return ir::var(module_variable(decl));
  refuse({}, "host-variable",
         "'" + source_name(decl) +
             "' is a host variable; declare it __device__ or __constant__, or pass it as an "
             "argument");
}

ir::Variable* Globals::shared_variable(const clang::VarDecl* decl) {
  const clang::QualType element = unit_.context.getBaseElementType(decl->getType());
  // Under -rdc, an extern that has a size is another file's variable.
  const bool is_dynamic = decl->hasExternalStorage() &&
                          (!symbols_.is_relocatable() || decl->getType()->isIncompleteArrayType());
  // Dynamic shared memory may be declared under one name with several types.
  ir::Variable*& variable = variables_[is_dynamic ? decl : decl->getCanonicalDecl()];
  if (variable != nullptr) return variable;
  variable = unit_.program.add(
      ir::Variable{.name = plain_name(decl),
                   .type = unit_.types.of(decl->getType()),
                   .storage = is_dynamic ? ir::Storage::DynamicShared : ir::Storage::Shared,
                   .is_volatile = element.isVolatileQualified(),
                   .alignment = unit_.extra_alignment(decl)});
  if (!is_dynamic) symbols_.add_variable(decl, variable);
  return variable;
}

ir::Variable* Globals::module_variable(const clang::VarDecl* any_decl) {
  const clang::VarDecl* definition = any_decl->getDefinition();
  if (definition == nullptr && !symbols_.may_import(any_decl))
    refuse({}, "undefined",
           "'" + source_name(any_decl) +
               "' is not defined in this file; define it here or in a header, or in another file "
               "with -rdc=true for both");
  const clang::VarDecl* decl = definition != nullptr ? definition : any_decl->getMostRecentDecl();
  if (const auto found = refused_.find(decl); found != refused_.end()) throw found->second;
  if (const auto found = variables_.find(decl); found != variables_.end()) return found->second;

  const clang::QualType type = decl->getType();
  module::Variable description{
      .symbol = unit_.symbol(decl), .source_name = source_name(decl), .kind = kind_of(decl)};
  const auto index = static_cast<std::uint32_t>(unit_.result.variables.size());
  ir::Variable* variable = variables_[decl] = unit_.program.add(
      ir::Variable{.name = plain_name(decl),
                   .type = unit_.types.of(type),
                   .storage = storage_of(description.kind),
                   .is_const = type.isConstant(unit_.context),
                   .is_volatile = unit_.context.getBaseElementType(type).isVolatileQualified(),
                   .module_index = index});
  description.size = ir::size_of(variable->type);
  if (symbols_.is_relocatable()) description.identity = symbols_.identity(decl);
  // It has its place before its value is read, which may point to it.
  unit_.result.variables.push_back(description);
  try {
    blaming(unit_.text, decl->getLocation(), [&] { encode_initial_value(decl, description); });
  } catch (const Refusal& refusal) {
    // Without its name the host cannot find it, and so does not take zeros for its value.
    unit_.result.variables[index].symbol.clear();
    refused_.emplace(decl, refusal);
    throw;
  }
  unit_.result.variables[index] = std::move(description);
  symbols_.add_variable(decl, variable);
  return variable;
}

void Globals::encode_initial_value(const clang::VarDecl* decl, module::Variable& variable) {
  const clang::QualType type = decl->getType();
  if (is_texture_handle(type)) return;
  if (!decl->isStaticLocal() && !type.isConstQualified()) check_shared_with_host(type);
  const clang::Expr* initializer = decl->getInit();
  if (const clang::APValue* value = initializer != nullptr ? initial_value(decl) : nullptr)
    return encode(*value, type, 0, variable);
  // Clang has checked that a constructor here is an empty one.
  if (initializer != nullptr && !isa<clang::CXXConstructExpr>(initializer)) refuse_constant(type);
  for (const std::int64_t offset : unit_.types.member_pointer_offsets(type))
    put_word(variable.initial, offset, null_member_pointer());
}

void Globals::check_variables(ir::Function* kernel) const {
  for (const auto& [decl, refusal] : refused_) {
    const ir::Variable* variable = variables_.at(decl);
    if (ir::reaches(kernel, [&](const ir::Expr& expr) { return expr.variable() == variable; }))
      throw refusal;
  }
}

ir::Variable* Globals::table(const clang::VarDecl* decl) {
  // It has only one address.
  if (pointed_to_.contains(decl->getCanonicalDecl())) return module_variable(decl);
  decl = decl->getCanonicalDecl();
  if (const auto found = tables_.find(decl); found != tables_.end()) return found->second;
  const clang::VarDecl* initialized = nullptr;
  decl->getAnyInitializer(initialized);
  const ir::Type* type = unit_.types.of(initialized->getType());
  if (ir::holds_pointers(type)) return module_variable(decl);
  ir::Expr initial;
  try {
    initial = constant(*initial_value(decl), initialized->getType());
  } catch (const Refusal&) {
    // No braced list in C can set a bit-field, or a member in the tail of a base.
    return module_variable(decl);
  }
  return tables_[decl] =
             unit_.program.add(ir::Variable{.name = plain_name(decl),
                                            .type = type,
                                            .storage = ir::Storage::Table,
                                            .is_const = true,
                                            .alignment = unit_.extra_alignment(initialized),
                                            .initial = std::move(initial)});
}

ir::Expr Globals::constant(const clang::APValue& value, clang::QualType type) {
  const ir::Type* lowered = unit_.types.of(type);
  if (!value.hasValue()) return ir::zero(lowered);
  if (value.isInt()) {
    const auto word = [&](unsigned first_bit, const ir::Type* word_type) {
      const auto bits = value.getInt().extOrTrunc(128).extractBitsAsZExtValue(64, first_bit);
      return ir::integer(static_cast<std::int64_t>(bits), word_type);
    };
    if (lowered->is_integer()) return word(0, lowered);
    return ir::aggregate(lowered,
                         ir::list(word(0, ir::uint_type(64)), word(64, ir::uint_type(64))));
  }
  if (value.isFloat()) {
    llvm::APFloat number = value.getFloat();
    bool inexact = false;
    number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &inexact);
    return ir::real(number.convertToDouble(), lowered);
  }
  if (value.isLValue()) return pointer_constant(value, type);
  if (value.isStruct() || value.isUnion()) return record_constant(value, type);
  if (value.isMemberPointer()) return member_pointer_constant(value);
  if (!value.isArray()) refuse_constant(type);
  const clang::QualType element = unit_.context.getAsArrayType(type)->getElementType();
  std::vector<ir::Expr> elements;
  for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
    elements.push_back(constant(value.getArrayInitializedElt(i), element));
  if (value.hasArrayFiller()) {
    const ir::Expr filler = constant(value.getArrayFiller(), element);
    if (!ir::is_zero(filler)) elements.resize(value.getArraySize(), filler);
  }
  return ir::aggregate(lowered, std::move(elements));
}

ir::Expr Globals::record_constant(const clang::APValue& value, clang::QualType type) {
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  ir::Expr result = ir::aggregate(unit_.types.of(type), {});
  const auto add = [&](const TypeLowering::Slot& slot, const clang::APValue& part,
                       clang::QualType part_type) {
    if (!slot.field && !is_empty_class(part_type)) refuse_constant(type);
    if (!slot.field) return;
    if (decl->isUnion()) result.as<ir::FieldIndex>().index = *slot.field;
    result.operands.push_back(constant(part, part_type));
  };
  if (value.isUnion()) {
    if (const clang::FieldDecl* field = value.getUnionField())
      add(unit_.types.slot(field), value.getUnionValue(), field->getType());
    return result;
  }
  unsigned i = 0;
  for (const clang::CXXBaseSpecifier& base : decl->bases())
    add(unit_.types.slot(decl, base.getType()->getAsCXXRecordDecl()), value.getStructBase(i++),
        base.getType());
  for (const clang::FieldDecl* field : decl->fields())
    add(unit_.types.slot(field), value.getStructField(field->getFieldIndex()), field->getType());
  return result;
}

ir::Expr Globals::member_pointer_constant(const clang::APValue& value) {
  const clang::ValueDecl* member = value.getMemberPointerDecl();
  if (member == nullptr) return null_member_pointer();
  const clang::ASTContext& context = unit_.context;
  return ir::integer(static_cast<std::int64_t>(context.getFieldOffset(member) / 8) +
                         context.getMemberPointerPathAdjustment(value).getQuantity(),
                     ir::int_type(64));
}

ir::Expr Globals::pointer_constant(const clang::APValue& value, clang::QualType type) {
  const ir::Type* pointer = unit_.types.of(type);
  const std::int64_t offset = value.getLValueOffset().getQuantity();
  if (value.isNullPointer()) return ir::zero(pointer);
  if (!value.getLValueBase()) return ir::cast(ir::integer(offset, ir::uint_type(64)), pointer);
  if (const auto* function = function_at(value)) return function_pointers_.address(function);
  ir::Expr object;
  if (const auto* variable = dyn_cast_or_null<clang::VarDecl>(
          value.getLValueBase().dyn_cast<const clang::ValueDecl*>()))
    object = place(variable);
  else if (const auto* text = dyn_cast_or_null<clang::StringLiteral>(
               value.getLValueBase().dyn_cast<const clang::Expr*>()))
    object = unit_.string(text);
  else
    refuse_constant(type);
  const bool decays = object.type->is(ir::TypeKind::Array) && object.type != pointer->element;
  return ir::address_of(
      ir::reinterpret(decays ? ir::decay(std::move(object)) : ir::address_of(std::move(object)),
                      pointer->element, offset));
}

ir::Expr Globals::named(const clang::NamedDecl* decl, ir::Expr value) {
  // The libraries' enumerators explain a number, unless they are internals such as `__value`.
  const bool explains = !unit_.text.is_library(decl->getLocation()) ||
                        (isa<clang::EnumConstantDecl>(decl) && !decl->getName().starts_with("_"));
  if (!value.type->is_arithmetic() || !explains) return value;
  const ir::Constant*& constant = constants_[decl->getCanonicalDecl()];
  const ir::Type* type = value.type;
  if (constant == nullptr)
    constant = unit_.program.add(
        ir::Constant{plain_name(decl), value, false, unit_.text.comment_on(decl)});
  return ir::convert(ir::named(constant), type);
}

ir::Expr Globals::named_macro(const std::string& name, ir::Expr value) {
  // A macro may be redefined, and may mean something else in each template instance.
  const auto [first, last] = macros_.equal_range(name);
  for (auto each = first; each != last; ++each)
    if (ir::same(each->second->value, value)) return ir::named(each->second);
  const ir::Constant* constant = unit_.program.add(ir::Constant{name, std::move(value), true});
  macros_.emplace(name, constant);
  return ir::named(constant);
}

void Globals::encode(const clang::APValue& value, clang::QualType type, std::uint64_t offset,
                     module::Variable& variable) {
  if (value.isInt()) {
    put_bits(variable.initial, offset * 8, value.getInt());
  } else if (value.isFloat()) {
    put_bits(variable.initial, offset * 8, value.getFloat().bitcastToAPInt());
  } else if (value.isLValue()) {
    encode_pointer(value, offset, variable);
  } else if (value.isMemberPointer() && type->isMemberDataPointerType()) {
    put_word(variable.initial, offset, member_pointer_constant(value));
  } else if (value.isStruct() || value.isUnion()) {
    encode_record(value, type, offset, variable);
  } else if (value.isArray()) {
    const clang::QualType element = unit_.context.getAsArrayType(type)->getElementType();
    const std::uint64_t stride = unit_.context.getTypeSizeInChars(element).getQuantity();
    const unsigned given = value.getArrayInitializedElts();
    module::Variable filler;
    if (value.hasArrayFiller()) encode(value.getArrayFiller(), element, 0, filler);
    const bool rest_is_zero = filler.initial.empty() && filler.relocations.empty();
    for (unsigned i = 0; i < (rest_is_zero ? given : value.getArraySize()); ++i)
      encode(i < given ? value.getArrayInitializedElt(i) : value.getArrayFiller(), element,
             offset + i * stride, variable);
  } else if (value.hasValue()) {
    refuse_constant(type);
  }
}

void Globals::encode_record(const clang::APValue& value, clang::QualType type, std::uint64_t offset,
                            module::Variable& variable) {
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  const auto encode_field = [&](const clang::FieldDecl* field, const clang::APValue& part) {
    const std::uint64_t bit = offset * 8 + unit_.context.getFieldOffset(field);
    if (!field->isBitField())
      encode(part, field->getType(), bit / 8, variable);
    else if (part.isInt())
      put_bits(variable.initial, bit,
               part.getInt().extOrTrunc(field->getBitWidthValue(unit_.context)));
  };
  if (value.isUnion()) {
    if (value.getUnionField() != nullptr)
      encode_field(value.getUnionField(), value.getUnionValue());
    return;
  }
  unsigned i = 0;
  for (const clang::CXXBaseSpecifier& base : decl->bases())
    encode(value.getStructBase(i++), base.getType(),
           offset + unit_.types.slot(decl, base.getType()->getAsCXXRecordDecl()).offset, variable);
  for (const clang::FieldDecl* field : decl->fields())
    encode_field(field, value.getStructField(field->getFieldIndex()));
}

void Globals::encode_pointer(const clang::APValue& value, std::uint64_t offset,
                             module::Variable& variable) {
  const std::int64_t addend = value.getLValueOffset().getQuantity();
  const clang::APValue::LValueBase base = value.getLValueBase();
  if (!base) return put_bits(variable.initial, offset * 8, llvm::APInt(64, addend));
  if (const auto* function = function_at(value))
    return put_word(variable.initial, offset, function_pointers_.address(function));
  auto& variables = unit_.result.variables;
  auto target = static_cast<std::uint32_t>(variables.size());
  if (const auto* decl =
          dyn_cast_or_null<clang::VarDecl>(base.dyn_cast<const clang::ValueDecl*>())) {
    target = module_variable(decl)->module_index;
    pointed_to_.insert(decl->getCanonicalDecl());
  } else if (const auto* text =
                 dyn_cast_or_null<clang::StringLiteral>(base.dyn_cast<const clang::Expr*>())) {
    const llvm::StringRef characters = text->getBytes();
    variables.push_back({.symbol = ".string." + std::to_string(target),
                         .size = characters.size() + text->getCharByteWidth(),
                         .initial = {characters.begin(), characters.end()}});
  } else {
    refuse_constant(base.getType());
  }
  variable.relocations.push_back({offset, target, addend});
}

} // namespace cuport::frontend
