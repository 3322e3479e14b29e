#include "runtime_shim/base/lock.h"
#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/memory/shadow.h"
#include "tests/shim/support.h"

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <thread>

namespace cuport::test {
namespace {

using Memory = Shim;
using SharedMemory = Shim;
using TwoDevices = Shim;

Ints doubled_plus(Ints values, int term) {
  for (int& value : values) value = value * 2 + term;
  return values;
}

TEST_F(Memory, AllocationsAreAlignedAndKeepTheirContents) {
  std::mt19937 random(1);
  std::vector<std::pair<int*, Ints>> live;
  for (int step = 0; step < 150; ++step) {
    if (live.size() > 20) {
      const auto victim = live.begin() + static_cast<int>(random() % live.size());
      ASSERT_EQ(download(victim->first, victim->second.size()), victim->second);
      ASSERT_OK(cudaFree(victim->first));
      live.erase(victim);
    }
    const Ints values = counting(1 + random() % (step % 3 ? 300 : 400000), step);
    live.emplace_back(upload(values), values);
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(live.back().first) % 256, 0U);
  }
}

TEST_F(Memory, FreeMemoryFollowsAllocations) {
  std::size_t before = 0, during = 0, after = 0, total = 0;
  void* block = nullptr;
  ASSERT_OK(cudaMemGetInfo(&before, &total));
  ASSERT_OK(cudaMalloc(&block, 32 << 20));
  ASSERT_OK(cudaMemGetInfo(&during, &total));
  ASSERT_OK(cudaFree(block));
  ASSERT_OK(cudaMemGetInfo(&after, &total));
  EXPECT_GE(before - during, 32U << 20);
  EXPECT_EQ(after, before);
}

TEST_F(Memory, BadAllocationsAndFreesGetTheirCodes) {
  void* block = &block;
  EXPECT_OK(cudaMalloc(&block, 0));
  EXPECT_EQ(block, nullptr);
  EXPECT_EQ(cudaMalloc(nullptr, 4), cudaErrorInvalidValue);
  for (const std::size_t size : {std::size_t{1} << 46, SIZE_MAX}) {
    EXPECT_EQ(cudaMalloc(&block, size), cudaErrorMemoryAllocation);
    EXPECT_EQ(cudaMallocManaged(&block, size), cudaErrorMemoryAllocation);
    EXPECT_EQ(cudaMallocHost(&block, size), cudaErrorMemoryAllocation);
  }
  std::size_t pitch = 0;
  EXPECT_EQ(cudaMallocPitch(&block, &pitch, SIZE_MAX / 2, 64), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaMallocManaged(&block, 4, 99), cudaErrorInvalidValue);

  int* const device = upload(counting(4));
  ASSERT_OK(cudaMallocHost(&block, 4));
  EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFreeHost(device), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(device + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(&pitch), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(device));
  EXPECT_EQ(cudaFree(device), cudaErrorInvalidValue);
  EXPECT_OK(cudaFreeHost(block));
}

TEST_F(Memory, BadCopiesChangeNothing) {
  Ints host = counting(8, 100);
  int* const device = upload(counting(4));
  EXPECT_EQ(cudaMemcpy(device, host.data(), 17, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host.data(), device + 1, 16, cudaMemcpyDefault), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host.data(), device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, host.data(), 4, static_cast<cudaMemcpyKind>(7)),
            cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemcpy2D(device, 4, host.data(), 8, 8, 2, cudaMemcpyDefault),
            cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaMemcpy2D(device, SIZE_MAX, host.data(), 4, 4, 3, cudaMemcpyDefault),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(device, 0, 17), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(host.data(), 0, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy3D(nullptr), cudaErrorInvalidValue);
  EXPECT_OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  EXPECT_EQ(download(device, 4), counting(4));
  EXPECT_EQ(host, counting(8, 100));
}

// A volume of bytes in some kind of memory, and what it should hold.
struct Volume {
  static constexpr std::size_t kDepth = 4, kHeight = 5;
  std::size_t pitch;
  std::vector<unsigned char> expected = std::vector<unsigned char>(pitch * kHeight * kDepth);
  unsigned char* start = nullptr;

