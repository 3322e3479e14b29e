// AMD's compiler, comgr, called as AMD's runtime calls it.
#pragma once

#include "tests/amd/driver/driver.h"

#include <optional>
#include <vector>

namespace gfx {

// The code object, if the source builds. The compiler's messages are added to the log.
std::optional<std::string> compile(const std::string& source, const std::string& options,
                                   std::string& log);

struct Parameter {
  std::string kind; // Such as by_value, global_buffer or hidden_block_count_x.
  u64 offset, size, pointee_alignment;
};

// What the notes of a code object say about a kernel.
struct Signature {
  std::string name, symbol;
  std::vector<Parameter> parameters;
  u64 argument_bytes, largest_group;
  Triple required_shape{}; // Zeros, if there is none.
};

std::vector<Signature> signatures_in(const std::string& code_object);

} // namespace gfx
