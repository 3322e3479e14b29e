#include "verify/cpu/isolation.h"

#include <cstring>

namespace cuport::reference {
namespace {

constexpr std::size_t kMostCandidates = 1 << 21, kMostIsolatedCells = 1 << 23;

} // namespace

Isolation::Isolation(std::uint64_t most_accesses, std::function<bool(std::uintptr_t)> may_store)
    : most_accesses_(most_accesses), may_store_(std::move(may_store)) {
  ends_launch = true;
}

std::uint32_t Isolation::begin_block(std::uint32_t block_size) {
  note_last_store();
  const std::size_t first = barriers_.size();
  barriers_.resize(first + block_size / 32);
  return 32 * first;
}

bool Isolation::is_rivals(const Cell& cell, const Access& access) const {
  if (cell.time == 0 || cell.thread == access.by.thread) return false;
  return access.by.is_in_block(cell.thread) ? cell.time > barriers_[access.by.first_in_block / 32]
                                            : !access.is_shared;
}

void Isolation::see(const Access& access) {
  note_last_store();
  const bool stores = access.has(cuport_abi::kStores);
  has_stopped |= ++now_ > most_accesses_ ||
                 shadow_.cell_count() + access.size > kMostIsolatedCells ||
                 (stores && !access.is_shared &&
                  !(may_store_(access.address) && may_store_(access.address + access.size - 1)));
  // A sum or a maximum whose old value goes unread has no winner.
  const bool combines = access.has(cuport_abi::kCombines);
  if (has_stopped || (combines && !access.has(cuport_abi::kLoads))) return;
  if (!stores && (access.is_shared || !shadow_.has_page_of(access.address))) return;

  // What a rival has left is noted whole, before any piece of it is put back.
  bool is_first_contest = false, is_contested = false;
  shadow_.each(access.address, access.size, [&](Cell& cell, std::uintptr_t, unsigned) {
    if (is_rivals(cell, access) && !cell.is_contested && !cell.is_put_back) is_first_contest = true;
  });
  if (is_first_contest && !combines) note(access.address, access.size, access.is_shared, false);
  shadow_.each(access.address, access.size, [&](Cell& cell, std::uintptr_t address, unsigned size) {
    const bool has_rival = is_rivals(cell, access);
    if (has_rival && access.has(cuport_abi::kLoads) && !access.is_shared) {
      std::memcpy(reinterpret_cast<void*>(address),
                  reinterpret_cast<const std::byte*>(&cell.first_word) + address % 8, size);
      cell.is_put_back = true;
    }
    if (!stores) return;
    if (cell.time == 0)
      std::memcpy(&cell.first_word, reinterpret_cast<const void*>(address / 8 * 8), 8);
    if (access.is_shared && !access.by.is_in_block(cell.thread)) cell.is_contested = false;
    cell = {cell.first_word, now_, access.by.thread, cell.is_contested || has_rival};
    is_contested |= cell.is_contested;
  });
  if (is_contested && !combines) last_store_.emplace(access);
}

void Isolation::note_last_store() {
  if (last_store_) note(last_store_->address, last_store_->size, last_store_->is_shared, true);
  last_store_.reset();
}

// In pieces that end at multiples of eight, so that no scalar is cut.
void Isolation::note(std::uintptr_t address, std::uint64_t size, bool is_shared, bool has_rival) {
  for (const std::uintptr_t end = address + size; address < end;) {
    recording::Candidate candidate{.address = is_shared ? 0 : address, .has_rival = has_rival};
    candidate.size = std::min(end - address, 8 - address % 8);
    std::memcpy(&candidate.bits, reinterpret_cast<const void*>(address), candidate.size);
    if (candidates_.empty() || candidates_.back() != candidate) candidates_.push_back(candidate);
    address += candidate.size;
  }
  if (candidates_.size() < 2 * kMostCandidates) return;
  drop_repeats();
  has_stopped |= candidates_.size() > kMostCandidates;
}

void Isolation::drop_repeats() {
  std::ranges::sort(candidates_);
  candidates_.erase(std::unique(candidates_.begin(), candidates_.end()), candidates_.end());
}

std::vector<recording::Candidate> Isolation::candidates() {
  note_last_store();
  drop_repeats();
  return std::move(candidates_);
}

} // namespace cuport::reference
