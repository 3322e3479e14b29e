// Cooperative groups: the grid, the block, its tiles, and the threads that run together.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#ifdef __CUDACC__
#include <cuport/groups/block.h>
#include <cuport/groups/coalesced.h>
#include <cuport/groups/tile.h>
#include <cuport/standard_headers.h>

namespace cooperative_groups {

template <class Group> __device__ void sync(const Group& group) { return group.sync(); }
template <class Group> __device__ void synchronize(const Group& group) { return group.sync(); }
template <class Group> __device__ typename Group::arrival_token barrier_arrive(const Group& group) {
  return group.barrier_arrive();
}
template <class Group>
__device__ void barrier_wait(const Group& group, typename Group::arrival_token&& token) {
  return group.barrier_wait(static_cast<typename Group::arrival_token&&>(token));
}
template <class Group> __device__ auto thread_rank(const Group& group) -> decltype(group.size()) {
  return group.thread_rank();
}
template <class Group> __device__ auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

// Calls the function in one thread of the group.
template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group& group, Function&& function,
                                     Arguments&&... arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type {
  typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

} // namespace cooperative_groups
#endif

#endif
