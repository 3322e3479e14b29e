#include "cli/cc/host_tools.h"

#include "cli/cc/architecture.h"
#include "cli/cc/system.h"
#include "support/environment.h"
#include "translator/frontend/clang_flags.h"
#include "translator/frontend/identity.h"
#include "translator/frontend/preprocess.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace cuport::driver {
namespace {

// The libraries that come only as an archive, whose name ends in _static.
constexpr std::array kArchives = {"-lcufft",     "-lcurand", "-lcusolver", "-lcusparse",
                                  "-lnvidia-ml", "-lnvrtc",  "-lnvJitLink"};

// -ccbin names a compiler, or the folder that holds g++.
std::string host_compiler(const Request& request) {
  if (request.host_compiler.empty()) return "g++";
  if (std::filesystem::is_directory(request.host_compiler)) return request.host_compiler + "/g++";
  return request.host_compiler;
}

Words source_flags(const Request& request, Language language) {
  Words flags = request.preprocessor_flags;
  if (!request.standard.empty() && language != Language::C)
    flags.push_back("-std=" + request.standard);
  for (const std::string& folder : request.include_folders)
    append(flags, {holds_cuda_headers(folder) ? "-isystem" : "-I", folder});
  for (const std::string& folder : request.system_include_folders)
    append(flags, {"-isystem", folder});
  return flags;
}

// A folder that is also named after -isystem is searched there, and so another toolkit's come
// after this one's.
Words cuda_headers_last(const Request& request) {
  Words flags;
  const auto put_behind = [&](llvm::StringRef folder) {
    if (holds_cuda_headers(folder.str())) append(flags, {"-isystem", folder.str()});
  };
  for (llvm::StringRef word : request.host_flags) {
    word.consume_front("-I");
    put_behind(word);
  }
  const std::string inherited = support::variable("CPATH");
  llvm::for_each(llvm::split(inherited, ':'), put_behind);
  return flags;
}

Words host_compiler_with_headers(const Request& request, const std::string& own_headers) {
  Words command = {host_compiler(request), "-isystem", own_headers};
  append(command, cuda_headers_last(request));
  return command;
}

// Of the flags for the host compiler, those that change how a source reads.
Words reading_flags(const Words& host_flags) {
  constexpr std::array kWithValue = {"-D",       "-U",      "-I",       "-idirafter", "-imacros",
                                     "-include", "-iquote", "-isystem", "--sysroot"};
  constexpr std::array kAlone = {
      "-O", "-f", "-m", "-std=", "-pthread", "-nostdinc", "-Wp,-D", "-Wp,-U"};
  Words flags;
  bool is_value = false;
  for (const std::string& flag : host_flags) {
    const auto starts = [&](const char* start) { return flag.starts_with(start); };
    // Clang only needs to find what host code includes for OpenMP. From version 5.0 on, <omp.h>
    // does not parse without the pragmas.
    if (flag == "-fopenmp")
      flags.emplace_back("-D_OPENMP=201511");
    else if (is_value || std::ranges::any_of(kWithValue, starts) ||
             (std::ranges::any_of(kAlone, starts) && !starts("-fopenmp") && !starts("-fplugin")))
      flags.push_back(flag);
    is_value = !is_value && std::ranges::count(kWithValue, flag) > 0;
  }
  return flags;
}

// The host side's own text includes those files, since they may need edits too.
Words without_forced_includes(const Words& flags) {
  Words kept;
  for (std::size_t i = 0; i < flags.size(); ++i)
    if (flags[i] == "-include")
      ++i;
    else if (!flags[i].starts_with("-include"))
      kept.push_back(flags[i]);
  return kept;
}

// Left to itself, Clang takes the newest GCC under /usr. That need not have a C++ library, and on a
// cluster it is seldom the one that links. Empty if the compiler does not say.
std::string gcc_folder(const std::string& compiler) {
  const std::filesystem::path file = first_line_from({compiler, "-print-file-name=crtbegin.o"});
  return file.is_absolute() ? file.parent_path().string() : "";
}

// What Clang is to know of the host compiler, and where it finds its own headers.
Words system_flags(const Request& request, const Toolkit& toolkit) {
  // One process serves one command line, and so one compiler.
  static const Words identity = frontend::host_identity_flags(
      output_of({host_compiler(request), "-E", "-dM", "-x", "c++", "/dev/null"}));
  Words flags = identity;
  static const std::string gcc = gcc_folder(host_compiler(request));
  if (!gcc.empty()) flags.push_back("--gcc-install-dir=" + gcc);
  if (const std::string carried = toolkit.root + "/share/cuport/clang";
      std::filesystem::exists(carried))
    flags.push_back("-resource-dir=" + carried);
  return flags;
}

// Some drivers, Intel's among them, bring a newer libstdc++ and do not load once the system's is in
// the process. A program that shares C++ objects with no library can carry its own copy.
bool may_carry_cxx_library(const Request& request, const Words& objects) {
  constexpr std::array kHarmless = {"-lcublas",        "-lcuda", "-lcudadevrt", "-lcudart",
                                    "-lcudart_static", "-ldl",   "-lgomp",      "-lm",
                                    "-lpthread",       "-lrt",   "-lcublasLt"};
  const auto is_harmless = [&](const std::string& flag) {
    return std::ranges::count(kHarmless, flag) + std::ranges::count(kArchives, flag) > 0;
  };
  const auto is_static = [](const std::string& file) {
    return file.ends_with(".o") || file.ends_with(".a");
  };
  const auto affects_link = [](const std::string& flag) {
    return flag.starts_with("-l") || flag.starts_with("-Wl") || flag.starts_with("-fsanitize") ||
           flag == "-shared" || flag == "-rdynamic";
  };
  return host_compiler(request).find("++") != std::string::npos && !request.shared &&
         request.runtime == Runtime::Static &&
         std::ranges::all_of(request.libraries, is_harmless) &&
         std::ranges::all_of(objects, is_static) &&
         std::ranges::none_of(request.host_flags, affects_link);
}

// The plain names lead to archives, and to the shared libstdc++.
std::string library_flag(const Request& request, const std::string& flag) {
  if (std::ranges::count(kArchives, flag) > 0) return flag + "_static";
  if (request.runtime == Runtime::None) return flag;
  if (flag == "-lcublas" || flag == "-lcublasLt") return "-lcublas_static";
  if (flag != "-lcudart" && flag != "-lcuda") return flag;
  return request.runtime == Runtime::Static ? "-lcudart_static" : "-lcuport_cudart";
}

} // namespace

