// Runs through a kernel once, with polynomials for its values, and lists its accesses as it goes.
// access_lister.cpp follows the statements, and access_values.cpp the expressions.
#pragma once

#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/lanes/accesses.h"

namespace cuport::passes::lanes {

inline std::int64_t bytes_of(const ir::Type* type) {
  return static_cast<std::int64_t>(ir::size_of(type));
}

bool stores_through_private_pointer(const ir::Expr& expr);

// What is known where a condition holds, and where it does not.
struct Condition {
  Polynomial value;
  std::vector<Guard> if_true;
  std::vector<Guard> if_false;
};

class AccessLister {
public:
  AccessLister(ir::Function* kernel, KernelAccesses& result);

private:
  void note_stored(ir::Space space, const ir::Type* type);
  void describe_argument(const ir::Type* type, std::int64_t offset, Contents& contents);
  // Adds a step, unless it has nothing inside.
  void nest(Step step, const std::function<void()>& body);
  void collect(std::vector<Step>& steps, const std::function<void()>& body);
  // Even a condition that tells nothing marks its code as run by only some lanes.
  void assume(std::vector<Guard> facts);

  template <class Tree> Snapshot changed_by(const Tree& tree) {
    std::set<const ir::Variable*> named;
    bool indirect = false;
    ir::visit(tree, [&](const ir::Expr& expr) {
      if (ir::is_store(expr)) named.insert(ir::root_variable(expr[0]));
      indirect |=
          stores_through_private_pointer(expr) || indirect_writers_.contains(expr.function());
    });
    return variables_.save(named, indirect);
  }

  void branch(const Snapshot& before, const Condition& condition,
              const std::function<void()>& if_true, const std::function<void()>& if_false);
  // After paths have met that were not followed.
  void forget(const Snapshot& changed);
  void block(const ir::Block& statements);
  void statement(const ir::Stmt& stmt);
  void if_statement(const ir::Stmt& stmt);
  void switch_statement(const ir::Stmt& stmt);
  void loop(const ir::Stmt& stmt);
  // Follows one round, from values that stand for those of any round.
  void repeat(Snapshot carried, const std::function<void()>& body);
  void close_cycle(const Polynomial& now, Symbol round, const Contents& next, std::int64_t offset);
  void function_body(const ir::Function& function);
  Contents call(const ir::Expr& expr);

  Condition condition(const ir::Expr& expr);
  Condition logical(const ir::Expr& expr);
  Scalar address_of(const ir::Expr& place);
  Polynomial moved(const Polynomial& left, ir::Op op, const Polynomial& right,
                   const ir::Type* type);
  void record(AccessKind kind, const ir::Expr& expr, ir::Space space, Scalar address,
              const ir::Type* type);
  Contents load(const ir::Expr& place, const Scalar& address);
  Contents store(const ir::Expr& expr);
  Scalar only(const Contents& contents);
  Scalar scalar_of(const ir::Expr& expr);
  std::vector<Polynomial> contents_of_operands(const ir::Expr& expr);
  Contents contents_of(const ir::Expr& expr);
  Contents part_of(Contents whole, std::int64_t offset, const ir::Type* type);
  Contents aggregate(const ir::Expr& expr);
  Contents choice(const ir::Expr& expr);
  Scalar operation(const ir::Expr& expr);
  Scalar binary(const ir::Expr& expr);
  Polynomial thread_index(unsigned axes);
  Polynomial intrinsic(const ir::Expr& expr);
  Polynomial builtin(const ir::Expr& expr);

  static constexpr std::size_t kMostWork = 200'000;
  static constexpr std::size_t kMostFacts = 8;

  KernelAccesses& result_;
  Symbols& symbols_;
  Variables variables_;
  std::vector<Step>* out_;
  const std::set<const ir::Function*> indirect_writers_;
  const std::set<const ir::Function*> logging_; // printf and assert keep their own order.
  // Scalars that the kernel changes.
  std::set<std::tuple<ir::Space, ir::TypeKind, std::uint64_t>> stored_;
  std::set<const ir::Function*> followed_;
  const ir::Variable temporary_{.type = ir::int_type()};
  const ir::Function* function_ = nullptr;
  const Guard* guard_ = nullptr;
  const Guard* function_guard_ = nullptr;
  const Guard* switch_guard_ = nullptr;
  Snapshot changed_in_switch_;
  std::vector<Contents> returned_;
  Symbol round_ = 0;       // Of the innermost loop, or 0.
  std::size_t stores_ = 0; // Loads of one place give one value while this stays the same.
  std::size_t work_ = 0;
};

} // namespace cuport::passes::lanes
