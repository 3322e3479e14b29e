// Chooses a method for a call from the rules that ship with cuport and the user's own.
#pragma once

#include "libraries/blas/gemm/rule.h"

namespace cuport::blas {

// The rules for one device.
class RuleBook {
public:
  // Those that ship with cuport, under the user's own. Rules that the device cannot run are left
  // out.
  RuleBook(const runtime::Capabilities& device, const std::vector<Rule>& tuned);

  // Where SGEMM's kernels were measured, that of a rule for this very shape, or else the model's
  // choice. Elsewhere the nearest rule's, or that of one which should be faster on this call. With
  // `portable`, only among methods in plain OpenCL C. Where no rule is near, the typed family has
  // defaults.
  Method choose(const Signature& call, bool portable) const;
  // Every such method, the most promising first.
  std::vector<Method> ranked(const Signature& call, bool portable) const;

private:
  struct Entry {
    Rule rule;
    double handicap = 0; // Added to its distance, for a rule measured on another device.
  };
  static double distance(const Signature& call, bool portable, const Entry& entry);
  double predict(const Signature& call, const Rule& rule) const;
  std::vector<Method> measured_for(const Signature& call, bool portable) const;
  Method fastest_beside(const Entry& nearest, const Signature& call, bool portable) const;

  runtime::Capabilities device_;
  std::vector<Entry> entries_;
};

} // namespace cuport::blas
