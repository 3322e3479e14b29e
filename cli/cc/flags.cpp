#include "cli/cc/flags.h"

#include "cli/cc/architecture.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>

namespace cuport::driver {
namespace {

using Text = const std::string&;
using enum Takes;

template <class T> T choose(Text value, std::initializer_list<std::pair<std::string_view, T>> all) {
  std::string names;
  for (const auto& [name, meaning] : all) {
    if (name == value) return meaning;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  throw UsageError("'" + value + "' is not one of " + names);
}

bool truth(Text value) { return choose<bool>(value, {{"true", true}, {"false", false}}); }

unsigned number(Text value) {
  unsigned result = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, result);
  if (error != std::errc() || stop != end) throw UsageError("'" + value + "' is not a number");
  return result;
}

template <Goal kGoal> void aim(Request& request, Text /*unused*/) {
  if (request.goal != Goal::Help && request.goal != Goal::Version) request.goal = kGoal;
}
template <bool kRelocatable> void compile_objects(Request& request, Text value) {
  aim<Goal::Objects>(request, value);
  request.relocatable = kRelocatable;
}
void aim_at_module(Request& request, const char* extension) {
  aim<Goal::ModuleFile>(request, "");
  request.module_extension = extension;
}
template <bool Request::* kField> void enable(Request& request, Text /*unused*/) {
  request.*kField = true;
}
template <std::string Request::* kField> void store(Request& request, Text value) {
  request.*kField = value;
}
template <Words Request::* kField> void add(Request& request, Text value) {
  (request.*kField).push_back(value);
}
template <std::optional<bool> Request::* kField> void decide(Request& request, Text value) {
  request.*kField = truth(value);
}

template <bool kWhileCompiling, bool kSystemHeaders>
void list_dependencies(Request& request, Text /*unused*/) {
  if (!kWhileCompiling) request.goal = Goal::Dependencies;
  request.dependencies.while_compiling = kWhileCompiling;
  request.dependencies.system_headers = kSystemHeaders;
}

void set_language(Request& request, Text value) {
  request.language =
      choose<Language>(value, {{"cu", Language::Cuda}, {"c++", Language::Cxx}, {"c", Language::C}});
}

// cuport's headers need C++11, which reads nearly all older code the same way.
void set_standard(Request& request, Text value) {
  request.standard = choose<const char*>(value, {{"c++03", "c++11"},
                                                 {"c++0x", "c++11"},
                                                 {"c++11", "c++11"},
                                                 {"c++14", "c++14"},
                                                 {"c++17", "c++17"},
                                                 {"c++20", "c++20"}});
}

void set_runtime(Request& request, Text value) {
  request.runtime = choose<Runtime>(
      value, {{"static", Runtime::Static}, {"shared", Runtime::Shared}, {"none", Runtime::None}});
}

void set_default_stream(Request& request, Text value) {
  if (choose<bool>(value, {{"legacy", false}, {"null", false}, {"per-thread", true}}))
    request.preprocessor_flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

// The kinds with no flag here are warnings that cuport never gives.
void make_errors(Request& request, Text kind) {
  const std::string flag =
      choose<const char*>(kind, {{"all-warnings", ""},
                                 {"cross-execution-space-call", ""},
                                 {"default-stream-launch", ""},
                                 {"deprecated-declarations", "-Werror=deprecated-declarations"},
                                 {"ext-lambda-captures-this", ""},
                                 {"missing-launch-bounds", ""},
                                 {"reorder", "-Werror=reorder"}});
  if (!flag.empty()) request.cuda_flags.push_back(flag);
  if (kind == "all-warnings") request.problems_are_errors = true;
}

void silence(Request& request, Text /*unused*/) {
  request.quiet = true;
  request.host_flags.emplace_back("-w");
}

void set_target(Request& request, Text value) {
  using module::Target;
  request.translation.target = choose<Target>(value, {{"portable", Target::Portable},
                                                      {"nvidia", Target::Nvidia},
                                                      {"amd", Target::Amd},
                                                      {"sub-groups", Target::SubGroups}});
}

// The toolkit's own kernels have every barrier that they need.
void set_library(Request& request, Text name) {
  request.library = name;
  request.problems_are_errors = true;
  request.translation.lanes_run_in_step = false;
}

void set_lowering(Request& request, Text value) {
  using module::Lowering;
  request.translation.least_lowering =
      choose<Lowering>(value, {{"as-written", Lowering::AsWritten},
                               {"active-flag", Lowering::ActiveFlag},
                               {"resumable", Lowering::Resumable}});
}

void set_machine(Request& /*unused*/, Text value) {
  if (value != "64") throw UsageError("device pointers have 64 bits; remove the flag");
}

void list_architectures(Request& request, const char* prefix) {
  request.goal = Goal::Architectures;
  request.architecture_prefix = prefix;
}

constexpr Flag hint(std::string_view name, std::string_view long_name, Takes takes = Nothing) {
  return {name, long_name, takes, nullptr, "", Support::Hint};
}

constexpr Flag refused(std::string_view name, std::string_view long_name, std::string_view remedy,
                       Takes takes = Nothing) {
  return {name, long_name, takes, nullptr, remedy, Support::Refused};
}

constexpr std::string_view kNoNvidiaCode =
    "cuport makes no code for NVIDIA's driver; use 'cuport translate' to get OpenCL C";

// clang-format off
constexpr Flag kFlags[] = {
  // What to make.
  {"o", "output-file", Value, store<&Request::output>, "the output file"},
  {"odir", "output-directory", Value, store<&Request::output_folder>, "the folder for object files"},
  {"c", "compile", Nothing, aim<Goal::Objects>, "compile each source to an object file"},
  {"dc", "device-c", Nothing, compile_objects<true>, "as -rdc=true -c"},
  {"dw", "device-w", Nothing, compile_objects<false>, "as -rdc=false -c"},
  {"rdc", "relocatable-device-code", Value, [](Request& r, Text v) { r.relocatable = truth(v); }, "let device code reach other files: true or false"},
  {"dlink", "device-link", Nothing, aim<Goal::DeviceLink>, "join the files' device code, for a link by another compiler"},
  {"nodlink", "no-device-link", Nothing, [](Request& r, Text) { r.links_device_code = false; }, "link without joining device code"},
  {"link", "", Nothing, aim<Goal::Program>, "compile and link (the default)"},
  {"lib", "", Nothing, aim<Goal::Archive>, "compile into a static library"},
  {"shared", "", Nothing, enable<&Request::shared>, "link a shared library"},
  {"run", "", Nothing, enable<&Request::run>, "run the program after linking it"},
  {"run-args", "", Commands, add<&Request::run_arguments>, "the arguments for -run"},
  {"cuda", "", Nothing, aim<Goal::HostSource>, "write each source as a .cpp.ii file for the host compiler"},
  {"ptx", "", Nothing, [](Request& r, Text) { aim_at_module(r, ".ptx"); }, "write each source's kernels as a file for cuModuleLoad"},
  {"cubin", "", Nothing, [](Request& r, Text) { aim_at_module(r, ".cubin"); }, "the same file, with this ending"},
  {"fatbin", "", Nothing, [](Request& r, Text) { aim_at_module(r, ".fatbin"); }, "the same file, with this ending"},
  {"E", "preprocess", Nothing, aim<Goal::Preprocessed>, "preprocess only"},
  {"M", "generate-dependencies", Nothing, list_dependencies<false, true>, "write Make rules only"},
  {"MM", "generate-nonsystem-dependencies", Nothing, list_dependencies<false, false>, "as -M, without system headers"},
  {"MD", "generate-dependencies-with-compile", Nothing, list_dependencies<true, true>, "write Make rules while compiling"},
  {"MMD", "generate-nonsystem-dependencies-with-compile", Nothing, list_dependencies<true, false>, "as -MD, without system headers"},
  {"MF", "dependency-output", Value, [](Request& r, Text v) { r.dependencies.file = v; }, "the file for the rules"},
  {"MT", "dependency-target-name", Value, [](Request& r, Text v) { r.dependencies.target = v; }, "the target of the rules"},
  {"MP", "generate-dependency-targets", Nothing, [](Request& r, Text) { r.dependencies.phony_targets = true; }, "add an empty rule for each header"},

  // Reading sources.
  {"x", "", Value, set_language, "the language of all sources: cu, c++ or c"},
  {"std", "", Value, set_standard, "c++11, c++14, c++17 (the default) or c++20"},
  {"I", "include-path", Paths, add<&Request::include_folders>, "search for headers here"},
  {"isystem", "system-include", Paths, add<&Request::system_include_folders>, "search for system headers here"},
  {"include", "pre-include", Paths, [](Request& r, Text v) { append(r.preprocessor_flags, {"-include", v}); }, "include this file first"},
  {"D", "define-macro", List, [](Request& r, Text v) { r.preprocessor_flags.push_back("-D" + v); }, "define a macro"},
  {"U", "undefine-macro", List, [](Request& r, Text v) { r.preprocessor_flags.push_back("-U" + v); }, "undefine a macro"},
  {"extended-lambda", "expt-extended-lambda", Nothing, [](Request& r, Text) { r.cuda_flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__"); }, "always on; defines nvcc's macro"},
  {"expt-relaxed-constexpr", "", Nothing, [](Request& r, Text) { r.cuda_flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__"); }, "always on; defines nvcc's macro"},
  {"ftemplate-depth", "", Value, [](Request& r, Text v) { r.host_flags.push_back("-ftemplate-depth=" + v); }, "the deepest template instantiation"},
  {"default-stream", "", Value, set_default_stream, "legacy or per-thread"},

  // Kernels.
  {"arch", "gpu-architecture", Value, set_arch, "the architecture, up to sm_90 (sm_75 by default), or native"},
  {"gencode", "generate-code", Value, add_gencode, "one more architecture; the highest counts"},
  {"use_fast_math", "", Nothing, enable<&Request::fast_math>, "fast, less exact single-precision math"},
  {"fmad", "", Value, [](Request& r, Text v) { r.translation.contract = truth(v); }, "fuse multiplies and adds: true or false"},
  {"ftz", "", Value, decide<&Request::flush_denormals>, "let denormal floats become zero: true or false"},
  {"prec-div", "", Value, decide<&Request::precise_divide>, "round division correctly: true or false"},
  {"prec-sqrt", "", Value, decide<&Request::precise_sqrt>, "round square roots correctly: true or false"},
  {"maxrregcount", "", Value, [](Request& r, Text v) { r.translation.settings.max_registers = number(v); }, "the most registers for a thread, on NVIDIA"},
  {"G", "device-debug", Nothing, [](Request& r, Text) { r.cuda_flags.emplace_back("-D__CUDACC_DEBUG__"); }, "defines nvcc's macro; kernels stay optimised"},

  // Host code.
  {"O", "optimize", Value, [](Request& r, Text v) { r.host_flags.push_back("-O" + v); }, "the host's optimisation level"},
  {"g", "debug", Nothing, [](Request& r, Text) { r.host_flags.emplace_back("-g"); }, "debug information for host code"},
  {"pg", "profile", Nothing, [](Request& r, Text) { r.host_flags.emplace_back("-pg"); }, "instrument host code for gprof"},
  {"fopenmp", "", Nothing, [](Request& r, Text) { r.host_flags.emplace_back("-fopenmp"); }, "OpenMP in host code"},
  {"noeh", "no-exceptions", Nothing, [](Request& r, Text) { r.host_flags.emplace_back("-fno-exceptions"); }, "no exceptions in host code"},
  {"m", "machine", Value, set_machine, "the width of pointers: 64"},
  {"Xcompiler", "compiler-options", Commands, add<&Request::host_flags>, "flags for the host compiler"},
  {"ccbin", "compiler-bindir", Value, store<&Request::host_compiler>, "the compiler for host code and for linking"},
  {"forward-unknown-to-host-compiler", "", Nothing, enable<&Request::forward_unknown>, "give unknown flags to the host compiler"},
  {"forward-unknown-to-host-linker", "forward-unknown-opts", Nothing, enable<&Request::forward_unknown>, "the same"},

  // Linking.
  {"L", "library-path", Paths, add<&Request::library_folders>, "search for libraries here"},
  {"l", "library", List, [](Request& r, Text v) { r.libraries.push_back("-l" + v); }, "link this library"},
  {"Xlinker", "linker-options", Commands, [](Request& r, Text v) { append(r.libraries, {"-Xlinker", v}); }, "flags for the linker"},
  {"cudart", "", Value, set_runtime, "the runtime to link: static (the default), shared or none"},

  // Messages and files.
  {"w", "disable-warnings", Nothing, silence, "give no warnings"},
  {"Werror", "", List, make_errors, "alone or with all-warnings: a kernel that is lost is an error"},
  {"Wreorder", "", Nothing, [](Request& r, Text) { r.cuda_flags.emplace_back("-Wreorder"); }, "warn of initialisers out of order"},
  {"Wno-deprecated-declarations", "", Nothing, [](Request& r, Text) { r.host_flags.emplace_back("-Wno-deprecated-declarations"); }, "do not warn of deprecated names"},
  {"v", "verbose", Nothing, enable<&Request::verbose>, "print each step"},
  {"dryrun", "", Nothing, enable<&Request::dry_run>, "print each step, and run none"},
  {"keep", "save-temps", Nothing, enable<&Request::keep>, "keep each source's translation, as a .cl file"},
  {"keep-dir", "", Value, store<&Request::keep_folder>, "the folder for -keep"},
  {"optf", "options-file", Paths, nullptr, "read more flags from this file; so does @file"},
  {"arch-ls", "list-gpu-arch", Nothing, [](Request& r, Text) { list_architectures(r, "compute_"); }, "print the virtual architectures"},
  {"code-ls", "list-gpu-code", Nothing, [](Request& r, Text) { list_architectures(r, "sm_"); }, "the same, as real ones"},
  {"h", "help", Nothing, aim<Goal::Help>, "print this text"},
  {"V", "version", Nothing, aim<Goal::Version>, "print the version"},

  // cuport's own.
  {"", "cuport-arch", Value, force_architecture, "the capability to translate for, whatever -arch and -gencode say"},
  {"", "cuport-lowering", Value, set_lowering, "lower portable forms at least to: as-written, active-flag or resumable"},
  {"", "cuport-explain", Nothing, enable<&Request::explain>, "say which forms each kernel got, and why"},
  {"", "cuport-reference", Nothing, enable<&Request::reference>, "also compile the kernels for the CPU, for 'cuport verify'"},
  {"", "cuport-library", Value, set_library, "compile only kernels, for this library of the toolkit itself"},
  {"", "cuport-run", Nothing, enable<&Request::run_only>, "build and run, as 'cuport run' does; arguments follow --"},
  {"", "cuport-translate", Nothing, aim<Goal::OpenCl>, "write OpenCL C, as 'cuport translate' does"},
  {"", "cuport-export", Nothing, aim<Goal::Export>, "write a project that needs no cuport, as 'cuport export' does"},
  {"", "cuport-force", Nothing, enable<&Request::overwrite>, "let that go into a folder that is not empty"},
  {"", "cuport-exec-forbids-nvidias-nvcc", Nothing, [](Request&, Text) {}, "no effect; 'cuport exec' sets it to stop NVIDIA's nvcc"},
  {"", "cuport-target", Value, set_target, "the devices for that text: portable, nvidia, amd or sub-groups"},
  {"", "cuport-dump-ir-before", Value, [](Request& r, Text v) { r.translation.dump_ir_before = v; }, "print the translator's IR before this pass"},
  {"", "cuport-dump-ir-after", Value, [](Request& r, Text v) { r.translation.dump_ir_after = v; }, "print the translator's IR after this pass"},

  hint("code", "gpu-code", Value),
  hint("cudadevrt", "", Value),
  hint("m64", ""),
  hint("lineinfo", "generate-line-info"),
  hint("src-in-ptx", "source-in-ptx"),
  hint("Xptxas", "ptxas-options", Value),
  hint("Xnvlink", "nvlink-options", Value),
  hint("Xfatbin", "fatbin-options", Value),
  hint("Xcudafe", "", Value),
  hint("dopt", "", Value),
  hint("dlto", "dlink-time-opt"),
  hint("Ofc", "Ofast-compile", Value),
  hint("restrict", ""),
  hint("extra-device-vectorization", ""),
  hint("res-usage", "resource-usage"),
  hint("no-compress", ""),
  hint("compress-mode", "", Value),
  hint("t", "threads", Value),
  hint("split-compile", "", Value),
  hint("objtemp", "objdir-as-tempdir"),
  hint("allow-unsupported-compiler", ""),
  hint("static-global-template-stub", "", Value),
  hint("ftemplate-backtrace-limit", "", Value),
  hint("diag-suppress", "", Value),
  hint("diag-warn", "", Value),
  hint("err-no", "display-error-number"),
  hint("Wno-deprecated-gpu-targets", ""),
  hint("Wext-lambda-captures-this", ""),
  hint("Wdefault-stream-launch", ""),
  hint("Wmissing-launch-bounds", ""),
  hint("no-err-no", "no-display-error-number"),
  hint("diag-error", "", Value),
  hint("brief-diag", "brief-diagnostics", Value),
  hint("opt-info", "optimization-info", Value),
  hint("lto", ""),
  hint("gen-opt-lto", ""),
  hint("ewp", "extensible-whole-program"),
  hint("e", "entries", Value),
  hint("keep-device-functions", ""),
  hint("jtd", "jump-table-density", Value),
  hint("device-stack-protector", "", Value),
  hint("device-entity-has-hidden-visibility", "", Value),
  hint("split-compile-extended", "", Value),
  hint("jobserver", ""),
  hint("frandom-seed", "", Value),
  hint("nohdinitlist", "no-host-device-initializer-list"),
  hint("nohdmoveforward", "no-host-device-move-forward"),
  hint("no-align-double", ""),
  hint("ldir", "libdevice-directory", Value),
  hint("target-dir", "target-directory", Value),
  hint("noprof", "dont-use-profile"),
  hint("use-local-env", ""),

  refused("ltoir", "", kNoNvidiaCode),
  refused("optix-ir", "", kNoNvidiaCode),
  refused("r", "relocatable-link", "run -dlink, then 'ld -r' on its object and the others"),
  refused("hls", "host-linker-script", "no script is needed; remove the flag", Value),
  refused("arbin", "archiver-binary", "-lib runs 'ar'; compile with -c, and run your archiver", Value),
  refused("Xarchive", "archive-options", "-lib runs 'ar qcs'; compile with -c, and run it yourself", Value),
  refused("sanitize", "", "NVIDIA's tools cannot see OpenCL kernels; remove the flag", Value),
  refused("fdevice-syntax-only", "", "use 'cuport translate' to check device code"),
  refused("clean", "clean-targets", "remove the outputs yourself"),
  refused("time", "", "cuport keeps no table of times; remove the flag", Value),
  refused("m32", "", "device pointers have 64 bits; remove the flag"),
};
// clang-format on

} // namespace

std::span<const Flag> all_flags() { return kFlags; }

const Flag* find_flag(std::string_view name) {
  if (name.empty()) return nullptr;
  const auto* const found = std::ranges::find_if(
      kFlags, [&](const Flag& flag) { return flag.name == name || flag.long_name == name; });
  return found == std::end(kFlags) ? nullptr : found;
}

} // namespace cuport::driver
