#include "cli/cc/library_kernels.h"

#include "module/library.h"
#include "module/serialize.h"
#include "translator/emit/text.h"

#include <filesystem>

namespace cuport::driver {

std::string library_as_assembly(const std::string& library, module::Module module,
                                ScratchFiles& scratch) {
  // The folder in which the toolkit was built means nothing to its users.
  const auto renamed = [&](const std::string& path) {
    return module::library_source(library, std::filesystem::path(path).filename());
  };
  module.source_file = renamed(module.source_file);
  for (module::Kernel& kernel : module.kernels) kernel.file = renamed(kernel.file);
  const std::string file = scratch.new_file("module");
  write_file(file, module::serialize(module));

  std::string text = ".section .note.GNU-stack,\"\",%progbits\n.section .rodata\n.balign 8\n";
  text += ".Lmodule: .incbin " + emit::string_literal(file) + "\n";
  for (const module::Kernel& kernel : module.kernels) {
    const std::string& name = kernel.symbol;
    text += ".section .rodata\n.L" + name + ": .asciz \"" + name + "\"\n";
    text += ".section .data.rel.ro,\"aw\"\n.balign 8\n.globl " + name + "\n.hidden " + name + "\n";
    text += name + ": .quad .Lmodule, .L" + name + "\n";
  }
  return text;
}

} // namespace cuport::driver
