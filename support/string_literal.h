// Any bytes as a string literal of many lines, which the assembler reads as C++ does.
#pragma once

#include <string>
#include <string_view>

namespace cuport::support {

inline std::string bytes_literal(std::string_view bytes) {
  constexpr std::size_t kBytesInLine = 2048;
  std::string text = "\"";
  std::size_t count = 0;
  for (const unsigned char byte : bytes) {
    if (++count % kBytesInLine == 0) text += "\"\n\"";
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?') {
      text += static_cast<char>(byte);
      continue;
    }
    text += '\\';
    for (const int shift : {6, 3, 0}) text += static_cast<char>('0' + (byte >> shift & 7));
  }
  return text + "\"";
}

} // namespace cuport::support
