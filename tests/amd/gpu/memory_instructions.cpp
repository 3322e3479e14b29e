// Each lane's loads, stores and atomics, in local, global and private memory.
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operations.h"

#include <optional>

namespace gfx {
namespace {

using Places = std::array<u8*, kMostLanes>;

// How an instruction makes its addresses.
struct Addressing {
  enum Space { Local, Global, Flat, Scratch, Stack } space;
  Operand per_lane, common;
  i64 offset;
  bool writes;

  // Where the bytes of each active lane are.
  void find(Wave& wave, u64 size, Places& places) const {
    const auto each = [&](auto place_of) {
      for (const int lane : wave.active()) places[lane] = place_of(lane);
    };
    const u32 *low = wave.v[per_lane.first], *high = wave.v[per_lane.first + 1];
    const auto whole = [=, this](int lane) { return (low[lane] | u64{high[lane]} << 32) + offset; };
    if (space == Local) {
      each([&](int lane) { return wave.local(low[lane] + offset, size, writes); });
    } else if (space == Global && common.kind == Operand::Scalar) {
      const u64 base = read(wave, common, kDoubleWord) + offset;
      each([&](int lane) { return wave.global(base + low[lane], size); });
    } else if (space == Global) {
      each([&](int lane) { return wave.global(whole(lane), size); });
    } else if (space == Flat) {
      each([&](int lane) { return flat(wave, lane, whole(lane), size); });
    } else {
      // The stack pointer counts the bytes of the whole wave.
      const u32 base = read(wave, common) / (space == Stack ? wave.lanes : 1) + offset;
      const bool varies = per_lane.kind == Operand::Vector;
      each([&](int lane) { return wave.private_memory(lane, base + varies * low[lane], size); });
    }
  }

