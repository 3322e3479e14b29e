// Follows a kernel through its calls, and lists its accesses to shared and global memory with their
// addresses as polynomials, in a tree that has the shape of its control flow.
#pragma once

#include "translator/passes/sync/lanes/variables.h"

namespace cuport::passes::lanes {

// A condition that holds where an access is made, and through `outer` those around it.
struct Guard {
  const Guard* outer = nullptr;
  Polynomial value; // It is at least 0.
  bool is_zero = false;
};

enum class AccessKind : std::uint8_t { Load, Store, Atomic };

struct MemoryAccess {
  AccessKind kind = AccessKind::Load;
  ir::Space space = ir::Space::Global;
  const ir::Expr* expr = nullptr; // The place that is loaded, the store, or the built-in.
  std::vector<Span> spans;        // The arrays that it lies within, and last its own bytes.
  const Guard* guard = nullptr;
  std::set<Symbol> arrays; // Those that it may reach, or none if that is not known.
};

enum class StepKind : std::uint8_t {
  Access,
  Meeting,   // A barrier, or anything else that orders the accesses of a warp's lanes.
  Statement, // `body` is what `stmt` does.
  Branch,    // `body` or `otherwise`.
  Loop,
  Switch,
  Call,
  Case,
  Label,
  Break,
  Continue,
  Return,
  Goto,
};

struct Step {
  StepKind kind = StepKind::Meeting;
  const MemoryAccess* access = nullptr;
  const ir::Stmt* stmt = nullptr;
  Symbol round = 0; // Of a loop. The symbols from this one on are made inside it, or after it.
  std::vector<Step> body;
  std::vector<Step> otherwise;
};

struct KernelAccesses {
  Symbols symbols;
  std::deque<Guard> guards;
  std::deque<MemoryAccess> accesses;
  std::vector<Step> steps;
  unsigned axes = 0; // Those of the thread's index that the kernel reads.
};

// The kernel holds no Sequence, and its pointers have their spaces.
void list_accesses(ir::Function* kernel, KernelAccesses& result);

} // namespace cuport::passes::lanes
