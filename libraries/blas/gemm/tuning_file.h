// Tuning data as text, and where the user's is kept. docs/file-formats.md gives the format.
//
// It is not JSON because this code is linked statically into users' programs, where it must not
// bring a second version of a library that they may use themselves.
#pragma once

#include "libraries/blas/gemm/rule.h"

#include <filesystem>
#include <optional>

namespace cuport::blas {

struct Tuning {
  std::string device;
  std::vector<Rule> rules;
};

// A kind of product is a shape of which only the type and `is_gemv` count. Its name is a type's,
// "sgemv" or "dgemv".
std::vector<Shape> all_kinds();
std::string kind_of(const Shape& shape);
std::optional<Shape> parse_kind(std::string_view text);

// "1024x512x64", "1024x512x64:NT" or "1024x512x64:NT:half".
std::optional<Shape> parse_shape(std::string_view text);
std::string to_text(const Shape& shape);
std::string to_text(const Method& method);
std::string to_text(const Tuning& tuning);

// Throws std::runtime_error, which says what is wrong and on which line.
Tuning parse_tuning(std::string_view text);

// Empty if the environment names no folder for it.
std::filesystem::path tuning_path(const runtime::Capabilities& device);

// A missing file gives no rules. So does a damaged one, with a warning on standard error.
std::vector<Rule> load_rules(const std::filesystem::path& path);

// Replaces the file in one step, so that a reader or a crash never meets half of it.
void save_tuning(const std::filesystem::path& path, const Tuning& tuning);

} // namespace cuport::blas
