#include "translator/passes/sync/lanes/variables.h"

#include <algorithm>
#include <utility>

namespace cuport::passes::lanes {

bool is_followed(const ir::Type* type) {
  if (type->record != nullptr)
    return std::ranges::any_of(type->record->fields, is_followed, &ir::Field::type);
  return type->is_integer() || type->is_pointer() ||
         (type->element != nullptr && is_followed(type->element));
}

Polynomial Variables::address_of(const ir::Variable* variable) {
  // All the dynamic shared arrays of a kernel are one.
  const bool is_dynamic = variable->storage == ir::Storage::DynamicShared;
  const auto [entry, is_new] = addresses_.try_emplace(is_dynamic ? nullptr : variable);
  if (is_new) entry->second = symbols_.add({.kind = SymbolKind::Address, .variable = variable});
  return entry->second;
}

void Variables::set(const ir::Variable* variable, Contents contents) {
  if (variable->is_changed_through_pointer && is_followed(variable->type))
    indirect_.insert(variable);
  contents_[variable] = std::move(contents);
}

std::pair<const ir::Variable*, Polynomial> Variables::locate(const Polynomial& address) const {
  for (const auto& [monomial, coefficient] : address.terms)
    if (monomial.size() == 1 && symbols_[monomial[0]].variable != nullptr)
      return {symbols_[monomial[0]].variable, address - Polynomial::of(monomial[0])};
  return {};
}

Polynomial Variables::blend(const Contents& contents, const Polynomial& cause) {
  std::vector<Polynomial> operands = {cause};
  for (const auto& [offset, scalar] : contents) operands.push_back(scalar.value);
  return symbols_.numbered("blend",
                           {.kind = SymbolKind::Function, .operands = std::move(operands)});
}

Contents Variables::load(const Polynomial& address, const ir::Type* type) {
  if (!is_followed(type)) return {};
  const auto [variable, offset] = locate(address);
  const std::int64_t key = type->is_scalar() ? 0 : kAnyOffset;
  if (variable == nullptr) return {{key, {symbols_.unknown()}}};
  Contents& whole = contents_[variable];
  if (!offset.constant()) {
    // Elements that were never set are missing, so the rest may not be all that varies.
    if (whole.empty()) whole[kAnyOffset] = {symbols_.unknown()};
    return {{key, {blend(whole, offset)}}};
  }
  const std::int64_t first = offset.coefficient({});
  const std::int64_t end = first + static_cast<std::int64_t>(size_of(type));
  Contents part;
  for (auto each = whole.lower_bound(std::max<std::int64_t>(first, 0));
       each != whole.end() && each->first < end; ++each)
    part[each->first - first] = each->second;
  if (type->is_scalar() && part.size() == 1 && part.contains(0)) return part;
  if (const auto rest = whole.find(kAnyOffset); rest != whole.end())
    part[kAnyOffset] = {blend({*rest}, offset)};
  if (!type->is_scalar()) return part;
  return {{0, whole[first] = {part.empty() ? symbols_.unknown() : blend(part, offset)}}};
}

void Variables::store(const Polynomial& address, const ir::Type* type, const Contents& contents) {
  const auto [variable, offset] = locate(address);
  if (variable == nullptr) {
    if (!is_followed(type)) return;
    const Polynomial stored = symbols_.unknown({blend(contents, {})});
    for (const ir::Variable* each : indirect_)
      for (auto& [key, scalar] : contents_[each]) scalar = {blend({{0, scalar}}, stored)};
    return;
  }
  if (!is_followed(variable->type)) return;
  Contents& whole = contents_[variable];
  // What is not followed still takes the place of what was there.
  const Contents given =
      contents.empty() && type->is_scalar() ? Contents{{0, {symbols_.unknown()}}} : contents;
  if (!offset.constant()) {
    whole = {{kAnyOffset, {blend(whole, blend(given, offset))}}};
    return;
  }
  const std::int64_t first = std::max<std::int64_t>(offset.coefficient({}), 0);
  whole.erase(whole.lower_bound(first),
              whole.lower_bound(first + static_cast<std::int64_t>(size_of(type))));
  for (const auto& [key, scalar] : given) {
    if (key != kAnyOffset)
      whole[first + key] = scalar;
    else
      whole[key] = {blend({{0, whole[key]}}, scalar.value)};
  }
}

Snapshot Variables::save(const std::set<const ir::Variable*>& named, bool with_indirect) {
  Snapshot snapshot;
  for (const ir::Variable* variable : named)
    if (const auto found = contents_.find(variable); found != contents_.end())
      snapshot.insert(*found);
  if (with_indirect)
    for (const ir::Variable* variable : indirect_) snapshot[variable] = contents_[variable];
  return snapshot;
}

Snapshot Variables::restore(const Snapshot& snapshot) {
  Snapshot replaced;
  for (const auto& [variable, contents] : snapshot)
    replaced[variable] = std::exchange(contents_[variable], contents);
  return replaced;
}

void Variables::merge(const Snapshot& other, const Polynomial& cause) {
  for (const auto& [variable, theirs] : other) {
    Contents& ours = contents_[variable];
    Contents both = ours;
    both.insert(theirs.begin(), theirs.end());
    for (auto& [key, scalar] : both) {
      Contents sides;
      for (const Contents* side : {&std::as_const(ours), &theirs}) {
        const auto found = side->find(side->contains(key) ? key : kAnyOffset);
        if (found != side->end()) sides[std::ssize(sides)] = found->second;
      }
      if (sides.size() < 2 || sides[0] != sides[1]) scalar = {blend(sides, cause)};
    }
    ours = std::move(both);
  }
}

} // namespace cuport::passes::lanes
