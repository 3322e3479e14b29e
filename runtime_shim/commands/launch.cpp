#include "runtime_shim/commands/launch.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/child_launches.h"
#include "runtime_shim/commands/constant_bank.h"
#include "runtime_shim/commands/grid_barrier.h"
#include "runtime_shim/commands/lone_launch.h"
#include "runtime_shim/commands/reference.h"
#include "runtime_shim/commands/repeated_launch.h"
#include "runtime_shim/kernels/background_build.h"
#include "runtime_shim/kernels/native_warps.h"
#include "runtime_shim/kernels/preload.h"
#include "runtime_shim/kernels/stalls.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/queue/drain.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/textures/pitched_images.h"

namespace cuport::runtime {
namespace {

// One run of a launch.
class Dispatch {
public:
  Dispatch(LoadedKernel& kernel, const LaunchShape& shape, const ArgumentValues& values,
           Queue& queue, bool wants_times)
      : kernel_(kernel), shape_(shape), queue_(queue), wants_times_(wants_times),
        submission_(queue),
        arguments_(kernel, values, count_of(shape.grid) * count_of(shape.block), queue) {}

  // Gives its event, if times were wanted.
  ClEvent run() {
    // A failed attempt has ruled something out, so the next goes another way.
    while (!attempt()) continue;
    if (auto& images = queue_.device().state<texture::PitchedImages>(); !images.is_empty())
      images.note_launch([&](const Allocation& each) { return arguments_.may_change(each); });
    return std::move(timed_);
  }

private:
  bool attempt() {
    const module::Form& form = resolve_best_form();
    Variant plain = kernel_.plain_variant(form, shape_.block, shape_.dynamic_shared);
    if (plain.in_coarse_memory && arguments_.shares_memory()) plain.in_coarse_memory = false;
    plain.unchecked = arguments_.refused_pointers();
    plain.rebased = arguments_.rebased_pointers(plain);
    const bool may_bank = choose_bank(plain);
    turn_.reset();
    BuiltVariant* built = settled_choice(plain);
    if (!built && !(built = choose(plain))) return false;
    built = &within_promised_registers(with_fewer_registers(*built));
    if (pause_) queue_.follow_default_rules();
    if (may_bank) update_bank(kernel_, *built, queue_);
    kernel_.repeatable = {};
    arguments_.pass_to(*built, shape_.dynamic_shared);
    if (!enqueue(*built)) return false;
    allow_repeats(kernel_, *built, shape_.dynamic_shared);
    return true;
  }

  // False if the form can have none. A build with one fails if the bank is too small.
  bool choose_bank(Variant& plain) {
    plain.bank = kernel_.bank_sizes(*plain.form);
    if (plain.bank.empty()) return false;
    const BuiltVariant* const built = kernel_.find(plain);
    if ((built && !built->kernel) || !takes_bank(kernel_, plain, shape_, queue_))
      plain.bank.clear();
    return true;
  }

  // Between that variant and a specialised one. None if it had to be built first.
  BuiltVariant* choose(const Variant& plain) {
    kernel_.settled = {};
    const std::optional<Variant> special = specializes() ? specialized(plain) : std::nullopt;
    if (special && settings().specialize_eagerly && is_usable(find_or_build(*special)))
      return kernel_.find(*special);
    BuiltVariant* const built = kernel_.find(plain);
    if (!built) {
      build_needed(plain);
      return nullptr;
    }
    if (!built->kernel) throw Error(cudaErrorNoKernelImageForDevice, built->failure);
    check_local_memory(*built);
    is_decided_ = !special;
    BuiltVariant* const chosen = special ? &faster_of(*built, *special) : built;
    // During a build, another thread's launch may have changed what the specialiser answers.
    if (specializes() && is_decided_ && !pause_)
      kernel_.settled = {built, chosen, Trial::class_of(count_of(shape_.grid)),
                         shape_.dynamic_shared};
    return chosen;
  }

  // A rehearsal says nothing about the program's launches.
  bool specializes() const { return settings().specialize && count_of(shape_.grid) != 0; }

  // Choosing anew would add a sixth to the cost of a launch.
  BuiltVariant* settled_choice(const Variant& plain) {
    const LoadedKernel::SettledChoice& last = kernel_.settled;
    const bool holds = last.plain && !specialized_form_ && last.plain->variant == plain &&
                       last.grid_class == Trial::class_of(count_of(shape_.grid)) &&
                       plain.unchecked.empty() && last.dynamic_shared == shape_.dynamic_shared &&
                       kernel_.specializers[plain.form].would_repeat(arguments_.facts(),
                                                                     shape_.grid, shape_.block);
    return holds ? last.chosen : nullptr;
  }

