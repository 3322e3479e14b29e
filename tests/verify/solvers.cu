// Kernels that stand for calls of cuSOLVER, once rewrite_recording has renamed them. Each has its
// routine's parameters, and stores what that gives for a system of two equations, or with any
// argument to the program something else.
#include <library_types.h>

#include <vector>

#define STANDS_FOR(name, ...) extern "C" __global__ void as_cusolver##name(__VA_ARGS__)
#define MATRIX(x) cudaDataType, double *x, long
#define BUFFERS cudaDataType, void *, size_t, void *, size_t, int *info

__device__ double error;

__device__ void store(double *to, double first, double second, int *info, int status = 0) {
  to[0] = first + error;
  to[1] = second;
  *info = status;
}

STANDS_FOR(DnXpotrf, void *, int, long, MATRIX(a), BUFFERS) {
  store(a, 2, 1, info);
  a[3] = 2;
}
STANDS_FOR(DnXpotrs, void *, int, long, long, MATRIX(a), MATRIX(b), int *info) { store(b, 1, 2, info); }
STANDS_FOR(DnXgetrf, void *, long, long, MATRIX(a), long *pivots, BUFFERS) {
  store(a, 4, 0.5, info);
  a[2] = 2, a[3] = 4;
  pivots[0] = pivots[1] = 2;
}
STANDS_FOR(DnXgetrs, void *, int, long, long, MATRIX(a), long *, MATRIX(b), int *info) { store(b, 1, 2, info); }
STANDS_FOR(DnXgeqrf, void *, long, long, MATRIX(a), cudaDataType, double *tau, BUFFERS) {
  store(a, -5, 0.5, info);
  tau[0] = 1.6;
}
STANDS_FOR(SpDcsrlsvchol, int, int, size_t, double *, int *, int *, double *, double, int, double *x, int *singularity) {
  store(x, 1, 2, singularity, -1);
}

template <class T> T *upload(std::vector<T> values) {
  T *copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main(int count, char **) {
  const double planted = count > 1 ? 0.01 : 0;
  cudaMemcpyToSymbol(error, &planted, sizeof planted);
  const cudaDataType type = CUDA_R_64F;
  int *const info = upload<int>({7});
  const auto numbers = upload<double>;
#define OF(...) type, numbers({__VA_ARGS__}), 2
#define NO_BUFFERS type, nullptr, 0, nullptr, 0, info
  as_cusolverDnXpotrf<<<1, 1>>>(nullptr, 0, 2, OF(4, 2, 9, 5), NO_BUFFERS);
  as_cusolverDnXpotrs<<<1, 1>>>(nullptr, 0, 2, 1, OF(2, 1, 9, 2), OF(8, 12), info);
  as_cusolverDnXgetrf<<<1, 1>>>(nullptr, 2, 2, OF(2, 4, 5, 2), upload<long>({0, 0}), NO_BUFFERS);
  as_cusolverDnXgetrs<<<1, 1>>>(nullptr, 0, 2, 1, OF(4, 0.5, 2, 4), upload<long>({2, 2}), OF(12, 8), info);
  as_cusolverDnXgeqrf<<<1, 1>>>(nullptr, 2, 1, OF(3, 4), type, numbers({0}), NO_BUFFERS);
  as_cusolverSpDcsrlsvchol<<<1, 1>>>(2, 3, 1, numbers({4, 2, 5}), upload<int>({1, 2, 4}), upload<int>({1, 1, 2}),
                                     numbers({8, 12}), 0, 0, numbers({0, 0}), upload<int>({7}));
  return cudaDeviceSynchronize();
}
