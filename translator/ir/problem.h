// A construct that cannot be translated, told the way Clang tells of an error.
#pragma once

#include <exception>
#include <string>
#include <vector>

namespace cuport {

// Printed as "<place>: <severity>: <message> [<name>]", then the excerpt, then the notes.
struct Problem {
  std::string place;              // "file:line:column"
  std::string name;               // Stable: "cuport-recursion".
  std::string message;            // Ends with the remedy.
  std::string excerpt;            // The source line and a caret, or empty.
  std::vector<std::string> notes; // Whole lines, which name the kernels that are lost.
  std::size_t lost_kernels = 0;
};

// `where` gives the place and the excerpt.
inline Problem problem_at(const Problem& where, std::string name, std::string message) {
  return {where.place, std::move(name), std::move(message), where.excerpt};
}

// The message of a problem named "cuport-internal".
std::string internal_failure(const std::exception& error);

std::string format_problem(const Problem& problem, const std::string& severity);

} // namespace cuport
