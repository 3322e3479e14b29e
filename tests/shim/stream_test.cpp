#include "tests/shim/support.h"

#include "runtime_shim/interop/interop.h"

#include <thread>

namespace cuport::test {
namespace {

using Streams = Shim;
using Events = Shim;
using Interop = Shim;

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  EXPECT_OK(cudaEventCreateWithFlags(&event, flags));
  return event;
}

void step(int* data, int term, cudaStream_t stream) {
  EXPECT_OK(double_and_add()({1, kBlock, 0, stream}, data, term));
}

TEST_F(Streams, DefaultStreamOrdersBlockingStreams) {
  int* const data = upload(Ints(kBlock));
  const cudaStream_t first = new_stream();
  Gate gate(first);
  step(data, 1, first);
  step(data, 0, nullptr);
  step(data, 1, cudaStreamPerThread);
  EXPECT_EQ(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT_OK(cudaGetLastError());
  gate.open();
  EXPECT_EQ(download(data, kBlock), Ints(kBlock, 0b101));
}

TEST_F(Streams, OthersRunBesideOneThatIsHeldUp) {
  int *const held = upload(Ints(kBlock)), *const data = upload(Ints(kBlock));
  step(held, 0, nullptr);
  const cudaStream_t free = new_stream(cudaStreamNonBlocking);
  const Gate gate(nullptr);
  ASSERT_OK(cudaMemsetAsync(held, 1, kBytes));
  step(data, 7, free);
  Ints found(kBlock);
  ASSERT_OK(cudaMemcpyAsync(found.data(), data, kBytes, cudaMemcpyDeviceToHost, free));
  ASSERT_OK(cudaStreamSynchronize(free));
  EXPECT_EQ(found, Ints(kBlock, 7));
}

TEST_F(Streams, TheFirstTimedEventMovesWorkToAProfilingQueueInOrder) {
  ASSERT_OK(cudaDeviceReset());
  const auto queue_of = [](cudaStream_t stream) { return interop::Work(stream).queue(); };
  int* const data = upload(Ints(kBlock));
  const cudaStream_t stream = new_stream();
  const cl_command_queue plain = queue_of(stream);
  Gate gate(stream);
  step(data, 1, stream);
  new_event(cudaEventDisableTiming);
  EXPECT_EQ(queue_of(stream), plain);
  const cudaEvent_t start = new_event(), stop = new_event();
  EXPECT_NE(queue_of(stream), plain);
  ASSERT_OK(cudaEventRecord(start, stream));
  step(data, 0, stream);
  ASSERT_OK(cudaEventRecord(stop, stream));
  EXPECT_EQ(cudaEventQuery(start), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(download(data, kBlock), Ints(kBlock, 0b10));
  float milliseconds = -1;
  ASSERT_OK(cudaEventElapsedTime(&milliseconds, start, stop));
  EXPECT_GE(milliseconds, 0);
}

TEST_F(Streams, AnEventHasATimeWhileACommandKeepsItsStreamOnAPlainQueue) {
  ASSERT_OK(cudaDeviceReset());
  const cudaStream_t stream = new_stream();
  cudaEvent_t event = nullptr;
  {
    const interop::Work work(stream);
    const cl_command_queue plain = work.queue();
    ASSERT_OK(cudaEventRecord(event = new_event(), stream));
    EXPECT_EQ(work.queue(), plain);
  }
  ASSERT_OK(cudaStreamSynchronize(stream));
  float milliseconds = -1;
  ASSERT_OK(cudaEventElapsedTime(&milliseconds, event, event));
  EXPECT_EQ(milliseconds, 0);
}

TEST_F(Streams, WaitIsForTheRecordBeforeIt) {
  int* const data = upload(Ints(kBlock));
  const cudaStream_t first = new_stream(), second = new_stream(), idle = new_stream();
  const cudaEvent_t event = new_event(cudaEventDisableTiming);
  EXPECT_OK(cudaStreamWaitEvent(second, event)); // Never recorded, so no wait.
  Gate gate(first);
  step(data, 1, first);
  ASSERT_OK(cudaEventRecord(event, first));
  ASSERT_OK(cudaStreamWaitEvent(second, event));
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  ASSERT_OK(cudaEventRecord(event, idle));
  step(data, 0, second);
  EXPECT_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(download(data, kBlock), Ints(kBlock, 0b10));
}

TEST_F(Streams, PageableSourceMayChangeAtOnce) {
  int* const data = upload(Ints(kBlock));
  Ints source = counting(kBlock);
  Gate gate(nullptr);
  ASSERT_OK(cudaMemcpyAsync(data, source.data(), kBytes, cudaMemcpyHostToDevice));
  source.assign(kBlock, -5);
  gate.open();
  EXPECT_EQ(download(data, kBlock), counting(kBlock));
}

TEST_F(Streams, PinnedSourceIsReadInOrder) {
  int *const data = upload(Ints(kBlock)), *pinned = nullptr;
  ASSERT_OK(cudaMallocHost(&pinned, kBytes));
  Gate gate(nullptr);
  ASSERT_OK(cudaMemcpyAsync(data, pinned, kBytes, cudaMemcpyHostToDevice));
  std::fill_n(pinned, kBlock, 9);
  gate.open();
  EXPECT_EQ(download(data, kBlock), Ints(kBlock, 9));
}

TEST_F(Streams, WorkOutlivesItsStreamAndItsFree) {
  int *const result = upload(Ints(kBlock)), *temporary = nullptr;
  const cudaStream_t stream = new_stream();
  Gate gate(stream);
  ASSERT_OK(cudaMallocAsync(&temporary, kBytes, stream));
  ASSERT_OK(cudaMemsetAsync(temporary, 0, kBytes, stream));
  step(temporary, 4, stream);
  ASSERT_OK(cudaMemcpyAsync(result, temporary, kBytes, cudaMemcpyDefault, stream));
  ASSERT_OK(cudaFreeAsync(temporary, stream));
  ASSERT_OK(cudaStreamDestroy(stream));
  int* other = nullptr;
  ASSERT_OK(cudaMalloc(&other, kBytes));
  EXPECT_NE(other, temporary);
  gate.open();
  EXPECT_EQ(download(result, kBlock), Ints(kBlock, 4));
}

TEST_F(Streams, CallbacksRunInOrderAndMayNotWait) {
  static Ints calls;
  calls.clear();
  const cudaStream_t stream = new_stream();
  for (int& position : counting(40)) {
    const auto note = [](cudaStream_t own, cudaError_t status, void* data) {
      EXPECT_OK(status);
      EXPECT_EQ(cudaStreamSynchronize(own), cudaErrorNotPermitted);
      calls.push_back(static_cast<int>(reinterpret_cast<std::intptr_t>(data)));
    };
    ASSERT_OK(
        cudaStreamAddCallback(stream, note, reinterpret_cast<void*>(std::intptr_t{position}), 0));
  }
  ASSERT_OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(calls, counting(40));
}

TEST_F(Streams, StaleAndInventedHandlesAreErrors) {
  const cudaStream_t destroyed = new_stream(), before_reset = new_stream();
  const cudaEvent_t event = new_event();
  ASSERT_OK(cudaStreamDestroy(destroyed));
  ASSERT_OK(cudaDeviceReset());
  int local = 0;
  for (const cudaStream_t stream :
       {destroyed, before_reset, reinterpret_cast<cudaStream_t>(&local)}) {
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorInvalidResourceHandle);
    EXPECT_EQ(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle);
    EXPECT_EQ(double_and_add()({1, 1, 0, stream}, &local, 0), cudaErrorInvalidResourceHandle);
  }
  EXPECT_EQ(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventRecord(event), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventQuery(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaStreamCreate(nullptr), cudaErrorInvalidValue);
  const cudaStreamAttrValue hint{};
  EXPECT_OK(cudaStreamSetAttribute(new_stream(), cudaStreamAttributeAccessPolicyWindow, &hint));
  EXPECT_EQ(cudaStreamSetAttribute(destroyed, cudaStreamAttributePriority, &hint),
            cudaErrorInvalidResourceHandle);
}

TEST_F(Streams, APriorityIsClampedToTheDevicesRange) {
  int least = 9, greatest = 9;
  ASSERT_OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  for (const int wanted : {-100, 100}) {
    cudaStream_t stream = nullptr;
    int priority = 9;
    ASSERT_OK(cudaStreamCreateWithPriority(&stream, 0, wanted));
    ASSERT_OK(cudaStreamGetPriority(stream, &priority));
    EXPECT_EQ(priority, wanted < 0 ? greatest : least);
    int* const data = upload(Ints(kBlock));
    step(data, 1, stream);
    EXPECT_EQ(download(data, kBlock), Ints(kBlock, 1));
  }
}

TEST_F(Streams, ThreadsShareADeviceButNotTheLastError) {
  std::vector<std::jthread> threads;
  for (const int term : {1, 2, 3, 4}) {
    threads.emplace_back([term] {
      for (int round = 0; round < 20; ++round) {
        int* const data = upload(Ints(kBlock, round));
        step(data, term, term % 2 ? cudaStreamPerThread : nullptr);
        EXPECT_EQ(download(data, kBlock), Ints(kBlock, 2 * round + term));
        EXPECT_OK(cudaFree(data));
      }
      EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
    });
  }
  threads.clear();
  EXPECT_OK(cudaGetLastError());
}

TEST_F(Streams, AThreadThatWaitsHoldsUpNoOther) {
  Gate gate(nullptr);
  std::jthread waiter([] { EXPECT_OK(cudaDeviceSynchronize()); });
  for (int round = 0; round < 1000; ++round) EXPECT_OK(cudaEventDestroy(new_event()));
  gate.open();
}

TEST_F(Events, ElapsedTimeNeedsTwoTimedRecords) {
  const cudaEvent_t start = new_event(), stop = new_event();
  float forward = -1, backward = 1;
  EXPECT_OK(cudaEventSynchronize(start));
  ASSERT_OK(cudaEventRecord(start));
  EXPECT_EQ(cudaEventElapsedTime(&forward, start, stop), cudaErrorInvalidResourceHandle);
  Gate gate(nullptr);
  ASSERT_OK(cudaEventRecord(stop));
  EXPECT_EQ(cudaEventElapsedTime(&forward, start, stop), cudaErrorNotReady);
  gate.open();
  ASSERT_OK(cudaEventSynchronize(stop));
  ASSERT_OK(cudaEventElapsedTime(&forward, start, stop));
  ASSERT_OK(cudaEventElapsedTime(&backward, stop, start));
  EXPECT_GT(forward, 0);
  EXPECT_EQ(backward, -forward);
}

// Whatever the machine's speed, the spans nest: the pause lies between the events, and they lie
// between two readings of the host's clock.
TEST_F(Events, AnIdleDeviceIsNotTimedDuringABuild) {
  const cudaEvent_t start = new_event(), stop = new_event();
  const auto nap = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  const auto before = std::chrono::steady_clock::now();
  ASSERT_OK(cudaEventRecord(start));
  {
    interop::Work work(nullptr);
    work.begin_build();
    ASSERT_EQ(clFinish(work.queue()), CL_SUCCESS);
    nap();
    work.end_build();
  }
  ASSERT_OK(cudaDeviceSynchronize());
  nap();
  ASSERT_OK(cudaEventRecord(stop));
  ASSERT_OK(cudaEventSynchronize(stop));
  const std::chrono::duration<float, std::milli> wall = std::chrono::steady_clock::now() - before;
  float elapsed = 0;
  ASSERT_OK(cudaEventElapsedTime(&elapsed, start, stop));
  EXPECT_GE(elapsed, 19);
  EXPECT_LE(elapsed, wall.count() - 19);
}

TEST_F(Interop, ReachesEveryKindOfMemory) {
  int *pinned = nullptr, *managed = nullptr;
  ASSERT_OK(cudaMallocHost(&pinned, 8));
  ASSERT_OK(cudaMallocManaged(&managed, 8));
  Ints registered(2);
  ASSERT_OK(cudaHostRegister(registered.data(), 8, 0));
  for (int* const memory : {upload({0, 0}), pinned, managed, registered.data()}) {
    ASSERT_OK(cudaMemcpy(memory, Ints{3, 4}.data(), 8, cudaMemcpyDefault));
    {
      interop::Work work(nullptr);
      EXPECT_THROW(work.buffer(memory + 1, 5), runtime::Error);
      const interop::BufferView view = work.buffer(memory + 1, 4);
      const cl_kernel kernel =
          work.kernel("__kernel void negate(__global int* p, ulong at) { p[at / 4] = -p[at / 4]; }",
                      "", "negate");
      clSetKernelArg(kernel, 0, sizeof(cl_mem), &view.memory);
      clSetKernelArg(kernel, 1, sizeof view.offset, &view.offset);
      const std::size_t one = 1;
      ASSERT_EQ(
          clEnqueueNDRangeKernel(work.queue(), kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr),
          CL_SUCCESS);
    }
    EXPECT_EQ(download(memory, 2), (Ints{3, -4}));
  }
  ASSERT_OK(cudaHostUnregister(registered.data()));
  interop::Work work(nullptr);
  EXPECT_TRUE(work.scratch(100));
  EXPECT_FALSE(work.scratch(std::size_t{1} << 46));
}

} // namespace
} // namespace cuport::test
