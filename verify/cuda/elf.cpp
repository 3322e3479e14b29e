#include "verify/cuda/elf.h"

#include <elf.h>

#include <cstring>
#include <vector>

namespace cuport::cuda {
namespace {

constexpr std::string_view kElf64 = "\177ELF\2";

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

// What lies beyond the end reads as zeros.
template <class T> T load(std::string_view bytes, std::uint64_t offset) {
  T value = {};
  if (const auto part = slice(bytes, offset, sizeof value); part.size() == sizeof value)
    std::memcpy(&value, part.data(), sizeof value);
  return value;
}

class Elf {
public:
  explicit Elf(std::string_view bytes) : bytes_(bytes) {
    if (!bytes.starts_with(kElf64)) return;
    header_ = load<Elf64_Ehdr>(bytes, 0);
    const auto table = slice(bytes, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
    for (std::size_t at = 0; at + sizeof(Elf64_Shdr) <= table.size(); at += sizeof(Elf64_Shdr)) {
      sections_.push_back(load<Elf64_Shdr>(table, at));
      if (sections_.back().sh_type == SHT_SYMTAB) symbols_ = sections_.back();
    }
  }

  bool is_cubin() const { return header_.e_machine == EM_CUDA; }
  const std::vector<Elf64_Shdr>& sections() const { return sections_; }
  Elf64_Shdr section(std::size_t i) const {
    return i < sections_.size() ? sections_[i] : Elf64_Shdr();
  }
  std::string_view contents(const Elf64_Shdr& s) const {
    return slice(bytes_, s.sh_offset, s.sh_size);
  }
  std::size_t symbol_count() const { return contents(symbols_).size() / sizeof(Elf64_Sym); }
  Elf64_Sym symbol(std::uint64_t i) const {
    return load<Elf64_Sym>(contents(symbols_), i * sizeof(Elf64_Sym));
  }
  std::string_view name(const Elf64_Shdr& s) const { return text(header_.e_shstrndx, s.sh_name); }
  std::string_view name(const Elf64_Sym& s) const { return text(symbols_.sh_link, s.st_name); }

private:
  std::string_view text(std::size_t table, std::uint32_t offset) const {
    const std::string_view rest = slice(contents(section(table)), offset, bytes_.size());
    return rest.substr(0, rest.find('\0'));
  }

  std::string_view bytes_;
  Elf64_Ehdr header_ = {};
  std::vector<Elf64_Shdr> sections_;
  Elf64_Shdr symbols_ = {};
};

// Constant bank 3 is the user's. The names left out are the compiler's strings and tables.
bool is_variable(std::string_view name, std::string_view section) {
  return (section.starts_with(".nv.global") || section == ".nv.constant3") && !name.empty() &&
         !name.starts_with('$') && !name.starts_with("__unnamed_") &&
         !name.starts_with("__cudart_");
}

std::vector<Elf64_Sym> variables_in(const Elf& cubin) {
  std::vector<Elf64_Sym> variables;
  for (std::size_t i = 0; cubin.is_cubin() && i < cubin.symbol_count(); ++i) {
    const Elf64_Sym symbol = cubin.symbol(i);
    const int type = ELF64_ST_TYPE(symbol.st_info);
    // Before linking, a variable's type is one of NVIDIA's own.
    if (type != STT_SECTION && type != STT_FUNC && symbol.st_size > 0 &&
        is_variable(cubin.name(symbol), cubin.name(cubin.section(symbol.st_shndx))))
      variables.push_back(symbol);
  }
  return variables;
}

// Each runs on to the end of its section.
std::vector<std::string_view> cubins_in(std::string_view bytes) {
  const Elf program(bytes);
  std::vector<std::string_view> cubins;
  for (const Elf64_Shdr& section : program.sections()) {
    if (program.name(section) != ".nv_fatbin") continue;
    const std::string_view code = program.contents(section);
    for (std::size_t at = 0; (at = code.find(kElf64, at)) != code.npos; ++at)
      cubins.push_back(code.substr(at));
  }
  return cubins;
}

// A kernel's attributes are each a form, a kind and a 16-bit value, which in one form is the size
// of what follows. One kind lists the functions that the driver must supply.
bool has_outside_effects(const Elf& cubin, std::string_view attributes) {
  constexpr char kSized = 4, kExternals = 15;
  while (attributes.size() >= 4) {
    const std::size_t size = attributes[0] == kSized ? load<std::uint16_t>(attributes, 2) : 0;
    for (std::size_t at = 0; attributes[1] == kExternals && at < size; at += 4) {
      const auto name = cubin.name(cubin.symbol(load<std::uint32_t>(attributes, 4 + at)));
      if (name == "vprintf" || name == "malloc" || name == "free") return true;
    }
    attributes = slice(attributes, 4 + size, attributes.size());
  }
  return false;
}

// nvcc compiles "a.cu" by way of "tmpxft_00003cad_00000000-6_a.compute_90.cudafe1.cpp".
std::string source_behind(std::string_view file) {
  constexpr std::string_view kTail = ".cudafe1.cpp";
  if (!file.ends_with(kTail)) return {};
  file.remove_suffix(kTail.size());
  if (file.starts_with("tmpxft_")) file.remove_prefix(file.find('_', file.find('-')) + 1);
  return std::string(file.substr(0, file.rfind(".compute_"))) + ".cu";
}

} // namespace

void DeviceNames::merge(DeviceNames other) {
  kernels.merge(other.kernels);
  variables.merge(other.variables);
  unrepeatable.merge(other.unrepeatable);
}

DeviceNames names_in_cubin(std::string_view bytes) {
  const Elf cubin(bytes);
  DeviceNames names;
  if (!cubin.is_cubin()) return names;
  for (const Elf64_Sym& symbol : variables_in(cubin)) names.variables.emplace(cubin.name(symbol));
  constexpr std::string_view kAttributes = ".nv.info.";
  for (const Elf64_Shdr& section : cubin.sections()) {
    if (!cubin.name(section).starts_with(kAttributes)) continue;
    const std::string_view kernel = cubin.name(section).substr(kAttributes.size());
    names.kernels.emplace(kernel);
    if (has_outside_effects(cubin, cubin.contents(section))) names.unrepeatable.emplace(kernel);
  }
  return names;
}

DeviceNames names_in_program(std::string_view bytes) {
  DeviceNames names;
  for (const std::string_view cubin : cubins_in(bytes)) names.merge(names_in_cubin(cubin));
  return names;
}

std::multimap<std::string, std::string_view> initial_values_in_program(std::string_view program) {
  std::multimap<std::string, std::string_view> values;
  for (const std::string_view bytes : cubins_in(program)) {
    const Elf cubin(bytes);
    for (const Elf64_Sym& symbol : variables_in(cubin)) {
      const Elf64_Shdr section = cubin.section(symbol.st_shndx);
      const bool is_zero = cubin.name(section) == ".nv.global";
      values.emplace(cubin.name(symbol),
                     is_zero ? ""
                             : slice(cubin.contents(section), symbol.st_value, symbol.st_size));
    }
  }
  return values;
}

// An object's local symbols follow the name of its file.
std::string source_of_device_code(std::string_view bytes, std::uint64_t address) {
  const Elf program(bytes);
  std::string_view file;
  for (std::size_t i = 0; i < program.symbol_count(); ++i) {
    const Elf64_Sym symbol = program.symbol(i);
    const std::string_view name = program.name(symbol);
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE) file = name;
    if (symbol.st_value == address && (name == "fatbinData" || name.ends_with("__fatDeviceText")))
      return source_behind(file);
  }
  return {};
}

} // namespace cuport::cuda
