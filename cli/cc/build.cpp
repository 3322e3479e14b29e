#include "cli/cc/build.h"

#include "cli/cc/architecture.h"
#include "cli/cc/crash_handler.h"
#include "cli/cc/device_link.h"
#include "cli/cc/explain.h"
#include "cli/cc/host/host_source.h"
#include "cli/cc/host_tools.h"
#include "cli/cc/inputs.h"
#include "cli/cc/library_kernels.h"
#include "cli/cc/reference.h"
#include "cli/cc/system.h"
#include "module/module_file.h"
#include "module/serialize.h"
#include "translator/frontend/preprocess.h"
#include "translator/host/writer.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

std::string renamed(const std::string& source, const char* extension, const std::string& folder) {
  return as_operand(fs::path(folder) / fs::path(source).filename().replace_extension(extension));
}

class Build {
public:
  Build(const Request& request, const Toolkit& toolkit)
      : request_(request), toolkit_(toolkit), inputs_(checked_inputs(request)) {
    for (const Input& input : inputs_)
      if (input.language == Language::Cuda) raise_standard_for_cccl(request_, toolkit, input.path);
  }

  int run() {
    switch (request_.goal) {
    case Goal::OpenCl: return status(write_opencl());
    case Goal::Preprocessed:
    case Goal::Dependencies: return status(for_each_source(&Build::preprocess));
    case Goal::Objects: return status(for_each_source(&Build::compile_to_output));
    case Goal::HostSource: return status(for_each_source(&Build::write_host_source));
    case Goal::ModuleFile:
      return status(has_sources() ? for_each_source(&Build::write_module_file)
                                  : link_module_file());
    case Goal::DeviceLink: return status(device_link());
    case Goal::Archive: return status(archive());
    default: return link_and_run();
    }
  }

private:
  static int status(bool succeeded) { return succeeded ? kSuccess : kRefused; }

  std::string output_or(const std::string& fallback) const {
    return request_.output.empty() ? fallback : as_operand(request_.output);
  }

  // Says what comes next, if asked to, and whether to do it.
  bool announce(const Words& step) const {
    if (request_.verbose || request_.dry_run) std::cerr << "#$ " << display(step) << '\n';
    return !request_.dry_run;
  }

  bool run_tool(const Words& command) const {
    return !announce(command) || run_program(command) == 0;
  }

  // Linkers remove their output when they fail. This keeps the old one.
  bool make(const std::string& output,
            const std::function<Words(const std::string&)>& command_for) const {
    if (!announce(command_for(output))) return true;
    const BuildProduct draft(output);
    if (run_program(command_for(draft.path())) != 0) return false;
    draft.keep();
    return true;
  }

  bool has_sources() const {
    return std::ranges::any_of(
        inputs_, [](const Input& input) { return input.language != Language::Binary; });
  }

  bool for_each_source(bool (Build::*step)(const Input&)) {
    for (const Input& input : inputs_)
      if (input.language != Language::Binary && !(this->*step)(input)) return false;
    return true;
  }

  TranslateOptions translate_options() const {
    return driver::translate_options(request_, toolkit_);
  }

  // Whether the build may go on.
  bool report(const std::vector<Problem>& problems) const {
    const bool strict = request_.problems_are_errors || request_.goal == Goal::OpenCl;
    bool is_fine = true;
    for (const Problem& problem : problems) {
      const bool is_error = strict || link::fails_link(problem);
      if (is_error || !request_.quiet)
        std::cerr << format_problem(problem, is_error ? "error" : "warning");
      is_fine = is_fine && !is_error;
    }
    return is_fine;
  }

  bool report(const Translation& translation) const {
    const bool is_fine = report(translation.problems);
    if (translation.waits) return is_fine;
    if (request_.explain) std::cerr << explain_forms(translation.module);
    if (request_.keep && is_fine)
      write_file(renamed(translation.module.source_file, ".cl", request_.keep_folder),
                 translation.opencl);
    return is_fine;
  }

  // For device code that waits for a link which no other file will join.
  bool link_alone(Translation& translation) const {
    if (!translation.waits) return true;
    link::Linker linker;
    linker.add(translation.stored);
    translation = linker.link(translate_options()).units.at(0).translation;
    return report(translation);
  }

  bool write_opencl() const {
    if (!announce({"translate", inputs_[0].path})) return true;
    set_current_source(inputs_[0].path);
    std::optional<Translation> result =
        translate(cuda_source(request_, toolkit_, inputs_[0].path), translate_options());
    if (!result) return false;
    bool is_fine = report(*result);
    is_fine = link_alone(*result) && is_fine;
    write_file(output_or("-"), result->opencl);
    return is_fine;
  }

