#include "translator/pipeline.h"

#include "translator/emit/print.h"
#include "translator/passes/drop_casts.h"
#include "translator/passes/flatten.h"
#include "translator/passes/hand_down.h"
#include "translator/passes/inline_wrappers.h"
#include "translator/passes/memory/describe.h"
#include "translator/passes/merge_functions.h"
#include "translator/passes/numerics/doubles.h"
#include "translator/passes/numerics/flush_floats.h"
#include "translator/passes/numerics/numerics.h"
#include "translator/passes/parameters.h"
#include "translator/passes/spaces/tagged.h"
#include "translator/passes/split_expressions.h"
#include "translator/passes/unset_values.h"
#include "translator/passes/vector_components.h"
#include "translator/passes/waits/failed_waits.h"
#include "translator/passes/waits/stall_notes.h"
#include "translator/passes/waits/waits.h"

#include <algorithm>
#include <array>
#include <iostream>

namespace cuport {
namespace {

constexpr std::array kPasses = {"flatten", "spaces",    "tagged",    "numerics",
                                "sync",    "hand-down", "parameters"};

} // namespace

Pipeline::Pipeline(ir::Program& program, std::vector<module::Variable>& variables,
                   const TranslateOptions& options, const emit::Support& support)
    : program_(program), options_(options), support_(support), publisher_(program, variables) {
  if (options.dump_ir_after.empty() || std::ranges::count(kPasses, options.dump_ir_after) != 0)
    return;
  std::string names;
  for (const char* name : kPasses) names += std::string(names.empty() ? "" : ", ") + name;
  throw std::invalid_argument("there is no pass '" + options.dump_ir_after + "'; the passes are " +
                              names);
}

std::vector<passes::LoweredForm> Pipeline::run(ir::Kernel& kernel) {
  // Every later pass reads statements, and none looks inside a Sequence.
  simplify(kernel.function);
  done("flatten", kernel.function);
  kernel.description.needs_doubles = passes::needs_doubles(kernel.function);
  kernel.description.memory = passes::describe_memory(kernel.function);

  // From here on the kernel has its own copy of each function, whose types suit it alone.
  const auto [function, loads_pointers] =
      passes::infer_spaces(program_, *kernel.function, records_, publisher_);
  function->name = kernel.description.entry;
  passes::merge_functions({function});
  done("spaces", function);

  for (ir::Function* each : ir::call_tree(function)) passes::lower_tagged_pointers(program_, *each);
  passes::merge_functions({function});
  done("tagged", function);

  // Needs to know which variables pointers change, and still sees threadIdx with its bounds.
  for (ir::Function* each : ir::call_tree(function))
    passes::keep_numerics(program_, *each, options_.contract);
  const bool flushes_floats =
      passes::flush_floats(program_, function, options_.settings.flush_denormals);
  done("numerics", function);

  // These describe the CUDA kernel, so they come before any form adds to it.
  const std::vector<module::Parameter> parameters =
      passes::describe_parameters(function, loads_pointers);
  kernel.description.loads_pointers = loads_pointers;
  kernel.description.wait_line = passes::find_global_wait(function);
  kernel.description.static_shared_bytes = passes::static_shared_bytes(function);

  // While loops are still as they were written.
  kernel.description.notes_waits = passes::add_stall_notes(program_, function);

  passes::leave_waits_on_failure(program_, function);
  std::vector<passes::LoweredForm> forms =
      passes::lower_to_forms(program_, function, options_.least_lowering);
  for (passes::LoweredForm& lowered : forms) {
    lowered.form.flushes_floats = flushes_floats;
    finish(lowered, parameters);
  }
  return forms;
}

void Pipeline::simplify(ir::Function* kernel) {
  for (ir::Function* function : ir::call_tree(kernel)) {
    // Kernels share these functions, and a pass that fails leaves one half done.
    const auto [outcome, is_new] = simplified_.try_emplace(function);
    if (outcome->second) std::rethrow_exception(outcome->second);
    if (!is_new) continue;
    try {
      passes::split_deep_expressions(program_, *function);
      passes::flatten(program_, *function);
      passes::inline_wrappers(program_, *function);
    } catch (const std::exception&) {
      outcome->second = std::current_exception();
      throw;
    }
  }
}

void Pipeline::finish(passes::LoweredForm& lowered, std::vector<module::Parameter> parameters) {
  ir::Function* kernel = lowered.function;
  done("sync", kernel);

  // The forms bring shared variables of their own.
  const std::vector<module::Parameter> trailing = passes::hand_down_variables(program_, kernel);
  parameters.insert(parameters.end(), trailing.begin(), trailing.end());
  lowered.form.parameters = std::move(parameters);
  done("hand-down", kernel);

  passes::legalize_parameters(program_, *kernel);
  done("parameters", kernel);

  // Any pass may declare a variable.
  passes::settle_unset_values(program_, kernel);

  // Any pass may take the address of a component, and every pass relies on the casts.
  for (ir::Function* function : ir::call_tree(kernel)) {
    passes::address_vector_components(*function);
    passes::drop_implied_casts(*function);
  }
}

void Pipeline::done(const std::string& pass, ir::Function* kernel) const {
  if (pass == options_.dump_ir_after)
    std::cerr << "// After '" << pass << "':\n"
              << emit::print_file({kernel}, {support_, options_.contract});
}

} // namespace cuport
