// The memory that a launch names. AMD's runtime learns nothing else of what a kernel touches, and
// lets it overtake each earlier command that names none of the same.
#pragma once

#include "tests/amd/gpu/pages.h"

#include <set>
#include <vector>

namespace gfx {

class Footprint {
public:
  Footprint(std::string kernel, const std::vector<const void*>& arguments,
            std::vector<const void*> declared);

  // Each of these objects, or notes a cost.
  void check_order_after(const Footprint& earlier) const;
  void check_before_running() const;
  void check_reached(const std::vector<Range>& reached) const;

private:
  std::string kernel_;
  std::vector<const void*> declared_;
  std::set<const void*> named_; // The starts of allocations.
};

} // namespace gfx
