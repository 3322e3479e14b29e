#include "runtime_shim/kernels/arguments.h"

#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/textures/device_state.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace cuport::runtime {
namespace {

using module::Parameter;
using module::ParameterKind;

std::uint64_t number(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// A pointer may also lie just past its allocation.
Place place_of(const std::byte* pointer) {
  if (!pointer) return {};
  Place place = find_place(pointer);
  if (!place && (place = find_place(pointer - 1))) ++place.offset;
  return place;
}

// An address that the driver takes as an argument. See Variant::rebased.
void* base_address(Device& device) {
  struct Base : Storage {};
  Storage& base = device.state<Base>();
  if (!base.address) base = allocate_storage(device, StorageKind::Device, 1);
  return base.address;
}

bool checks_pointers(const Device& device) {
  return device.capabilities().quirks.checks_pointer_arguments &&
         !device.address_probe().takes_numbers && device.addressing() != Addressing::Buffers;
}

} // namespace

ArgumentValues::ArgumentValues(const LoadedKernel& kernel, void* const* values) {
  const std::vector<std::size_t>& sizes = kernel.argument_sizes;
  const bool finds_places = !kernel.device().capabilities().quirks.runs_cuda;
  bytes.resize(std::reduce(sizes.begin(), sizes.end()), boost::container::default_init);
  std::byte* next = bytes.data();
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    if (sizes[index] == 0) continue;
    require(values && values[index]);
    const auto* const value = static_cast<const std::byte*>(values[index]);
    next = std::copy_n(value, sizes[index], next);
    if (!finds_places ||
        kernel.kernel().forms.front().parameters[index].kind != ParameterKind::Pointer)
      continue;
    const std::byte* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), value, sizeof pointer);
    places.push_back(place_of(pointer));
  }
}

std::vector<std::uint32_t> ArgumentValues::stray_pointers(const Device& device,
                                                          const module::Form& form) const {
  std::vector<std::uint32_t> stray;
  if (!checks_pointers(device)) return stray;
  const Place* place = places.data();
  for (std::uint32_t index = 0; index < form.parameters.size(); ++index)
    if (form.parameters[index].kind == ParameterKind::Pointer && !place++->holds(1))
      stray.push_back(index);
  return stray;
}

std::uint64_t Arguments::texture_handle(std::size_t index) const {
  const Parameter& parameter = form_->parameters[index];
  if (parameter.kind != ParameterKind::TextureReference) return resolved_[index].bits;
  Unit& unit = kernel_.unit();
  const auto shadow = unit.shadows.find(unit.module().variables[parameter.index].symbol);
  require(shadow != unit.shadows.end(), cudaErrorInvalidTexture);
  return texture::bound_handle(shadow->second);
}

// An image's sampler is the next parameter.
bool Arguments::resolve_image(const Parameter& parameter, Resolved& resolved) {
  if (parameter.kind == ParameterKind::Sampler) {
    resolved.bits = number(samplers_.back().get());
    return true;
  }
  const std::optional<texture::ImageView> view =
      texture::image_of(texture_handle(parameter.index),
                        static_cast<int>(parameter.image_dimensions), threads_, queue_);
  if (!view) return false;
  resolved.bits = number(view->image);
  // A later texture may push this one's image out.
  held_memory_.push_back(ClMemory::share(view->image));
  samplers_.push_back(ClSampler::share(view->sampler));
  return true;
}

