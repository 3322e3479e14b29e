// flags: -lcublas -lcusparse
// Under CUDA_MODULE_LOADING=EAGER, handles and descriptors build the kernels that calls will need.
#include "../../cases/check.h"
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
  fputs("the clock starts\n", stderr);
  CUDA_OK(cusparseGather(sparse, dense, second));
  CHECK_EQ(download(y, 1)[0], 4);
  CUDA_OK(cublasSnrm2(blas, 2, x, 1, &norm));
  CHECK_NEAR(norm, 5, 1e-5);
  // Only a second run knows which kernel these sizes take.
  CUDA_OK(cublasSgemv(blas, CUBLAS_OP_T, 2, 2, &one, x, 2, x, 1, &zero, y, 1));
  CHECK_EQ(download(y, 1)[0], 25);
  puts("PASS");
}
