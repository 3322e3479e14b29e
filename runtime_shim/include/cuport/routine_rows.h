// How a library lists its routines, one row each. Valid C and C++.
//
//   ROW(cublasSscal, _v2, scal, _(Extent, n) _(Scalar, float, alpha) _(Written, float, x) ...)
//
// A row gives the routine's name, what its symbol adds to that, the operation whose body serves
// it, and its operands after the handle. A list of rows is a macro that takes ROW and _, so each
// reader makes of it what it needs: a declaration, an entry point, or a line of verify's table.
#ifndef CUPORT_ROUTINE_ROWS_H_
#define CUPORT_ROUTINE_ROWS_H_

// The kinds of operand. Each calls X(C type, role, is written, name, details). The roles are those
// of libraries/routines.h, and the details set further fields of its Operand: `.count = 5`.
// clang-format off
#define CUPORT_OPERAND_Extent(X, ...)          X(int, Extent, false, __VA_ARGS__, )
#define CUPORT_OPERAND_Extent64(X, ...)        X(int64_t, Extent, false, __VA_ARGS__, )
#define CUPORT_OPERAND_LongExtent(X, ...)      X(long long, Extent, false, __VA_ARGS__, )
#define CUPORT_OPERAND_Option(X, T, ...)       X(T, Option, false, __VA_ARGS__, )
#define CUPORT_OPERAND_ComputeType(X, T, ...)  X(T, ComputeType, false, __VA_ARGS__, )
#define CUPORT_OPERAND_Scalar(X, T, ...)       X(const T*, Scalar, false, __VA_ARGS__, )
#define CUPORT_OPERAND_Result(X, T, ...)       X(T*, Scalar, true, __VA_ARGS__, )
#define CUPORT_OPERAND_Read(X, T, ...)         X(const T*, Array, false, __VA_ARGS__, )
#define CUPORT_OPERAND_Written(X, T, ...)      X(T*, Array, true, __VA_ARGS__, )
#define CUPORT_OPERAND_ReadBatch(X, T, ...)    X(const T* const*, Batch, false, __VA_ARGS__, )
#define CUPORT_OPERAND_WrittenBatch(X, T, ...) X(T* const*, Batch, true, __VA_ARGS__, )
// clang-format on

// As a list's _, this makes the operands into the rest of a C parameter list: ", int, float*".
#define CUPORT_PARAMETER(kind, ...) CUPORT_OPERAND_##kind(CUPORT_TYPE_AFTER_COMMA, __VA_ARGS__)
#define CUPORT_TYPE_AFTER_COMMA(type, ...) , type

#endif