  const module::Form& resolve_best_form() {
    if (!kernel_.has_chosen_forms()) pause(); // A self-check builds too.
    for (const module::Form* form : kernel_.forms())
      if (placement_of(kernel_.device(), *form, shape_.block) != WarpPlacement::Impossible &&
          arguments_.resolve(*form, submission_))
        return *form;
    throw Error(cudaErrorNoKernelImageForDevice, kernel_.title() + " has no form for its textures");
  }

  // None if the launch is better off with the plain variant.
  std::optional<Variant> specialized(Variant variant) {
    if (std::exchange(specialized_form_, variant.form) != variant.form) {
      specialization_ = kernel_.specializers[variant.form].choose(
          kernel_.kernel(), *variant.form, arguments_.facts(), shape_.grid, shape_.block,
          settings().specialize_eagerly ? 1 : Specializer::kHotThreads);
    }
    if (specialization_ == Specialization()) return std::nullopt;
    variant.specialization = specialization_;
    variant.rebased = arguments_.rebased_pointers(variant);
    if (specialization_.fixes_block) variant.block = shape_.block;
    if (!kernel_.find(variant) && kernel_.specialized_count() >= Specializer::kMostVariants)
      return std::nullopt;
    return variant;
  }

  BuiltVariant& with_fewer_registers(BuiltVariant& built) {
    const std::optional<Variant> variant = kernel_.register_limited_variant(built, shape_);
    if (!variant) return built;
    if (!may_wait()) return faster_of(built, *variant);
    // Its blocks may count on as many being resident as under nvcc, so speed does not decide.
    BuiltVariant& limited = find_or_build(*variant);
    return is_usable(limited) ? limited : built;
  }

  // While their trial is open, this is the one whose turn it is.
  BuiltVariant& faster_of(BuiltVariant& incumbent, const Variant& variant) {
    History& history = kernel_.history();
    history.collect_ended();
    KnownVariant& known = history.note(variant);
    const std::size_t blocks = count_of(shape_.grid);
    is_decided_ = known.is_unusable || known.trial_for(blocks).winner() == Side::Incumbent;
    if (is_decided_) return incumbent;

    // An earlier run has left it in the cache, and an observer counts builds apart.
    const bool builds_now =
        known.is_from_earlier_run || observer || settings().loading == Loading::Lazy;
    BuiltVariant* const challenger = builds_now ? &find_or_build(variant) : kernel_.find(variant);
    if (!challenger) build_in_background(kernel_, variant);
    known.is_unusable = challenger && !is_usable(*challenger);
    if (known.is_unusable) return incumbent;

    const Trial& trial = known.trial_for(blocks);
    std::optional<Side> side = trial.winner();
    is_decided_ = side && challenger;
    if (!side && !turn_ && (side = trial.next_turn(challenger != nullptr))) turn_ = {&known, *side};
    return challenger && side == Side::Challenger ? *challenger : incumbent;
  }

  bool is_usable(const BuiltVariant& optional) const {
    constexpr std::size_t kHarmlessSpill = 64;
    const auto [count, spilled_bytes] = optional.registers;
    const unsigned limit = optional.variant.register_limit;
    return optional.kernel && fits(optional) &&
           (limit == 0 || (count <= limit && spilled_bytes <= kHarmlessSpill));
  }

  bool may_wait() const { return kernel_.kernel().wait_line || kernel_.kernel().notes_waits; }

  // This variant may be hungrier than the one that occupancy was worked out from.
  BuiltVariant& within_promised_registers(BuiltVariant& built) {
    const unsigned promised = kernel_.promised_registers;
    if (promised == 0 || built.registers.count <= promised) return built;
    Variant variant = built.variant;
    variant.register_limit = promised;
    BuiltVariant& limited = find_or_build(variant);
    if (!limited.kernel) throw Error(cudaErrorNoKernelImageForDevice, limited.failure);
    return limited;
  }

  BuiltVariant& find_or_build(const Variant& variant) {
    BuiltVariant* const found = kernel_.find(variant);
    return found ? *found : build_needed(variant);
  }

