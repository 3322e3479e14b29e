// A struct argument with arrays of pointers, which the kernel only reads, and indexes at run time.
#include "../check.h"

struct Table {
  int* rows[6];
  bool is_used[6];
  int lengths[6];
  __device__ int total(int row) const {
    int sum = 0;
    for (int i = 0; i < lengths[row]; ++i) sum += rows[row][i];
    return sum;
  }
};

__device__ int length_at(const int* lengths, int row) { return lengths[row]; }

__global__ void totals(const Table table, int* out) {
  __shared__ int sums[6];
  const int row = threadIdx.x;
  if (row >= 6) return;
  sums[row] = table.is_used[row] ? table.total(row) : -length_at(table.lengths, row);
  __syncthreads();
  out[row] = sums[5 - row];
}

int main() {
  Table table;
  for (int row = 0; row < 6; ++row) {
    table.rows[row] = upload(std::vector<int>(row + 1, 10 * row));
    table.is_used[row] = row != 2;
    table.lengths[row] = row + 1;
  }
  int* out = device_array<int>(6);
  totals<<<1, 32>>>(table, out);
  CHECK_ALL(download(out, 6), (std::vector<int>{300, 200, 120, -3, 20, 0}));
  puts("PASS");
}
