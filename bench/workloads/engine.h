// Where a problem's arrays live and its variants run: a device behind CUDA's runtime API, whether
// NVIDIA's or cuport's, or the host alone.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>

namespace cuport::bench {

// This cannot be run here, through no fault: it is skipped, with the message.
struct Unfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The same bytes on the host and on the device. The host's engine has none of the second.
struct Buffer {
  std::shared_ptr<void> host, device;
  std::size_t bytes = 0;
};

// A two-dimensional texture over an array, with clamped edges and no filter.
class Texture {
public:
  virtual ~Texture() = default;
  virtual void upload(const void* texels) = 0;
  virtual unsigned long long handle() const = 0;
};

using Run = std::function<void()>;

struct Batch {
  double seconds = 0;
  bool waited_for_host = false; // A GPU may have run out of work between launches.
};

// Everything throws Unfit or std::runtime_error.
class Engine {
public:
  virtual ~Engine() = default;

  virtual bool is_host() const = 0;
  virtual bool has_doubles() const { return true; }
  // The host's copy of scratch memory is left out on a device.
  virtual Buffer allocate(std::size_t bytes, bool is_scratch) = 0;
  virtual std::unique_ptr<Texture> make_texture(int width, int height, bool halves) = 0;

  virtual void upload(const Buffer& buffer) = 0;
  virtual void download(const Buffer& buffer) = 0;
  // Sets every bit of both copies, which makes NaN of any floating-point type.
  virtual void poison(const Buffer& buffer) = 0;
  virtual void finish() = 0; // Waits, and reports the errors of launches.

  // Times `runs` runs in a row by the device's own clock. `before` sets the caches, untimed.
  virtual Batch time(const Run& before, const Run& run, int runs) = 0;
  // Pushes a problem's data out of the caches.
  virtual void flush_caches() = 0;
};

std::unique_ptr<Engine> make_host_engine();

} // namespace cuport::bench
