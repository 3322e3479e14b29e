#include "cli/cc/device_link.h"

#include "module/serialize.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Process.h>

#include <filesystem>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

template <class T> T checked(llvm::Expected<T> value, const std::string& name) {
  if (!value) throw UsageError("cannot read '" + name + "': " + llvm::toString(value.takeError()));
  return std::move(*value);
}

void add_object(llvm::MemoryBufferRef bytes, const std::string& name, link::Linker& linker) {
  if (llvm::identify_magic(bytes.getBuffer()) != llvm::file_magic::elf_relocatable) return;
  const auto object = checked(llvm::object::ObjectFile::createObjectFile(bytes), name);
  for (const llvm::object::SectionRef& section : object->sections()) {
    const llvm::StringRef title = checked(section.getName(), name);
    try {
      if (title == link::kSection) linker.add(checked(section.getContents(), name));
    } catch (const module::FormatError& error) {
      throw UsageError("cannot link '" + name + "': " + error.what());
    }
    if (title != link::kLinkedSection) continue;
    for (const llvm::object::SymbolRef& symbol : object->symbols())
      if (section.containsSymbol(symbol))
        linker.mark_provided(checked(symbol.getName(), name).str());
  }
}

void add_file(const std::string& path, link::Linker& linker) {
  const auto file = checked(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(
                                path, /*IsText=*/false, /*RequiresNullTerminator=*/false)),
                            path);
  if (llvm::identify_magic(file->getBuffer()) != llvm::file_magic::archive)
    return add_object(*file, path, linker);

  const auto archive = checked(llvm::object::Archive::create(*file), path);
  llvm::Error error = llvm::Error::success();
  std::vector<llvm::object::Archive::Child> members;
  for (const auto& member : archive->children(error)) members.push_back(member);
  if (error) throw UsageError("cannot read '" + path + "': " + llvm::toString(std::move(error)));
  for (const auto& member : members) {
    const std::string name = path + "(" + checked(member.getName(), path).str() + ")";
    add_object(checked(member.getMemoryBufferRef(), name), name, linker);
  }
}

// What goes straight to the host's linker may name files, libraries and folders too.
Words linker_words(const Request& request) {
  Words words = request.libraries;
  for (const std::string& flag : request.host_flags) {
    if (!flag.starts_with("-Wl,")) words.push_back(flag);
    if (!flag.starts_with("-Wl,")) continue;
    for (const llvm::StringRef word : llvm::split(flag, ',')) words.push_back(word.str());
  }
  return words;
}

Words static_libraries(const Request& request) {
  const Words words = linker_words(request);
  Words folders = request.library_folders;
  for (const std::string& word : words)
    if (word.starts_with("-L")) folders.push_back(word.substr(2));
  const std::string inherited = llvm::sys::Process::GetEnv("LIBRARY_PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(inherited, ':'))
    if (!folder.empty()) folders.push_back(folder.str());
  folders.emplace_back("/usr/local/lib");

  Words libraries;
  std::error_code ignored;
  for (const std::string& word : words) {
    if (word.starts_with("-l")) {
      const std::string name =
          word.starts_with("-l:") ? word.substr(3) : "lib" + word.substr(2) + ".a";
      const auto folder = std::ranges::find_if(
          folders, [&](const fs::path& each) { return fs::is_regular_file(each / name, ignored); });
      if (folder != folders.end()) libraries.push_back(fs::path(*folder) / name);
    } else if (word.ends_with(".a") && fs::is_regular_file(word, ignored)) {
      libraries.push_back(word);
    }
  }
  return libraries;
}

} // namespace

void add_device_code(const Request& request, const Words& files, link::Linker& linker) {
  for (const std::string& path : files) add_file(path, linker);
  for (const std::string& path : static_libraries(request)) add_file(path, linker);
}

std::string modules_as_assembly(const std::vector<link::LinkedUnit>& units) {
  constexpr std::size_t kBytesInLine = 256;
  std::string text = ".section .note.GNU-stack,\"\",%progbits\n";
  text += std::string(".section ") + link::kLinkedSection + ",\"a\",%progbits\n";
  for (const link::LinkedUnit& unit : units) {
    text +=
        ".weak " + unit.symbol + "\n.hidden " + unit.symbol + "\n.balign 8\n" + unit.symbol + ":";
    std::size_t count = 0;
    for (const unsigned char byte : module::serialize(unit.translation.module))
      text += (count++ % kBytesInLine == 0 ? "\n.byte " : ",") + std::to_string(byte);
    text += '\n';
  }
  return text;
}

} // namespace cuport::driver
