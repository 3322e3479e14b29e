/* Programs include this without calling anything in it. cuport has no graphics interop, so a call
   fails to compile, by name. */
#pragma once

#include "cuda_runtime_api.h"
