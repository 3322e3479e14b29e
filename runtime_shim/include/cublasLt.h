// cuBLASLt, as far as cuport implements it: cublasLtMatmul and its descriptors. Valid C and C++.
#ifndef CUBLASLT_H_
#define CUBLASLT_H_

#include <cuport/lt_api.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#endif
