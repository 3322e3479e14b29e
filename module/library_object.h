// The object that holds the kernels of one of cuport's libraries, without host code. cuport-cc and
// an exported project both assemble it, and libraries/common/work.h launches its kernels.
#pragma once

#include "module/module.h"
#include "support/string_literal.h"

namespace cuport::module {

// Defines each kernel's symbol as a pair of pointers: to the module, and to the symbol's name.
// `file` holds the module, serialised.
inline std::string library_assembly(const Module& module, const std::string& file) {
  std::string text = ".section .note.GNU-stack,\"\",%progbits\n.section .rodata\n.balign 8\n";
  text += ".Lmodule: .incbin " + support::bytes_literal(file) + "\n";
  for (const Kernel& kernel : module.kernels) {
    const std::string& name = kernel.symbol;
    text += ".section .rodata\n.L" + name + ": .asciz \"" + name + "\"\n";
    text += ".section .data.rel.ro,\"aw\"\n.balign 8\n.globl " + name + "\n.hidden " + name + "\n";
    text += name + ": .quad .Lmodule, .L" + name + "\n";
  }
  return text;
}

} // namespace cuport::module
