// A small OpenCL device that forgives nothing, for kernels that Clang has compiled for this CPU.
// check.h gives the arguments; the compiled kernels lie beside their source, in KERNELS.cl.so.
//
// A real driver lets a barrier in divergent code pass, and is then right or wrong by luck. Here all
// work-items must reach each barrier through the same calls, and all lanes each sub-group
// operation.
#include "tests/translator/property/check.h"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <dlfcn.h>
#include <iostream>
#include <span>
#include <utility>
#include <vector>

namespace {

using namespace cuport::property;
// Kernels that call through a pointer take the last argument, a log for failures.
using Kernel = void (*)(const std::uint32_t*, std::uint32_t*, std::uint32_t, void*);

enum class State : std::uint8_t { Running, AtBarrier, AtSubGroup, Finished };

struct Item {
  boost::context::fiber fiber;
  State state = State::Running;
  void* const* kernel_caller = nullptr; // The frame that called the kernel.
  std::uintptr_t site = 0;
  std::uint32_t offered = 0;
  std::uint32_t published = 0;
};

std::vector<Item> items;
std::size_t current = 0;
std::size_t group = 0;
std::array<std::size_t, 3> shape = {1, 1, 1};
std::size_t lanes = 32;
boost::context::fiber scheduler;

std::span<Item> sub_group_of(std::size_t item) {
  const std::size_t first = item / lanes * lanes;
  return std::span(items).subspan(first, std::min(lanes, items.size() - first));
}

void wait_at(State state, std::uint32_t value = 0) {
  Item& self = items[current];
  self.state = state;
  self.offered = value;
  self.site = 0;
  for (auto* frame = static_cast<void* const*>(__builtin_frame_address(0));
       frame < self.kernel_caller; frame = static_cast<void* const*>(frame[0]))
    self.site = self.site * 31 + reinterpret_cast<std::uintptr_t>(frame[1]);
  scheduler = std::move(scheduler).resume();
}

bool release(std::span<Item> waiting, State state) {
  if (!std::ranges::all_of(waiting, [&](const Item& item) {
        return item.state == state && item.site == waiting[0].site;
      }))
    return false;
  for (Item& item : waiting) {
    item.state = State::Running;
    item.published = item.offered;
  }
  return true;
}

// False if the work-items part where OpenCL forbids it.
bool run_group(Kernel kernel, const Input& input, Output& output) {
  Output failure_log{};
  static boost::context::pooled_fixedsize_stack stacks;
  items = std::vector<Item>(shape[0] * shape[1]);
  for (Item& item : items) {
    item.fiber =
        boost::context::fiber(std::allocator_arg, stacks, [&](boost::context::fiber&& caller) {
          scheduler = std::move(caller);
          item.kernel_caller = static_cast<void* const*>(__builtin_frame_address(0));
          kernel(input.data(), output.data(), kScalar, failure_log.data());
          item.state = State::Finished;
          return std::move(scheduler);
        });
  }
  for (bool moved = true, backwards = group != 0; moved; backwards = !backwards) {
    for (std::size_t n = 0; n < items.size(); ++n) {
      Item& item = items[current = backwards ? items.size() - 1 - n : n];
      if (item.state == State::Running) item.fiber = std::move(item.fiber).resume();
    }
    moved = release(items, State::AtBarrier);
    for (std::size_t first = 0; first < items.size(); first += lanes)
      moved |= release(sub_group_of(first), State::AtSubGroup);
  }
  return std::ranges::all_of(items, [](const Item& item) { return item.state == State::Finished; });
}

} // namespace

// OpenCL C mangles its built-ins as C++ does.
std::size_t get_local_size(unsigned dimension) { return shape.at(dimension); }
std::size_t get_group_id(unsigned dimension) { return dimension == 0 ? group : 0; }
std::size_t get_local_id(unsigned dimension) {
  return dimension == 0 ? current % shape[0] : dimension == 1 ? current / shape[0] : 0;
}
unsigned min(unsigned left, unsigned right) { return std::min(left, right); }
void barrier(unsigned) { wait_at(State::AtBarrier); }

unsigned increment_local(unsigned* address) asm("_Z10atomic_incPU7CLlocalVj");
unsigned increment_local(unsigned* address) { return (*address)++; }
unsigned exchange_local(unsigned* address, unsigned value) asm("_Z11atomic_xchgPU7CLlocalVjj");
unsigned exchange_local(unsigned* address, unsigned value) {
  return std::exchange(*address, value);
}
unsigned swap_local(unsigned* address, unsigned expected,
                    unsigned value) asm("_Z14atomic_cmpxchgPU7CLlocalVjjj");
unsigned swap_local(unsigned* address, unsigned expected, unsigned value) {
  return std::exchange(*address, *address == expected ? value : *address);
}
void mem_fence(unsigned) {}

unsigned get_sub_group_local_id() { return current % lanes; }
void sub_group_barrier(unsigned) { wait_at(State::AtSubGroup); }

unsigned sub_group_shuffle(unsigned value, unsigned lane) {
  wait_at(State::AtSubGroup, value);
  return items.at(current / lanes * lanes + lane).published;
}

using Votes = unsigned __attribute__((vector_size(16)));

Votes sub_group_ballot(int vote) {
  wait_at(State::AtSubGroup, vote != 0 ? 1 : 0);
  Votes votes{};
  for (std::size_t lane = 0; const Item& item : sub_group_of(current)) {
    votes[lane / 32] |= item.published << lane % 32;
    ++lane;
  }
  return votes;
}

int sub_group_any(int vote) {
  const Votes votes = sub_group_ballot(vote);
  return (votes[0] | votes[1]) != 0 ? 1 : 0;
}

int main(int argc, char** argv) {
  const Job job(argc, argv);
  void* library = dlopen((job.source_path + ".so").c_str(), RTLD_NOW);
  if (library == nullptr) {
    std::cerr << dlerror() << "\n";
    return 2;
  }
  if (job.uses_sub_groups()) lanes = std::stoul(job.variant);
  return check_each(
      job, "the strict device",
      [&](const std::string& name, std::size_t x, std::size_t y, Output& output) {
        shape = {x, y, 1};
        for (group = 0; group < kGridSize; ++group) {
          if (run_group(reinterpret_cast<Kernel>(dlsym(library, name.c_str())), make_input(),
                        output))
            continue;
          std::cout << name << " has work-items that part at a barrier or a sub-group operation"
                    << std::endl;
          std::_Exit(1);
        }
        return true;
      });
}
