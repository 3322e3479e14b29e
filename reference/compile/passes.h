// The steps that turn Clang's IR for NVIDIA's GPUs into code for the CPU. compile.cpp orders them.
#pragma once

#include "reference/library/abi.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace cuport::reference {

// The attribute of a kernel's function. Its value is the symbol that the host registers.
constexpr llvm::StringLiteral kKernelAttribute = "cuport-kernel";
// Of a table of virtual methods. Its value names the class among those of all sources.
constexpr llvm::StringLiteral kClassAttribute = "cuport-class";
// On volatile accesses in cuport's own headers, which do not count on warps that run in step.
constexpr llvm::StringLiteral kLibraryAccess = "cuport.library";

// On a volatile load that a loop repeats at one place, which is how a thread waits for a signal.
constexpr llvm::StringLiteral kPoll = "cuport.poll";

// These stand for the hidden parameter, and for fields of the block, until late.
constexpr llvm::StringLiteral kSelf = "cuport_reference_self";
constexpr llvm::StringLiteral kPoison = "cuport_reference_poison";
constexpr llvm::StringLiteral kUnfused = "cuport_reference_unfused";
constexpr llvm::StringLiteral kConverge = "cuport_reference_converge";

// Starts the name of a function whose call stands for inline PTX with no meaning, and says which.
constexpr llvm::StringLiteral kUnknownPtx = "it has inline PTX with ";

constexpr unsigned kSharedSpace = 3; // As LLVM numbers NVIDIA's address spaces.

struct Kernel {
  std::string symbol;
  llvm::Function* function = nullptr; // Null once it is refused.
  std::string refusal;
  std::vector<std::uint64_t> parameter_sizes;
  std::uint64_t shared_bytes = 0, private_bytes = 0, traits = 0;
};

struct Variable {
  std::string symbol;
  llvm::GlobalVariable* own = nullptr;
};

struct Unit {
  llvm::Module& code;
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
};

void write_launches_down(llvm::Function& add_launch); // In each source, before the link.
void number_classes(llvm::Module& code);
void replace_ptx(llvm::Module& code);
void follow_cuda_arithmetic(llvm::Module& code);
void poison_private_memory(llvm::Module& code);
void number_functions(llvm::Module& code);
void localize_tables(llvm::Module& code);
void inline_cooperation(Unit& unit);
void mark_meetings(Unit& unit);
void place_variables(Unit& unit);
void refuse_what_is_left(Unit& unit);
void make_entries(Unit& unit);
void pass_thread(Unit& unit);
// After optimisation.
void fuse_multiply_adds(llvm::Module& code);
void flush_subnormal_floats(llvm::Module& code);
void find_traits(Kernel& kernel);
void instrument(llvm::Module& code);
void define_image(Unit& unit, bool needs_fma);

// The parts of accesses.cpp, for mark_meetings and instrument.

// Whether it touches memory that another thread could store to.
bool is_disputable(llvm::Instruction& instruction);
// All lanes load a struct before any stores it.
void split_copies(llvm::Function& function);
bool announce_accesses(llvm::Instruction& instruction, unsigned position); // Whether it has any.
void announce_position(llvm::Instruction& next, unsigned position);
void guard_announcements(llvm::Function& function);

// What the passes share.

using Builder = llvm::IRBuilder<>;
using Functions = llvm::SetVector<llvm::Function*>;

// A list that stays good while the function changes.
std::vector<llvm::Instruction*> instructions_of(llvm::Function& function);
llvm::Function* callee_of(const llvm::Instruction& instruction);
bool calls(const llvm::Instruction& instruction, llvm::StringRef name);
// All that it calls, directly or not, declarations included. It is among them only if it recurs.
Functions reached_from(llvm::Function& function);
// Whether the value, within a few steps, decides if the loop ends.
bool may_end(const llvm::Loop& loop, const llvm::Instruction& value, unsigned depth = 6);
bool is_private(const llvm::Value* address);
bool is_shared(const llvm::Value* value);                   // A variable in shared memory.
std::string place_of(const llvm::Instruction& instruction); // "file:line"
bool holds_addresses(const llvm::GlobalVariable& variable); // In its initial value.

llvm::CallInst* call(Builder& builder, llvm::StringRef name, llvm::Type* result,
                     llvm::ArrayRef<llvm::Value*> arguments);
llvm::Value* self(Builder& builder);
inline llvm::Value* thread_of(llvm::Function& function) { // After pass_thread.
  return function.getArg(function.arg_size() - 1);
}
llvm::Value* poison(Builder& builder, llvm::Type* type);
llvm::Value* field(Builder& builder, llvm::Value* record, std::size_t offset);
// Of a field that does not change while a thread runs.
llvm::Value* load_field(Builder& builder, llvm::Type* type, llvm::Value* record,
                        std::size_t offset);
llvm::Value* block_of(Builder& builder, llvm::Value* thread);
llvm::Constant* text_constant(llvm::Module& code, llvm::StringRef text);
void replace(llvm::Instruction& instruction, llvm::Value* value);

} // namespace cuport::reference
