// Calls of cuFFT, cuSPARSE and cuSOLVER, from which samples/h100-libraries.rec was made on an H100:
//
//   cuport verify real_libraries.cu -lcufft -lcusolver -lcusparse --record h100-libraries.rec
//
// cuSPARSE's buffer lies next to an operand there. To keep the sample small, all but its first 64
// bytes were then set to zero.
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define OK(call) ((call) == 0 ? void() : (std::puts(#call), std::exit(1)))

template <class T> T* upload(const std::vector<T>& values) {
  T* memory = nullptr;
  OK(cudaMalloc(&memory, values.size() * sizeof(T)));
  OK(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return memory;
}

template <class T> T* numbers(size_t count) {
  std::vector<T> values(count);
  for (T& value : values) value = std::rand() % 2001 / T{1000} - 1;
  return upload(values);
}

void transforms() {
  cufftHandle forward, back, complex;
  OK(cufftPlan2d(&forward, 6, 20, CUFFT_R2C));
  OK(cufftPlan2d(&back, 6, 20, CUFFT_C2R));
  OK(cufftPlan1d(&complex, 17, CUFFT_Z2Z, 3));
  float *signal = numbers<float>(6 * 22), *spectrum = numbers<float>(6 * 22);
  for (float* between : {spectrum, signal}) {
    OK(cufftExecR2C(forward, signal, (cufftComplex*)between));
    OK(cufftExecC2R(back, (cufftComplex*)between, signal));
  }
  auto* const pairs = (cufftDoubleComplex*)numbers<double>(2 * 17 * 3);
  OK(cufftExecZ2Z(complex, pairs, pairs, CUFFT_INVERSE));
}

void products() {
  const int n = 12;
  std::vector<int> offsets{0}, rows, columns;
  for (int row = 0; row < n; ++row) {
    for (int column = row % 3; column < n; column += row + 1) {
      rows.push_back(row);
      columns.push_back(column);
    }
    offsets.push_back(columns.size());
  }
  const auto kInt = CUSPARSE_INDEX_32I;
  const auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE, kTurned = CUSPARSE_OPERATION_TRANSPOSE;
  const float alpha = 2, beta = -1;
  float* const values = numbers<float>(columns.size());
  void* const buffer = numbers<float>(1 << 16);
  cusparseHandle_t handle;
  cusparseSpMatDescr_t csr, coo;
  cusparseDnVecDescr_t x, y;
  cusparseDnMatDescr_t b, c;
  OK(cusparseCreate(&handle));
  OK(cusparseCreateCsr(&csr, n, n, columns.size(), upload(offsets), upload(columns), values, kInt,
                       kInt, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  OK(cusparseCreateCoo(&coo, n, n, columns.size(), upload(rows), upload(columns), values, kInt,
                       CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  OK(cusparseCreateDnVec(&x, n, numbers<float>(n), CUDA_R_32F));
  OK(cusparseCreateDnVec(&y, n, numbers<float>(n), CUDA_R_32F));
  OK(cusparseCreateDnMat(&b, n, 4, 4, numbers<float>(4 * n), CUDA_R_32F, CUSPARSE_ORDER_ROW));
  OK(cusparseCreateDnMat(&c, n, 4, n, numbers<float>(4 * n), CUDA_R_32F, CUSPARSE_ORDER_COL));
  for (const cusparseSpMatDescr_t a : {csr, coo}) {
    OK(cusparseSpMV(handle, a == csr ? kPlain : kTurned, &alpha, a, x, &beta, y, CUDA_R_32F,
                    CUSPARSE_SPMV_ALG_DEFAULT, buffer));
  }
  OK(cusparseSpMM(handle, kPlain, kPlain, &alpha, csr, b, &beta, c, CUDA_R_32F,
                  CUSPARSE_SPMM_ALG_DEFAULT, buffer));
  OK(cusparseSDDMM(handle, kPlain, kTurned, &alpha, b, c, &beta, csr, CUDA_R_32F,
                   CUSPARSE_SDDMM_ALG_DEFAULT, buffer));
}

void solvers() {
  const int n = 12, size = 1 << 21;
  std::vector<double> definite(n * n);
  for (int i = 0; i < n * n; ++i) definite[i] = i % (n + 1) == 0 ? n : 1.0 / (1 + i / n + i % n);
  double *a = upload(definite), *lu = numbers<double>(n * n), *qr = numbers<double>(n * n);
  double *b = numbers<double>(n), *tau = numbers<double>(n), *buffer = numbers<double>(size);
  int *pivots = upload(std::vector<int>(n)), *info = upload(std::vector<int>{7});
  cusolverDnHandle_t handle;
  OK(cusolverDnCreate(&handle));
  OK(cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_UPPER, n, a, n, buffer, size, info));
  OK(cusolverDnDpotrs(handle, CUBLAS_FILL_MODE_UPPER, n, 1, a, n, b, n, info));
  OK(cusolverDnDgetrf(handle, n, n, lu, n, buffer, pivots, info));
  OK(cusolverDnDgetrs(handle, CUBLAS_OP_T, n, 1, lu, n, pivots, b, n, info));
  OK(cusolverDnDgeqrf(handle, n, n, qr, n, tau, buffer, size, info));
  OK(cusolverDnDormqr(handle, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, n, 1, n, qr, n, tau, b, n, buffer, size,
                      info));
  OK(cusolverDnDorgqr(handle, n, n, n, qr, n, tau, buffer, size, info));
}

int main() {
  transforms();
  products();
  solvers();
  OK(cudaDeviceSynchronize());
}
