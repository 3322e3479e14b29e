#include "translator/frontend/lower/unit/types.h"

#include "module/memory_use.h"
#include "translator/frontend/lower/unit/names.h"
#include "translator/ir/build.h"
#include "translator/ir/place.h"

#include <clang/AST/RecordLayout.h>

namespace cuport::frontend {
namespace {

struct Part {
  const clang::Decl* decl; // Null for plain bytes.
  ir::Field field;
};

Part bytes(std::string name, std::uint64_t offset, std::uint64_t size) {
  return {nullptr, {std::move(name), ir::array_of(ir::uint_type(8), size), offset}};
}

std::uint64_t end_of(const Part& part) { return part.field.offset + ir::size_of(part.field.type); }

// Neighbouring bit-fields share their bytes.
void add_bit_field(std::vector<Part>& parts, std::uint64_t first_bit, std::uint64_t width) {
  std::uint64_t first = first_bit / 8;
  std::uint64_t end = (first_bit + width + 7) / 8;
  if (!parts.empty() && parts.back().decl == nullptr && end_of(parts.back()) >= first) {
    first = parts.back().field.offset;
    end = std::max(end, end_of(parts.back()));
    parts.pop_back();
  }
  parts.push_back(bytes("bits", first, end - first));
}

bool leads_to_long_double(clang::QualType type, std::set<const clang::Decl*>& seen) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  if (element->isPointerType() || element->isReferenceType())
    return leads_to_long_double(element->getPointeeType(), seen);
  const clang::CXXRecordDecl* decl = element->getAsCXXRecordDecl();
  if (decl == nullptr) return element->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
  if (!decl->hasDefinition() || !seen.insert(decl).second) return false;
  return llvm::any_of(
             decl->bases(),
             [&](const auto& base) { return leads_to_long_double(base.getType(), seen); }) ||
         llvm::any_of(decl->fields(), [&](const auto* field) {
           return leads_to_long_double(field->getType(), seen);
         });
}

// C++ lets a struct point to an array of its own kind, and C does not.
bool points_to_own_array(const clang::CXXRecordDecl* decl, clang::QualType member) {
  const clang::QualType pointee = member->getBaseElementTypeUnsafe()->getPointeeType();
  return !pointee.isNull() && pointee->isArrayType() &&
         pointee->getBaseElementTypeUnsafe()->getAsCXXRecordDecl() == decl;
}

} // namespace

void check_shared_with_host(clang::QualType type) {
  std::set<const clang::Decl*> seen;
  if (leads_to_long_double(type, seen))
    refuse({}, "type",
           "'long double' is a 'double' on the device, so the host cannot share it; use 'double'");
}

bool is_empty_class(clang::QualType type) {
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  return decl != nullptr && decl->hasDefinition() && decl->isEmpty() && !is_texture_handle(type);
}

bool is_passed_by_address(clang::QualType type) {
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  return decl != nullptr && !decl->canPassInRegisters() && !is_texture_handle(type);
}

bool is_texture_handle(clang::QualType type) {
  return type->isCUDADeviceBuiltinTextureType() || type->isCUDADeviceBuiltinSurfaceType();
}

bool is_int128(clang::QualType type) {
  if (const auto* enumeration = type->getAs<clang::EnumType>())
    type = enumeration->getDecl()->getIntegerType();
  return !type.isNull() && (type->isSpecificBuiltinType(clang::BuiltinType::Int128) ||
                            type->isSpecificBuiltinType(clang::BuiltinType::UInt128));
}

const clang::Decl* part_of_int128(clang::ASTContext& context, llvm::StringRef name) {
  const clang::Decl* found = context.getTranslationUnitDecl();
  for (const llvm::StringRef step : std::array<llvm::StringRef, 3>{"__cuport", "wide", name}) {
    const auto all = cast<clang::DeclContext>(found)->lookup(&context.Idents.get(step));
    if (all.empty()) throw ir::InternalError("the headers lack '" + step.str() + "'");
    found = all.front();
  }
  return found;
}

ir::Expr null_member_pointer() { return ir::integer(-1, ir::int_type(64)); }

const ir::Type* TypeLowering::of(clang::QualType type) {
  type = type.getCanonicalType();
  if (type->isFunctionPointerType() || type->isFunctionReferenceType()) return ir::uint_type(64);
  if (type->isPointerType() || type->isReferenceType()) return pointer_to(type->getPointeeType());
  if (type->isNullPtrType()) return ir::pointer_to(ir::void_type());
  if (is_texture_handle(type)) return ir::uint_type(64);
  if (const auto* decl = type->getAsRecordDecl()) return record(decl);
  if (const auto* array = context_.getAsConstantArrayType(type))
    return ir::array_of(of(array->getElementType()), array->getZExtSize());
  if (const auto* array = context_.getAsIncompleteArrayType(type))
    return ir::array_of(of(array->getElementType()), 0);
  return scalar(type);
}

