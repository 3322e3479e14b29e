// The stacks and the shared memory of one core. They outlive launches, because a page that is
// touched for the first time costs as much as a hundred threads.
#pragma once

#include "reference/run/mapping.h"

#include <vector>

namespace cuport::reference {

class Workspace {
public:
  // Begins a launch, and takes back all that was handed out.
  void prepare(std::size_t private_bytes, bool is_recursive);

  std::size_t stack_bytes() const { return stack_bytes_; }
  // A stack is named by its top.
  std::byte* take_stack();
  void give_back(std::byte* stack) { free_stacks_.push_back(stack); }

  // Programs read a little beyond their shared memory and drop the values, so there is a margin.
  std::byte* take_shared(std::size_t bytes);

private:
  std::byte* top_of(std::size_t stack) const;

  std::size_t stack_bytes_ = 0;
  bool guards_stacks_ = false;
  std::vector<Mapping> stacks_, shared_;
  std::vector<std::byte*> free_stacks_;
  std::size_t stacks_taken_ = 0, shared_taken_ = 0;
};

} // namespace cuport::reference
