#include "tests/amd/gpu/code_object.h"

#include <amd_comgr/amd_comgr.h>
#include <elf.h>
#include <span>

namespace gfx {
namespace {

constexpr u32 kAbsoluteRelocation = 3, kRelativeRelocation = 13;

template <class T> std::span<const T> table_in(const std::string& elf, u64 offset, u64 count) {
  return {reinterpret_cast<const T*>(elf.data() + offset), count};
}

template <class T> std::span<const T> entries(const std::string& elf, const Elf64_Shdr& section) {
  return table_in<T>(elf, section.sh_offset, section.sh_size / sizeof(T));
}

void relocate(u8* base, std::span<const Elf64_Rela> relocations,
              std::span<const Elf64_Sym> symbols) {
  for (const Elf64_Rela& each : relocations) {
    const u32 kind = ELF64_R_TYPE(each.r_info);
    if (kind != kAbsoluteRelocation && kind != kRelativeRelocation) die("UNSUPPORTED: relocation");
    const u8* const target =
        base + each.r_addend +
        (kind == kAbsoluteRelocation ? symbols[ELF64_R_SYM(each.r_info)].st_value : 0);
    std::memcpy(base + each.r_offset, &target, sizeof target);
  }
}

amd_comgr_disassembly_info_t make_disassembler() {
  const auto fetch = [](u64 from, char* to, u64 size, void*) {
    std::memcpy(to, reinterpret_cast<void*>(from), size);
    return size;
  };
  const auto print = [](const char* text, void* to) { *static_cast<std::string*>(to) = text; };
  const std::string target = "amdgcn-amd-amdhsa--" + settings().processor;
  amd_comgr_disassembly_info_t info;
  if (amd_comgr_create_disassembly_info(target.c_str(), fetch, print, [](u64, void*) {}, &info))
    die("no disassembler");
  return info;
}

} // namespace

CodeObject::CodeObject(const std::string& elf) {
  const Elf64_Ehdr& header = table_in<Elf64_Ehdr>(elf, 0, 1)[0];
  const auto segments = table_in<Elf64_Phdr>(elf, header.e_phoff, header.e_phnum);
  const auto sections = table_in<Elf64_Shdr>(elf, header.e_shoff, header.e_shnum);
  u64 size = 0, code_end = 0;
  for (const Elf64_Phdr& each : segments) {
    if (each.p_type == PT_LOAD) size = std::max(size, each.p_vaddr + each.p_memsz);
    if (each.p_flags & PF_X) code_end = std::max(code_end, each.p_vaddr + each.p_memsz);
  }
  base_ = static_cast<u8*>(allocate(size));
  instructions_.resize(code_end / 4);
  for (const Elf64_Phdr& each : segments)
    if (each.p_type == PT_LOAD)
      std::memcpy(base_ + each.p_vaddr, &elf[each.p_offset], each.p_filesz);
  for (const Elf64_Shdr& section : sections) {
    const Elf64_Shdr& linked = sections[section.sh_link];
    if (section.sh_type == SHT_RELA)
      relocate(base_, entries<Elf64_Rela>(elf, section), entries<Elf64_Sym>(elf, linked));
    if (section.sh_type == SHT_DYNSYM)
      for (const Elf64_Sym& symbol : entries<Elf64_Sym>(elf, section))
        symbols_[&elf[linked.sh_offset + symbol.st_name]] = symbol.st_value;
  }
}

std::unique_ptr<Instruction> CodeObject::decode(u64 address) {
  static const amd_comgr_disassembly_info_t disassembler = make_disassembler();
  auto instruction = std::make_unique<Instruction>();
  std::string& text = instruction->text;
  if (amd_comgr_disassemble_instruction(disassembler, address, &text, &instruction->size))
    die("cannot decode an instruction");
  text.erase(0, text.find_first_not_of(" \t"));
  instruction->run = action_of(text);
  if (!instruction->run) die("UNSUPPORTED: " + text);
  instruction->unit = text.starts_with("s_")    ? Instruction::Scalar
                      : text.starts_with("v_")  ? Instruction::Vector
                      : text.starts_with("ds_") ? Instruction::Local
                                                : Instruction::Memory;
  return instruction;
}

} // namespace gfx
