// Programs, from source or from a code object. None is ever freed.
#pragma once

#include "tests/amd/driver/compiler.h"
#include "tests/amd/gpu/code_object.h"

struct _cl_program : gfx::Object {
  std::string source, binary, log;
  // Once it is built:
  std::unique_ptr<gfx::CodeObject> code;
  std::vector<gfx::Signature> signatures;
};
