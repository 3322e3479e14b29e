// An abstract picture of the memory that a kernel touches, for an analysis that only ever adds to
// it.
//
// An object stands for a variable, or for all that one pointer from the host reaches. It has a cell
// for each scalar of its type, and the first element of an array stands for them all.
#pragma once

#include "module/memory_use.h"
#include "translator/ir/program.h"

#include <deque>
#include <map>
#include <utility>

namespace cuport::passes::heap {

struct Cell {
  static constexpr std::uint64_t kAnywhere = ~std::uint64_t{0};

  std::uint32_t object = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const Cell&) const = default;
};

// Facts for the analysis alone: what a value was computed from.
constexpr std::uint32_t kFromGridSize = 1U << 31;
constexpr std::uint32_t kFromThreadIndex = 1U << 30;
constexpr std::uint32_t kFromManyToOne = 1U << 29; // Data, or a step that loses bits.
// Of a Use: it has a store that order bears on, beside those that set Use::kExchanged.
constexpr std::uint32_t kOtherwiseOrdered = 1U << 28;
constexpr std::uint32_t kOwnFacts =
    kFromGridSize | kFromThreadIndex | kFromManyToOne | kOtherwiseOrdered;

// Facts of a value's bits, which do not pass from an address to what lies there.
constexpr std::uint32_t kOrigin =
    module::Use::kComputed | module::Use::kCopied | module::Use::kFromInteger;

struct Scalar {
  std::uint32_t facts = 0; // Use::kSummed, kOrdered and kTimed, and those above.
  std::set<Cell> targets;

  // Whether that changed anything.
  bool add(const Scalar& other);
};

// The scalars of a value, by their offset in it.
using Value = std::map<std::uint64_t, Scalar>;

Scalar joined(const Value& value);
// A value of that type with the same scalar in every position.
Value spread(const Scalar& scalar, const ir::Type* type);

struct Object {
  const ir::Type* type = nullptr; // Never an array.
  bool is_from_host = false;
  bool is_integer = false;  // Reached through a 64-bit integer, which may be no address at all.
  bool is_handle = false;   // That integer is a texture's or a surface's handle.
  std::uint32_t whole = 0;  // Itself, or the object of which it is a cast.
  std::uint32_t parent = 0; // Holds the pointer to it.
  Value cells;
  std::map<std::uint64_t, module::Use> uses; // Their targets are objects.
  std::vector<std::uint32_t> casts;
};

class Heap {
public:
  Heap() { add(ir::void_type(), true); }

  std::uint32_t add(const ir::Type* type, bool is_from_host);
  const Object& operator[](std::uint32_t index) const { return objects_[index]; }

  // `address` is a pointer, whose own facts count for the value.
  Value load(const Scalar& address, const ir::Type* type, unsigned line);
  // `facts` are those of the operation, and do not pass to whoever loads the value.
  void store(const Scalar& address, const Value& value, std::uint32_t facts, unsigned line);
  // Where a pointer leads once it has been cast.
  Cell cast(Cell cell, const ir::Type* element);
  void use_as_handle(const Scalar& handle);

  // Whether anything was learnt since the last call.
  bool take_change() { return std::exchange(changed_, false); }

private:
  std::uint32_t target_of(Cell cell, const ir::Type* scalar);

  std::deque<Object> objects_;
  bool changed_ = false;
};

} // namespace cuport::passes::heap
