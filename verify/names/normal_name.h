// A mangled name without what nvcc and Clang spell differently.
//
//   nvcc   _ZN33_INTERNAL_30f4720c_4_n_cu__Z3cntv2ns5countE
//   Clang  _ZN2nsL5countE                                        both are ns::count
//
// Demangling takes away the marks of internal linkage, the ids of anonymous namespaces and the
// types of template parameters. What is left to remove is nvcc's name for the source file, and
// the inline namespaces of Thrust and CUB.
#pragma once

#include <string>

namespace cuport::names {

struct NormalName {
  std::string name;       // With scopes and template arguments.
  std::string parameters; // "(float*, int)". Empty for a variable and for extern "C".
  std::string twin;       // Tells apart a function's static variables of one name.
  std::string file_tag;   // What nvcc has worked in of the source's name, or empty.

  static NormalName of(std::string symbol);
};

// "a_cu" for "src/a.cu".
std::string file_tag_of(const std::string& path);

} // namespace cuport::names