bool Arguments::resolve(const module::Form& form, Submission& submission) {
  Device& device = queue_.device();
  form_ = &form;
  resolved_.clear();
  const std::byte* next = values_.bytes.data();
  const Place* next_place = values_.places.data();
  for (std::size_t index = 0; index < form.parameters.size(); ++index) {
    const Parameter& parameter = form.parameters[index];
    Resolved& resolved = resolved_.emplace_back();
    resolved.value = std::exchange(next, next + passed_bytes(parameter));
    switch (parameter.kind) {
    case ParameterKind::Value:
      std::memcpy(&resolved.bits, resolved.value, std::min<std::size_t>(parameter.size, 8));
      break;
    case ParameterKind::Pointer:
      std::memcpy(&resolved.bits, resolved.value, sizeof resolved.bits);
      resolved.place = *next_place++;
      break;
    case ParameterKind::Variable:
      resolved.place = {storage_of(device, definition_of(kernel_.unit(), parameter.index))};
      break;
    case ParameterKind::ConstantVariable:
      resolved.place = {private_storage_of(device, definition_of(kernel_.unit(), parameter.index))};
      break;
    case ParameterKind::TextureReference: resolved.bits = texture_handle(index); break;
    case ParameterKind::Log: resolved.bits = number(queue_.log.buffer(device)); break;
    case ParameterKind::Image:
    case ParameterKind::Sampler:
      if (!resolve_image(parameter, resolved)) return false;
      break;
    case ParameterKind::DynamicShared: break;
    }
    if (const Place& place = resolved.place)
      resolved.bits =
          number(submission.use_on_device(place.allocation, parameter.is_written) + place.offset);
  }
  if (!kernel_.kernel().loads_pointers) return true;
  if (device.addressing() == Addressing::Buffers) {
    throw Error(cudaErrorNotSupported, kernel_.title() +
                                           " uses pointers that are stored in memory, "
                                           "which needs a device with SVM");
  }
  // No pointer can lead to a mirror that was never made.
  for (const AllocationPointer& allocation : migrating_allocations(device))
    if (allocation->storage.buffer) submission.use_on_device(allocation, true);
  return true;
}

Arguments::Facts Arguments::facts() const {
  Facts facts;
  for (const Resolved& resolved : resolved_) {
    // One past the end of an allocation may be the start of memory that the shim does not know.
    const Place& place = resolved.place;
    facts.push_back({resolved.bits, place.holds(1) ? place.allocation.get() : nullptr});
  }
  return facts;
}

bool Arguments::may_change(const Allocation& allocation) const {
  for (std::size_t index = 0; index < resolved_.size(); ++index) {
    const Parameter& parameter = form_->parameters[index];
    const Resolved& resolved = resolved_[index];
    // A pointer at the edge of an allocation, or in none, may lead into any.
    if (parameter.kind == ParameterKind::Pointer && parameter.is_written && resolved.bits != 0 &&
        (!resolved.place.holds(1) || resolved.place.allocation.get() == &allocation))
      return true;
  }
  const auto stores_only_so = [](const module::Form& form) {
    return std::ranges::any_of(form.parameters, [](const Parameter& parameter) {
      return parameter.kind == ParameterKind::Image && !parameter.is_written;
    });
  };
  return kernel_.kernel().loads_pointers &&
         std::ranges::none_of(kernel_.kernel().forms, stores_only_so);
}

bool Arguments::has_log() const { return takes(*form_, ParameterKind::Log); }

bool Arguments::shares_memory() const {
  const auto is_shared = [](const AllocationPointer& allocation) {
    return allocation && allocation->sharing != Sharing::None;
  };
  if (kernel_.kernel().loads_pointers) return any_is_shared();
  // A pointer that lies in no allocation may lead into any, as that of an array counted from 1
  // does.
  for (std::size_t index = 0; index < resolved_.size(); ++index)
    if (form_->parameters[index].kind == ParameterKind::Pointer && resolved_[index].bits != 0 &&
        !resolved_[index].place && any_is_shared())
      return true;
  return std::ranges::any_of(
      resolved_, [&](const Resolved& each) { return is_shared(each.place.allocation); });
}

std::vector<std::uint32_t> Arguments::rebased_pointers(const Variant& variant) const {
  std::vector<std::uint32_t> rebased;
  for (const std::uint32_t index : variant.unchecked) {
    const bool is_restricted = form_->parameters[index].is_restrict ||
                               std::ranges::count(variant.specialization.restricted, index) != 0;
    if (is_restricted && resolved_[index].place) rebased.push_back(index);
  }
  return rebased;
}

std::vector<std::uint32_t> Arguments::refused_pointers() const {
  std::vector<std::uint32_t> refused;
  if (!checks_pointers(queue_.device())) return refused;
  for (std::uint32_t index = 0; index < resolved_.size(); ++index) {
    const Place& place = resolved_[index].place;
    const ParameterKind kind = form_->parameters[index].kind;
    if ((kind == ParameterKind::Pointer || kind == ParameterKind::Variable) &&
        !(place.holds(1) && place.allocation->storage.buffer))
      refused.push_back(index);
  }
  return refused;
}

