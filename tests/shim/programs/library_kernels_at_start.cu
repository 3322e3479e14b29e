// flags: -lcublas -lcusparse
// Under CUDA_MODULE_LOADING=EAGER, handles and descriptors build the kernels that calls will need.
#include "../../cases/check.h"
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cusparse.h>

int main() {
  float *x = upload(std::vector<float>{3, 4, 0, 0}), *y = device_array<float>(2, 0), norm = 0;
  const float one = 1, zero = 0;
  cublasHandle_t blas;
  cusparseHandle_t sparse;
  cusparseSpVecDescr_t second;
  cusparseDnVecDescr_t dense;
  CUDA_OK(cublasCreate(&blas));
  CUDA_OK(cusparseCreate(&sparse));
  CUDA_OK(cusparseCreateSpVec(&second, 2, 1, upload(std::vector<int>{1}), y, CUSPARSE_INDEX_32I,
                              CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  CUDA_OK(cusparseCreateDnVec(&dense, 2, x, CUDA_R_32F));
  // Asking for an algorithm tells what a product of halves needs.
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t halves, floats;
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t best;
  int found = 0;
  const auto lt = (cublasLtHandle_t)blas;
  CUDA_OK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CUDA_OK(cublasLtMatrixLayoutCreate(&halves, CUDA_R_16F, 2, 2, 2));
  CUDA_OK(cublasLtMatrixLayoutCreate(&floats, CUDA_R_32F, 2, 2, 2));
  CUDA_OK(cublasLtMatmulPreferenceCreate(&preference));
  CUDA_OK(cublasLtMatmulAlgoGetHeuristic(lt, product, halves, halves, floats, floats, preference, 1, &best, &found));
  const unsigned short* twos = upload(std::vector<unsigned short>(4, 0x4000));
  float *ones = upload(std::vector<float>(16, 1)), *sums = device_array<float>(4, 0);
  fputs("the clock starts\n", stderr);
  CUDA_OK(cusparseGather(sparse, dense, second));
  CHECK_EQ(download(y, 1)[0], 4);
  CUDA_OK(cublasSnrm2(blas, 2, x, 1, &norm));
  CHECK_NEAR(norm, 5, 1e-5);
  CUDA_OK(cublasLtMatmul(lt, product, &one, twos, halves, twos, halves, &zero, sums, floats, sums, floats,
                         &best.algo, nullptr, 0, nullptr));
  CHECK_EQ(download(sums, 4)[3], 8);
  // An aligned square is guessed.
  CUDA_OK(cublasSgemv(blas, CUBLAS_OP_N, 4, 4, &one, ones, 4, ones, 1, &zero, sums, 1));
  CHECK_EQ(download(sums, 4)[3], 4);
  // Only a second run knows which kernel these sizes take.
  CUDA_OK(cublasSgemv(blas, CUBLAS_OP_T, 2, 2, &one, x, 2, x, 1, &zero, y, 1));
  CHECK_EQ(download(y, 1)[0], 25);
  puts("PASS");
}
