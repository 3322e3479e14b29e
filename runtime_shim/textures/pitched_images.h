// Hidden images of pitched memory, which NVIDIA's OpenCL cannot give to the texture units itself.
//
// An image is a copy, so it counts as current only while the device has had no other work than
// launches that provably leave its memory alone. It is made and refreshed only where that pays.
#pragma once

#include "runtime_shim/textures/texture.h"

#include <functional>
#include <list>

namespace cuport::texture {

class PitchedImages {
public:
  // For a launch of so many threads, whose work is open in the queue. It may add a copy to that
  // work. None if the texture is better read in software.
  std::optional<ImageView> view(const Texture& texture, std::size_t threads, runtime::Queue& queue);

  bool is_empty() const { return copies_.empty(); }
  // Just before the work of any launch ends.
  void note_launch(const std::function<bool(const runtime::Allocation&)>& may_change);

private:
  struct Copy {
    std::weak_ptr<runtime::Allocation> allocation;
    CuportTexture layout;
    std::uint64_t unchanged_to = 0; // A value of work_count().
    std::size_t threads = 0;        // Of all its launches.
    std::unique_ptr<Image> image;
    bool is_filled = false, has_failed = false;

    bool is_unchanged() const;
  };

  Copy& copy_of(const CuportTexture& layout, const runtime::AllocationPointer& allocation);
  bool fill(Copy& copy, runtime::Queue& queue);

  std::list<Copy> copies_; // The last to be used comes first.
};

} // namespace cuport::texture
