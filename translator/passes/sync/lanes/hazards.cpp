#include "translator/passes/sync/lanes/hazards.h"

#include "translator/passes/sync/lanes/overlap.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace cuport::passes::lanes {
namespace {

// Accesses that no meeting has followed yet, on some path, by the times at which they were seen.
using Unordered = std::map<std::size_t, const MemoryAccess*>;

void add_all(Unordered& to, const Unordered& from) { to.insert(from.begin(), from.end()); }

bool may_share_array(const MemoryAccess& first, const MemoryAccess& second) {
  return first.space == second.space && (first.arrays.empty() || second.arrays.empty() ||
                                         std::ranges::any_of(first.arrays, [&](Symbol array) {
                                           return second.arrays.contains(array);
                                         }));
}

class HazardFinder {
public:
  explicit HazardFinder(const KernelAccesses& kernel) : kernel_(kernel) {
    for (const MemoryAccess& access : kernel.accesses) {
      if (access.kind == AccessKind::Load) continue;
      stores_anywhere_ |= access.arrays.empty();
      stored_.insert(access.arrays.begin(), access.arrays.end());
    }
    follow(kernel.steps);
  }

  Hazards result;

private:
  struct OpenStatement {
    const ir::Stmt* stmt;
    std::size_t start;
  };

  // Whether the order of the two could show at all.
  bool are_rivals(const MemoryAccess& first, const MemoryAccess& second) const {
    if (first.kind == AccessKind::Load && second.kind == AccessKind::Load) return false;
    if (!may_share_array(first, second)) return false;
    const bool is_global = first.space == ir::Space::Global;
    if (first.kind == second.kind)
      return first.kind == AccessKind::Store && !is_global && may_overwrite(first, second);
    if (first.kind != AccessKind::Atomic && second.kind != AccessKind::Atomic) return true;
    // A load that leads up to an atomic is a guess, which the atomic checks.
    if (first.kind == AccessKind::Load)
      return !is_global && first.spans.back() != second.spans.back();
    return !is_global || distance_.round == 0;
  }

  // Stores of one pattern that lie far apart fill an array. Others may be meant to overwrite.
  bool may_overwrite(const MemoryAccess& first, const MemoryAccess& second) const {
    if (first.expr == second.expr) return false;
    const Span& one = first.spans.back();
    const std::optional<std::int64_t> shift = (one.start - second.spans.back().start).constant();
    return shift ? std::abs(*shift) < 32 * one.bytes
                 : lane_terms(kernel_, first) != lane_terms(kernel_, second);
  }

  // The time of the latest rival, if there is one.
  std::optional<std::size_t> find_rival(const MemoryAccess& access) const {
    // Past this, a meeting is cheaper than the search.
    constexpr std::size_t kMostCandidates = 400;
    std::size_t candidates = 0;
    for (const auto& [time, earlier] : unordered_ | std::views::reverse) {
      if (time < horizon()) break;
      if (!are_rivals(*earlier, access)) continue;
      if (++candidates > kMostCandidates || may_overlap(kernel_, *earlier, access, distance_))
        return time;
    }
    return std::nullopt;
  }

  // Accesses before this time are ordered by the meeting in front of an open statement.
  std::size_t horizon() const { return meetings_.empty() ? 0 : meetings_.back(); }

  Unordered still_unordered() const {
    return {unordered_.lower_bound(horizon()), unordered_.end()};
  }

  void access(const MemoryAccess& access) {
    const auto is_stored = [&](Symbol array) { return stored_.contains(array); };
    if (!stores_anywhere_ && !access.arrays.empty() &&
        std::ranges::none_of(access.arrays, is_stored))
      return;
    if (result.accesses.contains(access.expr)) unordered_.clear();
    if (const std::optional<std::size_t> rival = find_rival(access)) {
      // As far out as it can be, so that it stays out of loops and branches.
      const auto outermost = std::ranges::upper_bound(open_, *rival, {}, &OpenStatement::start);
      if (outermost == open_.end()) {
        result.accesses.insert(access.expr);
        unordered_.clear();
      } else {
        result.statements.insert(outermost->stmt);
        meetings_.push_back(outermost->start);
      }
    }
    if (distance_.round == 0) unordered_[++time_] = &access;
  }

