// A form keeps either the instruction itself, or what other devices do in its place.
__global__ void with_carry(unsigned* out) { asm("add.cc.u32 %0, %0, 1;" : "+r"(*out)); }

__global__ void keeps_arithmetic(unsigned* out) { asm("add.u32 %0, %0, 1;" : "+r"(*out)); }
