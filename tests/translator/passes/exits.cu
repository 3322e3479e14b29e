// An exit becomes a return, and a flag that the callers test.
__device__ void leave_if(bool is_done) {
  if (is_done) asm("exit;");
}
__global__ void exit_in_callee(int* out, bool is_done) {
  leave_if(is_done);
  *out = 1;
}

__global__ void keeps_return(int* out, bool is_done) {
  if (is_done) return;
  *out = 1;
}
