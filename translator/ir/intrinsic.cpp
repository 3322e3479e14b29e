#include "translator/ir/intrinsic.h"

#include "translator/ir/table.h"

namespace cuport::ir {
namespace {

using enum IntrinsicTraits::Flag;
constexpr unsigned kMasked = kSync | kWarp | kLaneMask;

constexpr auto kIntrinsics = indexed_table<IntrinsicTraits>({
    {Intrinsic::ThreadIndex, "thread_index", 0, kHasAxis},
    {Intrinsic::BlockIndex, "block_index", 0, kHasAxis},
    {Intrinsic::BlockSize, "block_size", 0, kHasAxis},
    {Intrinsic::GridSize, "grid_size", 0, kHasAxis},
    {Intrinsic::Lane, "lane", 0, 0},
    {Intrinsic::Exit, "exit", 0, 0},
    {Intrinsic::Barrier, "barrier", 0, kSync | kBarrier},
    {Intrinsic::BarrierCount, "barrier_count", 1, kSync | kBarrier},
    {Intrinsic::Yield, "yield", 0, kSync},
    {Intrinsic::AnyInBlock, "any_in_block", 1, kSync},
    {Intrinsic::AnyInWarp, "any_in_warp", 1, kSync},
    {Intrinsic::Converge, "converge", 0, kSync | kWarp},
    {Intrinsic::ActiveMask, "active_mask", 0, kSync | kWarp},
    {Intrinsic::SyncWarp, "sync_warp", 1, kMasked},
    {Intrinsic::Ballot, "ballot", 2, kMasked},
    {Intrinsic::MatchAny, "match_any", 2, kMasked},
    {Intrinsic::Shuffle, "shuffle", 4, kMasked | kShuffle},
    {Intrinsic::ShuffleUp, "shuffle_up", 4, kMasked | kShuffle},
    {Intrinsic::ShuffleDown, "shuffle_down", 4, kMasked | kShuffle},
    {Intrinsic::ShuffleXor, "shuffle_xor", 4, kMasked | kShuffle},
});

} // namespace

const IntrinsicTraits& traits_of(Intrinsic intrinsic) { return row_of(kIntrinsics, intrinsic); }

std::optional<Intrinsic> intrinsic_named(std::string_view name) {
  return enumerator_named(kIntrinsics, name);
}

} // namespace cuport::ir
