// Vector instructions in which each lane works by itself: how their operands and modifiers apply.
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operations.h"

#include <algorithm>

namespace gfx {
namespace {

bool is_float(Type type) { return type.real && type.bits == 32; }

void flush_subnormals(const u32* from, u32* to) {
  for (int lane = 0; lane < kMostLanes; ++lane)
    to[lane] = from[lane] & 0x7f800000 ? from[lane] : from[lane] & 0x80000000;
}

// An operation with its sources.
struct Computation {
  const Operation* operation;
  Source sources[3];
  bool obeys_mode = true;

  void run(const Wave& wave, Values& result) const {
    Values spare[3];
    Column columns[] = {sources[0].fetch(wave, spare[0]), sources[1].fetch(wave, spare[1]),
                        sources[2].fetch(wave, spare[2])};
    const bool flushes = wave.flushes_floats && obeys_mode;
    for (int k = 0; flushes && k < 3; ++k) {
      if (!is_float(operation->sources[k])) continue;
      flush_subnormals(columns[k].low, spare[k].low);
      columns[k].low = spare[k].low;
    }
    operation->in_all_lanes(columns, result, wave.exec());
    if (flushes && is_float(operation->result)) flush_subnormals(result.low, result.low);
  }
};

// Source number k of an instruction, which is operand number `place`.
Source source_of(const Assembly& assembly, size_t place, int k, Type type) {
  if (place >= assembly.operands.size()) return {};
  const bool high = assembly.bit_list("op_sel") >> k & 1;
  return {assembly.operands[place], type,
          high ? Part::half(1) : Part::named(assembly.word("src" + std::to_string(k) + "_sel"))};
}

Computation computation_of(const Assembly& assembly, const Operation* operation, size_t first) {
  Computation computation{.operation = operation, .obeys_mode = !assembly.has("class")};
  for (int k = 0; k < 3; ++k)
    computation.sources[k] = source_of(assembly, first + k, k, operation->sources[k]);
  return computation;
}

Destination destination_of(const Assembly& assembly, Type type) {
  Destination to{assembly.operands[0], type, Part::named(assembly.word("dst_sel")),
                 assembly.word("dst_unused") == "UNUSED_PRESERVE"};
  if (type.bits == 16 && !assembly.flag("dst_sel")) {
    const size_t sources = assembly.operands.size() - 1;
    to.part = Part::half(assembly.bit_list("op_sel") >> sources & 1);
    // On CDNA, the instructions that older generations had too clear the other half.
    to.keeps_rest = !settings().cdna || (sources == 3 && !assembly.has("legacy") &&
                                         !assembly.has("madak") && !assembly.has("madmk"));
  }
  if (type.real) {
    to.scale = assembly.flag("mul") ? assembly.number("mul") : assembly.flag("div") ? 0.5 : 1;
    to.clamps = assembly.flag("clamp");
  }
  return to;
}

u64 mask_of(const Wave& wave, const u32* flags) {
  u32 halves[2] = {};
  for (int half = 0; half < wave.lanes / 32; ++half)
    for (int lane = 0; lane < 32; ++lane) halves[half] |= (flags[32 * half + lane] & 1) << lane;
  return (halves[0] | u64{halves[1]} << 32) & wave.exec();
}

void flags_of(u64 mask, u32* flags) {
  for (int half = 0; half < kMostLanes; half += 32)
    for (int lane = 0; lane < 32; ++lane) flags[half + lane] = u32(mask >> half) >> lane & 1;
}

Action decode_comparison(const Assembly& assembly) {
  const bool sets_exec = assembly.starts("v_cmpx");
  const Operation* const operation = find_operation("v_cmp" + assembly.name.substr(5 + sets_exec));
  if (!operation) return {};
  const bool names_result = assembly.operands.size() == 3;
  const int to = names_result ? assembly.operands[0].first : sets_exec ? kNull : kVcc;
  return [=, computation = computation_of(assembly, operation, names_result)](Wave& wave) {
    Values flags;
    computation.run(wave, flags);
    const u64 mask = mask_of(wave, flags.low);
    wave.set_mask(to, mask);
    if (sets_exec) wave.set_mask(kExec, mask);
  };
}

Action decode_choice(const Assembly& assembly) {
  const Source unset = source_of(assembly, 1, 0, kType<f32>),
               set = source_of(assembly, 2, 1, kType<f32>);
  const int mask = assembly.operands.size() > 3 ? assembly.operands[3].first : kVcc;
  return [=, to = destination_of(assembly, kWord)](Wave& wave) {
    Values spare[2], result;
    const u32 *a = unset.fetch(wave, spare[0]).low, *b = set.fetch(wave, spare[1]).low;
    flags_of(wave.mask(mask), result.high);
    for (int lane = 0; lane < kMostLanes; ++lane)
      result.low[lane] = a[lane] ^ ((a[lane] ^ b[lane]) & -result.high[lane]);
    to.store(wave, result);
  };
}

Action decode_with_carry(const Assembly& assembly) {
  if (assembly.flag("clamp")) return {};
  Source first = source_of(assembly, 2, 0, kWord), second = source_of(assembly, 3, 1, kWord);
  if (assembly.has("rev")) std::swap(first, second);
  const int carry_in = assembly.operands.size() > 4 ? assembly.operands[4].first : kNull;
  const int carry_out = assembly.operands[1].first;
  // A difference is the sum with the complement, and a borrow is the complement of a carry.
  const u32 flip = assembly.has("sub") ? ~0u : 0;
  return [=, to = destination_of(assembly, kWord)](Wave& wave) {
    Values spare[2], result;
    const u32 *a = first.fetch(wave, spare[0]).low, *b = second.fetch(wave, spare[1]).low;
    u32* const carries = result.high;
    flags_of(wave.mask(carry_in), carries);
    for (int lane = 0; lane < kMostLanes; ++lane) {
      const u32 x = a[lane], y = b[lane] ^ flip, sum = x + y + ((carries[lane] ^ flip) & 1);
      result.low[lane] = sum;
      carries[lane] = (((x & y) | ((x | y) & ~sum)) ^ flip) >> 31;
    }
    to.store(wave, result);
    wave.set_mask(carry_out, mask_of(wave, carries));
  };
}

Action decode_wide_product(const Assembly& assembly) {
  return [o = assembly.operands, sign = assembly.has("i64")](Wave& wave) {
    Values spare[3], result;
    const u32 *a = Source{o[2]}.fetch(wave, spare[0]).low,
              *b = Source{o[3]}.fetch(wave, spare[1]).low;
    const Column c = Source{o[4], sign ? kType<i64> : kDoubleWord}.fetch(wave, spare[2]);
    u32 carries[kMostLanes];
    for (int lane = 0; lane < kMostLanes; ++lane) {
      const u64 product = sign ? i64{i32(a[lane])} * i32(b[lane]) : u64{a[lane]} * b[lane];
      const u64 sum = product + c.at<u64>(lane);
      result.low[lane] = sum;
      result.high[lane] = sum >> 32;
      carries[lane] = sum < product;
    }
    Destination{o[0], kDoubleWord}.store(wave, result);
    wave.set_mask(o[1].first, mask_of(wave, carries));
  };
}

// The last step of a division divides by itself here, so this first one need not scale.
Action decode_division_scale(const Assembly& assembly) {
  const Operation* const move = find_operation(assembly.has("f64") ? "v_mov_b64" : "v_mov_b32");
  return [=, o = assembly.operands, computation = computation_of(assembly, move, 2)](Wave& wave) {
    Values result;
    computation.run(wave, result);
    Destination{o[0], move->result}.store(wave, result);
    wave.set_mask(o[1].first, 0);
  };
}

// A multiply-add in float, of which any source, and the result, may be a half.
Action decode_mixed(const Assembly& assembly) {
  const int halves = assembly.bit_list("op_sel_hi"), high = assembly.bit_list("op_sel");
  std::array<Source, 3> sources;
  for (int k = 0; k < 3; ++k)
    sources[k] = halves >> k & 1
                     ? Source{assembly.operands[k + 1], kType<f16>, Part::half(high >> k & 1)}
                     : Source{assembly.operands[k + 1], kType<f32>};
  const bool gives_half = !assembly.has("mix_");
  const Destination to{assembly.operands[0],
                       gives_half ? kType<f16> : kType<f32>,
                       gives_half ? Part::half(assembly.has("mixhi")) : Part{},
                       true,
                       1,
                       assembly.flag("clamp")};
  const Operation *widen = find_operation("v_cvt_f32_f16"), *fma = find_operation("v_fma_f32"),
                  *narrow = find_operation("v_cvt_f16_f32");
  return [=](Wave& wave) {
    Values spare[3], widened[3], sum, narrowed;
    Column columns[3] = {};
    const auto convert = [&](const Operation* conversion, Column from, Values& into) {
      conversion->in_all_lanes(std::array{from, from, from}.data(), into, wave.exec());
      return Column{into.low, into.high};
    };
    for (int k = 0; k < 3; ++k) {
      columns[k] = sources[k].fetch(wave, spare[k]);
      if (halves >> k & 1) columns[k] = convert(widen, columns[k], widened[k]);
    }
    fma->in_all_lanes(columns, sum, wave.exec());
    if (gives_half) convert(narrow, {sum.low, sum.high}, narrowed);
    to.store(wave, gives_half ? narrowed : sum);
  };
}

// One of the two values in a packed operand. A constant has 0 as its second.
Source element_of(Operand operand, Type type, int which, bool negated) {
  operand.negated = negated;
  if (type.bits == 16) return {operand, type, Part::half(which)};
  if (operand.is_register())
    operand.first += which;
  else if (which)
    operand = {.kind = Operand::Integer, .negated = negated};
  return {operand, type};
}

Action decode_packed(const Assembly& assembly, const Operation* operation) {
  const std::vector<Operand>& o = assembly.operands;
  const Type type = operation->result;
  const int picks[] = {assembly.bit_list("op_sel"), assembly.bit_list("op_sel_hi", 7)};
  const int negations[] = {assembly.bit_list("neg_lo"), assembly.bit_list("neg_hi")};
  std::array<Computation, 2> halves{{{operation}, {operation}}};
  std::array<Destination, 2> to;
  for (int half = 0; half < 2; ++half) {
    for (size_t k = 0; k + 1 < o.size(); ++k)
      halves[half].sources[k] = element_of(o[k + 1], operation->sources[k], picks[half] >> k & 1,
                                           negations[half] >> k & 1);
    const Source place = element_of(o[0], type, half, false);
    to[half] = {place.operand, type, place.part, true, 1, type.real && assembly.flag("clamp")};
    if (assembly.name == "v_pk_mov_b32") // Each half comes from an operand of its own.
      halves[half].sources[0] = element_of(o[half + 1], type, picks[0] >> half & 1, false);
  }
  return [=](Wave& wave) {
    Values results[2];
    for (int half = 0; half < 2; ++half) halves[half].run(wave, results[half]);
    for (int half = 0; half < 2; ++half) to[half].store(wave, results[half]);
  };
}

// A register's number may grow by M0, or by what s_set_gpr_idx_on has set.
Action decode_move(const Assembly& assembly) {
  return [to = assembly.operands[0], from = assembly.operands[1], from_m0 = assembly.has("movrels"),
          to_m0 = assembly.has("movreld")](Wave& wave) {
    Source source{from};
    Destination destination{to};
    u32 places[] = {from.first + (from_m0 ? wave.s[kM0] : wave.source_index),
                    to.first + (to_m0 ? wave.s[kM0] : wave.destination_index)};
    if (places[0] > kSpareRegister || places[1] > kSpareRegister) return;
    source.operand.first = places[0];
    destination.operand.first = places[1];
    Values values;
    const u32* const row = source.fetch(wave, values).low;
    if (row != values.low) std::memcpy(values.low, row, sizeof values.low);
    destination.store(wave, values);
  };
}

// The name of the row that says what each lane computes, or nothing.
std::string row_name(const Assembly& assembly) {
  std::string name = assembly.name;
  if (assembly.starts("v_pk_")) cut(name, "pk_");
  if (!assembly.starts("v_dot")) return name;
  const int signs = assembly.bit_list("neg_lo"); // Here it says which sources have a sign.
  if (name == "v_dot4_i32_iu8" && signs == 3) return "v_dot4_i32_i8";
  return signs ? "" : name == "v_dot4_i32_iu8" ? "v_dot4_u32_u8" : name;
}

Action decode_by_row(Assembly assembly) {
  const std::string name = row_name(assembly);
  const Operation* operation = find_operation(name);
  if (operation && assembly.flag("clamp") && !operation->result.real)
    operation = find_operation("clamp_" + name);
  if (!operation) return {};
  const Destination to = destination_of(assembly, operation->result);
  if (assembly.has("mac_") || assembly.has("dot4c") || assembly.has("dot2c"))
    assembly.operands.push_back(assembly.operands[0]);
  if (assembly.starts("v_pk_")) return decode_packed(assembly, operation);
  return [=, computation = computation_of(assembly, operation, 1)](Wave& wave) {
    Values result;
    computation.run(wave, result);
    to.store(wave, result);
  };
}

} // namespace

Action decode_vector(const Assembly& assembly) {
  const std::string& name = assembly.name;
  if (!assembly.starts("v_") || assembly.has("_dpp") || assembly.mentions("UNUSED_SEXT")) return {};
  if (name == "v_swap_b32")
    return [a = assembly.operands[0].first, b = assembly.operands[1].first](Wave& wave) {
      for (const int lane : wave.active()) std::swap(wave.v[a][lane], wave.v[b][lane]);
    };
  if (name == "v_movrels_b32" || name == "v_movreld_b32" ||
      (name == "v_mov_b32" && !assembly.flag("dst_sel")))
    return decode_move(assembly);
  if (assembly.starts("v_cmp")) return decode_comparison(assembly);
  if (name == "v_cndmask_b32") return decode_choice(assembly);
  if (assembly.has("_co_")) return decode_with_carry(assembly);
  if (name == "v_mad_u64_u32" || name == "v_mad_i64_i32") return decode_wide_product(assembly);
  if (assembly.starts("v_div_scale")) return decode_division_scale(assembly);
  if (assembly.starts("v_fma_mix")) return decode_mixed(assembly);
  return decode_by_row(assembly);
}

} // namespace gfx
