// The instructions of the tensor cores. Devices without them pass the operands from lane to lane.
//
// Lane 4g + t holds a part of rows g and g + 8 of A, and of column g of B. It gets columns 2t and
// 2t + 1 of those rows of the result. Its registers of A and of B cover the same values of k, so
// an element of the result is a sum over four lanes, whatever is packed into a register.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {
namespace {

using ir::Op;

ir::Expr own_lane() { return ir::intrinsic(ir::Intrinsic::Lane, ir::uint_type()); }

ir::Expr element_of(const ir::Expr& value, unsigned index) {
  return value.type->is(ir::TypeKind::Vector) ? ir::member(value, index) : value;
}

// What another lane has in a variable.
ir::Expr from_lane(ir::Program& program, ir::Block& out, const ir::Expr& value,
                   const ir::Expr& lane) {
  const auto read = [&](ir::Expr part) {
    return ir::spill(program, out,
                     ir::intrinsic(ir::Intrinsic::Shuffle, ir::uint_type(),
                                   ir::list(word(-1), std::move(part),
                                            ir::convert(lane, ir::int_type()), ir::integer(32))),
                     "theirs");
  };
  if (value.type->bits != 64) return read(recast(value, ir::uint_type()));
  const ir::Expr bits = recast(value, ir::uint_type(64));
  const ir::Expr low = read(recast(bits, ir::uint_type()));
  const ir::Expr high = read(recast(ir::binary(Op::Shr, bits, word(32)), ir::uint_type()));
  return recast(formula("upsample", bits.type, high, low), value.type);
}

class Product {
public:
  explicit Product(Step& step)
      : step_(step), program_(step.surroundings.program),
        rows_(step->opcode.find(".m8n8") != std::string::npos ? 1 : 2),
        chunks_(step->operand(2).elements().size()),
        packed_(step->type(1) == "f64" ? ir::float_type(64) : ir::uint_type()) {
    const std::size_t k = std::stoul(step->opcode.substr(step->opcode.find("n8k") + 3));
    if (k * bits_of(step->type(1)) != 4 * chunks_ * packed_->bits || chunks_ > 2)
      throw step->unknown();
  }

  void lower(const Row& row) {
    const ir::Expr a = step_.keep(step_.read(1, several(packed_, rows_ * chunks_)), "a");
    const ir::Expr b = step_.keep(step_.read(2, several(packed_, chunks_)), "b");
    const ir::Expr c = step_.keep(step_.read(3, accumulator(3)), "c");
    ir::Variable* d = program_.add_local("d", accumulator(0));
    const auto braced = [](const ir::Type* type) {
      return type->is(ir::TypeKind::Vector) ? "%" : "{%}";
    };
    const ir::Expr native =
        call({.opcode = step_->opcode,
              .result = d->type,
              .parameters = {{a, braced(a.type)}, {b, braced(b.type)}, {c, braced(c.type)}},
              .since = row.since,
              .effect = ir::Effect::Varying,
              .id = ir::BuiltinId::Matrix,
              .result_shape = braced(d->type)});
    step_.out.push_back(ir::declare(d));
    step_.out.push_back(
        where_native(row.since, ir::list(ir::store(d, native)), emulate(a, b, c, d)));
    step_.write(ir::var(d));
  }

private:
  // The registers of the result or of the addend.
  const ir::Type* accumulator(std::size_t type_index) const {
    const bool is_half = step_->type(type_index) == "f16";
    return several(is_half ? ir::uint_type() : step_.type(type_index), is_half ? rows_ : 2 * rows_);
  }

  std::string dot_product() const {
    if (step_->type(1) == "b1") return "matrix_dot_" + step_->choice("and xor");
    return "matrix_dot_" + step_->type(1) + "_" + step_->type(2);
  }

