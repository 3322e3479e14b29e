// What the bytes of one allocation, or of one argument, are to a kernel.
//
// The module knows types, and the recording knows where pointers lead. Each pointer that leads into
// an allocation starts a span there, which lasts until the next. So one block of memory that the
// host has carved into arrays is still read by type, and each array keeps its parameter's name.
#pragma once

#include "verify/compare/layout/scalar.h"

namespace cuport::compare {

// The same scalar in every object of one span.
struct FieldId {
  std::uint32_t span = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const FieldId&) const = default;
};

struct Scalar {
  std::uint64_t offset = 0;
  Format format;
  bool is_padding = false;
  bool is_followed = false; // A pointer through which the kernel loads or stores.
  // The real formats that it may be in instead: it is in a union, or is reached through casts.
  std::uint8_t guesses = 0;
  std::uint32_t facts = 0, line = 0, store_line = 0, load_line = 0; // As in module::Use.
  FieldId field;
  std::uint64_t run_end = 0; // Scalars just like it follow one another up to here.

  bool has(std::uint32_t any) const { return (facts & any) != 0; }
};

// Settles the guesses by two values of the aligned 8 bytes around `offset`.
Scalar guessed(Scalar scalar, std::uint64_t offset, std::uint64_t word, std::uint64_t other_word);

// A pointer into the memory, or the name of a variable.
struct Anchor {
  std::int64_t origin = 0; // May lie outside the memory.
  std::uint32_t view = 0;
  std::string parameter;  // The parameter or variable that it is reached from.
  std::string name;       // "list.values"
  bool is_single = false; // It has one object, and so no index.
};

struct Place {
  std::string parameter;
  std::string element; // "list.values[3].x"
  std::string field;   // "list.values[].x"
  std::int64_t index = 0;
};

// The offset in a view's type of the scalar that stands for the one at `offset`.
std::uint64_t first_alike(const module::MemoryUse& memory, std::uint32_t type,
                          std::uint64_t offset);

class Layout {
public:
  // `memory` must outlive this. There is at least one anchor.
  Layout(const module::MemoryUse& memory, std::uint64_t size, std::vector<Anchor> anchors);

  std::uint64_t size() const { return size_; }
  // The scalar that holds a byte, as the kernel reads it, and as it writes it.
  Scalar input_at(std::uint64_t offset) const { return at(inputs_, offset); }
  Scalar output_at(std::uint64_t offset) const { return at(outputs_, offset); }
  Place place_of(std::int64_t offset) const; // As an output. It may lie outside the memory.

  // The index of the object that holds a byte of output, and the like byte in another object.
  std::int64_t index_at(std::uint64_t offset) const;
  std::uint64_t alike_in(std::uint64_t index, std::uint64_t offset) const;

  // Whether any 8 bytes of it are a pointer, or could hide an address or a handle.
  bool has_pointers() const { return has_pointers_; }
  bool may_hide_addresses() const { return may_hide_addresses_; }
  bool is_packed() const { return is_packed_; }  // Its pointers need not be aligned.
  std::uint32_t facts() const { return facts_; } // Of all its scalars together.

private:
  struct Span {
    Anchor anchor;
    std::uint32_t type = 0;
    std::vector<std::uint32_t> views; // Those of that type.
    module::Use rest;                 // What the other views say of any byte.
    std::uint8_t guesses = 0;
    bool is_stored = false;
  };

  Span span_of(std::span<const Anchor> together) const;
  static std::size_t index_of(const std::vector<Span>& spans, std::uint64_t offset);
  Scalar at(const std::vector<Span>& spans, std::uint64_t offset) const;

  const module::MemoryUse* memory_;
  std::uint64_t size_;
  std::vector<Span> inputs_, outputs_; // In order of origin.
  bool has_pointers_ = false, may_hide_addresses_ = false, is_packed_ = false;
  std::uint32_t facts_ = 0;
};

// ".values[2]" for the scalar at that offset in a type.
std::string path_to(const module::MemoryUse& memory, std::uint32_t type, std::uint64_t offset);

} // namespace cuport::compare
