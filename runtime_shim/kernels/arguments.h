// The arguments of one launch: from what the program passed to what a form's parameters take.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/memory/submission.h"

namespace cuport::runtime {

class Arguments {
public:
  // `values` points to each of the kernel's own arguments.
  Arguments(LoadedKernel& kernel, void** values, Stream& stream, cudaStream_t handle)
      : kernel_(kernel), values_(values), stream_(stream), handle_(handle) {}

  // Finds what each parameter takes, and makes that memory ready. False if the form needs an image
  // and the texture has none.
  bool resolve(const module::Form& form, Submission& submission);

  std::vector<ArgumentFacts> facts() const;
  bool has_log() const;
  // The pointers that the driver would refuse.
  std::vector<std::uint32_t> refused_pointers() const;
  std::vector<std::uint32_t> rebased_pointers(const Variant& variant) const;
  // Whether the host can store to anything that the kernel reaches.
  bool shares_memory() const;

  // `built` is a variant of the form that was resolved last.
  void pass_to(BuiltVariant& built, std::size_t dynamic_shared);

private:
  struct Resolved {
    std::uint64_t bits = 0; // An address, a texture's handle, or an OpenCL object.
    Place place;
  };

  const void* value(std::size_t index) const;
  std::uint64_t texture_handle(std::size_t index) const;
  bool resolve_image(const module::Parameter& parameter, Resolved& resolved) const;
  cl_int pass_pointer(cl_kernel kernel, cl_uint position, std::size_t index);
  void declare_svm(BuiltVariant& built);

  LoadedKernel& kernel_;
  void** values_;
  Stream& stream_;
  cudaStream_t handle_;
  const module::Form* form_ = nullptr;
  std::vector<Resolved> resolved_;
  std::vector<ClMemory> sub_buffers_;
};

} // namespace cuport::runtime
