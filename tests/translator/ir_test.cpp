// The IR's own guards: its constructors, the validator and the dump.
#include "translator/inspect/dump.h"
#include "translator/inspect/pass_runner.h"
#include "translator/inspect/validate.h"
#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/walk.h"
#include "translator/link/object.h"

#include <gtest/gtest.h>

namespace {

using namespace cuport;
using namespace cuport::inspect;
using namespace cuport::ir;

constexpr unsigned kAllRules =
    kExactTypes | kFlat | kSpaces | kNoIntrinsics | kDeclared | kOneResult;

class Ir : public testing::Test {
protected:
  Function* function_of(Block body) {
    return program.add(Function{
        .name = "f", .result = void_type(), .parameters = {x, p}, .body = std::move(body)});
  }

  std::string breach(Block body, unsigned rules) {
    try {
      validate(*function_of(std::move(body)), rules);
      return "";
    } catch (const InternalError& error) {
      return error.what();
    }
  }

  // It breaks `rule` and no other, or with 0 a rule that always holds.
  void expect_breach(const Block& body, const std::string& text, unsigned rule = 0) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, text, breach(body, rule));
    if (rule != 0) EXPECT_EQ(breach(body, kAllRules & ~rule), "");
  }

  void expect_breach(const Expr& expr, const std::string& text, unsigned rule = 0) {
    expect_breach(Block{evaluate(expr)}, text, rule);
  }

  static Expr changed(Expr expr, const std::function<void(Expr&)>& change) {
    change(expr);
    return expr;
  }

  Expr two_results() {
    const Record results{.name = "Results",
                         .fields = {{"r0", uint_type(8), 0}, {"r1", uint_type(64), 8}},
                         .size = 16,
                         .alignment = 8};
    return builtin("wide_product", record_type(program.add(results)), {var(x)});
  }

  link::Object object;
  Program& program = object.unit.program;
  Variable* x = program.add_local("x", int_type());
  Variable* y = program.add_local("y", int_type());
  Variable* p = program.add_local("p", pointer_to(int_type(), {.space = Space::Global}));
};

TEST_F(Ir, WrongShapesCannotBeBuilt) {
  EXPECT_THROW(Expr(ExprKind::Binary, int_type(), Op::Add, {var(x)}), InternalError);
  EXPECT_THROW(Expr(ExprKind::Unary, int_type(), Op::Add, {var(x)}), InternalError);
  EXPECT_THROW(Expr(ExprKind::Var, int_type(), FieldIndex{}), InternalError);
  EXPECT_THROW(intrinsic(Intrinsic::Ballot, uint_type(), {var(x)}), InternalError);
  EXPECT_THROW(coordinate(Intrinsic::ThreadIndex, 3), InternalError);
  EXPECT_THROW(member(var(x), 0), InternalError);
}

TEST_F(Ir, ValidatorAcceptsWhatTheBuildersMake) {
  const Stmt loop = loop_while(
      var(y), {evaluate(assign(deref(var(p)), real(1, float_type()))), Stmt(StmtKind::Break)});
  EXPECT_EQ(breach({declare(y, var(x)), loop}, kAllRules), "");
}

TEST_F(Ir, ValidatorFindsWrongExpressions) {
  const Expr sum = binary(Op::Add, var(x), var(x));
  const Expr half = real(0.5, float_type());
  expect_breach(changed(sum, [](Expr& it) { it.operands.pop_back(); }), "number of operands");
  expect_breach(changed(sum, [](Expr& it) { it[1] = {}; }), "is missing");
  expect_breach(assign(sum, var(x)), "does not suit");
  expect_breach(Expr(ExprKind::Deref, int_type(), {}, {var(x)}), "does not suit");
  expect_breach(aggregate(array_of(int_type(), 1), {var(x), var(x)}), "does not suit");
  expect_breach(call(function_of({}), {var(x)}), "does not suit");

  expect_breach(changed(sum, [](Expr& it) { it.type = uint_type(); }), "a type is", kExactTypes);
  expect_breach(changed(sum, [&](Expr& it) { it[1] = half; }), "conversion", kExactTypes);
  expect_breach(call(function_of({}), {half, var(p)}), "conversion", kExactTypes);
}

TEST_F(Ir, ValidatorFindsWrongStatements) {
  Stmt jump(StmtKind::Goto);
  expect_breach(Block{jump}, "wrong parts");
  jump.variable = program.add(Variable{.name = "end", .storage = Storage::Label});
  expect_breach(Block{jump}, "no label");
  expect_breach(Block{Stmt(StmtKind::Break, var(x))}, "wrong parts");
  expect_breach(Block{Stmt(StmtKind::Break)}, "break");
  expect_breach(Block{Stmt(StmtKind::Continue)}, "continue");
  expect_breach(Block{Stmt(StmtKind::Case)}, "switch");
  expect_breach(Block{scope({declare(y)}), store(x, var(y))}, "out of scope: y");
  expect_breach(Block{declare(y), declare(y)}, "declared twice");
  expect_breach(Block{Stmt(StmtKind::If, var(x))}, "conversion", kExactTypes);
  expect_breach(Block{Stmt(StmtKind::Return, var(x))}, "conversion", kExactTypes);
}

