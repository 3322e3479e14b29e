// What stopped a program, said so that programs which stop alike can be counted together.
#pragma once

#include "bench/suite/file/case.h"
#include "bench/suite/jobs.h"
#include "support/encoding.h"

namespace cuport::suite {

struct Fault {
  std::string cause;     // "does not build: 'cufft.h' file not found". Empty if there is none.
  std::string message;   // The particulars.
  bool may_pass = false; // It came from outside, so a run that resumes tries again.

  explicit operator bool() const { return !cause.empty(); }
  std::string text() const; // Both, with nothing said twice.
};

void fields(auto& io, support::Is<Fault> auto& fault) {
  io.all(fault.cause, fault.message, fault.may_pass);
}

std::string last_line(std::string_view output);

Fault build_fault(const Ending& ending, std::string_view output);
Fault run_fault(const Case& subject, const Ending& ending, std::string_view output);

} // namespace cuport::suite
