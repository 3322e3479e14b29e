// Where a thread can fail, those that wait for it look for its mark.
__global__ void waits_for_trap(volatile int* flag) {
  if (threadIdx.x == 0) __trap();
  while (*flag == 0) {}
}

__global__ void keeps_wait_without_failure(volatile int* flag) {
  while (*flag == 0) {}
}