  ir::Block emulate(const ir::Expr& a, const ir::Expr& b, const ir::Expr& c, ir::Variable* d) {
    ir::Block out;
    // Integers are summed without overflow, for .satfinite.
    const ir::Type* type = step_->type() == "s32"   ? ir::int_type(64)
                           : step_->type() == "f64" ? ir::float_type(64)
                                                    : ir::float_type();
    std::vector<ir::Expr> sums;
    for (unsigned i = 0; i < 2 * rows_; ++i) {
      ir::Variable* sum = program_.add_local("sum", type);
      out.push_back(ir::declare(
          sum, step_->type(3) == "f16"
                   ? formula(i % 2 == 0 ? "half_to_float($0)" : "half_to_float($0 >> 16)", type,
                             element_of(c, i / 2))
                   : element_of(c, i)));
      sums.push_back(ir::var(sum));
    }
    out.push_back(
        ir::count_up(program_, 0, 4, [&](const ir::Expr& t) { return add_lane(a, b, t, sums); }));

    std::vector<ir::Expr> results;
    for (unsigned i = 0; i < 2 * rows_; ++i) {
      if (step_->type() != "f16")
        results.push_back(step_->has("satfinite")
                              ? formula("convert_int_sat", ir::int_type(), sums[i])
                              : ir::convert(sums[i], step_.type()));
      else if (i % 2 == 0)
        results.push_back(formula("upsample(float_to_half($1), float_to_half($0))", ir::uint_type(),
                                  sums[i], sums[i + 1]));
    }
    out.push_back(ir::store(d, results.size() == 1 ? results[0] : ir::aggregate(d->type, results)));
    return out;
  }

  // Adds the products for the values of k that the t'th lane of each four holds.
  ir::Block add_lane(const ir::Expr& a, const ir::Expr& b, const ir::Expr& t,
                     const std::vector<ir::Expr>& sums) {
    ir::Block out;
    const ir::Expr step = ir::convert(t, ir::uint_type());
    const ir::Expr in_row = formula("(($0 & 28) + $1)", ir::uint_type(), own_lane(), step);
    for (unsigned chunk = 0; chunk < chunks_; ++chunk) {
      std::vector<ir::Expr> left;
      for (unsigned row = 0; row < rows_; ++row)
        left.push_back(from_lane(program_, out, element_of(a, chunk * rows_ + row), in_row));
      for (unsigned column = 0; column < 2; ++column) {
        const ir::Expr right =
            from_lane(program_, out, element_of(b, chunk),
                      formula(column == 0 ? "($0 % 4 * 8 + $1)" : "($0 % 4 * 8 + 4 + $1)",
                              ir::uint_type(), own_lane(), step));
        for (unsigned row = 0; row < rows_; ++row) {
          const ir::Expr& sum = sums[2 * row + column];
          out.push_back(ir::evaluate(
              ir::assign(sum, formula(dot_product(), sum.type, left[row], right, sum))));
        }
      }
    }
    return out;
  }