  // `action` says what the host compiler is to make: -c or -E.
  bool compile_cuda(const std::string& path, const char* action, const std::string& output) {
    // CMake reads its default architecture from these words.
    const std::string architecture =
        "compute_" + std::to_string(chosen_architecture(request_) / 10);
    if (!announce({"translate and compile", path, "-arch", architecture, "-o", output}))
      return true;
    const frontend::SourceOptions source = cuda_source(request_, toolkit_, path);
    TranslateOptions options = translate_options();
    if (request_.reference) options.attachment = reference_code(request_, toolkit_, source);
    host::Writer writer(source);
    std::optional<Translation> result = translate(source, options, writer.observer());
    if (!result || !report(*result)) return false;
    if (!result->waits) add_reference(request_, {options.attachment}, scratch_, result->module);
    if (!request_.library.empty()) {
      const std::string file = request_.keep ? renamed(path, ".module", request_.keep_folder)
                                             : scratch_.new_file("module");
      return assemble(library_as_assembly(request_.library, result->module, file), output);
    }

    const std::optional<host::HostSide> side = writer.finish();
    if (!side) return false;

    host::DeviceCode code{.section = link::kSection, .stored = result->stored};
    if (result->waits)
      code.module_symbol = link::module_symbol(result->stored);
    else
      code.module = host::bytes_literal(module::serialize(result->module));
    const HostSource files(*side, code);
    const BuildProduct draft(output);
    Words command = host_side_command(request_, source, files.path());
    append(command, {action, "-o", draft.path()});
    if (run_program(command) != 0) return false;
    draft.keep();
    return true;
  }

  // The host compiler would name its copies of the files, and miss those of the device side.
  bool write_rules(const std::string& path, const Words& flags) const {
    Words action = flags;
    action.emplace_back("-fsyntax-only");
    return flags.empty() || request_.dry_run ||
           frontend::preprocess_host(cuda_source(request_, toolkit_, path), action);
  }

  // `rule_target` is what the Make rules name, where `object` is only a step on the way.
  bool compile(const Input& input, const std::string& object, const std::string& rule_target) {
    set_current_source(input.path);
    const Words flags = dependency_flags(request_, rule_target);
    if (input.language == Language::Cuda)
      return compile_cuda(input.path, "-c", object) && write_rules(input.path, flags);
    Words command = host_compile_command(request_, toolkit_, input.language, input.path);
    append(command, flags);
    append(command, {"-c", "-o", object});
    return run_tool(command);
  }

  bool compile_to_output(const Input& input) {
    const std::string object = output_or(renamed(input.path, ".o", request_.output_folder));
    return compile(input, object, object);
  }

  bool write_host_source(const Input& input) {
    if (input.language != Language::Cuda) throw UsageError("-cuda takes only CUDA sources");
    set_current_source(input.path);
    return compile_cuda(input.path, "-E",
                        output_or(renamed(input.path, ".cu.cpp.ii", request_.output_folder)));
  }

  bool write_module_file(const Input& input) {
    if (input.language != Language::Cuda)
      throw UsageError("-ptx, -cubin and -fatbin take only CUDA sources");
    const std::string output =
        output_or(renamed(input.path, request_.module_extension.c_str(), request_.output_folder));
    if (!announce({"translate", input.path, "-o", output})) return true;
    set_current_source(input.path);
    const frontend::SourceOptions source = cuda_source(request_, toolkit_, input.path);
    TranslateOptions options = translate_options();
    if (request_.reference) options.attachment = reference_code(request_, toolkit_, source);
    std::optional<Translation> result = translate(source, options);
    if (!result || !report(*result) || !link_alone(*result)) return false;
    add_reference(request_, {options.attachment}, scratch_, result->module);
    write_file(output, module::to_module_file(result->module));
    return write_rules(input.path, dependency_flags(request_, output));
  }

  bool preprocess(const Input& input) {
    set_current_source(input.path);
    Words flags = dependency_flags(request_, renamed(input.path, ".o", request_.output_folder));
    if (request_.goal == Goal::Preprocessed) append(flags, {"-E", "-o", output_or("-")});
    if (input.language == Language::Cuda)
      return !announce({"preprocess", input.path}) ||
             frontend::preprocess_host(cuda_source(request_, toolkit_, input.path), flags);
    Words command = host_compile_command(request_, toolkit_, input.language, input.path);
    append(command, flags);
    return run_tool(command);
  }

