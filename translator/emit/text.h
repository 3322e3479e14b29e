// Text from the user's source, made safe inside generated code, and the layout of long lines.
#pragma once

#include <string>
#include <string_view>

namespace cuport::emit {

// "// text", which no character of `text` can end early or carry on to the next line.
std::string line_comment(std::string_view text);

std::string string_literal(std::string_view bytes);

// One statement or declaration, indented, broken where it is too long, and ended by a newline.
std::string laid_out(std::string_view code, std::size_t indent);

} // namespace cuport::emit
