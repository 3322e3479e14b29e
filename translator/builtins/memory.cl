// Loads from memory that the kernel does not write (__ldg). On NVIDIA's devices the compiler may
// move them past stores, as nvcc does.

//@ ldg_float_$S
float ldg_float_$S(__$S const float* address) { return *address; }

//@ ldg_float_global
float ldg_float_global(__global const float* address) {
#ifdef CUPORT_NVIDIA
  float value;
  __asm__("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"(address));
  return value;
#else
  return *address;
#endif
}

//@ ldg_double_$S
double ldg_double_$S(__$S const double* address) { return *address; }

//@ ldg_double_global
double ldg_double_global(__global const double* address) {
#ifdef CUPORT_NVIDIA
  double value;
  __asm__("ld.global.nc.f64 %0, [%1];" : "=d"(value) : "l"(address));
  return value;
#else
  return *address;
#endif
}

//@ ldg_int_$S
int ldg_int_$S(__$S const int* address) { return *address; }

//@ ldg_int_global
int ldg_int_global(__global const int* address) {
#ifdef CUPORT_NVIDIA
  int value;
  __asm__("ld.global.nc.s32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
#else
  return *address;
#endif
}

//@ ldg_float4_$S
float4 ldg_float4_$S(__$S const float4* address) { return *address; }

//@ ldg_float4_global
float4 ldg_float4_global(__global const float4* address) {
#ifdef CUPORT_NVIDIA
  float x, y, z, w;
  __asm__("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4];"
          : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
          : "l"(address));
  return (float4)(x, y, z, w);
#else
  return *address;
#endif
}

//@ ldg_int4_$S
int4 ldg_int4_$S(__$S const int4* address) { return *address; }

//@ ldg_int4_global
int4 ldg_int4_global(__global const int4* address) {
#ifdef CUPORT_NVIDIA
  int x, y, z, w;
  __asm__("ld.global.nc.v4.s32 {%0, %1, %2, %3}, [%4];"
          : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
          : "l"(address));
  return (int4)(x, y, z, w);
#else
  return *address;
#endif
}

//@ address_space_$S
int address_space_$S(__$S const void* address) { return ADDRESS_SPACE_$S; }

//@ ADDRESS_SPACE_global ADDRESS_SPACE_local ADDRESS_SPACE_constant ADDRESS_SPACE_private
enum { ADDRESS_SPACE_global, ADDRESS_SPACE_local, ADDRESS_SPACE_constant, ADDRESS_SPACE_private };
