// A step in the build of an exported project. It writes a source's module as a string literal, with
// the kernels of the .cl file in it if that has been edited.
#include "module/edits.h"
#include "module/serialize.h"
#include "support/descriptor.h"
#include "support/string_literal.h"

#include <algorithm>
#include <fstream>
#include <iostream>

namespace {

using namespace cuport;

void apply(const module::EditedKernels& edits, module::Module& module) {
  for (const std::string& entry : edits.entries())
    if (std::ranges::count(module.kernels, entry, &module::Kernel::entry) == 0)
      throw module::EditError(edits.path() + ": the program has no kernel '" + entry + "'");
  for (module::Kernel& kernel : module.kernels) {
    if (edits.apply_to(kernel))
      kernel.notes_waits = false; // Watching takes the global offset, which an edit may count on.
    else if (kernel.error.empty())
      throw module::EditError(edits.path() + ": kernel '" + kernel.entry + "' is missing");
  }
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 5)
    throw std::runtime_error("usage: embed_kernels MODULE ORIGINAL.cl EDITED.cl OUTPUT");
  module::Module module = module::deserialize(support::read_file(argv[1]));
  if (support::read_file(argv[2]) != support::read_file(argv[3]))
    apply(module::EditedKernels::read(argv[3]), module);
  std::ofstream output(argv[4]);
  output << support::bytes_literal(module::serialize(module)) << std::endl;
  if (!output) throw std::runtime_error(std::string("cannot write '") + argv[4] + "'");
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
