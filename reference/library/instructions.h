// The PTX instructions that only compute. The compiler calls the library for each, and names it by
// its text, so this list may grow without a new kImageVersion. run/ptx/ has the meanings.
#pragma once

#include "reference/library/abi.h"

#define CUPORT_DIRECTIONS "rn rz rm rp "
#define CUPORT_TESTS "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan "

// The names, the function that gives their meaning, and every modifier that it takes account of.
#define CUPORT_COMPUTING_INSTRUCTIONS(ROW)                                                         \
  ROW("add sub addc subc", sum, CUPORT_DIRECTIONS "sat ftz cc")                                    \
  ROW("mul mad madc fma mul24 mad24", product, CUPORT_DIRECTIONS "lo hi wide sat ftz relu cc")     \
  ROW("div rem", quotient, CUPORT_DIRECTIONS "approx full ftz")                                    \
  ROW("min max", extreme, "relu ftz NaN xorsign abs")                                              \
  ROW("abs neg copysign", sign, "ftz")                                                             \
  ROW("rcp sqrt rsqrt sin cos lg2 ex2 tanh", function, CUPORT_DIRECTIONS "approx ftz")             \
  ROW("testp", classify, "finite infinite number notanumber normal subnormal")                     \
  ROW("set setp", compare, CUPORT_TESTS "and or xor ftz")                                          \
  ROW("selp slct", choose, "ftz")                                                                  \
  ROW("cvt", convert, CUPORT_DIRECTIONS "rna rni rzi rmi rpi sat ftz relu satfinite pack")         \
  ROW("and or xor not cnot lop3", logic, "")                                                       \
  ROW("shl shr shf", shift, "l r clamp wrap")                                                      \
  ROW("popc clz brev bfind fns", scan_bits, "shiftamt")                                            \
  ROW("bfe bfi bmsk szext", bit_field, "clamp wrap")                                               \
  ROW("prmt", permute, "f4e b4e rc8 ecl ecr rc16")                                                 \
  ROW("sad dp4a dp2a", accumulate, "lo hi")                                                        \
  ROW("vadd vsub vabsdiff vmin vmax vshl vshr vset", video,                                        \
      CUPORT_TESTS "sat add min max clamp wrap")                                                   \
  ROW("vmad", video_multiply_add, "po sat shr7 shr15")                                             \
  ROW("vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 "   \
      "vset4",                                                                                     \
      packed_video, CUPORT_TESTS "sat add")

namespace cuport_abi {

// One in an image for each instruction. Its text is the opcode, and for a video instruction a comma
// and the selector of each operand. A negated operand N of vmad adds the modifier minusN.
// The library notes in `decoded` what it has made of that.
struct InstructionSite {
  const char* text;
  const void* decoded;
};

} // namespace cuport_abi

#pragma GCC visibility push(default)
extern "C" {

// Sources and result are bits. The result is extended as its type asks, and setp gives two bits.
// Only a carry chain needs the thread.
cuport_abi::Word cuport_reference_compute(cuport_abi::InstructionSite*, cuport_abi::Word a,
                                          cuport_abi::Word b, cuport_abi::Word c,
                                          cuport_abi::Word d, cuport_abi::Thread*);

// For mma, movmatrix and redux. Each lane offers its sources, and the lanes meet. Then each works
// out its results, and they meet again.
void cuport_reference_offer(const cuport_abi::Word* sources, cuport_abi::Thread*);
void cuport_reference_combine(cuport_abi::InstructionSite*, cuport_abi::Word* results,
                              cuport_abi::Thread*);

void cuport_reference_named_barrier(unsigned name, unsigned expected, unsigned waits,
                                    cuport_abi::Thread*);
}
#pragma GCC visibility pop
