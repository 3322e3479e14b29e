#include "translator/passes/spaces/tagged.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/passes/flatten.h"

#include <algorithm>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

bool is_behind_tag(const Expr& place) {
  return is_place(place) && access_of(place).space == Space::Tagged;
}

Expr as_word(Expr value) { return convert(std::move(value), uint_type(64)); }

Expr for_space(Space space, Expr call) {
  call.as<Builtin>().choose_space(space);
  return call;
}

Expr with_tag(Expr pointer) {
  const Space space = pointer.type->access.space;
  if (space == Space::Tagged) return as_word(std::move(pointer));
  Expr bits = cast(std::move(pointer), uint_type(64));
  if (space == Space::Global) return bits;
  // Each thread has its own private addresses.
  return for_space(space, builtin("tag_$S", uint_type(64), list(std::move(bits)),
                                  space == Space::Private ? Effect::Varying : Effect::Pure));
}

Expr without_tag(Expr word, const Type* type) {
  if (type->access.space != Space::Global && !type->is_tagged())
    word = builtin("($0 & ~TAG_BITS)", uint_type(64), list(as_word(std::move(word))));
  return convert(as_word(std::move(word)), type);
}

Expr moved(Expr word, Op op, Expr count, std::uint64_t size) {
  count = convert(std::move(count), int_type(64));
  if (size != 1)
    count = binary(Op::Mul, std::move(count), integer(static_cast<std::int64_t>(size)));
  return binary(op, as_word(std::move(word)), std::move(count));
}

void name_space(Expr& call) {
  const auto first =
      std::ranges::find_if(call.operands, [](const Expr& each) { return each.type->is_pointer(); });
  if (first != call.operands.end()) call.as<Builtin>().choose_space(first->type->access.space);
}

std::string type_word(const Type* type) {
  if (type->is_pointer()) return "pointer";
  return type->record != nullptr ? type->record->name : scalar_name(type);
}

class TagLowering {
public:
  explicit TagLowering(Program& program) : program_(program) {}

  void statements(Block& block) {
    for (Stmt& stmt : block) {
      statements(stmt.setup);
      expression(stmt.expr);
      expression(stmt.step);
      statements(stmt.body);
      statements(stmt.otherwise);
    }
  }

private:
  void expression(Expr& expr) {
    if (is_store(expr) && expr.op() != Op::None &&
        (is_behind_tag(expr[0]) || expr.type->is_tagged()))
      expr = expand_store(program_, std::move(expr));
    if (expr.is(ExprKind::Sequence)) statements(expr.as<Block>());
    if (expr.is(ExprKind::Assign) && is_behind_tag(expr[0])) {
      expression(expr[1]);
      expr = store(pointer_to_place(std::move(expr[0])), std::move(expr[1]));
    } else if (uses_as_place(expr, 0) && !is_place(expr) && is_behind_tag(expr[0])) {
      expr = convert(address(std::move(expr[0])), expr.type);
    } else if (!expr.is(ExprKind::Sequence) && is_behind_tag(expr)) {
      expr = load(pointer_to_place(std::move(expr)));
    } else {
      for (Expr& operand : expr.operands) expression(operand);
      operation(expr);
    }
  }

  void operation(Expr& expr) {
    if (expr.is(ExprKind::Builtin)) {
      expr = builtin_call(std::move(expr));
    } else if (expr.is(ExprKind::Cast)) {
      const Type* type = expr.type;
      if (expr[0].type->is_pointer() && (type->is_tagged() || !type->is_pointer()))
        expr = convert(with_tag(std::move(expr[0])), type);
      else if (type->is_pointer() && !expr[0].type->is_pointer())
        expr = without_tag(std::move(expr[0]), type);
    } else if (expr.is(ExprKind::Binary) && (expr.op() == Op::Add || expr.op() == Op::Sub)) {
      if (expr[1].type->is_tagged() && !expr[0].type->is_pointer()) std::swap(expr[0], expr[1]);
      const Type* type = expr[0].type;
      if (!type->is_tagged()) return;
      const std::uint64_t size = size_of(type->element);
      if (!expr[1].type->is_pointer()) {
        expr = convert(moved(std::move(expr[0]), expr.op(), std::move(expr[1]), size), type);
        return;
      }
      Expr bytes = binary(Op::Sub, as_word(std::move(expr[0])), as_word(std::move(expr[1])));
      expr = binary(Op::Div, cast(std::move(bytes), int_type(64)),
                    integer(static_cast<std::int64_t>(size)));
    }
  }

