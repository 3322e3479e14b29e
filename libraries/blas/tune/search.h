// The search behind `cuport tune`: a hill climb for each shape, in short rounds.
//
// A shape starts from the method that it has today. Each round tries a few more: other packing and
// splitting for its best kernel, what won on shapes nearby, mutations of its best few, and CLBlast.
// A candidate wins only with a right result, and only after a second race against the leader.
#pragma once

#include "libraries/blas/gemm/any_plan.h"
#include "libraries/blas/tune/trial.h"

#include <optional>
#include <random>

namespace cuport::blas {

class Search {
public:
  struct Round {
    Shape shape;
    std::vector<Method> candidates;
  };

  struct Outcome {
    std::optional<Rule> new_best; // Also the first method measured for a shape.
    bool wrong = false;           // It ran, and its result was not the product.
  };

  // `rules` are the user's so far. Those for other shapes are kept.
  Search(BareQueue& queue, const std::vector<Shape>& shapes, std::vector<Rule> rules,
         bool portable);

  // For the shape that has had the least time. None when nothing is left to try.
  std::optional<Round> next_round();
  Outcome attempt(const Shape& shape, const Method& method);

  const std::vector<Rule>& rules() const { return rules_; }

private:
  struct State {
    Shape shape;
    std::map<Method, double> tried; // Seconds for a call, or infinity.
    std::vector<AnyPlan> proposed;
    std::optional<Method> best;
    double spent = 0;
    int rounds = 0;
    bool exhausted = false;
  };

  State& state_of(const Shape& shape);
  AnyPlan plan_of(const Shape& shape, const Method& method) const;
  Trial::Multiply multiply_of(const Shape& shape, const Method& method);
  std::vector<Method> propose(State& state);
  bool wins(State& state, const Method& method, const Trial::Multiply& multiply);
  Rule adopt(State& state, const Method& method);

  BareQueue& queue_;
  Trial trial_;
  std::vector<State> states_;
  std::vector<Rule> rules_;
  bool portable_;
  std::mt19937 random_{std::random_device()()}; // So that another run tries other methods.
};

} // namespace cuport::blas
