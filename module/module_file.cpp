#include "module/module_file.h"

#include <boost/algorithm/hex.hpp>

#include <cstring>

namespace cuport::module {
namespace {

constexpr std::string_view kFirstLine = "// cuport module", kLastLine = "// end\n";
constexpr std::size_t kBytesPerLine = 48;

bool starts_with(const char* text, std::string_view start) {
  return std::strncmp(text, start.data(), start.size()) == 0;
}

[[noreturn]] void refuse_foreign(const char* text) {
  const bool is_binary = starts_with(text, "\177ELF") || starts_with(text, "\x50\xED\x55\xBA") ||
                         starts_with(text, "\xB1\x43\x62\x46");
  throw FormatError(std::string(is_binary ? "the module holds NVIDIA's machine code"
                                          : "the module is NVIDIA's PTX, or no module at all") +
                    ", which cuport cannot run; make it from its CUDA source with cuport-cc -ptx, "
                    "-cubin or -fatbin");
}

} // namespace

std::string to_module_file(const Module& module) {
  const std::string bytes = serialize(module);
  std::string text = std::string(kFirstLine) + '\n';
  for (std::size_t at = 0; at < bytes.size(); at += kBytesPerLine)
    text += boost::algorithm::hex(bytes.substr(at, kBytesPerLine)) + '\n';
  return text.append(kLastLine);
}

Module from_module_file(const char* text) {
  if (starts_with(text, "\xEF\xBB\xBF")) text += 3;
  text += std::strspn(text, " \t\r\n");
  if (!starts_with(text, kFirstLine)) refuse_foreign(text);
  std::string digits;
  for (text += kFirstLine.size(); *text != '\0' && *text != kLastLine.front(); ++text)
    if (static_cast<unsigned char>(*text) > ' ') digits += *text;
  try {
    return deserialize(boost::algorithm::unhex(digits));
  } catch (const boost::algorithm::hex_decode_error&) {
    throw FormatError("the module's file is damaged; compile its source again");
  }
}

} // namespace cuport::module
