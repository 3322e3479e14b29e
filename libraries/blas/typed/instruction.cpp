#include "libraries/blas/typed/instruction.h"

#include <algorithm>

namespace cuport::blas {
namespace {

// Multiply-adds in a cycle of a compute unit, for each Type. Zero where there is no instruction, or
// none that is faster than plain arithmetic.
using Rates = std::array<int, kTypeNames.size()>;

Rates nvidia_rates(unsigned architecture) {
  if (architecture < 75) return {};
  if (architecture == 75) return {0, 0, 512, 0, 0, 1024};
  if (architecture == 80) return {0, 64, 1024, 1024, 512, 2048};
  if (architecture == 90 || architecture == 100) return {0, 128, 1400, 1400, 700, 2800};
  return {0, 0, 512, 512, 256, 1024};
}

struct Family {
  std::string_view prefix; // Of the processor's name.
  Instruction::Kind kind;
  int generation;
  Rates rates;
};

constexpr Family kAmdFamilies[] = {
    {"gfx90a", Instruction::Mfma, 910, {128, 128, 512, 512, 0, 512}},
    {"gfx94", Instruction::Mfma, 940, {128, 128, 1024, 1024, 512, 2048}},
    {"gfx95", Instruction::Mfma, 940, {128, 64, 1024, 1024, 0, 2048}},
    {"gfx11", Instruction::Wmma, 1100, {0, 0, 512, 512, 0, 512}},
    {"gfx120", Instruction::Wmma, 1200, {0, 0, 1024, 1024, 0, 2048}}};

} // namespace

int Instruction::step_bytes(Type type) const {
  const int word = std::max(size_of(type), 4);
  switch (kind) {
  case Mma: return 8 * word;
  case Mfma: return 64;
  case Wmma: return type == Type::Int8 && generation < 1200 ? 16 : 32;
  default: return word;
  }
}

Instruction matrix_instruction(Type type, const runtime::Capabilities& device) {
  const auto column = static_cast<std::size_t>(type);
  if (const int rate = nvidia_rates(device.nvidia_architecture).at(column); rate != 0)
    return {Instruction::Mma, static_cast<int>(device.nvidia_architecture), rate};
  for (const auto& [prefix, kind, generation, rates] : kAmdFamilies)
    if (device.amd_processor.starts_with(prefix) && rates.at(column) != 0)
      return {kind, generation, rates.at(column)};
  return {};
}

} // namespace cuport::blas
