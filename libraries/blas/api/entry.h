// Defines the entry points of a list of rows from cuport/blas_routines.h.
//
//   CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL1)
//
// defines cublasSdot_v2, cublasZdotu_v2_64 and the rest. Each calls the function that its row names
// as the operation, here `dot(Call&, operands...)`, so a row without a body fails to compile.
#pragma once

#include "libraries/blas/api/call.h"
#include "libraries/entry.h"

#define CUPORT_BLAS_DEFINE(LIST) CUPORT_EACH_WIDTH(LIST, CUPORT_BLAS_ENTRY, CUPORT_PARAMETER)

// A row's RoutineBody.
#define CUPORT_BLAS_BODY(name, suffix, operation, ...)                                             \
  [](cuport::blas::Call& call, cuport::libraries::Arguments values) {                              \
    cuport::libraries::call_unpacked<void(cublasHandle_t __VA_ARGS__)>(                            \
        [](auto&&... all) { cuport::blas::operation(all...); }, call, values);                     \
  }

#define CUPORT_BLAS_ENTRY(name, suffix, operation, ...)                                            \
  CUPORT_DEFINE_ROUTINE(cublasStatus_t, name##suffix, (cublasHandle_t __VA_ARGS__), [] {           \
    static const cuport::blas::Entry entry = {                                                     \
        cuport::libraries::find_routine(#name #suffix),                                            \
        CUPORT_BLAS_BODY(name, suffix, operation, __VA_ARGS__)};                                   \
    return entry;                                                                                  \
  }())
