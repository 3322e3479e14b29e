// Loads from memory that the kernel does not write (__ldg). On NVIDIA's devices the compiler may
// move them past stores, as nvcc does.

//@ ldg_${T}_$S
//| T
//| float
//| double
//| int
//| float4
//| int4
${T} ldg_${T}_$S(__$S const ${T}* address) { return *address; }

//@ ldg_${T}_global
//| T      | ptx | reg
//| float  | f32 | f
//| double | f64 | d
//| int    | s32 | r
${T} ldg_${T}_global(__global const ${T}* address) {
#ifdef CUPORT_NVIDIA
  ${T} value;
  __asm__("ld.global.nc.${ptx} %0, [%1];" : "=${reg}"(value) : "l"(address));
  return value;
#else
  return *address;
#endif
}

//@ ldg_${T}4_global
//| T     | ptx | reg
//| float | f32 | f
//| int   | s32 | r
${T}4 ldg_${T}4_global(__global const ${T}4* address) {
#ifdef CUPORT_NVIDIA
  ${T} x, y, z, w;
  __asm__("ld.global.nc.v4.${ptx} {%0, %1, %2, %3}, [%4];"
          : "=${reg}"(x), "=${reg}"(y), "=${reg}"(z), "=${reg}"(w)
          : "l"(address));
  return (${T}4)(x, y, z, w);
#else
  return *address;
#endif
}

//@ address_space_$S
int address_space_$S(__$S const void* address) { return ADDRESS_SPACE_$S; }

//@ ADDRESS_SPACE_global ADDRESS_SPACE_local ADDRESS_SPACE_constant ADDRESS_SPACE_private
enum { ADDRESS_SPACE_global, ADDRESS_SPACE_local, ADDRESS_SPACE_constant, ADDRESS_SPACE_private };
