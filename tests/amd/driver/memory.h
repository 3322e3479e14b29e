// Buffers and SVM. Coarse-grained SVM is video memory, which the host cannot reach. The rest is the
// host's own memory, and only SVM is ever freed.
#pragma once

#include "tests/amd/driver/driver.h"

#include <atomic>

struct _cl_mem : gfx::Object {
  gfx::u8* address; // As kernels see it.
  gfx::u8* bytes;
  size_t size;
  cl_mem whole = nullptr; // Of a sub-buffer.
  bool uses_host_pointer = false;
  std::atomic<int> references = 1;
};
