// Copies that a group makes together, and waiting for them.
#pragma once

#include <cooperative_groups.h>
#include <cuport/group_copy.h>

namespace cooperative_groups {

template <class Group, class T, class Size>
__device__ void memcpy_async(const Group& group, T* to, const T* from, const Size& bytes) {
  return __cuport::copy_share(to, from, bytes, group.thread_rank(), group.size());
}

// Copies as many elements as both sides have.
template <class Group, class T, class ToCount, class FromCount>
__device__ void memcpy_async(const Group& group, T* to, const ToCount& to_count, const T* from,
                             const FromCount& from_count) {
  const size_t count = min((size_t)to_count, (size_t)from_count);
  __cuport::copy_share(to, from, count * sizeof(T), group.thread_rank(), group.size());
}

template <class Group> __device__ void wait(const Group& group) { return group.sync(); }
template <unsigned kStillPending, class Group> __device__ void wait_prior(const Group& group) {
  return group.sync();
}

} // namespace cooperative_groups
