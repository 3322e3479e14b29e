// vmad, with the values that follow from the machine code that ptxas 13.0 makes of it for sm_90.
#include "../check.h"

#define VMAD(text, a, b, c)                                                                        \
  asm("vmad." text ";" : "=r"(*out++) : "r"((a) + zero), "r"((b) + zero), "r"((c) + zero))

__global__ void multiply_add(unsigned *out, unsigned zero) {
  VMAD("u32.u32.u32 %0, %1, %2, %3", 100000, 100000, 5);
  VMAD("u32.u32.u32.po %0, %1.b1, %2.h1, %3", 0xF000, 0x80000000, 2);
  VMAD("s32.s32.s32 %0, %1.b1, %2.h1, %3", 0xF000, 0x00030000, 2);
  VMAD("s32.s32.s32 %0, -%1.b0, %2.h0, %3", 7, 6, 2);
  VMAD("s32.s32.s32 %0, -%1.b0, -%2.h0, %3", 7, 6, 2);
  VMAD("s32.u32.u32.sat %0, %1.b0, %2.h0, -%3", 7, 6, 50);
  VMAD("u32.u32.u32.sat %0, %1, %2, %3", 100000, 100000, 0);
  VMAD("u32.u32.u32.sat %0, %1, %2, %3", 0xFFFFFFFF, 2, 0);
  VMAD("s32.s32.s32.sat %0, %1, %2, %3", 100000, -100000, 0);
  VMAD("u32.u32.u32.shr15 %0, %1.h0, %2.h0, %3", 65535, 65535, 1 << 20);
  VMAD("s32.s32.s32.shr7 %0, %1, %2, %3", -1000, 1, 0);
  VMAD("u32.u32.u32.sat.shr7 %0, %1, %2, %3", 1, 1, -2);
}

int main() {
  const std::vector<unsigned> want = {1410065413, 7864323, -46u,       -40u,   44,  -8u,
                                      0xFFFFFFFF, 0,       0x80000000, 131100, -8u, 0xFFFFFFFF};
  unsigned *out = device_array<unsigned>(want.size());
  multiply_add<<<1, 1>>>(out, 0);
  CHECK_ALL(download(out, want.size()), want);
  puts("PASS");
}
