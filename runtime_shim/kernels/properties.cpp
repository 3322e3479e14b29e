#include "runtime_shim/kernels/properties.h"

#include "runtime_shim/device/clock_rate.h"
#include "runtime_shim/device/memory_system.h"
#include "runtime_shim/memory/storage.h"
#include "runtime_shim/queue/build_pauses.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {
namespace {

constexpr int kRegisters = 65536;

int clamped(std::uint64_t value) {
  return static_cast<int>(std::min<std::uint64_t>(value, INT_MAX));
}

// Other vendors' GPUs get the values of compute capability 7.0.
std::pair<int, int> resident_threads_and_blocks(const Capabilities& device) {
  if (device.is_cpu) return {clamped(device.max_group_size), 1};
  switch (device.nvidia_architecture) {
  case 75: return {1024, 16};
  case 86:
  case 87: return {1536, 16};
  case 89:
  case 120: return {1536, 24};
  default: return {2048, 32};
  }
}

void describe_execution(const Capabilities& device, cudaDeviceProp& p) {
  const auto architecture = static_cast<int>(program_architecture(device.nvidia_architecture * 10));
  p.major = architecture / 100;
  p.minor = architecture / 10 % 10;
  p.multiProcessorCount = clamped(device.compute_units);
  p.warpSize = 32;
  p.clockRate = clamped(std::uint64_t{clock_megahertz(device)} * 1000);
  p.maxThreadsPerBlock = clamped(device.max_group_size);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = clamped(std::min(device.max_group_shape[axis], kLargestBlock[axis]));
    p.maxGridSize[axis] = clamped(kLargestGrid[axis]);
  }
  std::tie(p.maxThreadsPerMultiProcessor, p.maxBlocksPerMultiProcessor) =
      resident_threads_and_blocks(device);
  p.regsPerBlock = p.regsPerMultiprocessor = kRegisters;
  p.cooperativeLaunch = p.concurrentKernels = p.deviceOverlap = p.asyncEngineCount = 1;
  p.streamPrioritiesSupported = greatest_priority(device) != 0;
  p.singleToDoublePrecisionPerfRatio = device.doubles ? 2 : 0;
}

void describe_memory(const Capabilities& device, cudaDeviceProp& p) {
  p.totalGlobalMem = device.global_bytes;
  p.totalConstMem = std::min<std::size_t>(device.constant_bytes, 64 << 10);
  p.memPitch = INT_MAX;
  p.sharedMemPerBlock = default_shared_limit(device);
  p.sharedMemPerBlockOptin = device.static_local_bytes;
  p.reservedSharedMemPerBlock = device.nvidia_architecture >= 80 ? 1024 : 0;
  p.sharedMemPerMultiprocessor = p.sharedMemPerBlockOptin + p.reservedSharedMemPerBlock;
  p.ECCEnabled = device.error_correction;
  p.accessPolicyMaxWindowSize = INT_MAX; // The calls that it limits are hints, and change nothing.
  p.globalL1CacheSupported = p.localL1CacheSupported = device.cache_bytes != 0;
  p.integrated = device.unified_memory;
  p.unifiedAddressing = p.canMapHostMemory = p.hostRegisterSupported = p.managedMemory = 1;
  p.memoryPoolsSupported = 1;
  p.canUseHostPointerForRegisteredMem =
      device.quirks.reaches_host_memory || device.quirks.reaches_pinned_memory;
  p.hostNativeAtomicSupported = device.fine_svm && device.svm_atomics;
  p.concurrentManagedAccess = device.quirks.pages_memory || (p.hostNativeAtomicSupported &&
                                                             !device.quirks.fine_svm_stays_on_host);
  p.directManagedMemAccessFromHost = device.fine_svm && !device.quirks.fine_svm_stays_on_host;
}

// Textures need no images, so these limits are CUDA's on every device.
void describe_textures(cudaDeviceProp& p) {
  const auto set = [](int* field, std::initializer_list<int> values) {
    std::ranges::copy(values, field);
  };
  p.textureAlignment = p.surfaceAlignment = kAllocationAlignment;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  p.maxTexture1DLinear = 1 << 28;
  p.maxSurface1D = 32768;
  set(p.maxTexture1DLayered, {32768, 2048});
  set(p.maxTexture2D, {131072, 65536});
  set(p.maxTexture2DLinear, {131072, 65000, 2097120});
  set(p.maxTexture2DLayered, {32768, 32768, 2048});
  set(p.maxTexture3D, {16384, 16384, 16384});
  set(p.maxSurface2D, {131072, 65536});
  set(p.maxSurface3D, {16384, 16384, 16384});
}

// The first form that builds without textures at hand.
const BuiltVariant& any_build(LoadedKernel& kernel, std::size_t threads) {
  const QueuePointer queue = legacy_queue(kernel.device());
  std::optional<BuildPause> pause;
  if (!kernel.has_chosen_forms()) pause.emplace(*queue);
  for (;;) {
    const Variant variant = kernel.plain_variant(*kernel.forms().front(), {threads, 1, 1}, 0);
    // The needs of one block size stand for all, or a search for the best would build dozens.
    const BuiltVariant* built = kernel.first_built();
    if (!built) built = kernel.find(variant);
    if (built && !built->kernel) throw Error(cudaErrorNoKernelImageForDevice, built->failure);
    if (built) return *built;
    if (!pause) pause.emplace(*queue);
    kernel.build(variant);
  }
}

} // namespace

