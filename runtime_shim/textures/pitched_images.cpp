#include "runtime_shim/textures/pitched_images.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"

#include <algorithm>

namespace cuport::texture {
namespace {

using runtime::Queue;
using runtime::work_count;

// Together they take at most a sixteenth of the device's memory.
constexpr std::size_t kMostCopies = 8, kShareOfMemory = 128;
// Software loses about as much time over these as it takes to make an image.
constexpr std::size_t kThreadsBeforeImage = 1 << 22;
// Over these, a filter in software loses more than a copy takes.
constexpr std::size_t kThreadsForEachCopy = 1 << 18;

bool may_copy(const runtime::Place& place, const CuportTexture& layout, Queue& queue) {
  runtime::Device& device = queue.device();
  const std::size_t bytes = std::size_t{layout.row_pitch} * layout.height;
  if (device.addressing() != runtime::Addressing::BufferAddresses || runtime::any_migrates() ||
      !place || &place.allocation->device != &device ||
      place.allocation->kind != runtime::MemoryKind::Device || place.allocation->is_variable ||
      !place.holds(bytes) || bytes > device.capabilities().global_bytes / kShareOfMemory ||
      runtime::is_far(device, place.allocation->storage.offset + place.offset + bytes))
    return false;
  // Another stream may be changing the memory, or reading the image.
  return std::ranges::all_of(runtime::busy_queues(device), [&](const runtime::QueuePointer& busy) {
    return busy.get() == &queue;
  });
}

} // namespace

// The beginning of the launch has added one.
bool PitchedImages::Copy::is_unchanged() const {
  return unchanged_to != 0 && unchanged_to + 1 >= work_count();
}

PitchedImages::Copy& PitchedImages::copy_of(const CuportTexture& layout,
                                            const runtime::AllocationPointer& allocation) {
  std::erase_if(copies_, [](const Copy& copy) { return copy.allocation.expired(); });
  const auto shape = [](const CuportTexture& each) {
    return std::tuple(each.texels, each.width, each.height, each.row_pitch, each.type);
  };
  const auto found = std::ranges::find_if(copies_, [&](const Copy& copy) {
    return shape(copy.layout) == shape(layout) && copy.allocation.lock() == allocation;
  });
  if (found != copies_.end())
    copies_.splice(copies_.begin(), copies_, found);
  else
    copies_.push_front({allocation, layout});
  if (copies_.size() > kMostCopies) copies_.pop_back();
  return copies_.front();
}

bool PitchedImages::fill(Copy& copy, Queue& queue) {
  const CuportTexture& layout = copy.layout;
  const std::uint64_t before = work_count();
  const cudaExtent box{std::size_t{layout.width} * layout.texel_bytes, layout.height, 1};
  copy.is_filled = copy.image->update(reinterpret_cast<const void*>(layout.texels),
                                      layout.row_pitch, {}, box, queue);
  copy.has_failed = !copy.is_filled;
  // That work has changed none of the program's memory.
  for (Copy& each : copies_)
    if (each.unchanged_to != 0 && each.unchanged_to + 1 >= before) each.unchanged_to = work_count();
  if (copy.is_filled) runtime::trace("copied pitched memory to an image");
  return copy.is_filled;
}

std::optional<ImageView> PitchedImages::view(const Texture& texture, std::size_t threads,
                                             Queue& queue) {
  const CuportTexture& layout = texture.descriptor;
  const runtime::ResourceLock lock(&queue.device()); // A library may hold the queue's scratch.
  const runtime::Place place = runtime::find_place(reinterpret_cast<const void*>(layout.texels));
  if (!may_copy(place, layout, queue)) return std::nullopt;
  Copy& copy = copy_of(layout, place.allocation);
  const bool is_unchanged = copy.is_unchanged();
  copy.is_filled &= is_unchanged;
  copy.unchanged_to = work_count();
  if (copy.is_filled) return copy.image->view(layout, 2);

  const bool is_filtered = (layout.flags & kCuportLinearFilter) != 0;
  const bool pays = copy.threads >= kThreadsBeforeImage &&
                    4 * threads >= std::size_t{layout.width} * layout.height &&
                    (is_unchanged || (is_filtered && threads >= kThreadsForEachCopy));
  copy.threads += threads;
  if (!pays || copy.has_failed) return std::nullopt;
  if (!copy.image)
    copy.image =
        Image::of(texture.resource.format, {layout.width, layout.height, 0}, 0, layout.type);
  copy.has_failed = !copy.image;
  const std::optional<ImageView> view = copy.image ? copy.image->view(layout, 2) : std::nullopt;
  return view && fill(copy, queue) ? view : std::nullopt;
}

void PitchedImages::note_launch(const std::function<bool(const runtime::Allocation&)>& may_change) {
  for (Copy& copy : copies_) {
    const runtime::AllocationPointer allocation = copy.allocation.lock();
    const bool stays = allocation && copy.is_unchanged() && !may_change(*allocation);
    copy.unchanged_to = stays ? work_count() + 1 : 0;
  }
}

} // namespace cuport::texture
