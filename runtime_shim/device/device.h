// An open device: its context, its streams, and a place for what other parts keep for it.
//
// A device opens on first use and lives as long as the process, so a reference to one stays good
// while the lock is given up. cudaDeviceReset only empties it.
#pragma once

#include "runtime_shim/base/error.h"
#include "runtime_shim/device/capabilities.h"

#include <memory>
#include <vector>

namespace cuport::runtime {

// What stands behind a device pointer.
enum class Addressing : std::uint8_t {
  Svm,             // Coarse-grained shared virtual memory.
  BufferAddresses, // A buffer, and the address at which kernels find it.
  Buffers,         // A buffer, and an address that means something to the shim alone.
};

// The kernel that reads a buffer's address, and the buffer that it writes it to.
struct AddressProbe {
  ClKernel kernel;
  ClMemory answer;
  bool takes_numbers = false;        // Kernels can be built so: see build_program.
  bool skips_empty_launches = false; // The driver takes a range of no items, and runs none.
};

class Device {
public:
  Device(int ordinal, const Capabilities& capabilities)
      : ordinal_(ordinal), capabilities_(capabilities) {}

  // Makes the context, and gives the lock up meanwhile. Until then, the device serves only to work
  // out what to compile.
  void open();

  int ordinal() const { return ordinal_; }
  const Capabilities& capabilities() const { return capabilities_; }
  cl_context context() const { return context_.get(); }
  // For the shim's own short jobs. They run under the lock, so they must never wait for a stream.
  cl_command_queue service_queue() const { return service_queue_.get(); }
  // Profiling gives commands their times. An observer gets it on every queue.
  ClQueue make_queue(bool profiles = false, int priority = 0) const;

  Addressing addressing() const { return addressing_; }
  // Only as it opens. Pointers are then buffers' addresses, if the probe has a kernel.
  void set_address_probe(AddressProbe probe);
  // Empty, except under Addressing::BufferAddresses.
  const AddressProbe& address_probe() const { return address_probe_; }

  // A failed assertion or a fault makes every later call on the device fail, until a reset.
  void fail(cudaError_t error);
  void require_sound() const { require(failure_ == cudaSuccess, failure_); }

  // The device's one T, made on first use. The reference is good until the lock is given up.
  template <class T> T& state() {
    static constinit std::size_t number = 0; // Of T, among the kinds of state. A launch asks often.
    if (number < known_.size() && known_[number]) return *static_cast<T*>(known_[number]);
    std::shared_ptr<void>& kept = state_slot(&number);
    if (!kept) kept = std::make_shared<T>();
    return *static_cast<T*>(remember(number, kept.get()));
  }
  std::shared_ptr<void>& state_slot(const void* key);

  // Destroys all state and forgets a failure.
  void clear();

private:
  struct Slot {
    const void* key;
    std::unique_ptr<std::shared_ptr<void>> value; // Stays in place as slots are added.
  };

  void* remember(std::size_t& number, void* state);

  int ordinal_;
  const Capabilities& capabilities_;
  ClContext context_;
  ClQueue service_queue_;
  AddressProbe address_probe_;
  Addressing addressing_ = Addressing::Buffers;
  cudaError_t failure_ = cudaSuccess;
  std::vector<Slot> slots_;
  std::vector<void*> known_; // What some of them hold, by number. Nothing has the number 0.
};

// As in CUDA, a lower number is more urgent, and the least urgent is 0.
int greatest_priority(const Capabilities& device);

// These throw cudaErrorNoDevice or cudaErrorInvalidDevice.
int device_count();
const Capabilities& capabilities_of(int ordinal); // Opens nothing.

} // namespace cuport::runtime
