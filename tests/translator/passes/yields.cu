// A loop that may wait for another thread lets the others run. Drawing work never waits.
__global__ void takes_lock(int* lock) {
  while (atomicExch(lock, 1) != 0) {}
}

__global__ void keeps_drawing_work(int* next, int n) {
  while (atomicAdd(next, 1) < n) {}
}
