#include "translator/passes/memory/trace.h"

#include "translator/ir/compare.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

namespace cuport::passes::heap {
namespace {

using ir::Expr;
using ir::ExprKind;
using ir::Stmt;
using ir::StmtKind;
using module::Use;

// The facts that pass from a condition to what it guards. Rounding does not.
constexpr std::uint32_t kDeciding = Use::kOrdered | Use::kTimed;
// Calls of a function beyond this many share their variables.
constexpr std::size_t kMostFrames = 32;

struct Frame {
  std::map<const ir::Variable*, std::uint32_t> locals;
  std::map<const Expr*, Frame*> callees;
  std::map<const Stmt*, std::uint32_t> loops; // What decides whether each goes round again.
  std::uint32_t result = 0;
  std::uint32_t jumps = 0; // What decides its gotos.
};

// What decides whether the present statement runs, by how long that lasts.
struct Control {
  std::uint32_t branch = 0;
  std::uint32_t loop = 0;
  std::uint32_t function = 0;

  std::uint32_t all() const { return branch | loop | function; }
};

bool loses_bits(ir::Op op) {
  return op == ir::Op::Rem || op == ir::Op::Div || op == ir::Op::BitAnd || op == ir::Op::Shr;
}

// `x += y`, `++x` or `x = x + y`.
bool is_update(const Expr& store) {
  return store.op() != ir::Op::None ||
         ir::any_expr(store[1], [&](const Expr& part) { return ir::same(part, store[0]); });
}

// The facts of a result, from those of its operands. `computes` unless it only moves bits.
std::uint32_t with_origin(std::uint32_t facts, const Expr& expr, bool computes) {
  const auto is_real = [](const Expr& part) {
    const ir::Type* type = part.type->is(ir::TypeKind::Vector) ? part.type->element : part.type;
    return type->is(ir::TypeKind::Float);
  };
  const bool takes_real = std::ranges::any_of(expr.operands, is_real);
  if (computes && (is_real(expr) || (takes_real && expr.is(ExprKind::Builtin))))
    return (facts & ~kOrigin) | Use::kComputed;
  if (computes && takes_real) return (facts & ~kOrigin) | Use::kFromInteger;
  const bool is_new_integer = computes && expr.type->is_integer() && !ir::is_constant(expr);
  return facts | (is_new_integer && (facts & Use::kComputed) == 0 ? Use::kFromInteger : 0);
}

class Tracer {
public:
  Trace run(const ir::Function& kernel) {
    frame_ = &frames_[&kernel].emplace_back();
    for (const ir::Variable* parameter : kernel.parameters)
      trace_.arguments.push_back(frame_->locals[parameter] = heap_.add(parameter->type, true));
    while (learn_from(kernel)) continue;
    is_settled_ = true;
    learn_from(kernel);
    return std::move(trace_);
  }

private:
  bool learn_from(const ir::Function& kernel) {
    control_ = {};
    walked_.clear();
    changed_ = false;
    walk(kernel.body);
    return heap_.take_change() || changed_;
  }

  Scalar address_of(const ir::Variable* variable) {
    const bool is_named = variable->storage == ir::Storage::Device ||
                          variable->storage == ir::Storage::ConstantMemory;
    std::uint32_t& object =
        (variable->storage == ir::Storage::Automatic ? frame_->locals : globals_)[variable];
    if (object == 0) object = heap_.add(variable->type, is_named);
    if (is_named) trace_.variables[variable->module_index] = object;
    return {.targets = {{object, 0}}};
  }

  Scalar address_of(const Expr& place) {
    if (place.is(ExprKind::Var)) return address_of(place.variable());
    if (place.is(ExprKind::Deref)) return scalar(place[0]);
    if (place.is(ExprKind::Index)) {
      Scalar address = scalar(place[0]);
      address.facts |= scalar(place[1]).facts & ~Use::kSummed;
      return address;
    }
    if (!place.is(ExprKind::Member)) {
      // A temporary, whose parts are named.
      std::uint32_t& object = temporaries_[&place];
      if (object == 0) object = heap_.add(place.type, false);
      Scalar address{.targets = {{object, 0}}};
      if (!place.is(ExprKind::String)) heap_.store(address, value(place), 0, 0);
      return address;
    }
    const Scalar whole = address_of(place[0]);
    Scalar address{.facts = whole.facts};
    for (Cell cell : whole.targets) {
      if (cell.offset != Cell::kAnywhere) {
        cell.offset += field_offset(place[0].type, place.field());
        if (cell.offset >= ir::size_of(heap_[cell.object].type)) continue;
      }
      address.targets.insert(cell);
    }
    return address;
  }

  Scalar scalar(const Expr& expr) { return joined(value(expr)); }

  Value value(const Expr& expr) {
    if (ir::is_place(expr) || expr.is(ExprKind::Member))
      return heap_.load(address_of(expr), expr.type, line_);
    if (ir::is_store(expr)) return assignment(expr);
    switch (expr.kind()) {
    case ExprKind::AddressOf:
    case ExprKind::Decay: return {{0, address_of(expr[0])}};
    case ExprKind::Cast: return cast(expr);
    case ExprKind::Conditional: return choice(expr);
    case ExprKind::Aggregate: return aggregate(expr);
    case ExprKind::Call: return call(expr);
    case ExprKind::Builtin: return spread(builtin(expr), expr.type);
    default: return spread(operation(expr), expr.type);
    }
  }

