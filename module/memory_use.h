// What a kernel's memory holds and how the kernel treats it: what `cuport verify` needs in order to
// move pointers, compare by type, and know where the order of threads can show.
//
//   __global__ void k(List list)        arguments[0] -> View{List}
//   struct List { float* values; };       Use{offset 0} -> View{float}: Use{offset 0, kStored}
//
// Indices are into the lists of the same MemoryUse. A fact here may hold; its absence is a promise
// only where the translator could follow the pointer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuport::module {

enum class TypeKind : std::uint8_t {
  Void, // One byte of something unknown.
  Bool,
  Signed,
  Unsigned,
  Half,
  BFloat16,
  Float, // Of 4 or 8 bytes.
  Pointer,
  Array,
  Struct, // Vectors too. Bytes that no field covers are padding.
  Union,
};

// The first field of a class with virtual methods, where C++ has a pointer to a table.
constexpr const char* kClassNumberField = "class_number";

struct Field {
  std::string name;
  std::uint64_t offset = 0;
  std::uint32_t type = 0; // Comes earlier in the list than the type that has the field.

  bool operator==(const Field&) const = default;
};

struct Type {
  TypeKind kind = TypeKind::Void;
  std::uint64_t size = 1; // Never 0.
  std::uint32_t element =
      0; // What a Pointer points to, or an Array's element, which comes earlier.
  std::vector<Field> fields;

  bool operator==(const Type&) const = default;
};

// What the kernel does with one scalar of a type, in any object of a View.
struct Use {
  static constexpr std::uint32_t kStored = 1; // By any means.
  static constexpr std::uint32_t kAtomic = 2; // Stored by an atomic operation.
  static constexpr std::uint32_t kSummed = 4; // Floating-point atomics decide its rounding.
  static constexpr std::uint32_t kSlot = 8;   // Stored at a place that an atomic handed out.
  // What is stored, or whether it is, depends on which thread reached an atomic first.
  static constexpr std::uint32_t kOrdered = 16;
  static constexpr std::uint32_t kTimed = 32;  // Depends on clock().
  static constexpr std::uint32_t kHandle = 64; // Used as a texture or surface object.
  static constexpr std::uint32_t kLoaded = 128;
  // Updated from its own value with no atomic, at a place that may not be the thread's alone.
  static constexpr std::uint32_t kContended = 256;
  // Where the bits that are stored may come from: floating-point arithmetic; memory, unchanged; or
  // an integer that no such arithmetic has made.
  static constexpr std::uint32_t kComputed = 512, kCopied = 1024, kFromInteger = 2048;
  // Atomic exchanges store there, and order decides nothing but which of them wins.
  static constexpr std::uint32_t kExchanged = 4096;
  // May be the address of a literal, or of shared or private memory.
  static constexpr std::uint32_t kOwnAddress = 8192;

  std::uint64_t offset = 0; // In the type. The first element of an array stands for them all.
  std::uint32_t facts = 0;
  std::uint32_t line = 0; // Of a store that is a slot, ordered, timed or contended; or 0.
  // The View that it leads to as a pointer, or as an integer that is cast to one. 0 for none.
  std::uint32_t target = 0;
  std::uint32_t store_line = 0, load_line = 0; // Of any one, or 0.

  bool operator==(const Use&) const = default;
};

// Memory that the kernel reaches by one route, as a run of objects of one type.
struct View {
  std::uint32_t type = 0;
  std::vector<Use> uses;            // In order of offset.
  std::vector<std::uint32_t> casts; // Views of the same memory, through pointers that were cast.

  bool operator==(const View&) const = default;
};

// A parameter of the CUDA kernel. The view is of the argument's own bytes.
struct Argument {
  std::string name;
  std::uint32_t view = 0;

  bool operator==(const Argument&) const = default;
};

struct VariableUse {
  std::uint32_t variable = 0; // Into Module::variables.
  std::uint32_t view = 0;

  bool operator==(const VariableUse&) const = default;
};

// All lists are empty for a kernel that was not translated.
struct MemoryUse {
  std::vector<Type> types; // The first is Void.
  std::vector<View> views; // The first is of Void, and has no uses.
  std::vector<Argument> arguments;
  std::vector<VariableUse> variables; // Those that the kernel names.
  bool synchronizes = false;          // It has a barrier, a warp operation or shared memory.
  bool accumulates = false;           // It sums floating point in a loop, or across threads.

  bool operator==(const MemoryUse&) const = default;
};

} // namespace cuport::module
