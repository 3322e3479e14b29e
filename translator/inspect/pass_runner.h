// Every pass is run through this, under its name, so that its work can be dumped and validated.
//
// The validator runs if CUPORT_VALIDATE_IR is set, as it is in the tests.
#pragma once

#include "translator/ir/program.h"

#include <functional>

namespace cuport::inspect {

class PassRunner {
public:
  using Functions = std::vector<ir::Function*>;

  // Each is a pass's name, "all" or empty. Throws std::invalid_argument for anything else.
  PassRunner(std::string dump_before, std::string dump_after);

  // For the headings of dumps.
  void begin(std::string kernel) { kernel_ = std::move(kernel); }

  // `pass` changes the kernel and what it calls.
  void run(std::string_view name, ir::Function* kernel, const std::function<void()>& pass) const;
  // `pass` changes one function, and is given each of those, callees first.
  void run_on_each(std::string_view name, ir::Function* kernel,
                   const std::function<void(ir::Function&)>& pass) const;
  // `pass` returns a changed copy of the kernel, or null.
  ir::Function* copy(std::string_view name, ir::Function* kernel,
                     const std::function<ir::Function*()>& pass) const;
  // For what fits none of those. `functions` is asked before and after.
  void watch(std::string_view name, const std::function<Functions()>& functions,
             const std::function<void()>& pass) const;

private:
  std::string dump_before_, dump_after_, kernel_;
  bool validates_;
};

} // namespace cuport::inspect
