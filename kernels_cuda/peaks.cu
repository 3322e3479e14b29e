// Kernels that do nothing but compute or nothing but move data, to find a device's roofline.

constexpr int kThreads = 256;
constexpr int kChains = 32;
constexpr int kUnrolled = 16;

// Chains of multiply-adds that do not wait for each other. `one` is 1, which no compiler knows.
template <class T> __global__ void multiply_add(int steps, T one, T* out) {
  T chains[kChains];
#pragma unroll
  for (int i = 0; i < kChains; ++i) chains[i] = threadIdx.x + i;
  for (int step = 0; step < steps; step += kUnrolled) {
#pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i)
      chains[i % kChains] = chains[i % kChains] * one + one;
  }
  T sum = 0;
#pragma unroll
  for (int i = 0; i < kChains; ++i) sum += chains[i];
  out[blockIdx.x * kThreads + threadIdx.x] = sum;
}

constexpr int kRows = 4;
constexpr int kColumns = kChains / kRows;

// The heart of a matrix product: each row times each column, added to a sum of its own. AMD's GPUs
// reach their float peak only in this form. It lets RDNA issue two multiply-adds at once, and CDNA
// pack two into one instruction. `ones` has kRows + kColumns for each thread of a block.
__global__ void add_products(int steps, const float* ones, float2* out) {
  float factors[kRows + kColumns], sums[kChains];
#pragma unroll
  for (int i = 0; i < kRows + kColumns; ++i)
    factors[i] = ones[threadIdx.x * (kRows + kColumns) + i];
#pragma unroll
  for (int i = 0; i < kChains; ++i) sums[i] = i;
  for (int step = 0; step < steps; step += kUnrolled) {
#pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i) {
      const int at = i % kChains;
      // With an operator, a compiler could take the product out of the loop.
      sums[at] = fmaf(factors[at / kColumns], factors[kRows + at % kColumns], sums[at]);
    }
  }
  float2 total = make_float2(0, 0);
#pragma unroll
  for (int i = 0; i < kChains; i += 2) {
    total.x += sums[i];
    total.y += sums[i + 1];
  }
  out[blockIdx.x * kThreads + threadIdx.x] = total;
}

__global__ void copy_words(const uint4* in, uint4* out) {
  const unsigned index = blockIdx.x * kThreads + threadIdx.x;
  out[index] = in[index];
}

constexpr int kLoads = 16;

// Some memories are faster when nothing is written between the reads.
__global__ void sum_words(const uint4* in, unsigned* out) {
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < kLoads; ++i) {
    const uint4 words = in[(blockIdx.x * kLoads + i) * kThreads + threadIdx.x];
    sum += words.x + words.y + words.z + words.w;
  }
  out[blockIdx.x * kThreads + threadIdx.x] = sum;
}

// Keeps one thread busy, so that the host can fill the queue behind it before any timing starts.
__global__ void lead_in(int steps, float* value) {
  float x = *value;
  for (int step = 0; step < steps; ++step) x = x * x * 0.5f + 0.25f;
  *value = x;
}

// `threads` is a multiple of 256, and `steps` of 16.
template <class T> void launch_multiply_add(int threads, int steps, T* out) {
  multiply_add<<<threads / kThreads, kThreads>>>(steps, T(1), out);
}
template void launch_multiply_add(int, int, unsigned*);
template void launch_multiply_add(int, int, float*);
template void launch_multiply_add(int, int, double*);

// Gives two sums for each thread.
void launch_add_products(int threads, int steps, const float* ones, float* out) {
  add_products<<<threads / kThreads, kThreads>>>(steps, ones, reinterpret_cast<float2*>(out));
}

// In these two, `words` is a multiple of 16384.
void launch_copy_words(int words, const unsigned* in, unsigned* out) {
  copy_words<<<words / 4 / kThreads, kThreads>>>(reinterpret_cast<const uint4*>(in),
                                                 reinterpret_cast<uint4*>(out));
}

// Gives one sum for every 64 words.
void launch_sum_words(int words, const unsigned* in, unsigned* out) {
  sum_words<<<words / 4 / kLoads / kThreads, kThreads>>>(reinterpret_cast<const uint4*>(in), out);
}

void launch_lead_in(int steps, float* value) { lead_in<<<1, 1>>>(steps, value); }