const ir::Type* TypeLowering::pointer_to(clang::QualType pointee) {
  const clang::QualType element = context_.getBaseElementType(pointee);
  if (element->isSpecificBuiltinType(clang::BuiltinType::LongDouble))
    refuse({}, "type", "'long double' in memory cannot be translated; use 'double'");
  const clang::CXXRecordDecl* decl = element->getAsCXXRecordDecl();
  const bool has_mutable = decl != nullptr && decl->hasDefinition() && decl->hasMutableFields();
  return ir::pointer_to(of(pointee), {.is_const = element.isConstQualified() && !has_mutable,
                                      .is_volatile = element.isVolatileQualified()});
}

const ir::Type* TypeLowering::scalar(clang::QualType type) {
  if (const auto* enumeration = type->getAs<clang::EnumType>())
    return of(enumeration->getDecl()->getIntegerType());
  if (type->isVoidType()) return ir::void_type();
  if (type->isBooleanType()) return ir::bool_type();
  if (type->isMemberDataPointerType()) return ir::int_type(64);
  if (is_int128(type)) return record(cast<clang::RecordDecl>(part_of_int128(context_, "int128")));
  if (type->isBuiltinType() && type->isIntegerType() && context_.getTypeSize(type) <= 64) {
    const auto bits = static_cast<unsigned>(context_.getTypeSize(type));
    return type->isSignedIntegerType() ? ir::int_type(bits) : ir::uint_type(bits);
  }
  if (type->isSpecificBuiltinType(clang::BuiltinType::Float)) return ir::float_type();
  if (type->isSpecificBuiltinType(clang::BuiltinType::Double) ||
      type->isSpecificBuiltinType(clang::BuiltinType::LongDouble))
    return ir::float_type(64);
  refuse({}, "type",
         "type '" + type.getAsString(context_.getPrintingPolicy()) +
             "' has no counterpart in OpenCL C; use an integer, 'float', 'double' or '__half', "
             "and arrays of a constant size");
}

const ir::Type* TypeLowering::record(const clang::RecordDecl* decl) {
  if (decl->getDefinition() != nullptr) decl = decl->getDefinition();
  if (const auto found = records_.find(decl); found != records_.end()) return found->second;
  if (const ir::Type* vector = native_vector(decl)) return records_[decl] = vector;
  ir::Record* record = program_.add(ir::Record{.name = plain_name(decl)});
  const ir::Type* type = records_[decl] = ir::record_type(record);
  record->is_incomplete = !decl->isCompleteDefinition();
  if (!record->is_incomplete) lay_out(cast<clang::CXXRecordDecl>(decl), *record);
  return type;
}

// float4 and its kin, where OpenCL's type has the same size and alignment.
const ir::Type* TypeLowering::native_vector(const clang::RecordDecl* decl) {
  const auto count = static_cast<unsigned>(std::distance(decl->field_begin(), decl->field_end()));
  if ((count != 2 && count != 4) || !text_.is_library(decl->getLocation()) ||
      decl->getIdentifier() == nullptr || !decl->getName().ends_with(std::to_string(count)) ||
      !decl->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      !decl->field_begin()->getType()->isBuiltinType() ||
      !cast<clang::CXXRecordDecl>(decl)->isAggregate())
    return nullptr;
  const ir::Type* vector = ir::vector_of(of(decl->field_begin()->getType()), count);
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(decl);
  const auto size = static_cast<std::int64_t>(ir::size_of(vector));
  if (layout.getSize().getQuantity() != size || layout.getAlignment().getQuantity() != size)
    return nullptr;
  for (const clang::FieldDecl* field : decl->fields())
    fields_[{decl, field}] = field->getFieldIndex();
  return vector;
}

