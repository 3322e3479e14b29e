#include "runtime_shim/memory/standoff.h"

#include "runtime_shim/base/access_watch.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/memory/shadow.h"
#include "runtime_shim/queue/enqueue.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <optional>
#include <set>
#include <thread>

namespace cuport::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Bytes = std::vector<std::byte>;

constexpr auto kPatience = 10s;    // Before the host is watched, or told of a wait.
constexpr auto kLongestWait = 60s; // Before a host that is kept waiting is stopped.
constexpr auto kWatchTime = 200ms; // Of one look at the host's reads.
constexpr unsigned kReadsOfAWait = 3;
constexpr std::size_t kWordBytes = 8;

struct Waiter {
  ClEvent end;
  std::vector<std::shared_ptr<Snapshot>> snapshots; // Later handovers replace the allocations' own.
  std::optional<Clock::time_point> first_since;     // Among those of its stream.
  std::map<const std::byte*, unsigned> host_reads;  // Where the host has been seen, and how often.
};

struct HeldHandover {
  ClEvent ready, use;
};

struct Standoffs {
  std::map<const Queue*, std::deque<Waiter>> waiters; // No list is empty.
  std::vector<HeldHandover> held;
  std::set<std::string> notices;
  ClQueue beside; // For reads that must not wait for any stream.
};

std::string explained(const std::string& what, const std::string& remedy) {
  return what + ", and this device's driver cannot share memory with the host; " + remedy +
         " (on AMD, cudaMallocHost gives shared memory, and so does cudaMallocManaged with "
         "CUPORT_MEMORY=fine)";
}

std::string name_of(std::size_t bytes) {
  return "a managed, mapped or registered allocation of " + std::to_string(bytes) + " bytes";
}

[[noreturn]] void stop_for_host_write(const Snapshot& snapshot) {
  stop_program(
      explained("the host wrote to " + name_of(snapshot.size()) + " while a kernel could reach it",
                "synchronise before such a write"));
}

// Forgets those that have ended. Null if none has been first in its stream for too long.
Waiter* overdue_waiter(Device& device) {
  auto& waiters = device.state<Standoffs>().waiters;
  for (auto& [queue, list] : waiters)
    while (!list.empty() && has_ended(list.front().end)) list.pop_front();
  std::erase_if(waiters, [](const auto& entry) { return entry.second.empty(); });
  Waiter* overdue = nullptr;
  const Clock::time_point now = Clock::now();
  for (auto& [queue, list] : waiters) {
    std::optional<Clock::time_point>& since = list.front().first_since;
    if (!since) since = now;
    if (now - *since >= kPatience) overdue = &list.front();
  }
  return overdue;
}

// Nothing tells a kernel that waits in vain from one that is slow, so it is given long.
void tell_of_wait(Device& device, const std::string& what) {
  const Waiter* const waiter = overdue_waiter(device);
  if (waiter && waiter->first_since && Clock::now() - *waiter->first_since >= kLongestWait)
    stop_program(explained(what + " for a minute", "give that kernel an allocation of its own"));
  const std::string notice =
      explained(what + " for 10 seconds", "the program will be stopped if that lasts for a minute");
  if (device.state<Standoffs>().notices.insert(notice).second) report(notice);
}

void tell_of_held_results(const Allocation& allocation) {
  tell_of_wait(allocation.device,
               "the host needs results in " + name_of(allocation.size) + " that a kernel has kept");
}

void pause(Clock::duration time, Unlocked::For purpose) {
  const Unlocked unlocked(purpose);
  std::this_thread::sleep_for(time);
}

// What the device's copy holds while kernels run. Some drivers keep the read until those have
// ended.
void peek(const Allocation& allocation, std::size_t offset, Bytes& bytes) {
  ClQueue& beside = allocation.device.state<Standoffs>().beside;
  if (!beside) beside = allocation.device.make_queue();
  const Storage& mirror = allocation.storage;
  ClEvent read;
  check(
      enqueue_read(beside.get(), mirror.buffer, mirror.offset + offset, bytes.size(), bytes.data()),
      "read shared memory");
  check(enqueue_marker(beside.get(), read.receive()), "read shared memory");
  clFlush(beside.get());
  for (const auto deadline = Clock::now() + kPatience; !has_ended(read);) {
    if (Clock::now() > deadline) tell_of_held_results(allocation);
    pause(1ms, Unlocked::For::Build); // No memory moves meanwhile.
  }
}

// Some bytes among which a thread of the program has read in a short while, or none. A registered
// range shares its first and last pages with other data, maybe a stack, so those are not protected.
std::vector<std::span<std::byte>> watch_host(const Allocation& allocation) {
  const std::span<std::byte> whole(allocation.start, allocation.size);
  const auto number = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
  const std::size_t page = getpagesize();
  const bool shares_ends = allocation.kind == MemoryKind::Registered;
  const std::size_t head = shares_ends ? std::min(-number(whole.data()) % page, whole.size()) : 0;
  const std::size_t tail = shares_ends ? (whole.size() - head) % page : 0;
  const std::span<std::byte> middle = whole.subspan(head, whole.size() - head - tail);

  const Unlocked unlocked(Unlocked::For::Build); // No memory moves meanwhile.
  std::vector<std::span<std::byte>> read;
  for (const std::span<std::byte> end : {whole.first(head), whole.last(tail)})
    if (!end.empty() && may_use_page(end.data(), kWatchTime)) read.push_back(end);
  if (middle.empty()) return read;
  const std::size_t at = number(first_access(middle, kWatchTime)) - number(middle.data());
  if (at < middle.size())
    read.push_back(middle.subspan(at, std::min(kWordBytes, middle.size() - at)));
  return read;
}

