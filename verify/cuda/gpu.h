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

private:
  Arrays arrays_;
  std::map<std::uint64_t, std::byte*> host_sides_; // Of pinned memory, by the device's address.
};

} // namespace cuport::cuda