  Scalar operation(const Expr& expr) {
    if (expr.is(ir::Intrinsic::Exit)) control_.function |= control_.all();
    if (expr.is(ir::Intrinsic::GridSize)) return {.facts = kFromGridSize};
    if (expr.is(ir::Intrinsic::ThreadIndex)) return {.facts = kFromThreadIndex | Use::kFromInteger};
    trace_.accumulates |= ir::is_shuffle(expr);
    Scalar result{.facts = loses_bits(expr.op()) ? kFromManyToOne : 0};
    for (const Expr& operand : expr.operands) {
      Scalar part = scalar(operand);
      const bool leads_somewhere =
          expr.type->is_pointer() ? operand.type->is_pointer() : expr.type->bits == 64;
      if (!leads_somewhere) part.targets.clear();
      // A shuffle's mask and lane say only which value it gives.
      if (ir::is_shuffle(expr) && &operand != &expr[1]) part.facts &= ~kOrigin;
      result.add(part);
    }
    // `ticket == gridDim.x - 1` picks the last block, and any block does the same in that role.
    if ((expr.op() == ir::Op::Equal || expr.op() == ir::Op::NotEqual) &&
        (result.facts & kFromGridSize) != 0)
      result.facts &= ~Use::kOrdered;
    result.facts =
        with_origin(result.facts, expr, expr.op() != ir::Op::None && expr.op() != ir::Op::Comma);
    return result;
  }

  void store(const Scalar& address, Value stored, std::uint32_t facts = 0) {
    for (auto& [offset, part] : stored) part.facts |= control_.all();
    heap_.store(address, stored, facts, line_);
  }

  Value assignment(const Expr& expr) {
    trace_.accumulates |=
        loops_ > 0 && !expr.type->is_integer() && !expr.type->is_pointer() && is_update(expr);
    const Scalar address = address_of(expr[0]);
    Value stored = expr.is(ExprKind::Assign) ? value(expr[1]) : Value();
    if (expr.op() != ir::Op::None) {
      const std::uint32_t facts = joined(stored).facts;
      stored = heap_.load(address, expr[0].type, line_);
      for (auto& [offset, part] : stored) part.facts = with_origin(part.facts | facts, expr, true);
    }
    const bool is_own = (address.facts & (kFromThreadIndex | kFromManyToOne)) == kFromThreadIndex;
    // Where a pointer leads is known long before how it was computed, so this waits for the end.
    store(address, stored, is_settled_ && !is_own && is_update(expr) ? Use::kContended : 0);
    return stored;
  }

  Value cast(const Expr& expr) {
    const Scalar from = scalar(expr[0]);
    Scalar to{.facts = with_origin(from.facts, expr, expr.type != expr[0].type)};
    if (expr.type->is_pointer())
      for (const Cell cell : from.targets) to.targets.insert(heap_.cast(cell, expr.type->element));
    else if (expr.type->bits == 64)
      to.targets = from.targets;
    return spread(to, expr.type);
  }

  Value choice(const Expr& expr) {
    const std::uint32_t facts = scalar(expr[0]).facts & kDeciding;
    const std::uint32_t outer = std::exchange(control_.branch, control_.branch | facts);
    Value result = value(expr[1]);
    for (const auto& [offset, part] : value(expr[2])) result[offset].add(part);
    for (auto& [offset, part] : result) part.facts |= facts;
    control_.branch = outer;
    return result;
  }

  Value aggregate(const Expr& expr) {
    Value result = spread({}, expr.type);
    for (unsigned i = 0; i < expr.operands.size(); ++i) {
      const std::uint64_t start =
          expr.type->is(ir::TypeKind::Array) ? 0 : field_offset(expr.type, expr.field() + i);
      for (const auto& [offset, part] : value(expr[i])) result[start + offset].add(part);
    }
    return result;
  }

  Value call(const Expr& expr) {
    std::vector<Value> arguments;
    for (const Expr& argument : expr.operands) arguments.push_back(value(argument));
    std::deque<Frame>& frames = frames_[expr.function()];
    Frame*& callee = frame_->callees[&expr];
    if (callee == nullptr)
      callee = frames.size() < kMostFrames ? &frames.emplace_back() : &frames.back();
    if (callee->result == 0) callee->result = heap_.add(expr.function()->result, false);

    Frame* const caller = std::exchange(frame_, callee);
    const Control outer = std::exchange(control_, {.branch = control_.all()});
    const unsigned line = line_;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      heap_.store(address_of(expr.function()->parameters[i]), arguments[i], 0, 0);
    // A shared frame is walked once in a round, or nested calls would multiply without bound.
    const bool is_shared = frames.size() == kMostFrames && callee == &frames.back();
    if (!is_shared || walked_.insert(callee).second) walk(expr.function()->body);
    line_ = line;
    control_ = outer;
    frame_ = caller;
    return heap_.load({.targets = {{callee->result, 0}}}, expr.type, line_);
  }

