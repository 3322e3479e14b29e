// One kernel does all that a form has a field for, and the other nothing of it.
__device__ float twice(float x) { return 2 * x; }
__device__ float squared(float x) { return x * x; }

__global__ void everything(float* __restrict__ out, cudaTextureObject_t in) {
  float (*const change)(float) = blockIdx.x ? twice : squared;
  out[threadIdx.x] = change(tex1Dfetch<float>(in, threadIdx.x)) + clock();
}

__global__ void nothing(int* out, int a, int b) { out[threadIdx.x] = a * b + 1; }
