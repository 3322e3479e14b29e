#include "verify/compare/rounding.h"

#include "verify/compare/perturb.h"
#include "verify/compare/verbatim.h"

#include <cmath>

namespace cuport::compare {
namespace {

using recording::Contents;
using recording::Variation;

// How far apart two runs left a value, or 0 if either is not finite.
double distance(const Contents& a, const Contents& b, const Scalar& scalar) {
  const double gap = std::abs(value_of(a, scalar) - value_of(b, scalar));
  return std::isfinite(gap) ? gap : 0;
}

class RoundingJudge {
public:
  explicit RoundingJudge(Comparison& comparison)
      : comparison_(comparison), rule_(comparison.rule), unstable_(comparison.outputs.size()) {}

  void run() {
    for (Output& output : comparison_.outputs) use_reruns(output);
    if (!any_open([](const Output&, const Scalar&) { return true; })) return;
    baseline_ = comparison_.baseline();
    if (baseline_ == nullptr) return;
    if (!comparison_.runner.is_edited())
      for (Output& output : comparison_.outputs) use_second_run(output);

    const auto is_real = [](const Output&, const Scalar& scalar) {
      return scalar.format.is_real();
    };
    const auto is_unedited = [&](const Output& output, const Scalar& scalar) {
      return follows_baseline(output, scalar);
    };
    compare_unfused();
    perturb(Perturbation::Kind::Everything, is_real);
    regroup_sums();
    for (const Build build : {Build::Unfused, Build::Nudged, Build::NudgedUp, Build::NudgedDown}) {
      if (!any_open(is_real) && !any_open(is_unedited)) return;
      cause_ = build == Build::Unfused ? "no multiply-add is fused"
                                       : "the results of math functions move in their last places";
      try_build(build);
    }
    perturb(Perturbation::Kind::Inexact, is_unedited);
    // Real CUDA cannot be run unfused, so only these trials can show that rounding decides a count.
    if (!comparison_.was_rerun(Variation::Rounding))
      perturb(Perturbation::Kind::InexactFar, [&](const Output& output, const Scalar& scalar) {
        return !scalar.format.is_real() && follows_baseline(output, scalar);
      });
    jitter(is_unedited);
  }

private:
  bool may_excuse(const Output& output, const Scalar& scalar) const {
    return rule_.allows_for_rounding(scalar.format.is_real() ? scalar.format : kFloat) &&
           scalar.format.kind != module::TypeKind::Pointer &&
           !(is_verbatim(scalar) &&
             comparison_.rule.agree(scalar.format, bits_of(output.region.after, scalar),
                                    bits_of(output.got, scalar))) &&
           !unstable_[output.index].contains(scalar.offset) &&
           !comparison_.raced.contains({output.index, scalar.field});
  }

  bool any_open(const auto& test) const {
    bool found = false;
    for (const Output& output : comparison_.outputs)
      output.open.for_each([&](std::uint64_t offset) {
        if (found) return;
        const Scalar scalar = output.scalar_at(offset);
        found = may_excuse(output, scalar) && test(output, scalar);
      });
    return found;
  }

  // One example for each kind of trial.
  void add_evidence(const Output& output, const Scalar& scalar) {
    if (!causes_.insert(cause_).second) return;
    comparison_.verdict.rounding_evidence.push_back(
        output.layout.place_of(scalar.offset).element + " is " +
        scalar.format.text_of(bits_of(output.got, scalar)) + " for " +
        scalar.format.text_of(bits_of(output.region.after, scalar)) + ", and moves as far when " +
        std::string(cause_));
  }

