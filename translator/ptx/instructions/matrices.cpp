// The instructions of the tensor cores. Devices without them pass the operands from lane to lane.
//
// Lane 4g + t holds a part of rows g and g + 8 of A, and of column g of B. It gets columns 2t and
// 2t + 1 of those rows of the result. Its registers of A and of B cover the same values of k, so
// an element of the result is a sum over four lanes, whatever is packed into a register.
#include "translator/ptx/instructions/table.h"
#include "translator/ptx/matrix_units.h"

namespace cuport::ptx {
namespace {

using ir::Op;

ir::Expr own_lane() { return ir::intrinsic(ir::Intrinsic::Lane, ir::uint_type()); }

ir::Expr element_of(const ir::Expr& value, unsigned index) {
  return value.type->is(ir::TypeKind::Vector) ? ir::member(value, index) : value;
}

struct LaneRead {
  ir::Expr value, lane;
};

// What other lanes have in some variables. One shuffle in a loop reads them all, since the time
// that a CPU's driver takes to build a kernel grows quickly with its barriers.
std::vector<ir::Expr> from_lanes(ir::Program& program, ir::Block& out,
                                 const std::vector<LaneRead>& reads) {
  std::vector<ir::Expr> words, lanes;
  for (const auto& [value, lane] : reads) {
    words.push_back(recast(value, ir::uint_type()));
    if (value.type->bits == 64)
      words.push_back(
          recast(ir::binary(Op::Shr, recast(value, ir::uint_type(64)), word(32)), ir::uint_type()));
    lanes.resize(words.size(), ir::convert(lane, ir::int_type()));
  }
  const std::size_t count = words.size();
  ir::Variable* passed = program.add_local("passed", ir::array_of(ir::uint_type(), count));
  ir::Variable* sources = program.add_local("sources", ir::array_of(ir::int_type(), count));
  out.push_back(ir::declare(passed, ir::aggregate(passed->type, std::move(words))));
  out.push_back(ir::declare(sources, ir::aggregate(sources->type, std::move(lanes))));
  out.push_back(ir::count_up(program, 0, count, [&](const ir::Expr& i) {
    const ir::Expr own = ir::index(ir::var(passed), i);
    return ir::list(ir::evaluate(ir::assign(
        own,
        ir::intrinsic(ir::Intrinsic::Shuffle, ir::uint_type(),
                      ir::list(word(-1), own, ir::index(ir::var(sources), i), ir::integer(32))))));
  }));
  std::vector<ir::Expr> got;
  std::int64_t next = 0;
  for (const LaneRead& read : reads) {
    ir::Expr bits = ir::index(ir::var(passed), ir::integer(next++));
    if (read.value.type->bits == 64)
      bits = formula("upsample", ir::uint_type(64), ir::index(ir::var(passed), ir::integer(next++)),
                     bits);
    got.push_back(recast(std::move(bits), read.value.type));
  }
  return got;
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
    const auto addend = [&](unsigned i) {
      if (step_->type(3) != "f16") return ir::convert(element_of(c, i), type);
      return formula(i % 2 == 0 ? "half_to_float($0)" : "half_to_float($0 >> 16)", type,
                     element_of(c, i / 2));
    };
    std::vector<ir::Expr> pairs, sums;
    for (unsigned row = 0; row < rows_; ++row) {
      ir::Variable* pair = program_.add_local("sums", ir::vector_of(type, 2));
      out.push_back(ir::declare(
          pair, ir::aggregate(pair->type, ir::list(addend(2 * row), addend(2 * row + 1)))));
      pairs.push_back(ir::var(pair));
      sums.insert(sums.end(), {ir::member(pairs[row], 0), ir::member(pairs[row], 1)});
    }
    // passes/ptx/matrix_units.h keeps either these statements or the loop.
    for (unsigned row = 0; row < rows_; ++row) out.push_back(add_on_units(a, b, row, pairs[row]));
    out.push_back(
        ir::count_up(program_, 0, 4, [&](const ir::Expr& t) { return add_lane(a, b, t, sums); }));
    out.back().unroll = 1; // Kernels have dozens of products in a row.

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

  unsigned amd_units() const {
    const std::string& factor = step_->type(1);
    if (is_among(factor, "tf32 f64")) return kCdna2 | kCdna3;
    return is_among(factor, "f16 bf16 s8") && factor == step_->type(2) ? kCdna2 | kCdna3 | kRdna3
                                                                       : 0;
  }

  ir::Stmt add_on_units(const ir::Expr& a, const ir::Expr& b, unsigned row,
                        const ir::Expr& sums) const {
    const auto padded = [&](const ir::Expr& registers, unsigned first, unsigned stride) {
      return ir::aggregate(ir::vector_of(packed_, 2),
                           ir::list(element_of(registers, first),
                                    chunks_ == 2 ? element_of(registers, first + stride)
                                                 : ir::convert(word(0), packed_)));
    };
    const std::string spelling = amd_units() == 0
                                     ? "$1"
                                     : "($1 + convert_" + ir::scalar_name(sums.type) +
                                           "(wave_product_" + step_->type(1) + "($2, $3)))";
    return ir::evaluate(ir::assign(
        sums, ir::builtin(spelling, sums.type,
                          ir::list(word(amd_units()), sums, padded(a, row, rows_), padded(b, 0, 1)),
                          ir::Effect::Varying, ir::BuiltinId::MatrixUnits)));
  }

  // Adds the products for the values of k that the t'th lane of each four holds.
  ir::Block add_lane(const ir::Expr& a, const ir::Expr& b, const ir::Expr& t,
                     const std::vector<ir::Expr>& sums) {
    ir::Block out;
    const ir::Expr step = ir::convert(t, ir::uint_type());
    const ir::Expr in_row = formula("(($0 & 28) + $1)", ir::uint_type(), own_lane(), step);
    std::vector<LaneRead> reads; // For each chunk, its rows and then its two columns.
    for (unsigned chunk = 0; chunk < chunks_; ++chunk) {
      for (unsigned row = 0; row < rows_; ++row)
        reads.push_back({element_of(a, chunk * rows_ + row), in_row});
      for (const char* lane : {"($0 % 4 * 8 + $1)", "($0 % 4 * 8 + 4 + $1)"})
        reads.push_back({element_of(b, chunk), formula(lane, ir::uint_type(), own_lane(), step)});
    }
    const std::vector<ir::Expr> got = from_lanes(program_, out, reads);
    for (std::size_t first = 0; first < got.size(); first += rows_ + 2)
      for (std::size_t i = 0; i < sums.size(); ++i)
        out.push_back(ir::evaluate(
            ir::assign(sums[i], formula(dot_product(), sums[i].type, got[first + i / 2],
                                        got[first + rows_ + i % 2], sums[i]))));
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

// Lanes 8i to 8i + 7 give the addresses of the rows of matrix i. A lane has two neighbours in a row
// of each matrix, or with .trans in a column.
ir::Block move_elements(const Step& step, const ir::Expr& address, const ir::Expr& values,
                        unsigned count) {
  const bool is_turned = step->has("trans");
  const unsigned parts = is_turned ? 2 : 1;
  const ir::Type* part = ir::uint_type(32 / parts);
  const ir::Stmt meet =
      ir::evaluate(ir::intrinsic(ir::Intrinsic::SyncWarp, ir::void_type(), ir::list(word(-1))));
  ir::Block out = ir::list(meet);
  std::vector<LaneRead> reads;
  for (unsigned i = 0; i < count * parts; ++i)
    reads.push_back(
        {address, formula(is_turned ? "($0 % 4 * 2 + $1)" : "($0 / 4 + $1)", ir::uint_type(),
                          own_lane(), word(i / parts * 8 + i % parts))});
  std::vector<ir::Expr> places;
  for (const ir::Expr& row : from_lanes(step.surroundings.program, out, reads))
    places.push_back(
        ir::deref(shared_pointer(formula(is_turned ? "($0 + $1 / 4 * 2)" : "($0 + $1 % 4 * 4)",
                                         ir::uint_type(), row, own_lane()),
                                 ir::pointer_to(part))));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const ir::Expr value = element_of(values, i / parts);
    if (step->name == "stmatrix")
      out.push_back(ir::evaluate(
          ir::assign(places[i], i % parts == 0 ? value : ir::binary(Op::Shr, value, word(16)))));
    else if (i % parts == 0)
      out.push_back(ir::evaluate(
          ir::assign(value, is_turned ? formula("upsample", value.type, places[i + 1], places[i])
                                      : places[i])));
  }
  out.push_back(meet);
  return out;
}

// ldmatrix and stmatrix.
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

  const ir::Expr instruction = call(std::move(native));
  step.out.push_back(where_native(
      row.since, ir::list(loads ? ir::store(values, instruction) : ir::evaluate(instruction)),
      move_elements(step, address, ir::var(values), count)));
  if (loads) step.write(ir::var(values));
}

void transpose(Step& step, const Row& row) {
  ir::Program& program = step.surroundings.program;
  const ir::Expr value = ir::spill(program, step.out, step.read(1));
  ir::Variable* result = program.add_local("transposed", ir::uint_type());
  ir::Block portable;
  const std::vector<ir::Expr> got = from_lanes(
      program, portable,
      {{value, formula("($0 % 4 * 8 + $1 / 8)", value.type, own_lane(), own_lane())},
       {value, formula("($0 % 4 * 8 + 4 + $1 / 8)", value.type, own_lane(), own_lane())}});
  portable.push_back(ir::store(result, formula("permute_bytes($0, $1, $2 & 4 ? 0x7632 : 0x5410)",
                                               value.type, got[0], got[1], own_lane())));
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
