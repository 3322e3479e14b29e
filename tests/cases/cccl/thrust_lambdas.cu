// flags: --extended-lambda -DNDEBUG
// Lambdas deep inside the template arguments of kernels, which GCC and Clang mangle differently.
#include <thrust/execution_policy.h>
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>
#include <thrust/sequence.h>
#include <thrust/for_each.h>
template <class T> T run(T k, char c) {
  thrust::device_vector<T> v(1000);
  thrust::sequence(v.begin(), v.end());
  T* p = v.data().get();
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), 1000, [=] __device__(int i) { p[i] = c + p[i] * k; });
  return thrust::transform_reduce(v.begin(), v.end(), [=] __host__ __device__(T x) { return x + c; }, T(0), thrust::plus<T>());
}
int main() { puts(run(2, 1) == 1001000 ? "PASS" : "FAIL"); }
