// Programs include this beside curand_kernel.h. cuRAND's host API is not declared, so using it
// fails to compile, by name.
#pragma once

#include <cuda_runtime.h>
