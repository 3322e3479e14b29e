// The named things of the IR, and the Program that owns them.
//
// A name here is only a wish: the printer's namer makes it legal and unique. A Program never frees
// anything, so passes clone freely, and only what a kernel reaches is ever printed.
#pragma once

#include "translator/ir/node.h"

#include <deque>
#include <set>

namespace cuport::ir {

enum class Storage : std::uint8_t {
  Automatic, // A parameter or a local variable.
  Label,     // Not data: the name of a goto's target.
  Table,     // Read-only data, printed at program scope with `initial`.
  // OpenCL C 1.2 has no program-scope variables of the remaining kinds: a pass hands them down.
  Thread, // One for each thread, seen by all its functions.
  Shared,
  DynamicShared,
  Device,
  ConstantMemory,
  TextureReference,
  Log,
};

struct Variable {
  std::string name;
  const Type* type = nullptr;
  Storage storage = Storage::Automatic;
  bool is_const = false;
  bool is_volatile = false;
  bool is_restrict = false;
  std::uint64_t alignment = 0;    // Beyond the type's own, or 0.
  std::vector<Expr> extents;      // How the source spells an array's sizes, outermost first.
  Expr initial;                   // For Table and Thread.
  std::uint32_t module_index = 0; // Into Module::variables, for those that the host can name.

  bool is_addressed = false; // A pointer to it, or to a part of it, is made somewhere.
  // What address space inference learns. The first is about the variable, the others about the
  // memory that it names or, if it is a pointer, points to.
  bool is_changed_through_pointer = false;
  bool is_written = false;
  bool is_reinterpreted = false;
};

inline bool is_in_module(const Variable& variable) {
  return variable.storage >= Storage::Device && variable.storage <= Storage::TextureReference;
}

// The buffer behind printf and assert. Threads share it, but never wait for each other through it.
inline bool is_log(const Expr& expr) {
  return expr.variable() != nullptr && expr.variable()->storage == Storage::Log;
}

// A macro, enumerator or constexpr scalar that keeps its name.
struct Constant {
  std::string name;
  Expr value;
  bool is_macro = false;
  std::vector<std::string> comment;
  bool is_function_number = false; // It stands for the address of a function.
};

struct Function {
  std::string name;
  std::vector<std::string> comment;
  const Type* result = nullptr;
  std::vector<Variable*> parameters;
  Block body;
  bool is_kernel = false;
  bool is_library = false;     // From a system header, so nobody looks for its name in the output.
  bool force_inline = false;   // __forceinline__.
  bool flushes_floats = false; // Set by the link, for a function from a file with -ftz.
  // A part of CUB or Thrust. These run on GPUs whether or not lanes can go separate ways. So a
  // whole block reaches each of their barriers, the lanes of a mask meet at one and the same
  // operation, nothing counts on lanes running in step, and a wait in global memory is for another
  // block.
  bool is_convergent = false;
  // For a kernel: the structs whose padding it may read, which must then be members like any other.
  std::set<const Record*> read_as_bytes;
  std::string attributes; // As OpenCL C.
};

class Program {
public:
  Variable* add(Variable variable) { return &variables_.emplace_back(std::move(variable)); }
  Function* add(Function function) { return &functions_.emplace_back(std::move(function)); }
  Record* add(Record record) { return &records_.emplace_back(std::move(record)); }
  Constant* add(Constant constant) { return &constants_.emplace_back(std::move(constant)); }

  Variable* add_local(std::string name, const Type* type) {
    return add(Variable{.name = std::move(name), .type = type});
  }

  // A copy of `text` that lives as long as the program.
  std::string_view keep(std::string_view text) { return *texts_.emplace(text).first; }

private:
  std::deque<Variable> variables_;
  std::deque<Function> functions_;
  std::deque<Record> records_;
  std::deque<Constant> constants_;
  std::set<std::string> texts_;
};

} // namespace cuport::ir
