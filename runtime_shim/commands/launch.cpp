#include "runtime_shim/commands/launch.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/reference.h"
#include "runtime_shim/kernels/arguments.h"
#include "runtime_shim/kernels/stalls.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/timing.h"

namespace cuport::runtime {
namespace {

void check_shape(const LoadedKernel& kernel, const LaunchShape& shape) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    require(shape.grid[axis] - 1 < kLargestGrid[axis] &&
                shape.block[axis] - 1 < kLargestBlock[axis],
            cudaErrorInvalidConfiguration);
  const std::size_t threads = count_of(shape.block);
  require(threads <= kLargestBlock[0], cudaErrorInvalidConfiguration);
  const std::size_t bound = kernel.kernel().max_threads_per_block;
  require(bound == 0 || threads <= bound);

  const Capabilities& device = kernel.device().capabilities();
  if (threads > device.max_group_size) {
    throw Error(cudaErrorInvalidConfiguration, kernel.title() + " was launched with blocks of " +
                                                   std::to_string(threads) + " threads, and " +
                                                   device.name + " allows " +
                                                   std::to_string(device.max_group_size));
  }
  // Beyond CUDA's default limit the program is at fault. Below it, the build tells what is lacking.
  require(shape.dynamic_shared <= kernel.max_dynamic_shared ||
          (shape.dynamic_shared <= 48 << 10 &&
           shape.dynamic_shared + kernel.kernel().static_shared_bytes > device.static_local_bytes));
}

class Launch {
public:
  Launch(LoadedKernel& kernel, const LaunchShape& shape, void** values, Stream& stream,
         cudaStream_t handle)
      : kernel_(kernel), shape_(shape), stream_(stream), submission_(stream),
        arguments_(kernel, values, stream, handle) {}

  void run() {
    // A failed attempt has ruled something out, so the next goes another way.
    while (!attempt()) continue;
  }

private:
  bool attempt() {
    const module::Form& form = resolve_best_form();
    Variant plain = kernel_.plain_variant(form, shape_.block, shape_.dynamic_shared);
    plain.unchecked = arguments_.refused_pointers();
    plain.rebased = arguments_.rebased_pointers(plain);
    BuiltVariant* built = settings().specialize ? specialized(plain) : nullptr;
    if (!built) built = kernel_.find(plain);
    if (!built) {
      pause();
      kernel_.build(plain);
      return false;
    }
    if (!built->kernel) throw Error(cudaErrorNoKernelImageForDevice, built->failure);
    check_local_memory(*built);
    built = &as_promised(leanest(*built));
    arguments_.pass_to(*built, shape_.dynamic_shared);
    return enqueue(*built);
  }

  const module::Form& resolve_best_form() {
    if (!kernel_.has_chosen_forms()) pause(); // A self-check builds too.
    for (const module::Form* form : kernel_.forms())
      if (arguments_.resolve(*form, submission_)) return *form;
    throw Error(cudaErrorNoKernelImageForDevice, kernel_.title() + " has no form for its textures");
  }

  // None if the launch is better off with the plain variant.
  BuiltVariant* specialized(Variant variant) {
    if (std::exchange(specialized_form_, variant.form) != variant.form) {
      specialization_ = kernel_.specializers[variant.form].choose(
          kernel_.kernel(), *variant.form, arguments_.facts(), shape_.grid, shape_.block);
    }
    if (specialization_ == Specialization()) return nullptr;
    variant.specialization = specialization_;
    variant.rebased = arguments_.rebased_pointers(variant);
    if (specialization_.fixes_block) variant.block = shape_.block;
    BuiltVariant* built = kernel_.find(variant);
    if (!built && kernel_.specialized_count() < Specializer::kMostVariants) {
      pause();
      built = &kernel_.build(variant);
    }
    return built && built->kernel && fits(*built) ? built : nullptr;
  }

  BuiltVariant& leanest(BuiltVariant& built) {
    constexpr std::size_t kHarmlessSpill = 64;
    const std::optional<Variant> variant =
        kernel_.leaner_variant(built, count_of(shape_.block), shape_.dynamic_shared);
    if (!variant) return built;
    BuiltVariant& lean = find_or_build(*variant);
    const auto [count, spilled_bytes] = lean.registers;
    const bool is_better = count <= variant->register_limit && spilled_bytes <= kHarmlessSpill;
    return lean.kernel && is_better ? lean : built;
  }

  // This variant may be hungrier than the one that occupancy was worked out from.
  BuiltVariant& as_promised(BuiltVariant& built) {
    const unsigned promised = kernel_.promised_registers;
    if (promised == 0 || built.registers.count <= promised) return built;
    Variant variant = built.variant;
    variant.register_limit = promised;
    BuiltVariant& limited = find_or_build(variant);
    if (!limited.kernel) throw Error(cudaErrorNoKernelImageForDevice, limited.failure);
    return limited;
  }

  BuiltVariant& find_or_build(const Variant& variant) {
    if (BuiltVariant* found = kernel_.find(variant)) return *found;
    pause();
    return kernel_.build(variant);
  }

  std::uint64_t local_bytes(const BuiltVariant& built) const {
    return built.local_bytes + (built.variant.static_dynamic_bytes ? 0 : shape_.dynamic_shared);
  }

