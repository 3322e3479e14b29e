#include "libraries/blas/tune/search.h"

#include "libraries/blas/gemm/gemm.h"
#include "libraries/blas/gemm/rule_book.h"
#include "libraries/blas/tune/candidates.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace cuport::blas {
namespace {

constexpr double kFailed = std::numeric_limits<double>::infinity();
constexpr double kMargin = 1.003; // A smaller gain is noise.

// Adds the time for which it lives to a total.
class Stopwatch {
public:
  explicit Stopwatch(double& total) : total_(total) {}
  ~Stopwatch() {
    total_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  double& total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Of the fastest few methods tried, fastest first.
std::vector<Method> leaders(const std::map<Method, double>& tried) {
  std::vector<std::pair<double, Method>> order;
  for (const auto& [method, seconds] : tried)
    if (seconds != kFailed && !method.clblast) order.emplace_back(seconds, method);
  std::ranges::sort(order);
  std::vector<Method> methods;
  for (const auto& [seconds, method] : order)
    if (methods.size() < 4 && std::ranges::count(methods, method.kernel, &Method::kernel) == 0)
      methods.push_back(method);
  return methods;
}

} // namespace

Search::Search(BareQueue& queue, const std::vector<Shape>& shapes, std::vector<Rule> rules,
               bool portable)
    : queue_(queue), trial_(queue, shapes), rules_(std::move(rules)), portable_(portable) {
  for (const Shape& shape : shapes)
    if (std::ranges::count(states_, shape, &State::shape) == 0) states_.push_back({shape});
  // A short run goes on with the shapes that the last one did not reach.
  std::ranges::stable_partition(states_, [&](const State& state) {
    return std::ranges::count(rules_, state.shape, &Rule::shape) == 0;
  });
}

Search::State& Search::state_of(const Shape& shape) {
  return *std::ranges::find(states_, shape, &State::shape);
}

AnyPlan Search::plan_of(const Shape& shape, const Method& method) const {
  return {method, trial_.problem(shape).signature(), queue_.device()};
}

Trial::Multiply Search::multiply_of(const Shape& shape, const Method& method) {
  if (method.clblast)
    return [this](const Problem& problem) { return multiply_with_clblast(queue_, problem); };
  return [this, plan = plan_of(shape, method)](const Problem& problem) mutable {
    return plan.run(queue_, problem);
  };
}

std::vector<Method> Search::propose(State& state) {
  const runtime::Capabilities& device = queue_.device();
  const Signature signature = trial_.problem(state.shape).signature();
  const RuleBook book(device, rules_);
  std::vector<Method> round;
  // Returns whether the method is new.
  const auto add = [&](Method method) {
    method.clblast = 0;
    const AnyPlan plan = plan_of(state.shape, method);
    for (const AnyPlan& earlier : state.proposed)
      if (plan.same_work(earlier)) return false;
    state.proposed.push_back(plan);
    round.push_back(method);
    return true;
  };
  const auto add_if_plausible = [&](const Method& method) {
    return is_plausible(method, state.shape, device) &&
           (!portable_ || method.kernel.is_portable()) && add(method);
  };

  const auto is_built = [&](const AnyPlan& plan) { return queue_.is_built(plan.program()); };

  const Method present = book.choose(signature, portable_);
  if (state.rounds == 0) add(present);
  const std::vector<Method> best = leaders(state.tried);
  if (!best.empty())
    for (const Method& method : variations(best.front())) add(method);
  // Building costs far more than timing, so whatever is built for another shape gets a try.
  for (const State& other : states_)
    for (const Method& method : leaders(other.tried))
      if (state.rounds > 0 && is_plausible(method, state.shape, device) &&
          is_built(plan_of(state.shape, method)))
        add_if_plausible(method);
  int wanted = 3;
  for (const Method& method : book.ranked(signature, portable_))
    if (wanted > 0) wanted -= add_if_plausible(method);
  // Where both families can do the work, each gets its turn however the rules rank them.
  for (const Method& method : book.ranked(signature, portable_))
    if (state.rounds == 1 && method.kernel.is_typed() != present.kernel.is_typed() &&
        add_if_plausible(method))
      break;
  wanted = best.empty() ? 0 : 3;
  for (int tries = 0; tries < 500 && wanted > 0; ++tries)
    wanted -= add_if_plausible(
        mutate(best[std::min(random_() % 4, random_() % 4) % best.size()], random_));
  // CLBlast is slow to build, so it waits for the second round unless it is the one to beat.
  if (!portable_ && state.shape.suits_clblast() && state.rounds == (present.clblast ? 0 : 1)) {
    round.push_back(best.empty() ? present : best.front());
    round.back().clblast = 1;
  }
  ++state.rounds;
  return round;
}

std::optional<Search::Round> Search::next_round() {
  while (true) {
    State& state = *std::ranges::min_element(
        states_, {}, [](const State& each) { return std::pair(each.exhausted, each.spent); });
    if (state.exhausted) return {};
    Round round = {state.shape, propose(state)};
    if (!round.candidates.empty()) return round;
    state.exhausted = true;
  }
}

// Clocks drift, so a close challenger races the leader afresh.
bool Search::wins(State& state, const Method& method, const Trial::Multiply& multiply) {
  const double least = queue_.device().is_cpu ? 1e-2 : 5e-4;
  double& time = state.tried[method];
  time = trial_.seconds(state.shape, multiply, least);
  if (!state.best) return true;
  double& record = state.tried[*state.best];
  if (time > record * 1.01) return false;
  const Trial::Multiply leader = multiply_of(state.shape, *state.best);
  time = record = kFailed;
  for (int race = 0; race < 2; ++race) {
    record = std::min(record, trial_.seconds(state.shape, leader, 2 * least));
    time = std::min(time, trial_.seconds(state.shape, multiply, 2 * least));
  }
  return time * kMargin < record;
}

Rule Search::adopt(State& state, const Method& method) {
  state.best = method;
  const Shape& shape = state.shape;
  const double gflops = 2e-9 * shape.m * shape.n * shape.k / state.tried[method];
  const Rule rule = {shape, method, static_cast<int>(std::lround(gflops)), portable_};
  std::erase_if(
      rules_, [&](const Rule& old) { return old.shape == shape && old.portable == rule.portable; });
  rules_.push_back(rule);
  return rule;
}

Search::Outcome Search::attempt(const Shape& shape, const Method& method) {
  State& state = state_of(shape);
  const Stopwatch stopwatch(state.spent);
  state.tried[method] = kFailed;
  const Trial::Multiply multiply = multiply_of(shape, method);
  try {
    const Verdict verdict = trial_.check(shape, multiply);
    if (verdict != Verdict::Right) return {.wrong = verdict == Verdict::Wrong};
  } catch (const runtime::Error&) {
    // The driver refused to build or start it. If the device itself is lost, this throws again.
    queue_.finish();
    return {};
  }
  if (!wins(state, method, multiply)) return {};
  return {adopt(state, method)};
}

} // namespace cuport::blas
