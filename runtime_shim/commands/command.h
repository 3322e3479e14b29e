// Whatever a program puts in a stream: a launch, a copy, a record, a call of the host.
//
// A command is a value. Its constructor checks the arguments and keeps copies of them, and holds
// the allocations that they point into. run() changes nothing in it, so it can be stored and run
// again, in any stream of its device, until a reset. What may differ between runs, such as which
// side owns managed memory, is looked up in run().
#pragma once

#include "runtime_shim/queue/queue.h"

#include <cuport/graph/types.h>

#include <optional>

namespace cuport::runtime {

class Command {
public:
  virtual ~Command() = default;

  // Call it under the lock, which it may give up.
  virtual void run(Queue& queue) const = 0;

  // The node of a graph that would do the same. None if a graph cannot hold the command.
  virtual std::optional<cudaGraphNodeParams> as_node() const = 0;
  // Such a command takes the host's bytes when it is run, and not when its turn in the stream
  // comes.
  virtual bool uses_pageable_memory() const { return false; }
};

} // namespace cuport::runtime
