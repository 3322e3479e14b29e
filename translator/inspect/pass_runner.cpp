#include "translator/inspect/pass_runner.h"

#include "support/environment.h"
#include "translator/inspect/dump.h"
#include "translator/inspect/validate.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <iostream>

namespace cuport::inspect {
namespace {

struct Pass {
  std::string_view name;
  unsigned rules; // Those that hold after it.
};

constexpr unsigned kSimple = kExactTypes | kFlat, kInferred = kSimple | kSpaces;
constexpr unsigned kOpenCl = kInferred | kNoIntrinsics | kDeclared;
constexpr unsigned kPrintable = (kOpenCl | kOneResult) & ~kExactTypes;

// pipeline.cpp and passes/sync/forms.cpp run them, in about this order.
constexpr Pass kPasses[] = {
    {"split", kExactTypes},
    {"flatten", kSimple},
    {"inline-wrappers", kSimple},
    {"library-constants", kSimple},
    {"spaces", kExactTypes | kSpaces},
    {"merge", kSpaces},
    {"tagged", kInferred},
    {"numerics", kInferred},
    {"flush-floats", kInferred},
    {"restrict", kInferred},
    {"stall-notes", kInferred},
    {"failed-waits", kInferred},
    {"native-ptx", kInferred},
    {"products", kInferred},
    {"yields", kInferred},
    {"volatile-lockstep", kInferred},
    {"hazard-lockstep", kInferred},
    {"inline-syncs", kInferred},
    {"exits", kInferred},
    {"wave-branches", kInferred},
    {"active-flag", kInferred},
    {"resumable", kInferred},
    {"matrix-units", kInferred},
    {"cpu-drivers", kInferred},
    {"guards", kInferred},
    {"divisions", kInferred},
    {"sync", kInferred | kNoIntrinsics},
    {"hand-down", kOpenCl},
    {"parameters", kOpenCl},
    {"results", kOpenCl | kOneResult},
    {"unset-values", kOpenCl | kOneResult},
    {"vector-components", kOpenCl | kOneResult},
    {"drop-casts", kPrintable},
    {"images", kPrintable},
    {"initial-values", kOpenCl},
};

const Pass& pass_named(std::string_view name) {
  std::string names;
  for (const Pass& pass : kPasses) {
    if (pass.name == name) return pass;
    names.append(names.empty() ? "" : ", ").append(pass.name);
  }
  throw std::invalid_argument("there is no pass '" + std::string(name) + "'; the passes are " +
                              names);
}

} // namespace

PassRunner::PassRunner(std::string dump_before, std::string dump_after)
    : dump_before_(std::move(dump_before)), dump_after_(std::move(dump_after)),
      validates_(!support::variable("CUPORT_VALIDATE_IR").empty()) {
  for (const std::string& name : {dump_before_, dump_after_})
    if (!name.empty() && name != "all") pass_named(name);
}

void PassRunner::run(std::string_view name, ir::Function* kernel,
                     const std::function<void()>& pass) const {
  watch(name, [&] { return ir::call_tree(kernel); }, pass);
}

void PassRunner::run_on_each(std::string_view name, ir::Function* kernel,
                             const std::function<void(ir::Function&)>& pass) const {
  run(name, kernel, [&] {
    for (ir::Function* function : ir::call_tree(kernel)) pass(*function);
  });
}

ir::Function* PassRunner::copy(std::string_view name, ir::Function* kernel,
                               const std::function<ir::Function*()>& pass) const {
  ir::Function* made = nullptr;
  watch(
      name, [&] { return ir::call_tree(made != nullptr ? made : kernel); }, [&] { made = pass(); });
  return made;
}

void PassRunner::watch(std::string_view name, const std::function<Functions()>& functions,
                       const std::function<void()>& pass) const {
  const auto show = [&](const std::string& wanted, const char* when) {
    if (wanted == name || wanted == "all")
      std::cerr << "== " << when << " '" << name << "' in " << kernel_ << "\n" << dump(functions());
  };
  show(dump_before_, "Before");
  pass();
  show(dump_after_, "After");
  if (!validates_) return;
  try {
    for (const ir::Function* function : functions()) validate(*function, pass_named(name).rules);
  } catch (const ir::InternalError& error) {
    throw ir::InternalError("after '" + std::string(name) + "', " + error.what());
  }
}

} // namespace cuport::inspect
