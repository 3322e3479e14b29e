#include "translator/passes/pieces/recursion.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/flatten.h"
#include "translator/passes/pieces/pieces.h"
#include "translator/passes/split_expressions.h"

#include <algorithm>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

// No pass may take the stack for smaller than the runtime can make it.
constexpr std::uint64_t kMostFrames = 1 << 18;

bool polls(const Expr& expr) {
  return expr.effect() == Effect::Atomic || (is_place(expr) && access_of(expr).is_volatile);
}

// The first function of the cycle is the one that is made.
class CycleLowering final : Pieces {
public:
  CycleLowering(Program& program, const std::vector<Function*>& cycle, Function* overflow)
      : Pieces(program), overflow_(overflow) {
    for (Function* function : cycle) members_.push_back({function, clone(program, *function)});
    frame_->name = cycle.front()->name + "_frame";
    add_field("piece", uint_type());
    for (Member& each : members_) lay_out(each);
    frame_->size = (frame_->size + frame_->alignment - 1) / frame_->alignment * frame_->alignment;
    stack_->type = array_of(record_type(frame_), kMostFrames);
    stack_->extents = {capacity()};
  }

  Function build() {
    for (Member& each : members_) {
      current_ = &each;
      begin(each.start);
      statements(std::move(each.copy->body), {});
      const Type* result = each.copy->result;
      append(pieces_, leave(Stmt(StmtKind::Return, each.result ? zero(result) : Expr())));
    }
    // Without a default, an unknown piece would loop for ever, and PoCL miscompiles that.
    append(pieces_, list(Stmt(StmtKind::Case), store(is_running_, boolean(false))));
    Stmt choice(StmtKind::Switch, var(piece_));
    choice.body = std::move(pieces_);

    const Member& entry = members_.front();
    Function made = *entry.original;
    made.parameters.clear();
    Block body = list(declare(stack_), declare(depth_, integer(0)),
                      declare(is_running_, boolean(true)), declare(piece_, integer(entry.start)));
    declare_variables(body);
    for (Variable* parameter : entry.copy->parameters) {
      made.parameters.push_back(program_.add_local(parameter->name, parameter->type));
      body.push_back(evaluate(assign(var(parameter), var(made.parameters.back()))));
    }
    body.push_back(loop_while(var(is_running_), list(std::move(choice))));
    body.back().never_waits = !may_poll_;
    if (entry.result) body.emplace_back(StmtKind::Return, var(entry.result));
    rewrite(body, [&](Expr& expr) {
      if (resident_.contains(expr.variable())) expr = slot(expr.variable());
    });
    made.body = std::move(body);
    return made;
  }

private:
  struct Member {
    const Function* original;
    Function* copy;
    int start = 0;
    Variable* result = nullptr;
    std::vector<Variable*> saved; // Around each call.
  };

  bool is_stop(const Expr& expr) const override {
    return std::ranges::count(members_, expr.function(), &Member::original) != 0;
  }

  unsigned add_field(const std::string& name, const Type* type, std::uint64_t alignment = 0) {
    alignment = std::max(alignment, alignment_of(type));
    const std::uint64_t end = frame_->fields.empty() ? 0 : frame_->size;
    const std::uint64_t offset = (end + alignment - 1) / alignment * alignment;
    frame_->fields.push_back({name, type, offset});
    frame_->size = offset + size_of(type);
    frame_->alignment = std::max(frame_->alignment, alignment);
    return frame_->fields.size() - 1;
  }

  void lay_out(Member& member) {
    member.start = new_piece();
    // A loop that stays whole is judged by itself. One with a call in it becomes a part of ours.
    may_poll_ |= any_stmt(member.copy->body, [&](const Stmt& stmt) {
      const bool is_cut =
          stmt.is_loop() && any_expr(stmt, [&](const Expr& e) { return is_stop(e); });
      return stmt.is(StmtKind::Goto) || (is_cut && any_expr(stmt, polls));
    });
    if (!member.copy->result->is(TypeKind::Void))
      member.result = program_.add_local(member.copy->name + "_result", member.copy->result);
    const auto keep = [&](Variable* variable) {
      if (variable->storage != Storage::Automatic || fields_.contains(variable)) return;
      variable->is_const = variable->is_restrict = false;
      fields_[variable] = add_field(variable->name, variable->type, variable->alignment);
      if (variable->is_addressed || variable->type->is(TypeKind::Array))
        resident_.insert(variable);
      else
        member.saved.push_back(variable);
    };
    for (Variable* parameter : member.copy->parameters) keep(parameter);
    find_live(member.copy->body, keep);
  }

