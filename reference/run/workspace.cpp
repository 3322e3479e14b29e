#include "reference/run/workspace.h"

namespace cuport::reference {
namespace {

// For spilled registers, the math library and the scheduler.
constexpr std::size_t kSpareStack = 128 << 10, kRecursiveStack = 2 << 20;
constexpr std::size_t kSharedMargin = 64 << 10;

} // namespace

void Workspace::prepare(std::size_t private_bytes, bool is_recursive) {
  const std::size_t needed = private_bytes + (is_recursive ? kRecursiveStack : kSpareStack);
  if (needed > stack_bytes_ || is_recursive != guards_stacks_) {
    stacks_.clear();
    stack_bytes_ = (needed / kSpareStack + 1) * kSpareStack + 4096;
    guards_stacks_ = is_recursive;
  }
  free_stacks_.clear();
  stacks_taken_ = shared_taken_ = 0;
}

// Tops that all lay at one place in their pages would compete for a few lines of the cache.
std::byte* Workspace::top_of(std::size_t stack) const {
  return stacks_[stack].data() + stack_bytes_ - stack * 320 % 4096;
}

std::byte* Workspace::take_stack() {
  if (free_stacks_.empty()) {
    if (stacks_taken_ == stacks_.size()) stacks_.emplace_back(stack_bytes_, guards_stacks_);
    return top_of(stacks_taken_++);
  }
  std::byte* stack = free_stacks_.back();
  free_stacks_.pop_back();
  return stack;
}

std::byte* Workspace::take_shared(std::size_t bytes) {
  if (shared_taken_ == shared_.size()) shared_.emplace_back();
  Mapping& memory = shared_[shared_taken_++];
  if (memory.size() < bytes + 2 * kSharedMargin) memory = Mapping(bytes + 2 * kSharedMargin, true);
  return memory.data() + kSharedMargin;
}

} // namespace cuport::reference
