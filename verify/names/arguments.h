// Puts arguments that real CUDA was given into the layout that a translated kernel expects. They
// differ only where they hold a lambda.
#pragma once

#include "module/module.h"
#include "verify/recording/recording.h"

namespace cuport::names {

// Only for a launch recorded under real CUDA. Gives why it cannot be done, or nothing.
std::optional<std::string> adopt_nvcc_arguments(std::vector<recording::Bytes>& arguments,
                                                const module::Kernel& kernel);

} // namespace cuport::names
