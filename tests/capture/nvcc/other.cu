// Has the names of static things in main.cu.
static __device__ int twin;
static __global__ void same_name(int* p) { *p = twin--; }

void other_file() { same_name<<<1, 1>>>(nullptr); }
