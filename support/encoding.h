// The encoding of what passes between cuport's processes, and of what it keeps in object files.
//
// A format lists each record's members once, in a function `fields(io, record)`, which serves both
// the writer and the reader. A number is LEB128. A list is its length and its elements. A string is
// its index among the distinct strings so far; an index that is new is followed by the length and
// the bytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace cuport::support {

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

// A format gives the last value of each of its enumerations.
template <Number T> inline constexpr std::uint64_t kLargest = std::numeric_limits<T>::max();
template <> inline constexpr std::uint64_t kLargest<std::int64_t> = ~std::uint64_t{0};

// `Self` derives from it, and lies in the namespace of the format's `fields`. Strings must live as
// long as the encoder.
template <class Self> class Encoder {
public:
  void all(const auto&... values) { (one(values), ...); }
  const std::string& bytes() const { return bytes_; }

private:
  friend Self;
  Encoder() = default;

  template <Number T> void one(const T& value) {
    auto rest = static_cast<std::uint64_t>(value);
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
  }
  void one(const std::string& text) { one(std::string_view(text)); }
  void one(std::string_view text) {
    const auto [known, is_new] = strings_.try_emplace(text, strings_.size());
    one(known->second);
    if (!is_new) return;
    one(text.size());
    bytes_ += text;
  }
  template <class T> void one(const std::vector<T>& list) {
    one(list.size());
    for (const T& element : list) one(element);
  }
  template <class T> void one(const std::optional<T>& maybe) {
    one(maybe.has_value());
    if (maybe) one(*maybe);
  }
  template <class T> void one(const T& record) { fields(static_cast<Self&>(*this), record); }

  std::string bytes_;
  std::unordered_map<std::string_view, std::size_t> strings_;
};

// Likewise. `Self::check(bool)` throws if it is given false.
template <class Self> class Decoder {
public:
  void all(auto&... values) { (one(values), ...); }
  bool finished() const { return rest_.empty(); }

private:
  friend Self;
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      Self::check(!rest_.empty() && shift < 64);
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7Fu} << shift;
      if (byte < 0x80) return value;
    }
  }
  std::size_t length() {
    const std::uint64_t value = number();
    Self::check(value <= rest_.size());
    return value;
  }

  template <Number T> void one(T& value) {
    const std::uint64_t read = number();
    Self::check(read <= kLargest<T>);
    value = static_cast<T>(read);
  }
  void one(std::string& text) {
    std::string_view view;
    one(view);
    text = view;
  }
  void one(std::string_view& text) {
    const std::uint64_t index = number();
    Self::check(index <= strings_.size());
    if (index == strings_.size()) {
      const std::size_t size = length();
      strings_.push_back(rest_.substr(0, size));
      rest_.remove_prefix(size);
    }
    text = strings_[index];
  }
  template <class T> void one(std::vector<T>& list) {
    for (std::size_t left = length(); left > 0; --left) one(list.emplace_back());
  }
  template <class T> void one(std::optional<T>& maybe) {
    bool is_there = false;
    one(is_there);
    if (is_there) one(maybe.emplace());
  }
  template <class T> void one(T& record) { fields(static_cast<Self&>(*this), record); }

  std::string_view rest_;
  std::vector<std::string_view> strings_;
};

template <class A, class B> void fields(auto& io, const std::pair<A, B>& pair) {
  io.all(pair.first, pair.second);
}
template <class A, class B> void fields(auto& io, std::pair<A, B>& pair) {
  io.all(pair.first, pair.second);
}

// These two are for messages, which have no version. `fields` is looked for in the namespace of
// each record, and in that of the whole message.
template <class T> struct MessageWriter : Encoder<MessageWriter<T>> {};
template <class T, class Error> struct MessageReader : Decoder<MessageReader<T, Error>> {
  explicit MessageReader(std::string_view bytes) : Decoder<MessageReader>(bytes) {}
  static void check(bool holds) {
    if (!holds) throw Error();
  }
};

struct BadMessage : std::runtime_error {
  BadMessage() : std::runtime_error("a message from another process was cut short") {}
};

template <class T> std::string encode(const T& message) {
  MessageWriter<T> writer;
  writer.all(message);
  return writer.bytes();
}

template <class T, class Error = BadMessage> T decode(std::string_view bytes) {
  T message{};
  MessageReader<T, Error>(bytes).all(message);
  return message;
}

} // namespace cuport::support
