// Warp operations on Khronos sub-groups of 32 or 64 lanes, in a flat work-group. Every lane of the
// sub-group must make each call.

//@ lane_group_read
uint lane_group_read(uint value, uint lane) {
  const uint own = get_sub_group_local_id();
  const bool exists = warp_in_block() * 32 + lane % 32 < threads_in_block();
  const uint result = sub_group_shuffle(value, exists ? (own & 32) + lane % 32 : own);
  return exists ? result : 0;
}

//@ lane_group_ballot
uint lane_group_ballot(bool vote) {
  const uint4 votes = sub_group_ballot(vote);
  return get_sub_group_local_id() < 32 ? votes.x : votes.y;
}

//@ lane_group_any
bool lane_group_any(bool vote) { return sub_group_any(vote); }

//@ lane_group_match
uint lane_group_match(bool active, uint value) {
  uint equal = 0;
  for (uint lane = 0; lane < 32; ++lane)
    equal |= (uint)(lane_group_read(value, lane) == value) << lane;
  return equal & lane_group_ballot(active);
}

//@ lane_group_sync
void lane_group_sync(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
