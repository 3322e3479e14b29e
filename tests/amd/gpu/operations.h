// What the instructions compute in each lane, as tables. Nearly every instruction is one row:
//
//   table.add<f32, f32, i32>("v_ldexp_f32", LANE(std::ldexp(a, b)));
//
// The types are those of the result and of the sources a, b and c; the last stands for those after
// it. A row may have several names, since the generations call one instruction differently.
#pragma once

#include "tests/amd/gpu/operands.h"

#include <sstream>

// Only scalar instructions use scc, their condition flag.
#define LANE(...)                                                                                  \
  []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c,                    \
     [[maybe_unused]] u32& scc) { return __VA_ARGS__; }

namespace gfx {

struct Operation {
  Type result, sources[3];
  // Scalar instructions and atomics have the first, and vector instructions the second.
  u64 (*in_one_lane)(u64 a, u64 b, u64 c, u32& scc) = nullptr;
  void (*in_all_lanes)(const Column* sources, Values& result, u64 exec) = nullptr;
};

enum class Width { OneLane, AllLanes };

template <Width kWidth> class OperationTable {
public:
  explicit OperationTable(std::map<std::string, Operation>& rows) : rows_(rows) {}

  template <class R, class A = R, class B = A, class C = B, class F>
  void add(const char* names, F, const std::string& suffix = "") {
    Operation operation{kType<R>, {kType<A>, kType<B>, kType<C>}};
    if constexpr (kWidth == Width::OneLane)
      operation.in_one_lane = one_lane<F, R, A, B, C>;
    else
      operation.in_all_lanes = all_lanes<F, R, A, B, C>;
    insert(names, suffix, operation);
  }

  // These add a row for each type, and put its suffix after the names.
  template <class... T, class F> void each(const char* names, F function) {
    (add<T>(names, function, suffix<T>()), ...);
  }
  template <class F> void reals(const char* names, F f) { each<f16, f32, f64>(names, f); }
  template <class F> void integers(const char* names, F f) { each<u16, i16, u32, i32>(names, f); }
  template <class F> void bitwise(const char* names, F function) {
    add<u32>(names, function, "_b32");
    add<u64>(names, function, "_b64");
  }
  template <class... T, class F> void tests(const char* names, F function) {
    (add<u32, T>(names, function, suffix<T>()), ...);
  }

  template <class T> static std::string suffix() {
    return (kType<T>.real ? "_f" : kType<T>.sign ? "_i" : "_u") + std::to_string(kType<T>.bits);
  }

private:
  template <class F, class R, class A, class B, class C>
  static u64 one_lane(u64 a, u64 b, u64 c, u32& scc) {
    return bits(static_cast<R>(F{}(as<A>(a), as<B>(b), as<C>(c), scc)));
  }

  // In runs that fill a register of the host. What inactive lanes compute is dropped later.
  template <class F, class R, class A, class B, class C>
  static void all_lanes(const Column* sources, Values& __restrict result, u64 exec) {
    const Column a = sources[0], b = sources[1], c = sources[2];
    u32 scc = 0;
    for (int start = 0; exec; start += 8, exec >>= 8) {
      if (!u8(exec)) continue;
      for (int lane = start; lane < start + 8; ++lane) {
        const u64 value =
            bits(static_cast<R>(F{}(a.at<A>(lane), b.at<B>(lane), c.at<C>(lane), scc)));
        result.low[lane] = value;
        if constexpr (sizeof(R) == 8) result.high[lane] = value >> 32;
      }
    }
  }

  [[gnu::noinline]] void insert(const char* names, const std::string& suffix,
                                const Operation& operation) {
    std::istringstream words(names);
    for (std::string name; words >> name;) rows_[name + suffix] = operation;
  }

  std::map<std::string, Operation>& rows_;
};

using ScalarTable = OperationTable<Width::OneLane>;
using VectorTable = OperationTable<Width::AllLanes>;

void add_real_operations(VectorTable table);
void add_integer_operations(VectorTable table); // Saturating forms are under "clamp_" and the name.
void add_vector_comparisons(VectorTable table); // Under "v_cmp_" and the rest of the name.
void add_scalar_operations(ScalarTable table);
void add_atomic_operations(ScalarTable table); // Under "atomic_" and the rest of the name.

// Null if there is no such row.
const Operation* find_operation(const std::string& name);

} // namespace gfx
