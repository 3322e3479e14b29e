#include "translator/passes/memory/heap.h"

#include <functional>

namespace cuport::passes::heap {
namespace {

using module::Use;

void each_scalar(const ir::Type* type, std::uint64_t offset,
                 const std::function<void(std::uint64_t, const ir::Type*)>& look) {
  type = ir::without_arrays(type);
  if (type->record != nullptr) {
    for (const ir::Field& field : type->record->fields)
      each_scalar(field.type, offset + field.offset, look);
  } else if (type->is(ir::TypeKind::Vector)) {
    for (unsigned i = 0; i < type->count; ++i) look(offset + field_offset(type, i), type->element);
  } else {
    look(offset, type);
  }
}

bool has_part(const ir::Type* whole, std::uint64_t offset, const ir::Type* part) {
  whole = ir::without_arrays(whole);
  if (offset == 0 && whole == part) return true;
  if (whole->record == nullptr) return false;
  for (const ir::Field& field : whole->record->fields)
    if (field.offset <= offset && has_part(field.type, offset - field.offset, part)) return true;
  return false;
}

Cell moved(Cell cell, std::uint64_t offset) {
  if (cell.offset != Cell::kAnywhere) cell.offset += offset;
  return cell;
}

} // namespace

bool Scalar::add(const Scalar& other) {
  const std::pair before(facts, targets.size());
  facts |= other.facts;
  targets.insert(other.targets.begin(), other.targets.end());
  return before != std::pair(facts, targets.size());
}

Scalar joined(const Value& value) {
  Scalar all;
  for (const auto& [offset, scalar] : value) all.add(scalar);
  return all;
}

Value spread(const Scalar& scalar, const ir::Type* type) {
  Value value;
  each_scalar(type, 0, [&](std::uint64_t offset, const ir::Type*) { value[offset] = scalar; });
  return value;
}

std::uint32_t Heap::add(const ir::Type* type, bool is_from_host) {
  const auto index = static_cast<std::uint32_t>(objects_.size());
  objects_.push_back(
      {.type = ir::without_arrays(type), .is_from_host = is_from_host, .whole = index});
  return index;
}

std::uint32_t Heap::target_of(Cell cell, const ir::Type* scalar) {
  std::uint32_t& target = objects_[cell.object].uses[cell.offset].target;
  if (target != 0) return target;
  const bool is_integer = !scalar->is_pointer();
  const ir::Type* type = is_integer ? ir::void_type() : ir::without_arrays(scalar->element);
  // A list or a tree leads back to the object that stands for all its nodes.
  for (std::uint32_t up = cell.object; objects_[up].parent != 0; up = objects_[up].parent)
    if (objects_[up].type == type && objects_[up].is_integer == is_integer) return target = up;
  target = add(type, true);
  objects_[target].parent = cell.object;
  objects_[target].is_integer = is_integer;
  return target;
}

Value Heap::load(const Scalar& address, const ir::Type* type, unsigned line) {
  Value value;
  each_scalar(type, 0, [&](std::uint64_t offset, const ir::Type* part) {
    Scalar& scalar = value[offset];
    scalar.facts |= address.facts & ~kOrigin;
    for (const Cell start : address.targets) {
      const Cell cell = moved(start, offset);
      const Object& object = objects_[cell.object];
      for (const auto& [at, held] : object.cells)
        if (at == cell.offset || at == Cell::kAnywhere || cell.offset == Cell::kAnywhere)
          scalar.add(held);
      if (!object.is_from_host) continue;
      Use& use = objects_[cell.object].uses[cell.offset];
      use.facts |= Use::kLoaded;
      if (use.load_line == 0) use.load_line = line;
      scalar.facts |= Use::kCopied;
      if (object.parent != 0 && !part->is_pointer()) scalar.facts |= kFromManyToOne;
      if (part->is_pointer() || (part->is_integer() && part->bits == 64))
        scalar.targets.insert({target_of(cell, part), 0});
    }
  });
  return value;
}

void Heap::store(const Scalar& address, const Value& value, std::uint32_t facts, unsigned line) {
  const std::uint32_t placed =
      ((address.facts & Use::kOrdered) != 0 ? Use::kSlot : 0) | (address.facts & Use::kTimed);
  for (const Cell start : address.targets) {
    for (const auto& [offset, scalar] : value) {
      const Cell cell = moved(start, offset);
      Object& object = objects_[cell.object];
      // A pointer that has strayed from its type must not grow the object for ever.
      if (cell.offset != Cell::kAnywhere && cell.offset >= ir::size_of(object.type)) continue;
      changed_ |= object.cells[cell.offset].add(scalar);
      changed_ |= object.cells[cell.offset].add({.facts = address.facts & ~kOrigin});
      if (!object.is_from_host) continue;
      Use& use = object.uses[cell.offset];
      const std::uint32_t all = Use::kStored | facts | placed | scalar.facts;
      use.facts |= all;
      if ((all & (Use::kAtomic | Use::kOrdered | Use::kSlot)) != 0 &&
          (facts & Use::kExchanged) == 0)
        use.facts |= kOtherwiseOrdered;
      for (const Cell target : scalar.targets)
        if (!objects_[target.object].is_from_host) use.facts |= Use::kOwnAddress;
      if (use.store_line == 0) use.store_line = line;
      if (use.line == 0 &&
          (all & (Use::kSlot | Use::kOrdered | Use::kTimed | Use::kContended)) != 0)
        use.line = line;
    }
  }
}

Cell Heap::cast(Cell cell, const ir::Type* element) {
  element = ir::without_arrays(element);
  const Object& object = objects_[cell.object];
  if (element->is(ir::TypeKind::Void) || has_part(object.type, cell.offset, element)) return cell;
  Object& whole = objects_[object.whole];
  if (whole.type == element) return {object.whole, 0};
  if (!object.is_from_host) return {cell.object, Cell::kAnywhere};
  for (const std::uint32_t known : whole.casts)
    if (objects_[known].type == element) return {known, 0};
  const std::uint32_t view = whole.casts.emplace_back(add(element, true));
  objects_[view].whole = objects_[view].parent = object.whole;
  return {view, 0};
}

void Heap::use_as_handle(const Scalar& handle) {
  for (const Cell cell : handle.targets)
    objects_[cell.object].is_handle = objects_[cell.object].is_integer;
}

} // namespace cuport::passes::heap
