// Scalar arithmetic, loads and moves.
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operations.h"

namespace gfx {
namespace {

Action decode_scalar_load(const Assembly& assembly) {
  const Operand to = assembly.operands[0], base = assembly.operands[1];
  const Operand index = assembly.operands.size() > 2 ? assembly.operands[2] : Operand{};
  const i64 offset = assembly.number("offset") + index.integer;
  const u64 size = u64{4} * to.count;
  return [=](Wave& wave) {
    const u64 address = read(wave, base, kDoubleWord) + offset +
                        (index.kind == Operand::Scalar ? wave.s[index.first] : 0);
    std::memcpy(&wave.s[to.first], wave.global(address & ~u64{3}, size), size);
  };
}

Action decode_save_exec(const Assembly& assembly) {
  std::string name = assembly.name;
  cut(name, "_saveexec");
  const Operation* const operation = find_operation(name);
  if (!operation) return {};
  return [=, to = assembly.operands[0], from = assembly.operands[1]](Wave& wave) {
    const Operand exec{Operand::Scalar, kExec};
    const Type type = operation->result;
    const u64 old = read(wave, exec, type);
    write(wave, exec, operation->in_one_lane(read(wave, from, type), old, 0, wave.s[kScc]), type);
    write(wave, to, old, type);
  };
}

// The register's number grows by M0.
Action decode_relative_move(const Assembly& assembly) {
  const Type type = assembly.has("b64") ? kDoubleWord : kWord;
  return [=, o = assembly.operands, at_destination = assembly.has("movreld")](Wave& wave) {
    Operand to = o[0], from = o[1];
    int& moved = (at_destination ? to : from).first;
    moved += wave.s[kM0];
    if (u32(moved) < kVcc) write(wave, to, read(wave, from, type), type);
  };
}

Action decode_indexing(const Assembly& assembly) {
  if (assembly.has("_off"))
    return [](Wave& wave) { wave.source_index = wave.destination_index = 0; };
  const bool of_source = assembly.mentions("(SRC0)");
  if (!of_source && !assembly.mentions("(DST)")) return {};
  return [=, index = assembly.operands[0]](Wave& wave) {
    wave.source_index = wave.destination_index = 0;
    (of_source ? wave.source_index : wave.destination_index) = u8(read(wave, index));
  };
}

Action decode_scalar_operation(const Assembly& assembly) {
  std::string name = assembly.name;
  const bool short_constant = assembly.starts("s_cmpk") && cut(name, "k");
  const Operation* const operation = find_operation(name);
  if (!operation) return {};
  std::vector<Operand> o = assembly.operands;
  if (short_constant)
    o[1].integer = operation->sources[1].sign ? i16(o[1].integer) : u16(o[1].integer);
  if (assembly.has("cmp")) o.insert(o.begin(), {Operand::Scalar, kScc});
  o.push_back(o[0]); // Some read their destination.
  return [=, to = o[0], a = o[1], b = o[2]](Wave& wave) {
    const u64 result =
        operation->in_one_lane(read(wave, a, operation->sources[0]),
                               read(wave, b, operation->sources[1]), 0, wave.s[kScc]);
    write(wave, to, result, operation->result);
  };
}

} // namespace

Action decode_scalar(const Assembly& assembly) {
  if (!assembly.starts("s_")) return {};
  if (assembly.starts("s_load_")) return decode_scalar_load(assembly);
  if (assembly.has("_saveexec")) return decode_save_exec(assembly);
  if (assembly.starts("s_movrel")) return decode_relative_move(assembly);
  if (assembly.starts("s_set_gpr_idx_o")) return decode_indexing(assembly);
  return decode_scalar_operation(assembly);
}

} // namespace gfx