  // A race may move an integer as well as rounding does, so an integer must move alike twice.
  void try_build(Build build) {
    const auto is_integer = [](const Output&, const Scalar& scalar) {
      return !scalar.format.is_real();
    };
    const std::optional<State> trial = comparison_.runner.run({build});
    if (!trial) return;
    const std::optional<State> again =
        any_open(is_integer) ? comparison_.runner.run({build}) : std::nullopt;
    excuse([&](const Output& output, const Scalar& scalar) {
      const Contents& result = (*trial)[output.index];
      if (is_integer(output, scalar) &&
          (!again || bits_of((*again)[output.index], scalar) != bits_of(result, scalar)))
        return false;
      return is_within_arithmetic(output, scalar, (*baseline_)[output.index], result);
    });
  }

  // Two compilers may fuse differently, each to a result of its own. With no fusing they must
  // agree.
  void compare_unfused() {
    const auto& reruns = comparison_.launch.reruns;
    const auto rerun = std::ranges::find(reruns, Variation::Rounding, &recording::Rerun::variation);
    const std::optional<State> trial =
        rerun != reruns.end() ? comparison_.runner.run({Build::Unfused}) : std::nullopt;
    if (!trial) return;
    cause_ = "no multiply-add is fused, and then both sides agree";
    excuse([&](const Output& output, const Scalar& scalar) {
      const Contents &theirs = output.region.reruns[rerun - reruns.begin()],
                     &ours = (*trial)[output.index];
      return follows_baseline(output, scalar) && is_same(scalar, theirs, ours);
    });
  }

  // A kernel may have no inexact input, and then only its own variables can be moved. A value on
  // the edge tips in about every other trial, so they go on while they explain any.
  void jitter(const auto& is_unedited) {
    constexpr unsigned kMostInVain = 6;
    cause_ = "the kernel's variables move in their last places";
    // After a success, the few values that are left are worth more patience.
    unsigned patience = 2;
    for (unsigned number = 0; number < kJitters && patience != 0 && any_open(is_unedited);
         ++number) {
      const std::optional<State> trial = comparison_.runner.run({jittered(number)});
      if (!trial) return;
      const std::uint64_t before = comparison_.open_count();
      excuse([&](const Output& output, const Scalar& scalar) {
        return is_unedited(output, scalar) &&
               is_within_arithmetic(output, scalar, (*baseline_)[output.index],
                                    (*trial)[output.index]);
      });
      const std::uint64_t left = comparison_.open_count();
      const bool is_promising = 10 * (before - left) >= before;
      const bool is_nearly_done = 10 * left <= comparison_.verdict.rounded;
      patience = is_promising || (number == 0 && is_nearly_done) ? kMostInVain : patience - 1;
    }
  }

  // As strictly as the translation's own result was compared.
  bool is_same(const Scalar& scalar, const Contents& a, const Contents& b) const {
    const std::uint64_t one = bits_of(a, scalar), other = bits_of(b, scalar);
    return one == other ||
           (rule_.agree(scalar.format, one, other) && !may_be_bits(rule_, scalar, one, other));
  }

  void excuse_in(Output& output, const auto& test) {
    output.for_each_open([&](const Scalar& scalar) {
      if (!may_excuse(output, scalar) || !test(output, scalar)) return;
      output.open.erase(scalar.offset);
      ++comparison_.verdict.rounded;
      add_evidence(output, scalar);
    });
  }

  void excuse(const auto& test) {
    for (Output& output : comparison_.outputs) excuse_in(output, test);
  }

  bool is_within(const Output& output, const Scalar& scalar, double allowance) const {
    // What is open though it is within the tolerance must be seen to move at all.
    return allowance > 0 && rule_.agree(scalar.format, bits_of(output.region.after, scalar),
                                        bits_of(output.got, scalar), allowance);
  }

  bool follows_baseline(const Output& output, const Scalar& scalar) const {
    return rule_.agree(scalar.format, bits_of((*baseline_)[output.index], scalar),
                       bits_of(output.got, scalar));
  }

  // Rounding has tipped a decision: one run gives the reference's value, and the other ours.
  bool bridges(const Output& output, const Scalar& scalar, const Contents& a,
               const Contents& b) const {
    const auto gives = [&](const Contents& run, const Contents& wanted) {
      return is_same(scalar, wanted, run);
    };
    return (gives(a, output.got) && gives(b, output.region.after)) ||
           (gives(b, output.got) && gives(a, output.region.after));
  }