TranslateOptions translate_options(const Request& request, const Toolkit& toolkit) {
  TranslateOptions options = request.translation;
  options.builtins_folder = toolkit.builtins_folder;
  return options;
}

frontend::SourceOptions cuda_source(const Request& request, const Toolkit& toolkit,
                                    const std::string& path) {
  Words flags = system_flags(request, toolkit);
  append(flags, source_flags(request, Language::Cuda));
  append(flags, reading_flags(request.host_flags));
  append(flags, cuda_headers_last(request));
  append(flags, request.cuda_flags);
  return {path,
          toolkit.include_folder,
          flags,
          chosen_architecture(request),
          request.fast_math,
          request.relocatable};
}

void raise_standard_for_cccl(Request& request, const Toolkit& toolkit, const std::string& path) {
  const bool is_old = request.standard.ends_with("++11") || request.standard.ends_with("++14");
  if (is_old && !request.dry_run && frontend::includes_cccl(cuda_source(request, toolkit, path)))
    request.standard.replace(request.standard.size() - 2, 2, "17");
}

Words users_host_flags(const Request& request, Language language) {
  Words flags = source_flags(request, language);
  if (language == Language::Cuda) append(flags, request.cuda_flags);
  append(flags, request.host_flags);
  return language == Language::Cuda ? without_forced_includes(flags) : flags;
}

Words host_compile_command(const Request& request, const Toolkit& toolkit, Language language,
                           const std::string& path) {
  Words command = host_compiler_with_headers(request, toolkit.include_folder);
  append(command, frontend::nvcc_identity_flags());
  append(command, users_host_flags(request, language));
  append(command, {"-x", language == Language::C ? "c" : "c++", path});
  return command;
}

