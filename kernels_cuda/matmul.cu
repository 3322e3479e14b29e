// C = A B for row-major matrices of int, float or double, with blocks of any shape.

// Each thread computes one element of C, straight from global memory.
template <class T>
__global__ void matmul_global(int m, int n, int k, const T* a, const T* b, T* c) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || column >= n) return;

  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

constexpr int kDepth = 16;

// The block stages kDepth columns of A and rows of B at a time in shared memory.
template <class T>
__global__ void matmul_shared(int m, int n, int k, const T* a, const T* b, T* c) {
  extern __shared__ double tiles[];
  const int x = threadIdx.x, y = threadIdx.y;
  const int width = blockDim.x, height = blockDim.y;
  T* a_tile = reinterpret_cast<T*>(tiles); // `height` rows of kDepth.
  T* b_tile = a_tile + height * kDepth;    // kDepth rows of `width`.
  const int row = blockIdx.y * height + y;
  const int column = blockIdx.x * width + x;

  T sum = 0;
  for (int start = 0; start < k; start += kDepth) {
    for (int i = x; i < kDepth; i += width)
      a_tile[y * kDepth + i] = row < m && start + i < k ? a[row * k + start + i] : 0;
    for (int i = y; i < kDepth; i += height)
      b_tile[i * width + x] = column < n && start + i < k ? b[(start + i) * n + column] : 0;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kDepth; ++i) sum += a_tile[y * kDepth + i] * b_tile[i * width + x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

// Each layer of the grid multiplies one section of k into a matrix of its own, which gives a small
// C more threads than it has elements.
template <class T>
__global__ void matmul_section(int m, int n, int k, int length, const T* a, const T* b, T* parts) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int section = blockIdx.z;
  if (row >= m || column >= n) return;

  const int end = min(k, (section + 1) * length);
  T sum = 0;
  for (int i = section * length; i < end; ++i) sum += a[row * k + i] * b[i * n + column];
  parts[(section * m + row) * n + column] = sum;
}

template <class T> __global__ void sum_sections(int count, int sections, const T* parts, T* c) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;

  T sum = 0;
  for (int section = 0; section < sections; ++section) sum += parts[section * count + index];
  c[index] = sum;
}

// `parts` holds a matrix for each section. With no sections, `shared` chooses the kernel.
template <class T>
void launch_matmul(bool shared, int sections, int width, int height, int m, int n, int k,
                   const T* a, const T* b, T* c, T* parts) {
  const dim3 block(width, height);
  dim3 grid((n + width - 1) / width, (m + height - 1) / height);
  if (sections > 0) {
    constexpr int kThreads = 256;
    grid.z = sections;
    matmul_section<<<grid, block>>>(m, n, k, (k + sections - 1) / sections, a, b, parts);
    sum_sections<<<(m * n + kThreads - 1) / kThreads, kThreads>>>(m * n, sections, parts, c);
  } else if (shared) {
    matmul_shared<<<grid, block, (width + height) * kDepth * sizeof(T)>>>(m, n, k, a, b, c);
  } else {
    matmul_global<<<grid, block>>>(m, n, k, a, b, c);
  }
}

template void launch_matmul(bool, int, int, int, int, int, int, const int*, const int*, int*, int*);
template void launch_matmul(bool, int, int, int, int, int, int, const float*, const float*, float*,
                            float*);
template void launch_matmul(bool, int, int, int, int, int, int, const double*, const double*,
                            double*, double*);
