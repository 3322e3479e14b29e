// A step in the build of an exported project. It writes a source's module as a string literal, or a
// library's as assembly, with those kernels of the .cl file in it that have been edited.
#include "module/edits.h"
#include "module/library.h"
#include "module/library_object.h"
#include "module/serialize.h"
#include "support/descriptor.h"
#include "support/string_literal.h"

#include <algorithm>
#include <fstream>
#include <iostream>

namespace {

using namespace cuport;
using module::EditedKernels;

void apply(const EditedKernels& original, const EditedKernels& edits, module::Module& module) {
  for (const std::string& entry : edits.entries())
    if (std::ranges::count(module.kernels, entry, &module::Kernel::entry) == 0)
      throw module::EditError(edits.path() + ": the program has no kernel '" + entry + "'");
  if (edits.initial_values() != original.initial_values())
    throw module::EditError(edits.path() + ": an edit of a variable's initial value would have no "
                                           "effect; set it from the host with cudaMemcpyToSymbol");
  for (module::Kernel& kernel : module.kernels) {
    if (edits.code_for(kernel.entry) == original.code_for(kernel.entry)) continue;
    const bool has_other_forms = kernel.forms.size() > 1;
    if (!edits.apply_to(kernel))
      throw module::EditError(edits.path() + ": kernel '" + kernel.entry + "' is missing");
    kernel.notes_waits = false; // Watching takes the global offset, which an edit may count on.
    if (has_other_forms)
      std::cerr << edits.path() << ": note: an edit bears on kernel '" << kernel.entry
                << "', so every device runs it as this file has it, and not in a faster form\n";
  }
}

void write(const std::string& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write '" + path + "'");
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 5)
    throw std::runtime_error("usage: embed_kernels MODULE ORIGINAL.cl EDITED.cl OUTPUT");
  module::Module module = module::deserialize(support::read_file(argv[1]));
  if (support::read_file(argv[2]) != support::read_file(argv[3]))
    apply(EditedKernels::read(argv[2]), EditedKernels::read(argv[3]), module);
  const std::string output = argv[4], bytes = module::serialize(module);
  if (module::library_of(module).empty()) {
    write(output, support::bytes_literal(bytes) + '\n');
    return 0;
  }
  write(output + ".module", bytes);
  write(output, module::library_assembly(module, output + ".module"));
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
