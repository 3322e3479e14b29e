// An `asm` statement while it is turned into LLVM's instructions.
//
// Every value is a 64-bit word of bits, and a register keeps as many of them as it has.
#pragma once

#include "reference/compile/passes.h"
#include "translator/ptx/syntax/parse.h"

#include <map>

namespace cuport::reference {

// The registers that a function's statements have declared so far, outermost scope first.
using RegisterScopes = std::vector<std::map<std::string, llvm::AllocaInst*>>;

// One instruction, with the place where its code goes.
class PtxStep {
public:
  PtxStep(Builder& builder, const ptx::Statement& instruction, const RegisterScopes& scopes)
      : builder(builder), instruction_(instruction), scopes_(scopes) {}

  const ptx::Statement* operator->() const { return &instruction_; }
  // Throws ptx::Unknown if it has any other modifier.
  void allow(const std::string& modifiers) const;

  llvm::Value* word(std::uint64_t value) const { return builder.getInt64(value); }
  llvm::Value* lane() const;
  // A constant is read as a number of the type `as`, by default the last of the opcode's.
  llvm::Value* read(const ptx::Operand& operand, std::string_view as = "") const;
  llvm::Value* read(std::size_t index) const { return read(instruction_.operand(index)); }
  llvm::Value* read32(std::size_t index) const;
  void write(const ptx::Operand& operand, llvm::Value* value) const;
  void write(llvm::Value* value) const { write(instruction_.operand(0), value); }
  unsigned declared_bits(std::size_t index) const; // Of a register. 0 for anything else.

  // The number in an operand with brackets, and the pointer that it stands for.
  llvm::Value* address_bits(std::size_t index) const;
  llvm::Value* address(std::size_t index, bool is_shared) const;
  llvm::Value* shared_pointer(llvm::Value* low_bits) const;
  bool names_shared() const;

  // Calls the library for an instruction of library/instructions.h.
  llvm::Value* compute(const std::string& text, std::vector<llvm::Value*> sources,
                       bool uses_carry = false) const;
  llvm::Value* site(const std::string& text) const;
  // Replaces what is at `pointer` atomically, and returns what was there.
  llvm::Value* update(llvm::Value* pointer, unsigned bits,
                      llvm::function_ref<llvm::Value*(llvm::Value*)> change) const;
  llvm::AllocaInst* variable(llvm::Type* type) const;
  // A block that follows the present one in the function.
  llvm::BasicBlock* new_block() const;

  Builder& builder;

private:
  llvm::AllocaInst* find(const ptx::Operand& operand) const;
  llvm::Value* special_register(const ptx::Operand& operand) const;

  const ptx::Statement& instruction_;
  const RegisterScopes& scopes_;
};

void end_thread(Builder& builder, llvm::StringRef how);            // "exit" or "trap".
llvm::Value* meet_at_barrier(Builder& builder, llvm::Value* vote); // Counts the votes.

// Each says whether the instruction is of its kind.
bool run_memory_instruction(const PtxStep& step);
bool run_cooperating_instruction(const PtxStep& step);

// `scopes` carries over from one statement of a function to the next.
void replace_assembly(llvm::CallInst& statement, RegisterScopes& scopes);

} // namespace cuport::reference
