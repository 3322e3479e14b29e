// The entry points for inline PTX. See library/instructions.h.
#include "reference/run/block.h"
#include "reference/run/ptx/instruction.h"

#include <atomic>
#include <map>
#include <mutex>

namespace {

using cuport::reference::ptx::Instruction;

const Instruction& decoded(cuport_abi::InstructionSite& site) {
  const std::atomic_ref known(site.decoded);
  if (const void* found = known.load(std::memory_order_acquire))
    return *static_cast<const Instruction*>(found);
  static std::mutex lock;
  // Never destroyed, since kernels may still run while the program exits.
  static auto& by_text = *new std::map<std::string, Instruction>;
  const std::scoped_lock held(lock);
  const Instruction& instruction = by_text.try_emplace(site.text, site.text).first->second;
  known.store(&instruction, std::memory_order_release);
  return instruction;
}

} // namespace

cuport_abi::Word cuport_reference_compute(cuport_abi::InstructionSite* site, cuport_abi::Word a,
                                          cuport_abi::Word b, cuport_abi::Word c,
                                          cuport_abi::Word d, cuport_abi::Thread* self) {
  const Instruction& instruction = decoded(*site);
  auto* thread = static_cast<cuport::reference::Thread*>(self);
  return instruction.meaning(instruction,
                             {a, b, c, d, thread != nullptr ? &thread->carry : nullptr});
}

void cuport_reference_offer(const cuport_abi::Word* sources, cuport_abi::Thread* self) {
  static_cast<cuport::reference::Thread*>(self)->offered = sources;
}

void cuport_reference_combine(cuport_abi::InstructionSite* site, cuport_abi::Word* results,
                              cuport_abi::Thread* self) {
  const auto* thread = static_cast<cuport::reference::Thread*>(self);
  const unsigned own = thread->rank % 32;
  std::array<const cuport_abi::Word*, 32> lanes{};
  for (unsigned lane = 0; lane < 32; ++lane)
    if ((thread->warp->living & thread->mask) >> lane & 1)
      lanes[lane] = (thread - own + lane)->offered;
  lanes[own] = thread->offered;
  cuport::reference::ptx::combine(decoded(*site), lanes, own, results);
}

void cuport_reference_named_barrier(unsigned name, unsigned expected, unsigned waits,
                                    cuport_abi::Thread* self) {
  auto& thread = *static_cast<cuport::reference::Thread*>(self);
  thread.owner->named_barrier(thread, name % 16, expected, waits != 0);
}
