// Expressions and statements: C's, as trees that are copied and moved by value.
//
// As in C, a place (an lvalue) in a position that needs a value is loaded. Every conversion is a
// Cast, so an operand always has the type that its operator works in. Two things go beyond C, and
// passes remove both: a Sequence holds statements inside an expression, and an Intrinsic is a part
// of CUDA's execution model. Names belong to Variable and Function objects, which a Program owns.
#pragma once

#include "translator/ir/type.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::ir {

struct Constant;
struct Function;
struct Stmt;
struct Variable;

using Block = std::vector<Stmt>;

// Empty for code that comes from a library header or from a pass.
struct Location {
  std::string_view file;
  unsigned line = 0;
};

enum class ExprKind : std::uint8_t {
  None,        // An absent expression, such as the condition of `for (;;)`.
  Literal,     // `text`; `value` too for an integer.
  Named,       // `constant`; `value` too for an integer.
  Null,        // The null pointer.
  String,      // A place in constant memory that holds the bytes of `text`.
  Var,         // `variable`.
  Member,      // operands[0].field, of a record or a vector.
  Index,       // operands[0][operands[1]], where the first is a pointer.
  Deref,       // *operands[0].
  AddressOf,   // &operands[0].
  Decay,       // A pointer to the first element of the array operands[0].
  Unary,       // op operands[0].
  Binary,      // operands[0] op operands[1].
  Assign,      // operands[0] op= operands[1]; plain assignment if `op` is None.
  Step,        // ++ or -- on operands[0].
  Conditional, // operands[0] ? operands[1] : operands[2].
  Cast,        // operands[0], converted to `type`.
  Aggregate,   // A braced list. What is left out is zero. For a union, `field` is the member.
  Call,        // `function`, with operands as arguments.
  Builtin,     // The spelling in `text`, as cuport/device/builtin.h defines it.
  Intrinsic,   // `intrinsic`; for the four index intrinsics, `field` is the dimension.
  Sequence,    // `statements`, then operands[0], if there is one, as the value or place.
};

// clang-format off
enum class Op : std::uint8_t {
  None,
  Negate, Not, Complement,
  PreIncrement, PreDecrement, PostIncrement, PostDecrement,
  Mul, Div, Rem, Add, Sub, Shl, Shr,
  Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual,
  BitAnd, BitXor, BitOr, And, Or, Comma,
};

enum class Intrinsic : std::uint8_t {
  ThreadIndex, BlockIndex, BlockSize, GridSize, Lane,
  Exit,
  // Those from here on synchronise threads.
  Barrier, BarrierCount,
  // Lets the other threads of the block run, in a loop that waits for them.
  Yield,
  // Whether the operand holds for any of the threads that must go round a loop together.
  AnyInBlock, AnyInWarp,
  // Whichever lanes of a warp are together take part in these two. Converge only keeps them in step.
  Converge, ActiveMask,
  // The first operand of the rest is the mask of the lanes that take part.
  SyncWarp, Ballot, MatchAny, Shuffle, ShuffleUp, ShuffleDown, ShuffleXor,
};
// clang-format on

// What a Builtin may do; cuport/device/builtin.h defines each.
enum class Effect : std::uint8_t { Pure, Varying, Reads, Writes, Atomic, Fence };

struct Expr {
  Expr();
  Expr(ExprKind kind, const Type* type);
  Expr(const Expr& other);
  Expr(Expr&& other) noexcept;
  // By value, so that an expression can be replaced by a part of itself.
  Expr& operator=(Expr other) noexcept;
  ~Expr();

  bool is(ExprKind other) const { return kind == other; }
  bool is(Intrinsic other) const { return kind == ExprKind::Intrinsic && intrinsic == other; }
  explicit operator bool() const { return kind != ExprKind::None; }
  Expr& operator[](std::size_t index) { return operands[index]; }
  const Expr& operator[](std::size_t index) const { return operands[index]; }

  ExprKind kind = ExprKind::None;
  Op op = Op::None;
  Intrinsic intrinsic = Intrinsic::Lane;
  Effect effect = Effect::Pure;
  bool is_implicit = false;   // A Cast that is printed only where C would not make it by itself.
  bool right_to_left = false; // A Call that stands for an overloaded assignment.
  bool is_weak = false;       // A warp operation whose mask is whichever lanes are together.
  unsigned field = 0;
  const Type* type = nullptr;
  std::optional<std::int64_t> value;
  std::string text;
  Variable* variable = nullptr;
  Function* function = nullptr;
  const Constant* constant = nullptr;
  std::vector<Expr> operands;
  Block statements;
};

enum class StmtKind : std::uint8_t {
  Comment,  // The line in `comment`.
  Evaluate, // `expr`.
  Declare,  // `variable`, with `expr` as its initial value if there is one.
  Scope,    // `body`.
  If,       // `expr`, `body`, `otherwise`.
  While,    // `expr`, `body`.
  DoWhile,  // `body`, `expr`.
  For,      // `setup`, `expr`, `step`, `body`.
  Switch,   // `expr`, `body`.
  Case,     // A label inside a switch: `expr`, or none for the default.
  Label,    // `variable` names it.
  Goto,     // `variable` names the label.
  Break,
  Continue,
  Return, // `expr`, if there is one.
};

struct Stmt {
  explicit Stmt(StmtKind kind, Expr expr = {});
  Stmt(const Stmt& other);
  Stmt(Stmt&& other) noexcept;
  Stmt& operator=(const Stmt& other);
  Stmt& operator=(Stmt&& other) noexcept;
  ~Stmt();

  bool is(StmtKind other) const { return kind == other; }
  bool is_loop() const { return is(StmtKind::While) || is(StmtKind::DoWhile) || is(StmtKind::For); }

  StmtKind kind;
  bool starts_paragraph = false;  // A blank line comes before it.
  std::optional<unsigned> unroll; // A loop's hint: a count, or 0 for all the way.
  Location location;
  std::string comment; // At the end of its line.
  Variable* variable = nullptr;
  Expr expr;
  Expr step;
  Block setup;
  Block body;
  Block otherwise;
};

inline bool is_comparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }
inline bool is_shift(Op op) { return op == Op::Shl || op == Op::Shr; }
inline bool is_logical(Op op) { return op == Op::And || op == Op::Or; }

inline bool is_sync(const Expr& expr) {
  return expr.is(ExprKind::Intrinsic) && expr.intrinsic >= Intrinsic::Barrier;
}
inline bool is_barrier(const Expr& expr) {
  return expr.is(Intrinsic::Barrier) || expr.is(Intrinsic::BarrierCount);
}
inline bool is_warp_sync(const Expr& expr) {
  return expr.is(ExprKind::Intrinsic) && expr.intrinsic >= Intrinsic::Converge;
}
inline bool has_lane_mask(const Expr& expr) {
  return expr.is(ExprKind::Intrinsic) && expr.intrinsic >= Intrinsic::SyncWarp;
}
inline bool is_shuffle(const Expr& expr) {
  return expr.is(ExprKind::Intrinsic) && expr.intrinsic >= Intrinsic::Shuffle;
}

// The names by which cuport's headers declare intrinsics and effects.
std::string_view intrinsic_name(Intrinsic intrinsic);
std::optional<Intrinsic> intrinsic_named(std::string_view name);
std::optional<Effect> effect_named(std::string_view name);

} // namespace cuport::ir
