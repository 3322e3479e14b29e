// The cuBLAS routines that can be recorded, and what their parameters mean.
//
// The table is made from the shim's declarations in cublas_api.h, so a routine that is added there
// is recorded too. blas_entries.h defines and calls the routines themselves from the same list.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::recording {

enum class BlasRole : std::uint8_t {
  Value,  // An integer or an option.
  Scalar, // Points to host or device memory, as the pointer mode says: alpha, a result.
  Data,   // Points to a vector or a matrix on the device.
  Batch,  // Points to pointers to matrices, all on the device.
};

// ByArgument: the routine's cudaDataType or compute type says.
enum class BlasElement : std::uint8_t { None, Int, Float, Double, ByArgument };

struct BlasParameter {
  std::string name;
  BlasRole role = BlasRole::Value;
  BlasElement element = BlasElement::None; // What a pointer leads to in the end.
  unsigned size = 0;                       // Of the argument itself.
  unsigned count = 1;                      // The elements behind a Scalar.
  bool is_written = false;
};

struct BlasRoutine {
  std::string symbol;                    // "cublasSgemm_v2"
  std::string name;                      // "cublasSgemm"
  std::vector<BlasParameter> parameters; // Those after the handle.

  // The place of a parameter, or -1.
  int index_of(std::string_view parameter) const;
  // The cudaDataType of what a pointer parameter leads to. `arguments` point to the values.
  int data_type(std::size_t parameter, const void* const* arguments) const;
};

std::span<const BlasRoutine> blas_routines();
const BlasRoutine* find_blas_routine(std::string_view symbol);

// The bytes in an element of a cudaDataType, or 0 for one that is not known.
unsigned size_of_data_type(int type);

} // namespace cuport::recording
