// Copies that a group makes together, and waiting for them. A copy has finished when the call
// returns, which is one of the timings that CUDA allows.
#pragma once

#include <cooperative_groups.h>

namespace __cuport {

template <size_t kAlignment> struct PieceOf : Exactly<uint4> {};
template <> struct PieceOf<1> : Exactly<unsigned char> {};
template <> struct PieceOf<2> : Exactly<unsigned short> {};
template <> struct PieceOf<4> : Exactly<unsigned> {};
template <> struct PieceOf<8> : Exactly<uint2> {};

template <class T> struct AlignmentOf : std::integral_constant<size_t, alignof(T)> {};
template <> struct AlignmentOf<void> : std::integral_constant<size_t, 1> {};

template <class Piece>
__device__ void copy_pieces(Piece* to, const Piece* from, size_t count, unsigned rank,
                            unsigned threads) {
  for (size_t i = rank; i < count; i += threads) to[i] = from[i];
}

// Copies this thread's share of the bytes. This size is a cuda::aligned_size_t, which promises the
// alignment of itself and of both addresses.
template <class To, class From, template <size_t> class AlignedSize, size_t kAlignment>
__device__ void copy_share(To* to, const From* from, AlignedSize<kAlignment> bytes, unsigned rank,
                           unsigned threads) {
  using Piece = typename PieceOf<kAlignment>::type;
  return copy_pieces((Piece*)to, (const Piece*)from, bytes.value / sizeof(Piece), rank, threads);
}

template <class To, class From>
__device__ void copy_share(To* to, const From* from, size_t bytes, unsigned rank,
                           unsigned threads) {
  constexpr size_t kTo = AlignmentOf<To>::value, kFrom = AlignmentOf<From>::value;
  using Piece = typename PieceOf<(kTo < kFrom ? kTo : kFrom)>::type;
  copy_pieces((Piece*)to, (const Piece*)from, bytes / sizeof(Piece), rank, threads);
  const size_t done = bytes - bytes % sizeof(Piece);
  copy_pieces((unsigned char*)to + done, (const unsigned char*)from + done, bytes - done, rank,
              threads);
}

} // namespace __cuport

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
