// Makes well-typed expressions and statements, and folds what would only clutter: `*&x` is `x`.
#pragma once

#include "translator/ir/program.h"

#include <functional>

namespace cuport::ir {

// A vector made by moving, which a braced list cannot do.
template <class First, class... Rest> std::vector<First> list(First first, Rest... rest) {
  std::vector<First> items;
  items.reserve(1 + sizeof...(rest));
  items.push_back(std::move(first));
  (items.push_back(std::move(rest)), ...);
  return items;
}

Expr integer(std::int64_t value, const Type* type = int_type());
Expr boolean(bool value);
Expr real(double value, const Type* type);
Expr zero(const Type* type);
Expr named(const Constant* constant);

Expr var(Variable* variable);
Expr member(Expr object, unsigned field);
Expr index(Expr array_or_pointer, Expr position);
Expr deref(Expr pointer);
Expr address_of(Expr place);
Expr decay(Expr array);

Expr unary(Op op, Expr operand);
Expr negation(Expr condition);
// Converts the operands as C would.
Expr binary(Op op, Expr left, Expr right);
Expr assign(Expr place, Expr value, Op op = Op::None);
Expr step(Op op, Expr place);
Expr conditional(Expr condition, Expr if_true, Expr if_false);
Expr cast(Expr value, const Type* type);
// A cast that is left out where C would make it.
Expr convert(Expr value, const Type* type);
// The object of type `type` that lies `offset` bytes from where `pointer` points.
Expr reinterpret(Expr pointer, const Type* type, std::int64_t offset = 0);

Expr aggregate(const Type* type, std::vector<Expr> elements, unsigned union_member = 0);
Expr call(Function* function, std::vector<Expr> arguments, bool right_to_left = false);
Expr builtin(std::string spelling, const Type* type, std::vector<Expr> arguments = {},
             Effect effect = Effect::Pure, BuiltinId id = BuiltinId::Other);
Expr intrinsic(Intrinsic which, const Type* type, std::vector<Expr> arguments = {});
// Such as threadIdx.y.
Expr coordinate(Intrinsic which, unsigned axis);
// Makes an intrinsic that synchronises leave out the threads for which `flag` is false.
void add_active_flag(Expr& sync, Expr flag);
Expr sequence(Block statements, Expr value = {});

// The type that an expression's parts give it. Null if they leave it open, or are themselves wrong.
const Type* implied_type(const Expr& expr);

Stmt comment(std::string text);
Stmt evaluate(Expr expr);
Stmt store(Variable* variable, Expr value);
Stmt declare(Variable* variable, Expr value = {});
Stmt scope(Block body);
Stmt when(Expr condition, Block body, Block otherwise = {});
Stmt loop_while(Expr condition, Block body);

void append(Block& to, Block from);

// Declares a variable in `out` that holds `value`, and returns it.
Expr spill(Program& program, Block& out, Expr value, std::string name = "value");

// The same place, in a form that means the same object however often it is evaluated.
Expr pin(Program& program, Block& out, Expr place);

// A compound assignment, an increment or a decrement, as a plain assignment in a Sequence.
Expr expand_store(Program& program, Expr store);

// `for (int i = first; i < end; ++i)`, around what `body` makes of `i`.
Stmt count_up(Program& program, std::uint64_t first, std::uint64_t end,
              const std::function<Block(const Expr&)>& body);

// Statements that give `place` a value. Unlike assignment, this works on arrays.
void fill(Program& program, Block& out, Expr place, Expr value);

} // namespace cuport::ir
