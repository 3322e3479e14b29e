#include "bench/workloads/host.h"

#include "bench/machine/host.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace cuport::bench {
namespace {

// OpenMP's threads spin after a loop, and Clang's library for it is not on every machine.
class ThreadPool {
public:
  ThreadPool() : size_(static_cast<std::size_t>(usable_processors())) {
    for (std::size_t member = 1; member < size_; ++member)
      std::thread([this, member] { serve(member); }).detach();
  }

  void run(std::size_t count, const RangeWork& work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    count_ = count;
    busy_ = size_ - 1;
    ++round_;
    lock.unlock();
    started_.notify_all();
    do_part(0);
    lock.lock();
    finished_.wait(lock, [&] { return busy_ == 0; });
  }

private:
  void do_part(std::size_t member) const {
    const std::size_t first = count_ * member / size_, end = count_ * (member + 1) / size_;
    if (first < end) (*work_)(first, end);
  }

  [[noreturn]] void serve(std::size_t member) {
    std::unique_lock lock(mutex_);
    for (std::uint64_t done = 0;; ++done) {
      started_.wait(lock, [&] { return round_ > done; });
      lock.unlock();
      do_part(member);
      lock.lock();
      if (--busy_ == 0) finished_.notify_one();
    }
  }

  const std::size_t size_;
  std::mutex mutex_;
  std::condition_variable started_, finished_;
  const RangeWork* work_ = nullptr;
  std::size_t count_ = 0, busy_ = 0;
  std::uint64_t round_ = 0;
};

} // namespace

void parallel_for(std::size_t count, const RangeWork& work) {
  static ThreadPool& team = *new ThreadPool; // Its threads last as long as the process.
  team.run(count, work);
}

std::string
first_problem_in_ranges(std::size_t count,
                        const std::function<std::string(std::size_t, std::size_t)>& finder) {
  std::mutex mutex;
  std::string earliest;
  std::size_t earliest_start = count;
  parallel_for(count, [&](std::size_t first, std::size_t end) {
    std::string problem = finder(first, end);
    const std::lock_guard lock(mutex);
    if (problem.empty() || first > earliest_start) return;
    earliest = std::move(problem);
    earliest_start = first;
  });
  return earliest;
}

bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

} // namespace cuport::bench
