// How cuport's headers tell the translator what a device function means in OpenCL C.
//
//   CUPORT_BUILTIN(pure, "sin") float sinf(float);
//   CUPORT_BUILTIN(pure, "(int)popcount($0)") int __popc(unsigned);
//   CUPORT_BUILTIN(atomic add_real, "atomic_add_float_$S") float atomicAdd(float*, float);
//
// The spelling is a function's name, or an expression in which $0, $1, ... stand for the
// arguments, each at most once. An expression must be a call, a cast or enclosed in parentheses,
// and have the declared result type. Arguments arrive converted to the declared parameter types.
// $S is the address space of the first pointer argument: global, local, private or constant.
// $R is the result type.
// A name that one of the translator's .cl files defines brings that definition with it.
//
// A built-in with several results returns a struct of numbers or vectors. Its spelling is then of
// type void, and has one more argument for each member: a private pointer to store it through.
//
//   CUPORT_BUILTIN(pure, "(void)(*$1 = sincos($0, $2))") SineAndCosine both(float);
//
// The effect says what the translator may assume:
//   pure     the result depends on the arguments alone
//   varying  the result may differ between threads or between calls
//   reads    loads through its pointer arguments
//   writes   stores through its pointer arguments
//   atomic   loads and stores through them, in global or shared memory; the result varies
//   fence    orders memory accesses
//
// An id may follow the effect, for an operation that some pass must recognise. The ids and their
// traits are in translator/ir/builtin.cpp.
#pragma once

#ifdef __CUDA__
#define CUPORT_BUILTIN(effect, spelling)                                                           \
  __attribute__((device, annotate("cuport:" #effect ":" spelling)))

// A kernel that calls this function is refused with its name and the remedy.
#define CUPORT_UNSUPPORTED(remedy) __attribute__((device, annotate("cuport:unsupported:" remedy)))

// A call of it is a call of that function of these headers, which has the same parameters.
#define CUPORT_SAME_AS(name) __attribute__((device, annotate("cuport:same_as:" #name)))

// Something that the translator's own passes lower: an index, a barrier, a warp operation.
#define CUPORT_INTRINSIC(name) __attribute__((device, annotate("cuport:intrinsic:" name)))
#else
// The host compiler reads these headers too, and is left with declarations that nothing calls.
#define CUPORT_BUILTIN(effect, spelling)
#define CUPORT_UNSUPPORTED(remedy)
#define CUPORT_INTRINSIC(name)
#endif

// Ends the calling thread.
CUPORT_INTRINSIC("exit") void __cuport_exit();

// The buffer that printf and assert write to.
CUPORT_INTRINSIC("log") unsigned char* __cuport_log();

// Whether the device is NVIDIA's, of that architecture or later. If it is the whole condition of an
// `if`, other devices never see the first arm.
CUPORT_BUILTIN(pure is_native, "NVIDIA_SINCE") bool __cuport_is_nvidia_since(int architecture);
