// The scheduler of resumable kernels.

//@ SchedulerState RUNNING EXITED AT_BARRIER YIELDING AT_SYNC AT_BALLOT AT_MATCH AT_SHUFFLE
// What a thread waits for. From AT_SYNC on, it is for lanes of its own warp.
enum { RUNNING, EXITED, AT_BARRIER, YIELDING, AT_SYNC, AT_BALLOT, AT_MATCH, AT_SHUFFLE };

// Where the threads of a block tell each other that.
typedef struct {
  uint place[1024]; // The piece to go on with, times 8, plus what the thread waits for.
  uint mask[1024];  // 0 stands for whichever lanes are at the same place.
  uint value[1024];
  uint warp_moves[32]; // Some lanes have all their partners.
  uint warp_steps[32]; // Some lanes wait for nobody by name.
  uint any_alive, any_short_of_barrier, votes;
} SchedulerState;

//@ schedule_round partners_of lags_furthest result_among
// Intel's CPU runtime mixes up work-items' variables in some state machines that it has optimised.
#ifdef cl_intel_vec_len_hint
#pragma clang optimize off
#endif

// The lanes that have come to this lane's operation, and whether any that it names are to come.
uint partners_of(__local const SchedulerState* state, uint self, bool* complete) {
  const uint first = self & ~31u, mask = state->mask[self], place = state->place[self];
  uint partners = 0;
  *complete = mask != 0;
  for (uint i = first; i < min(first + 32, threads_in_block()); ++i) {
    const uint bit = 1u << (i - first), other = state->place[i];
    if (mask == 0 ? other == place : other % 8 == place % 8 && state->mask[i] == mask)
      partners |= bit;
    else if ((mask & bit) != 0 && other % 8 >= YIELDING)
      *complete = false;
  }
  return partners;
}

// When no masked operation is complete, the lanes that lag furthest behind go on, so that a warp
// comes together again as it does in hardware. Lanes that wait for others by name go last.
bool lags_furthest(__local const SchedulerState* state, uint self) {
  const uint first = self & ~31u;
  const bool names_lanes = state->mask[self] != 0;
  for (uint i = first; i < min(first + 32, threads_in_block()); ++i) {
    const uint other = state->place[i];
    if (other % 8 == YIELDING && names_lanes) return false;
    if (other % 8 < AT_SYNC) continue;
    if ((state->mask[i] != 0) == names_lanes ? other < state->place[self] : names_lanes)
      return false;
  }
  return true;
}

uint result_among(__local const SchedulerState* state, uint self, uint partners, uint source) {
  const uint first = self & ~31u, operation = state->place[self] % 8;
  if (operation == AT_SYNC) return partners;
  if (operation == AT_SHUFFLE)
    return partners >> source & 1 ? state->value[first + source % 32] : 0;
  uint lanes = 0;
  for (uint lane = 0; lane < 32; ++lane) {
    const uint value = partners >> lane & 1 ? state->value[first + lane] : 0;
    lanes |= (uint)(operation == AT_BALLOT ? value != 0 : value == state->value[self]) << lane;
  }
  return lanes & partners;
}

// One round. A thread that may go on becomes RUNNING, with its result in `value`. Returns whether
// any thread has yet to exit.
bool schedule_round(__local SchedulerState* state, uint* waiting, uint piece, uint mask,
                    uint* value, uint source) {
  const uint self = thread_in_block();
  state->place[self] = piece * 8 + *waiting;
  state->mask[self] = mask;
  state->value[self] = *value;
  state->warp_moves[self / 32] = state->warp_steps[self / 32] = 0;
  state->any_alive = state->any_short_of_barrier = state->votes = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  bool complete = false;
  const uint partners = *waiting >= AT_SYNC ? partners_of(state, self, &complete) : 0;
  if (complete) state->warp_moves[self / 32] = 1;
  if (*waiting >= AT_SYNC && mask == 0) state->warp_steps[self / 32] = 1;
  if (*waiting != EXITED) state->any_alive = 1;
  if (*waiting >= YIELDING) state->any_short_of_barrier = 1;
  if (*waiting == AT_BARRIER && *value != 0) atomic_inc(&state->votes);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Lanes that yield go last, or their own operations would keep the others waiting for ever.
  const bool warp_is_idle = !state->warp_moves[self / 32] && !state->warp_steps[self / 32];
  if ((*waiting == YIELDING && warp_is_idle) ||
      (*waiting == AT_BARRIER && !state->any_short_of_barrier)) {
    *value = state->votes;
    *waiting = RUNNING;
  } else if (complete || (*waiting >= AT_SYNC && !state->warp_moves[self / 32] &&
                          lags_furthest(state, self))) {
    *value = result_among(state, self, partners, source);
    *waiting = RUNNING;
  }
  const bool any_alive = state->any_alive;
  barrier(CLK_LOCAL_MEM_FENCE);
  return any_alive;
}
