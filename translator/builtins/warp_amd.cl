// Warp operations on AMD's devices. A wavefront of 64 lanes holds two warps.

//@ WAVE_IS_WARP
// The code for 64 lanes is right for 32 too. The built-in function for the size would be folded
// too late, and leave branches behind.
#if __AMDGCN_WAVEFRONT_SIZE__ == 32
#define WAVE_IS_WARP true
#else
#define WAVE_IS_WARP false
#endif

//@ wave_lane
// Counts through the whole wavefront.
uint wave_lane(void) {
  const uint low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return WAVE_IS_WARP ? low : __builtin_amdgcn_mbcnt_hi(~0u, low);
}

//@ wave_first_lane
// Where this warp starts in its wavefront: 0 or 32.
uint wave_first_lane(void) { return WAVE_IS_WARP ? 0 : wave_lane() & 32; }

//@ wave_fetch
// From a lane of the wavefront. One that is not active gives 0.
uint wave_fetch(uint value, uint lane) { return __builtin_amdgcn_ds_bpermute(lane * 4, value); }

//@ wave_read
// From a lane of this warp.
uint wave_read(uint value, uint lane) { return wave_fetch(value, wave_first_lane() + lane % 32); }

//@ wave_shuffle
uint wave_shuffle(uint value, uint lane, uint width) {
  const uint last = (width - 1) % 32;
  return last == 31 ? wave_read(value, lane)
                    : wave_fetch(value, (wave_lane() & ~last) | (lane & last));
}

//@ wave_shuffle_up
uint wave_shuffle_up(uint value, uint delta, uint width) {
  const uint lane = wave_lane(), last = (width - 1) % 32;
  return wave_fetch(value, lane - ((lane & last) >= delta % 32 ? delta % 32 : 0));
}

//@ wave_shuffle_down
uint wave_shuffle_down(uint value, uint delta, uint width) {
  const uint lane = wave_lane(), last = (width - 1) % 32;
  return wave_fetch(value, lane + ((lane & last) + delta % 32 <= last ? delta % 32 : 0));
}

//@ wave_swap
// From the lane whose number differs in the one bit `flip`. These patterns need no address, and
// most are DPP moves, which do not wait for the unit of local memory.
#define WAVE_MOVE(value, pattern) __builtin_amdgcn_update_dpp(0, (int)value, pattern, 15, 15, true)
__attribute__((always_inline)) uint wave_swap(uint value, uint flip) {
  if (flip == 1) value = WAVE_MOVE(value, 0xB1);  // quad_perm:[1,0,3,2]
  if (flip == 2) value = WAVE_MOVE(value, 0x4E);  // quad_perm:[2,3,0,1]
  if (flip == 8) value = WAVE_MOVE(value, 0x128); // row_ror:8
#if __has_builtin(__builtin_amdgcn_permlanex16)
  if (flip == 4) value = WAVE_MOVE(value, 0x164); // row_xmask:4
#else
  if (flip == 4) return __builtin_amdgcn_ds_swizzle(value, 4 << 10 | 31);
#endif
  if (flip == 16) return __builtin_amdgcn_ds_swizzle(value, 16 << 10 | 31);
  // Otherwise the compiler may fold the move into a subtraction or a shift, which then takes the
  // wrong operand from the other lane.
  __asm__("" : "+v"(value));
  return value;
}

//@ wave_shuffle_xor
// A lane may read from an earlier segment of the warp, but not from a later one.
__attribute__((always_inline)) uint wave_shuffle_xor(uint value, uint flip, uint width) {
  const uint lane = wave_lane(), last = (width - 1) % 32, source = lane ^ flip % 32;
  const bool stays_in_segment = flip % 32 <= last;
  const bool is_swap = stays_in_segment & (flip - 1 < 16) & ((flip & (flip - 1)) == 0);
  if (__builtin_constant_p(flip) && __builtin_constant_p(is_swap) && is_swap)
    return wave_swap(value, flip);
  return wave_fetch(value, last == 31 || source <= (lane | last) ? source : lane);
}

//@ wave_votes
// Of the whole wavefront.
ulong wave_votes(bool vote) {
  enum { not_equal = 33 };
  return __builtin_amdgcn_uicmp(vote, 0, not_equal);
}

//@ wave_ballot
uint wave_ballot(bool vote) { return wave_votes(vote) >> wave_first_lane(); }

//@ wave_any
bool wave_any(bool vote) { return wave_ballot(vote) != 0; }

//@ wave_match
// One round for each value that the wavefront holds. All lanes go through all rounds.
uint wave_match(bool active, uint value) {
  const ulong present = wave_votes(active);
  ulong own = 0;
  for (ulong left = present; left != 0;) {
    const bool matches = value == (uint)__builtin_amdgcn_readlane(value, __builtin_ctzl(left));
    const ulong equal = wave_votes(matches);
    own = matches ? equal : own;
    left &= ~equal;
  }
  return (own & present) >> wave_first_lane();
}

//@ wave_sync
void wave_sync(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

//@ wave_uniform_${T}
//| T
//| bool
//| int
//| uint
// Shows the compiler that the whole wavefront has this value.
${T} wave_uniform_${T}(${T} value) { return __builtin_amdgcn_readfirstlane(value); }

//@ wave_uniform_${T}
//| T
//| long
//| ulong
${T} wave_uniform_${T}(${T} value) {
  return upsample(wave_uniform_uint(value >> 32), wave_uniform_uint(value));
}
