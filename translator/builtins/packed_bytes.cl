// The intrinsics on the four bytes of a word. No GPU has arithmetic on char4, so a compiler takes
// such a vector apart. These work on all four lanes at once, with the carries between them cut.

//@ BYTE_SIGNS
#define BYTE_SIGNS 0x80808080u

//@ spread_signs
// Each byte becomes all ones if its top bit is set, and otherwise 0.
uint spread_signs(uint x) {
#ifdef CUPORT_NVIDIA
  __asm__("prmt.b32 %0, %0, 0, 0xBA98;" : "+r"(x));
  return x;
#else
  const uint signs = x & BYTE_SIGNS;
  return (signs << 1) - (signs >> 7);
#endif
}

//@ signs_as_ones
uint signs_as_ones(uint x) { return (x & BYTE_SIGNS) >> 7; }

//@ choose_bytes
// From `yes` where the top bit of the condition's byte is set.
uint choose_bytes(uint condition, uint yes, uint no) {
  const uint mask = spread_signs(condition);
  return (yes & mask) | (no & ~mask);
}

//@ add_bytes
uint add_bytes(uint a, uint b) {
  return ((a & ~BYTE_SIGNS) + (b & ~BYTE_SIGNS)) ^ ((a ^ b) & BYTE_SIGNS);
}

//@ subtract_bytes
uint subtract_bytes(uint a, uint b) {
  return ((a | BYTE_SIGNS) - (b & ~BYTE_SIGNS)) ^ (~(a ^ b) & BYTE_SIGNS);
}

//@ bytes_differ
// The answer is in the top bit of each byte, as it is for the other comparisons.
uint bytes_differ(uint a, uint b) { return (((a ^ b) & ~BYTE_SIGNS) + ~BYTE_SIGNS) | (a ^ b); }

//@ ${sign}bytes_at_least
//| sign | top_bits_decide
//| u | a & ~b
//| s | ~a & b
uint ${sign}bytes_at_least(uint a, uint b) {
  return (${top_bits_decide}) | (~(a ^ b) & ((a | BYTE_SIGNS) - (b & ~BYTE_SIGNS)));
}

//@ ${name}_${sign}bytes
//| name | sign | picks
//| max | u | a, b
//| max | s | a, b
//| min | u | b, a
//| min | s | b, a
uint ${name}_${sign}bytes(uint a, uint b) {
  return choose_bytes(${sign}bytes_at_least(a, b), ${picks});
}

//@ abs_diff_ubytes
uint abs_diff_ubytes(uint a, uint b) {
#ifdef CUPORT_NVIDIA
  __asm__("vabsdiff4.u32.u32.u32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
  return a;
#else
  return max_ubytes(a, b) - min_ubytes(a, b);
#endif
}

//@ abs_diff_sbytes
uint abs_diff_sbytes(uint a, uint b) { return abs_diff_ubytes(a ^ BYTE_SIGNS, b ^ BYTE_SIGNS); }

//@ sad_ubytes
// The sum of the four absolute differences.
uint sad_ubytes(uint a, uint b) {
#ifdef CUPORT_NVIDIA
  __asm__("vabsdiff4.u32.u32.u32.add %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
  return a;
#else
  const uchar4 lanes = abs_diff(as_uchar4(a), as_uchar4(b));
  return lanes.x + lanes.y + lanes.z + lanes.w;
#endif
}

//@ sad_sbytes
uint sad_sbytes(uint a, uint b) { return sad_ubytes(a ^ BYTE_SIGNS, b ^ BYTE_SIGNS); }

//@ abs_sat_sbytes
uint abs_sat_sbytes(uint a) {
  const uint magnitudes = abs_diff_sbytes(a, 0);
  return magnitudes - signs_as_ones(magnitudes);
}

//@ add_sat_ubytes
uint add_sat_ubytes(uint a, uint b) {
  const uint sum = add_bytes(a, b);
  return sum | spread_signs((a & b) | ((a | b) & ~sum));
}

//@ sub_sat_ubytes
uint sub_sat_ubytes(uint a, uint b) {
  return subtract_bytes(a, b) & spread_signs(ubytes_at_least(a, b));
}

//@ ${name}_sat_sbytes
//| name | operation | may_overflow
//| add | add_bytes | ~(a ^ b)
//| sub | subtract_bytes | (a ^ b)
uint ${name}_sat_sbytes(uint a, uint b) {
  const uint wrapped = ${operation}(a, b);
  return choose_bytes(${may_overflow} & (a ^ wrapped), spread_signs(a) ^ ~BYTE_SIGNS, wrapped);
}

//@ hadd_ubytes
uint hadd_ubytes(uint a, uint b) { return (a & b) + ((a ^ b) >> 1 & ~BYTE_SIGNS); }

//@ rhadd_ubytes
uint rhadd_ubytes(uint a, uint b) { return (a | b) - ((a ^ b) >> 1 & ~BYTE_SIGNS); }

//@ average_sbytes
// Halves round away from zero.
uint average_sbytes(uint a, uint b) {
  const uint down = hadd_ubytes(a ^ BYTE_SIGNS, b ^ BYTE_SIGNS) ^ BYTE_SIGNS;
  return down + signs_as_ones((a ^ b) << 7 & ~down);
}
