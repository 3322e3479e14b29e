// The table of library routines: what each operand is, for those who record, replay or time a call.
//
//   const Routine& scal = *find_routine("cublasSscal_v2");
//   scal.operands[scal.index_of("x")].is_written;                // True.
//
// It is made from the rows that declare the routines (cuport/routine_rows.h), so a routine that
// gets a row is recorded too. This header needs neither cuport's CUDA headers nor NVIDIA's.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace cuport::libraries {

// A call's arguments after the handle, as the addresses of their values.
using Arguments = const void* const*;

// Recorded arguments need not be aligned.
template <class T> T value_at(const void* address) {
  T value;
  std::memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

enum class Role : std::uint8_t {
  Extent,      // A size, an increment, a leading dimension or a stride.
  Option,      // A value of an enumeration.
  ComputeType, // The option that names the arithmetic.
  Scalar,      // Points to host or device memory, as the pointer mode says: alpha, a result.
  Array,       // Points to a vector or a matrix on the device.
  Batch,       // Points to pointers to matrices, all on the device.
};

struct Operand {
  std::string_view name;
  Role role = Role::Extent;
  bool is_written = false;
  unsigned size = 0;             // Of the argument itself.
  std::optional<int> element;    // The cudaDataType that a pointer leads to, unless that is void.
  unsigned count = 1;            // The elements behind a Scalar.
  std::string_view typed_by;     // For void, the option that holds the type.
  bool has_compute_type = false; // Its precision is that of the ComputeType.
  bool is_on_host = false;       // A Scalar that is, whatever the pointer mode says.

  constexpr bool is_pointer() const { return role >= Role::Scalar; }
};

struct Routine {
  std::string_view symbol;    // "cublasSgemm_v2"
  std::string_view name;      // "cublasSgemm"
  std::string_view operation; // "gemm", in every precision and for batches too.
  std::span<const Operand> operands;

  // The place of an operand, or -1.
  constexpr int index_of(std::string_view operand) const {
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (operands[i].name == operand) return static_cast<int>(i);
    return -1;
  }
  // The cudaDataType of what a pointer leads to in this call.
  int data_type(const Operand& pointer, Arguments arguments) const;
  // The value of the ComputeType, if the routine has one.
  std::optional<int> compute_type(Arguments arguments) const;
};

// A call's arguments, with the scalars that it reads from the host, kept for a later run.
class StoredArguments {
public:
  StoredArguments(const Routine& routine, Arguments arguments, bool scalars_on_device);
  StoredArguments(const StoredArguments&) = delete;
  StoredArguments& operator=(const StoredArguments&) = delete;

  Arguments get() const { return words_.data(); }
  std::span<const void* const> pointers() const { return pointers_; } // Those that stay as given.

private:
  // The arguments' addresses, the pointers and the values, since each allocation slows a short
  // call.
  std::vector<const void*> words_;
  std::span<const void*> pointers_;
};

// Null for a symbol that has no row.
const Routine* find_routine(std::string_view symbol);

// The bytes in an element of a cudaDataType, or 0 for one that is not known.
unsigned size_of_data_type(int type);

// An element of a real or complex type of floats, of 8 or 32 bits of integer, or of a kIndex64.
constexpr int kIndex64 = 24; // CUDA_R_64I
struct Parts {
  double real = 0, imaginary = 0;
};
Parts load_element(int type, const void* address);
// Rounds to the nearest. The types of 8 bits saturate, and wider integers wrap.
void store_element(int type, void* address, Parts value);

// Whether it is E4M3 or E5M2.
bool is_fp8(int type);

// The type of alpha and beta in a product with that cublasComputeType_t.
int scalar_type(int compute, int type_of_c);

// Whether a product's types are among those that cuport multiplies.
bool is_product_type(int type_a, int type_b, int type_c, int compute, int type_of_scalars);

} // namespace cuport::libraries
