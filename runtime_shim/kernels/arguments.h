// The arguments of one launch: from what the program passed to what a form's parameters take.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/memory/submission.h"

#include <boost/container/small_vector.hpp>

namespace cuport::runtime {

// A copy of the kernel's own arguments, one after another, and the allocations that they point
// into. Within CUDA's usual limit on their size, and with few pointers, it asks the heap for
// nothing.
struct ArgumentValues {
  // `values` points to each of them.
  ArgumentValues(const LoadedKernel& kernel, void* const* values);

  // Those that the driver will refuse whatever happens before the launch, such as null ones.
  std::vector<std::uint32_t> stray_pointers(const Device& device, const module::Form& form) const;

  boost::container::small_vector<std::byte, 4096> bytes;
  boost::container::small_vector<Place, 32> places; // One for each pointer.
};

class Arguments {
public:
  Arguments(LoadedKernel& kernel, const ArgumentValues& values, std::size_t threads, Queue& queue)
      : kernel_(kernel), values_(values), threads_(threads), queue_(queue) {}

  // Finds what each parameter takes, and makes that memory ready. False if the form needs an image
  // and the texture has none.
  bool resolve(const module::Form& form, Submission& submission);

  struct Facts : boost::container::small_vector<ArgumentFacts, 32> {
    operator std::span<const ArgumentFacts>() const { return {data(), size()}; }
  };
  Facts facts() const;
  bool has_log() const;
  // The pointers that the driver would refuse.
  std::vector<std::uint32_t> refused_pointers() const;
  std::vector<std::uint32_t> rebased_pointers(const Variant& variant) const;
  // Whether the host can store to anything that the kernel reaches.
  bool shares_memory() const;
  // For an allocation that holds no variable.
  bool may_change(const Allocation& allocation) const;

  // `built` is a variant of the form that was resolved last.
  void pass_to(BuiltVariant& built, std::size_t dynamic_shared);

private:
  struct Resolved {
    std::uint64_t bits = 0; // An address, a texture's handle, or an OpenCL object.
    Place place;
    const std::byte* value = nullptr;
  };

  std::uint64_t texture_handle(std::size_t index) const;
  bool resolve_image(const module::Parameter& parameter, Resolved& resolved);
  cl_int pass_pointer(cl_kernel kernel, cl_uint position, std::size_t index);
  void declare_svm(BuiltVariant& built);

  LoadedKernel& kernel_;
  const ArgumentValues& values_;
  std::size_t threads_;
  Queue& queue_;

  const module::Form* form_ = nullptr;
  boost::container::small_vector<Resolved, 32> resolved_;
  std::vector<ClMemory> held_memory_;
  std::vector<ClSampler> samplers_;
};

} // namespace cuport::runtime
