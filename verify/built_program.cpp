#include "verify/built_program.h"

#include "module/encoding.h"
#include "module/library.h"
#include "module/module_file.h"
#include "support/process.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace cuport::verify {
namespace {

// NVIDIA's libraries are too large to copy.
class MappedFile {
public:
  explicit MappedFile(const std::string& path) {
    const support::Descriptor file = support::open_to_read(path);
    struct stat facts{};
    if (fstat(file.number(), &facts) != 0 || !S_ISREG(facts.st_mode))
      throw std::runtime_error("'" + path + "' is not a file");
    size_ = facts.st_size;
    start_ = size_ == 0 ? nullptr : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start_ == MAP_FAILED) support::throw_errno("cannot read '" + path + "'");
  }
  ~MappedFile() { munmap(start_, size_); }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

// From the first place where `word` is to the end, or nothing.
std::string_view from(std::string_view bytes, std::string_view word) {
  const void* found =
      bytes.empty() ? nullptr : memmem(bytes.data(), bytes.size(), word.data(), word.size());
  return found == nullptr ? "" : bytes.substr(static_cast<const char*>(found) - bytes.data());
}

std::vector<std::string> libraries_of(const std::string& program) {
  std::vector<std::string> paths;
  if (!support::find_program("ldd")) return paths;
  std::istringstream lines(support::run_for_output({{"ldd", program}}, true).text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t arrow = line.find(" => "), end = line.rfind(" (0x");
    const std::size_t start = arrow == std::string::npos ? 1 : arrow + 4;
    if (end != std::string::npos && end > start && line.find('/', start) < end)
      paths.push_back(line.substr(start, end - start));
  }
  return paths;
}

} // namespace

bool is_module_file(const std::string& path) {
  return path.ends_with(".ptx") || path.ends_with(".cubin") || path.ends_with(".fatbin");
}

void BuiltProgram::add_module(module::Module module) {
  if (const std::string_view library = module::library_of(module); !library.empty()) {
    libraries.emplace(library);
  } else {
    has_own_modules |= !module.kernels.empty();
    has_reference |= !module.reference.empty();
  }
  module.reference.clear();
  std::string bare = module::serialize(module);
  if (std::ranges::count(modules, bare) == 0) modules.push_back(std::move(bare));
}

void BuiltProgram::add(const std::string& file) {
  if (is_module_file(file))
    return add_module(module::from_module_file(support::read_file(file).c_str()));
  constexpr std::string_view kMagic = "CUPORTMD";
  const MappedFile mapped(file);
  calls_cublas |= !from(mapped.bytes(), "linked with cuport's cublas").empty();
  has_runtime |= !from(mapped.bytes(), "CUPORT_REFERENCE_LIBRARY").empty();
  // The shim has the magic word too, but with no checksum after it.
  for (std::string_view rest = from(mapped.bytes(), kMagic); rest.size() >= module::kHeaderSize;
       rest = from(rest.substr(1), kMagic)) {
    if (module::length_of(rest) > rest.size() - module::kHeaderSize) continue;
    const std::string_view image = rest.substr(0, module::kHeaderSize + module::length_of(rest));
    if (!module::is_intact(image)) continue;
    add_module(module::deserialize(image));
    rest.remove_prefix(image.size() - 1);
  }
}

BuiltProgram inspect_program(const std::string& path) {
  BuiltProgram program{path.find('/') == std::string::npos ? "./" + path : path};
  program.add(program.path);
  if (!support::find_program(program.path))
    throw std::runtime_error("'" + path +
                             "' is neither a CUDA source nor a program that can be run");
  for (const std::string& library : libraries_of(program.path)) program.add(library);
  return program;
}

} // namespace cuport::verify
