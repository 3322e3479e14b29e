// flags: -lcuda
// The driver API captures and replays work, uses pools, and tells of pointers and devices.
#include "../check.h"
#include <cstring>
#include <cuda.h>

extern "C" __global__ void reverse(int *values) {
  extern __shared__ int held[];
  held[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}

void test_graph(CUstream stream, CUdeviceptr values) {
  CUgraph graph;
  CUgraphExec executable;
  CUstreamCaptureStatus status;
  CUDA_OK(cuMemsetD32Async(values, 1, 4, stream));
  CUDA_OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CUDA_OK(cuMemsetD32Async(values, 7, 1, stream));
  reverse<<<1, 4, 16, stream>>>((int *)values);
  CUDA_OK(cuStreamIsCapturing(stream, &status));
  CHECK_EQ(status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
  CUDA_OK(cuStreamEndCapture(stream, &graph));
  CUDA_OK(cuGraphInstantiate(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) CUDA_OK(cuGraphLaunch(executable, stream));
  int calls = 0;
  const auto count = [](CUstream, CUresult status, void *to) { *(int *)to += status == CUDA_SUCCESS; };
  CUDA_OK(cuStreamAddCallback(stream, count, &calls, 0));
  CUDA_OK(cuStreamSynchronize(stream));
  CHECK_EQ(calls, 1);
  CHECK_ALL(download((int *)values, 4), (std::vector<int>{7, 1, 1, 7}));
  CUDA_OK(cuGraphExecDestroy(executable));
  CUDA_OK(cuGraphDestroy(graph));
}

void test_pointers() {
  const CUdeviceptr start = (CUdeviceptr)device_array<int>(100);
  CUdeviceptr found = 0;
  unsigned type = 0;
  CUDA_OK(cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, start + 40));
  CHECK(found == start);
  CUDA_OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, start));
  CHECK_EQ(type, CU_MEMORYTYPE_DEVICE);
  CHECK_EQ(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&type),
           CUDA_ERROR_INVALID_VALUE);
}

void test_device() {
  int value = -1;
  for (int attribute = 1; attribute <= CU_DEVICE_ATTRIBUTE_MPS_ENABLED; ++attribute)
    CUDA_OK(cuDeviceGetAttribute(&value, CUdevice_attribute(attribute), 0));
  cudaDeviceProp properties;
  CUDA_OK(cudaGetDeviceProperties(&properties, 0));
  CUDA_OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSurface2DLayeredLayers, 0));
  CHECK_EQ(value, 2048);
  CHECK_EQ(properties.maxSurface2DLayered[2], value);
  char bus[32];
  CUDA_OK(cuDeviceGetPCIBusId(bus, sizeof bus, 0));
  CUDA_OK(cuDeviceGetByPCIBusId(&value, bus));
  CHECK_EQ(value, 0);
  CHECK_EQ(cuDeviceGetByPCIBusId(&value, "00fe:fe:1e.0"), CUDA_ERROR_INVALID_DEVICE);
}

void test_kernel() {
  const char *name = "";
  CUDA_OK(cudaFuncGetName(&name, reverse));
  CHECK(!strcmp(name, "reverse"));
  size_t bytes = 0;
  int blocks = 0;
  CUDA_OK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, reverse, 1, 64));
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 64, bytes));
  CHECK(bytes >= 16384 && blocks >= 1);
}

void test_attributes(cudaStream_t stream, void *values) {
  cudaStream_t other;
  cudaStreamAttrValue set = {}, got = {};
  unsigned long long id = 0, other_id = 0;
  set.accessPolicyWindow = {values, 16, 0.5f, cudaAccessPropertyNormal, cudaAccessPropertyStreaming};
  CUDA_OK(cudaStreamCreate(&other));
  CUDA_OK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &set));
  CUDA_OK(cudaStreamCopyAttributes(other, stream));
  CUDA_OK(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &got));
  CHECK(got.accessPolicyWindow.base_ptr == values);
  CUDA_OK(cudaStreamGetId(stream, &id));
  CUDA_OK(cuStreamGetId(other, &other_id));
  CHECK(id != other_id);
}

int main() {
  CUstream stream;
  CUmemoryPool pool;
  CUdeviceptr values;
  cuuint64_t used = 0;
  CUDA_OK(cudaFree(nullptr));
  CUDA_OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CUDA_OK(cuDeviceGetDefaultMemPool(&pool, 0));
  CUDA_OK(cuMemAllocFromPoolAsync(&values, 4096, pool, stream));
  CUDA_OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
  CHECK_EQ(used, 4096);
  test_graph(stream, values);
  test_attributes(stream, (void *)values);
  test_pointers();
  test_device();
  test_kernel();
  puts("PASS");
}