  Scalar builtin(const Expr& expr) {
    Scalar result{.facts = expr.is(ir::BuiltinId::Clock) ? Use::kTimed : 0};
    Scalar address;
    const ir::Type* element = nullptr;
    for (const Expr& operand : expr.operands) {
      const Scalar part = scalar(operand);
      if (operand.type->is_pointer() && ir::touches_memory(expr.effect())) {
        address = part;
        element = operand.type->element;
      } else if (expr.effect() == ir::Effect::Reads && &operand == expr.operands.data()) {
        heap_.use_as_handle(part);
      } else {
        result.add({.facts = part.facts,
                    .targets = expr.type->bits == 64 ? part.targets : std::set<Cell>()});
      }
    }
    if (element == nullptr || !expr.type->is_arithmetic() || expr.effect() == ir::Effect::Writes)
      result.facts = with_origin(result.facts, expr, !expr.is(ir::BuiltinId::BitCast));
    if (element == nullptr) return result;
    if (expr.effect() == ir::Effect::Atomic) return atomic(expr, address, std::move(result));
    if (expr.effect() == ir::Effect::Writes) store(address, spread(result, element));
    result.add(joined(heap_.load(address, element, line_)));
    return result;
  }

  Scalar atomic(const Expr& expr, const Scalar& address, Scalar operand) {
    const ir::Type* element = expr[0].type->element;
    const bool is_contest = expr.has(ir::BuiltinTraits::kReplaces) &&
                            ((operand.facts | address.facts | control_.all()) & Use::kOrdered) == 0;
    // Every other atomic leaves the same value in any order, but for rounding.
    if (expr.has(ir::BuiltinTraits::kReplaces)) operand.facts |= Use::kOrdered;
    const bool sums = expr.has(ir::BuiltinTraits::kRounds);
    if (sums) operand.facts |= Use::kSummed | Use::kComputed;
    trace_.accumulates |= sums;
    operand.facts |= control_.all();
    // A loop that swaps until it succeeds is the program's own atomic sum, or maximum.
    if (expr.is(ir::BuiltinId::CompareExchange) && loops_ > 0 && !ir::is_constant(expr[1]))
      operand.facts &= ~Use::kOrdered;
    heap_.store(address, spread(operand, element),
                Use::kAtomic | (is_contest ? Use::kExchanged : 0), line_);
    Scalar before = joined(heap_.load(address, element, line_));
    before.facts = (before.facts | Use::kOrdered) & ~kFromGridSize;
    return before;
  }

  void learn(std::uint32_t& known, std::uint32_t facts) {
    changed_ |= (facts & ~known) != 0;
    known |= facts;
  }

  void walk(const ir::Block& block) {
    for (const Stmt& stmt : block) walk(stmt);
  }

  void walk(const Stmt& stmt) {
    if (stmt.location.line != 0) line_ = stmt.location.line;
    if (stmt.is_loop() || stmt.is(StmtKind::Switch)) return repeat(stmt);
    const Value result = stmt.expr ? value(stmt.expr) : Value();
    const std::uint32_t outer = control_.branch;
    switch (stmt.kind) {
    case StmtKind::Declare: heap_.store(address_of(stmt.variable), result, 0, line_); break;
    case StmtKind::If: control_.branch |= joined(result).facts & kDeciding; break;
    case StmtKind::Break:
    case StmtKind::Continue: control_.loop |= control_.all(); break;
    case StmtKind::Goto: learn(frame_->jumps, control_.all()); [[fallthrough]];
    case StmtKind::Label: control_.function |= frame_->jumps; break;
    case StmtKind::Return:
      if (frame_->result != 0) store({.targets = {{frame_->result, 0}}}, result);
      control_.function |= control_.all();
      break;
    default: break;
    }
    walk(stmt.body);
    walk(stmt.otherwise);
    control_.branch = outer;
  }

  void repeat(const Stmt& stmt) {
    walk(stmt.setup);
    const Control outer = control_;
    std::uint32_t& decided = frame_->loops[&stmt];
    control_.loop |= decided;
    loops_ += stmt.is_loop() ? 1 : 0;
    if (stmt.expr) control_.loop |= scalar(stmt.expr).facts & kDeciding;
    walk(stmt.body);
    if (stmt.step) value(stmt.step);
    loops_ -= stmt.is_loop() ? 1 : 0;
    learn(decided, control_.loop | control_.function);
    control_.loop = outer.loop;
  }

  Trace trace_;
  Heap& heap_ = trace_.heap;
  std::map<const ir::Function*, std::deque<Frame>> frames_;
  std::map<const ir::Variable*, std::uint32_t> globals_;
  std::map<const Expr*, std::uint32_t> temporaries_;
  std::set<const Frame*> walked_;
  Frame* frame_ = nullptr;
  Control control_;
  unsigned line_ = 0;
  int loops_ = 0;
  bool changed_ = false;
  bool is_settled_ = false;
};

} // namespace

Trace trace(const ir::Function& kernel) { return Tracer().run(kernel); }

} // namespace cuport::passes::heap
