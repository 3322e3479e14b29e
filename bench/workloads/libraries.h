// Other people's routines, and cuport's own SGEMM, to set beside the kernels. Matrices are
// row-major. Each throws Unfit where its library is missing.
#pragma once

#include "libraries/blas/tools.h"

#include <functional>

namespace cuport::bench {

// On the host, with all of its processors.
void openblas_sgemm(int m, int n, int k, const float* a, const float* b, float* c);
// For int, float and double.
template <class T> void eigen_multiply(int m, int n, int k, const T* a, const T* b, T* c);
void eigen_spmv(int rows, int columns, const int* starts, const int* indices, const float* values,
                const float* x, float* y);

// On the device. cublasSgemm is NVIDIA's on the CUDA side and cuport's on the OpenCL side.
void cublas_sgemm(int m, int n, int k, const float* a, const float* b, float* c);
// With factors in half precision, on NVIDIA's tensor cores.
void cublas_hgemm(int m, int n, int k, const void* a, const void* b, float* c);
void clblast_sgemm(int m, int n, int k, const float* a, const float* b, float* c);

struct SparseOperands {
  int rows, columns, entries;
  int *starts, *indices;
  float *values, *x, *y;
};
// Gives what computes y = A x by cusparseSpMV, which again is NVIDIA's or cuport's.
std::function<void()> prepare_cusparse_spmv(const SparseOperands& operands);

// Here A lies by rows, and B and C by columns, which matrix units take best. C has the type of the
// factors, or int for Int8. Halves are added up as floats.
enum class GemmType : unsigned char { Float, Double, Half, Bfloat16, Tf32, Int8 };
void cublas_gemm(GemmType type, int m, int n, int k, const void* a, const void* b, void* c);

// The device's matrix instruction in a loop, as libraries/blas/tools.h describes it.
blas::MatrixLoop matrix_loop(const std::string& type, std::uint64_t ones);

} // namespace cuport::bench
