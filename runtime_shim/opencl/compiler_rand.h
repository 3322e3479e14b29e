// Keeps the drivers' compilers away from the program's random numbers.
//
// They name temporary files with `rand`, after seeding it from the clock. That is the generator
// which the program has seeded, so a run that builds a kernel would draw other numbers than it
// does under CUDA.
#pragma once

namespace cuport::runtime {

// Gives a generator of their own to the compilers that are loaded by now.
void separate_compilers_rand();

} // namespace cuport::runtime
