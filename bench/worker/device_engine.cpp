// A device behind CUDA's runtime API. Both sides compile this file, so both are timed alike.
#include "bench/worker/side.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstring>

void launch_lead_in(int steps, float* value); // In kernels_cuda/peaks.cu.

namespace cuport::bench {
namespace {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const std::string reason = std::string(" (") + cudaGetErrorName(status) + ")";
  switch (status) {
  case cudaErrorMemoryAllocation: throw Unfit("it does not fit in the device's memory");
  case cudaErrorInvalidConfiguration:
  case cudaErrorLaunchOutOfResources:
    throw Unfit("the device cannot run a launch of this shape" + reason);
  case cudaErrorNotSupported: throw Unfit(std::string("the device cannot ") + doing + reason);
  default:
    throw std::runtime_error(std::string("cannot ") + doing + ": " + cudaGetErrorString(status) +
                             reason);
  }
}

std::shared_ptr<void> device_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate");
  return {memory, cudaFree};
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "make an event");
  return {event, cudaEventDestroy};
}

class ArrayTexture final : public Texture {
public:
  ArrayTexture(int width, int height, bool halves)
      : row_bytes_(static_cast<std::size_t>(width) * (halves ? 2 : 4)), height_(height) {
    const cudaChannelFormatDesc format = {halves ? 16 : 32, 0, 0, 0, cudaChannelFormatKindFloat};
    cudaArray_t array = nullptr;
    const cudaError_t status = cudaMallocArray(&array, &format, width, height);
    check(status == cudaErrorInvalidValue ? cudaErrorNotSupported : status, "make such a texture");
    array_.reset(array, cudaFreeArray);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampling = {};
    for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModePoint;
    sampling.readMode = cudaReadModeElementType;
    check(cudaCreateTextureObject(&handle_, &resource, &sampling, nullptr), "make a texture");
  }
  ~ArrayTexture() override { cudaDestroyTextureObject(handle_); }

  void upload(const void* texels) override {
    check(cudaMemcpy2DToArray(array_.get(), 0, 0, texels, row_bytes_, row_bytes_, height_,
                              cudaMemcpyHostToDevice),
          "copy to a texture");
  }
  unsigned long long handle() const override { return handle_; }

private:
  std::size_t row_bytes_, height_;
  std::shared_ptr<cudaArray> array_;
  cudaTextureObject_t handle_ = 0;
};

class DeviceEngine final : public Engine {
public:
  explicit DeviceEngine(bool is_cpu) : host_(is_cpu ? make_host_engine() : nullptr) {
    check(cudaMemset(lead_value_.get(), 0, sizeof(float)), "fill memory");
  }

  bool is_host() const override { return false; }

  bool has_doubles() const override {
    int ordinal = 0, ratio = 0;
    check(cudaGetDevice(&ordinal), "find the device");
    check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal),
          "ask about double precision");
    return ratio != 0;
  }

  // Pinned memory, so that a transfer's time is the link's and not that of a driver's staging.
  Buffer allocate(std::size_t bytes, bool is_scratch) override {
    Buffer buffer = {.device = device_memory(bytes), .bytes = bytes};
    if (is_scratch) return buffer;
    void* memory = nullptr;
    const cudaError_t status = cudaMallocHost(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw Unfit("it does not fit in the host's pinned memory");
    }
    check(status, "allocate pinned memory");
    buffer.host.reset(memory, cudaFreeHost);
    return buffer;
  }
  std::unique_ptr<Texture> make_texture(int width, int height, bool halves) override {
    return std::make_unique<ArrayTexture>(width, height, halves);
  }

  void upload(const Buffer& buffer) override {
    check(cudaMemcpy(buffer.device.get(), buffer.host.get(), buffer.bytes, cudaMemcpyHostToDevice),
          "copy to the device");
  }
  void download(const Buffer& buffer) override {
    check(cudaMemcpy(buffer.host.get(), buffer.device.get(), buffer.bytes, cudaMemcpyDeviceToHost),
          "copy from the device");
  }
  void poison(const Buffer& buffer) override {
    if (buffer.host) std::memset(buffer.host.get(), 0xFF, buffer.bytes);
    check(cudaMemset(buffer.device.get(), 0xFF, buffer.bytes), "fill memory");
  }
  void finish() override {
    check(cudaGetLastError(), "launch the kernel");
    check(cudaDeviceSynchronize(), "run the kernel");
  }

  // A short kernel ends sooner than the host can launch the next, and OpenCL's launches cost more
  // than CUDA's. So a GPU is kept busy until the whole batch stands in its queue, and the events
  // then see the device's own pace. That also absorbs the switch from the other side's process. On
  // a CPU the busy thread would take a processor from the launches that it waits for.
  Batch time(const Run& before, const Run& run, int runs) override {
    // A step takes some four nanoseconds. Both sides get the same lead, and so the same rest.
    const int lead = host_ ? 0 : std::min(runs, 8) << 17;
    const Batch batch = time_behind(lead, before, run, runs);
    return batch.waited_for_host ? time_behind(4 * lead, before, run, runs) : batch;
  }

  void flush_caches() override {
    constexpr std::size_t kBytes = 512 << 20; // Twice the largest cache of a GPU today.
    if (host_) return host_->flush_caches();
    if (!other_data_) other_data_ = device_memory(kBytes);
    check(cudaMemset(other_data_.get(), 0, kBytes), "fill memory");
  }

private:
  Batch time_behind(int lead, const Run& before, const Run& run, int runs) {
    before();
    if (lead > 0) launch_lead_in(lead, static_cast<float*>(lead_value_.get()));
    check(cudaEventRecord(start_.get()), "record an event");
    for (int count = 0; count < runs; ++count) run();
    check(cudaGetLastError(), "launch the kernel");
    check(cudaEventRecord(stop_.get()), "record an event");
    const bool was_late = lead > 0 && cudaEventQuery(start_.get()) == cudaSuccess;
    cudaGetLastError();
    check(cudaEventSynchronize(stop_.get()), "run the kernel");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "read the events");
    return {milliseconds * 1e-3, was_late};
  }

  std::unique_ptr<Engine> host_; // If the device is the host's processor.
  std::shared_ptr<CUevent_st> start_ = make_event(), stop_ = make_event();
  std::shared_ptr<void> lead_value_ = device_memory(sizeof(float)), other_data_;
};

} // namespace

std::unique_ptr<Engine> make_device_engine(int ordinal, const Device& device) {
  check(cudaSetDevice(ordinal), "open the device");
  return std::make_unique<DeviceEngine>(device.kind == "cpu");
}

} // namespace cuport::bench
