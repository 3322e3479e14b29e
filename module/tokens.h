// Cuts OpenCL C into words and signs, which is enough to find kernels and calls in it.
//
// Comments, directives and what `#if 0` hides are left out. Macros are not expanded.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cuport::module {

// Each is a part of `text`: a name, a number, a quoted literal, or one other character.
std::vector<std::string_view> tokens_of(std::string_view text);

// The place of the bracket that closes the one at `open`, or tokens.size().
std::size_t closing_bracket(std::span<const std::string_view> tokens, std::size_t open);

// Of the token or the comment that starts there.
std::size_t end_of_token(std::string_view text, std::size_t at);

bool is_word(std::string_view token);

} // namespace cuport::module
