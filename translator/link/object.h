// Device code as it waits in an object file for the device link.
//
// Address spaces and barriers are inferred over a whole kernel, so a kernel that reaches another
// file's code cannot be translated before the link. Under -rdc an object therefore keeps the
// frontend's IR: of the functions that other files may call, and of its kernels.
// docs/contributing/stored-formats.md gives the format.
#pragma once

#include "translator/ir/unit.h"

#include <memory>

namespace cuport::link {

// The section of an object file that holds the stored form. A program does not get it.
constexpr const char* kSection = ".cuport.link";
// The section that holds the modules that a device link has made.
constexpr const char* kLinkedSection = ".cuport.modules";

struct Object {
  ir::Unit unit;
  module::Module module; // Without the kernels and variables, which the unit has.
  bool contract = true;
  module::Lowering least_lowering = module::Lowering::AsWritten;
  bool waits = false;     // Its module is made by the link. Otherwise the object holds it too.
  std::string attachment; // The CPU reference's code, if that was asked for.

  // What reading has made.
  std::vector<ir::Function*> functions;
  std::vector<ir::Variable*> variables;
  std::vector<ir::Record*> records;
};

// Whether a kernel, or a variable's initial value, needs something from another file.
bool needs_link(const ir::Unit& unit);

// No pass may have run on the unit.
std::string store(const Object& object);

// Takes one stored object from the front of `bytes`: `ld -r` puts several in a row.
// Both throw module::FormatError.
std::string_view take_stored(std::string_view& bytes);
std::unique_ptr<Object> load(std::string_view stored);

// The host symbol under which the link provides the module of an object that waits. The linker
// shows it to those who forget the device link.
std::string module_symbol(std::string_view stored);

} // namespace cuport::link
