#include "bench/suite/verdict.h"

#include "bench/results/text.h"
#include "bench/user_program/check.h"
#include "verify/names/names.h"

#include <unistd.h>

#include <algorithm>

namespace cuport::suite {
namespace {

using bench::Finding;
using bench::Verification;

constexpr const char* kOriginalFails = "unchecked: the original fails, or launches nothing";

Verdict verdict_of(const Case& subject, bench::Check check) {
  const std::vector<Finding>& all = check.findings.all;
  const auto worst = std::ranges::max_element(all, {}, &Finding::verdict);
  const auto about_worst = [&] {
    return names::display_name(worst->symbol) + ": " + worst->reason;
  };
  Verdict verdict;
  if (check.findings.has_wrong())
    verdict = {Verification::Differs, {}, {"differs from the original", about_worst()}};
  else if (!check.is_whole || all.empty() || check.exit_code != subject.status)
    verdict.fault = {kOriginalFails, check.findings.why_others_unchecked};
  else if (worst->verdict == Finding::Verdict::Unchecked)
    verdict.fault = {"unchecked: a kernel cannot be compared", about_worst()};
  else
    verdict.verification = Verification::Matched;
  verdict.findings = std::move(check.findings);
  return verdict;
}

// In a process of its own, which may be killed, so a difference is written down at once.
void check_and_write(const Case& subject, const verify::ProgramPair& pair,
                     const support::Command& command, const support::Descriptor& answer) {
  const auto write = [&](const Verdict& verdict) {
    lseek(answer.number(), 0, SEEK_SET);
    answer.write(support::encode(verdict), "a file in memory");
  };
  bool has_differed = false;
  const auto on_check = [&](const verify::KernelReport& kernel) {
    const Finding finding = bench::finding_of(kernel);
    if (finding.verdict == Finding::Verdict::Wrong && !std::exchange(has_differed, true))
      write(verdict_of(subject, {.findings = {{finding}}}));
  };
  try {
    write(verdict_of(subject, bench::check_program(pair, command,
                                                   {.limits = {{subject.rtol, subject.atol}},
                                                    .shows_progress = false,
                                                    .on_check = on_check})));
  } catch (const std::exception& error) {
    if (!has_differed) write(unchecked({"unchecked: verifying cannot run", error.what()}));
  }
}

} // namespace

Verdict unchecked(Fault why) {
  const std::string reason = why.cause.substr(why.cause.find(": ") + 2);
  return {.findings = {.why_others_unchecked = reason}, .fault = std::move(why)};
}

Verdict verify_case(const Watch& watch, const Case& subject, const std::string& unit_folder,
                    const Build& build, const std::string& executable) {
  const bool has_original = build.sides[kCuda].is_built();
  const Workplace ported(unit_folder, kPorted, subject);
  const Workplace original(unit_folder, has_original ? kCuda : kPorted, subject);
  const verify::ProgramPair pair{.kind =
                                     has_original ? verify::Original::Cuda : verify::Original::Cpu,
                                 .original = original.root() + executable,
                                 .ported = ported.root() + executable,
                                 .modules = build.modules};
  const support::Descriptor log = support::create_file(ported.file("verify.log"));
  const support::Descriptor answer = support::memory_file();
  const auto work = [&] {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(log.number(), stream);
    check_and_write(subject, pair, original.command(subject.run, log), answer);
  };
  const Ending ending = supervise(watch, work, {subject.verify_seconds, log.number()});

  if (const std::string bytes = answer.read_from_start("a file in memory"); !bytes.empty()) {
    auto verdict = support::decode<Verdict>(bytes);
    if (verdict.fault.cause == kOriginalFails)
      verdict.fault.message += "; last: " + last_line(log.read_from_start("its output"));
    return verdict;
  }
  if (ending.reason == Ending::Reason::TookTooLong)
    return unchecked({"unchecked: verifying passes its time limit",
                      "stopped after " + bench::duration(subject.verify_seconds)});
  if (ending.reason == Ending::Reason::PrintedTooMuch)
    return unchecked({"unchecked: the original prints over 128 MiB"});
  return unchecked({"unchecked: verifying cannot run", "it " + ending.status.describe(), true});
}

} // namespace cuport::suite