  // `usual` and `other` are runs of one kernel, rounded in two ways that CUDA allows.
  bool is_within_arithmetic(const Output& output, const Scalar& scalar, const Contents& usual,
                            const Contents& other) const {
    if (bridges(output, scalar, usual, other)) return true;
    const double allowance = kMargin * distance(usual, other, scalar);
    if (scalar.format.is_real()) return is_within(output, scalar, allowance);
    return allowance > 0 && bits_of(usual, scalar) == bits_of(output.got, scalar) &&
           distance(output.region.after, output.got, scalar) <= allowance;
  }

  void excuse_sums(Output& output, const Contents& a, const Contents& b, bool is_trusted) {
    excuse_sums(output, is_trusted, [&](const Scalar& scalar) { return distance(a, b, scalar); });
  }

  // Real CUDA may add in the same order every time. The sum of two halves is another order.
  void regroup_sums() {
    if (comparison_.knows_orders() || !any_open([&](const Output& output, const Scalar& scalar) {
          return comparison_.is_sum(output, scalar) && scalar.has(module::Use::kAtomic);
        }))
      return;
    const std::optional<State> one = comparison_.runner.run({Build::Split, Split::half(0, 0)});
    const std::optional<State> other = comparison_.runner.run({Build::Split, Split::half(0, 1)});
    if (!one || !other) return;
    for (Output& output : comparison_.outputs)
      excuse_sums(output, false, [&](const Scalar& scalar) {
        const double parts =
            value_of((*one)[output.index], scalar) + value_of((*other)[output.index], scalar);
        const double change = std::abs(parts - value_of(output.region.before, scalar) -
                                       value_of((*baseline_)[output.index], scalar));
        return scalar.has(module::Use::kAtomic) && std::isfinite(change) ? change : 0;
      });
  }

  // `change_of` gives how far another order has moved a sum. One run says little of one sum, so
  // each may also move, for its size, as far as the greatest change in its field is for the
  // greatest value there.
  void excuse_sums(Output& output, bool is_trusted, const auto& change_of) {
    if (output.open.empty()) return;
    const recording::Region& region = output.region;
    std::map<FieldId, double> changes;
    output.for_each_difference(region.before, region.after, [&](const Scalar& scalar) {
      if (comparison_.is_sum(output, scalar))
        changes[scalar.field] = std::max(changes[scalar.field], change_of(scalar));
    });
    if (changes.empty()) return;
    cause_ = "its terms are added in another order";
    const double largest = largest_in(output);
    excuse_in(output, [&](const Output&, const Scalar& scalar) {
      const auto greatest = changes.find(scalar.field);
      if (greatest == changes.end() || largest == 0) return false;
      const double share = std::abs(value_of(region.after, scalar)) / largest;
      const double allowance = kMargin * std::max(change_of(scalar), share * greatest->second);
      // A translation that loses updates also changes from run to run, but by far more.
      const double most =
          is_trusted ? HUGE_VAL : 20 * largest * rule_.usual_relative(scalar.format);
      return is_within(output, scalar, std::min(allowance, most));
    });
  }

  void use_reruns(Output& output) {
    const recording::Region& region = output.region;
    for (std::size_t i = 0; i < region.reruns.size() && !output.open.empty(); ++i) {
      const Variation variation = comparison_.launch.reruns.at(i).variation;
      if (variation == Variation::Rounding) {
        cause_ = "the original fuses no multiply-add";
        excuse_in(output, [&](const Output&, const Scalar& scalar) {
          return is_within_arithmetic(output, scalar, region.after, region.reruns[i]);
        });
      } else if (variation != Variation::Poison) {
        excuse_sums(output, region.after, region.reruns[i], true);
      }
    }
  }

