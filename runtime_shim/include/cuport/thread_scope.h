// The sets of threads that an atomic, a barrier or a pipeline of namespace cuda is shared by.
#pragma once

#include <cuport/standard_headers.h>

namespace cuda {

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread = 10
};

} // namespace cuda
