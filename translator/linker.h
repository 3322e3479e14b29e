// The device link: joins the device code of several files, and translates the kernels that waited.
//
//   Linker linker;
//   for (const auto& section : sections) linker.add(section);
//   const Result result = linker.link(options);
//
// Each file that waited gets a module of its own, with copies of the variables that it needs from
// others. The runtime gives all copies one storage, by their identity.
#pragma once

#include "translator/link/object.h"
#include "translator/translate.h"

namespace cuport::link {

struct LinkedUnit {
  std::string symbol;      // As module_symbol gives it.
  Translation translation; // Without the problems that compiling has reported.
  // Those of all objects, with this one's first. They live as long as the linker.
  std::vector<std::string_view> attachments;
};

struct Result {
  std::vector<LinkedUnit> units;
  std::vector<Problem> duplicates;
};

// Whether a symbol is undefined, defined twice or declared unlike its definition.
bool fails_link(const Problem& problem);

class Linker {
public:
  // One or more stored objects. One that was added before is passed over.
  // Throws module::FormatError.
  void add(std::string_view bytes);

  // An earlier device link has provided this symbol, so its object waits no more.
  void mark_provided(std::string symbol) { provided_.insert(std::move(symbol)); }

  // Makes the objects so far give a module too if they did not wait, and so have one already.
  void finish_all();

  // Call it once. What affects a kernel's code comes from its object, and not from `options`.
  Result link(const TranslateOptions& options);

private:
  std::vector<std::unique_ptr<Object>> objects_;
  std::vector<std::string> symbols_; // One for each object.
  std::set<std::string> added_;
  std::set<std::string> provided_;
};

} // namespace cuport::link
