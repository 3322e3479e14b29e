// Warp operations through local memory. Every thread of the block must make each call.

//@ source_of_shuffle
uint source_of_shuffle(uint lane, uint width) {
  return (lane_in_warp() & -width) | (lane & (width - 1));
}

//@ source_of_shuffle_up
uint source_of_shuffle_up(uint delta, uint width) {
  const uint lane = lane_in_warp();
  return (lane & (width - 1)) >= delta % 32 ? lane - delta % 32 : lane;
}

//@ source_of_shuffle_down
uint source_of_shuffle_down(uint delta, uint width) {
  const uint lane = lane_in_warp();
  return (lane & (width - 1)) + delta % 32 < width ? lane + delta % 32 : lane;
}

//@ source_of_shuffle_xor
// A lane may read from an earlier segment of the warp, but not from a later one.
uint source_of_shuffle_xor(uint flip, uint width) {
  const uint lane = lane_in_warp();
  const uint source = lane ^ (flip % 32);
  return source <= (lane | (width - 1)) ? source : lane;
}

//@ lanes_read
uint lanes_read(__local uint* exchange, uint value, uint lane) {
  exchange[thread_in_block()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint source = warp_in_block() * 32 + lane % 32;
  const uint result = source < threads_in_block() ? exchange[source] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

//@ lanes_holding
// The lanes of this warp that offer `wanted`.
uint lanes_holding(__local uint* exchange, uint offered, uint wanted) {
  exchange[thread_in_block()] = offered;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint first = warp_in_block() * 32;
  uint lanes = 0;
  for (uint i = first; i < min(first + 32, threads_in_block()); ++i)
    lanes |= (uint)(exchange[i] == wanted) << (i - first);
  barrier(CLK_LOCAL_MEM_FENCE);
  return lanes;
}

//@ lanes_ballot
uint lanes_ballot(__local uint* exchange, bool vote) { return lanes_holding(exchange, vote, 1); }

//@ lanes_match
uint lanes_match(__local uint* exchange, bool active, uint value) {
  const uint present = lanes_ballot(exchange, active);
  return present & lanes_holding(exchange, value, value);
}

//@ count_in_block
int count_in_block(__local uint* exchange, bool vote) {
  exchange[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (vote) atomic_inc(exchange);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int count = exchange[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return count;
}

//@ lanes_any
// Over the whole block, whose threads must go round each loop together.
bool lanes_any(volatile __local uint* exchange, bool vote) {
  exchange[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (vote) exchange[0] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool any_voted = exchange[0] != 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return any_voted;
}
