// Tuning data: the best method found for each of some shapes.
#pragma once

#include "libraries/blas/sgemm/kernel_config.h"
#include "libraries/blas/sgemm/problem.h"

#include <vector>

namespace cuport::blas {

struct Method {
  KernelConfig kernel;
  // Whether to copy an operand into the kernel's best layout first. 1: unless it nearly has that
  // layout. 2: always.
  int pack_a = 0, pack_b = 0;
  // Work-groups that keep a compute unit busy. Tiles are split along k to reach it; 0 never splits.
  int fill = 0;
  // CLBlast does the work where it can, and the rest of the method is for where it cannot.
  int clblast = 0;

  bool operator==(const Method&) const = default;
  auto operator<=>(const Method&) const = default;
};

bool is_valid(const Method& method);

struct Rule {
  Shape shape;
  Method method;
  int gflops = 0;   // As measured, or 0.
  int portable = 0; // Only for CUPORT_SGEMM=portable.
};

// The rules for one device.
class RuleBook {
public:
  // Those that ship with cuport, under the user's own. Rules that the device cannot run are left
  // out.
  RuleBook(const runtime::Capabilities& device, const std::vector<Rule>& tuned);

  // The nearest rule's, or that of one nearby which should be faster on this call. With `portable`,
  // only among methods with no inline PTX.
  Method choose(const Signature& call, bool portable) const;
  // Every such method, nearest first.
  std::vector<Method> ranked(const Signature& call, bool portable) const;

private:
  struct Entry {
    Rule rule;
    double handicap = 0; // Added to its distance, for a rule measured on another device.
  };
  static double distance(const Signature& call, bool portable, const Entry& entry);
  double predict(const Signature& call, const Rule& rule) const;

  runtime::Capabilities device_;
  std::vector<Entry> entries_;
};

} // namespace cuport::blas
