// Device printf agrees with the host's on flags, widths and lengths, and takes strings from any
// memory. A thread's lines keep their order.
#include "capture.h"
#include <algorithm>
#include <cstdint>

__constant__ char kLabel[] = "constant";
enum Colour { kRed, kGreen };

__host__ __device__ void print_all(const char* text, const char* label, int n) {
  char own[4] = {'o', char('v' + n), 'n', 0};
  printf("plain\n");
  printf("[%-6d|%+d|% d|%06d|%o|%#X|%hd|%hu]\n", n, n, n, -n, 8 * n, 255 * n, short(-n),
         (unsigned short)-n);
  printf("[%ld|%lu|%llx|%u|%d|%d]\n", -5000000000L * n, sizeof(int) * n, ~0ULL / n, -n, n > 0,
         kGreen);
  printf("[%8.2f|%-10.3e|%g|%G|%lf|%a|%f]\n", n / 3.0f, n / 7.0, 1e-10f * n, 1e20 * n, 0.1 * n,
         0.5 * n, INFINITY * n);
  printf("[%s|%12s|%-4s|%.3s|%c|%p]\n", text, label, own, text, 'a' + n, (void*)(intptr_t)(16 * n));
  printf(n > 0 ? "%d%% chosen\n" : "%d%% not\n", n);
}

__global__ void print_formats(const char* text, int n) { print_all(text, kLabel, n); }

__global__ void print_shared(int* returned) {
  __shared__ char word[4];
  word[threadIdx.x] = threadIdx.x < 3 ? 'x' + threadIdx.x : 0;
  __syncthreads();
  if (threadIdx.x == 2) *returned = printf("%s %d\n", word, threadIdx.x);
}

__global__ void print_many() { printf("%d %d\n", blockIdx.x, threadIdx.x); }

int main() {
  char* text = upload<char>({'g', 'l', 'o', 'b', 'a', 'l', 0});
  const std::string want = captured(stdout, [] { print_all("global", "constant", 1); });
  std::string got = captured(stdout, [&] {
    print_formats<<<1, 1>>>(text, 1);
    cudaDeviceSynchronize();
  });
  if (got != want) printf("got:\n%swant:\n%s", got.c_str(), want.c_str());
  CHECK(got == want);

  int *returned = device_array<int>(1), count = 0;
  got = captured(stdout, [&] {
    print_shared<<<1, 4>>>(returned);
    count = download(returned, 1)[0];
  });
  CHECK(got == "xyz 2\n");
  CHECK_EQ(count, 2);

  got = captured(stdout, [] {
    print_many<<<10, 200>>>();
    cudaDeviceSynchronize();
  });
  CHECK_EQ(std::count(got.begin(), got.end(), '\n'), 2000);
  CHECK(got.find("9 199\n") != std::string::npos);
  puts("PASS");
}
