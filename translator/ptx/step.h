// One instruction while it is lowered: how its row reads and writes operands.
//
// PTX's registers have a size but hardly a type. So a read takes the low bits of a register as the
// type that is asked for, and a write extends a value to the register's size.
#pragma once

#include "translator/ptx/assembly.h"
#include "translator/ptx/helper.h"
#include "translator/ptx/syntax/parse.h"

namespace cuport::ptx {

// A narrow real is held as its bits.
const ir::Type* type_named(std::string_view name);

// The bits of `value` as another type: cut, or extended as its own type asks.
ir::Expr recast(ir::Expr value, const ir::Type* type);

// The pointer that a 32-bit address in shared memory stands for.
ir::Expr shared_pointer(ir::Expr address, const ir::Type* pointer);

// Nothing if there is no such special register.
ir::Expr special_register(const Operand& operand);

class Step {
public:
  // Gives a register's variable, or the value of an operand that is only read. Nothing if unknown.
  using Registers = std::function<ir::Expr(const std::string& name, bool is_written)>;

  Step(const Statement& instruction, Surroundings& surroundings, Registers registers,
       ir::Block& out)
      : surroundings(surroundings), out(out), instruction_(instruction),
        registers_(std::move(registers)) {}

  const Statement* operator->() const { return &instruction_; }
  const ir::Type* type(std::size_t index = 0) const { return type_named(instruction_.type(index)); }

  ir::Expr read(const Operand& operand, const ir::Type* type) const;
  ir::Expr read(std::size_t index, const ir::Type* type = ir::uint_type()) const {
    return read(instruction_.operand(index), type);
  }
  // Like `read`, but a pointer stays one, and so keeps its address space.
  ir::Expr read_or_pointer(std::size_t index, const ir::Type* type) const;
  // A register with its own type, or a number as a uint.
  ir::Expr read_as_declared(std::size_t index) const;
  // The register that a video instruction takes a part of, or negates.
  ir::Expr read_whole(std::size_t index) const;
  std::int64_t constant(std::size_t index) const;
  // The pointer that an operand in brackets gives.
  ir::Expr address(std::size_t index, const ir::Type* element, bool is_shared,
                   ir::Access access = {}) const;
  // The same as 32 bits, for an instruction that only reaches shared memory.
  ir::Expr shared_address(std::size_t index) const;

  void write(const Operand& operand, ir::Expr value);
  void write(ir::Expr value) { write(instruction_.operand(0), std::move(value)); }
  void run(ir::Expr effect) { out.push_back(ir::evaluate(std::move(effect))); }
  // A new variable with this value.
  ir::Expr keep(ir::Expr value, std::string name = "value");

  Surroundings& surroundings;
  ir::Block& out;

private:
  const Operand& brackets(std::size_t index) const;
  ir::Expr numeric_address(std::size_t index, const ir::Type* type) const;
  ir::Expr named(const Operand& operand, bool is_written = false) const;

  const Statement& instruction_;
  Registers registers_;
};

} // namespace cuport::ptx
