#include "verify/compare/order.h"

#include "verify/compare/races.h"

#include <cmath>

namespace cuport::compare {
namespace {

using module::Use;
using recording::Contents;

constexpr std::uint32_t kByAtomics = Use::kSlot | Use::kOrdered;

// No order makes a NaN or an infinity of what is finite in every run of the reference.
bool is_new_kind(const Output& output, const Scalar& scalar) {
  const auto is_finite = [&](const Contents& run) { return std::isfinite(value_of(run, scalar)); };
  return !is_finite(output.got) && is_finite(output.region.after) &&
         bits_of(output.got, scalar) != bits_of(output.region.before, scalar) &&
         std::ranges::all_of(output.region.reruns, is_finite);
}

std::string cause_in_source(const Scalar& scalar) {
  const std::string line = line_name(scalar.line);
  if (scalar.has(Use::kSlot)) return line + " stores at a place that an atomic hands out";
  if (scalar.has(Use::kOrdered))
    return "what " + line + " stores depends on which thread reaches an atomic first";
  return scalar.has(Use::kContended) ? line + " updates it with no atomic" : "";
}

} // namespace

bool OrderJudge::Field::is_near(std::uint64_t offset) const {
  constexpr std::uint64_t kSlack = 32; // Where values repeat, a few stay the same by chance.
  const Layout& layout = output->layout;
  if (first > last || (offset >= first && offset <= last)) return first <= last;
  const std::uint64_t nearest = std::clamp(offset, first, last);
  return std::abs(layout.index_at(offset) - layout.index_at(nearest)) <=
         static_cast<std::int64_t>(std::min(kSlack, varied + entangled));
}

OrderJudge::OrderJudge(Comparison& comparison)
    : comparison_(comparison), was_reordered_(comparison.knows_orders()),
      was_watched_(comparison.launch.watch.coverage >= recording::Coverage::Whole &&
                   was_reordered_),
      moved_(comparison.outputs.size()) {
  for (Output& output : comparison.outputs) {
    for (std::size_t i = 0; i < output.region.reruns.size(); ++i) read_rerun(output, i);
    read_marks(output);
  }
}

bool OrderJudge::is_decided(const Output& output, const Scalar& scalar) const {
  return comparison_.settled.contains({output.index, scalar.field}) ||
         comparison_.is_sum(output, scalar) || output.timed.contains(scalar.offset);
}

// No atomic can have put the threads in order, and the reference has not looked for the race.
bool OrderJudge::is_unseen_race(const Field& field) const {
  return !was_watched_ && !field.sample.has(kByAtomics | Use::kAtomic) &&
         !comparison_.may_have_locks();
}

OrderJudge::Field& OrderJudge::field_of(Output& output, const Scalar& scalar) {
  const auto [known, is_new] = fields_.try_emplace({output.index, scalar.field});
  if (is_new) {
    known->second.output = &output;
    known->second.sample = scalar;
  }
  return known->second;
}

bool OrderJudge::add_evidence(Field& field, std::uint64_t offset) {
  field.first = std::min(field.first, offset);
  field.last = std::max(field.last, offset);
  return moved_[field.output->index].insert(offset);
}

void OrderJudge::read_rerun(Output& output, std::size_t rerun) {
  if (!varies_order(comparison_.launch.reruns.at(rerun))) return;
  const Contents& run = output.region.reruns[rerun];
  std::map<FieldId, Field*> changed;
  output.for_each_difference(output.region.after, run, [&](const Scalar& scalar) {
    if (is_decided(output, scalar) ||
        comparison_.rule.agree(scalar.format, bits_of(output.region.after, scalar),
                               bits_of(run, scalar)))
      return;
    Field& field = *(changed[scalar.field] = &field_of(output, scalar));
    if (add_evidence(field, scalar.offset)) ++field.varied;
  });
  for (const auto& [id, field] : changed) {
    if (field->variation.empty()) field->variation = comparison_.launch.reruns[rerun].description;
    field->is_only_shuffled =
        field->is_only_shuffled && unmatched(output, field->sample, run, comparison_.rule).empty();
  }
}

void OrderJudge::read_marks(Output& output) {
  for (const recording::Mark& mark : output.region.marks) {
    if (mark.kind != recording::MarkKind::OrderDependent) continue;
    for (std::uint64_t at = mark.offset; at < mark.offset + mark.size;) {
      const Scalar scalar = output.scalar_at(at);
      at = scalar.offset + scalar.format.size;
      if (scalar.is_padding || is_decided(output, scalar)) continue;
      Field& field = field_of(output, scalar);
      if (!add_evidence(field, scalar.offset)) continue;
      ++field.varied;
      field.is_only_shuffled = false;
    }
  }
}

std::vector<OrderJudge::Field*>
OrderJudge::open_fields(const std::function<bool(const Field&)>& is_wanted) {
  std::map<Key, Field*> open;
  for (Output& output : comparison_.outputs) {
    std::optional<FieldId> last;
    output.for_each_open([&](const Scalar& scalar) {
      if (!is_decided(output, scalar) && std::exchange(last, scalar.field) != scalar.field)
        open[{output.index, scalar.field}] = &field_of(output, scalar);
    });
  }
  std::vector<Field*> wanted;
  for (const auto& [key, field] : open)
    if (is_wanted(*field)) wanted.push_back(field);
  return wanted;
}

// A reference that has run the threads in other orders has the last word on atomics. Those orders
// may never lose an update, though, so on races it has that only if it has watched every access.
bool OrderJudge::is_suspected(const Field& field) const {
  return field.varied != 0 || (!was_watched_ && field.sample.has(Use::kContended)) ||
         (!was_reordered_ && field.sample.has(kByAtomics));
}

void OrderJudge::settle_suspected(bool seeks_races) {
  std::map<Key, Field*> contended;
  for (Output& output : comparison_.outputs)
    if (seeks_races && !was_watched_ && (output.layout.facts() & Use::kContended) != 0)
      output.for_each_difference(
          output.region.before, output.region.after, [&](const Scalar& scalar) {
            if (scalar.has(Use::kContended) && !is_decided(output, scalar))
              contended[{output.index, scalar.field}] = &field_of(output, scalar);
          });
  std::vector<Field*> fields;
  fields.reserve(contended.size());
  for (const auto& [key, field] : contended) fields.push_back(field);
  // Under a lock, or in the last block alone, a bare update is no race.
  if (!fields.empty() && !comparison_.has_atomics()) split(fields);
  for (const auto& [key, field] : contended)
    if (field->entangled != 0) comparison_.raced.insert(key);
  settle(open_fields([&](const Field& field) {
    const bool is_bare = field.varied == 0 && !field.sample.has(kByAtomics);
    return is_suspected(field) && !is_bare;
  }));
}

void OrderJudge::settle_unsuspected() {
  if (was_watched_ || comparison_.may_have_locks()) return;
  settle(open_fields([&](const Field& field) {
    return field.varied == 0 && is_unseen_race(field) &&
           (field.sample.has(Use::kContended) ||
            (!was_reordered_ && field.sample.has(Use::kStored)));
  }));
}

void OrderJudge::excuse(Field& field, const std::function<bool(const Scalar&)>& test) {
  Output& output = *field.output;
  output.for_each_open([&](const Scalar& scalar) {
    if (scalar.field != field.sample.field || !test(scalar)) return;
    if (!field.is_permutation && !field.pool) field.pool.emplace(comparison_, output, field.sample);
    if (!field.is_permutation && !field.pool->admits(scalar)) return;
    if (field.is_permutation || field.pool->is_listed())
      output.open.erase(scalar.offset);
    else
      output.leave_out(scalar.offset);
    ++field.excused;
  });
}

std::uint64_t OrderJudge::open_count(const Field& field) {
  std::uint64_t count = 0;
  field.output->for_each_open(
      [&](const Scalar& scalar) { count += scalar.field == field.sample.field ? 1 : 0; });
  return count;
}

void OrderJudge::note(const Field& field, std::string text) {
  comparison_.note(*field.output, field.sample, std::move(text));
}

// Whatever the order, the other runs store something there.
bool OrderJudge::lacks_stores(const Field& field) {
  const Output& output = *field.output;
  const auto stores = [&](const Contents& run) {
    bool found = false;
    output.for_each_difference(output.region.before, run, [&](const Scalar& scalar) {
      found |= scalar.field == field.sample.field;
    });
    return found;
  };
  if (stores(output.got)) return false;
  if (field.varied != 0)
    return stores(output.region.after) && std::ranges::all_of(output.region.reruns, stores);
  const State* own = comparison_.runner.is_edited() ? comparison_.baseline() : nullptr;
  return own != nullptr && stores((*own)[output.index]);
}

// Returns whether there is more to be learnt from splitting the threads.
bool OrderJudge::examine(Field& field) {
  field.is_faulty = lacks_stores(field);
  if (field.is_faulty) return false;
  field.is_permutation =
      (field.varied != 0 || field.sample.has(kByAtomics)) &&
      unmatched(*field.output, field.sample, field.output->got, comparison_.rule).empty();
  if (field.varied != 0 && may_be_anywhere(field))
    excuse(field, [](const Scalar&) { return true; });
  return open_count(field) != 0;
}

// Real CUDA shows only some of the places that change. Slots within a block show in no trial, but
// blocks that take their work from a queue do: each half does it all, and to the same effect.
bool OrderJudge::may_be_anywhere(const Field& field) const {
  if (!field.is_permutation || was_reordered_ || !field.sample.has(kByAtomics)) return false;
  return field.varied + field.entangled != 0 ||
         (comparison_.layout.memory().synchronizes && !field.is_done_by_either);
}

bool OrderJudge::must_be_permutation(const Field& field) {
  if (field.varied != 0 && !field.is_only_shuffled) return false;
  // A queue that overflows may keep the same items in every run on one GPU, and others here.
  const bool may_overflow = (field.sample.facts & kByAtomics) == kByAtomics;
  if (field.varied != 0 && (was_reordered_ || !may_overflow)) return true;
  if (!field.sample.has(kByAtomics)) return false;
  if (field.sample.has(Use::kSlot) && field.halves_add_up.value_or(false)) return true;
  const State* own = comparison_.runner.is_edited() ? comparison_.baseline() : nullptr;
  return own != nullptr &&
         unmatched(*field.output, field.sample, (*own)[field.output->index], comparison_.rule)
             .empty();
}

void OrderJudge::blame_other_values(Field& field) {
  field.is_faulty = true;
  const Unmatched left =
      unmatched(*field.output, field.sample, field.output->got, comparison_.rule);
  const auto some = [&](const Values& values) {
    return counted_values(values.size()) +
           (values.empty() ? "" : ", such as " + field.sample.format.text_of(values[0]) + ",");
  };
  note(field, "the order here may vary, but these are other values: it lacks " +
                  some(left.expected) + " and has " + some(left.got) + " too many");
}

// Trials miss a few: no cut parts the threads of a block, and a store of the value that was there
// already does not show. What is known of their neighbours must do.
void OrderJudge::settle_by_neighbours(Field& field) {
  const Output& output = *field.output;
  const bool is_within_blocks = comparison_.layout.memory().synchronizes && field.varied != 0;
  if (is_within_blocks || field.excused > open_count(field)) {
    const State* own = comparison_.runner.is_edited() ? comparison_.baseline() : nullptr;
    const Contents& unedited = own != nullptr ? (*own)[output.index] : output.got;
    excuse(field, [&](const Scalar& scalar) {
      return field.is_near(scalar.offset) && !is_new_kind(output, scalar) &&
             !comparison_.rule.agree(scalar.format, bits_of(output.region.after, scalar),
                                     bits_of(unedited, scalar));
    });
  }
  if (!was_reordered_ && field.sample.has(kByAtomics) && open_count(field) != 0)
    note(field, cause_in_source(field.sample) + ", yet no run showed that to matter here; "
                                                "--reference cpu tries other orders");
}

// A race excuses a value only where any thread may win it.
void OrderJudge::settle_races(const std::vector<Field*>& fields) {
  std::vector<Claim> claims;
  const auto claim_all = [&] {
    claims.clear();
    bool is_all = true;
    for (const Field* field : fields)
      field->output->for_each_open([&](const Scalar& scalar) {
        if (scalar.field != field->sample.field) return;
        if (moved_[field->output->index].contains(scalar.offset))
          claims.push_back({field->output, scalar});
        else
          is_all = false;
      });
    return is_all;
  };
  for (cut_ = 0; !claim_all() && split(fields);) continue;
  confirm_writers(comparison_, claims);
  for (const auto& [output, scalar, is_excused] : claims) {
    Field& field = field_of(*output, scalar);
    field.is_contested |= is_excused;
    field.is_raced_for |= !is_excused;
    field.excused += output->left_out.contains(scalar.offset) ? 1 : 0;
  }
  for (Field* field : fields) {
    field->is_permutation = false;
    comparison_.settled.insert({field->output->index, field->sample.field});
  }
}

void OrderJudge::settle(std::vector<Field*> fields) {
  std::erase_if(fields, [&](Field* field) { return !examine(*field); });
  const auto races = std::ranges::partition(fields, [&](const Field* field) {
    return !is_unseen_race(*field) && (was_watched_ || !field->sample.has(Use::kExchanged));
  });
  settle_races({races.begin(), races.end()});
  fields.erase(races.begin(), races.end());
  cut_ = 0;
  if (!fields.empty() && !was_reordered_) split(fields);
  for (Field* field : fields) {
    if (field->is_permutation || !must_be_permutation(*field)) continue;
    blame_other_values(*field);
  }
  do {
    std::erase_if(fields, [&](Field* field) {
      if (field->is_faulty) return true;
      excuse(*field, [&](const Scalar& scalar) {
        if (field->is_permutation) return may_be_anywhere(*field) || field->is_near(scalar.offset);
        return moved_[field->output->index].contains(scalar.offset) &&
               !is_new_kind(*field->output, scalar);
      });
      return open_count(*field) == 0;
    });
  } while (!fields.empty() && split(fields));

  for (Field* field : fields) settle_by_neighbours(*field);
}

// Returns false once there is no cut left to try.
bool OrderJudge::split(const std::vector<Field*>& fields) {
  Runner& runner = comparison_.runner;
  // After so many cuts, any two threads that can be parted have been.
  const double parts = comparison_.separable_parts();
  if (parts == 1 || cut_ > std::ceil(std::log2(parts))) return false;
  if (!whole_) whole_ = runner.run({Build::Split});
  const auto one = whole_ ? runner.run({Build::Split, Split::half(cut_, 0)}) : std::nullopt;
  const auto other = one ? runner.run({Build::Split, Split::half(cut_, 1)}) : std::nullopt;
  ++cut_;
  if (!whole_ || !one || !other) return false;
  for (Field* field : fields) {
    const std::size_t region = field->output->index;
    read_halves(*field, (*whole_)[region], (*one)[region], (*other)[region]);
  }
  return true;
}

// A value that one thread makes alone comes out the same in that thread's half, and is left alone
// by the other half.
void OrderJudge::read_halves(Field& field, const Contents& whole, const Contents& one,
                             const Contents& other) {
  const Output& output = *field.output;
  const Contents& before = output.region.before;
  const auto look = [&](const Scalar& scalar) {
    if (scalar.field != field.sample.field) return;
    const std::uint64_t was = bits_of(before, scalar), is = bits_of(whole, scalar);
    const std::uint64_t a = bits_of(one, scalar), b = bits_of(other, scalar);
    const bool is_alone = (a == is && b == was) || (a == was && b == is) ||
                          (a == is && b == is && !scalar.has(Use::kContended));
    field.is_done_by_either |= a == is && b == is;
    if (!is_alone && add_evidence(field, scalar.offset)) ++field.entangled;
  };
  for (const Contents* run : {&whole, &one, &other}) output.for_each_difference(before, *run, look);
  if (!field.sample.has(Use::kSlot) || field.halves_add_up) return;
  Values together, separate;
  add_values(together, output, field.sample.field, whole, before);
  add_values(separate, output, field.sample.field, one, before);
  add_values(separate, output, field.sample.field, other, before);
  field.halves_add_up =
      unmatched(std::move(together), std::move(separate), field.sample.format, comparison_.rule)
          .empty();
}

// Two fields that the reference keeps together in every order must be together here too.
void OrderJudge::check_pairs() {
  constexpr std::size_t kMostFields = 8;
  std::vector<Field*> moved;
  for (auto& [key, field] : fields_)
    if (field.varied != 0 && field.is_only_shuffled && !field.is_faulty &&
        field.sample.has(Use::kSlot) && moved.size() < kMostFields)
      moved.push_back(&field);
  // One that is just as the reference left it cannot be blamed.
  std::ranges::stable_partition(moved, [](const Field* field) { return field->excused == 0; });
  for (std::size_t i = 0; was_reordered_ && i < moved.size(); ++i) {
    for (std::size_t j = i + 1; j < moved.size(); ++j) {
      Field &one = *moved[i], &other = *moved[j];
      const Column left{*one.output, one.sample}, right{*other.output, other.sample};
      bool is_kept = !other.is_faulty && other.excused != 0;
      for (std::size_t run = 0; is_kept && run < comparison_.launch.reruns.size(); ++run)
        if (comparison_.launch.reruns[run].variation == recording::Variation::ThreadOrder)
          is_kept = !are_parted(left, left.output.region.reruns[run], right,
                                right.output.region.reruns[run]);
      if (!is_kept || !are_parted(left, left.output.got, right, right.output.got)) continue;
      other.is_faulty = true;
      Output& output = *other.output;
      output.for_each_difference(output.region.after, output.got, [&](const Scalar& scalar) {
        if (scalar.field == other.sample.field) output.open.insert(scalar.offset);
      });
      note(other, "the order here may vary, but these values no longer go with those of '" +
                      left.output.layout.place_of(one.sample.offset).field + "'");
    }
  }
}

void OrderJudge::report() {
  check_pairs();
  for (const auto& [key, field] : fields_) {
    if (field.is_faulty || field.varied + field.entangled + field.excused == 0) continue;
    const Place place = field.output->layout.place_of(std::min(field.first, field.sample.offset));
    const bool is_listed = field.pool && field.pool->is_listed();
    Dependence dependence{place.parameter,
                          place.field,
                          {},
                          field.is_permutation,
                          field.is_permutation || is_listed ? 0 : field.excused,
                          field.is_contested || is_listed};
    std::vector<std::string>& evidence = dependence.evidence;
    if (std::string cause = cause_in_source(field.sample); !cause.empty())
      evidence.push_back(std::move(cause));
    if (!field.variation.empty())
      evidence.push_back(counted_values(field.varied) + " changed, from " + place.element +
                         " on, when the original ran again " + field.variation);
    if (field.varied != 0)
      evidence.insert(evidence.end(), comparison_.launch.evidence.begin(),
                      comparison_.launch.evidence.end());
    if (field.entangled != 0)
      evidence.push_back("running each half of the threads alone shows that both have a hand in " +
                         counted_values(field.entangled));
    // That the translation's threads share a value may be its own fault.
    const bool is_originals =
        field.varied != 0 || field.is_contested || field.sample.has(Use::kLoaded);
    if (is_unseen_race(field) && is_originals) {
      Race race = race_in_source(comparison_, *field.output, field.sample);
      race.changes_results = field.is_raced_for;
      race.evidence = evidence;
      add_race(comparison_.verdict.races, std::move(race));
    }
    if (!field.is_raced_for) comparison_.verdict.dependences.push_back(std::move(dependence));
  }
}

} // namespace cuport::compare
