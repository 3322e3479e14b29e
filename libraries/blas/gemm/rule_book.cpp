#include "libraries/blas/gemm/rule_book.h"

#include "libraries/blas/embedded.h"
#include "libraries/blas/gemm/any_plan.h"
#include "libraries/blas/gemm/tuning_file.h"
#include "libraries/blas/sgemm/choice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace cuport::blas {
namespace {

constexpr double kUnusable = std::numeric_limits<double>::infinity();

constexpr double kReach = 2;    // How much farther than the nearest a rule may be, and compete.
constexpr double kDoubt = 0.01; // Added to a predicted time, for each unit of distance.

// Beyond this, the typed family's defaults are a better guess than a rule. That leaves out the
// rules for any GPU, by their handicap.
constexpr double kTypedReach = 1.9;

bool is_wide(const Shape& shape) {
  const int sides = shape.is_gemv ? shape.rows_of_a() : shape.m | shape.n | shape.k;
  return sides % per_vector(shape.type) == 0;
}

// A matrix instruction's blocks would be mostly padding in a thinner product.
bool has_typed_default(const Shape& shape, bool portable, const runtime::Capabilities& device) {
  return !shape.is_sgemm() ||
         (!portable && has_matrix_units(Type::Float, device) && std::min(shape.m, shape.n) > 8);
}

double doublings(double first, double second) { return std::abs(std::log2(first / second)); }

double distance_to(const Shape& tuned, const Signature& call) {
  const Shape& given = call.shape;
  // A batch fills the device as a larger C would, but its tiles must still fit one matrix.
  const double spread = std::sqrt(static_cast<double>(call.batch));
  const auto extent = [&](int size) { return std::min(size * spread, size * (1 + size / 64.0)); };
  return doublings(extent(given.m), tuned.m) + doublings(extent(given.n), tuned.n) +
         0.5 * doublings(given.k, tuned.k) + 0.3 * (given.transpose_a != tuned.transpose_a) +
         0.3 * (given.transpose_b != tuned.transpose_b) +
         0.8 * ((call.wide_a && (call.wide_b || given.is_gemv)) != is_wide(tuned));
}

} // namespace

RuleBook::RuleBook(const runtime::Capabilities& device, const std::vector<Rule>& tuned)
    : device_(device) {
  const auto add = [&](const std::vector<Rule>& rules, double handicap) {
    for (const Rule& rule : rules)
      if (fits(rule.method.kernel, rule.shape.type, device)) entries_.push_back({rule, handicap});
  };
  add(tuned, 0);
  if (device.nvidia_architecture == 90) add(parse_tuning(embedded::kTuningH100).rules, 0.1);
  if (device.nvidia_architecture != 0) add(parse_tuning(embedded::kTuningNvidia).rules, 1.5);
  add(parse_tuning(device.is_cpu ? embedded::kTuningCpu : embedded::kTuningGpu).rules, 2);
}

double RuleBook::distance(const Signature& call, bool portable, const Entry& entry) {
  const Rule& rule = entry.rule;
  if (portable ? !rule.method.kernel.is_portable() : rule.portable) return kUnusable;
  if (rule.shape.type != call.shape.type || rule.shape.is_gemv != call.shape.is_gemv ||
      (rule.method.kernel.vector && call.shape.n != 1))
    return kUnusable;
  return distance_to(rule.shape, call) + entry.handicap;
}

// The rule's measured time, scaled by what the model expects of the call against the rule's shape.
double RuleBook::predict(const Signature& call, const Rule& rule) const {
  const Shape& shape = rule.shape;
  const bool wide = is_wide(shape);
  const double measured = 2e-3 * shape.m * shape.n * shape.k / rule.gflops;
  return measured * AnyPlan(rule.method, call, device_).estimate(device_) /
         AnyPlan(rule.method, {shape, 1, wide, wide, wide}, device_).estimate(device_);
}

std::vector<Method> RuleBook::measured_for(const Signature& call, bool portable) const {
  if (portable || !call.shape.is_sgemm()) return {};
  return measured_methods(call, device_);
}

// With no timings to go by, the model chooses among all the rules that came with this one.
Method RuleBook::fastest_beside(const Entry& nearest, const Signature& call, bool portable) const {
  std::vector<Method> methods;
  for (const Entry& entry : entries_) {
    if (entry.handicap != nearest.handicap || distance(call, portable, entry) == kUnusable)
      continue;
    for (const int pack : {0, 1})
      methods.push_back({entry.rule.method.kernel, pack, pack, entry.rule.method.fill});
  }
  return fastest(methods, call, device_);
}

Method RuleBook::choose(const Signature& call, bool portable) const {
  // The model knows these kernels better than a rule for another shape does.
  const auto is_exact = [&](const Entry& entry) {
    return entry.rule.shape == call.shape && call.batch == 1 && !entry.rule.portable &&
           entry.handicap == 0;
  };
  if (const std::vector<Method> measured = measured_for(call, portable); !measured.empty()) {
    const auto exact = std::ranges::find_if(entries_, is_exact);
    return exact != entries_.end() ? exact->rule.method : fastest(measured, call, device_);
  }
  const auto away = [&](const Entry& entry) { return distance(call, portable, entry); };
  const auto nearest = std::ranges::min_element(entries_, {}, away);
  if (has_typed_default(call.shape, portable, device_) &&
      (nearest == entries_.end() || away(*nearest) > kTypedReach))
    return default_methods(call, portable, device_).front();
  if (nearest == entries_.end() || away(*nearest) == kUnusable)
    return {.kernel = {.direct = 1, .tile_m = 16, .tile_n = 4}}; // Runs on anything.
  const Rule& first = nearest->rule;
  if (first.gflops <= 0 && nearest->handicap > 0 && !device_.is_cpu)
    return fastest_beside(*nearest, call, portable);
  if (first.gflops <= 0 || first.method.clblast || (first.shape == call.shape && call.batch == 1))
    return first.method;

  // Tiles that suit one size may leave a wave half empty at the next, so other rules compete.
  const auto score = [&](const Entry& entry) {
    return predict(call, entry.rule) * (1 + kDoubt * away(entry));
  };
  const Entry* best = &*nearest;
  double least = score(*best);
  for (const Entry& entry : entries_) {
    const bool comparable =
        entry.handicap == nearest->handicap && entry.rule.gflops > 0 && !entry.rule.method.clblast;
    if (!comparable || away(entry) > away(*nearest) + kReach || score(entry) >= least) continue;
    least = score(entry);
    best = &entry;
  }
  return best->rule.method;
}

std::vector<Method> RuleBook::ranked(const Signature& call, bool portable) const {
  std::multimap<double, Method> by_distance;
  for (const Entry& entry : entries_)
    by_distance.emplace(distance(call, portable, entry), entry.rule.method);
  by_distance.erase(kUnusable);
  if (has_typed_default(call.shape, portable, device_))
    for (const Method& method : default_methods(call, portable, device_))
      by_distance.emplace(kTypedReach, method);
  std::vector<Method> methods = measured_for(call, portable);
  std::ranges::stable_sort(methods, {}, [&](const Method& method) {
    return Plan(method, call, device_).estimate(device_);
  });
  for (const auto& [away, method] : by_distance) methods.push_back(method);
  return methods;
}

} // namespace cuport::blas
