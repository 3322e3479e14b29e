// The writer's account of the chunks that the reader holds.
//
// The reader keeps the launch at hand, each allocation as it was last seen, and some spare chunks.
// So a buffer that does not change is sent once however long the run, while what the reader holds
// stays near twice the program's memory.
#pragma once

#include "verify/recording/recording.h"

#include <list>
#include <map>

namespace cuport::recording {

class SentChunks {
public:
  explicit SentChunks(std::uint64_t spare_limit) : spare_limit_(spare_limit) {}

  struct Changes {
    std::vector<std::uint64_t> forget; // First, so that the reader's memory does not peak.
    std::vector<const Chunk*> send;    // In the order of their numbers.
  };
  Changes prepare(const Launch& launch);

  // Of a chunk in the launch that was last prepared.
  std::uint64_t number_of(const Chunk& chunk) const { return entries_.at(chunk.hash()).number; }

private:
  struct Entry {
    std::uint64_t number = 0, cost = 0, holders = 0;
    std::list<Hash>::iterator spare; // While there are no holders.
  };
  struct Seen {
    std::uint64_t size = 0;
    std::vector<Hash> chunks;
    std::list<std::uint64_t>::iterator age;
  };
  using SeenMap = std::map<std::uint64_t, Seen>; // By address.

  void hold(const Contents& contents, std::vector<Hash>& holder, Changes& changes);
  void release(const std::vector<Hash>& holder);
  void remember(const Region& region, Changes& changes);
  SeenMap::iterator drop(SeenMap::iterator seen);

  std::map<Hash, Entry> entries_;
  std::uint64_t next_number_ = 0;
  std::vector<Hash> launch_;
  SeenMap seen_;
  std::list<std::uint64_t> ages_; // Addresses, the longest unseen first.
  std::uint64_t seen_cost_ = 0, seen_limit_ = 0;
  std::list<Hash> spares_; // The oldest first.
  std::uint64_t spare_cost_ = 0, spare_limit_;
};

} // namespace cuport::recording
