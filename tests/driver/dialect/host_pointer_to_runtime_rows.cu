// Host code may view flat memory through a cast to a pointer to arrays whose length is a variable.
#include "../../cases/check.h"

__global__ void number(int *cells) { cells[threadIdx.x] = threadIdx.x; }

int corner(void *flat, int rows, int columns) {
  int (*sheets)[rows][columns] = (int (*)[rows][columns])flat;
  return sheets[1][rows - 1][columns - 1];
}

int main() {
  int *cells = device_array<int>(24);
  number<<<1, 24>>>(cells);
  std::vector<int> host = download(cells, 24);
  CHECK_EQ(corner(host.data(), 3, 4), 23);
  CHECK_EQ(corner(host.data(), 2, 3), 11);
  puts("PASS");
}
