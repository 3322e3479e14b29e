// Commands as values that can be stored, and builds beside other threads' work.
#include "tests/shim/support.h"

#include "libraries/routines.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/commands/library_call.h"
#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/interop/interop.h"
#include "runtime_shim/kernels/preload.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/streams/stream.h"

#include <chrono>
#include <future>
#include <thread>

namespace {
thread_local std::function<void()> during_next_build;
} // namespace

// The linker sends the runtime's calls of the driver's compiler through here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" decltype(clBuildProgram) __real_cuport_clBuildProgram;
extern "C" cl_int __wrap_cuport_clBuildProgram(cl_program program, cl_uint count,
                                               const cl_device_id* devices, const char* options,
                                               void (*notify)(cl_program, void*), void* data) {
  if (const auto action = std::exchange(during_next_build, nullptr)) action();
  return __real_cuport_clBuildProgram(program, count, devices, options, notify, data);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cuport::test {
namespace {

using Commands = Shim;
using Builds = Shim;

const Kernel& counting_kernel() {
  static const Kernel kernel(module_of({pointer("out")}, "atomic_inc(&out[i]);"));
  return kernel;
}

// Stops the thread's next build in the driver until another thread has done this. If that needs a
// lock that the build holds, the test never ends.
void beside_next_build(std::function<void()> action) {
  during_next_build = [action] { std::thread(action).join(); };
}

TEST_F(Commands, OwnTheirArgumentsAndRunManyTimes) {
  using namespace runtime;
  int* const data = upload(counting(kBlock));
  int* const copy = upload(Ints(kBlock));
  const Lock lock;
  int* argument = data;
  int term = 1;
  void* addresses[] = {static_cast<void*>(&argument), &term};
  const Launch launch(current_device(), double_and_add().stub(), {{1, 1, 1}, {kBlock, 1, 1}},
                      addresses);
  argument = nullptr;
  term = 100;
  const Fill clear({data}, 0, {kBytes, 1, 1}, Call::Asynchronous);
  const Copy save({copy}, {data}, {kBytes, 1, 1}, cudaMemcpyDefault, Call::Asynchronous);
  for (const int launches : {2, 3}) {
    const Stream stream(launches == 2 ? cudaStreamLegacy : cudaStreamPerThread);
    stream.run(clear);
    for (int count = 0; count < launches; ++count) stream.run(launch);
    stream.run(save);
    EXPECT_EQ(download(copy, kBlock), Ints(kBlock, (1 << launches) - 1));
  }
}

TEST_F(Commands, KeepTheirMemoryAlive) {
  using namespace runtime;
  const Lock lock;
  const auto expect_kept = [](const auto& make) {
    int* data = upload(Ints(kBlock));
    const std::weak_ptr allocation = find_place(data).allocation;
    std::unique_ptr<Command> command = make(data);
    ASSERT_OK(cudaFree(data));
    command->run(Stream(nullptr).queue());
    ASSERT_OK(cudaDeviceSynchronize());
    EXPECT_FALSE(allocation.expired());
    command.reset();
    EXPECT_TRUE(allocation.expired());
  };
  const cudaExtent half{kBytes / 2, 1, 1};
  expect_kept([&](int* data) {
    return std::make_unique<Fill>(Strided{data}, 0, half, Call::Asynchronous);
  });
  expect_kept([&](int* data) {
    return std::make_unique<Copy>(Strided{data}, Strided{data + kBlock / 2}, half,
                                  cudaMemcpyDefault, Call::Asynchronous);
  });
  expect_kept([](int* data) {
    void* addresses[] = {static_cast<void*>(&data)};
    return std::make_unique<Launch>(current_device(), counting_kernel().stub(),
                                    LaunchShape{{1, 1, 1}, {kBlock, 1, 1}}, addresses);
  });
  expect_kept([](const void* data) {
    return std::make_unique<LibraryCall>("routine", std::span(&data, 1), [](cudaStream_t) {});
  });
}

TEST_F(Commands, ALibraryCallRunsInTheStreamThatItIsGiven) {
  cudaStream_t made = nullptr, seen = nullptr;
  ASSERT_OK(cudaStreamCreate(&made));
  const runtime::Lock lock;
  const runtime::LibraryCall call("routine", {}, [&](cudaStream_t stream) { seen = stream; });
  for (const cudaStream_t stream : {made, cudaStreamLegacy, cudaStreamPerThread}) {
    runtime::Stream(stream).run(call);
    EXPECT_EQ(seen, stream);
  }
}

TEST(StoredArguments, HoldTheScalarsThatAreReadFromTheHost) {
  using libraries::value_at;
  for (const bool on_device : {false, true}) {
    int n = 3, increment = 2;
    float alpha = 5, x = 0;
    float *alpha_at = &alpha, *x_at = &x;
    const void* const arguments[] = {&n, static_cast<void*>(&alpha_at), static_cast<void*>(&x_at),
                                     &increment};
    const libraries::StoredArguments stored(*libraries::find_routine("cublasSscal_v2"), arguments,
                                            on_device);
    n = increment = 0;
    alpha = 7;
    alpha_at = x_at = nullptr;
    EXPECT_EQ(value_at<int>(stored.get()[0]), 3);
    EXPECT_EQ(value_at<float>(value_at<float*>(stored.get()[1])), on_device ? 7 : 5);
    EXPECT_EQ(value_at<float*>(stored.get()[2]), &x);
    EXPECT_EQ(value_at<int>(stored.get()[3]), 2);
    EXPECT_EQ(stored.pointers().size(), on_device ? 2U : 1U);
  }
}

TEST_F(Commands, ArgumentsMayOutgrowTheirUsualRoom) {
  module::Parameter large = integer("large");
  large.size = 5000;
  module::Kernel kernel;
  kernel.forms.emplace_back().parameters = {large, integer("last")};
  std::vector<std::byte> bytes(large.size + 4, std::byte{1});
  bytes.back() = std::byte{2};
  void* addresses[] = {bytes.data(), &bytes[large.size]};
  const runtime::LoadedKernel loaded(runtime::current_device(), {nullptr, &kernel});
  const runtime::ArgumentValues values(loaded, addresses);
  EXPECT_EQ(std::vector(values.bytes.begin(), values.bytes.end()), bytes);
}

TEST_F(Builds, LetOtherThreadsBuildAndLaunch) {
  int* const other = upload(Ints(kBlock));
  int* managed = nullptr;
  ASSERT_OK(cudaMallocManaged(&managed, kBytes));
  std::fill_n(managed, kBlock, 4);
  beside_next_build([&] { EXPECT_OK(double_and_add()({1, kBlock}, other, 1)); });
  ASSERT_OK(counting_kernel()({1, kBlock}, managed));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(Ints(managed, managed + kBlock), Ints(kBlock, 5));
  EXPECT_EQ(download(other, kBlock), Ints(kBlock, 1));
}

// As on NVIDIA, more than 48 KiB of shared memory must be a static array.
TEST_F(Builds, ForLargeSharedMemoryComeOnceAndBeforeTheLaunch) {
  auto& device = const_cast<runtime::Capabilities&>(runtime::capabilities_of(0));
  constexpr int kLarge = 64 << 10;
  if (!runtime::loads_eagerly(device) || device.static_local_bytes <= kLarge) GTEST_SKIP();
  const runtime::Capabilities before = device;
  device.quirks.large_static_local = true;
  device.local_bytes = 48 << 10;
  for (const bool is_foreseen : {true, false}) {
    module::Module module = module_of(
        {pointer("out"), trailing(module::ParameterKind::DynamicShared, "__local int*", "s")},
        "s[16383 - i] = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = s[16383 - (i ^ 1)] ^ 1;");
    if (is_foreseen) module.kernels[0].launches = {{.dynamic_shared = kLarge}};
    const Kernel kernel(module);
    int* const out = upload(Ints(kBlock));
    EXPECT_EQ(runtime::load_kernel(runtime::current_device(), kernel.stub())
                  .first_built()
                  ->variant.static_dynamic_bytes,
              is_foreseen ? kLarge : 0);
    int builds = 0;
    during_next_build = [&] { ++builds; };
    EXPECT_OK(
        cudaFuncSetAttribute(kernel.stub(), cudaFuncAttributeMaxDynamicSharedMemorySize, kLarge));
    EXPECT_EQ(std::exchange(builds, 0), is_foreseen ? 0 : 1);
    during_next_build = [&] { ++builds; };
    EXPECT_OK(kernel({1, kBlock, kLarge}, out));
    during_next_build = nullptr;
    EXPECT_EQ(builds, 0);
    EXPECT_EQ(download(out, kBlock), counting(kBlock));
  }
  device = before;
}

TEST_F(Builds, KeepTheDefaultStreamsOrder) {
  int* const out = upload(Ints(kBlock, 7));
  cudaStream_t stream = nullptr;
  ASSERT_OK(cudaStreamCreate(&stream));
  std::optional<Gate> gate;
  beside_next_build([&] {
    gate.emplace(cudaStreamLegacy);
    EXPECT_OK(cudaMemsetAsync(out, 0, kBytes));
  });
  ASSERT_OK(counting_kernel()({1, kBlock, 0, stream}, out));
  gate.reset();
  EXPECT_EQ(download(out, kBlock), Ints(kBlock, 1));
}

TEST_F(Builds, OfALibraryLetOtherThreadsLaunch) {
  int* const out = upload(Ints(kBlock));
  const auto count = [&] { EXPECT_OK(counting_kernel()({1, kBlock}, out)); };
  {
    interop::Work work(nullptr);
    beside_next_build(count);
    work.kernel("__kernel void nothing() {}", "", "nothing");
    work.begin_build();
    std::thread(count).join();
    work.end_build();
  }
  EXPECT_EQ(download(out, kBlock), Ints(kBlock, 2));
}

TEST(ResourceLocks, LastThroughABuildButNotThroughAWait) {
  using namespace runtime;
  int takers = 0;
  const auto take = [&] {
    const Lock lock;
    const ResourceLock resource(&takers);
    ++takers;
  };
  std::promise<void> has_lock;
  std::jthread late;
  const Lock lock;
  const ResourceLock resource(&takers);
  {
    const Unlocked waiting;
    std::thread(take).join();
  }
  late = std::jthread([&] {
    const Lock lock;
    has_lock.set_value();
    take();
  });
  {
    // The lock comes back only when that thread has ended, or waits for the resource.
    const Unlocked building(Unlocked::For::Build);
    has_lock.get_future().wait();
  }
  EXPECT_EQ(takers, 1);
}

TEST_F(Builds, ThreadsMayAllBeFirstToLaunch) {
  const Kernel& kernel = counting_kernel();
  int* const out = upload(Ints(kBlock));
  std::array<std::thread, 4> threads;
  for (std::thread& each : threads)
    each = std::thread([&] { EXPECT_OK(kernel({1, kBlock}, out)); });
  for (std::thread& each : threads) each.join();
  EXPECT_EQ(download(out, kBlock), Ints(kBlock, 4));
}

TEST_F(Builds, TakeNothingFromAnotherThreadsTime) {
  cudaEvent_t start = nullptr, stop = nullptr;
  ASSERT_OK(cudaEventCreate(&start));
  ASSERT_OK(cudaEventCreate(&stop));
  for (const cudaStream_t stream : {cudaStreamLegacy, cudaStreamPerThread}) {
    ASSERT_OK(cudaEventRecord(start));
    {
      const runtime::Lock lock;
      const runtime::BuildPause pause(runtime::Stream(nullptr).queue());
      const runtime::Unlocked unlocked(runtime::Unlocked::For::Build);
      std::thread([&] {
        const auto sleep = [](void*) {
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
        };
        ASSERT_OK(cudaEventRecord(start, stream));
        ASSERT_OK(cudaEventSynchronize(start));
        ASSERT_OK(cudaLaunchHostFunc(stream, sleep, nullptr));
        ASSERT_OK(cudaEventRecord(stop, stream));
        ASSERT_OK(cudaEventSynchronize(stop));
      }).join();
    }
    ASSERT_OK(cudaDeviceSynchronize());
    float milliseconds = 0;
    ASSERT_OK(cudaEventElapsedTime(&milliseconds, start, stop));
    EXPECT_GT(milliseconds, 10);
  }
}

} // namespace
} // namespace cuport::test
