// The entry points by which a kernel's threads reach their block. See library/abi.h.
#include "reference/run/block.h"

#include <cuport/log_format.h>

namespace {

cuport::reference::Thread& whole(cuport_abi::Thread* thread) {
  return *static_cast<cuport::reference::Thread*>(thread);
}

} // namespace

unsigned cuport_reference_barrier(const char* place, bool vote, cuport_abi::Thread* self) {
  auto& thread = whole(self);
  thread.place = place ? place : "in a recursive function";
  return thread.owner->barrier(thread, vote);
}

unsigned cuport_reference_exchange(const char* place, cuport_abi::Exchange kind, unsigned mask,
                                   unsigned value, unsigned from_lane, cuport_abi::Thread* self) {
  auto& thread = whole(self);
  thread.place = place ? place : "in a recursive function";
  thread.kind = kind;
  // CUDA leaves a vote open whose mask lacks the voter. A GPU lets the warp vote, then applies it.
  const bool is_filter = kind == cuport_abi::Exchange::Ballot && (mask & thread.lane_bit) == 0;
  thread.mask = is_filter ? ~0U : mask;
  thread.value = value;
  thread.from_lane = from_lane;
  return thread.owner->exchange(thread) & (is_filter ? mask : ~0U);
}

unsigned cuport_reference_converge(unsigned position, cuport_abi::Thread* self) {
  return whole(self).owner->converge(whole(self), position);
}

void cuport_reference_access(const cuport_abi::Site* site, const void* address,
                             cuport_abi::Word size, cuport_abi::Thread* self) {
  whole(self).owner->access(whole(self), *site, address, size);
}

void cuport_reference_poll(cuport_abi::Word seen, cuport_abi::Thread* self) {
  whole(self).owner->poll(whole(self), seen);
}

void cuport_reference_yield(cuport_abi::Thread* self) { whole(self).owner->yield(whole(self)); }
void cuport_reference_progress(cuport_abi::Thread* self) { whole(self).owner->note_progress(); }
void cuport_reference_pause(cuport_abi::Thread* self) { whole(self).owner->pause(whole(self)); }
void cuport_reference_exit(cuport_abi::Thread* self) { whole(self).owner->exit(whole(self)); }

void cuport_reference_trap(cuport_abi::Thread* self) {
  reinterpret_cast<CuportLogHeader*>(self->block->log)->failure = kCuportTrapped;
  cuport_reference_exit(self);
}

cuport_abi::Word cuport_reference_clock(cuport_abi::Thread* self) {
  return whole(self).owner->clock(whole(self));
}

cuport_abi::Space cuport_reference_space(const void* address, cuport_abi::Thread* self) {
  return whole(self).owner->space_of(whole(self), static_cast<const std::byte*>(address));
}