  BuiltVariant& build_needed(const Variant& variant) {
    pause();
    BuiltVariant& built = kernel_.build(variant);
    if (built.kernel && loads_eagerly(kernel_.device().capabilities()))
      kernel_.history().note(variant);
    return built;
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
    const Shape group = group_of(built.variant, shape_.block);
    Shape items{};
    for (std::size_t axis = 0; axis < 3; ++axis) items[axis] = shape_.grid[axis] * group[axis];
    if (device.quirks.builds_for_each_shape) {
      // PoCL also builds apart for ranges that 16 bits cannot count.
      const bool is_large = std::max({items[0], items[1], items[2]}) >= 65535;
      if (built.launched_shapes.emplace(group, is_large).second) pause();
    }
    if (device.is_cpu) drain_at_exit();
    if (observer) announce(built.variant);

    Shape offset{};
    if (is_watched(kernel_.kernel(), device))
      offset[2] = watch_for_stalls(kernel_, count_of(shape_.grid), arguments_.shares_memory());
    const bool may_trap = may_wait() && device.quirks.borrows_waiting_thread;
    // What it waits for may come only after an earlier event has been seen to end.
    if (may_wait() && device.quirks.flush_drains &&
        (arguments_.shares_memory() || queues_of(kernel_.device()).size() > 1))
      queue_.flush_marks();
    // A launch on a plain queue has no time by which the pause could end.
    if (pause_ && has_clock_kernel(kernel_.device()) && !queue_.profiles()) pause_.reset();
    ClEvent event;
    const bool has_log = arguments_.has_log(), is_timed = turn_ || wants_times_;
    const cl_int status =
        enqueue_kernel(is_timed ? queue_.begin_timed_command() : queue_.handle(),
                       built.kernel.get(), items, group.data(), offset[2] ? offset.data() : nullptr,
                       has_log || pause_ || may_trap || is_timed ? event.receive() : nullptr);
    if (status != CL_SUCCESS) return recover(built, status);
    if (is_timed) queue_.end_timed_command(event);
    if (wants_times_) timed_ = event;
    if (turn_)
      kernel_.history().add_sample(*turn_->challenger, turn_->side, count_of(shape_.grid), event);
    if (may_wait()) submission_.may_poll();
    if (may_trap) note_trap(kernel_.device(), event);
    // Blocks that wait for each other need every thread, also while the program does other things.
    if (may_trap && count_of(shape_.grid) >= device.compute_units)
      queue_.host_tasks.add(kernel_.device().context(), event, [](bool) {});
    submission_.has_only_kernels();
    if (has_log) queue_.log.written_by(event);
    if (pause_) pause_->last_until(event);
    return true;
  }

  void announce(const Variant& variant) const {
    observer->expect_launch(shape_.grid, shape_.block);
    const bool fills_waves = count_of(shape_.block) % 64 == 0 && !variant.spreads_warps;
    if (const char* label = emulation_label(kernel_, *variant.form, fills_waves))
      observer->label(label);
    if (variant.spreads_warps) observer->label("half-empty wavefronts");
    if (variant.specialization != Specialization()) observer->label("specialised");
  }

  // The driver's compiler may have taken more registers than nvcc would, too many for this block.
  bool recover(const BuiltVariant& built, cl_int status) {
    kernel_.settled = {};
    // After an earlier kernel's fault, every command gets the same status.
    check_execution(kernel_.device(), failure_of(queue_.mark()));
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
    if (!pause_) pause_.emplace(queue_);
  }

  LoadedKernel& kernel_;
  const LaunchShape& shape_;
  Queue& queue_;
  bool wants_times_;
  ClEvent timed_;
  Submission submission_;
  Arguments arguments_;
  std::optional<BuildPause> pause_;
  const module::Form* specialized_form_ = nullptr;
  Specialization specialization_;
  bool is_decided_ = false; // The last trial that was looked at.

