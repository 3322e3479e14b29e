#include "cli/cc/reference.h"

#include "cli/cc/host_tools.h"
#include "reference/compile/compile.h"
#include "support/descriptor.h"

#include <algorithm>
#include <iostream>

namespace cuport::driver {
namespace {

constexpr std::string_view kFailure = "failed: ";

std::string image_of(const Request& request, std::vector<std::string_view> code,
                     ScratchFiles& scratch, const module::Module& module) {
  if (code[0].starts_with(kFailure))
    throw reference::CompileError(std::string(code[0].substr(kFailure.size())));
  // Only the kernels that need something of such a source are lost.
  std::erase_if(code, [](auto other) { return other.empty() || other.starts_with(kFailure); });
  const std::string object = scratch.new_file("reference.o");
  const std::string library = scratch.new_file("reference.so");
  write_file(object,
             reference::compile(
                 code, {.flush_denormals = module.settings.flush_denormals,
                        .any_processor = std::ranges::count(request.host_flags, "-mno-fma") > 0}));
  if (run_program(bare_library_command(request, object, library)) != 0)
    throw reference::CompileError("the host's linker refused it");
  return support::read_file(library);
}

} // namespace

std::string reference_code(const Request& request, const Toolkit& toolkit,
                           const frontend::SourceOptions& source) {
  try {
    return reference::generate(source, {.library_folder = toolkit.root + "/share/cuport/reference",
                                        .contract = request.translation.contract});
  } catch (const reference::CompileError& error) {
    return std::string(kFailure) + error.what();
  }
}

void add_reference(const Request& request, const std::vector<std::string_view>& code,
                   ScratchFiles& scratch, module::Module& module) {
  if (code.at(0).empty() || module.kernels.empty()) return;
  try {
    module.reference = image_of(request, code, scratch, module);
  } catch (const reference::CompileError& error) {
    module.reference = error.what();
    if (!request.quiet)
      std::cerr << "cuport-cc: warning: the CPU reference cannot run the kernels of '"
                << module.source_file << "': " << error.what() << '\n';
  }
}

} // namespace cuport::driver
