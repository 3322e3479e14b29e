#include "translator/pipeline.h"

#include "translator/passes/flatten.h"
#include "translator/passes/hand_down.h"
#include "translator/passes/images.h"
#include "translator/passes/initial_values.h"
#include "translator/passes/inline_wrappers.h"
#include "translator/passes/library/constants.h"
#include "translator/passes/memory/constant_reads.h"
#include "translator/passes/memory/describe.h"
#include "translator/passes/memory/restrict.h"
#include "translator/passes/merge_functions.h"
#include "translator/passes/numerics/doubles.h"
#include "translator/passes/numerics/flush_floats.h"
#include "translator/passes/numerics/numerics.h"
#include "translator/passes/parameters.h"
#include "translator/passes/results.h"
#include "translator/passes/spaces/tagged.h"
#include "translator/passes/split_expressions.h"
#include "translator/passes/sync/cpu_drivers.h"
#include "translator/passes/unset_values.h"
#include "translator/passes/vector_components.h"
#include "translator/passes/waits/failed_waits.h"
#include "translator/passes/waits/stall_notes.h"
#include "translator/passes/waits/waits.h"

namespace cuport {

using ir::call_tree;
using ir::Function;

Pipeline::Pipeline(ir::Program& program, std::vector<module::Variable>& variables,
                   const TranslateOptions& options)
    : program_(program), options_(options), variables_(variables),
      runner_(options.dump_ir_before, options.dump_ir_after), publisher_(program, variables),
      drop_casts_(program), recursion_(program) {}

std::vector<passes::LoweredForm> Pipeline::run(ir::Kernel& kernel, Function* stack_overflow) {
  module::Kernel& facts = kernel.description;
  runner_.begin(facts.entry);
  // Every later pass takes each function after those that it calls.
  facts.recurses = recursion_.run(kernel.function, stack_overflow);
  // Every later pass reads statements, and none looks inside a Sequence.
  simplify(kernel.function);
  facts.needs_doubles = passes::needs_doubles(kernel.function);
  facts.memory = passes::describe_memory(kernel.function);

  bool stores_beyond_parameters = true;
  // From here on the kernel has its own copy of each function, whose types suit it alone.
  Function* function = runner_.copy("spaces", kernel.function, [&] {
    const auto inferred = passes::infer_spaces(program_, *kernel.function, records_, publisher_);
    facts.loads_pointers = inferred.loads_pointers;
    stores_beyond_parameters = inferred.stores_beyond_parameters;
    return inferred.function;
  });
  function->name = facts.entry;
  take_support_code(function);
  runner_.run("merge", function, [&] { passes::merge_functions({function}); });

  runner_.run_on_each("tagged", function,
                      [&](Function& each) { passes::lower_tagged_pointers(program_, each); });
  runner_.run("merge", function, [&] { passes::merge_functions({function}); });

  // Needs to know which variables pointers change, and still sees threadIdx with its bounds.
  runner_.run_on_each("numerics", function, [&](Function& each) {
    passes::keep_numerics(program_, each, options_.contract);
  });
  bool flushes_floats = false;
  runner_.run("flush-floats", function, [&] {
    flushes_floats = passes::flush_floats(program_, function, options_.settings.flush_denormals);
  });

  // These describe the CUDA kernel, so they come before any form adds to it.
  const bool talks = passes::talks_to_other_threads(function);
  const bool knows_writers = !facts.loads_pointers && !passes::may_wait_without_barrier(function);
  runner_.run("restrict", function,
              [&] { passes::settle_restrict(function, facts.loads_pointers); });
  facts.wait_line = passes::find_global_wait(function);
  facts.static_shared_bytes = passes::static_shared_bytes(function);
  facts.broadcasts_constants = passes::broadcasts_constants(function);

  // While loops are still as they were written.
  runner_.run("stall-notes", function,
              [&] { facts.notes_waits = passes::add_stall_notes(program_, function); });
  runner_.run("failed-waits", function,
              [&] { passes::leave_waits_on_failure(program_, function); });

  std::vector<passes::LoweredForm> forms;
  for (passes::LoweredForm& lowered : passes::lower_to_forms(
           program_, function, options_.least_lowering, options_.lanes_run_in_step, runner_)) {
    lowered.form.flushes_floats = flushes_floats;
    const bool form_talks = talks || lowered.synchronizes;
    lowered.form.parameters = passes::describe_parameters(*function, knows_writers, form_talks);
    finish(lowered, form_talks);
    // The runtime prefers the form that reads images.
    passes::LoweredForm imaged = lowered;
    imaged.function = runner_.copy("images", lowered.function, [&] {
      return passes::with_images(program_, lowered.function, stores_beyond_parameters,
                                 imaged.form.parameters);
    });
    if (imaged.function != nullptr) forms.push_back(std::move(imaged));
    forms.push_back(std::move(lowered));
  }
  return forms;
}

void Pipeline::take_support_code(Function* kernel) {
  for (Function* function : call_tree(kernel))
    ir::rewrite(function->body, [&](ir::Expr& expr) {
      if (!expr.is(ir::ExprKind::Builtin)) return;
      std::string& spelling = expr.as<ir::Builtin>().spelling;
      const std::size_t start = spelling.find("\n//@ ");
      if (start == std::string::npos) return;
      support_code_.insert(spelling.substr(start));
      spelling.resize(start);
    });
}

void Pipeline::simplify(Function* kernel) {
  for (Function* function : call_tree(kernel)) {
    // Kernels share these functions, and a pass that fails leaves one half done.
    const auto [outcome, is_new] = simplified_.try_emplace(function);
    if (outcome->second) std::rethrow_exception(outcome->second);
    if (!is_new) continue;
    const auto alone = [&] { return std::vector{function}; };
    try {
      runner_.watch("split", alone, [&] { passes::split_deep_expressions(program_, *function); });
      runner_.watch("flatten", alone, [&] { passes::flatten(program_, *function); });
      runner_.watch("inline-wrappers", alone,
                    [&] { passes::inline_wrappers(program_, *function); });
      // A wrapper may have stood for a constant.
      std::vector with_copies{function};
      runner_.watch(
          "library-constants", [&] { return with_copies; },
          [&] { passes::use_library_constants(program_, *function, with_copies); });
    } catch (const std::exception&) {
      outcome->second = std::current_exception();
      throw;
    }
  }
}

void Pipeline::finish(passes::LoweredForm& lowered, bool talks) {
  Function* kernel = lowered.function;
  // The forms bring shared variables of their own.
  runner_.run("hand-down", kernel, [&] {
    for (const module::Parameter& trailing : passes::hand_down_variables(program_, kernel))
      lowered.form.parameters.push_back(trailing);
    if (lowered.form.lowering == module::Lowering::Resumable)
      passes::separate_repeated_addresses(*kernel);
  });
  runner_.run("parameters", kernel, [&] {
    if (talks) passes::let_restricted_pointers_escape(*kernel);
    passes::legalize_parameters(program_, *kernel);
  });

  // Late, since it takes addresses, which would blind the analyses.
  runner_.run_on_each("results", kernel,
                      [&](Function& each) { passes::lower_results(program_, each); });

  // Any pass may declare a variable.
  runner_.run("unset-values", kernel, [&] { passes::settle_unset_values(program_, kernel); });

  // Any pass may take the address of a component, and every pass relies on the casts.
  runner_.run_on_each("vector-components", kernel, passes::address_vector_components);
  runner_.run_on_each("drop-casts", kernel, std::ref(drop_casts_));
}

std::vector<Function*> Pipeline::join(std::vector<Function*> kernels,
                                      const std::map<std::uint32_t, const ir::Type*>& elements) {
  runner_.begin("the whole file");
  runner_.watch(
      "merge", [&] { return call_tree(kernels); }, [&] { passes::merge_functions(kernels); });
  std::vector<Function*> initializers;
  runner_.watch(
      "initial-values", [&] { return initializers; },
      [&] { initializers = passes::make_initializers(program_, variables_, elements); });
  for (Function* each : initializers)
    runner_.run_on_each("drop-casts", each, std::ref(drop_casts_));
  kernels.insert(kernels.end(), initializers.begin(), initializers.end());
  return kernels;
}

} // namespace cuport
