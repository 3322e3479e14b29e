#include "tests/amd/gpu/dispatch.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <numeric>
#include <span>

namespace gfx {
namespace {

constexpr u8 kUndefined = 0xCD; // Fills what a card leaves undefined.
constexpr int kInstructionsInTurn = 2000, kMostWaves = 32;

using GroupId = std::array<u32, 3>;
using Counts = std::array<u64, Instruction::Units>;

// The registers that the kernel's descriptor asks for, and after them the work-group's id.
void set_scalar_registers(Wave& wave, const Packet& packet, const GroupId& id) {
  const Descriptor& kernel = *packet.kernel;
  std::memset(wave.s, 0, sizeof wave.s);
  std::memset(wave.s, kUndefined, kM0 * sizeof wave.s[0]);
  wave.s[kSharedBase + 1] = kSharedAperture;
  wave.s[kPrivateBase + 1] = kPrivateAperture;
  const struct {
    int registers;
    u64 value;
  } offered[] = {{4, 0}, // The buffer of private memory
                 {2, reinterpret_cast<u64>(&packet)},
                 {2, 0}, // The queue
                 {2, reinterpret_cast<u64>(packet.arguments)},
                 {2, 0}, // The launch's number
                 {2, 0}, // The start of flat scratch
                 {1, packet.private_bytes}};
  u32* next = wave.s;
  for (size_t bit = 0; bit < std::size(offered); ++bit)
    for (int word = 0; kernel.properties >> bit & 1 && word < offered[bit].registers; ++word)
      *next++ = word < 2 ? offered[bit].value >> 32 * word : 0;
  next = &wave.s[kernel.resources2 >> 1 & 31];
  for (int axis = 0; axis < 4; ++axis)
    if (kernel.resources2 >> (7 + axis) & 1) *next++ = axis < 3 ? id[axis] : 0;
  if (kernel.resources2 & 1) *next = 0; // The wave's offset in scratch.
}

void set_work_item_ids(Wave& wave, const Packet& packet, u32 first_item) {
  static const bool in_one_register = settings().processor != "gfx1030";
  std::memset(wave.v, kUndefined, 32 * sizeof wave.v[0]);
  const auto [width, height, depth] = packet.group;
  const u32 axes = 1 + (packet.kernel->resources2 >> 11 & 3);
  const int items = std::min<int>(wave.lanes, width * height * depth - first_item);
  u32 x = first_item % width, y = first_item / width % height, z = first_item / width / height;
  for (int lane = 0; lane < items; ++lane) {
    if (in_one_register) {
      wave.v[0][lane] = x | (axes > 1 ? y << 10 : 0) | (axes > 2 ? z << 20 : 0);
    } else {
      wave.v[0][lane] = x;
      wave.v[1][lane] = y;
      wave.v[2][lane] = z;
    }
    if (++x == width) x = 0, ++y;
    if (y == height) y = 0, ++z;
  }
  wave.set_mask(kExec, ~u64{0} >> (64 - items));
}

void start(Wave& wave, const Packet& packet, const GroupId& id, u32 number, Group& group) {
  wave.lanes = packet.kernel->lanes();
  wave.flushes_floats = packet.kernel->flushes_floats();
  wave.ended = wave.at_barrier = false;
  wave.source_index = wave.destination_index = 0;
  wave.group = &group;
  wave.forget_pages();
  wave.pc = reinterpret_cast<u64>(packet.kernel) + packet.kernel->entry;
  wave.scratch_per_lane = packet.private_bytes;
  wave.scratch.assign(u64{packet.private_bytes} * wave.lanes, kUndefined);
  set_scalar_registers(wave, packet, id);
  set_work_item_ids(wave, packet, number * wave.lanes);
}

void take_turn(Wave& wave, CodeObject& code, Counts& counts) {
  const bool traces = settings().log_level > 1;
  for (int step = 0; step < kInstructionsInTurn && !wave.ended && !wave.at_barrier; ++step) {
    const u64 address = wave.pc;
    const Instruction& instruction = code.next(wave);
    wave.instruction = &instruction.text;
    wave.pc += instruction.size;
    instruction.run(wave);
    ++counts[instruction.unit];
    if (traces)
      std::fprintf(stderr, "gfx: %6lx %-70s exec=%lx\n", code.offset_of(address),
                   instruction.text.c_str(), wave.exec());
  }
}

// A barrier opens when each wave has reached one or has ended.
void run_group(std::span<Wave> waves, CodeObject& code, Counts& counts) {
  const bool reverse = settings().reverse_waves;
  while (!std::ranges::all_of(waves, &Wave::ended)) {
    for (size_t k = 0; k < waves.size(); ++k)
      take_turn(waves[reverse ? waves.size() - 1 - k : k], code, counts);
    if (std::ranges::all_of(waves, [](const Wave& wave) { return wave.ended || wave.at_barrier; }))
      for (Wave& wave : waves) wave.at_barrier = false;
  }
}

} // namespace

std::vector<Range> dispatch(const Packet& packet, CodeObject& code, const std::string& name) {
  static std::mutex one_at_a_time;
  const std::lock_guard guard(one_at_a_time);
  static Wave* const all_waves = new Wave[kMostWaves];
  const int lanes = packet.kernel->lanes();
  const std::span waves(all_waves,
                        (packet.group[0] * packet.group[1] * packet.group[2] + lanes - 1) / lanes);
  Group group;
  Counts counts{};
  GroupId id;
  for (id[2] = 0; id[2] < packet.grid[2] / packet.group[2]; ++id[2])
    for (id[1] = 0; id[1] < packet.grid[1] / packet.group[1]; ++id[1])
      for (id[0] = 0; id[0] < packet.grid[0] / packet.group[0]; ++id[0]) {
        group.local.assign((packet.local_bytes + 511) & ~511, kUndefined);
        for (size_t k = 0; k < waves.size(); ++k) start(waves[k], packet, id, k, group);
        run_group(waves, code, counts);
      }
  if (settings().log_level > 0)
    std::fprintf(
        stderr,
        "gfx: %s %s wave%d: %lu instructions (%lu scalar, %lu vector, %lu local, %lu memory); "
        "%d registers, %u bytes of scratch\n",
        settings().processor.c_str(), name.c_str(), lanes,
        std::reduce(counts.begin(), counts.end()), counts[Instruction::Scalar],
        counts[Instruction::Vector], counts[Instruction::Local], counts[Instruction::Memory],
        packet.kernel->vector_registers(), packet.private_bytes);
  std::vector<Range> reached;
  for (const auto& [start, pages] : group.reached) reached.push_back(pages);
  return reached;
}

} // namespace gfx
