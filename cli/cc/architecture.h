// Which compute capability a command line asks for. nvcc compiles a source once for each of them;
// cuport translates it once, for the highest.
#pragma once

#include "cli/cc/request.h"

#include <array>
#include <string>

namespace cuport::driver {

// As values of __CUDA_ARCH__. These are the ones that a source can be translated for.
constexpr std::array kArchitectures = {500U, 520U, 530U, 600U, 610U, 620U, 700U,
                                       720U, 750U, 800U, 860U, 870U, 890U, 900U};

// These three take the value of a flag, and throw UsageError if it names no architecture.
void set_arch(Request& request, const std::string& value);
void add_gencode(Request& request, const std::string& value);
void force_architecture(Request& request, const std::string& value);

unsigned chosen_architecture(const Request& request);

} // namespace cuport::driver
