// The report for programs. docs/file-formats.md lists the fields; within a version they are only
// added to.
#include "verify/report.h"

#include <nlohmann/json.hpp>

#include <array>

namespace cuport::verify {
namespace {

// The lower-case letters that a routine's name starts with.
std::string library_of(const std::string& routine) {
  return routine.substr(0, routine.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

using Json = nlohmann::ordered_json;

// JSON has no NaN or infinity, so those stay words, as addresses do.
Json number(const std::string& text) {
  const Json parsed = Json::parse(text, nullptr, false);
  return parsed.is_number() ? parsed : Json(text);
}

Json list_of(const auto& items, const auto& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json example_json(const compare::Example& example) {
  return {{"element", example.element},           {"index", example.index},
          {"byte_offset", example.byte_offset},   {"type", example.type},
          {"expected", number(example.expected)}, {"got", number(example.got)}};
}

Json difference_json(const compare::Difference& difference) {
  return {{"parameter", difference.parameter},
          {"count", difference.count},
          {"written", difference.written},
          {"not_finite", difference.not_finite},
          {"unwritten", difference.unwritten},
          {"unwanted", difference.unwanted},
          {"first", example_json(difference.first)},
          {"worst", example_json(difference.worst)},
          {"notes", difference.notes}};
}

Json overrun_json(const replay::Overrun& overrun) {
  return {{"parameter", overrun.parameter},
          {"element", overrun.element},
          {"index", overrun.index},
          {"bytes", overrun.bytes}};
}

Json dependence_json(const compare::Dependence& dependence) {
  return {{"parameter", dependence.parameter},       {"field", dependence.field},
          {"evidence", dependence.evidence},         {"permutation", dependence.is_permutation},
          {"not_compared", dependence.not_compared}, {"contested", dependence.is_contested}};
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json race_json(const compare::Race& race) {
  constexpr std::array kKinds = {"stores", "store-and-load", "lockstep"};
  constexpr std::array kScopes = {"warp", "block", "grid"};
  return {{"kind", kKinds.at(static_cast<std::size_t>(race.kind))},
          {"scope", kScopes.at(static_cast<std::size_t>(race.scope))},
          {"array", or_null(race.array)},
          {"shared", race.is_shared},
          {"store", race.store},
          {"other", race.other},
          {"changes_results", race.changes_results},
          {"evidence", race.evidence},
          {"remedy", race.remedy()}};
}

Json mismatch_json(const Mismatch& mismatch) {
  return {{"launch", mismatch.launch},
          {"grid", mismatch.configuration.grid},
          {"block", mismatch.configuration.block},
          {"fault", or_null(mismatch.fault)},
          {"overruns", list_of(mismatch.overruns, overrun_json)},
          {"differences", list_of(mismatch.differences, difference_json)}};
}

Json kernel_json(const KernelReport& kernel) {
  constexpr std::array kWords = {"not-launched",    "skipped",   "match",
                                 "order-dependent", "unchecked", "differs"};
  return {
      {"name", kernel.name},
      {"symbol", kernel.symbol},
      {"kind", kernel.is_routine ? library_of(kernel.symbol) : "kernel"},
      {"file", or_null(kernel.file)},
      {"line", kernel.file.empty() ? Json() : Json(kernel.line)},
      {"edited", kernel.is_edited},
      {"status", kWords.at(static_cast<std::size_t>(kernel.status()))},
      {"launches", kernel.launches},
      {"checked", kernel.checked},
      {"skipped", kernel.launches - kernel.checked},
      {"sampled_out", kernel.sampled_out},
      {"differing", kernel.differing},
      {"obstacle", or_null(kernel.doubt())},
      {"worst_error", {{"relative", kernel.worst.relative}, {"absolute", kernel.worst.absolute}}},
      {"excused", {{"rounding", kernel.rounded}, {"undefined", kernel.undefined}}},
      {"rounding_evidence", kernel.rounding_evidence},
      {"races", list_of(kernel.races, race_json)},
      {"order_dependent", list_of(kernel.dependences, dependence_json)},
      {"mismatch", kernel.mismatch ? mismatch_json(*kernel.mismatch) : Json()}};
}

} // namespace

std::string to_json(const Report& report) {
  constexpr std::array kResults = {"ok", "differs", "incomplete"};
  constexpr std::array kReferences = {"none", "cpu", "cuda"};
  const auto& [relative, absolute] = report.tolerance;
  const Json whole = {
      {"format", "cuport-verify"},
      {"version", 1},
      {"result", kResults.at(report.exit_status())},
      {"exit_status", report.exit_status()},
      {"reference",
       {{"kind", kReferences.at(static_cast<std::size_t>(report.reference.kind))},
        {"name", report.reference.name},
        {"device", report.reference.device}}},
      {"device", or_null(report.device)},
      {"original",
       {{"command", report.command}, {"exit_code", report.exit_code}, {"signal", report.signal}}},
      {"tolerance", {{"relative", relative ? Json(*relative) : Json()}, {"absolute", absolute}}},
      {"edits", or_null(report.edits)},
      {"recording", or_null(report.recording)},
      {"kernels", list_of(report.kernels, kernel_json)},
      {"problems", report.problems},
      {"notes", report.notes}};
  return whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace cuport::verify