cl_int Arguments::pass_pointer(cl_kernel kernel, cl_uint position, std::size_t index) {
  const auto& [bits, place, value] = resolved_[index];
  const Device& device = queue_.device();
  const BufferRef whole = place ? place.allocation->storage.buffer : BufferRef();
  cl_mem buffer = whole.bare_address() ? nullptr : whole.handle();
  const std::size_t offset = place ? place.allocation->storage.offset + place.offset : 0;
  const bool is_constant = form_->parameters[index].kind == ParameterKind::ConstantVariable;
  if (device.addressing() != Addressing::Buffers && !(is_constant && offset == 0 && buffer)) {
    const cl_int status = clSetKernelArgSVMPointer(kernel, position, reinterpret_cast<void*>(bits));
    // CUDA lets a kernel be given a pointer that it never uses, whatever its value.
    if (status == CL_SUCCESS || place) return status;
  } else if (offset != 0) {
    const std::size_t alignment = device.capabilities().buffer_alignment;
    if (offset % alignment != 0 || !place.holds(1)) {
      throw Error(cudaErrorNotSupported,
                  "argument '" + form_->parameters[index].name + "' of " + kernel_.title() +
                      " points " + std::to_string(offset) + " bytes into an allocation; without " +
                      "SVM that must be inside it and a multiple of " + std::to_string(alignment));
    }
    const cl_buffer_region region{offset, place.allocation->size - place.offset};
    cl_int status = CL_SUCCESS;
    buffer = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    if (status != CL_SUCCESS) return status;
    held_memory_.emplace_back(buffer);
  }
  return clSetKernelArg(kernel, position, sizeof(cl_mem), static_cast<const void*>(&buffer));
}

void Arguments::declare_svm(BuiltVariant& built) {
  // A pointer argument does not show which memory is reached, since it may lie outside it.
  if (!kernel_.kernel().loads_pointers && !queue_.device().capabilities().quirks.orders_by_memory)
    return;
  if (!declare_all_svm(queue_.device(), built.kernel.get(), built.declared)) {
    built.kernel = make_kernel(built.program, kernel_.kernel().entry.c_str());
    built.arguments = {};
  }
}

void Arguments::pass_to(BuiltVariant& built, std::size_t dynamic_shared) {
  declare_svm(built);
  const cl_kernel kernel = built.kernel.get();
  cl_uint position = 0;
  for (std::size_t index = 0; index < resolved_.size(); ++index) {
    const Parameter& parameter = form_->parameters[index];
    cl_int status = CL_SUCCESS;
    switch (parameter.kind) {
    case ParameterKind::Value:
      status = built.arguments.set(kernel, position, parameter.size, resolved_[index].value);
      break;
    case ParameterKind::ConstantVariable:
      status = built.variant.bank.empty()
                   ? pass_pointer(kernel, position, index)
                   : built.arguments.set(kernel, position, 8, &resolved_[index].bits);
      break;
    case ParameterKind::Pointer:
    case ParameterKind::Variable:
      if (!is_number(queue_.device(), parameter) &&
          std::ranges::count(built.variant.unchecked, index) == 0)
        status = pass_pointer(kernel, position, index);
      else if (std::ranges::count(built.variant.rebased, index) != 0)
        status = clSetKernelArgSVMPointer(kernel, position, base_address(queue_.device()));
      else
        status = built.arguments.set(kernel, position, 8, &resolved_[index].bits);
      break;
    case ParameterKind::DynamicShared:
      if (built.variant.static_dynamic_bytes) continue;
      status = clSetKernelArg(kernel, position, std::max<std::size_t>(dynamic_shared, 16), nullptr);
      break;
    default: status = clSetKernelArg(kernel, position, 8, &resolved_[index].bits);
    }
    if (status != CL_SUCCESS) {
      const std::string action = "pass '" + parameter.name + "' to " + kernel_.title();
      throw_opencl_error(status, action.c_str());
    }
    ++position;
  }
  for (const std::uint32_t index : built.variant.rebased)
    set_argument(kernel, position++, resolved_[index].bits - number(base_address(queue_.device())));
}

} // namespace cuport::runtime
