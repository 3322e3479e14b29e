// What `cuport verify` and its worker say to each other.
//
// A faulty kernel on a CPU driver can crash, hang or overwrite the process that runs it. So the
// worker only holds memory and launches, and all judging is done outside it.
#pragma once

#include "runtime_shim/include/cuport/tools/log_message.h"
#include "support/channel.h"
#include "verify/recording/format.h"

namespace cuport::replay {

enum class Verb : std::uint8_t { Load, Place, Write, Run, Read };

// A module with one kernel. Those of one family share their variables.
struct Load {
  std::uint32_t family = 0;
  std::string module;
};

struct Block {
  recording::Allocation allocation;
  std::optional<std::uint32_t> variable; // In the family.
  std::uint64_t guard = 0;               // Bytes on each side; a variable has them after it only.
};

struct Sampled {
  recording::Texture texture;
  std::uint32_t block = 0;
  std::optional<std::uint32_t> variable; // The reference to bind.
};

// Replaces all blocks and textures. Answered with a Status and Placed.
struct Place {
  std::uint32_t family = 0;
  std::vector<Block> blocks;
  std::vector<Sampled> textures;
};

struct Placed {
  std::vector<std::uint64_t> addresses, handles;
  std::vector<std::uint8_t> is_kept; // The block was there before, and holds what it held.
};

// The chunk's bytes follow. There is no answer.
struct Write {
  std::uint32_t block = 0;
  std::uint64_t chunk = 0;
};

// Answered with a Status, and then with Printed.
struct Run {
  std::uint32_t unit = 0; // The number of its Load.
  std::string routine;    // Or the symbol of a cuBLAS routine.
  recording::Configuration configuration;
  recording::BlasState blas;
  std::vector<std::string> arguments;
};

struct Printed {
  std::vector<log::Message> messages;
};

// Answered with Hash and, unless that is one of the two known, the bytes, for each chunk in turn;
// then with GuardStores.
struct Read {
  std::uint32_t block = 0;
  std::vector<recording::Hash> sent, expected;
};

// The stores into a block's guards.
struct GuardStores {
  std::uint64_t bytes = 0;
  std::int64_t nearest = 0; // From the start of the block.
};

enum class Outcome : std::uint8_t { Done, Refused, Faulted };

// The worker also sends one as it starts, with the device's name as the text.
struct Status {
  Outcome outcome = Outcome::Done;
  std::string text;
};

} // namespace cuport::replay

namespace cuport::support {
template <> inline constexpr auto kLargest<replay::Verb> = std::uint64_t(replay::Verb::Read);
template <>
inline constexpr auto kLargest<replay::Outcome> = std::uint64_t(replay::Outcome::Faulted);
template <>
inline constexpr auto kLargest<recording::MemoryKind> = std::uint64_t(recording::MemoryKind::Host);
template <>
inline constexpr auto kLargest<recording::ResourceKind> =
    std::uint64_t(recording::ResourceKind::Pitch2D);
} // namespace cuport::support

namespace cuport::recording {
void fields(auto& io, support::Is<Hash> auto& h) { io.all(h.low, h.high); }
} // namespace cuport::recording

namespace cuport::replay {

using support::Is;

template <class Array>
  requires Is<Array, std::array<typename Array::value_type, std::tuple_size<Array>::value>>
void fields(auto& io, Array& array) {
  for (auto& element : array) io.all(element);
}
// The parts of a recording have the members that its format lists.
template <class Part>
  requires requires(Part& part) { recording::format::members(part); }
void fields(auto& io, Part& part) {
  std::apply([&](auto&... member) { io.all(member...); }, recording::format::members(part));
}
void fields(auto& io, Is<log::Inexact> auto& i) {
  io.all(i.offset, i.size, i.conversion, i.bits, i.is_float);
}
void fields(auto& io, Is<log::Message> auto& m) { io.all(m.text, m.inexact); }
void fields(auto& io, Is<Load> auto& l) { io.all(l.family, l.module); }
void fields(auto& io, Is<Block> auto& b) { io.all(b.allocation, b.variable, b.guard); }
void fields(auto& io, Is<Sampled> auto& s) { io.all(s.texture, s.block, s.variable); }
void fields(auto& io, Is<Place> auto& p) { io.all(p.family, p.blocks, p.textures); }
void fields(auto& io, Is<Placed> auto& p) { io.all(p.addresses, p.handles, p.is_kept); }
void fields(auto& io, Is<Write> auto& w) { io.all(w.block, w.chunk); }
void fields(auto& io, Is<Run> auto& r) {
  io.all(r.unit, r.routine, r.configuration, r.blas, r.arguments);
}
void fields(auto& io, Is<Printed> auto& p) { io.all(p.messages); }
void fields(auto& io, Is<Read> auto& r) { io.all(r.block, r.sent, r.expected); }
void fields(auto& io, Is<GuardStores> auto& s) { io.all(s.bytes, s.nearest); }
void fields(auto& io, Is<Status> auto& s) { io.all(s.outcome, s.text); }

} // namespace cuport::replay