TEST_F(Ir, ValidatorKnowsTheStages) {
  expect_breach(sequence({declare(y)}), "Sequence", kFlat);
  expect_breach(zero(pointer_to(int_type())), "address space", kSpaces);
  expect_breach(coordinate(Intrinsic::BlockIndex, 1), "block_index.y", kNoIntrinsics);
  expect_breach(two_results(), "results", kOneResult);
  y->storage = Storage::Shared;
  expect_breach(var(y), "out of scope", kDeclared);
}

TEST_F(Ir, RunnerNamesThePassThatBreaksARule) {
  setenv("CUPORT_VALIDATE_IR", "1", 1);
  Function* kernel = function_of({});
  try {
    PassRunner("", "").run("numerics", kernel, [&] { kernel->body = {evaluate(var(y))}; });
    FAIL();
  } catch (const InternalError& error) {
    EXPECT_STREQ(error.what(), "after 'numerics', in 'f', a variable is out of scope: y");
  }
}

TEST_F(Ir, DumpTellsExpressionsApart) {
  const Expr mask = intrinsic(Intrinsic::ActiveMask, uint_type());
  Function* callee = function_of({});
  const std::vector<Expr> all = {
      coordinate(Intrinsic::ThreadIndex, 0),
      coordinate(Intrinsic::ThreadIndex, 1),
      mask,
      changed(mask, [](Expr& it) { it.as<IntrinsicCall>().is_weak = true; }),
      changed(mask, [](Expr& it) { add_active_flag(it, boolean(true)); }),
      cast(var(x), uint_type()),
      convert(var(x), uint_type()),
      convert(var(x), uint_type(64)),
      var(x),
      changed(var(x), [](Expr& it) { it.value = 1; }),
      changed(var(x), [](Expr& it) { it.type = uint_type(); }),
      integer(1),
      changed(integer(1), [](Expr& it) { it.value.reset(); }),
      step(Op::PreIncrement, var(x)),
      step(Op::PostIncrement, var(x)),
      builtin("g", int_type()),
      builtin("g", int_type(), {}, Effect::Varying),
      builtin("g", int_type(), {}, Effect::Varying, BuiltinId::Clock),
      call(callee, {var(x), var(p)}),
      call(callee, {var(x), var(p)}, true),
      aggregate(array_of(int_type(), 2), {var(x)}),
      aggregate(array_of(int_type(), 2), {var(x)}, 1),
      sequence({store(x, integer(1))}, var(x)),
      sequence({store(x, integer(2))}, var(x)),
      zero(pointer_to(int_type(), {.space = Space::Tagged, .choices = bit_of(Space::Local)})),
      zero(pointer_to(int_type(), {.space = Space::Tagged})),
      zero(pointer_to(int_type(), {.space = Space::Tagged, .may_alias = true})),
  };
  std::set<std::string> seen;
  for (const Expr& expr : all) EXPECT_TRUE(seen.insert(dump(expr)).second) << dump(expr);
}

TEST_F(Ir, DumpTellsNamesakesApart) {
  y->name = "x";
  EXPECT_EQ(dump(assign(var(x), var(y))), "x = x#2");
}

TEST_F(Ir, AnOperationGivesSeveralResults) {
  Block body;
  const Expr results = spill(program, body, two_results(), "results");
  body.push_back(store(x, member(results, 0)));
  body.push_back(evaluate(assign(deref(var(p)), member(results, 1))));
  Function* function = function_of(body);
  const std::string text = dump({function});
  EXPECT_EQ(text, R"(function f(x: int, p: *global int) -> void
  declare results: struct Results = "wide_product"<struct Results>(x)
  x = implicit<int>(results.r0)
  deref(p) = implicit<int>(results.r1)
struct Results [size=16 alignment=8]
  r0: uchar [offset=0]
  r1: ulong [offset=8]
)");
  EXPECT_EQ(breach(body, kAllRules & ~kOneResult), "");
  EXPECT_FALSE(EffectAnalysis().of(two_results()).writes_memory);
  EXPECT_TRUE(EffectAnalysis().of(body).writes_memory);
  EXPECT_TRUE(assigned_variables(body).contains(x));

  object.unit.symbols.push_back({.name = "f", .function = function});
  const auto loaded = link::load(link::store(object));
  EXPECT_EQ(dump({loaded->unit.symbols.at(0).function}), text);
}

} // namespace
