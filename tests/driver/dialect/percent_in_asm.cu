// A PTX register may be named with one %. A kernel that uses it does not cost the file.
#include "expect.h"

__global__ void lane(int* out) { asm volatile("mov.u32 %0, %laneid;" : "=r"(*out)); }
__global__ void three(int* out) { *out = 3; }

int main() {
  EXPECT(result_of(three) == 3);
  puts("PASS");
}
