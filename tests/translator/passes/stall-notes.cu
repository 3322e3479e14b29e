// A loop that only waits reports it. One that counts may end by itself.
__global__ void only_waits(volatile int* flag) {
  while (*flag == 0) {}
}

__global__ void keeps_counted_wait(volatile int* flag) {
  for (int i = 0; i < 100 && *flag == 0; ++i) {}
}
