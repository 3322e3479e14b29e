// Version 1, all little-endian:
//
//   "CUPORTMD", u32 version, u64 length of the contents, u64 XXH3 of the contents, the contents
//
// The contents are the fields that `fields` lists, in that order. A number is LEB128. A list is its
// length and its elements. A string is its index among the distinct strings so far; an index that
// is new is followed by the length and the bytes.
#include "module/serialize.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <concepts>
#include <limits>
#include <type_traits>
#include <unordered_map>

namespace cuport::module {
namespace {

constexpr std::string_view kMagic = "CUPORTMD";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kVersionAt = 8, kLengthAt = 12, kChecksumAt = 20, kHeaderSize = 28;

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

// One list of fields serves the writer and the reader, so they cannot disagree.
void fields(auto& io, Is<Parameter> auto& p) {
  io.all(p.kind, p.name, p.type, p.size, p.index, p.is_integer, p.may_restrict, p.is_written);
}
void fields(auto& io, Is<Form> auto& f) {
  io.all(f.target, f.lowering, f.reason, f.needs_block_size, f.flat, f.preamble, f.attributes,
         f.parameters, f.body);
}
void fields(auto& io, Is<Kernel> auto& k) {
  io.all(k.symbol, k.source_name, k.entry, k.file, k.line, k.error, k.forms, k.static_shared_bytes,
         k.max_threads_per_block, k.min_blocks_per_processor, k.loads_pointers);
}
void fields(auto& io, Is<Relocation> auto& r) { io.all(r.offset, r.target, r.addend); }
void fields(auto& io, Is<Variable> auto& v) {
  io.all(v.symbol, v.source_name, v.kind, v.size, v.initial, v.relocations);
}
void fields(auto& io, Is<BuildSettings> auto& s) {
  io.all(s.precise_divide_sqrt, s.flush_denormals, s.max_registers);
}
void fields(auto& io, Is<Module> auto& m) {
  io.all(m.source_file, m.architecture, m.settings, m.kernels, m.variables);
}

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <Number T> constexpr std::uint64_t kLargest = std::numeric_limits<T>::max();
template <> constexpr std::uint64_t kLargest<std::int64_t> = ~std::uint64_t{0};
template <> constexpr auto kLargest<ParameterKind> = std::uint64_t(ParameterKind::Sampler);
template <> constexpr auto kLargest<Target> = std::uint64_t(Target::SubGroups);
template <> constexpr auto kLargest<Lowering> = std::uint64_t(Lowering::Resumable);
template <> constexpr auto kLargest<VariableKind> = std::uint64_t(VariableKind::TextureReference);

void require(bool holds) {
  if (!holds) throw FormatError("the translated module is damaged; compile its source again");
}

class Writer {
public:
  void all(const auto&... values) { (one(values), ...); }
  const std::string& bytes() const { return bytes_; }

private:
  template <Number T> void one(const T& value) {
    auto rest = static_cast<std::uint64_t>(value);
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
  }
  void one(const std::string& text) {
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
  template <class T> void one(const T& record) { fields(*this, record); }

  std::string bytes_;
  std::unordered_map<std::string_view, std::size_t> strings_;
};

class Reader {
public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
  void all(auto&... values) { (one(values), ...); }
  bool finished() const { return rest_.empty(); }

private:
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7Fu} << shift;
      if (byte < 0x80) return value;
    }
  }
  std::size_t length() {
    const std::uint64_t value = number();
    require(value <= rest_.size());
    return value;
  }

  template <Number T> void one(T& value) {
    const std::uint64_t read = number();
    require(read <= kLargest<T>);
    value = static_cast<T>(read);
  }
  void one(std::string& text) {
    const std::uint64_t index = number();
    require(index <= strings_.size());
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
  template <class T> void one(T& record) { fields(*this, record); }

  std::string_view rest_;
  std::vector<std::string_view> strings_;
};

template <class T> void append_fixed(std::string& bytes, T value) {
  for (std::size_t i = 0; i < sizeof(T); ++i) bytes += static_cast<char>(value >> (8 * i));
}

template <class T> T fixed_at(std::string_view bytes, std::size_t at) {
  T value = 0;
  for (std::size_t i = 0; i < sizeof(T); ++i)
    value |= T{static_cast<std::uint8_t>(bytes[at + i])} << (8 * i);
  return value;
}

void check_magic(std::string_view bytes) {
  if (!bytes.starts_with(kMagic))
    throw FormatError("the device code was not made by cuport-cc; compile its source with it");
}

// The shim follows these indices without further checks.
void check_indices(const Module& module, const Form& form) {
  for (const Parameter& parameter : form.parameters) {
    switch (parameter.kind) {
    case ParameterKind::Variable:
    case ParameterKind::ConstantVariable:
    case ParameterKind::TextureReference: require(parameter.index < module.variables.size()); break;
    case ParameterKind::Image:
    case ParameterKind::Sampler: require(parameter.index < form.parameters.size()); break;
    default: break;
    }
  }
}

void check_indices(const Module& module) {
  for (const Kernel& kernel : module.kernels)
    for (const Form& form : kernel.forms) check_indices(module, form);
  for (const Variable& variable : module.variables) {
    require(variable.initial.size() <= variable.size);
    for (const Relocation& relocation : variable.relocations)
      require(relocation.target < module.variables.size() && relocation.offset <= variable.size &&
              variable.size - relocation.offset >= sizeof(std::uint64_t));
  }
}

} // namespace

std::string serialize(const Module& module) {
  Writer writer;
  writer.all(module);
  const std::string& contents = writer.bytes();
  std::string bytes(kMagic);
  append_fixed(bytes, kVersion);
  append_fixed<std::uint64_t>(bytes, contents.size());
  append_fixed<std::uint64_t>(bytes, XXH3_64bits(contents.data(), contents.size()));
  return bytes + contents;
}

Module deserialize(std::string_view bytes) {
  check_magic(bytes);
  require(bytes.size() >= kHeaderSize);
  const auto version = fixed_at<std::uint32_t>(bytes, kVersionAt);
  if (version > kVersion)
    throw FormatError("the translated module has format " + std::to_string(version) +
                      ", from a newer cuport; link with that release's runtime");
  const std::string_view contents = bytes.substr(kHeaderSize);
  require(version == kVersion && fixed_at<std::uint64_t>(bytes, kLengthAt) == contents.size() &&
          fixed_at<std::uint64_t>(bytes, kChecksumAt) ==
              XXH3_64bits(contents.data(), contents.size()));

  Module module;
  Reader reader(contents);
  reader.all(module);
  require(reader.finished());
  check_indices(module);
  return module;
}

std::string_view embedded_bytes(const void* start) {
  const auto* bytes = static_cast<const char*>(start);
  check_magic({bytes, kMagic.size()});
  return {bytes, kHeaderSize + fixed_at<std::uint64_t>({bytes, kHeaderSize}, kLengthAt)};
}

} // namespace cuport::module
