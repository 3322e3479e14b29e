// Tells a result that depends on the order of threads from one that is wrong.
//
// Two things must hold before a value is excused. The original must give cause: its own result
// changed when it was run again, or its source stores at an atomic's slot or has a bare `+=`. And
// there must be evidence about the value: the reference's changed, or the translator's kernel gives
// another when half the threads run alone. That a translation's result varies is never enough.
//
// Where order only moves values about, the same values must all be there. A race excuses only
// a value that some thread stores.
#pragma once

#include "verify/compare/contests.h"

namespace cuport::compare {

class OrderJudge {
public:
  // Reads the reference's reruns.
  explicit OrderJudge(Comparison& comparison);

  // The fields of which the reruns or the source say something.
  void settle_suspected(bool seeks_races);
  // Races that neither shows, since real CUDA often runs threads in the same order every time.
  void settle_unsuspected();
  void report();

private:
  struct Field {
    Output* output = nullptr;
    Scalar sample;
    // Of the values with evidence against them.
    std::uint64_t first = ~std::uint64_t{0}, last = 0;
    std::uint64_t varied = 0;     // In the reference.
    std::uint64_t entangled = 0;  // In the trials with half the threads.
    std::string variation;        // The first rerun that changed it.
    bool is_only_shuffled = true; // By the reruns.
    std::optional<bool> halves_add_up;
    bool is_permutation = false;
    bool is_faulty = false;
    bool is_done_by_either = false; // Both halves of the threads leave a value as all do.
    bool is_contested = false, is_raced_for = false; // Some race in it has a fair winner, or none.
    std::uint64_t excused = 0;
    std::optional<Pool> pool;

    bool is_near(std::uint64_t offset) const;
  };
  using Key = FieldKey;

  bool is_decided(const Output& output, const Scalar& scalar) const;
  bool is_unseen_race(const Field& field) const;
  Field& field_of(Output& output, const Scalar& scalar);
  bool add_evidence(Field& field, std::uint64_t offset);
  void read_rerun(Output& output, std::size_t rerun);
  void read_marks(Output& output);
  std::vector<Field*> open_fields(const std::function<bool(const Field&)>& is_wanted);
  bool is_suspected(const Field& field) const;

  void settle(std::vector<Field*> fields);
  void settle_races(const std::vector<Field*>& fields);
  bool lacks_stores(const Field& field);
  bool examine(Field& field);
  bool may_be_anywhere(const Field& field) const;
  void blame_other_values(Field& field);
  void settle_by_neighbours(Field& field);
  void check_pairs();
  bool must_be_permutation(const Field& field);
  void excuse(Field& field, const std::function<bool(const Scalar&)>& test);
  static std::uint64_t open_count(const Field& field);
  bool split(const std::vector<Field*>& fields);
  void read_halves(Field& field, const recording::Contents& whole, const recording::Contents& one,
                   const recording::Contents& other);
  void note(const Field& field, std::string text);

  Comparison& comparison_;
  bool was_reordered_, was_watched_;
  std::map<Key, Field> fields_;
  std::vector<Offsets> moved_; // By region.
  std::optional<State> whole_;
  unsigned cut_ = 0;
};

} // namespace cuport::compare