Words host_side_flags(const frontend::SourceOptions& source) {
  // nvcc gives none of these warnings, and only warns of narrowing.
  Words flags = {"-std=gnu++17", "-Wno-narrowing", "-Wno-register", "-Wno-psabi",
                 "-Wno-unknown-pragmas"};
  // Clang would warn of GCC's names. GCC alone refuses a member that takes the name of a type which
  // its class has used, as CUB's do.
  append(flags, std::ranges::count(source.clang_flags, "-D__cuport_host__clang__=1") > 0
                    ? Words{"-Wno-reserved-user-defined-literal"}
                    : Words{"-fpermissive", "-Wno-literal-suffix", "-Wno-subobject-linkage"});
  append(flags, frontend::nvcc_identity_flags());
  append(flags, frontend::cuda_source_flags(source));
  return flags;
}

Words host_side_command(const Request& request, const frontend::SourceOptions& source,
                        const std::string& path) {
  Words command = host_compiler_with_headers(request, source.include_folder);
  append(command, host_side_flags(source));
  append(command, users_host_flags(request, Language::Cuda));
  // The device link must find its section in the object itself.
  if (source.relocatable) command.emplace_back("-fno-lto");
  // __has_include looks beside the source.
  append(command, {"-iquote", std::filesystem::absolute(source.path).parent_path()});
  if (source.path.find('=') == std::string::npos)
    command.push_back("-ffile-prefix-map=" + path + "=" + source.path);
  append(command, {"-x", "c++", path});
  return command;
}

Words assemble_command(const Request& request, const std::string& text, const std::string& object) {
  return {host_compiler(request), "-x", "assembler", "-c", text, "-o", object};
}

Words bare_library_command(const Request& request, const std::string& object,
                           const std::string& library) {
  return {host_compiler(request),
          "-shared",
          "-nostdlib",
          "-s",
          "-Wl,-z,noseparate-code",
          object,
          "-o",
          library,
          "-lm",
          "-lc",
          "-lgcc"};
}

Words link_command(const Request& request, const Toolkit& toolkit, const Words& objects,
                   const std::string& output) {
  // CMake takes this first word for its own links.
  Words command = {request.host_compiler.empty() ? toolkit.root + "/libexec/cuport/link"
                                                 : host_compiler(request)};
  if (request.shared) command.emplace_back("-shared");
  append(command, request.host_flags);
  append(command, {"-o", output, "-L" + toolkit.library_folder});
  for (const std::string& folder : request.library_folders) command.push_back("-L" + folder);

  // nvcc links everything as one group, so build files do not mind the order of their libraries.
  command.emplace_back("-Wl,--start-group");
  append(command, objects);
  for (const std::string& flag : request.libraries)
    if (!is_missing_cuda_library(toolkit, flag)) command.push_back(library_flag(request, flag));
  if (std::ranges::count(request.libraries, "-lcusolver") > 0)
    append(command, {library_flag(request, "-lcublas"), library_flag(request, "-lcusparse")});
  // A program that is only run has no build file to name its libraries.
  if (request.run_only && request.runtime != Runtime::None) {
    command.push_back(library_flag(request, "-lcublas"));
    for (const std::string_view flag : kArchives)
      command.push_back(library_flag(request, std::string(flag)));
  }
  if (request.runtime != Runtime::None) command.push_back(library_flag(request, "-lcudart"));
  command.emplace_back(may_carry_cxx_library(request, objects) ? "-static-libstdc++" : "-lstdc++");
  append(command, {"-lrt", "-lpthread", "-ldl", "-lm", "-Wl,--end-group"});
  append(command, {"-Xlinker", "-rpath", "-Xlinker", toolkit.library_folder});
  return command;
}

Words dependency_flags(const Request& request, const std::string& object) {
  const DependencyOptions& options = request.dependencies;
  const bool alone = request.goal == Goal::Dependencies;
  if (!alone && !options.while_compiling) return {};

  Words flags = {std::string(options.system_headers ? "-M" : "-MM") + (alone ? "" : "D")};
  append(flags, options.target.empty() ? Words{"-MQ", object} : Words{"-MT", options.target});
  if (options.phony_targets) flags.emplace_back("-MP");

  std::string file = options.file;
  if (file.empty() && alone) file = request.output.empty() ? "-" : request.output;
  if (file.empty()) file = std::filesystem::path(object).replace_extension(".d");
  append(flags, {"-MF", file});
  return flags;
}

} // namespace cuport::driver
