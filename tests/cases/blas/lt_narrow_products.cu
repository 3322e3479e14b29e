// flags: -lcublasLt
// cuBLASLt on halves with a bias and GELU, and on 8-bit floats with their scales and amax.
#include "../check.h"
#include <cublasLt.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

// A is k x m and transposed, and B is k x n. Their small whole numbers make every sum exact.
struct Product {
  int m, n, k;
  std::vector<float> a = sample<float>(k * m, -3, 3, 1), b = sample<float>(k * n, -2, 2, 2);
  cublasLtMatmulDesc_t operation = nullptr;

  Product(int m, int n, int k) : m(m), n(n), k(k) {
    CUDA_OK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  }

  template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
    CUDA_OK(cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value));
  }

  float sum(int place) const {
    const float *row = a.data() + place % m * k, *column = b.data() + place / m * k;
    float total = 0;
    for (int i = 0; i < k; ++i) total += row[i] * column[i];
    return total;
  }

  void run(float alpha, const void *left, cudaDataType type_a, const void *right, cudaDataType type_b, float beta,
           const void *c, cudaDataType type_c, void *d, cudaDataType type_d) {
    cublasLtHandle_t handle;
    cublasLtMatrixLayout_t of_a, of_b, of_c, of_d;
    CUDA_OK(cublasLtCreate(&handle));
    CUDA_OK(cublasLtMatrixLayoutCreate(&of_a, type_a, k, m, k));
    CUDA_OK(cublasLtMatrixLayoutCreate(&of_b, type_b, k, n, k));
    CUDA_OK(cublasLtMatrixLayoutCreate(&of_c, type_c, m, n, m));
    CUDA_OK(cublasLtMatrixLayoutCreate(&of_d, type_d, m, n, m));
    const size_t room = 4 << 20;
    CUDA_OK(cublasLtMatmul(handle, operation, &alpha, left, of_a, right, of_b, &beta, c, of_c, d, of_d, nullptr,
                           device_array<char>(room), room, nullptr));
    CUDA_OK(cudaDeviceSynchronize());
    CUDA_OK(cublasLtDestroy(handle));
  }
};

template <class T> T *upload_as(const std::vector<float> &values) {
  std::vector<T> converted;
  for (const float value : values) converted.push_back(T(value));
  return upload(converted);
}

void halves_with_gelu(Product p) {
  const auto bias = sample<float>(p.m, -2, 2, 3);
  __half *d = device_array<__half>(p.m * p.n);
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS);
  p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, upload_as<__half>(bias));
  p.run(1.f / 32, upload_as<__half>(p.a), CUDA_R_16F, upload_as<__half>(p.b), CUDA_R_16F, 0, d, CUDA_R_16F, d, CUDA_R_16F);
  const auto got = download(d, p.m * p.n);
  for (int i = 0; i < p.m * p.n; ++i) {
    const double x = p.sum(i) / 32 + bias[i % p.m];
    const double want = x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    CHECK_NEAR(__half2float(got[i]), want, 1e-3 * (1 + fabs(want)));
  }
}

// The scale of D makes the largest results saturate.
void bytes_with_scales(Product p) {
  const auto c = sample<float>(p.m * p.n, -9, 9, 4);
  float *scale_a = upload<float>({0.5f}), *scale_b = upload<float>({4}), *scale_d = upload<float>({4});
  float *amax = upload<float>({1e9f});
  __nv_fp8_e4m3 *d = device_array<__nv_fp8_e4m3>(p.m * p.n);
  p.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scale_a);
  p.set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scale_b);
  p.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scale_d);
  p.set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, amax);
  p.set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, int8_t(1));
  p.run(1, upload_as<__nv_fp8_e4m3>(p.a), CUDA_R_8F_E4M3, upload_as<__nv_fp8_e5m2>(p.b), CUDA_R_8F_E5M2, -1,
        upload_as<__nv_bfloat16>(c), CUDA_R_16BF, d, CUDA_R_8F_E4M3);
  const auto got = download(d, p.m * p.n);
  float largest = 0;
  for (int i = 0; i < p.m * p.n; ++i) {
    const float x = 2 * p.sum(i) - c[i];
    largest = fmaxf(largest, fabsf(x));
    CHECK_EQ(float(got[i]), float(__nv_fp8_e4m3(4 * x)));
  }
  CHECK_EQ(download(amax, 1)[0], largest);
}

int main() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  // A large GPU gets sizes for which its fastest kernels are chosen, and one that is done in pieces.
  const bool is_large = device.major >= 9 && device.multiProcessorCount >= 100;
  const int side = is_large ? 512 : 48;
  halves_with_gelu({side, side, side});
  bytes_with_scales({side, side, side});
  if (is_large) bytes_with_scales({1296, 1040, 128});
  puts("PASS");
}
