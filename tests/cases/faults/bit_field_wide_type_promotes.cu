// A narrow bit-field of an unsigned 64-bit type promotes to int, in compound assignments too.
#include "../check.h"

struct Packed {
  unsigned long long low : 8;
  unsigned long long high : 12;
};

__global__ void divide(Packed *items, int divisor, int *less) {
  Packed &item = items[threadIdx.x];
  less[threadIdx.x] = item.low - 200 < 0;
  item.low /= divisor;
  item.high %= divisor;
}

enum Colour : unsigned { kRed, kGreen, kBlue };

struct Mixed {
  unsigned long long word : 32, narrow : 5;
  long long signed_word : 32;
  unsigned full : 32;
  unsigned char small : 3;
  short negative : 4;
  bool flag : 1;
  Colour colour : 2;
};

const int kResults = 16;

// The host's results are the right ones.
__host__ __device__ void work(int by, long long *out) {
  Mixed m = {4000000000u, 29, -2000000000, 4000000000u, 7, -8, true, kBlue};
  *out++ = m.word /= by;
  *out++ = m.word - 1;
  *out++ = m.narrow /= by;
  *out++ = m.narrow >>= 1;
  *out++ = -m.narrow;
  *out++ = m.narrow *= 1.5f;
  *out++ = m.signed_word /= unsigned(-by);
  *out++ = m.full %= by;
  *out++ = m.small++;
  *out++ = m.small %= by;
  *out++ = --m.negative;
  *out++ = m.flag += 1;
  *out++ = (m.narrow = 33) + m.colour;
  *out++ = (by < 0 ? m.narrow : m.small) - 40;
  static constexpr Packed kTable[2] = {{1, 2}, {200, 4000}};
  *out++ = kTable[by < 0].high - 5000;
  *out++ = (--by, m.narrow)++;
}

__global__ void work_on_device(int by, long long *out) { work(by, out); }

int main() {
  std::vector<Packed> items(8);
  for (int t = 0; t < 8; ++t) items[t].low = 30 + t, items[t].high = 1000 + t;
  Packed *device = upload(items);
  int *less = device_array<int>(8);
  divide<<<1, 8>>>(device, -3, less);
  auto got = download(device, 8);
  CHECK_ALL(download(less, 8), std::vector<int>(8, 1));
  for (int t = 0; t < 8; ++t) {
    CHECK_EQ(int(got[t].low), (30 + t) / -3 & 255);
    CHECK_EQ(int(got[t].high), (1000 + t) % -3);
  }

  std::vector<long long> want(kResults);
  work(-3, want.data());
  long long *out = device_array<long long>(kResults);
  work_on_device<<<1, 1>>>(-3, out);
  CHECK_ALL(download(out, kResults), want);
  puts("PASS");
}