cudaDeviceProp properties_of(const Capabilities& device) {
  cudaDeviceProp p{};
  device.name.copy(p.name, sizeof p.name - 1);
  std::memcpy(p.uuid.bytes, device.uuid.data(), sizeof p.uuid.bytes);
  p.pciDomainID = clamped(device.pci_domain);
  p.pciBusID = clamped(device.pci_bus);
  p.pciDeviceID = clamped(device.pci_device);
  describe_execution(device, p);
  describe_memory(device, p);
  describe_textures(p);
  return p;
}

void add_memory_system(const Capabilities& device, cudaDeviceProp& p) {
  const MemorySystem memory = memory_system_of(device);
  p.memoryClockRate = clamped(std::uint64_t{memory.megahertz} * 1000);
  p.memoryBusWidth = clamped(memory.bus_bits);
  p.l2CacheSize = p.persistingL2CacheMaxSize = clamped(memory.l2_bytes);
}

int attribute_of(const Capabilities& device, int attribute) {
  cudaDeviceProp p = properties_of(device);
  if (attribute == cudaDevAttrMemoryClockRate || attribute == cudaDevAttrGlobalMemoryBusWidth ||
      attribute == cudaDevAttrL2CacheSize || attribute == cudaDevAttrMaxPersistingL2CacheSize)
    add_memory_system(device, p);
  switch (attribute) {
#define ATTRIBUTE(name, field)                                                                     \
  case cudaDevAttr##name: return clamped(p.field);
#include "runtime_shim/kernels/device_attributes.inc"
#undef ATTRIBUTE
  case cudaDevAttrMemSyncDomainCount: return 1;
  case cudaDevAttrCanFlushRemoteWrites:
  case cudaDevAttrD3D12CigSupported:
  case cudaDevAttrVulkanCigSupported:
  case cudaDevAttrHostNumaMemoryPoolsSupported:
  case cudaDevAttrHostMemoryPoolsSupported:
  case cudaDevAttrOnlyPartialHostNativeAtomicSupported: return 0;
  default: throw Error(cudaErrorInvalidValue);
  }
}

cudaFuncAttributes attributes_of(LoadedKernel& kernel) {
  const BuiltVariant& built = any_build(kernel, std::min<std::size_t>(kernel.max_threads(), 256));
  const module::Module& module = kernel.unit().module();
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = kernel.kernel().static_shared_bytes;
  for (const module::Variable& variable : module.variables)
    if (variable.kind == module::VariableKind::Constant) attributes.constSizeBytes += variable.size;
  attributes.localSizeBytes = built.private_bytes;
  attributes.maxThreadsPerBlock = clamped(kernel.max_threads());
  // Programs divide by this number. 32 is the most that never limits occupancy.
  attributes.numRegs = built.registers.count ? built.registers.count : 32;
  attributes.ptxVersion = attributes.binaryVersion = clamped(module.architecture / 10);
  attributes.maxDynamicSharedSizeBytes = clamped(kernel.max_dynamic_shared);
  attributes.preferredShmemCarveout = kernel.carveout;
  return attributes;
}

int resident_blocks(LoadedKernel& kernel, int block_size, std::size_t dynamic_shared) {
  require(block_size > 0);
  const cudaDeviceProp device = properties_of(kernel.device().capabilities());
  const cudaFuncAttributes needs = attributes_of(kernel);
  if (block_size > needs.maxThreadsPerBlock || dynamic_shared > kernel.max_dynamic_shared) return 0;
  // Only NVIDIA's limits are known. A guess may size a launch, but must not make blocks wait.
  if (kernel.kernel().wait_line && !kernel.device().capabilities().nvidia_architecture) return 1;

  const int warps = (block_size + 31) / 32;
  // A block that lacks registers is built again with fewer, so one always fits.
  const int by_registers = std::max(clamped(blocks_by_registers(needs.numRegs, block_size)), 1);
  std::size_t shared = needs.sharedSizeBytes + dynamic_shared + device.reservedSharedMemPerBlock;
  if (kernel.kernel().wait_line) {
    // The form and the driver may add shared memory, which is given out in units.
    constexpr std::size_t kUnit = 256;
    const BuiltVariant& built = *kernel.first_built();
    const std::size_t declared = built.local_bytes - built.variant.static_dynamic_bytes;
    shared += std::max(declared, needs.sharedSizeBytes) - needs.sharedSizeBytes;
    shared = (shared + kUnit - 1) / kUnit * kUnit;
    kernel.promised_registers = (needs.numRegs + 7) / 8 * 8;
  }
  return std::min({device.maxBlocksPerMultiProcessor,
                   device.maxThreadsPerMultiProcessor / 32 / warps, by_registers,
                   clamped(device.sharedMemPerMultiprocessor / std::max<std::size_t>(shared, 1))});
}

} // namespace cuport::runtime