  std::optional<Words> compile_all(const std::string& product) {
    Words objects;
    for (const Input& input : inputs_) {
      const bool is_source = input.language != Language::Binary;
      objects.push_back(is_source ? scratch_.new_file(fs::path(input.path).stem().string() + ".o")
                                  : input.path);
      if (is_source && !compile(input, objects.back(), product)) return std::nullopt;
    }
    return objects;
  }

  // The modules of the objects that have waited for this. Empty after an error.
  std::optional<std::vector<link::LinkedUnit>> link_device_code(const Words& objects) {
    set_current_source("cuport-cc");
    link::Linker linker;
    if (!request_.dry_run) add_device_code(request_, objects, linker);
    if (request_.goal == Goal::ModuleFile) linker.finish_all();
    link::Result result = linker.link(translate_options());
    bool is_fine = report(result.duplicates);
    for (const link::LinkedUnit& unit : result.units) is_fine = report(unit.translation) && is_fine;
    if (!is_fine) return std::nullopt;
    for (link::LinkedUnit& unit : result.units)
      add_reference(request_, unit.attachments, scratch_, unit.translation.module);
    return std::move(result.units);
  }

  bool assemble(const std::string& assembly, const std::string& object) {
    const std::string text = scratch_.new_file("modules.s");
    write_file(text, assembly);
    return run_tool(assemble_command(request_, text, object));
  }

  bool device_link() {
    const std::string output = output_or("a_dlink.o");
    const std::optional<Words> objects = compile_all(output);
    const auto units = objects ? link_device_code(*objects) : std::nullopt;
    return units && assemble(modules_as_assembly(*units), output);
  }

  bool link_module_file() {
    const std::string output = output_or("a_dlink" + request_.module_extension);
    if (!announce({"link", "-o", output})) return true;
    auto units = link_device_code(request_.inputs);
    if (!units) return false;
    std::erase_if(*units, [](const auto& unit) { return unit.translation.module.kernels.empty(); });
    if (units->size() != 1)
      throw UsageError(
          "a module takes its kernels from one object that was compiled with -dc, but " +
          std::to_string(units->size()) + " of these have kernels");
    write_file(output, module::to_module_file(units->front().translation.module));
    return true;
  }

  // Most programs need no object for this.
  bool add_device_link(Words& objects) {
    if (!request_.links_device_code) return true;
    const auto units = link_device_code(objects);
    if (!units || units->empty()) return units.has_value();
    return assemble(modules_as_assembly(*units),
                    objects.emplace_back(scratch_.new_file("dlink.o")));
  }

  bool archive() {
    const std::string library = output_or("a.a");
    const std::optional<Words> objects = compile_all(library);
    if (!objects) return false;
    // Through a link, ar would add to the old members.
    if (!request_.dry_run && fs::is_symlink(library)) fs::remove(library);
    return make(library, [&](const std::string& file) {
      Words command = {"ar", "qcs", file};
      append(command, *objects);
      return command;
    });
  }

  int link_and_run() {
    const bool temporary = request_.run_only && request_.output.empty();
    const std::string program = temporary ? scratch_.new_file("program") : output_or("a.out");
    std::optional<Words> objects = compile_all(program);
    if (!objects || !add_device_link(*objects)) return kRefused;
    for (const std::string& flag : request_.libraries)
      if (!request_.quiet && is_missing_cuda_library(toolkit_, flag))
        std::cerr << "cuport-cc: warning: cuport has no library for '" << flag
                  << "'; linking without it, which fails if the program calls it\n";
    const auto link = [&](const std::string& file) {
      return link_command(request_, toolkit_, *objects, file);
    };
    if (!make(program, link)) return kRefused;
    if (!request_.run) return kSuccess;

    // Programs look for their data beside argv[0], so it names a place beside the source.
    Words command = {temporary ? fs::path(inputs_[0].path).replace_extension().string() : program};
    append(command, request_.run_arguments);
    if (announce(command)) become_program(program, command, scratch_);
    return kSuccess;
  }

  Request request_;
  const Toolkit& toolkit_;
  std::vector<Input> inputs_;
  ScratchFiles scratch_;
};

} // namespace

int build(const Request& request, const Toolkit& toolkit) {
  if (request.verbose || request.dry_run) std::cerr << describe(toolkit);
  return Build(request, toolkit).run();
}

} // namespace cuport::driver
