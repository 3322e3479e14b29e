// A code object, loaded into the card's memory. It is never unloaded.
#pragma once

#include "tests/amd/gpu/instructions.h"

#include <memory>

namespace gfx {

// The 64 bytes that describe a kernel in its code object.
struct Descriptor {
  u32 local_bytes, private_bytes, argument_bytes, unused;
  i64 entry; // From the descriptor to the first instruction.
  u32 unused2[5], resources3, resources1, resources2;
  u16 properties, preloads;
  u32 unused3;

  int lanes() const { return properties >> 10 & 1 ? 32 : 64; }
  bool flushes_floats() const { return (resources1 >> 16 & 3) == 0; }
  int vector_registers() const { return 8 * (1 + (resources1 & 63)); } // As they are given out.
  bool has_dynamic_stack() const { return properties >> 11 & 1; }
};
static_assert(sizeof(Descriptor) == 64);

struct Instruction {
  enum Unit { Scalar, Vector, Local, Memory, Units } unit;
  u64 size;
  Action run;
  std::string text;
};

class CodeObject {
public:
  explicit CodeObject(const std::string& elf);

  const Descriptor& descriptor(const std::string& symbol) const {
    return *reinterpret_cast<const Descriptor*>(base_ + symbols_.at(symbol));
  }
  u64 offset_of(u64 address) const { return address - reinterpret_cast<u64>(base_); }

  // The one that the wave has come to. Each is decoded when it is first run.
  const Instruction& next(const Wave& wave) {
    const u64 place = offset_of(wave.pc) / 4;
    if (place >= instructions_.size()) wave.fault("code", wave.pc);
    if (!instructions_[place]) instructions_[place] = decode(wave.pc);
    return *instructions_[place];
  }

private:
  static std::unique_ptr<Instruction> decode(u64 address);

  u8* base_;
  std::map<std::string, u64> symbols_;
  std::vector<std::unique_ptr<Instruction>> instructions_;
};

} // namespace gfx
