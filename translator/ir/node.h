// Expressions and statements: C's, as trees that are copied and moved by value.
//
// As in C, a place (an lvalue) in a position that needs a value is loaded. Every conversion is a
// Cast, so an operand always has the type that its operator works in. Two things go beyond C, and
// passes remove both: a Sequence holds statements inside an expression, and an Intrinsic is a part
// of CUDA's execution model. Names belong to Variable and Function objects, which a Program owns.
#pragma once

#include "translator/ir/builtin.h"
#include "translator/ir/intrinsic.h"

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cuport::ir {

struct Constant;
struct Function;
struct Stmt;
struct Variable;

using Block = std::vector<Stmt>;

// The translator broke one of its own rules. Never the user's fault.
class InternalError : public std::logic_error {
public:
  using std::logic_error::logic_error;
};

// Empty for code that comes from a library header or from a pass.
struct Location {
  std::string_view file;
  unsigned line = 0;
};

enum class ExprKind : std::uint8_t {
  None,        // An absent expression, such as the condition of `for (;;)`.
  Literal,     // Its text; `value` too for an integer.
  Named,       // A Constant; `value` too for an integer.
  Null,        // The null pointer.
  String,      // A place in constant memory that holds the bytes of its text.
  Var,         // A Variable.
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
  Call,        // Of a Function, with operands as arguments.
  Builtin,     // Likewise, of a Builtin.
  Intrinsic,   // Likewise, of an Intrinsic.
  Sequence,    // A Block, then operands[0], if there is one, as the value or place.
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
// clang-format on

// How tightly C binds.
enum Precedence : std::uint8_t {
  kComma,
  kAssignment,
  kChoice,
  kOr,
  kAnd,
  kBitOr,
  kBitXor,
  kBitAnd,
  kEquality,
  kOrder,
  kShift,
  kSum,
  kProduct,
  kPrefix,
  kPostfix,
};

struct Operator {
  const char* sign;
  Precedence precedence;
};

const Operator& operator_of(Op op);

struct FieldIndex {
  unsigned index = 0;
};
struct Conversion {
  bool is_implicit = false; // It is printed only where C would not make it by itself.
};
struct FunctionCall {
  Function* function = nullptr;
  bool right_to_left = false; // It stands for an overloaded assignment.
};
struct IntrinsicCall {
  Intrinsic which = Intrinsic::Lane;
  unsigned axis = 0;
  bool is_weak = false;         // A warp operation whose mask is whichever lanes are together.
  bool has_active_flag = false; // One more operand says whether this thread takes part.
};

// What an expression holds besides its operands. Its kind decides which.
using Detail = std::variant<std::monostate, std::string, const Constant*, Variable*, FieldIndex, Op,
                            Conversion, FunctionCall, Builtin, IntrinsicCall, Block>;

std::string_view kind_name(ExprKind kind);
// The alternative that this kind holds, with its default value.
Detail blank_detail(ExprKind kind);
// Why these parts make no expression, or nothing. Types are the validator's concern.
std::string_view shape_error(ExprKind kind, const Detail& detail, std::size_t operands);

class Expr {
public:
  Expr();
  // Throws InternalError if there is a shape_error. The functions of build.h also get types right.
  Expr(ExprKind kind, const Type* type, Detail detail, std::vector<Expr> operands = {});
  Expr(const Expr& other);
  Expr(Expr&& other) noexcept;
  // By value, so that an expression can be replaced by a part of itself.
  Expr& operator=(Expr other) noexcept;
  ~Expr();

  ExprKind kind() const { return kind_; }
  bool is(ExprKind other) const { return kind_ == other; }
  bool is(Intrinsic other) const { return is(ExprKind::Intrinsic) && intrinsic().which == other; }
  bool is(BuiltinId other) const { return is(ExprKind::Builtin) && builtin().id == other; }
  bool has(IntrinsicTraits::Flag flag) const;
  bool has(BuiltinTraits::Flag flag) const;
  explicit operator bool() const { return kind_ != ExprKind::None; }
  Expr& operator[](std::size_t index) { return operands[index]; }
  const Expr& operator[](std::size_t index) const { return operands[index]; }

  // Any expression may be asked these. One of another kind gives null, None, Pure, false or empty.
  Variable* variable() const;
  Function* function() const;
  Op op() const;
  Effect effect() const;
  bool is_implicit() const;
  bool right_to_left() const;
  const Block& statements() const;

  // These throw if the expression is of another kind.
  const std::string& text() const;
  const Constant* constant() const;
  unsigned field() const;
  const Builtin& builtin() const;
  const IntrinsicCall& intrinsic() const;
  template <class Held> Held& as() { return std::get<Held>(detail_); }

  const Detail& detail() const { return detail_; }

  const Type* type = nullptr;
  std::optional<std::int64_t> value; // Of an integer that is known.
  std::vector<Expr> operands;

private:
  ExprKind kind_ = ExprKind::None;
  Detail detail_;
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

  bool is(StmtKind other) const { return kind == other; }
  bool is_loop() const { return is(StmtKind::While) || is(StmtKind::DoWhile) || is(StmtKind::For); }
  bool is_jump() const {
    return is(StmtKind::Goto) || is(StmtKind::Break) || is(StmtKind::Continue) ||
           is(StmtKind::Return);
  }

  StmtKind kind;
  bool starts_paragraph = false;  // A blank line comes before it.
  bool never_waits = false;       // A loop that a pass has made, and that needs no other thread.
  bool is_convergent = false;     // From such a Function, with all that it synchronises.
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

std::string_view kind_name(StmtKind kind);
// Whether it has what its kind needs, and nothing that belongs to another.
bool has_its_parts(const Stmt& stmt);

inline std::string_view shape_error(const Expr& expr) {
  return shape_error(expr.kind(), expr.detail(), expr.operands.size());
}

inline bool is_comparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }
inline bool is_shift(Op op) { return op == Op::Shl || op == Op::Shr; }
inline bool is_logical(Op op) { return op == Op::And || op == Op::Or; }

inline bool is_any_call(const Expr& expr) {
  return expr.is(ExprKind::Call) || expr.is(ExprKind::Builtin) || expr.is(ExprKind::Intrinsic);
}
inline bool is_sync(const Expr& expr) { return expr.has(IntrinsicTraits::kSync); }
inline bool is_barrier(const Expr& expr) { return expr.has(IntrinsicTraits::kBarrier); }
inline bool is_warp_sync(const Expr& expr) { return expr.has(IntrinsicTraits::kWarp); }
inline bool has_lane_mask(const Expr& expr) { return expr.has(IntrinsicTraits::kLaneMask); }
inline bool is_shuffle(const Expr& expr) { return expr.has(IntrinsicTraits::kShuffle); }

} // namespace cuport::ir
