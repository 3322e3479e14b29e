// Runs the passes in order, from the frontend's IR to functions that are ready to print.
#pragma once

#include "translator/emit/support.h"
#include "translator/ir/unit.h"
#include "translator/passes/spaces/infer.h"
#include "translator/passes/sync/forms.h"
#include "translator/translate.h"

#include <exception>

namespace cuport {

class Pipeline {
public:
  // Throws std::invalid_argument if the options name a pass that does not exist.
  // It may add to the module's `variables`.
  Pipeline(ir::Program& program, std::vector<module::Variable>& variables,
           const TranslateOptions& options, const emit::Support& support);

  // Fills in the kernel's description, but for its forms, which lack their source.
  std::vector<passes::LoweredForm> run(ir::Kernel& kernel);

private:
  void simplify(ir::Function* kernel);
  void finish(passes::LoweredForm& lowered, std::vector<module::Parameter> parameters);
  void done(const std::string& pass, ir::Function* kernel) const;

  ir::Program& program_;
  const TranslateOptions& options_;
  const emit::Support& support_;
  std::map<const ir::Function*, std::exception_ptr> simplified_; // With what that threw.
  passes::RecordVersions records_;
  passes::ConstantPublisher publisher_;
};

} // namespace cuport
