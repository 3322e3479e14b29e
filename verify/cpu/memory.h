// The program's memory as the recorder sees it.
#pragma once

#include "runtime_shim/include/cuport/tools/reference.h"
#include "verify/capture/device.h"

#include <functional>

namespace cuport::reference {

// `variables` are those of the kernel's source. It asks the address_space for as long as it is
// used.
capture::Inventory take_inventory(const AddressSpace& address_space,
                                  std::span<const VariableFacts> variables,
                                  std::string_view source_file);

// One that stands alone, at the cost of listing all memory.
capture::Inventory listed_whole(capture::Inventory inventory);

class HostMemory : public capture::Device {
public:
  // Listing takes time, and most launches are not recorded.
  explicit HostMemory(std::function<capture::Inventory()> list) : list_(std::move(list)) {}

  recording::Reference describe() override;
  void synchronize() override {}
  capture::Inventory inventory(const recording::Callee& callee,
                               const std::vector<recording::Bytes>& arguments) override;
  void read(const recording::Allocation& from, std::uint64_t offset,
            std::span<std::byte> to) override;
  void write(const recording::Allocation& to, std::uint64_t offset,
             std::span<const std::byte> from) override;
  bool is_shared_with_host(const recording::Allocation& allocation) override;
  std::shared_ptr<void> allocate_scratch(std::uint64_t size) override;

  // For people: "0x7f00, 24 bytes past the end of an allocation of 400 bytes".
  std::string describe_address(std::uintptr_t address) const;

private:
  std::function<capture::Inventory()> list_;
  std::vector<std::uint64_t> managed_variables_;
};

} // namespace cuport::reference
