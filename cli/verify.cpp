#include "cli/verify.h"

#include "support/environment.h"
#include "support/output_file.h"
#include "verify/verifier.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <iostream>

namespace cuport::cli {
namespace {

namespace fs = std::filesystem;

// Nothing that a compiler reads, or that can be run, is a name for an output.
bool is_input(const std::string& word) {
  constexpr std::array kExtensions = {".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c",
                                      ".h",  ".cl",  ".o",   ".a",  ".so"};
  return std::ranges::count(kExtensions, fs::path(word).extension().string()) != 0 ||
         (!word.empty() && !word.ends_with(".json") && support::find_program(fs::absolute(word)));
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

void check_usage(const VerifyOptions& options) {
  if (options.replay.empty())
    require(!options.words.empty(),
            "name a CUDA source, built programs, or a recording with --replay");
  else
    require(options.words.empty() && options.arguments.empty() && options.record.empty() &&
                options.reference.empty(),
            "a recording holds all that is needed; with --replay, name no program, no --record and "
            "no --reference");
  require(!options.no_replay || !options.record.empty(), "--no-replay is for use with --record");
  require(options.record != "-", "a recording cannot go to standard output");
  for (const double number : {options.relative.value_or(0), options.absolute})
    require(std::isfinite(number) && number >= 0, "a tolerance is a number, 0 or more");
  require(options.timeout.value_or(1) > 0, "--timeout is a number of seconds, more than 0");
  for (const std::string& output : {options.record, options.json}) {
    std::error_code ignored;
    const auto is_output = [&](const std::string& input) {
      return fs::equivalent(input, output, ignored);
    };
    require(output.empty() ||
                (!is_input(output) && !is_output(options.replay) && !is_output(options.kernels) &&
                 std::ranges::none_of(options.words, is_output) &&
                 std::ranges::none_of(options.arguments, is_output)),
            "'" + output + "' looks like an input; choose another name for the output");
  }
  require(options.json.empty() || fs::path(options.json).lexically_normal() !=
                                      fs::path(options.record).lexically_normal(),
          "the recording and the report need names of their own");
}

verify::Report check(const VerifyOptions& options) {
  const std::string edits =
      options.kernels.empty() ? support::variable("CUPORT_KERNELS") : options.kernels;
  verify::Verifier verifier({.limits = {{options.relative, options.absolute}, options.timeout},
                             .capture = {options.all_launches, options.only},
                             .edits = options.no_replay ? "" : edits,
                             .record = options.record,
                             .only_records = options.no_replay,
                             .shows_progress = !options.quiet});
  if (!options.replay.empty()) return verifier.replay(options.replay);
  verify::PairRequest request{options.words};
  if (!options.reference.empty())
    request.original = options.reference == "cuda" ? verify::Original::Cuda : verify::Original::Cpu;
  // Standard output is the report's alone.
  support::Command how{{""}, {}, {{STDOUT_FILENO, STDERR_FILENO}}};
  how.words.insert(how.words.end(), options.arguments.begin(), options.arguments.end());
  return verifier.run(verify::build_pair(request), std::move(how));
}

} // namespace

void give_json_its_value(std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string next = i + 1 < arguments.size() ? arguments[i + 1] : "--";
    if (arguments[i] == "--json" && next != "-" &&
        (next.starts_with('-') || next.starts_with('@') || is_input(next)))
      arguments[i] = "--json=-";
  }
}

int run_verify(const VerifyOptions& options) {
  check_usage(options);
  std::optional<support::OutputFile> json;
  if (!options.json.empty()) json.emplace(options.json);
  const verify::Report report = check(options);
  if (options.json == "-")
    std::cerr << verify::to_text(report);
  else
    support::write_file("-", verify::to_text(report));
  if (json) {
    json->write(verify::to_json(report));
    json->commit();
  }
  return report.exit_status();
}

} // namespace cuport::cli
