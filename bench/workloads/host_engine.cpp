#include "bench/machine/host.h"
#include "bench/workloads/engine.h"
#include "bench/workloads/host.h"

#include <cstdlib>
#include <cstring>
#include <vector>

namespace cuport::bench {
namespace {

class HostEngine final : public Engine {
public:
  bool is_host() const override { return true; }

  Buffer allocate(std::size_t bytes, bool /*is_scratch*/) override {
    constexpr std::size_t kAlignment = 512;
    void* const memory = std::aligned_alloc(kAlignment, (bytes / kAlignment + 1) * kAlignment);
    if (!memory) throw Unfit("it does not fit in the host's memory");
    return {.host = {memory, std::free}, .bytes = bytes};
  }
  std::unique_ptr<Texture> make_texture(int, int, bool) override {
    throw Unfit("the host has no textures");
  }

  void upload(const Buffer& /*buffer*/) override {}
  void download(const Buffer& /*buffer*/) override {}
  void poison(const Buffer& buffer) override { std::memset(buffer.host.get(), 0xFF, buffer.bytes); }
  void finish() override {}

  Batch time(const Run& before, const Run& run, int runs) override {
    before();
    const double start = seconds_now();
    for (int count = 0; count < runs; ++count) run();
    return {seconds_now() - start};
  }

  void flush_caches() override {
    other_data_.resize(256 << 20);
    parallel_for(other_data_.size(), [&](std::size_t first, std::size_t end) {
      for (std::size_t index = first; index < end; index += 64) ++other_data_[index];
    });
  }

private:
  std::vector<unsigned char> other_data_;
};

} // namespace

std::unique_ptr<Engine> make_host_engine() { return std::make_unique<HostEngine>(); }

} // namespace cuport::bench
