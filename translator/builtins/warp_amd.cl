// Warp operations on AMD's devices. A wavefront of 64 lanes holds two warps.

//@ wave_first_lane
// Where this warp starts in its wavefront: 0 or 32.
uint wave_first_lane(void) {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) & 32;
}

//@ wave_read
uint wave_read(uint value, uint lane) {
  return __builtin_amdgcn_ds_bpermute((wave_first_lane() + lane % 32) * 4, value);
}

//@ wave_ballot
uint wave_ballot(bool vote) {
  enum { not_equal = 33 };
  return __builtin_amdgcn_uicmp(vote, 0, not_equal) >> wave_first_lane();
}

//@ wave_any
bool wave_any(bool vote) { return wave_ballot(vote) != 0; }

//@ wave_match
uint wave_match(bool active, uint value) {
  uint equal = 0;
  for (uint lane = 0; lane < 32; ++lane) equal |= (uint)(wave_read(value, lane) == value) << lane;
  return equal & wave_ballot(active);
}

//@ wave_sync
void wave_sync(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