  Step& step_;
  ir::Program& program_;
  unsigned rows_, chunks_;
  const ir::Type* packed_;
};

void multiply(Step& step, const Row& row) {
  // The first layout is that of A, and the second that of B.
  if (step->choice("row col") != "row") throw step->unknown();
  Product(step).lower(row);
}

// ldmatrix and stmatrix. Lanes 8i to 8i + 7 give the addresses of the rows of matrix i.
void move_matrices(Step& step, const Row& row) {
  const bool loads = step->name == "ldmatrix";
  const unsigned count = step->choice("x1 x2 x4")[1] - '0';
  ir::Program& program = step.surroundings.program;
  const ir::Type* type = several(ir::uint_type(), count);
  const bool is_generic = step->choice("shared shared::cta").empty();
  const ir::Expr address = step.keep(step.shared_address(loads ? 1 : 0), "row");
  ir::Variable* values = program.add_local("matrices", type);
  step.out.push_back(ir::declare(values, loads ? ir::Expr() : step.read(1, type)));

  const std::string braces = count == 1 ? "{%}" : "%";
  Helper native{.opcode =
                    is_generic ? ir::replaced(step->opcode, ".b16", ".shared.b16") : step->opcode,
                .parameters = {{address, "[%]"}},
                .since = row.since,
                .effect = ir::Effect::Fence};
  if (loads) {
    native.result = type;
    native.result_shape = braces;
  } else {
    native.parameters.push_back({ir::var(values), braces});
  }

  ir::Block portable;
  const auto access = [&](unsigned matrix, const char* source, const char* offset, unsigned bits) {
    const ir::Expr start = from_lane(
        program, portable, address,
        ir::binary(Op::Add, word(8 * matrix), formula(source, ir::uint_type(), own_lane())));
    return ir::deref(
        shared_pointer(ir::binary(Op::Add, start, formula(offset, ir::uint_type(), own_lane())),
                       ir::pointer_to(ir::uint_type(bits))));
  };
  const ir::Stmt meet =
      ir::evaluate(ir::intrinsic(ir::Intrinsic::SyncWarp, ir::void_type(), ir::list(word(-1))));
  for (unsigned i = 0; i < count; ++i) {
    const ir::Expr value = element_of(ir::var(values), i);
    if (!step->has("trans")) {
      const ir::Expr place = access(i, "($0 / 4)", "($0 % 4 * 4)", 32);
      portable.push_back(ir::evaluate(loads ? ir::assign(value, place) : ir::assign(place, value)));
      continue;
    }
    const ir::Expr low = access(i, "($0 % 4 * 2)", "($0 / 4 * 2)", 16);
    const ir::Expr high = access(i, "($0 % 4 * 2 + 1)", "($0 / 4 * 2)", 16);
    if (loads)
      portable.push_back(
          ir::evaluate(ir::assign(value, formula("upsample", value.type, high, low))));
    else
      ir::append(portable,
                 ir::list(ir::evaluate(ir::assign(low, value)),
                          ir::evaluate(ir::assign(high, ir::binary(Op::Shr, value, word(16))))));
  }
  portable.insert(portable.begin(), meet);
  portable.push_back(meet);
  const ir::Expr instruction = call(std::move(native));
  step.out.push_back(where_native(
      row.since, ir::list(loads ? ir::store(values, instruction) : ir::evaluate(instruction)),
      std::move(portable)));
  if (loads) step.write(ir::var(values));
}

void transpose(Step& step, const Row& row) {
  ir::Program& program = step.surroundings.program;
  const ir::Expr value = ir::spill(program, step.out, step.read(1));
  ir::Variable* result = program.add_local("transposed", ir::uint_type());
  ir::Block portable;
  const ir::Expr low =
      from_lane(program, portable, value,
                formula("($0 % 4 * 8 + $1 / 8)", value.type, own_lane(), own_lane()));
  const ir::Expr high =
      from_lane(program, portable, value,
                formula("($0 % 4 * 8 + 4 + $1 / 8)", value.type, own_lane(), own_lane()));
  portable.push_back(ir::store(result, formula("permute_bytes($0, $1, $2 & 4 ? 0x7632 : 0x5410)",
                                               value.type, low, high, own_lane())));
  const ir::Expr native = call({.opcode = step->opcode,
                                .result = value.type,
                                .parameters = {{value}},
                                .since = row.since,
                                .effect = ir::Effect::Varying});
  step.out.push_back(ir::declare(result));
  step.out.push_back(
      where_native(row.since, ir::list(ir::store(result, native)), std::move(portable)));
  step.write(ir::var(result));
}

Row product_row(const std::string& shape, const std::string& factors, const std::string& sums,
                unsigned since, const std::string& options = "") {
  return {"mma.sync.aligned.row.col." + shape,
          options,
          sums + "," + factors + "," + factors + "," + sums,
          "d a b c",
          "",
          since,
          multiply};
}

} // namespace

Rows matrix_rows() {
  const std::string spaces = "trans shared shared::cta";
  return {
      product_row("m16n8k8", "f16", "f16 f32", 75),
      product_row("m16n8k16", "f16", "f16 f32", 80),
      product_row("m16n8k8|m16n8k16", "bf16", "f32", 80),
      product_row("m16n8k4|m16n8k8", "tf32", "f32", 80),
      product_row("m16n8k32", "e4m3 e5m2", "f32", 89),
      product_row("m8n8k4", "f64", "f64", 80, "rn"),
      product_row("m16n8k4|m16n8k8", "f64", "f64", 90, "rn"),
      product_row("m8n8k16", "u8 s8", "s32", 75, "satfinite"),
      product_row("m16n8k16|m16n8k32", "u8 s8", "s32", 80, "satfinite"),
      product_row("m8n8k32", "u4 s4", "s32", 75, "satfinite"),
      product_row("m16n8k32|m16n8k64", "u4 s4", "s32", 80, "satfinite"),
      product_row("m8n8k128|m16n8k128|m16n8k256.and|xor.popc", "b1", "s32", 80),
      {"ldmatrix.sync.aligned.m8n8.x1|x2|x4", spaces, "b16", "d a", "", 75, move_matrices},
      {"stmatrix.sync.aligned.m8n8.x1|x2|x4", spaces, "b16", "a b", "", 90, move_matrices},
      {"movmatrix.sync.aligned.m8n8.trans", "", "b16", "d a", "", 75, transpose},
  };
}

} // namespace cuport::ptx
