// Runs the passes in order, from the frontend's IR to functions that are ready to print.
#pragma once

#include "translator/inspect/pass_runner.h"
#include "translator/ir/unit.h"
#include "translator/options.h"
#include "translator/passes/drop_casts.h"
#include "translator/passes/pieces/recursion.h"
#include "translator/passes/spaces/infer.h"
#include "translator/passes/sync/forms.h"

#include <exception>

namespace cuport {

class Pipeline {
public:
  // Throws std::invalid_argument if the options name a pass that does not exist.
  // It may add to the module's `variables`.
  Pipeline(ir::Program& program, std::vector<module::Variable>& variables,
           const TranslateOptions& options);

  // Fills in the kernel's description, but for its forms, which lack their source.
  std::vector<passes::LoweredForm> run(ir::Kernel& kernel, ir::Function* stack_overflow);

  // Makes one file's worth of these finished kernels, and adds those that give variables their
  // initial values. `elements` is as make_initializers takes it.
  std::vector<ir::Function*> join(std::vector<ir::Function*> kernels,
                                  const std::map<std::uint32_t, const ir::Type*>& elements);

  // What the built-ins of the kernels so far have brought with them.
  const std::set<std::string>& support_code() const { return support_code_; }

private:
  void take_support_code(ir::Function* kernel);
  void simplify(ir::Function* kernel);
  void finish(passes::LoweredForm& lowered, bool talks);

  ir::Program& program_;
  const TranslateOptions& options_;
  const std::vector<module::Variable>& variables_;
  inspect::PassRunner runner_;
  std::map<const ir::Function*, std::exception_ptr> simplified_; // With what that threw.
  passes::RecordVersions records_;
  passes::ConstantPublisher publisher_;
  passes::CastDropper drop_casts_;
  passes::RecursionRemover recursion_;
  std::set<std::string> support_code_;
};

} // namespace cuport