// Whether the device's copy may hold results that the host's lacks.
bool is_ahead_of_host(const Allocation& allocation) {
  const Ownership& ownership = allocation.ownership;
  if (allocation.sharing == Sharing::Mapped && allocation.device.capabilities().unified_memory)
    return false;
  if (ownership.device_owns) return ownership.device_wrote;
  return ownership.handover && !has_ended(ownership.handover);
}

// Marks the words in which the two differ. False if all of those were marked already.
bool has_new_changes(const Bytes& before, const Bytes& after, std::vector<bool>& changed) {
  bool found = false;
  for (std::size_t at = 0; at < before.size(); at += kWordBytes)
    if (!changed[at / kWordBytes] &&
        std::memcmp(&before[at], &after[at], std::min(kWordBytes, before.size() - at)) != 0)
      changed[at / kWordBytes] = found = true;
  return found;
}

// A read could catch a kernel's flag without the data that came before it. So it counts only if no
// word has changed since the last read but those that keep changing, as a counter of rounds does.
bool fetch_when_steady(Allocation& allocation, const ClEvent& use) {
  Bytes before, after(allocation.size);
  std::vector<bool> changed(allocation.size / kWordBytes + 1);
  for (; !has_ended(use); before = after) {
    peek(allocation, 0, after);
    if (!before.empty() && !has_new_changes(before, after, changed)) {
      merge_or_stop(*allocation.ownership.snapshot, after.data(), {0, after.size()});
      if (allocation.shadow) allocation.shadow->distrust_all();
      return true;
    }
    pause(10ms, Unlocked::For::Build);
  }
  return false;
}

bool can_fetch_early(const Allocation& allocation) {
  const Ownership& ownership = allocation.ownership;
  return allocation.sharing == Sharing::Mirrored && ownership.device_owns &&
         (!ownership.handover || has_ended(ownership.handover));
}

// A thread that keeps reading what the device has changed is waiting for it, so it gets it.
void serve_waiting_host(Allocation& allocation) {
  for (const std::span<std::byte> read : watch_host(allocation)) {
    Waiter* const waiter = overdue_waiter(allocation.device);
    if (!waiter || ++waiter->host_reads[read.data()] < kReadsOfAWait) continue;
    const ClEvent end = waiter->end;
    Bytes devices(read.size());
    peek(allocation, read.data() - allocation.start, devices);
    if (std::ranges::equal(devices, read) || has_ended(end)) continue;
    if (can_fetch_early(allocation))
      fetch_when_steady(allocation, end);
    else
      tell_of_held_results(allocation);
  }
}

} // namespace

void note_waiter(const Queue& queue, ClEvent end, const std::vector<AllocationPointer>& reached) {
  Waiter waiter{std::move(end)};
  for (const AllocationPointer& allocation : reached)
    if (allocation->ownership.snapshot) waiter.snapshots.push_back(allocation->ownership.snapshot);
  queue.device().state<Standoffs>().waiters[&queue].push_back(std::move(waiter));
}

bool has_waiter(Device& device) { return !device.state<Standoffs>().waiters.empty(); }

void note_held_handover(Queue& queue, ClEvent use) {
  if (!has_waiter(queue.device())) return;
  queue.device().state<Standoffs>().held.push_back({queue.mark(), std::move(use)});
}

void resolve_standoffs(Device& device) {
  Standoffs& standoffs = device.state<Standoffs>();
  std::erase_if(standoffs.held, [](const HeldHandover& each) { return has_ended(each.use); });
  const bool is_overdue = overdue_waiter(device) != nullptr;
  for (const auto& [queue, list] : standoffs.waiters)
    for (const std::shared_ptr<Snapshot>& snapshot : list.front().snapshots)
      if (snapshot->host_has_written() && !has_ended(list.front().end))
        stop_for_host_write(*snapshot);
  if (!is_overdue) return;
  for (const auto& [ready, use] : standoffs.held)
    if (has_ended(ready) && !has_ended(use))
      tell_of_wait(device, "a host function needs memory that a kernel in another stream has kept");
  for (const AllocationPointer& allocation : migrating_allocations(device))
    if (is_ahead_of_host(*allocation)) serve_waiting_host(*allocation);
}

bool fetch_past_waiter(Allocation& allocation, const ClEvent& use) {
  const Ownership& ownership = allocation.ownership;
  const auto uses = [&](const Ownership::Use& each) { return each.last.get() == use.get(); };
  const auto is_pending = [&] {
    return !has_ended(use) && std::ranges::any_of(ownership.uses, uses);
  };
  for (; is_pending(); pause(100us, Unlocked::For::Wait)) {
    if (!overdue_waiter(allocation.device)) continue;
    if (!is_ahead_of_host(allocation)) return true;
    if (can_fetch_early(allocation)) return fetch_when_steady(allocation, use);
    tell_of_held_results(allocation);
  }
  return false;
}

void stop_if_host_wrote(const Snapshot& snapshot) {
  if (snapshot.host_has_written()) stop_for_host_write(snapshot);
}

void merge_or_stop(Snapshot& snapshot, const std::byte* devices, ByteRange range) {
  if (!snapshot.merge(devices, range)) stop_for_host_write(snapshot);
}

} // namespace cuport::runtime
