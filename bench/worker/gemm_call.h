// The call of cublasGemmEx behind cublas_gemm. Each side finds its own cublas_v2.h.
#pragma once

#include "bench/workloads/libraries.h"

#include <cublas_v2.h>

#include <tuple>

namespace cuport::bench {

using GemmEx = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                  int, const void*, const void*, cudaDataType, int, const void*,
                                  cudaDataType, int, const void*, void*, cudaDataType, int,
                                  cublasComputeType_t, cublasGemmAlgo_t);

inline cublasStatus_t call_gemm(GemmEx function, cublasHandle_t handle, GemmType type, int m, int n,
                                int k, const void* a, const void* b, void* c) {
  static constexpr float kFloat = 1;
  static constexpr double kDouble = 1, kZero = 0; // Zero has the same bits in every type.
  static constexpr int kInteger = 1;
  // In the order of GemmType.
  static constexpr std::tuple<cudaDataType, cudaDataType, cublasComputeType_t, const void*> kAll[] =
      {{CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, &kFloat},
       {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, &kDouble},
       {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, &kFloat},
       {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, &kFloat},
       {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, &kFloat},
       {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, &kInteger}};
  const auto& [factors, result, compute, one] = kAll[static_cast<int>(type)];
  return function(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, one, a, factors, k, b, factors, k,
                  &kZero, c, result, m, compute, CUBLAS_GEMM_DEFAULT);
}

} // namespace cuport::bench
