// Buffers and SVM. All of it is the host's own memory, and only SVM is ever freed.
#pragma once

#include "tests/amd/driver/driver.h"

struct _cl_mem : gfx::Object {
  gfx::u8* bytes;
  size_t size;
};
