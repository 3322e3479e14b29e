// Loads, stores, atomics, fences, and conversions between address spaces.
#include "translator/ptx/instructions/table.h"

#include <algorithm>

namespace cuport::ptx {
namespace {

constexpr std::string_view kSharedSpaces = "shared shared::cta shared::cluster";
constexpr std::string_view kOrders = "relaxed acquire release acq_rel";

bool is_in_shared(const Step& step) { return !step->choice(kSharedSpaces).empty(); }

// The whole value that is moved.
const ir::Type* moved_type(const Step& step) {
  return several(step.type(), step->has("v2") ? 2 : step->has("v4") ? 4 : 1);
}

std::string fence_of(const Step& step) {
  return !step->choice("cta cluster").empty() ? "fence_block()"
         : step->has("sys")                   ? "fence_system()"
                                              : "fence_device()";
}

// Puts the fences that the instruction's order asks for around `access`, which may define d.
std::string in_order(const Step& step, const std::string& access, bool has_result) {
  const std::string fence = fence_of(step) + ";";
  return (step->choice("release acq_rel").empty() ? "" : fence + "\n") + access +
         (step->choice("acquire acq_rel").empty() ? "" : "\n" + fence) +
         (has_result ? "\nreturn d;" : "");
}

// A hint that only an instruction on global memory can take.
bool has_hint(const Step& step) {
  return std::ranges::any_of(step->modifiers, [](const std::string& each) {
    return each.starts_with('L') || is_among(each, "nc mmio ca cg cs lu cv wb wt");
  });
}

Helper access_helper(const Step& step) {
  Helper helper{.opcode = step->opcode};
  const auto has_part = [&](const char* part) {
    return step->opcode.find(part) != std::string::npos;
  };
  helper.since = has_part("::cta") || has_part("cluster") ? 90
                 : has_part("L2::") || has_part("L1::")   ? 80
                 : !step->choice(kOrders).empty()         ? 70
                 : !step->choice("cta gpu sys").empty()   ? 60
                                                          : kAnyNvidia;
  helper.native_spaces = !step->choice("local const").empty()    ? ""
                         : is_in_shared(step)                    ? "local"
                         : step->has("global") || has_hint(step) ? "global"
                                                                 : "global local";
  return helper;
}

void add_cache_policy(const Step& step, Helper& helper) {
  if (step->has("L2::cache_hint"))
    helper.parameters.push_back({step.read(step->operands.size() - 1, ir::uint_type(64))});
}

// Programs pack a flag and its value into one vector, so that is moved as a whole.
std::string whole_access(const ir::Type* type, bool is_volatile, bool is_const) {
  const std::uint64_t bytes = ir::size_of(type);
  const ir::Type* bits =
      bytes <= 8 ? ir::uint_type(8 * bytes) : ir::vector_of(ir::uint_type(64), bytes / 8);
  return "typedef " + ir::scalar_name(bits) + " __attribute__((may_alias)) Bits;\n__$S " +
         (is_const ? "const " : "") + (is_volatile ? "volatile " : "") + "Bits* bits = (__$S " +
         (is_const ? "const " : "") + "Bits*)a;\n";
}

std::string as_bits(const ir::Type* type, const std::string& value) {
  const std::uint64_t bytes = ir::size_of(type);
  return "as_" +
         (bytes <= 8 ? ir::scalar_name(ir::uint_type(8 * bytes))
                     : "ulong" + std::to_string(bytes / 8)) +
         "(" + value + ")";
}

void load(Step& step, const Row& /*row*/) {
  const ir::Type* type = moved_type(step);
  // Programs count on .cg and .cv to bypass the caches that are not coherent.
  const bool sees_others = !step->choice("relaxed acquire cg cv").empty();
  ir::Expr address =
      step.address(1, type, is_in_shared(step),
                   {.is_const = true, .is_volatile = sees_others || step->has("volatile")});
  if (!sees_others && (!has_hint(step) || step->has("volatile")))
    return step.write(ir::deref(std::move(address)));
  Helper helper = access_helper(step);
  helper.result = type;
  helper.effect = sees_others ? ir::Effect::Atomic : ir::Effect::Reads;
  helper.parameters.push_back({std::move(address)});
  add_cache_policy(step, helper);
  const std::string name = ir::scalar_name(type);
  helper.portable = whole_access(type, sees_others, true) +
                    in_order(step, "const " + name + " d = as_" + name + "(*bits);", true);
  step.write(call(std::move(helper)));
}

void store(Step& step, const Row& /*row*/) {
  const ir::Type* type = moved_type(step);
  const bool tells_others = !step->choice("relaxed release").empty();
  const bool is_volatile = tells_others || !step->choice("volatile cg wt").empty();
  ir::Expr address = step.address(0, type, is_in_shared(step), {.is_volatile = is_volatile});
  if (!tells_others && !has_hint(step))
    return step.run(ir::assign(ir::deref(std::move(address)), step.read(1, type)));
  Helper helper = access_helper(step);
  helper.effect = tells_others ? ir::Effect::Atomic : ir::Effect::Writes;
  helper.parameters = {{std::move(address)}, {step.read(1, type)}};
  add_cache_policy(step, helper);
  helper.portable = whole_access(type, is_volatile, false) +
                    in_order(step, "*bits = " + as_bits(type, "b") + ";", false);
  helper.portable_spaces = "global local private";
  step.run(call(std::move(helper)));
}

// The function of the support code that does it, for one element.
std::string atomic_function(const Step& step) {
  const std::string operation = step->choice("add min max and or xor inc dec exch cas");
  const std::string format = narrow_format(step->type());
  if (!format.empty()) return "atomic_add_" + format + (is_pair(step->type()) ? "_pair_$S" : "_$S");
  const ir::Type* type = step.type();
  std::string name = (type->bits == 64 ? "atom_" : "atomic_") + (operation == "exch"  ? "xchg"
                                                                 : operation == "cas" ? "cmpxchg"
                                                                                      : operation);
  if (type->is(ir::TypeKind::Float)) name = "atomic_add_" + ir::scalar_name(type) + "_$S";
  if (type->bits == 16) name += "_ushort_$S";
  if (is_among(operation, "inc dec")) name += "_wrap_$S";
  return step->has("sys") ? "system_scope_$S(" + name + ")" : name;
}

void atomic(Step& step, const Row& row) {
  using enum ir::BuiltinId;
  const bool has_result = step->name == "atom";
  const std::size_t first = has_result ? 1 : 0;
  const ir::Type* type = moved_type(step);
  Helper helper = access_helper(step);
  helper.since = std::max(helper.since, row.since);
  helper.effect = ir::Effect::Atomic;
  helper.result = has_result ? type : ir::void_type();
  helper.id = step->has("cas")                             ? CompareExchange
              : step->has("exch")                          ? Exchange
              : step->choice("add inc dec").empty()        ? Other
              : is_among(step->type().substr(0, 1), "u s") ? Count
                                                           : AddReal;
  helper.parameters = {
      {step.address(first, step.type(), is_in_shared(step), {.is_volatile = true})},
      {step.read(first + 1, type)}};
  if (step->has("cas")) helper.parameters.push_back({step.read(first + 2, type)});
  add_cache_policy(step, helper);

  const std::string function = atomic_function(step);
  std::string value = function + (step->has("cas") ? "(a, b, c)" : "(a, b)");
  if (type->is(ir::TypeKind::Vector)) {
    helper.native_spaces = "global";
    value = "(" + ir::scalar_name(type) + ")(";
    for (unsigned i = 0; i < type->count; ++i)
      value += function + "(a + " + std::to_string(i) + ", b.s" + std::to_string(i) + ")" +
               (i + 1 < type->count ? ", " : ")");
  }
  helper.portable =
      in_order(step, (has_result ? "const " + ir::scalar_name(type) + " d = " : "") + value + ";",
               has_result);
  helper.portable_spaces = "global local";
  has_result ? step.write(call(std::move(helper))) : step.run(call(std::move(helper)));
}

void fence(Step& step, const Row& row) {
  step.run(call({.opcode = step->opcode,
                 .since = step->has("cluster") ? 90 : row.since,
                 .portable = row.meaning.empty() ? fence_of(step) : row.meaning,
                 .effect = ir::Effect::Fence}));
}

// Only shared memory has addresses of its own. The others keep their generic ones.
void convert_address(Step& step, const Row& /*row*/) {
  if (!is_in_shared(step)) return step.write(step.read_or_pointer(1, step.type()));
  if (step->has("to")) return step.write(recast(step.read(1), step.type()));
  step.write(shared_pointer(step.read(1), ir::pointer_to(ir::uint_type(8))));
}

void test_space(Step& step, const Row& /*row*/) {
  const ir::Type* pointer = ir::pointer_to(ir::void_type(), {.is_const = true});
  const std::string space = is_in_shared(step)   ? "local"
                            : step->has("local") ? "private"
                                                 : "global";
  step.write(ir::builtin("(address_space_$S($0) == ADDRESS_SPACE_" + space + ")", ir::bool_type(),
                         ir::list(recast(step.read_or_pointer(1, ir::uint_type(64)), pointer)),
                         ir::Effect::Varying));
}

// An instruction that changes nothing but the caches.
void advise(Step& step, const Row& row) {
  Helper helper = access_helper(step);
  helper.since = std::max(helper.since, row.since);
  helper.effect = ir::Effect::Reads;
  helper.parameters = {{step.address(0, ir::uint_type(8), false, {.is_const = true})}};
  if (step->operands.size() > 1) helper.parameters.push_back(immediate(step.constant(1)));
  step.run(call(std::move(helper)));
}

void create_policy(Step& step, const Row& row) {
  Helper helper{.opcode = step->opcode, .result = step.type(), .since = row.since, .portable = "0"};
  helper.varies_in_count = true;
  if (step->operands.size() > 1) helper.parameters = {{step.read(1, ir::float_type())}};
  step.write(call(std::move(helper)));
}

} // namespace

Rows memory_rows() {
  const std::string types = "b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";
  const std::string shared(kSharedSpaces), scopes = " cta cluster gpu sys ";
  const std::string hints = " L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
                            "L1::no_allocate L2::64B L2::128B L2::256B L2::cache_hint ";
  const std::string accesses =
      shared + scopes + hints + "global local v2 v4 weak volatile mmio relaxed ";
  const std::string atomics = shared + scopes + std::string(kOrders) + " global L2::cache_hint";
  const std::string evictions =
      "L2::evict_last L2::evict_normal L2::evict_first L2::evict_unchanged";
  // clang-format off
  Rows rows = {
    {"ld", accesses + "const acquire nc ca cg cs lu cv", types, "d a policy?", "", kAnyNvidia, load},
    {"ldu", "global v2 v4", types, "d a", "", kAnyNvidia, load},
    {"st", accesses + "release wb cg cs wt", types, "a b policy?", "", kAnyNvidia, store},
    {"atom.exch", atomics, "b32 b64", "d a b policy?", "", kAnyNvidia, atomic},
    {"atom.cas", atomics, "b32 b64", "d a b c", "", kAnyNvidia, atomic},
    {"atom.cas", atomics, "b16", "d a b c", "", 70, atomic},
    {"membar.cta|gl|sys", "", "", "", "", kAnyNvidia, fence},
    {"fence.cta|cluster|gpu|sys", "sc acq_rel", "", "", "", 70, fence},
    {"fence.proxy.async", "global " + shared, "", "", "fence_block()", 90, fence},
    {"fence.mbarrier_init.release.cluster", "", "", "", "", 90, fence},
    {"cvta.global|local|const", "to", "u64", "d a", "", kNeverNative, convert_address},
    {"cvta.shared|shared::cta|shared::cluster", "to", "u32 u64", "d a", "", kNeverNative, convert_address},
    {"isspacep.global|local|shared|shared::cta|shared::cluster", "", "", "p a", "", kNeverNative, test_space},
    {"prefetch", "global local L1 L2 " + evictions, "", "a", "", kAnyNvidia, advise},
    {"discard.L2", "global", "", "a size", "", 80, advise},
    {"applypriority.L2::evict_normal", "global", "", "a size", "", 80, advise},
    {"createpolicy.fractional", evictions, "b64", "d fraction?", "", 80, create_policy},
  };
  for (const auto& [name, operands] : {std::pair<std::string, std::string>{"atom", "d a b policy?"},
                                       {"red", "a b policy?"}})
    rows.insert(rows.end(), {
      {name + ".add|min|max", atomics, "u32 s32 u64 s64", operands, "", kAnyNvidia, atomic},
      {name + ".and|or|xor", atomics, "b32 b64", operands, "", kAnyNvidia, atomic},
      {name + ".inc|dec", atomics, "u32", operands, "", kAnyNvidia, atomic},
      {name + ".add", atomics, "f32", operands, "", kAnyNvidia, atomic},
      {name + ".add", atomics, "f64", operands, "", 60, atomic},
      {name + ".add.v2|v4", atomics, "f32", operands, "", 90, atomic},
      {name + ".add.noftz", atomics, "f16 f16x2", operands, "", 70, atomic},
      {name + ".add.noftz", atomics + " v2 v4", "f16 f16x2 bf16 bf16x2", operands, "", 90, atomic},
    });
  // clang-format on
  return rows;
}

} // namespace cuport::ptx
