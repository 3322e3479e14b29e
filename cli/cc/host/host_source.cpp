#include "cli/cc/host/host_source.h"

#include <filesystem>

namespace cuport::driver {

HostSource::HostSource(const host::HostSide& side, const host::DeviceCode& code) {
  // The copies lie side by side and name each other without a folder, which might hold a quote.
  const auto name_of = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  for (std::size_t i = 0; i < side.files.size(); ++i)
    paths_.push_back(scratch_.new_file(i == 0 ? "host.cpp" : "host.h"));
  const host::Redirect redirect = [&](const host::Include& include) -> std::optional<std::string> {
    if (include.file) return name_of(paths_[*include.file]);
    if (include.is_searched) return std::nullopt;
    return std::filesystem::absolute(include.path);
  };

  const std::string ending = scratch_.new_file("kernels.h");
  write_file(ending, "#line 1 \"<cuport>\"\n" + host::epilogue(side, code));
  for (std::size_t i = 0; i < side.files.size(); ++i) {
    const host::HostFile& file = side.files[i];
    const std::string text =
        "#line 1 " + host::bytes_literal(file.path) + "\n" + host::text_of(file, redirect);
    if (i == 0)
      write_file(paths_[i], host::prologue(side, redirect) + text + "\n\n#include \"" +
                                name_of(ending) + "\"\n");
    else
      write_file(paths_[i], (file.is_system ? "#pragma GCC system_header\n" : "") + text);
  }
}

} // namespace cuport::driver
