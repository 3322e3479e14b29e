// Puts values in place of {size} and its kin.
//
//   fill_command("./heat {label}", {{"label", "a b; c"}})    gives    ./heat 'a b; c'
//
// Braces around anything but a name are left alone, as is the shell's ${NAME}. {{name}} stands for
// {name} itself. What is filled in is never searched for names again.
#pragma once

#include "bench/results/results.h"

namespace cuport::suite {

// The shell's variables that stand for {nvcc} and {cuda} in a command, since each side has its own.
constexpr const char* kNvccVariable = "CUPORT_SUITE_NVCC";
constexpr const char* kCudaVariable = "CUPORT_SUITE_CUDA";

bool is_name(std::string_view text);

// One word for the shell, whatever the text holds.
std::string shell_word(const std::string& text);

// All throw std::invalid_argument, with a remedy, for a name that has no value.
std::string fill_text(std::string_view text, const bench::Pairs& values);
// Each value stays text, inside quotes or not.
std::string fill_command(std::string_view command, const bench::Pairs& values);
// The whole text as one word of a command.
std::string fill_word(std::string_view text, const bench::Pairs& values);

} // namespace cuport::suite
