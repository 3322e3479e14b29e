#include "tests/amd/driver/footprint.h"

#include "tests/amd/driver/allocations.h"
#include "tests/amd/driver/objections.h"

#include <algorithm>

namespace gfx {

Footprint::Footprint(std::string kernel, const std::vector<const void*>& arguments,
                     std::vector<const void*> declared)
    : kernel_(std::move(kernel)), declared_(std::move(declared)) {
  const auto name = [this](const void* address) {
    if (const auto allocation = allocation_at(address)) named_.insert(allocation->start);
  };
  std::ranges::for_each(arguments, name);
  std::ranges::for_each(declared_, name);
}

void Footprint::check_order_after(const Footprint& earlier) const {
  if (std::ranges::none_of(named_, [&](const void* each) { return earlier.named_.contains(each); }))
    note_cost(kernel_ + " names no memory of " + earlier.kernel_ + ", and may overtake it");
}

void Footprint::check_before_running() const {
  for (const void* address : declared_)
    if (!allocation_at(address)) object(kernel_ + " declares freed memory, and would be dropped");
}

void Footprint::check_reached(const std::vector<Range>& reached) const {
  for (const Range& pages : reached) {
    const auto allocation = allocation_at(reinterpret_cast<const void*>(pages.begin));
    if (!allocation) continue; // Its code, its arguments, or the program's own memory.
    if (!named_.contains(allocation->start))
      object(kernel_ + " reached memory that it does not name, and would run out of order");
    if (allocation->kind == MemoryKind::FineSvm)
      note_cost(kernel_ + " reached fine-grained SVM, which is host memory");
  }
}

} // namespace gfx
