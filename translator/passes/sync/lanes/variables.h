// What a thread's own variables hold at one point of a kernel, as polynomials.
#pragma once

#include "translator/passes/sync/lanes/symbols.h"

namespace cuport::passes::lanes {

struct Span {
  Polynomial start;
  std::int64_t bytes = 0;

  bool operator==(const Span&) const = default;
};

// An integer or a pointer.
struct Scalar {
  Polynomial value;
  std::vector<Span> arrays; // Those that a pointer is known to stay within, outermost first.

  bool operator==(const Scalar&) const = default;
};

// The scalars in an object, by their offsets. Floating point is not followed.
using Contents = std::map<std::int64_t, Scalar>;
// The entry that stands for all the others, once they are reached at offsets that are not known.
constexpr std::int64_t kAnyOffset = -1;

using Snapshot = std::map<const ir::Variable*, Contents>;

class Variables {
public:
  explicit Variables(Symbols& symbols) : symbols_(symbols) {}

  Polynomial address_of(const ir::Variable* variable);
  void set(const ir::Variable* variable, Contents contents);

  // At an address in private memory.
  Contents load(const Polynomial& address, const ir::Type* type);
  void store(const Polynomial& address, const ir::Type* type, const Contents& contents);

  // Of the variables that are named, and if asked of all that pointers may change.
  Snapshot save(const std::set<const ir::Variable*>& named, bool with_indirect);
  // Returns what it replaces.
  Snapshot restore(const Snapshot& snapshot);
  // Where a scalar is not as in `other`, it becomes a function of both and of `cause`.
  void merge(const Snapshot& other, const Polynomial& cause);

  // One value that depends on all of the contents, and on `cause`.
  Polynomial blend(const Contents& contents, const Polynomial& cause);

private:
  std::pair<const ir::Variable*, Polynomial> locate(const Polynomial& address) const;

  Symbols& symbols_;
  std::map<const ir::Variable*, Polynomial> addresses_;
  Snapshot contents_;
  std::set<const ir::Variable*> indirect_;
};

// Whether an object of this type holds integers or pointers.
bool is_followed(const ir::Type* type);

} // namespace cuport::passes::lanes
