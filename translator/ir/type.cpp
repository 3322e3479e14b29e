#include "translator/ir/type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <set>

namespace cuport::ir {

const Type* intern(Type type) {
  static std::mutex mutex;
  static std::set<Type> types;
  const std::scoped_lock lock(mutex);
  return &*types.insert(std::move(type)).first;
}

const Type* void_type() { return intern({}); }
const Type* bool_type() { return intern({.kind = TypeKind::Bool, .bits = 8}); }

const Type* int_type(unsigned bits) {
  return intern({.kind = TypeKind::Int, .bits = bits, .is_signed = true});
}

const Type* uint_type(unsigned bits) { return intern({.kind = TypeKind::Int, .bits = bits}); }
const Type* float_type(unsigned bits) { return intern({.kind = TypeKind::Float, .bits = bits}); }

const Type* vector_of(const Type* element, std::uint64_t count) {
  return intern({.kind = TypeKind::Vector, .element = element, .count = count});
}

const Type* array_of(const Type* element, std::uint64_t count) {
  return intern({.kind = TypeKind::Array, .element = element, .count = count});
}

const Type* pointer_to(const Type* element, Access access) {
  return intern({.kind = TypeKind::Pointer, .element = element, .access = access});
}

const Type* record_type(const Record* record) {
  return intern({.kind = TypeKind::Record, .record = record});
}

const Type* opaque_type(std::string name) {
  return intern({.kind = TypeKind::Opaque, .name = std::move(name)});
}

const Type* in_space(const Type* pointer, Space space) {
  Access access = pointer->access;
  access.space = space;
  access.choices = 0;
  return pointer_to(pointer->element, access);
}

std::uint64_t size_of(const Type* type) {
  switch (type->kind) {
  case TypeKind::Void: return 1;
  case TypeKind::Pointer:
  case TypeKind::Opaque: return 8;
  case TypeKind::Vector:
  case TypeKind::Array: return type->count * size_of(type->element);
  case TypeKind::Record: return type->record->size;
  default: return type->bits / 8;
  }
}

std::uint64_t alignment_of(const Type* type) {
  type = without_arrays(type);
  return type->is(TypeKind::Record) ? type->record->alignment : size_of(type);
}

std::uint64_t field_offset(const Type* type, unsigned field) {
  return type->record != nullptr ? type->record->fields.at(field).offset
                                 : field * size_of(type->element);
}

const Type* part_type(const Type* whole, std::uint64_t part) {
  if (whole->record == nullptr) return part < whole->count ? whole->element : nullptr;
  return part < whole->record->fields.size() ? whole->record->fields[part].type : nullptr;
}

const Type* without_arrays(const Type* type) {
  while (type->is(TypeKind::Array)) {
    type = type->element;
  }
  return type;
}

bool holds_kind(const Type* type, TypeKind kind) {
  if (type->is(kind)) return true;
  if (type->is(TypeKind::Array)) return holds_kind(type->element, kind);
  return type->is(TypeKind::Record) &&
         std::ranges::any_of(type->record->fields,
                             [&](const Field& field) { return holds_kind(field.type, kind); });
}

const Type* promoted(const Type* type) {
  return type->is_integer() && type->bits < 32 ? int_type() : type;
}

const Type* common_type(const Type* left, const Type* right) {
  left = promoted(left);
  right = promoted(right);
  if (left->kind != right->kind) {
    return left->is(TypeKind::Float) ? left : right;
  }
  if (left->bits != right->bits) {
    return left->bits > right->bits ? left : right;
  }
  return left->is_signed ? right : left;
}

std::string space_name(Space space) {
  static constexpr std::array kNames = {"unknown", "global",   "local",
                                        "private", "constant", "tagged"};
  return kNames.at(static_cast<std::size_t>(space));
}

std::string scalar_name(const Type* type) {
  static constexpr std::array kIntegers = {"char", "short", "int", "long"};
  switch (type->kind) {
  case TypeKind::Bool: return "bool";
  case TypeKind::Int:
    return std::string(type->is_signed ? "" : "u") + kIntegers.at(std::countr_zero(type->bits / 8));
  case TypeKind::Float: return type->bits == 32 ? "float" : "double";
  case TypeKind::Vector: return scalar_name(type->element) + std::to_string(type->count);
  case TypeKind::Opaque: return type->name;
  default: return "void";
  }
}

} // namespace cuport::ir