  bool fits(const BuiltVariant& built) const {
    const Capabilities& device = kernel_.device().capabilities();
    // Such a driver has refused the build already, and counts bytes of its own.
    if (device.quirks.large_static_local) return true;
    return local_bytes(built) <= device.local_bytes;
  }

  // Some drivers abort the process where they should refuse the launch.
  void check_local_memory(const BuiltVariant& built) const {
    if (fits(built)) return;
    throw Error(cudaErrorLaunchOutOfResources,
                kernel_.title() + " needs " + std::to_string(local_bytes(built)) +
                    " bytes of shared memory, and the device has " +
                    std::to_string(kernel_.device().capabilities().local_bytes));
  }

  bool enqueue(BuiltVariant& built) {
    const Capabilities& device = kernel_.device().capabilities();
    const Shape group = group_of(*built.variant.form, shape_.block);
    Shape items{};
    for (std::size_t axis = 0; axis < 3; ++axis) items[axis] = shape_.grid[axis] * group[axis];
    if (device.quirks.builds_for_each_shape) {
      // PoCL also builds apart for ranges that 16 bits cannot count.
      const bool is_large = std::max({items[0], items[1], items[2]}) >= 65535;
      if (built.launched_shapes.emplace(group, is_large).second) pause();
    }
    if (device.is_cpu) drain_at_exit();
    if (timing::is_on()) announce(built.variant);

    Shape offset{};
    if (is_watched(kernel_.kernel(), device))
      offset[2] = watch_for_stalls(kernel_, count_of(shape_.grid), arguments_.shares_memory());
    const bool may_wait = kernel_.kernel().wait_line || kernel_.kernel().notes_waits;
    // Blocks that wait for each other need every thread, also while the program does other things.
    const bool needs_waiter = may_wait && device.quirks.borrows_waiting_thread &&
                              count_of(shape_.grid) >= device.compute_units;
    ClEvent event;
    const bool has_log = arguments_.has_log();
    const cl_int status = clEnqueueNDRangeKernel(
        stream_.queue(), built.kernel.get(), 3, offset[2] ? offset.data() : nullptr, items.data(),
        group.data(), 0, nullptr, has_log || pause_ || needs_waiter ? event.receive() : nullptr);
    if (status != CL_SUCCESS) return recover(built, status);
    if (may_wait) submission_.may_poll();
    if (needs_waiter) stream_.host_tasks.add(kernel_.device().context(), event, [](bool) {});
    if (device.quirks.starts_unflushed) submission_.skip_flush();
    if (has_log) stream_.log.written_by(event);
    if (pause_) pause_->last_until(event);
    return true;
  }

  void announce(const Variant& variant) const {
    timing::expect_launch(shape_.grid, shape_.block);
    if (const char* label = emulation_label(kernel_.kernel(), *variant.form)) timing::label(label);
    if (variant.specialization != Specialization()) timing::label("specialised");
  }

  // The driver's compiler may have taken more registers than nvcc would, too many for this block.
  bool recover(const BuiltVariant& built, cl_int status) {
    // After an earlier kernel's fault, every command gets the same status.
    check_execution(kernel_.device(), failure_of(stream_.mark()));
    if (status != CL_OUT_OF_RESOURCES && status != CL_INVALID_WORK_GROUP_SIZE)
      throw_opencl_error(status, ("launch " + kernel_.title()).c_str());
    if (count_of(built.variant.block) != 0) {
      if (built.variant.specialization != Specialization()) {
        specialization_ = Specialization();
        return false;
      }
      throw Error(cudaErrorLaunchOutOfResources,
                  "the driver refused to run " + kernel_.title() + " with blocks of " +
                      std::to_string(count_of(shape_.block)) + " threads (OpenCL status " +
                      std::to_string(status) + ")");
    }
    kernel_.declare_blocks_from = count_of(shape_.block);
    return false;
  }

  void pause() {
    if (!pause_) pause_.emplace(stream_);
  }

  LoadedKernel& kernel_;
  const LaunchShape& shape_;
  Stream& stream_;
  Submission submission_;
  Arguments arguments_;
  std::optional<BuildPause> pause_;
  const module::Form* specialized_form_ = nullptr;
  Specialization specialization_;
};

} // namespace

const char* emulation_label(const module::Kernel& kernel, const module::Form& form) {
  if (form.lowering == module::Lowering::Resumable) return "resumable kernel";
  if (form.lowering != module::Lowering::ActiveFlag) return nullptr;
  for (const module::Form& each : kernel.forms)
    if (each.lowering == module::Lowering::NativeWarps) return "emulated warp";
  return "emulated early exit";
}

void launch(const void* stub, const LaunchShape& shape, void** arguments, cudaStream_t handle) {
  try {
    Device& device = current_device();
    const StreamPointer stream = find_stream(handle);
    require(&stream->device() == &device, cudaErrorInvalidResourceHandle);
    LoadedKernel& kernel = load_kernel(device, stub);
    check_shape(kernel, shape);
    if (reference_library()) return launch_on_reference(kernel, shape, arguments, *stream);
    const timing::Scope timed(timing::Scope::Of::Kernel, kernel.kernel().symbol);
    Launch(kernel, shape, arguments, *stream, handle).run();
  } catch (const Error& error) {
    if (reference_library()) tell_of_refused_launch(error.code());
    // Few programs check their launches.
    if (*error.what() || error.code() == cudaErrorNoDevice) fail_at_exit();
    throw;
  }
}

} // namespace cuport::runtime
