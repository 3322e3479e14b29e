// The recording format, as the writer and the reader share it.
//
// After the magic word and the version come records, each a Frame and a payload. The payload of a
// Chunk is its bytes. Any other is the fields that `members` lists: numbers at their own width,
// little-endian, and lists and strings after a 32-bit length. Chunks and callees are numbered as
// they appear, from 0, and referred to by a 64-bit number.
// docs/contributing/stored-formats.md has more.
#pragma once

#include "support/encoding.h"
#include "verify/recording/recording.h"

#include <bit>
#include <string_view>
#include <tuple>

namespace cuport::recording::format {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "CUPORTRC";
constexpr std::uint32_t kVersion = 3;
constexpr std::uint32_t kLargestPayload = 256 << 20;

enum class Kind : std::uint64_t { Header = 1, Callee, Chunk, Forget, Launch, End, Status };

struct Frame {
  Kind kind;
  std::uint32_t stored_size; // If less than `size`, the payload is a zstd frame.
  std::uint32_t size;
  Hash stored_hash;
  // Of this frame with the previous one's check in this place, so that a size can be trusted before
  // it is used, and a record that is missing or out of order shows.
  std::uint64_t check;

  std::uint64_t check_after(std::uint64_t previous) const {
    Frame copy = *this;
    copy.check = previous;
    return Hash::of(std::as_bytes(std::span(&copy, 1))).low;
  }
};
static_assert(sizeof(Frame) == 40);

// What a recorder says ahead of time, in case its process dies. Files need none.
struct Status {
  std::string running; // The symbol of the launch that follows, or empty.
  std::uint64_t ordinal = 0;
  std::string failure;
  std::uint32_t seconds = 0;      // How long the launch that follows may take.
  std::uint32_t seconds_left = 0; // If not 0, the program has gone astray, and may never end.
  std::vector<std::uint64_t> host_written; // As in End.
};

#define CUPORT_MEMBERS(Type, ...)                                                                  \
  auto members(support::Is<Type> auto& x) { return std::tie(__VA_ARGS__); }

CUPORT_MEMBERS(Reference, x.kind, x.name, x.device)
CUPORT_MEMBERS(Header, x.reference, x.command, x.modules)
CUPORT_MEMBERS(Callee, x.kind, x.symbol, x.file, x.neighbours)
CUPORT_MEMBERS(TexelFormat, x.bits, x.kind)
CUPORT_MEMBERS(ArrayShape, x.format, x.width, x.height, x.depth, x.flags)
CUPORT_MEMBERS(Allocation, x.kind, x.address, x.size, x.symbol, x.file, x.shape)
CUPORT_MEMBERS(Printed, x.variation, x.texts)
CUPORT_MEMBERS(Rerun, x.variation, x.description)
CUPORT_MEMBERS(Mark, x.kind, x.offset, x.size)
CUPORT_MEMBERS(Contents, x.chunks)
CUPORT_MEMBERS(Region, x.allocation, x.before, x.after, x.reruns, x.marks)
CUPORT_MEMBERS(Texture, x.handle, x.symbol, x.is_surface, x.resource, x.address, x.format, x.width,
               x.height, x.pitch, x.address_modes, x.linear_filter, x.normalized_reads,
               x.normalized_coordinates, x.border)
CUPORT_MEMBERS(Configuration, x.grid, x.block, x.shared_bytes, x.cooperative)
CUPORT_MEMBERS(BlasState, x.scalars_on_device, x.math_mode)
CUPORT_MEMBERS(Race, x.kind, x.store, x.other, x.address, x.shared_name, x.is_volatile, x.scope,
               x.went_astray)
CUPORT_MEMBERS(Candidate, x.address, x.size, x.bits, x.has_rival)
CUPORT_MEMBERS(Watch, x.coverage, x.races, x.candidates)
CUPORT_MEMBERS(Launch, x.callee, x.ordinal, x.sequence, x.configuration, x.blas, x.arguments,
               x.regions, x.textures, x.reruns, x.evidence, x.device_bytes)
CUPORT_MEMBERS(Tally, x.callee, x.seen, x.recorded, x.sampled_out, x.filtered_out, x.unrecordable,
               x.reason)
CUPORT_MEMBERS(End, x.exit_code, x.signal, x.failure, x.tallies, x.notes)
CUPORT_MEMBERS(Status, x.running, x.ordinal, x.failure)
#undef CUPORT_MEMBERS

// The fields that follow those from version 2 on.
struct AnyRecord {
  AnyRecord(const auto& /*record*/) {} // NOLINT(google-explicit-constructor)
};
inline auto added_in_2(AnyRecord /*record*/) { return std::tie(); }
#define CUPORT_ADDED_IN_2(Type, ...)                                                               \
  auto added_in_2(support::Is<Type> auto& x) { return std::tie(__VA_ARGS__); }
CUPORT_ADDED_IN_2(Launch, x.printed, x.watch, x.exposed)
CUPORT_ADDED_IN_2(End, x.host_written)
CUPORT_ADDED_IN_2(Status, x.seconds, x.seconds_left, x.host_written)
#undef CUPORT_ADDED_IN_2

inline auto added_in_3(AnyRecord /*record*/) { return std::tie(); }
auto added_in_3(support::Is<Callee> auto& x) { return std::tie(x.module); }

// The last value of each type of one byte that cannot take them all.
constexpr bool last(bool) { return true; }
constexpr auto last(ReferenceKind) { return ReferenceKind::Cuda; }
constexpr auto last(CalleeKind) { return CalleeKind::Other; }
constexpr auto last(MemoryKind) { return MemoryKind::Host; }
constexpr auto last(Variation) { return Variation::Rounding; }
constexpr auto last(MarkKind) { return MarkKind::Atomic; }
constexpr auto last(RaceKind) { return RaceKind::Lockstep; }
constexpr auto last(RaceScope) { return RaceScope::Grid; }
constexpr auto last(Coverage) { return Coverage::Independent; }
constexpr auto last(ResourceKind) { return ResourceKind::Pitch2D; }

template <class T>
concept List = requires(T list) { list.reserve(0); };

} // namespace cuport::recording::format
