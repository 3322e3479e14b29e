// Operations that OpenCL C or the support code provides. cuport/device/builtin.h declares them.
//
// The spelling is for the printer. What a pass needs to know is in the effect and the id. A
// spelling may be followed by the support code that defines it, from a line that starts with `//@`.
#pragma once

#include "translator/ir/type.h"

#include <optional>
#include <string_view>

namespace cuport::ir {

enum class Effect : std::uint8_t { Pure, Varying, Reads, Writes, Atomic, Fence };

inline bool orders_accesses(Effect effect) {
  return effect == Effect::Atomic || effect == Effect::Fence;
}
inline bool may_write(Effect effect) { return effect == Effect::Writes || orders_accesses(effect); }
inline bool touches_memory(Effect effect) { return effect == Effect::Reads || may_write(effect); }

// The operations that some pass recognises. All overloads of one share its id.
enum class BuiltinId : std::uint8_t {
  Other,
  BitCast,
  Handle, // The texture or surface object behind a reference.
  Clock,
  Count, // An atomic sum, difference, increment or decrement of integers.
  AddReal,
  Exchange,
  CompareExchange,
  TextureFetch,
  Texture1D,
  Texture2D,
  Texture3D,
  // Inline PTX makes these.
  IsNative,      // Whether the device is NVIDIA's, and of at least the operand's architecture.
  NvidiaOnly,    // A statement that no other device can run.
  Matrix,        // A product on the tensor cores.
  MatrixUnits,   // A part of one, on the kinds of AMD's matrix units that its first operand names.
  SharedAddress, // The tagged pointer that a 32-bit address in shared memory stands for.
  NamedBarriers, // Such an address, of their counters.
  // Passes make these.
  Coordinate, // Such as get_local_id, whose size_t is always under 2^32.
  Flush,
  StallNote,
};

struct BuiltinTraits {
  enum Flag : std::uint8_t {
    kAdds = 1,     // An atomic that moves a value on by its operand.
    kReplaces = 2, // An atomic whose outcome depends on which thread comes last.
    kRounds = 4,   // An atomic by which programs sum floating-point numbers.
  };

  BuiltinId which;
  std::string_view name; // By which cuport's headers declare it.
  unsigned flags;
};

// A spelling or support code, with `value` for each `mark`.
std::string replaced(std::string text, std::string_view mark, std::string_view value);

struct Builtin {
  std::string spelling;
  Effect effect = Effect::Pure;
  BuiltinId id = BuiltinId::Other;

  // Chooses the overload for pointers into `space`, if there is one for each space.
  void choose_space(Space space) { spelling = replaced(spelling, "$S", space_name(space)); }
  // What a function that wraps it might be called.
  std::string stem() const;

  bool operator==(const Builtin&) const = default;
};

const BuiltinTraits& traits_of(BuiltinId id);
std::optional<BuiltinId> builtin_named(std::string_view name);
std::string_view effect_name(Effect effect);

// From the two arguments of CUPORT_BUILTIN. Nothing if `words` are not an effect, and maybe an id.
std::optional<Builtin> declared_builtin(std::string_view words, std::string spelling);

} // namespace cuport::ir
