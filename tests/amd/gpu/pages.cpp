#include "tests/amd/gpu/pages.h"

#include <map>
#include <mutex>
#include <set>
#include <sys/mman.h>

namespace gfx {
namespace {

constexpr u64 kPage = 4096;

std::mutex pages_lock;
auto& mapped_sizes = *new std::multimap<u64, u64>;
auto& fine_grained_sizes = *new std::map<u64, u64>;
auto& video_starts = *new std::set<u64>;

// The bytes of video memory follow its addresses.
u64 video_shift(u64 size) { return (size + 2 * kPage - 1) & -kPage; }

} // namespace

void map_range(const void* memory, u64 size) {
  const std::lock_guard guard(pages_lock);
  mapped_sizes.emplace(reinterpret_cast<u64>(memory), size);
}

u64 unmap_range(const void* memory) {
  const std::lock_guard guard(pages_lock);
  const auto found = mapped_sizes.find(reinterpret_cast<u64>(memory));
  if (found == mapped_sizes.end()) return 0;
  if (mapped_sizes.count(found->first) == 1) fine_grained_sizes.erase(found->first);
  return mapped_sizes.extract(found).mapped();
}

void mark_fine_grained(const void* memory, u64 size) {
  const std::lock_guard guard(pages_lock);
  fine_grained_sizes[reinterpret_cast<u64>(memory)] = size;
}

bool is_fine_grained(u64 address) {
  const std::lock_guard guard(pages_lock);
  const auto after = fine_grained_sizes.upper_bound(address);
  return after != fine_grained_sizes.begin() &&
         address - std::prev(after)->first < std::prev(after)->second;
}

// A spare page keeps each allocation apart from the next.
void* allocate(u64 size) {
  void* const memory = mmap(nullptr, size + kPage, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  map_range(memory, size);
  return memory;
}

void* allocate_video(u64 size) {
  const u64 shift = video_shift(size);
  void* const memory =
      mmap(nullptr, 2 * shift, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  mprotect(static_cast<u8*>(memory) + shift, shift, PROT_READ | PROT_WRITE);
  map_range(memory, size);
  const std::lock_guard guard(pages_lock);
  video_starts.insert(reinterpret_cast<u64>(memory));
  return memory;
}

void release(void* memory) {
  const u64 size = unmap_range(memory);
  if (size == 0) return;
  const std::lock_guard guard(pages_lock);
  const bool is_video = video_starts.erase(reinterpret_cast<u64>(memory));
  munmap(memory, is_video ? 2 * video_shift(size) : size + kPage);
}

u8* card_bytes(const void* address) {
  const u64 number = reinterpret_cast<u64>(address);
  return reinterpret_cast<u8*>(number + mapped_pages(number, 1).shift);
}

Range mapped_pages(u64 address, u64 size) {
  const std::lock_guard guard(pages_lock);
  for (auto each = mapped_sizes.upper_bound(address | (kPage - 1)); each != mapped_sizes.begin();) {
    const auto [begin, length] = *--each;
    const Range pages{begin & -kPage, (begin + length + kPage - 1) & -kPage,
                      video_starts.contains(begin) ? video_shift(length) : 0};
    if (pages.holds(address, size)) return pages;
  }
  return {};
}

} // namespace gfx
