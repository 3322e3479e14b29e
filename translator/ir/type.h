// The types of the IR: C's, with address spaces on pointers.
//
// Types are interned, so two are the same type exactly when their addresses are equal. Qualifiers
// live on pointers, variables and fields, never on a type by itself. Sizes and offsets are CUDA's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuport::ir {

enum class Space : std::uint8_t {
  Unknown, // Not inferred yet.
  Global,
  Local,
  Private,
  Constant,
  Tagged, // Known only at run time: a 64-bit value whose top bits name the space.
};

enum class TypeKind : std::uint8_t {
  Void,
  Bool,
  Int,
  Float,
  Vector,
  Pointer,
  Array,
  Record,
  Opaque, // One of OpenCL's own types, such as sampler_t.
};

constexpr unsigned bit_of(Space space) { return 1U << static_cast<unsigned>(space); }

struct Record;

// What a pointer says about the memory that it points to.
struct Access {
  Space space = Space::Unknown;
  bool is_const = false;
  bool is_volatile = false;
  bool may_alias = false;   // The memory is also reached under another type.
  std::uint8_t choices = 0; // If Tagged: bit `Space` is set for each space that it may be in.

  auto operator<=>(const Access&) const = default;
};

struct Type {
  TypeKind kind = TypeKind::Void;
  unsigned bits = 0;              // Int and Float.
  bool is_signed = false;         // Int.
  const Type* element = nullptr;  // Vector, Pointer and Array.
  std::uint64_t count = 0;        // Vector and Array; 0 for an array of unknown size.
  Access access;                  // Pointer.
  const Record* record = nullptr; // Record.
  std::string name;               // Opaque.

  bool is(TypeKind other) const { return kind == other; }
  bool is_integer() const { return is(TypeKind::Int) || is(TypeKind::Bool); }
  bool is_arithmetic() const { return is_integer() || is(TypeKind::Float); }
  bool is_pointer() const { return is(TypeKind::Pointer); }
  bool is_tagged() const { return is_pointer() && access.space == Space::Tagged; }
  bool is_scalar() const { return is_arithmetic() || is_pointer(); }

  auto operator<=>(const Type&) const = default;
};

struct Field {
  std::string name;
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  bool is_volatile = false;
  std::vector<std::string> comment;
};

struct Record {
  std::string name;
  std::vector<std::string> comment;
  bool is_union = false;
  std::vector<Field> fields; // In order of offset.
  std::uint64_t size = 1;
  std::uint64_t alignment = 1;
  bool is_incomplete = false; // Only declared.
};

// The one address of a type with these members.
const Type* intern(Type type);

const Type* void_type();
const Type* bool_type();
const Type* int_type(unsigned bits = 32);
const Type* uint_type(unsigned bits = 32);
const Type* float_type(unsigned bits = 32);
const Type* vector_of(const Type* element, std::uint64_t count);
const Type* array_of(const Type* element, std::uint64_t count);
const Type* pointer_to(const Type* element, Access access = {});
const Type* record_type(const Record* record);
const Type* opaque_type(std::string name);

// The same pointer type, in another address space.
const Type* in_space(const Type* pointer, Space space);

std::uint64_t size_of(const Type* type);
std::uint64_t alignment_of(const Type* type);
// Of a record's field, or an element of a vector or an array.
std::uint64_t field_offset(const Type* type, unsigned field);

// Of that field or element. Null if there is none.
const Type* part_type(const Type* whole, std::uint64_t part);

// The innermost element of an array; any other type as it is.
const Type* without_arrays(const Type* type);

// A value of this type is of that kind, or has such a one among its elements and fields.
bool holds_kind(const Type* type, TypeKind kind);
inline bool holds_pointers(const Type* type) { return holds_kind(type, TypeKind::Pointer); }

// C's integer promotion, and its usual arithmetic conversions.
const Type* promoted(const Type* type);
const Type* common_type(const Type* left, const Type* right);

// OpenCL C's word for a space ("global") or for a scalar or vector type ("uint4").
std::string space_name(Space space);
std::string scalar_name(const Type* type);

} // namespace cuport::ir
