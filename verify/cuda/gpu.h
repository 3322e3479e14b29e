// The current context of NVIDIA's driver, as the recorder's device. Use it only while holding the
// recorder's turn.
#pragma once

#include "verify/cuda/kernels.h"
#include "verify/cuda/textures.h"

namespace cuport::cuda {

class Gpu : public capture::Device {
public:
  // It is never destroyed, since a program may use CUDA as it exits.
  static Gpu& instance();

  Kernels kernels;
  const ModuleFacts* module = nullptr; // Of the launch at hand. Null for a library's routine.

  recording::Reference describe() override;
  void synchronize() override;
  capture::Inventory inventory(const recording::Callee& callee,
                               const std::vector<recording::Bytes>& arguments) override;
  void read(const recording::Allocation& from, std::uint64_t offset,
            std::span<std::byte> to) override;
  void write(const recording::Allocation& to, std::uint64_t offset,
             std::span<const std::byte> from) override;
  bool is_shared_with_host(const recording::Allocation& allocation) override;
  std::shared_ptr<void> allocate_scratch(std::uint64_t size) override;

private:
  void add_pinned_elsewhere(capture::Inventory& inventory);
  std::byte* host_side(const recording::Allocation& pinned) const;

  Arrays arrays_;
  // The host's address of pinned memory by the device's, where the two differ.
  std::map<std::uint64_t, std::uint64_t> host_sides_;
};

} // namespace cuport::cuda
