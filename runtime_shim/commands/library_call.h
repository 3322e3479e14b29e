// A routine of a library. Its body gives the stream work through interop::Work.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/opencl/observer.h"

#include <algorithm>
#include <span>

namespace cuport::runtime {

class LibraryCall final : public Command {
public:
  // The symbol lives as long as the process. The body owns its arguments, of which `pointers` lead
  // to the device's memory.
  LibraryCall(std::string_view symbol, std::span<const void* const> pointers,
              std::function<void(cudaStream_t)> body)
      : symbol_(symbol), places_(pointers.size()), body_(std::move(body)) {
    for (std::size_t i = 0; i < pointers.size(); ++i) places_[i] = find_place(pointers[i]);
  }

  void run(Queue& queue) const override {
    const ObservedScope scope(Observer::Of::Routine, symbol_);
    body_(queue.stream);
  }

  // Under CUDA it would be one kernel node or more. A result for the host means a wait, and where
  // it goes may be gone when the graph runs.
  std::optional<cudaGraphNodeParams> as_node() const override {
    if (!std::ranges::all_of(places_, &Place::operator bool)) return std::nullopt;
    return {{.type = cudaGraphNodeTypeKernel}};
  }

private:
  std::string_view symbol_;
  std::vector<Place> places_;
  std::function<void(cudaStream_t)> body_;
};

} // namespace cuport::runtime