void TypeLowering::lay_out(const clang::CXXRecordDecl* decl, ir::Record& record) {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(decl);
  record.is_union = decl->isUnion();
  record.size = layout.getSize().getQuantity();
  record.alignment = layout.getAlignment().getQuantity();
  record.comment = text_.comment_on(decl);

  std::vector<Part> parts;
  clang::SourceLocation previous;
  const auto add = [&](const clang::NamedDecl* member, std::string name, clang::QualType type,
                       std::uint64_t offset) {
    const std::uint64_t size =
        type->isReferenceType() ? 8 : context_.getTypeSizeInChars(type).getQuantity();
    if (points_to_own_array(decl, type))
      return parts.push_back(bytes(std::move(name), offset, size));
    try {
      const bool is_volatile = context_.getBaseElementType(type).isVolatileQualified();
      parts.push_back({member, {name, of(type), offset, is_volatile}});
      // `int x, y; // Comment.` has it once.
      if (isa<clang::FieldDecl>(member) &&
          std::exchange(previous, member->getBeginLoc()) != member->getBeginLoc())
        parts.back().field.comment = text_.comment_on(member);
    } catch (const Refusal&) {
      parts.push_back(bytes(std::move(name), offset, size));
    }
  };
  if (layout.hasOwnVFPtr())
    parts.push_back({nullptr, {module::kClassNumberField, ir::uint_type(64)}});
  for (const clang::CXXBaseSpecifier& base : decl->bases()) {
    const clang::CXXRecordDecl* base_decl = base.getType()->getAsCXXRecordDecl();
    if (!base.isVirtual() && !base_decl->isEmpty())
      add(base_decl, "base", base.getType(), layout.getBaseClassOffset(base_decl).getQuantity());
  }
  const auto* capture = decl->isLambda() ? decl->captures_begin() : nullptr;
  for (const clang::FieldDecl* field : decl->fields()) {
    std::string name = plain_name(field);
    if (capture != nullptr) {
      name = capture->capturesVariable() ? plain_name(capture->getCapturedVar()) : "self";
      ++capture;
    }
    const std::uint64_t bit = layout.getFieldOffset(field->getFieldIndex());
    if (field->isZeroSize(context_) || context_.getTypeSize(field->getType()) == 0) continue;
    if (field->isBitField())
      add_bit_field(parts, bit, field->getBitWidthValue(context_));
    else
      add(field, std::move(name), field->getType(), bit / 8);
  }

  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.field.offset; });
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Part& part = parts[i];
    // A later member may live in the tail padding of a base.
    if (!record.is_union && i + 1 < parts.size() && end_of(part) > parts[i + 1].field.offset)
      part =
          bytes(part.field.name, part.field.offset, parts[i + 1].field.offset - part.field.offset);
    if (part.decl != nullptr) fields_[{decl, part.decl}] = i;
    record.fields.push_back(part.field);
  }
}

TypeLowering::Slot TypeLowering::slot(const clang::FieldDecl* field) {
  record(field->getParent());
  Slot result{.offset = static_cast<std::int64_t>(context_.getFieldOffset(field) / 8)};
  if (const auto found = fields_.find({field->getParent(), field}); found != fields_.end())
    result.field = found->second;
  return result;
}

TypeLowering::Slot TypeLowering::slot(const clang::CXXRecordDecl* derived,
                                      const clang::CXXRecordDecl* base) {
  if (derived->getNumVBases() != 0)
    refuse({}, "virtual",
           "'" + source_name(derived) + "' has a virtual base class; inherit without 'virtual'");
  record(derived);
  Slot result{.offset =
                  context_.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity()};
  if (const auto found = fields_.find({derived, base}); found != fields_.end())
    result.field = found->second;
  return result;
}

bool TypeLowering::lends_tail(const clang::RecordDecl* decl) const {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(decl);
  return layout.getDataSize() < layout.getSize();
}

std::vector<std::int64_t> TypeLowering::member_pointer_offsets(clang::QualType type) const {
  if (type->isMemberDataPointerType()) return {0};
  std::vector<std::int64_t> offsets;
  const auto add = [&](const std::vector<std::int64_t>& inner, std::int64_t start) {
    for (const std::int64_t each : inner) offsets.push_back(start + each);
  };
  if (const auto* array = context_.getAsConstantArrayType(type)) {
    const std::vector<std::int64_t> inner = member_pointer_offsets(array->getElementType());
    const std::int64_t stride = context_.getTypeSizeInChars(array->getElementType()).getQuantity();
    for (std::int64_t i = 0; !inner.empty() && i < array->getSExtSize(); ++i)
      add(inner, i * stride);
  } else if (const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl()) {
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(decl);
    for (const clang::CXXBaseSpecifier& base : decl->bases())
      if (!base.isVirtual())
        add(member_pointer_offsets(base.getType()),
            layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
    for (const clang::FieldDecl* field : decl->fields())
      if (!decl->isUnion() || field->getFieldIndex() == 0)
        add(member_pointer_offsets(field->getType()),
            static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex()) / 8));
  }
  return offsets;
}

ir::Expr TypeLowering::part(ir::Expr object, const Slot& slot, clang::QualType type) {
  if (slot.field) return ir::member(std::move(object), *slot.field);
  return ir::reinterpret(ir::address_of(std::move(object)), of(type), slot.offset);
}

} // namespace cuport::frontend
