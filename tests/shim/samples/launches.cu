// Launches whose shapes the host code tells, in whole or in part.
__global__ void tiled() {}
template <int kWarps> __global__ void sized() {}
__global__ void allowed() {}
__global__ void changed() {}
__global__ void never() {}

template <int kWarps> void launch_sized(size_t bytes) {
  auto kernel = &sized<kWarps>;
  int most = kWarps << 15;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  kernel<<<1, kWarps * 32, bytes>>>();
}

void launch_all(int count) {
  int side = 16;
  dim3 block(2 * side, side), other(64);
  tiled<<<count, block, side * side * sizeof(int4)>>>();
  [&] { tiled<<<1, dim3(32, 16), 4096>>>(); }();
  launch_sized<3>(count);
  cudaFuncSetAttribute((const void*)allowed, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
  cudaFuncSetAttribute(allowed, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  other.y = count;
  changed<<<1, other>>>();
}