  // What changes with no change to the launch would pass for an effect of every trial.
  void use_second_run(Output& output) {
    if (output.open.empty()) return;
    excuse_sums(output, output.got, (*baseline_)[output.index], false);
    Offsets& unstable = unstable_[output.index];
    std::uint32_t span = 0;
    output.for_each_open([&](const Scalar& scalar) {
      if (follows_baseline(output, scalar) || comparison_.is_sum(output, scalar)) return;
      unstable.insert(scalar.offset);
      span = scalar.field.span;
    });
    if (!unstable.empty())
      comparison_.notes.emplace(std::pair(output.index, span),
                                "the translation's result also changes from run to run");
  }

  // Of the reals that the reference wrote there.
  double largest_in(const Output& output) {
    const auto [known, is_new] = largest_.try_emplace(output.index, 0.0);
    double& largest = known->second;
    if (is_new)
      output.for_each_difference(
          output.region.before, output.region.after, [&](const Scalar& scalar) {
            const double magnitude = std::abs(value_of(output.region.after, scalar));
            if (scalar.format.is_real() && std::isfinite(magnitude))
              largest = std::max(largest, magnitude);
          });
    return largest;
  }

  // Rounding errors are small beside some input, product or result. A jump, as in floor(), is not.
  bool is_within_inputs(const Output& output, const Scalar& scalar, const Contents& trial,
                        double input) {
    if (!scalar.format.is_real()) return false;
    const double allowance = kMargin * distance((*baseline_)[output.index], trial, scalar);
    if (!is_within(output, scalar, allowance)) return false;
    const double share =
        std::max(rule_.usual_relative(scalar.format), rule_.usual_relative(kFloat));
    return is_within(output, scalar, share * std::max(input, input * input)) ||
           is_within(output, scalar, share * largest_in(output));
  }

  bool are_few_left() const {
    constexpr std::uint64_t kMostBytes = 4 << 20, kBytesForEach = 1024;
    std::uint64_t bytes = 0;
    for (const Output& output : comparison_.outputs) bytes += output.region.allocation.size;
    return bytes <= kMostBytes && comparison_.open_count() * kBytesForEach <= bytes;
  }

  // One trial may leave a value where it was by chance, so they go on while they explain anything.
  void perturb(Perturbation::Kind kind, const auto& is_worth_it) {
    cause_ = "the inputs move in their last places";
    // A few counts that tip only now and then are worth many trials, where those are cheap.
    const bool is_patient = kind == Perturbation::Kind::Inexact && are_few_left();
    const unsigned most_trials = is_patient ? 96 : 24, most_in_vain = is_patient ? 48 : 4;
    for (unsigned seed = 0, in_vain = 0; seed < most_trials && in_vain < most_in_vain; ++seed) {
      if (!any_open(is_worth_it)) return;
      Perturbation change{rule_, kind, seed};
      const std::optional<State> trial = comparison_.runner.run(
          {.change = [&](const Layout& layout, std::uint64_t offset, std::span<std::byte> bytes) {
            change.apply(layout, offset, bytes);
          }});
      if (!trial || change.largest == 0) return;
      const std::uint64_t before = comparison_.open_count();
      excuse([&](const Output& output, const Scalar& scalar) {
        const Contents& result = (*trial)[output.index];
        if (kind == Perturbation::Kind::Everything)
          return is_within_inputs(output, scalar, result, change.largest);
        return is_worth_it(output, scalar) &&
               is_within_arithmetic(output, scalar, (*baseline_)[output.index], result);
      });
      in_vain = 50 * (before - comparison_.open_count()) >= before ? 0 : in_vain + 1;
    }
  }

  Comparison& comparison_;
  const Rule& rule_;
  const State* baseline_ = nullptr;
  std::string_view cause_; // What the present trial changes.
  std::set<std::string_view> causes_;
  std::vector<Offsets> unstable_;
  std::map<std::size_t, double> largest_;
};

} // namespace

void excuse_rounding(Comparison& comparison) { RoundingJudge(comparison).run(); }

} // namespace cuport::compare
