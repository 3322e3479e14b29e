// Conversions with a named rounding direction, and reinterpretations of bits.
#pragma once

#include <cuport/device/builtin.h>

// The four directions of one conversion. `stem` lacks OpenCL's suffix for the direction.
#define CUPORT_CONVERSION(To, name, From, stem)                                                    \
  CUPORT_BUILTIN(pure, stem "_rte") To name##_rn(From);                                            \
  CUPORT_BUILTIN(pure, stem "_rtz") To name##_rz(From);                                            \
  CUPORT_BUILTIN(pure, stem "_rtp") To name##_ru(From);                                            \
  CUPORT_BUILTIN(pure, stem "_rtn") To name##_rd(From);

CUPORT_CONVERSION(int, __float2int, float, "float_to_int")
CUPORT_CONVERSION(unsigned, __float2uint, float, "float_to_uint")
CUPORT_CONVERSION(long long, __float2ll, float, "convert_long_sat")
CUPORT_CONVERSION(unsigned long long, __float2ull, float, "convert_ulong_sat")
CUPORT_CONVERSION(int, __double2int, double, "convert_int_sat")
CUPORT_CONVERSION(unsigned, __double2uint, double, "convert_uint_sat")
CUPORT_CONVERSION(long long, __double2ll, double, "convert_long_sat")
CUPORT_CONVERSION(unsigned long long, __double2ull, double, "convert_ulong_sat")
CUPORT_CONVERSION(float, __double2float, double, "convert_float")
CUPORT_CONVERSION(float, __int2float, int, "convert_float")
CUPORT_CONVERSION(float, __uint2float, unsigned, "convert_float")
CUPORT_CONVERSION(float, __ll2float, long long, "convert_float")
CUPORT_CONVERSION(float, __ull2float, unsigned long long, "convert_float")
CUPORT_CONVERSION(double, __ll2double, long long, "convert_double")
CUPORT_CONVERSION(double, __ull2double, unsigned long long, "convert_double")
CUPORT_BUILTIN(pure, "convert_double") double __int2double_rn(int);
CUPORT_BUILTIN(pure, "convert_double") double __uint2double_rn(unsigned);

CUPORT_BUILTIN(pure bit_cast, "as_int") int __float_as_int(float);
CUPORT_BUILTIN(pure bit_cast, "as_uint") unsigned __float_as_uint(float);
CUPORT_BUILTIN(pure bit_cast, "as_float") float __int_as_float(int);
CUPORT_BUILTIN(pure bit_cast, "as_float") float __uint_as_float(unsigned);
CUPORT_BUILTIN(pure bit_cast, "as_long") long long __double_as_longlong(double);
CUPORT_BUILTIN(pure bit_cast, "as_double") double __longlong_as_double(long long);
CUPORT_BUILTIN(pure, "(int)(as_long($0) >> 32)") int __double2hiint(double);
CUPORT_BUILTIN(pure, "(int)as_long($0)") int __double2loint(double);
CUPORT_BUILTIN(pure bit_cast, "as_double(upsample($0, (uint)$1))")
double __hiloint2double(int high, int low);

#undef CUPORT_CONVERSION