  void statement(const Step& step) {
    if (result.statements.contains(step.stmt)) unordered_.clear();
    const std::size_t start = ++time_;
    open_.push_back({step.stmt, start});
    follow(step.body);
    open_.pop_back();
    if (horizon() != start) return;
    unordered_.erase(unordered_.begin(), unordered_.lower_bound(start));
    meetings_.pop_back();
  }

  // Follows the steps, and then joins the paths that left them by the jump that `escaped` collects.
  void catching(Unordered& escaped, const std::vector<Step>& steps) {
    Unordered outer = std::exchange(escaped, {});
    follow(steps);
    add_all(unordered_, std::exchange(escaped, std::move(outer)));
  }

  void loop(const Step& step) {
    Unordered outer_breaks = std::exchange(breaks_, {});
    const Unordered before = unordered_;
    const std::size_t start = ++time_;
    catching(continues_, step.body);
    Unordered after = std::exchange(breaks_, {});
    add_all(after, unordered_);
    if (distance_.round == 0) {
      unordered_.erase(unordered_.begin(), unordered_.lower_bound(start));
      next_round(step);
    }
    unordered_ = std::move(after);
    add_all(unordered_, before);
    breaks_ = std::move(outer_breaks);
  }

  // Holds what one round leaves against the accesses of the later ones.
  void next_round(const Step& loop) {
    const auto meets = [&](const Step& step) {
      return step.kind == StepKind::Statement &&
             (result.statements.contains(step.stmt) || step.body[0].kind == StepKind::Meeting);
    };
    distance_ = {loop.round, std::ranges::any_of(loop.body, meets) && !has_continue(loop.body)};
    catching(continues_, loop.body);
    distance_ = {};
  }

  static bool has_continue(const std::vector<Step>& steps) {
    return std::ranges::any_of(steps, [](const Step& step) {
      return step.kind == StepKind::Continue || step.kind == StepKind::Goto ||
             (step.kind != StepKind::Loop &&
              (has_continue(step.body) || has_continue(step.otherwise)));
    });
  }

  void branch(const Step& step) {
    Unordered other = unordered_;
    follow(step.body);
    std::swap(other, unordered_);
    follow(step.otherwise);
    add_all(unordered_, other);
  }

  void choice(const Step& step) {
    Unordered outer = std::exchange(cases_, unordered_);
    catching(breaks_, step.body);
    add_all(unordered_, std::exchange(cases_, std::move(outer)));
  }

  // Paths also go on past a jump, since other lanes have not taken it.
  void follow(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      switch (step.kind) {
      case StepKind::Access: access(*step.access); break;
      case StepKind::Meeting: unordered_.clear(); break;
      case StepKind::Statement: statement(step); break;
      case StepKind::Branch: branch(step); break;
      case StepKind::Loop: loop(step); break;
      case StepKind::Switch: choice(step); break;
      case StepKind::Call: catching(returns_, step.body); break;
      case StepKind::Case: add_all(unordered_, cases_); break;
      case StepKind::Label: add_all(unordered_, gotos_); break;
      case StepKind::Break: add_all(breaks_, still_unordered()); break;
      case StepKind::Continue: add_all(continues_, still_unordered()); break;
      case StepKind::Return: add_all(returns_, still_unordered()); break;
      case StepKind::Goto: add_all(gotos_, still_unordered()); break;
      }
    }
  }

  const KernelAccesses& kernel_;
  std::set<Symbol> stored_; // The arrays in which order can matter.
  bool stores_anywhere_ = false;
  Unordered unordered_;
  Unordered breaks_, continues_, returns_, gotos_, cases_;
  std::vector<OpenStatement> open_;
  std::vector<std::size_t> meetings_; // The starts of the open statements that have gained one.
  Distance distance_;
  std::size_t time_ = 0;
};

} // namespace

Hazards find_hazards(ir::Function* kernel) {
  KernelAccesses accesses;
  list_accesses(kernel, accesses);
  // Threads that cannot tell themselves apart have nothing to tell each other.
  if (accesses.axes == 0) return {};
  return HazardFinder(accesses).result;
}

} // namespace cuport::passes::lanes