  u8* flat(Wave& wave, int lane, u64 address, u64 size) const {
    if (address >> 32 == kSharedAperture) return wave.local(address, size, writes);
    if (address >> 32 == kPrivateAperture) return wave.private_memory(lane, address, size);
    return wave.global(address, size);
  }
};

struct Access {
  enum Kind { Load, Store, Atomic } kind;
  Addressing addressing;
  Operand result, data, second_data;
};

std::optional<Access> access_of(const Assembly& assembly) {
  const bool local = assembly.starts("ds_");
  const bool stores = (assembly.has("store") || assembly.has("write")) && !assembly.has("xchg") &&
                      !assembly.has("cmpstore");
  const bool loads = assembly.has("load") || assembly.has("read");
  Access access{loads ? Access::Load : stores ? Access::Store : Access::Atomic};
  std::vector<Operand> o = assembly.operands;
  const bool asks_old = local ? assembly.has("_rtn") : assembly.flag("glc") || assembly.flag("sc0");
  if (o.size() < 2) return std::nullopt;
  if (loads || (!stores && asks_old)) {
    access.result = o[0];
    o.erase(o.begin());
  }
  access.addressing = {Addressing::Local, o[0], o.back(), assembly.number("offset"), !loads};
  o.resize(3);
  access.data = o[1];
  access.second_data = o[2];
  Addressing::Space& space = access.addressing.space;
  if (assembly.starts("global_")) space = Addressing::Global;
  if (assembly.starts("flat_")) space = Addressing::Flat;
  if (assembly.starts("scratch_")) space = Addressing::Scratch;
  // In OpenCL, a buffer instruction only ever reaches the stack.
  if (assembly.starts("buffer_") && access.kind != Access::Atomic && !assembly.flag("idxen")) {
    space = Addressing::Stack;
    if (stores) std::swap(access.data, access.addressing.per_lane);
  }
  if (space == Addressing::Local && !local) return std::nullopt;
  return access;
}

Action decode_atomic(const Assembly& assembly, Access access) {
  std::string name = assembly.starts("ds_") ? "atomic" + assembly.name.substr(2)
                                            : assembly.name.substr(assembly.name.find('_') + 1);
  cut(name, "_rtn");
  if (cut(name, "_x2")) name += "64";
  if (!std::isdigit(name.back())) name += "32";
  const Operation* const operation = find_operation(name);
  if (!operation) return {};
  const Type type = operation->result;
  if (!assembly.has("cmpst")) access.second_data = access.data;
  if (assembly.has("cmpswap")) access.second_data.first += type.bits / 32;
  // Before gfx942, a card drops such an addition.
  const bool needs_coarse_memory =
      name.find("add_f") != std::string::npos && settings().processor != "gfx942";
  return [=](Wave& wave) {
    const u64 size = type.bits / 8;
    Places places;
    access.addressing.find(wave, size, places);
    for (const int lane : wave.active()) {
      const u64 address = reinterpret_cast<u64>(places[lane]);
      if (address % size) wave.fault("misaligned atomic", address);
      if (needs_coarse_memory && is_fine_grained(address)) wave.fault("fine-grained", address);
      u64 old = 0;
      std::memcpy(&old, places[lane], size);
      const u64 updated =
          operation->in_one_lane(old, read(wave, access.data, type, lane),
                                 read(wave, access.second_data, type, lane), wave.s[kScc]);
      std::memcpy(places[lane], &updated, size);
      if (access.result.kind != Operand::Off) write(wave, access.result, old, type, lane);
    }
  };
}

void move_words(Wave& wave, const Places& places, int first, int words, bool stores) {
  const LaneSet active = wave.active();
  for (u64 word = 0; word < u64(words); ++word) {
    u32* const row = wave.v[first + word];
    if (stores)
      for (const int lane : active) std::memcpy(places[lane] + 4 * word, &row[lane], 4);
    else
      for (const int lane : active) std::memcpy(&row[lane], places[lane] + 4 * word, 4);
  }
}

// A local access at two offsets.
Action decode_pair(const Assembly& assembly, const Access& access) {
  const bool stores = access.kind == Access::Store;
  const int words = assembly.name.ends_with("b64") ? 2 : 1;
  const int unit = 4 * words * (assembly.has("st64") || assembly.has("stride64") ? 64 : 1);
  std::array halves{access.addressing, access.addressing};
  halves[0].offset = assembly.number("offset0") * unit;
  halves[1].offset = assembly.number("offset1") * unit;
  const std::array registers = stores
                                   ? std::array{access.data.first, access.second_data.first}
                                   : std::array{access.result.first, access.result.first + words};
  return [=](Wave& wave) {
    Places places[2];
    for (int half = 0; half < 2; ++half) halves[half].find(wave, u64{4} * words, places[half]);
    for (int half = 0; half < 2; ++half)
      move_words(wave, places[half], registers[half], words, stores);
  };
}

Action decode_words(const Access& access) {
  const bool stores = access.kind == Access::Store;
  return [=, registers = stores ? access.data : access.result](Wave& wave) {
    Places places;
    access.addressing.find(wave, u64{4} * registers.count, places);
    move_words(wave, places, registers.first, registers.count, stores);
  };
}

// A byte or a half. The d16 forms use one half of the register, and leave the other alone.
template <class Narrow> Action decode_narrow(const Assembly& assembly, const Access& access) {
  const int shift = assembly.has("_d16_hi") ? 16 : 0;
  const bool sign = assembly.has("_sbyte") || assembly.has("_sshort") || assembly.has("_i8") ||
                    assembly.has("_i16");
  const Destination to{access.result, kWord, assembly.has("_d16") ? Part{shift, 16} : Part{}, true};
  return [=](Wave& wave) {
    Places places;
    access.addressing.find(wave, sizeof(Narrow), places);
    Values values;
    for (const int lane : wave.active()) {
      Narrow value = wave.v[access.data.first][lane] >> shift;
      if (access.kind == Access::Store)
        std::memcpy(places[lane], &value, sizeof value);
      else
        std::memcpy(&value, places[lane], sizeof value);
      values.low[lane] = sign ? std::make_signed_t<Narrow>(value) : value;
    }
    if (access.kind == Access::Load) to.store(wave, values);
  };
}

} // namespace

Action decode_memory(const Assembly& assembly) {
  const std::optional<Access> access = access_of(assembly);
  if (!access) return {};
  if (access->kind == Access::Atomic) return decode_atomic(assembly, *access);
  if (assembly.has("read2") || assembly.has("write2") || assembly.has("2addr"))
    return decode_pair(assembly, *access);
  std::string name = assembly.name;
  if (!cut(name, "_d16_hi")) cut(name, "_d16");
  if (assembly.has("byte") || (name.ends_with("8") && !name.ends_with("128")))
    return decode_narrow<u8>(assembly, *access);
  if (assembly.has("short") || name.ends_with("16")) return decode_narrow<u16>(assembly, *access);
  return decode_words(*access);
}

} // namespace gfx
