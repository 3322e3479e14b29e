// Kernels and variables that nvcc and Clang name differently, and lambdas that they lay out
// differently. The program launches nothing: it prints each lambda's number and bytes.
#include <cstdio>
#include <type_traits>

int* const kAddress = reinterpret_cast<int*>(0x1122334455667700);
volatile bool never = false;
void other_file();

namespace {
struct Hidden {
  int value;
};
__device__ int hidden;
template <class T> __global__ void unnamed(T* p) { p->value = hidden++; }
} // namespace

namespace space {
static __device__ int counter;
static __global__ void scoped(int* p) { *p = counter++; }
} // namespace space

__constant__ float weights[4] = {1, 2.5f};
__device__ int negated(int x) { return -x; }
__device__ struct { int (*function)(int); const float* weight; } addresses = {negated, weights};
__managed__ int shared_total = 13;
static __device__ int twin;

static __device__ int next(int side) {
  if (side) {
    static int calls;
    return calls++;
  }
  static int calls;
  return calls--;
}

static __global__ void same_name(int* p) { *p = twin++; }
extern "C" __global__ void prints(int* p) { printf("%f %d", weights[*p], shared_total + next(*p)); }
template <auto kValue, class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
__global__ void constrained(T* p) {
  *p = kValue;
}

template <int kNumber, class F> __global__ void each(F f) { f(static_cast<int>(threadIdx.x)); }

template <int kNumber, class F> void show(F f) {
  std::printf("%d ", kNumber);
  for (unsigned i = 0; i < sizeof f; ++i) std::printf("%02x", reinterpret_cast<unsigned char*>(&f)[i]);
  std::puts("");
  if (never) each<kNumber><<<1, 1>>>(f);
}

template <int kValue> __device__ int constant() { return kValue; }

template <class F> struct Box {
  char first;
  F f;
  int last;
  __device__ void operator()(int i) { f(i + first + last); }
};

struct Owner {
  int* p = kAddress;
  short value = 0x2324;
  void show_copy() {
    const char n = 2;
    show<0>([=, *this] __device__(int i) { p[i + n] = value; });
  }
};

template <class T> static void show_in_template(T* p, char c) {
  constexpr short size = sizeof(T);
  show<1>([=] __device__(int i) { p[i] = size + c; });
}

#define STORE(value, index) p[index] = (value)

void show_lambdas(int* p, char c, int z) {
  const short n = 4;
  const double half = 0.5;
  constexpr double two = 2;
  constexpr int table[3] = {1, 2, 3};
  const int sum = n + 1;
  show<2>([=] __device__(int i) { p[i] = c * z; });
  show<3>([=] __device__(int i) { if (i < n) p[i] = c; });
  show<4>([=] __device__(int i) { p[i] = sum * z; });
  show<5>([p, c] __device__(int i) { p[i] = n + c; });
  show<6>([=, w = z + 1] __device__(int i) { p[i] = two * w + half * c; });
  show<7>([=] __device__(auto i) { if (i < n) p[i] = table[i] + c; });
  show<8>([=] __device__(int i) {
    int local[n] = {};
    constexpr int twice = n * 2;
    switch (i) {
    case n: p[i] = local[0] + twice + constant<n>() + sizeof z + c;
    }
  });
  show<9>([=] __device__(int i) {
    const auto by_default = [&] { return n; };
    const auto without = [] { return sum; };
    p[i] = by_default() + without() + c;
  });
  show<10>([=] __device__(int i) {
    const int twice = n * 2;
    STORE(c * twice * two, i + z);
  });
  show<11>([=] __device__(int i) { p[i + z] = half * (c + z) + *(&half + i) + n; });
  const auto both = [=] __host__ __device__(int i) { p[i] = c; };
  show<12>(both);
  show<13>([=] __device__(int i) { both(i + z); });
  show<14>(Box<decltype(both)>{0x31, both, 0x32333435});
  show<15>([] __host__ __device__(int) {});
}

int main() {
  Owner().show_copy();
  show_in_template(kAddress, 0x41);
  show_lambdas(kAddress, 0x42, 0x43444546);
  if (!never) return 0;
  unnamed<<<1, 1>>>(static_cast<Hidden*>(nullptr));
  space::scoped<<<1, 1>>>(kAddress);
  same_name<<<1, 1>>>(kAddress);
  constrained<3><<<1, 1>>>(kAddress);
  constrained<3u><<<1, 1>>>(kAddress);
  other_file();
}
