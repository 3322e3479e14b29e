#include "translator/translate.h"

#include "translator/emit/namer.h"
#include "translator/emit/print.h"
#include "translator/frontend/lower/lower.h"
#include "translator/link/object.h"
#include "translator/pipeline.h"
#include "translator/ptx/as_written.h"

#include <algorithm>
#include <map>

namespace cuport {
namespace {

// Kernels that meet the same problem share one report.
class Reports {
public:
  explicit Reports(std::vector<Problem>& problems) : problems_(problems) {}

  static void explain(const Problem& problem, module::Kernel& kernel) {
    kernel.error = problem.place + ": " + problem.message + " [" + problem.name + "]";
  }

  void add(const Problem& problem, module::Kernel& kernel) {
    explain(problem, kernel);
    const auto [known, is_new] = positions_.try_emplace(kernel.error, problems_.size());
    Problem& shown = is_new ? problems_.emplace_back(problem) : problems_[known->second];
    ++shown.lost_kernels;
    shown.notes.push_back(kernel.file + ":" + std::to_string(kernel.line) + ": note: kernel '" +
                          kernel.source_name + "' is left out" +
                          (kernel.forms.empty() ? "" : ", except on NVIDIA's devices"));
  }

private:
  std::vector<Problem>& problems_;
  std::map<std::string, std::size_t> positions_;
};

Problem internal_problem(const module::Kernel& kernel, const std::exception& error) {
  return {.place = kernel.file + ":" + std::to_string(kernel.line) + ":1",
          .name = "cuport-internal",
          .message = internal_failure(error)};
}

// What goes into the readable file.
class Listing {
public:
  void add(ir::Function* kernel, const std::vector<module::Parameter>& parameters) {
    kernels_.push_back(kernel);
    for (std::size_t i = 0; i < parameters.size(); ++i)
      if (parameters[i].kind == module::ParameterKind::Variable ||
          parameters[i].kind == module::ParameterKind::ConstantVariable)
        variables_.emplace(parameters[i].index, kernel->parameters[i]->type->element);
  }

  std::string print(Pipeline& pipeline, const emit::PrintOptions& options) const {
    return emit::print_file(pipeline.join(kernels_, variables_), options);
  }

private:
  std::vector<ir::Function*> kernels_;
  std::map<std::uint32_t, const ir::Type*> variables_;
};

// Completes the kernel's description, and lists its form for `target`.
void translate_kernel(Pipeline& pipeline, const ir::Unit& unit, ir::Kernel& kernel,
                      module::Target target, emit::Support& support, emit::PrintOptions print,
                      Listing& listing) {
  std::vector<passes::LoweredForm> forms = pipeline.run(kernel, unit.stack_overflow);
  for (const std::string& code : pipeline.support_code()) support.learn(code);
  print.spares_doubles = !kernel.description.needs_doubles;
  for (passes::LoweredForm& each : forms) emit::print_form(each.function, print, each.form);
  const auto shown = std::ranges::find_if(forms, [&](const passes::LoweredForm& each) {
    return (each.form.target == target || each.form.target == module::Target::Portable) &&
           each.form.warp_need == module::WarpNeed::None &&
           std::ranges::count(each.form.parameters, module::ParameterKind::Image,
                              &module::Parameter::kind) == 0;
  });
  const std::optional<Problem> limit = ptx::find_nvidia_only(kernel.function);
  if (limit) Reports::explain(*limit, kernel.description);
  if (shown == forms.end())
    kernel.problem = limit;
  else
    listing.add(shown->function, shown->form.parameters);
  for (passes::LoweredForm& each : forms) kernel.description.forms.push_back(std::move(each.form));
}

Translation describe_kernels(ir::Unit& unit, module::Module module) {
  Translation result{.module = std::move(module), .waits = true};
  Reports reports(result.problems);
  for (ir::Kernel& kernel : unit.kernels) {
    if (kernel.problem) reports.add(*kernel.problem, kernel.description);
    result.module.kernels.push_back(std::move(kernel.description));
  }
  return result;
}

} // namespace

std::optional<Translation> translate(const frontend::SourceOptions& source,
                                     const TranslateOptions& options,
                                     const frontend::DeviceObserver& observer) {
  link::Object object{.module = {.source_file = source.path,
                                 .architecture = source.architecture,
                                 .settings = options.settings},
                      .contract = options.contract,
                      .least_lowering = options.least_lowering,
                      .attachment = options.attachment};
  ir::Unit& unit = object.unit;
  if (!frontend::lower(source, unit, observer)) return std::nullopt;
  object.waits = link::needs_link(unit);
  std::string stored = source.relocatable ? link::store(object) : "";

  object.module.variables = std::move(unit.variables);
  Translation result = object.waits ? describe_kernels(unit, std::move(object.module))
                                    : translate_kernels(unit, std::move(object.module), options);
  result.stored = std::move(stored);
  return result;
}

Translation translate_kernels(ir::Unit& unit, module::Module module,
                              const TranslateOptions& options) {
  emit::Support support(options.builtins_folder);
  const emit::PrintOptions print{support, options.contract};
  Translation result{.module = std::move(module)};
  Pipeline pipeline(unit.program, result.module.variables, options);
  emit::Namer entries(support);
  Listing listing;
  Reports reports(result.problems);
  for (ir::Kernel& kernel : unit.kernels) {
    kernel.description.entry = entries.function(kernel.description.entry);
    try {
      if (!kernel.problem)
        translate_kernel(pipeline, unit, kernel, options.target, support, print, listing);
    } catch (const std::exception& error) {
      kernel.problem = internal_problem(kernel.description, error);
    }
    if (kernel.problem) reports.add(*kernel.problem, kernel.description);
    result.module.kernels.push_back(std::move(kernel.description));
  }
  result.opencl = listing.print(pipeline, print);
  return result;
}

} // namespace cuport
