#include "runtime_shim/include/cuport/tools/log_message.h"

#include "runtime_shim/include/cuport/log_format.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string_view>

namespace cuport::log {
namespace {

using Bytes = std::span<const std::byte>;

struct Item {
  unsigned kind = kCuportLogEnd;
  Bytes payload;

  std::string_view text() const {
    return {reinterpret_cast<const char*>(payload.data()), payload.size()};
  }
  std::uint64_t word() const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, payload.data(), std::min(payload.size(), sizeof bits));
    return bits;
  }
  double real() const {
    return kind == kCuportLogFloat ? std::bit_cast<float>(static_cast<std::uint32_t>(word()))
                                   : std::bit_cast<double>(word());
  }
};

// Removes the first item from `bytes`. A kernel with a stray pointer may have written anything, so
// no size is trusted.
std::optional<Item> take_item(Bytes& bytes) {
  CuportLogItem head;
  if (bytes.size() < sizeof head) return std::nullopt;
  std::memcpy(&head, bytes.data(), sizeof head);
  const std::size_t room = sizeof head + (std::size_t{head.size} + 7) / 8 * 8;
  if (head.kind == kCuportLogEnd || room > bytes.size()) return std::nullopt;
  const Item item{head.kind, bytes.subspan(sizeof head, head.size)};
  bytes = bytes.subspan(room);
  return item;
}

// Removes from `text` its longest prefix that is made of `characters`.
std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

struct Conversion {
  std::string layout;      // The percent sign, flags, width and precision.
  std::string_view length; // "ll", "h" and the like.
  char letter = 0;
};

// Removes one conversion from `format`, and from `arguments` what its stars stand for.
Conversion take_conversion(std::string_view& format, Bytes& arguments) {
  const auto take_number = [&] {
    if (!format.starts_with('*')) return std::string(take_run(format, "0123456789"));
    format.remove_prefix(1);
    const std::optional<Item> item = take_item(arguments);
    const int number = item ? static_cast<int>(item->word()) : 0;
    return number == 0 ? std::string() : std::to_string(number);
  };
  Conversion conversion{"%"};
  format.remove_prefix(1);
  conversion.layout += take_run(format, "-+ #0");
  conversion.layout += take_number();
  if (format.starts_with('.')) {
    format.remove_prefix(1);
    const std::string precision = take_number();
    if (!precision.starts_with('-')) conversion.layout += '.' + precision;
  }
  conversion.length = take_run(format, "hlLjtz");
  if (!format.empty()) {
    conversion.letter = format.front();
    format.remove_prefix(1);
  }
  return conversion;
}

template <class T> std::string formatted(const std::string& format, T value) {
  const int size = std::snprintf(nullptr, 0, format.c_str(), value);
  std::string text(std::max(size, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

std::string convert(const Conversion& conversion, const Item& argument) {
  const std::string plain = conversion.layout + conversion.letter;
  if (is_one_of(conversion.letter, "aAeEfFgG")) return formatted(plain, argument.real());
  if (conversion.letter == 'c') return formatted(plain, static_cast<int>(argument.word()));
  if (conversion.letter == 'p') return formatted(plain, std::bit_cast<void*>(argument.word()));
  if (conversion.letter == 's') {
    const std::string text(argument.kind == kCuportLogText ? argument.text() : "(null)");
    return formatted(plain, text.c_str());
  }
  if (conversion.length.empty() || conversion.length == "h" || conversion.length == "hh") {
    return formatted(conversion.layout + std::string(conversion.length) + conversion.letter,
                     static_cast<int>(argument.word()));
  }
  return formatted(conversion.layout + "ll" + conversion.letter,
                   static_cast<long long>(argument.word()));
}

void append(Message& message, const Conversion& conversion, const Item& argument) {
  const std::string text = convert(conversion, argument);
  if (is_one_of(conversion.letter, "aAeEfFgGp"))
    message.inexact.push_back(
        {message.text.size(), text.size(), conversion.layout + conversion.letter,
         std::bit_cast<std::uint64_t>(argument.real()), argument.kind == kCuportLogFloat});
  message.text += text;
}

// As in CUDA, a conversion that is unknown or has no argument is printed as it stands.
Message message_of(Bytes items) {
  const std::optional<Item> first = take_item(items);
  std::string_view format = first ? first->text() : "";
  Message message;
  std::string& text = message.text;
  for (std::size_t percent; (percent = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, percent);
    format.remove_prefix(percent);
    const std::string_view before = format;
    const Conversion conversion = take_conversion(format, items);
    const bool takes_argument = is_one_of(conversion.letter, "diouxXaAeEfFgGcps");
    if (conversion.letter == '%')
      text += '%';
    else if (const auto argument = takes_argument ? take_item(items) : std::nullopt)
      append(message, conversion, *argument);
    else
      text += before.substr(0, before.size() - format.size());
  }
  text += format;
  return message;
}

} // namespace

std::optional<Message> take_message(std::span<const std::byte>& log) {
  const std::optional<Item> item = take_item(log);
  if (!item) return std::nullopt;
  Message message = message_of(item->payload);
  message.is_error = item->kind == kCuportLogError;
  return message;
}

} // namespace cuport::log
