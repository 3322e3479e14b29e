#include "translator/frontend/identity.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace cuport::frontend {
namespace {

constexpr std::array kIdentityMacros = {
    "__GNUC__",          "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
    "__GNUG__",          "__VERSION__",     "__clang__",
    "__clang_major__",   "__clang_minor__", "__clang_patchlevel__",
    "__clang_version__", "__llvm__",        "__CUDA__",
    "__NVPTX__",         "__PTX__"};

// The host compiler's value of each is in a macro whose name has this in front.
constexpr std::string_view kHostPrefix = "__cuport_host";

class IdentitySwitch : public clang::PPCallbacks {
public:
  explicit IdentitySwitch(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void FileChanged(clang::SourceLocation place, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const bool is_users =
        !clang::SrcMgr::isSystem(kind) && sources.getFileEntryRefForID(sources.getFileID(place));
    if (is_users == shows_host_ || (hidden_.empty() && !find_host_macros())) return;
    shows_host_ = is_users;
    for (auto& [name, macro] : hidden_) {
      clang::MacroInfo* const shown = preprocessor_.getMacroInfo(name);
      if (macro)
        preprocessor_.appendDefMacroDirective(name, macro, place);
      else if (shown)
        preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                     clang::UndefMacroDirective(place));
      macro = shown;
    }
  }

private:
  // False until the command line's macros have been read.
  bool find_host_macros() {
    const auto of_host = [&](const char* name) {
      return preprocessor_.getMacroInfo(
          preprocessor_.getIdentifierInfo(std::string(kHostPrefix) + name));
    };
    if (!of_host("__GNUC__")) return false;
    for (const char* name : kIdentityMacros)
      hidden_.emplace_back(preprocessor_.getIdentifierInfo(name), of_host(name));
    return true;
  }

  clang::Preprocessor& preprocessor_;
  bool shows_host_ = false;
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> hidden_;
};

} // namespace

std::vector<std::string> host_identity_flags(std::string_view macros) {
  std::vector<std::string> flags;
  for (llvm::StringRef line : llvm::split(macros, '\n')) {
    if (!line.consume_front("#define ")) continue;
    if (const auto [name, value] = line.split(' '); llvm::is_contained(kIdentityMacros, name))
      flags.push_back("-D" + std::string(kHostPrefix) + name.str() + "=" + value.str());
  }
  return flags;
}

void show_host_identity(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<IdentitySwitch>(preprocessor));
}

} // namespace cuport::frontend