  Expr pointer_to_place(Expr place) {
    const Type* type = pointer_to(place.type, access_of(place));
    return convert(address(std::move(place)), type);
  }

  Expr address(Expr place) {
    if (place.is(ExprKind::Member)) {
      const std::uint64_t offset = field_offset(place[0].type, place.field());
      Expr whole = address(std::move(place[0]));
      return offset == 0
                 ? whole
                 : binary(Op::Add, std::move(whole), integer(static_cast<std::int64_t>(offset)));
    }
    for (Expr& operand : place.operands) expression(operand);
    if (place.is(ExprKind::Deref)) return as_word(std::move(place[0]));
    return moved(std::move(place[0]), Op::Add, std::move(place[1]), size_of(place.type));
  }

  // A call to a new function that does `act` in whichever space arguments[which] points into.
  Expr dispatch(std::string name, std::vector<Expr> arguments, std::size_t which, unsigned allowed,
                const std::function<Expr(std::vector<Expr>)>& act) {
    Function* helper = program_.add(Function{.name = std::move(name), .is_library = true});
    std::vector<Expr> inner;
    for (const Expr& argument : arguments)
      inner.push_back(var(helper->parameters.emplace_back(
          program_.add_local(argument.type->is_pointer() ? "address" : "value", argument.type))));
    const Type* tagged = arguments[which].type;
    unsigned left = tagged->access.choices & allowed;
    if (left == 0) left = bit_of(Space::Global);
    for (const Space space : {Space::Local, Space::Private, Space::Constant, Space::Global}) {
      if ((left & bit_of(space)) == 0) continue;
      left &= ~bit_of(space);
      std::vector<Expr> typed = inner;
      typed[which] = without_tag(inner[which], in_space(tagged, space));
      Expr action = act(std::move(typed));
      helper->result = action.type;
      Block arm;
      if (action.type->is(TypeKind::Void)) arm.push_back(evaluate(std::exchange(action, {})));
      arm.emplace_back(StmtKind::Return, std::move(action));
      Expr is_here =
          for_space(space, builtin("(($0 & TAG_BITS) == TAG_$S)", bool_type(), list(inner[which])));
      append(helper->body,
             left == 0 ? std::move(arm) : list(when(std::move(is_here), std::move(arm))));
    }
    return call(helper, std::move(arguments));
  }

  Expr load(Expr pointer) {
    const std::string name = "load_" + type_word(pointer.type->element);
    return dispatch(name, list(std::move(pointer)), 0, ~0U,
                    [](std::vector<Expr> given) { return deref(std::move(given[0])); });
  }

  Expr store(Expr pointer, Expr value) {
    const std::string name = "store_" + type_word(pointer.type->element);
    Expr result = dispatch(name, list(std::move(pointer), std::move(value)), 0,
                           ~bit_of(Space::Constant), [](std::vector<Expr> given) {
                             return assign(deref(std::move(given[0])), std::move(given[1]));
                           });
    result.as<FunctionCall>().right_to_left = true;
    return result;
  }

  Expr builtin_call(Expr expr) {
    const auto tagged = std::ranges::find_if(
        expr.operands, [](const Expr& each) { return each.type->is_tagged(); });
    if (tagged == expr.operands.end()) {
      name_space(expr);
      return expr;
    }
    const auto which = static_cast<std::size_t>(tagged - expr.operands.begin());
    unsigned allowed = may_write(expr.effect()) ? ~bit_of(Space::Constant) : ~0U;
    if (expr.effect() == Effect::Atomic) allowed &= ~bit_of(Space::Private);
    return dispatch(expr.builtin().stem() + "_anywhere", std::exchange(expr.operands, {}), which,
                    allowed, [&](std::vector<Expr> given) {
                      Expr inner = expr;
                      inner.operands = std::move(given);
                      return builtin_call(std::move(inner));
                    });
  }

  Program& program_;
};

} // namespace

void lower_tagged_pointers(Program& program, Function& function) {
  flatten(program, function);
  TagLowering(program).statements(function.body);
  flatten(program, function);
}

} // namespace cuport::passes