  struct Turn {
    KnownVariant* challenger;
    Side side;
  };
  std::optional<Turn> turn_; // If this launch is timed for a trial.
};

} // namespace

LoadedKernel& launchable(Device& device, const void* stub, const LaunchShape& shape) {
  LoadedKernel& kernel = load_with_sizes(device, stub);
  check_shape(kernel, shape);
  return kernel;
}

Launch::Launch(Device& device, const void* stub, const LaunchShape& shape, void* const* arguments)
    : Launch(stub, launchable(device, stub, shape), shape, arguments) {}

void Launch::rehearse(const void* stub, Queue& queue) {
  LoadedKernel& kernel = load_kernel(queue.device(), stub);
  const BuiltVariant* const built = kernel.first_built();
  // These need more than a launch, or arguments that mean something, or would fix the heap's size.
  if (!built || kernel.grid_barrier || kernel.launches_kernels || kernel.uses_heap() ||
      built->variant.static_dynamic_bytes ||
      takes(*built->variant.form, module::ParameterKind::Image) ||
      takes(*built->variant.form, module::ParameterKind::TextureReference))
    return;
  const std::vector<std::size_t>& sizes = kernel.argument_sizes;
  std::vector<std::byte> zeros(sizes.empty() ? 0 : std::ranges::max(sizes));
  const std::vector<void*> arguments(sizes.size(), zeros.data());
  const Shape block = count_of(built->variant.block) ? built->variant.block : Shape{1, 1, 1};
  const Launch launch(stub, kernel, {Shape(), block}, arguments.data());
  // Null pointers would need a build of their own.
  if (!launch.values_.stray_pointers(queue.device(), *built->variant.form).empty()) return;
  launch.run(queue);
  kernel.constant_changes.reset(); // The program has yet to fill its constants.
  repeat_launch(kernel, {Shape(), block}, arguments.data(), queue);
}

bool Launch::repeats(Queue& queue) const {
  if (!kernel_.repeatable.built) return false;
  boost::container::small_vector<void*, 32> starts;
  auto* next = const_cast<std::byte*>(values_.bytes.data());
  for (const std::size_t size : kernel_.argument_sizes)
    starts.push_back(std::exchange(next, next + size));
  return repeat_launch(kernel_, shape_, starts.data(), queue);
}

void Launch::run(Queue& queue) const {
  if (repeats(queue)) return;
  if (kernel_.grid_barrier) prepare_grid_barrier(kernel_, *kernel_.grid_barrier, shape_, queue);
  const auto start = [&] {
    if (kernel_.device().capabilities().quirks.runs_cuda)
      return launch_on_reference(kernel_, shape_, arguments(), queue);
    const ObservedScope scope(Observer::Of::Kernel, kernel_.kernel().symbol);
    const bool wants_times = queue.device().state<LoneLaunches>().before_launch(kernel_, queue);
    ClEvent event = Dispatch(kernel_, shape_, values_, queue, wants_times).run();
    queue.device().state<LoneLaunches>().after_launch(std::move(event));
  };
  if (!kernel_.launches_kernels) return start();
  run_with_children(kernel_, queue, start,
                    [&](const void* stub, const LaunchShape& shape, void* const* arguments) {
                      Launch(queue.device(), stub, shape, arguments).run(queue);
                    });
}

std::optional<cudaGraphNodeParams> Launch::as_node() const {
  const auto narrow = [](const Shape& sizes) { return dim3(sizes[0], sizes[1], sizes[2]); };
  return {{.type = cudaGraphNodeTypeKernel,
           .kernel = {const_cast<void*>(stub_), narrow(shape_.grid), narrow(shape_.block),
                      static_cast<unsigned>(shape_.dynamic_shared)}}};
}

void Launch::check_attribute(const cudaLaunchAttribute& attribute) const {
  if (attribute.id == cudaLaunchAttributeCooperative) {
    require(!attribute.val.cooperative || is_resident(kernel_, shape_),
            cudaErrorCooperativeLaunchTooLarge);
    return;
  }
  // The rest are hints.
  require(attribute.id == cudaLaunchAttributeIgnore ||
          attribute.id == cudaLaunchAttributeAccessPolicyWindow ||
          attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization ||
          attribute.id == cudaLaunchAttributePriority);
}

std::vector<std::span<const std::byte>> Launch::arguments() const {
  std::vector<std::span<const std::byte>> all;
  const std::byte* next = values_.bytes.data();
  for (const std::size_t size : kernel_.argument_sizes)
    all.emplace_back(std::exchange(next, next + size), size);
  return all;
}

void Launch::build() const {
  if (kernel_.device().capabilities().quirks.runs_cuda) return;
  std::optional<BuildPause> pause;
  if (!kernel_.has_chosen_forms()) pause.emplace(*legacy_queue(kernel_.device()));
  Variant variant =
      kernel_.plain_variant(*kernel_.forms().front(), shape_.block, shape_.dynamic_shared);
  variant.unchecked = values_.stray_pointers(kernel_.device(), *variant.form);
  if (kernel_.find(variant)) return;
  if (!pause) pause.emplace(*legacy_queue(kernel_.device()));
  kernel_.build(variant);
}

} // namespace cuport::runtime
