#include "translator/ir/builtin.h"

#include "translator/ir/table.h"

namespace cuport::ir {
namespace {

using enum BuiltinTraits::Flag;

constexpr auto kBuiltins = indexed_table<BuiltinTraits>({
    {BuiltinId::Other, "other", 0},
    {BuiltinId::BitCast, "bit_cast", 0},
    {BuiltinId::Handle, "handle", 0},
    {BuiltinId::Clock, "clock", 0},
    {BuiltinId::Count, "count", kAdds},
    {BuiltinId::AddReal, "add_real", kAdds | kRounds},
    {BuiltinId::Exchange, "exchange", kReplaces},
    {BuiltinId::CompareExchange, "compare_exchange", kReplaces | kRounds},
    {BuiltinId::TextureFetch, "texture_fetch", 0},
    {BuiltinId::Texture1D, "texture_1d", 0},
    {BuiltinId::Texture2D, "texture_2d", 0},
    {BuiltinId::Texture3D, "texture_3d", 0},
    {BuiltinId::IsNative, "is_native", 0},
    {BuiltinId::NvidiaOnly, "nvidia_only", 0},
    {BuiltinId::Matrix, "matrix", 0},
    {BuiltinId::MatrixUnits, "matrix_units", 0},
    {BuiltinId::SharedAddress, "shared_address", 0},
    {BuiltinId::NamedBarriers, "named_barriers", 0},
    {BuiltinId::Coordinate, "coordinate", 0},
    {BuiltinId::Flush, "flush", 0},
    {BuiltinId::StallNote, "stall_note", 0},
});

constexpr auto kEffects = indexed_table<Named<Effect>>({
    {Effect::Pure, "pure"},
    {Effect::Varying, "varying"},
    {Effect::Reads, "reads"},
    {Effect::Writes, "writes"},
    {Effect::Atomic, "atomic"},
    {Effect::Fence, "fence"},
});

} // namespace

std::string replaced(std::string text, std::string_view mark, std::string_view value) {
  for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + value.size()))
    text.replace(at, mark.size(), value);
  return text;
}

std::string Builtin::stem() const {
  std::string name = spelling.substr(0, spelling.find('$'));
  if (name.ends_with('_')) name.pop_back();
  return name.empty() || name.find('(') != std::string::npos ? "apply" : name;
}

const BuiltinTraits& traits_of(BuiltinId id) { return row_of(kBuiltins, id); }
std::string_view effect_name(Effect effect) { return row_of(kEffects, effect).name; }

std::optional<BuiltinId> builtin_named(std::string_view name) {
  return enumerator_named(kBuiltins, name);
}

std::optional<Builtin> declared_builtin(std::string_view words, std::string spelling) {
  const std::size_t blank = words.find(' ');
  const auto effect = enumerator_named(kEffects, words.substr(0, blank));
  const auto id =
      blank == std::string_view::npos ? BuiltinId::Other : builtin_named(words.substr(blank + 1));
  if (!effect || !id) return std::nullopt;
  return Builtin{std::move(spelling), *effect, *id};
}

} // namespace cuport::ir
