// The host side of a CUDA source, as plain C++ for the host compiler or for `cuport export`.
//
//   __global__ void scale(float* x) { ... }     void scale(float* x) { CUPORT_KERNEL(...)(x); }
//   scale<<<grid, block>>>(x);                  (__cuport::configure(grid, block), scale(x));
//
// It is the user's own files, edited where they have CUDA's syntax. <cuport/host/stubs.h> has what
// the edits call. Nothing here knows Clang.
#pragma once

#include "support/string_literal.h"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cuport::host {

struct Include {
  std::size_t offset = 0, length = 0; // Of the whole directive, in the text of its file.
  std::optional<std::size_t> file;    // In HostSide::files, if what it includes is there.
  std::string path;                   // Of what it includes.
  bool is_searched = false;           // It finds that wherever its own file lies.
};

// A file as it was included once. Macros may make it read differently another time.
struct HostFile {
  std::string path;
  std::string text;
  bool is_system = false;
  std::vector<Include> includes;
};

struct HostVariable {
  std::vector<std::string> namespaces; // From the outside in. An unnamed one is empty.
  std::string name;                    // With its template arguments.
  std::string symbol;
};

struct KernelInstance {
  std::string key; // Its template's label, then what module/instance_key.h makes of its name.
  std::string symbol;
  std::size_t argument_bytes = 0; // Set if lambdas are among them, whose layout no standard fixes.
};

struct HostSide {
  // The source comes first. Of system headers, only those that lead to an edit are here.
  std::vector<HostFile> files;
  std::vector<Include> forced;      // What -include names, after cuport's prelude.
  std::vector<std::string> headers; // The paths of all that was included.
  bool defines_warp_size = false;
  std::string private_tag; // If its variables need one, to differ from those of other sources.
  std::vector<HostVariable> variables;
  std::vector<KernelInstance> instances;
};

// What an object file carries of its device code.
struct DeviceCode {
  std::string module;        // The expression that initialises the array of the module's bytes.
  std::string module_symbol; // If set, the device link defines this array instead.
  std::string section;       // Under -rdc, this section gets `stored`.
  std::string_view stored;
};

// What the directive is to name in quotes. Without that it stays as it is.
using Redirect = std::function<std::optional<std::string>(const Include&)>;

std::string text_of(const HostFile& file, const Redirect& redirect);

// What must stand before the source's text, and what after it.
std::string prologue(const HostSide& side, const Redirect& redirect);
std::string epilogue(const HostSide& side, const DeviceCode& code);

using support::bytes_literal;

} // namespace cuport::host
