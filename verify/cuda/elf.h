// What the driver cannot be asked, read from the ELF files that nvcc makes.
//
// The driver finds a variable by its name but lists none, and does not know which source a module
// came from. Bytes that are not such a file, or that are damaged, just give less.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace cuport::cuda {

struct DeviceNames {
  std::set<std::string> kernels;
  std::set<std::string> variables;    // __device__, __constant__ and __managed__.
  std::set<std::string> unrepeatable; // Kernels that print, or use the device's heap.

  void merge(DeviceNames other);
};

DeviceNames names_in_cubin(std::string_view cubin);
// From the cubins that a program or a library holds uncompressed, which is nvcc's default.
DeviceNames names_in_program(std::string_view program);
// By the variables' names. The bytes that are left out at the end are zeros.
std::multimap<std::string, std::string_view> initial_values_in_program(std::string_view program);

// "a.cu", if the device code that is linked at this address came from there and the program still
// has its symbols. Otherwise empty.
std::string source_of_device_code(std::string_view program, std::uint64_t address);

} // namespace cuport::cuda
