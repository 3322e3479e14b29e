// runtime::HeldArguments, with which a library spares the driver the arguments that it has already.
#pragma once

#include "runtime_shim/opencl/held_arguments.h"
