// What AMD's OpenCL runtime leaves out of a card's identity: its PCI domain, its UUID, the size of
// its L2 cache and its memory's speed. Linux's amdkfd driver lists them for each card, in the order
// in which the runtime finds the cards.
#pragma once

#include "runtime_shim/device/capabilities.h"

#include <span>

namespace cuport::runtime {

// `devices` are those of AMD's platform, in its order, with the bus that it gives. One that cannot
// be told from another card loses its address, since a guess could name the wrong one.
void identify_amd_cards(std::span<Capabilities> devices, const std::string& root = "/");

} // namespace cuport::runtime
