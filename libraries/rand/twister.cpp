// How the streams of MTGP32 start.
#include "libraries/rand/generator.h"

namespace cuport::random {
namespace {

// The two tables are linear in the four bits of their index, so four entries give each of them.
struct TwisterParameters {
  unsigned char middle, left_shift, right_shift;
  unsigned recursion[4], tempering[4];
};

constexpr TwisterParameters kTwisterParameters[TwisterStreams::kMostStreams] = {
#include "libraries/rand/twister_parameters.inc"
};

TwisterStreams::State seeded(const TwisterParameters& set, unsigned seed) {
  TwisterStreams::State state = {set.middle, set.left_shift, set.right_shift};
  for (unsigned index = 0; index < 16; ++index)
    for (unsigned bit = 0; bit < 4; ++bit) {
      if ((index >> bit & 1) == 0) continue;
      state.tables[index] ^= set.recursion[bit];
      state.tables[16 + index] ^= set.tempering[bit];
    }
  const unsigned hidden = set.recursion[2] ^ set.recursion[3] << 16;
  const unsigned folded = hidden + (hidden >> 16);
  const unsigned filler = ((folded + (folded >> 8)) & 0xFF) * 0x01010101;
  state.words[0] = seed;
  for (unsigned i = 1; i < TwisterStreams::kStateWords; ++i) {
    const unsigned last = state.words[i - 1];
    state.words[i] = (i == 1 ? hidden : filler) ^ (1812433253 * (last ^ last >> 30) + i);
  }
  return state;
}

} // namespace

std::vector<TwisterStreams::State> twister_states(Count seed) {
  auto next_seed = static_cast<unsigned>(seed ^ seed >> 32);
  std::vector<TwisterStreams::State> states;
  for (const TwisterParameters& set : kTwisterParameters)
    states.push_back(seeded(set, ++next_seed));
  return states;
}

} // namespace cuport::random