  cudaPitchedPtr pitched() const { return {start, pitch, pitch, kHeight}; }
  std::size_t index(const cudaPos& at, std::size_t x, std::size_t y, std::size_t z) const {
    return ((at.z + z) * kHeight + at.y + y) * pitch + at.x + x;
  }
};

TEST_F(Memory, BoxesMoveBetweenAllKindsOfMemory) {
  std::mt19937 random(2);
  std::array<Volume, 6> volumes{{{16}, {23}, {16}, {31}, {19}, {16}}};
  std::vector<unsigned char> pageable = volumes[0].expected;
  volumes[0].start = pageable.data();
  ASSERT_OK(cudaMallocHost(&volumes[1].start, volumes[1].expected.size()));
  ASSERT_OK(cudaMallocManaged(&volumes[2].start, volumes[2].expected.size()));
  for (Volume& volume : volumes) {
    if (!volume.start) {
      ASSERT_OK(cudaMalloc(&volume.start, volume.expected.size()));
    }
    for (unsigned char& byte : volume.expected) byte = static_cast<unsigned char>(random());
    ASSERT_OK(cudaMemcpy(volume.start, volume.expected.data(), volume.expected.size(),
                         cudaMemcpyDefault));
  }
  for (int step = 0; step < 300; ++step) {
    Volume &to = volumes[random() % 6], &from = volumes[random() % 6];
    const cudaExtent box{1 + random() % 16, 1 + random() % 5, 1 + random() % 4};
    const auto place_in = [&](const Volume& volume) {
      return cudaPos{random() % (volume.pitch - box.width + 1), random() % (6 - box.height),
                     random() % (5 - box.depth)};
    };
    const cudaMemcpy3DParms copy{nullptr, place_in(from),   from.pitched(),
                                 nullptr, place_in(to),     to.pitched(),
                                 box,     cudaMemcpyDefault};
    if (&to != &from) {
      ASSERT_OK(step % 2 ? cudaMemcpy3D(&copy) : cudaMemcpy3DAsync(&copy));
    } else if (&to != volumes.data()) {
      cudaPitchedPtr corner = to.pitched();
      corner.ptr = to.start + to.index(copy.dstPos, 0, 0, 0);
      ASSERT_OK(cudaMemset3D(corner, step, box));
    } else {
      continue;
    }
    for (std::size_t n = 0; n < box.width * box.height * box.depth; ++n) {
      const std::size_t x = n % box.width, y = n / box.width % box.height,
                        z = n / box.width / box.height;
      to.expected[to.index(copy.dstPos, x, y, z)] =
          &to == &from ? step & 0xFF : from.expected[from.index(copy.srcPos, x, y, z)];
    }
    std::vector<unsigned char> found(to.expected.size());
    ASSERT_OK(cudaMemcpy(found.data(), to.start, found.size(), cudaMemcpyDefault));
    ASSERT_EQ(found, to.expected) << "step " << step;
  }
}

TEST_F(Memory, AFillKeepsToItsRaggedEnds) {
  std::vector<char> expected(9000), found(9000);
  char* const device = reinterpret_cast<char*>(upload(Ints(2250)));
  ASSERT_OK(cudaMemset(device + 3, 0x17F, 8990));
  std::fill_n(&expected[3], 8990, 0x7F);
  ASSERT_OK(cudaMemcpy(found.data(), device, 9000, cudaMemcpyDeviceToHost));
  EXPECT_EQ(found, expected);
}

TEST_F(Memory, BoxesReachBeyondTwoGibibytes) {
  constexpr std::size_t kPitch = (std::size_t{1} << 30) + 64;
  char* device = nullptr;
  ASSERT_OK(cudaMalloc(&device, 2 * kPitch + 64));
  std::array<char, 6> rows{1, 2, 3, 4, 5, 6};
  char* const far = device + 2 * kPitch;
  ASSERT_OK(cudaMemset(far, 9, 8));
  ASSERT_OK(cudaMemcpy2D(device + 1, kPitch, rows.data(), 2, 2, 3, cudaMemcpyHostToDevice));
  ASSERT_OK(cudaMemcpy(far + 4, device + kPitch + 1, 2, cudaMemcpyDeviceToDevice));
  ASSERT_OK(cudaMemcpy(rows.data(), far, 6, cudaMemcpyDeviceToHost));
  EXPECT_EQ(rows, (std::array<char, 6>{9, 5, 6, 9, 3, 4}));
  ASSERT_OK(cudaMemcpy2D(rows.data(), 2, device + 2, kPitch, 1, 3, cudaMemcpyDeviceToHost));
  EXPECT_EQ(rows, (std::array<char, 6>{2, 5, 4, 9, 6, 4}));
}

TEST_F(Memory, ALargeCopyOfManagedMemoryArrivesWhole) {
  const Ints values = counting((17 << 20) + 1);
  int* managed = nullptr;
  ASSERT_OK(cudaMallocManaged(&managed, values.size() * sizeof(int)));
  ASSERT_OK(cudaMemcpy(managed, values.data(), values.size() * sizeof(int), cudaMemcpyDefault));
  EXPECT_TRUE(download(managed, values.size()) == values);
}

TEST_F(Memory, AShadowFindsThePartsThatChanged) {
  using runtime::kPartBytes;
  constexpr std::size_t kSize = 16 * kPartBytes + 4;
  char* memory = nullptr;
  ASSERT_OK(cudaMalloc(&memory, kSize));
  ASSERT_OK(cudaMemset(memory, 0, kSize));
  const runtime::AllocationPointer allocation = runtime::find_place(memory).allocation;
  runtime::Shadow shadow(allocation->device, kSize);
  const auto changes = [&] {
    EXPECT_OK(cudaDeviceSynchronize());
    const runtime::Lock lock;
    return shadow.find_changes(allocation->storage);
  };
  EXPECT_EQ(changes(), runtime::Parts(17, true));
  runtime::Parts expected(17);
  EXPECT_EQ(changes(), expected);
  for (const std::size_t at : {3 * kPartBytes - 1, kSize - 1}) {
    ASSERT_OK(cudaMemset(memory + at, 1, 1));
    expected[at / kPartBytes] = true;
  }
  EXPECT_EQ(changes(), expected);
}

TEST_F(Memory, OverlappingCopyMovesTheOldContents) {
  int* const device = upload(counting(6));
  ASSERT_OK(cudaMemcpy(device + 1, device, 5 * sizeof(int), cudaMemcpyDeviceToDevice));
  EXPECT_EQ(download(device, 6), (Ints{0, 0, 1, 2, 3, 4}));
}

TEST_F(Memory, AttributesNameTheKind) {
  int *pinned = nullptr, *managed = nullptr, local = 0;
  ASSERT_OK(cudaMallocHost(&pinned, 8));
  ASSERT_OK(cudaMallocManaged(&managed, 8));
  const auto type_of = [](const void* address) {
    cudaPointerAttributes attributes{};
    EXPECT_OK(cudaPointerGetAttributes(&attributes, address));
    return attributes.type;
  };
  EXPECT_EQ(type_of(upload({1, 2}) + 1), cudaMemoryTypeDevice);
  EXPECT_EQ(type_of(pinned + 1), cudaMemoryTypeHost);
  EXPECT_EQ(type_of(managed + 1), cudaMemoryTypeManaged);
  EXPECT_EQ(type_of(&local), cudaMemoryTypeUnregistered);
  EXPECT_OK(cudaMemPrefetchAsync(managed, 8, 0));
  EXPECT_EQ(cudaMemPrefetchAsync(pinned, 8, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemAdvise(managed, 8, cudaMemAdviseSetAccessedBy, 99), cudaErrorInvalidDevice);
}

TEST_F(Memory, KernelsFollowStoredPointers) {
  if (memory_is("buffers")) GTEST_SKIP() << "stored pointers need SVM";
  module::Module module =
      module_of({pointer("table")}, "((__global int*)((__global ulong*)table)[i % 2])[i] += 5;");
  module.kernels[0].loads_pointers = true;
  const Kernel kernel(module);
  for (int round = 0; round < 2; ++round) {
    std::array<int*, 2> targets{upload(counting(1 << 19)), nullptr};
    ASSERT_OK(cudaMallocManaged(&targets[1], kBytes));
    targets[1][3] = 70;
    int* const table = upload(Ints(4));
    ASSERT_OK(cudaMemcpy(table, targets.data(), sizeof targets, cudaMemcpyHostToDevice));
    ASSERT_OK(kernel({1, kBlock}, table));
    EXPECT_EQ(download(targets[0], 3), (Ints{5, 1, 7}));
    EXPECT_EQ(targets[1][3], 75);
    for (int* target : targets) ASSERT_OK(cudaFree(target));
  }
}

// Host and kernel take turns on `host`, with each kind of synchronisation in between.
void take_turns(int* host, int* device) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  ASSERT_OK(cudaStreamCreate(&stream));
  ASSERT_OK(cudaEventCreate(&event));
  int* const unrelated = upload({0});
  const std::function<void()> waits[] = {
      [] { EXPECT_OK(cudaDeviceSynchronize()); },
      [&] { EXPECT_OK(cudaStreamSynchronize(stream)); },
      [&] { EXPECT_OK(cudaEventSynchronize(event)); },
      [&] { download(unrelated, 1); },
      [&] {
        while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
      },
      [&] {
        while (cudaEventQuery(event) == cudaErrorNotReady) continue;
      },
  };
  int round = 0;
  for (const auto& wait : waits) {
    const Ints input = counting(kBlock, ++round);
    std::ranges::copy(input, host);
    ASSERT_OK(double_and_add()({1, kBlock, 0, stream}, device, 1));
    ASSERT_OK(double_and_add()({1, kBlock, 0, stream}, device, 2));
    ASSERT_OK(cudaEventRecord(event, stream));
    wait();
    EXPECT_EQ(Ints(host, host + kBlock), doubled_plus(doubled_plus(input, 1), 2)) << round;
  }
}

TEST_F(SharedMemory, Managed) {
  int* managed = nullptr;
  ASSERT_OK(cudaMallocManaged(&managed, kBytes));
  take_turns(managed, managed);
}

TEST_F(SharedMemory, PinnedByEitherAddress) {
  int *pinned = nullptr, *device = nullptr;
  ASSERT_OK(cudaHostAlloc(&pinned, kBytes, cudaHostAllocMapped));
  take_turns(pinned, pinned);
  ASSERT_OK(cudaHostGetDevicePointer(&device, pinned, 0));
  take_turns(pinned, device);
}

TEST_F(SharedMemory, Registered) {
  Ints host(kBlock);
  int* device = nullptr;
  ASSERT_OK(cudaHostRegister(host.data(), kBytes, cudaHostRegisterMapped));
  EXPECT_EQ(cudaHostRegister(&host[1], 4, 0), cudaErrorHostMemoryAlreadyRegistered);
  ASSERT_OK(cudaHostGetDevicePointer(&device, host.data(), 0));
  take_turns(host.data(), device);
  EXPECT_OK(cudaHostUnregister(host.data()));
  EXPECT_EQ(cudaHostUnregister(host.data()), cudaErrorHostMemoryNotRegistered);
}

TEST_F(SharedMemory, HostWritesBetweenLaunchesAreKeptAndSeen) {
  Ints host(std::size_t{3} * kBlock, 1);
  int* device = nullptr;
  ASSERT_OK(cudaHostRegister(host.data(), 3 * kBytes, cudaHostRegisterMapped));
  ASSERT_OK(cudaHostGetDevicePointer(&device, host.data(), 0));
  ASSERT_OK(double_and_add()({1, kBlock}, device, 1));
  host[kBlock] = 10;
  ASSERT_OK(double_and_add()({1, kBlock}, device + kBlock, 1));
  host.back() = 7;
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ((Ints{host[0], host[kBlock], host[kBlock + 1], host.back()}), (Ints{3, 21, 3, 7}));
  EXPECT_OK(cudaHostUnregister(host.data()));
}

TEST_F(SharedMemory, HostPollsForAKernelsResult) {
  int* pinned = nullptr;
  ASSERT_OK(cudaHostAlloc(&pinned, kBytes, cudaHostAllocMapped));
  std::fill_n(pinned, kBlock, 0);
  ASSERT_OK(double_and_add()({1, kBlock}, pinned, 4));
  while (std::atomic_ref(pinned[0]) == 0) std::this_thread::yield();
  EXPECT_EQ(pinned[0], 4);
}

TEST_F(SharedMemory, HostFunctionTakesATurnBetweenKernels) {
  int* managed = nullptr;
  ASSERT_OK(cudaMallocManaged(&managed, kBytes));
  std::fill_n(managed, kBlock, 1);
  ASSERT_OK(double_and_add()({1, kBlock}, managed, 1));
  ASSERT_OK(
      cudaLaunchHostFunc(nullptr, [](void* data) { *static_cast<int*>(data) *= 10; }, managed));
  ASSERT_OK(double_and_add()({1, kBlock}, managed, 0));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(Ints(managed, managed + 2), (Ints{60, 6}));
}

TEST_F(SharedMemory, StreamsWorkOnPartsOfOneAllocation) {
  constexpr int kPart = 1024, kParts = 3;
  int* managed = nullptr;
  ASSERT_OK(cudaMallocManaged(&managed, sizeof(int) * kPart * kParts));
  const Ints input = counting(std::size_t{kPart} * kParts);
  int* const source = upload(input);
  for (int first = 0; first < kPart * kParts; first += kPart) {
    cudaStream_t stream = nullptr;
    ASSERT_OK(cudaStreamCreate(&stream));
    ASSERT_OK(cudaMemcpyAsync(managed + first, source + first, sizeof(int) * kPart,
                              cudaMemcpyDefault, stream));
    ASSERT_OK(double_and_add()({kPart / kBlock, kBlock, 0, stream}, managed + first, 3));
  }
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(Ints(managed, managed + input.size()), doubled_plus(input, 3));
}

TEST_F(TwoDevices, CopyAndWaitAcross) {
  int count = 0;
  ASSERT_OK(cudaGetDeviceCount(&count));
  if (count < 2) GTEST_SKIP() << "one device; CUPORT_DEVICE=0,0 gives two";
  int* const first = upload(counting(kBlock));
  cudaEvent_t done = nullptr;
  ASSERT_OK(cudaEventCreate(&done));
  Gate gate(nullptr);
  ASSERT_OK(double_and_add()({1, kBlock}, first, 1));
  ASSERT_OK(cudaEventRecord(done));

  ASSERT_OK(cudaSetDevice(1));
  int* const second = upload(Ints(kBlock));
  EXPECT_EQ(cudaEventRecord(done), cudaErrorInvalidResourceHandle);
  ASSERT_OK(cudaStreamWaitEvent(nullptr, done));
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  gate.open();
  ASSERT_OK(cudaMemcpyPeerAsync(second, 1, first, 0, kBytes));
  ASSERT_OK(double_and_add()({1, kBlock}, second, 2));
  EXPECT_EQ(download(second, kBlock), doubled_plus(doubled_plus(counting(kBlock), 1), 2));
  ASSERT_OK(cudaMemset(first, 0, kBytes));
  EXPECT_EQ(download(first, kBlock), Ints(kBlock));
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
}

} // namespace
} // namespace cuport::test
