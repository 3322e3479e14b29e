#include "bench/results/text.h"

#include <algorithm>
#include <cstdio>

namespace cuport::bench {

std::string fixed(double value, int places) {
  char text[32];
  std::snprintf(text, sizeof text, value < 1e9 ? "%.*f" : "%.*e", places, value);
  return text;
}

std::string figure(double value) {
  return fixed(value, value >= 99.95 ? 0 : (value >= 9.995 ? 1 : (value >= 0.1 ? 2 : 3)));
}

std::string duration(double seconds) {
  if (seconds < 0.9995e-3) return figure(seconds * 1e6) + " us";
  return seconds < 0.9995 ? figure(seconds * 1e3) + " ms" : figure(seconds) + " s";
}

std::string plain(std::string text) {
  for (char& letter : text)
    if (static_cast<unsigned char>(letter) < ' ' || letter == 127) letter = '?';
  return text;
}

std::string left(const std::string& text, std::size_t width) {
  return text + std::string(std::max(width, text.size() + 1) - text.size(), ' ');
}
std::string right(const std::string& text, std::size_t width) {
  return std::string(std::max(width, text.size() + 1) - text.size(), ' ') + text;
}
std::string line(const std::string& text) {
  return plain(text.substr(0, text.find_last_not_of(' ') + 1)) + '\n';
}

std::string wrapped(std::string start, std::string text) {
  std::string lines;
  const std::size_t room = kLineWidth - std::min(start.size(), kLineWidth / 2);
  for (std::size_t end; text.size() > room && (end = text.rfind(' ', room)) != std::string::npos;) {
    lines += line(start + text.substr(0, end));
    text.erase(0, end + 1);
    start.assign(kLineWidth - room, ' ');
  }
  return lines + line(start + text);
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts)
    if (!part.empty()) text += (text.empty() ? "" : ", ") + part;
  return text;
}

std::string words(const Pairs& pairs, const char* between) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : pairs) parts.push_back(name + between + value);
  return joined(parts);
}

} // namespace cuport::bench
