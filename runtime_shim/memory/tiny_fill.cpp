#include "runtime_shim/memory/tiny_fill.h"

#include "runtime_shim/opencl/observer.h"
#include "support/never_destroyed.h"

#include <map>

namespace cuport::runtime {

bool fill_by_upload(Queue& queue, const Region& to, FillPattern value, const cudaExtent& box) {
  constexpr std::size_t kLargest = 256;
  const std::uint8_t byte = value.word;
  if (volume(box) > kLargest || !to.is_dense(box) || value.word != byte * 0x01010101U) return false;
  // It goes without a flush, so no other stream's kernel may be waiting for it.
  if (queue.device().addressing() != Addressing::BufferAddresses || observer || queue.profiles() ||
      !is_alone_at_work(queue))
    return false;

  // The driver reads a row at any later time, so none ever changes.
  struct Rows : std::map<std::uint8_t, std::vector<std::uint8_t>> {};
  const auto row = support::never_destroyed<Rows>().try_emplace(byte, kLargest, byte).first;
  check(enqueue_write(queue.handle(), to.buffer, to.offset, volume(box), row->second.data()),
        "fill device memory");
  if (queue.has_only_uploads()) queue.note_upload();
  return true;
}

} // namespace cuport::runtime
