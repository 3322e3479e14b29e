#include "runtime_shim/commands/small_transfer.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/memory/synchronize.h"

#include <cstring>

namespace cuport::runtime {
namespace {

// Larger copies would need a wait for each piece, and the driver's own way is nearly as fast there.
constexpr std::size_t kLargestPinned = 1 << 20, kUploadBytes = kLargestPinned;
// The device fetches one piece while the host copies the next.
constexpr std::size_t kPieceBytes = 128 << 10, kLineBytes = 64;

struct Pages {
  std::shared_ptr<void> pinned; // For uploads, and then for one download.
  bool was_tried = false, is_downloading = false;
  // Uploads take one piece after another, until all of them are known to have ended.
  std::size_t used = 0;
  QueuePointer uploader;
  std::uint64_t uploaded_to = 0; // Its position after the last.
};

// Null if the device has none.
std::byte* pinned_pages(Device& device) {
  Pages& pages = device.state<Pages>();
  if (!std::exchange(pages.was_tried, true))
    pages.pinned = pinned_host_pages(device, kUploadBytes + kLargestPinned);
  return static_cast<std::byte*>(pages.pinned.get());
}

// Null if earlier uploads may still be reading all of it.
std::byte* room_for_upload(Queue& queue, std::size_t bytes) {
  std::byte* const start = pinned_pages(queue.device());
  Pages& pages = queue.device().state<Pages>();
  if (pages.uploader && pages.uploader->has_passed(pages.uploaded_to)) pages.used = 0;
  if (!start || (pages.used != 0 && pages.uploader.get() != &queue) ||
      pages.used + bytes > kUploadBytes)
    return nullptr;
  pages.uploader = queue.shared_from_this();
  pages.uploaded_to = queue.horizon();
  return start +
         std::exchange(pages.used, pages.used + (bytes + kLineBytes - 1) / kLineBytes * kLineBytes);
}

// As in CUDA, it waits for the work before it, but not for itself. Nobody could tell whether it has
// waited for other such uploads.
bool upload(Queue& queue, const Region& to, const std::byte* from, std::size_t bytes) {
  const bool may_go_on = is_alone_at_work(queue);
  if (!may_go_on || !queue.has_only_uploads() ||
      queue.device().state<Pages>().used + bytes > kUploadBytes)
    synchronize(queue);
  const bool had_only_uploads = queue.has_only_uploads(); // Another thread may have added work.
  {
    Submission submission(queue);
    submission.has_only_kernels(); // A write starts as a kernel does.
    std::byte* const room = room_for_upload(queue, bytes);
    if (!room) return false;
    for (std::size_t at = 0; at < bytes; at += kPieceBytes) {
      const std::size_t piece = std::min(kPieceBytes, bytes - at);
      std::memcpy(room + at, from + at, piece);
      check_execution(queue.device(),
                      enqueue_write(queue.handle(), to.buffer, to.offset + at, piece, room + at));
    }
    if (had_only_uploads) queue.note_upload();
  }
  if (!may_go_on || !had_only_uploads) synchronize(queue);
  return true;
}

bool download(Queue& queue, std::byte* to, const Region& from, std::size_t bytes) {
  std::byte* const start = pinned_pages(queue.device());
  // A reset by another thread must not take them away during the wait.
  const std::shared_ptr<void> kept = queue.device().state<Pages>().pinned;
  if (!start || std::exchange(queue.device().state<Pages>().is_downloading, true)) return false;
  {
    Submission submission(queue);
    submission.skip_flush();
    check_execution(queue.device(), enqueue_read(queue.handle(), from.buffer, from.offset, bytes,
                                                 start + kUploadBytes));
  }
  queue.finish(); // If it throws, the device has failed, and only a reset mends that.
  std::memcpy(to, start + kUploadBytes, bytes);
  queue.device().state<Pages>().is_downloading = false;
  settle(queue.device());
  return true;
}

// A profiling queue would take twice as long, and an idle stream has no order to keep.
bool transfer_beside(Queue& queue, const Region& to, const Region& from, std::size_t bytes) {
  queue.follow_default_rules();
  if (to.buffer) queue.finish();
  if (queue.may_be_busy()) return false;
  const cl_command_queue plain = queue.side_queue();
  cl_int status = CL_SUCCESS;
  {
    const Unlocked unlocked;
    status = enqueue_transfer(plain, to, from, {bytes, 1, 1}, to.buffer ? CL_FALSE : CL_TRUE);
    if (to.buffer && status == CL_SUCCESS) status = clFinish(plain);
  }
  queue.note_work_beside();
  check_execution(queue.device(), status);
  settle(queue.device());
  return true;
}

} // namespace

void prepare_small_transfers(Device& device) { pinned_pages(device); }

bool transfer_small(Queue& queue, const Region& to, const Region& from, std::size_t bytes) {
  if (queue.profiles())
    return bytes <= kLargestSmall && queue.device().capabilities().quirks.starts_unflushed &&
           transfer_beside(queue, to, from, bytes);
  if (bytes > kLargestPinned || queue.device().addressing() != Addressing::BufferAddresses)
    return false;
  return to.buffer ? upload(queue, to, from.host, bytes) : download(queue, to.host, from, bytes);
}

} // namespace cuport::runtime
