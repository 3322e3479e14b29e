#include "verify/cpu/image.h"
#include "support/shared_library.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace cuport::reference {
namespace {

bool has_fma() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

bool starts_alike(const cuport_abi::Variable& own, const VariableFacts& translated) {
  if (own.holds_addresses || translated.is_texture) return true;
  const std::span bytes(static_cast<const std::uint8_t*>(own.own), own.size);
  return own.size == translated.size && translated.initial.size() <= own.size &&
         std::ranges::equal(bytes.first(translated.initial.size()), translated.initial) &&
         std::ranges::all_of(bytes.subspan(translated.initial.size()), std::logical_not());
}

// The segments of a loaded library that cannot be written.
std::vector<recording::Allocation> read_only_parts(const void* inside) {
  Dl_info library;
  if (dladdr(inside, &library) == 0) return {};
  const auto* base = static_cast<const std::byte*>(library.dli_fbase);
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(base);
  std::vector<recording::Allocation> parts;
  for (const Elf64_Phdr& segment :
       std::span(reinterpret_cast<const Elf64_Phdr*>(base + header.e_phoff), header.e_phnum))
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)
      parts.push_back({.address = reinterpret_cast<std::uintptr_t>(base + segment.p_vaddr),
                       .size = segment.p_memsz});
  return parts;
}

} // namespace

Image& Image::of(const KernelCall& call) {
  static auto& images = *new std::map<const void*, Image>;
  return images.try_emplace(call.image.data(), call).first->second;
}

Image::Image(const KernelCall& call)
    : source_file_(call.source_file), loaded_module_(call.loaded_module) {
  load(call.image);
  if (!contents_) return;
  for (const auto& own : std::span(contents_->variables, contents_->variable_count)) {
    const auto found =
        std::ranges::find(call.variables, std::string_view(own.symbol), &VariableFacts::identity);
    positions_.push_back(found - call.variables.begin());
    if (found != call.variables.end() && !starts_alike(own, *found))
      wrongly_initialised_ = found->symbol;
  }
}

void Image::load(std::string_view bytes) {
  if (!bytes.starts_with("\177ELF")) {
    refusal_ = bytes.empty() ? source_file_ + " was compiled without --cuport-reference"
                             : source_file_ + " has no code for the CPU: " + std::string(bytes);
    return;
  }
  // The file stays open: the loader knows a library by its path, so no other may get this number.
  const int file = memfd_create("cuport-kernels", MFD_CLOEXEC);
  support::SharedLibrary library;
  if (file >= 0 && write(file, bytes.data(), bytes.size()) == std::ssize(bytes))
    library = support::SharedLibrary("/proc/self/fd/" + std::to_string(file));
  const auto* found = library.find<const cuport_abi::Image>("cuport_reference_image");
  if (!found) {
    const std::string why = support::SharedLibrary::last_error();
    refusal_ = "its code for the CPU does not load: " + (why.empty() ? std::strerror(errno) : why);
  } else if (found->version != cuport_abi::kImageVersion) {
    refusal_ = source_file_ + " was compiled by another release of cuport";
  } else if (found->needs_fma && !has_fma()) {
    refusal_ = source_file_ +
               " was compiled on a processor with fused multiply-add, which this one "
               "lacks; compile it here, or with -Xcompiler -mno-fma";
  } else {
    contents_ = found;
    constants_ = read_only_parts(found);
  }
}

const LoadedKernel& Image::kernel(std::string_view symbol) {
  const auto [entry, is_new] = kernels_.try_emplace(symbol);
  LoadedKernel& kernel = entry->second;
  if (!is_new) return kernel;
  kernel.callee = std::make_shared<recording::Callee>(recording::Callee{
      recording::CalleeKind::Kernel, std::string(symbol), source_file_, {}, loaded_module_});
  kernel.refusal = contents_ ? "Clang generated no code for it" : refusal_;
  if (!contents_) return kernel;
  for (const cuport_abi::Kernel& code : std::span(contents_->kernels, contents_->kernel_count)) {
    if (code.symbol != symbol) continue;
    kernel.code = code.refusal ? nullptr : &code;
    kernel.refusal = code.refusal ? code.refusal : "";
  }
  return kernel;
}

std::vector<const VariableFacts*> Image::pair(std::span<const VariableFacts> variables) const {
  std::vector<const VariableFacts*> paired;
  for (const std::size_t position : positions_)
    paired.push_back(position < variables.size() ? &variables[position] : nullptr);
  return paired;
}

} // namespace cuport::reference
