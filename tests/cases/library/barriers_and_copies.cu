// cuda::barrier with split arrival, producers and consumers, dropping out and a completion
// function, and each form of asynchronous copy.
// slow: specialized gfx1100
#include "../check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int kThreads = 64, kRounds = 5;

// Each of the kernels that stage tiles sums, over the tiles, the element opposite the thread's own.
__global__ void staged_by_barrier(const int* in, int* out) {
  __shared__ alignas(16) int tiles[2][kThreads];
  __shared__ Barrier first, second;
  const auto block = cg::this_thread_block();
  Barrier *front = &first, *back = &second;
  if (block.thread_rank() == 0) {
    init(&first, block.size());
    init(&second, block.size());
  }
  block.sync();
  cuda::memcpy_async(block, tiles[0], in, cuda::aligned_size_t<16>(sizeof tiles[0]), *front);
  int sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    if (round + 1 < kRounds) {
      cuda::memcpy_async(&tiles[1 - round % 2][threadIdx.x],
                         in + (round + 1) * kThreads + threadIdx.x, sizeof(int), *back);
    }
    front->arrive_and_wait();
    sum += tiles[round % 2][kThreads - 1 - threadIdx.x];
    Barrier* const used = front;
    front = back, back = used;
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void staged_by_group(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const auto block = cg::this_thread_block();
  int sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    cg::memcpy_async(block, tile, in + round * kThreads, sizeof tile);
    cg::wait(block);
    sum += tile[kThreads - 1 - threadIdx.x];
    block.sync();
  }
  out[threadIdx.x] = sum;
}

__global__ void staged_by_pipeline(const int* in, int* out) {
  __shared__ int tiles[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int round = 0, fetched = 0; round < kRounds; ++round) {
    for (; fetched < kRounds && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * kThreads, sizeof tiles[0],
                         pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += tiles[round % 2][kThreads - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

__global__ void staged_by_primitives(const int* in, int* out) {
  __shared__ int tiles[kRounds][kThreads];
  for (int round = 0; round < kRounds; ++round)
    __pipeline_memcpy_async(&tiles[round][threadIdx.x], in + round * kThreads + threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = 0;
  for (auto& tile : tiles) out[threadIdx.x] += tile[kThreads - 1 - threadIdx.x];
}

// A further warp fills the tile, and neither side waits at the barrier that it signals.
__global__ void staged_by_producer(const int* in, int* out) {
  __shared__ int tile[kThreads];
  __shared__ Barrier empty, full;
  if (threadIdx.x < 2) init(threadIdx.x ? &empty : &full, blockDim.x);
  __syncthreads();
  int sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    if (threadIdx.x >= kThreads) {
      empty.arrive_and_wait();
      for (int i = threadIdx.x - kThreads; i < kThreads; i += 32)
        tile[i] = in[round * kThreads + i];
      (void)full.arrive();
    } else {
      (void)empty.arrive();
      full.wait(full.arrive());
      sum += tile[kThreads - 1 - threadIdx.x];
    }
  }
  if (threadIdx.x < kThreads) out[threadIdx.x] = sum;
}

__global__ void staged_by_roles(const int* in, int* out) {
  __shared__ int tiles[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x >= kThreads;
  auto pipeline =
      cuda::make_pipeline(cg::this_thread_block(), &state,
                          produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  int sum = 0;
  for (int round = 0; round < kRounds; ++round) {
    if (produces) {
      const int i = 2 * (threadIdx.x - kThreads);
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[round % 2][i], in + round * kThreads + i, 8, pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      sum += tiles[round % 2][kThreads - 1 - threadIdx.x];
      pipeline.consumer_release();
    }
  }
  if (!produces) out[threadIdx.x] = sum;
}

struct Record {
  int *arrivals, *history;
  __device__ void operator()() noexcept {
    *history++ = *arrivals;
    *arrivals = 0;
  }
};

// A quarter of the threads leave in each round.
__global__ void dwindle(int* history) {
  using Recording = cuda::barrier<cuda::thread_scope_block, Record>;
  __shared__ alignas(Recording) char room[sizeof(Recording)];
  __shared__ int arrivals;
  auto* barrier = (Recording*)room;
  if (threadIdx.x == 0) {
    arrivals = 0;
    new (barrier) Recording(blockDim.x, Record{&arrivals, history});
  }
  __syncthreads();
  for (int round = 0;; ++round) {
    atomicAdd(&arrivals, 1);
    if (round == threadIdx.x % 4) return barrier->arrive_and_drop();
    barrier->arrive_and_wait();
  }
}

int main() {
  const auto in = sample<int>(kRounds * kThreads, -99, 99);
  std::vector<int> want(kThreads);
  for (size_t i = 0; i < in.size(); ++i) want[kThreads - 1 - i % kThreads] += in[i];
  for (auto kernel : {staged_by_barrier, staged_by_group, staged_by_pipeline, staged_by_primitives,
                      staged_by_producer, staged_by_roles}) {
    const bool has_producers = kernel == staged_by_producer || kernel == staged_by_roles;
    int* out = device_array<int>(kThreads);
    kernel<<<1, kThreads + (has_producers ? 32 : 0)>>>(upload(in), out);
    CHECK_ALL(download(out, kThreads), want);
  }
  int* history = device_array<int>(4);
  dwindle<<<1, kThreads>>>(history);
  CHECK_ALL(download(history, 4), (std::vector<int>{64, 48, 32, 16}));
  puts("PASS");
}
