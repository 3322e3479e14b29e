// One kernel is launched with separate, in-place and overlapping arguments in turn. Under
// CUPORT_SPECIALIZE=1 a variant made for one of these must never run for another.
#include "../check.h"

constexpr int kThreads = 2048, kTerms = 5;

// With `restrict` the sum would stay in a register, and `in` would miss what was stored.
__global__ void accumulate(const int *in, int *out, int terms) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < terms; ++k) out[i] += in[i] + in[i + 1];
}

__device__ int table[2 * kThreads];

__global__ void through_symbol(int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1;
  table[i] += 10;
  out[i] *= 3;
}

struct View {
  int *data;
};

__global__ void through_struct(View view, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1;
  view.data[i] += 10;
  out[i] *= 3;
}

__global__ void one_based(int *shifted, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1;
  shifted[i + 1] += 10;
  out[i] *= 3;
}

// Neighbours talk through memory that only one argument names.
__global__ void exchange(int *data, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int before = data[i ^ 1];
  __syncthreads();
  data[i] = i;
  __syncthreads();
  out[i] = data[i ^ 1] - before;
}

// `in` and `out` are positions in the two arrays, taken as one.
static void check_accumulate(size_t in, size_t out) {
  const size_t size = 2 * kThreads + 2;
  auto want = sample<int>(2 * size, 0, 9);
  int *first = upload(std::vector<int>(want.begin(), want.begin() + size));
  int *second = upload(std::vector<int>(want.begin() + size, want.end()));
  auto at = [&](size_t position) { return position < size ? first + position : second + (position - size); };
  accumulate<<<kThreads / 128, 128>>>(at(in), at(out), kTerms);
  for (int i = 0; i < 2 * kThreads; i += 2)
    for (int k = 0; k < kTerms; ++k) want[out + i] += want[in + i] + want[in + i + 1];
  auto got = download(first, size), rest = download(second, size);
  got.insert(got.end(), rest.begin(), rest.end());
  CHECK_ALL(got, want);
  CUDA_OK(cudaFree(first));
  CUDA_OK(cudaFree(second));
}

int main() {
  const size_t other = 2 * kThreads + 2;
  check_accumulate(0, other);
  check_accumulate(0, 0);
  check_accumulate(0, 1);
  check_accumulate(other, 1);

  int *out = device_array<int>(kThreads), *apart = device_array<int>(kThreads + 1, 0), *symbol;
  CUDA_OK(cudaGetSymbolAddress((void **)&symbol, table));
  const std::vector<int> separate(kThreads, 3), aliased(kThreads, 33);
  through_symbol<<<16, 128>>>(out);
  CHECK_ALL(download(out, kThreads), separate);
  through_symbol<<<16, 128>>>(symbol);
  CHECK_ALL(download(symbol, kThreads), aliased);

  through_struct<<<16, 128>>>({apart}, out);
  CHECK_ALL(download(out, kThreads), separate);
  through_struct<<<16, 128>>>({out}, out);
  CHECK_ALL(download(out, kThreads), aliased);

  one_based<<<16, 128>>>(apart, out);
  CHECK_ALL(download(out, kThreads), separate);
  one_based<<<16, 128>>>(apart - 1, apart);
  CHECK_ALL(download(apart, kThreads), aliased);

  exchange<<<16, 128>>>(apart, out);
  std::vector<int> want(kThreads);
  for (int i = 0; i < kThreads; ++i) want[i] = (i ^ 1) - 33;
  CHECK_ALL(download(out, kThreads), want);
  puts("PASS");
}
