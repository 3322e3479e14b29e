#include "verify/compare/rounding.h"

#include "verify/compare/perturb.h"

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
    perturb(Perturbation::Kind::Everything, is_real);
    regroup_sums();
    for (const Build build : {Build::Unfused, Build::Nudged, Build::NudgedUp, Build::NudgedDown}) {
      if (!any_open(is_real) && !any_open(is_unedited)) return;
      if (const std::optional<State> trial = comparison_.runner.run({build}))
        excuse([&](const Output& output, const Scalar& scalar) {
          return is_within_arithmetic(output, scalar, (*baseline_)[output.index],
                                      (*trial)[output.index]);
        });
    }
    perturb(Perturbation::Kind::Inexact, is_unedited);
    // Real CUDA cannot be run unfused, so only these trials can show that rounding decides a count.
    if (comparison_.was_rerun(Variation::Rounding)) return;
    perturb(Perturbation::Kind::InexactFar, [&](const Output& output, const Scalar& scalar) {
      return !scalar.format.is_real() && follows_baseline(output, scalar);
    });
  }

private:
  bool may_excuse(const Output& output, const Scalar& scalar) const {
    return rule_.allows_for_rounding(scalar.format.is_real() ? scalar.format : kFloat) &&
           scalar.format.kind != module::TypeKind::Pointer &&
           !unstable_[output.index].contains(scalar.offset);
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

  void excuse_in(Output& output, const auto& test) {
    output.for_each_open([&](const Scalar& scalar) {
      if (!may_excuse(output, scalar) || !test(output, scalar)) return;
      output.open.erase(scalar.offset);
      ++comparison_.verdict.rounded;
    });
  }

  void excuse(const auto& test) {
    for (Output& output : comparison_.outputs) excuse_in(output, test);
  }

  bool is_within(const Output& output, const Scalar& scalar, double allowance) const {
    return rule_.agree(scalar.format, bits_of(output.region.after, scalar),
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
      return rule_.agree(scalar.format, bits_of(wanted, scalar), bits_of(run, scalar));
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
    std::map<FieldId, double> changes;
    output.for_each_difference(
        a, b, [&](const Scalar& scalar) { add_change(changes, scalar, distance(a, b, scalar)); });
    excuse_sums(output, changes, is_trusted);
  }

  // One run says little of one sum, so each field gets the greatest change in any of its values.
  static void add_change(std::map<FieldId, double>& changes, const Scalar& scalar, double change) {
    if (is_plain_sum(scalar) && std::isfinite(change))
      changes[scalar.field] = std::max(changes[scalar.field], kMargin * change);
  }

  // Real CUDA may add in the same order every time. The sum of two halves is another order.
  void regroup_sums() {
    if (comparison_.was_rerun(Variation::ThreadOrder) ||
        !any_open([](const Output&, const Scalar& scalar) { return is_plain_sum(scalar); }))
      return;
    const std::optional<State> one = comparison_.runner.run({Build::Split, Split::half(0, 0)});
    const std::optional<State> other = comparison_.runner.run({Build::Split, Split::half(0, 1)});
    if (!one || !other) return;
    for (Output& output : comparison_.outputs) {
      const Contents &before = output.region.before, &whole = (*baseline_)[output.index];
      std::map<FieldId, double> changes;
      output.for_each_difference(before, whole, [&](const Scalar& scalar) {
        const double parts =
            value_of((*one)[output.index], scalar) + value_of((*other)[output.index], scalar);
        add_change(changes, scalar,
                   std::abs(parts - value_of(before, scalar) - value_of(whole, scalar)));
      });
      excuse_sums(output, changes, false);
    }
  }

  void excuse_sums(Output& output, const std::map<FieldId, double>& changes, bool is_trusted) {
    if (changes.empty()) return;
    // A translation that loses updates also changes from run to run, but by far more.
    const double scale = is_trusted ? HUGE_VAL : 20 * largest_in(output);
    excuse_in(output, [&](const Output&, const Scalar& scalar) {
      const auto change = changes.find(scalar.field);
      return change != changes.end() &&
             is_within(output, scalar,
                       std::min(change->second, scale * rule_.usual_relative(scalar.format)));
    });
  }

  void use_reruns(Output& output) {
    const recording::Region& region = output.region;
    for (std::size_t i = 0; i < region.reruns.size() && !output.open.empty(); ++i) {
      const Variation variation = comparison_.launch.reruns.at(i).variation;
      if (variation == Variation::Rounding)
        excuse_in(output, [&](const Output&, const Scalar& scalar) {
          return is_within_arithmetic(output, scalar, region.after, region.reruns[i]);
        });
      else if (variation != Variation::Poison)
        excuse_sums(output, region.after, region.reruns[i], true);
    }
  }

  // What changes with no change to the launch would pass for an effect of every trial.
  void use_second_run(Output& output) {
    if (output.open.empty()) return;
    excuse_sums(output, output.got, (*baseline_)[output.index], false);
    Offsets& unstable = unstable_[output.index];
    std::uint32_t span = 0;
    output.for_each_open([&](const Scalar& scalar) {
      if (follows_baseline(output, scalar) || is_plain_sum(scalar)) return;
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

  // One trial may leave a value where it was by chance, so they go on while they explain anything.
  void perturb(Perturbation::Kind kind, const auto& is_worth_it) {
    constexpr unsigned kMostTrials = 24, kMostInVain = 4;
    for (unsigned seed = 0, in_vain = 0; seed < kMostTrials && in_vain < kMostInVain; ++seed) {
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
  std::vector<Offsets> unstable_;
  std::map<std::size_t, double> largest_;
};

} // namespace

void excuse_rounding(Comparison& comparison) { RoundingJudge(comparison).run(); }

} // namespace cuport::compare
