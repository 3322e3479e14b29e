// Declarations that the host compiler reads too, once their device code is gone.
#include "expect.h"
struct __align__(16) A { float x; __device__ A() {} __device__ A(float v) : x(__expf(v)) {} __host__ __device__ A(int) : x(0) {} };
typedef float __align__(8) F8;
inline __forceinline__ __device__ int twice(int x) { return 2 * x; }
#define EAGER inline __forceinline__
__device__ EAGER int once(int x) { return x; }
__device__ __noinline__ static int thrice(int x) { return 3 * x; }
extern __shared__ float smem[];
__shared__ int counter;
__constant__ A table[2];
__device__ int arr[] = {1, 2, 3};
__device__ int* ptr = arr;
template <class T> struct S { __device__ operator T*() { extern __shared__ int m[]; return (T*)m; } static __device__ T get(); };
template <class T> __device__ T S<T>::get() { return threadIdx.x; }
template <> __device__ double S<double>::get() { return 1; }
template <class T> __device__ T id(T x) { return x; }
template <> __device__ int id<int>(int x) { return __popc(x); }
template __device__ float id<float>(float);
__device__ auto lane() { return threadIdx.x % 32; }
__device__ float min(float a, float b, float c) { return min(a, min(b, c)); }
__device__ int dflt(int x = threadIdx.x) { return x; }
struct V { __device__ virtual int f(); int m; };
__device__ int V::f() { return 1; }
template <class T, int N = 4> __global__ void __launch_bounds__(128, 2) k(T* __restrict__ p, F8 f, int a[N], int = 0) { p[0] = twice(N) + thrice(1) + lane(); }
template __global__ void k<char, 2>(char*, F8, int*, int);
template <> __global__ void k<long, 1>(long* p, F8, int*, int) { *p = 1; }
extern "C" __global__ void c(void) {}
static __global__ void unusedk(const __grid_constant__ A a) {}
namespace n { __global__ void d(volatile int* p); }
__global__ void n::d(volatile int* p) { *p = *ptr; }
template <int N> __host__ __device__ int hd(int x) {
#pragma unroll N
  for (int i = 0; i < N; ++i) x += i;
  return x; }
int main() {
  int* p; cudaMallocManaged(&p, 64);
  k<<<1, 1>>>(p, 1.f, p + 2);
  void (*fp)(volatile int*) = n::d; (*fp)<<<1, 1>>>(p + 1);
  if (p) c<<<1, 1>>>(); else c<<<2, 1>>>();
  cudaFuncSetCacheConfig(k<int>, cudaFuncCachePreferL1);
  cudaDeviceSynchronize();
  EXPECT(p[0] == 11 && p[1] == 1 && hd<3>(0) == 3 && sizeof arr == 12);
  puts("PASS");
}