  // Those that are in scope at a call.
  template <class Keep> void find_live(const Block& block, const Keep& keep) const {
    const auto calls = [&](const Expr& expr) { return is_stop(expr); };
    std::vector<Variable*> in_scope;
    for (const Stmt& stmt : block) {
      if (any_expr(stmt, calls)) {
        for (const Stmt& setup : stmt.setup)
          if (setup.is(StmtKind::Declare)) in_scope.push_back(setup.variable);
        for (Variable* variable : std::exchange(in_scope, {})) keep(variable);
        for (const Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise})
          find_live(*inner, keep);
      }
      if (stmt.is(StmtKind::Declare)) in_scope.push_back(stmt.variable);
    }
  }

  void declare_variables(Block& body) {
    for (const Member& each : members_) {
      for (Variable* variable : each.copy->parameters) front_.push_back(declare(variable));
      if (each.result) front_.push_back(declare(each.result));
    }
    for (Stmt& stmt : front_)
      if (!resident_.contains(stmt.variable)) body.push_back(std::move(stmt));
  }

  Expr capacity() const {
    return builtin("STACK_FRAMES", int_type(), list(integer(static_cast<int>(frame_->size))));
  }
  Expr field(unsigned position) const { return member(index(var(stack_), var(depth_)), position); }
  Expr slot(const Variable* variable) const { return field(fields_.at(variable)); }

  void stop(Stmt stmt) override {
    Expr& call = is_stop(stmt.expr) ? stmt.expr : stmt.expr[1];
    const Member& callee = *std::ranges::find(members_, call.function(), &Member::original);
    const int next = new_piece();
    Block enter;
    for (Expr& argument : call.operands) argument = spill(program_, enter, argument, "argument");
    for (Variable* variable : current_->saved)
      enter.push_back(evaluate(assign(slot(variable), var(variable))));
    enter.push_back(evaluate(assign(field(0), integer(next, uint_type()))));
    Block full = list(evaluate(ir::call(overflow_, {})), store(is_running_, boolean(false)),
                      Stmt(StmtKind::Continue));
    enter.push_back(evaluate(step(Op::PreIncrement, var(depth_))));
    enter.push_back(when(binary(Op::Equal, var(depth_), capacity()), std::move(full)));
    for (std::size_t i = 0; i < call.operands.size(); ++i)
      enter.push_back(evaluate(assign(var(callee.copy->parameters[i]), call[i])));
    append(enter, go_to(callee.start));
    pieces_.push_back(scope(std::move(enter)));
    pieces_.back().location = stmt.location;

    begin(next);
    for (Variable* variable : current_->saved) pieces_.push_back(store(variable, slot(variable)));
    if (&call == &stmt.expr && stmt.is(StmtKind::Evaluate)) return;
    call = var(callee.result);
    statements(list(std::move(stmt)), {});
  }

  Block leave(Stmt stmt) override {
    Block out;
    if (stmt.expr && current_->result)
      out.push_back(store(current_->result, std::move(stmt.expr)));
    else if (stmt.expr)
      out.push_back(evaluate(std::move(stmt.expr)));
    Block back = list(evaluate(step(Op::PreDecrement, var(depth_))), store(piece_, field(0)));
    out.push_back(when(binary(Op::Equal, var(depth_), integer(0)),
                       list(store(is_running_, boolean(false))), std::move(back)));
    out.emplace_back(StmtKind::Continue);
    return out;
  }

  Function* overflow_;
  std::vector<Member> members_;
  Member* current_ = nullptr;
  bool may_poll_ = false;
  Record* frame_ = program_.add(Record{});
  Variable* stack_ = program_.add_local("stack", nullptr);
  Variable* depth_ = program_.add_local("depth", int_type());
  Variable* is_running_ = program_.add_local("is_running", bool_type());
  std::map<const Variable*, unsigned> fields_;
  std::set<const Variable*> resident_; // They live in the frame.
};

// All the functions that are on cycles with one of them, or none.
std::vector<Function*> find_cycle(Function* kernel) {
  std::set<const Function*> earlier;
  for (Function* function : call_tree(kernel)) {
    const auto leads_back = [&](const Expr& expr) {
      return expr.is(ExprKind::Call) && !earlier.contains(expr.function());
    };
    if (any_expr(function->body, leads_back)) {
      std::vector<Function*> cycle = call_tree(function);
      std::erase_if(cycle, [&](Function* each) {
        return std::ranges::count(call_tree(each), function) == 0;
      });
      return cycle;
    }
    earlier.insert(function);
  }
  return {};
}

} // namespace

bool RecursionRemover::run(Function* kernel, Function* overflow) {
  for (std::vector<Function*> cycle; !(cycle = find_cycle(kernel)).empty();) {
    for (Function* function : cycle) {
      split_deep_expressions(program_, *function);
      flatten(program_, *function);
      isolate(program_, *function,
              [&](const Expr& expr) { return std::ranges::count(cycle, expr.function()) != 0; });
    }
    std::map<Function*, Function> lowered;
    for (std::size_t turn = 0; turn < cycle.size(); ++turn) {
      std::ranges::rotate(cycle, cycle.begin() + 1);
      lowered.emplace(cycle.front(), CycleLowering(program_, cycle, overflow).build());
    }
    for (auto& [function, replacement] : lowered) *function = std::move(replacement);
    with_stacks_.insert(cycle.begin(), cycle.end());
  }
  return !with_stacks_.empty() && std::ranges::any_of(call_tree(kernel), [&](const Function* each) {
    return with_stacks_.contains(each);
  });
}

} // namespace cuport::passes
