#include "translator/ir/problem.h"

namespace cuport {

std::string internal_failure(const std::exception& error) {
  return std::string("the translator failed (") + error.what() + "); please report this code";
}

std::string format_problem(const Problem& problem, const std::string& severity) {
  std::string text = problem.place + ": " + severity + ": " + problem.message + " [" +
                     problem.name + "]\n" + problem.excerpt;
  for (const std::string& note : problem.notes) text += note + "\n";
  return text;
}

} // namespace cuport
