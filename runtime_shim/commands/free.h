// cudaFreeAsync: the memory goes when the stream's work so far has ended.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/allocation.h"

namespace cuport::runtime {

class Free final : public Command {
public:
  explicit Free(const void* pointer) : allocation_(freeable_at(pointer)) {}

  void run(Queue& queue) const override {
    queue.follow_default_rules();
    const ClEvent marker = queue.tail();
    forget(*allocation_);
    queue.keep_until(marker, allocation_);
  }

private:
  AllocationPointer allocation_;
};

} // namespace cuport::runtime
