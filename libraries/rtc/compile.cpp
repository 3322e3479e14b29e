#include "libraries/rtc/compile.h"

#include "module/kernel_number.h"
#include "module/module_file.h"
#include "support/environment.h"
#include "support/output_file.h"
#include "support/process.h"
#include "support/temporary_folder.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace cuport::rtc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNamePrefix = "__cuport_name_";

// These change nothing that a kernel computes.
constexpr std::string_view kHints[] = {"builtin-initializer-list",
                                       "builtin-move-forward",
                                       "device-float128",
                                       "device-int128",
                                       "minimal",
                                       "no-cache",
                                       "no-source-include",
                                       "pch"};

std::string_view name_of(std::string_view option) {
  if (!option.starts_with('-')) return {};
  option.remove_prefix(option.starts_with("--") ? 2 : 1);
  return option.substr(0, option.find('='));
}

bool asks_for_device_default(const std::string& option) {
  return name_of(option) == "default-device" ||
         name_of(option) == "device-as-default-execution-space";
}

bool asks_for_object(const std::string& option) {
  return name_of(option) == "dlto" || name_of(option) == "dlink-time-opt";
}

std::optional<std::string> find_compiler(const fs::path& header) {
  const fs::path root = header.parent_path().parent_path();
  // The second is for the folder that has the layout of NVIDIA's toolkit.
  for (const char* compiler : {"bin/cuport-cc", "../bin/cuport-cc"})
    if (root.is_absolute() && fs::exists(root / compiler)) return root / compiler;
  return support::find_program("cuport-cc");
}

// A name stays text in the directive, whatever it holds.
std::string line_directive(const std::string& name) {
  std::string directive = "#line 1 \"";
  for (const unsigned char each : name)
    directive += {'\\', static_cast<char>('0' + each / 64), static_cast<char>('0' + each / 8 % 8),
                  static_cast<char>('0' + each % 8)};
  return directive + "\"\n";
}

// Each name expression sets a variable, whose value then says what it named.
std::string text_of(const Source& source, bool device_is_default) {
  std::string_view own = source.text;
  if (own.starts_with("\xEF\xBB\xBF")) own.remove_prefix(3);
  std::string text = device_is_default ? "#pragma clang force_cuda_host_device begin\n" : "";
  text.append(line_directive(source.name)).append(own).append("\n\n");
  if (device_is_default) text += "#pragma clang force_cuda_host_device end\n";
  for (std::size_t index = 0; index < source.name_expressions.size(); ++index)
    text += "__device__ auto* " + std::string(kNamePrefix) + std::to_string(index) + " = " +
            source.name_expressions[index] + ";\n";
  return text;
}

std::string lowered_name(const module::Module& module, std::size_t index) {
  const auto variable =
      std::ranges::find(module.variables, std::string(kNamePrefix) + std::to_string(index),
                        &module::Variable::symbol);
  if (variable == module.variables.end()) return "";
  if (!variable->relocations.empty())
    return module.variables[variable->relocations[0].target].symbol;
  std::string bytes(variable->initial.begin(), variable->initial.end());
  bytes.resize(sizeof(std::uint64_t));
  const module::Kernel* const kernel =
      module::numbered_kernel(module, module::fixed_at<std::uint64_t>(bytes, 0));
  return kernel ? kernel->symbol : "";
}

// Nothing may be written outside the folder.
void write_headers(const Source& source, const fs::path& folder) {
  for (const auto& [name, text] : source.headers) {
    const fs::path relative = fs::path(name).lexically_normal();
    if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
      throw std::runtime_error("the name of the header '" + name +
                               "' must be a relative path that does not begin with '..'");
    fs::create_directories((folder / relative).parent_path());
    support::write_file(folder / relative, text);
  }
}

Compiled run(support::Command command, const char* goal, const std::string& output) {
  command.words.insert(command.words.end(), {goal, "-o", output});
  const auto [status, log] = support::run_for_output(command, true);
  if (status.ok()) return {NVRTC_SUCCESS, log, support::read_file(output)};
  return {status.code == 2 ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_COMPILATION, log};
}

Compiled run_compiler(const std::string& compiler, const Source& source,
                      const std::vector<std::string>& options) {
  const support::TemporaryFolder folder;
  const std::string path = folder.file("program.cu");
  write_headers(source, folder.file("include"));
  support::write_file(path, text_of(source, std::ranges::any_of(options, asks_for_device_default)));

  const fs::path beside = fs::path(source.name).parent_path();
  support::Command command{{compiler, "-I" + folder.file("include")}};
  for (const std::string& option : options)
    if (!asks_for_device_default(option) && std::ranges::count(kHints, name_of(option)) == 0)
      command.words.push_back(option);
  if (!support::variable("CUPORT_REFERENCE_LIBRARY").empty())
    command.words.emplace_back("--cuport-reference");
  command.words.insert(command.words.end(),
                       {"-I" + (beside.empty() ? "." : beside.string()), path});
  if (std::ranges::any_of(options, asks_for_object)) {
    if (!source.name_expressions.empty())
      throw std::runtime_error("name expressions do not work with -dlto; use extern \"C\"");
    Compiled compiled = run(command, "-dc", folder.file("program.o"));
    compiled.object = std::exchange(compiled.image, {});
    return compiled;
  }
  Compiled compiled = run(command, "-ptx", folder.file("program.ptx"));
  if (compiled.result != NVRTC_SUCCESS) return compiled;
  const module::Module module = module::from_module_file(compiled.image.c_str());
  for (std::size_t index = 0; index < source.name_expressions.size(); ++index)
    compiled.lowered_names[source.name_expressions[index]] = lowered_name(module, index);
  return compiled;
}

template <class Work> Compiled with_compiler(const std::string& header, const Work& work) {
  try {
    const std::optional<std::string> compiler = find_compiler(header);
    if (!compiler) throw std::runtime_error("NVRTC needs cuport-cc, which is not on the PATH");
    return work(*compiler);
  } catch (const std::runtime_error& error) {
    return {NVRTC_ERROR_COMPILATION, "cuport: " + std::string(error.what()) + '\n'};
  }
}

} // namespace

Compiled compile(const Source& source, const std::vector<std::string>& options,
                 const std::string& header) {
  return with_compiler(
      header, [&](const std::string& compiler) { return run_compiler(compiler, source, options); });
}

Compiled link(const std::vector<std::string>& objects, const std::string& header) {
  return with_compiler(header, [&](const std::string& compiler) {
    const support::TemporaryFolder folder;
    support::Command command{{compiler}};
    for (const std::string& object : objects) {
      command.words.push_back(folder.file(std::to_string(command.words.size()) + ".o"));
      support::write_file(command.words.back(), object);
    }
    return run(command, "-cubin", folder.file("linked.cubin"));
  });
}

} // namespace cuport::rtc
