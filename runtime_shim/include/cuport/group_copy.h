// What every form of memcpy_async does. The copy is finished when the call returns, which is one of
// the timings that CUDA allows.
#pragma once

namespace cuda {

// A size that promises the alignment of itself and of both addresses.
template <size_t kAlignment> struct aligned_size_t {
  static constexpr size_t align = kAlignment;
  size_t value;
  __host__ __device__ explicit constexpr aligned_size_t(size_t size) : value(size) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

} // namespace cuda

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

// Copies this thread's share of the bytes.
template <class To, class From, size_t kAlignment>
__device__ void copy_share(To* to, const From* from, cuda::aligned_size_t<kAlignment> bytes,
                           unsigned rank, unsigned threads) {
  using Piece = typename PieceOf<kAlignment>::Type;
  return copy_pieces((Piece*)to, (const Piece*)from, bytes.value / sizeof(Piece), rank, threads);
}

template <class To, class From>
__device__ void copy_share(To* to, const From* from, size_t bytes, unsigned rank,
                           unsigned threads) {
  constexpr size_t kTo = AlignmentOf<To>::value, kFrom = AlignmentOf<From>::value;
  using Piece = typename PieceOf<(kTo < kFrom ? kTo : kFrom)>::Type;
  copy_pieces((Piece*)to, (const Piece*)from, bytes / sizeof(Piece), rank, threads);
  const size_t done = bytes - bytes % sizeof(Piece);
  copy_pieces((unsigned char*)to + done, (const unsigned char*)from + done, bytes - done, rank,
              threads);
}

} // namespace __cuport

namespace cuda {

// The last argument is a barrier or a pipeline, which has nothing left to wait for.
template <class To, class From, class Size, class Completion>
__device__ async_contract_fulfillment memcpy_async(To* to, const From* from, Size bytes,
                                                   Completion&) {
  __cuport::copy_share(to, from, bytes, 0, 1);
  return async_contract_fulfillment::none;
}

template <class Group, class To, class From, class Size, class Completion>
__device__ async_contract_fulfillment memcpy_async(const Group& group, To* to, const From* from,
                                                   Size bytes, Completion&) {
  __cuport::copy_share(to, from, bytes, group.thread_rank(), group.size());
  return async_contract_fulfillment::none;
}

} // namespace cuda
