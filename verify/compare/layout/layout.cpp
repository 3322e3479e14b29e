#include "verify/compare/layout/layout.h"

#include <algorithm>
#include <array>

namespace cuport::compare {
namespace {

using module::MemoryUse;
using module::Type;
using module::TypeKind;
using module::Use;

// In the order in which they are tried. A double's upper half compares well enough as a float.
constexpr std::array kGuesses = {kFloat, kDouble, kHalf, kBFloat16};

// What lies anywhere in a type.
struct TypeSummary {
  std::uint8_t reals = 0; // A bit for each of kGuesses.
  bool integers = false, pointers = false, wide_or_raw = false;
  bool is_packed = false; // A pointer in it is not aligned.
};

// Parts come before the whole, so one sweep downwards reaches each once.
TypeSummary summary_of(const MemoryUse& memory, std::uint32_t whole) {
  TypeSummary summary;
  std::vector<bool> is_part(whole + 1);
  is_part[whole] = true;
  for (std::uint32_t index = whole + 1; index-- > 0;) {
    if (!is_part[index]) continue;
    const Type& type = memory.types[index];
    for (const module::Field& field : type.fields) {
      is_part[field.type] = true;
      summary.is_packed |=
          memory.types[field.type].kind == TypeKind::Pointer && (field.offset | type.size) % 8 != 0;
    }
    if (type.kind == TypeKind::Array) is_part[type.element] = true;
    if (type.kind > TypeKind::Pointer) continue;
    const Format format{type.kind, static_cast<std::uint8_t>(type.size)};
    for (std::size_t i = 0; i < kGuesses.size(); ++i)
      if (format == kGuesses[i]) summary.reals |= 1U << i;
    summary.pointers |= type.kind == TypeKind::Pointer;
    summary.integers |= !format.is_real();
    summary.wide_or_raw |= !format.is_real() && (type.size == 8 || type.size == 1);
  }
  return summary;
}

struct Found {
  const Type* type = nullptr; // Null in padding.
  std::uint64_t within = 0;   // Of the byte, in the scalar.
  std::uint64_t first_alike = 0;
  std::optional<std::uint32_t> shared; // The union that it is in.
};

bool covers(const MemoryUse& memory, const module::Field& field, std::uint64_t offset) {
  return offset >= field.offset && offset - field.offset < memory.types[field.type].size;
}

Found descend(const MemoryUse& memory, std::uint32_t index, std::uint64_t offset,
              std::string* path = nullptr) {
  Found found;
  for (;;) {
    const Type& type = memory.types[index];
    if (type.kind <= TypeKind::Pointer) {
      found.type = &type;
      found.within = offset;
      return found;
    }
    if (type.kind == TypeKind::Array) {
      index = type.element;
      if (path != nullptr) *path += '[' + std::to_string(offset / memory.types[index].size) + ']';
      offset %= memory.types[index].size;
      continue;
    }
    const auto field = std::ranges::find_if(
        type.fields, [&](const module::Field& each) { return covers(memory, each, offset); });
    if (field == type.fields.end()) return found;
    if (type.kind == TypeKind::Union && !found.shared) found.shared = index;
    if (path != nullptr) *path += '.' + field->name;
    found.first_alike += field->offset;
    offset -= field->offset;
    index = field->type;
  }
}

void add_lines(auto& to, const Use& use) {
  to.line = std::max(to.line, use.line);
  to.store_line = std::max(to.store_line, use.store_line);
  to.load_line = std::max(to.load_line, use.load_line);
}

Use all_uses(const module::View& view) {
  Use all;
  for (const Use& use : view.uses) {
    all.facts |= use.facts;
    add_lines(all, use);
  }
  return all;
}

bool is_stored(const module::View& view) { return (all_uses(view).facts & Use::kStored) != 0; }

// An integer below 2^23, or a small negative one, is no plausible float.
bool is_plausible(Format format, std::uint64_t a, std::uint64_t b) {
  if (format.is_normal(a) || format.is_normal(b)) return true;
  const auto is_usual_nan = [](std::uint64_t bits) {
    return bits == 0x7FFFFFFF || (bits & 0x7FFFFFFF) == 0x7FC00000;
  };
  return format == kFloat && is_usual_nan(a) && is_usual_nan(b);
}

std::int64_t floor_divide(std::int64_t value, std::uint64_t by) {
  const auto divisor = static_cast<std::int64_t>(std::min<std::uint64_t>(by, INT64_MAX));
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

} // namespace

std::uint64_t first_alike(const MemoryUse& memory, std::uint32_t type, std::uint64_t offset) {
  const Found found = descend(memory, type, offset);
  return found.first_alike + (found.type != nullptr ? found.within : 1);
}

std::string path_to(const MemoryUse& memory, std::uint32_t type, std::uint64_t offset) {
  std::string path;
  descend(memory, type, offset, &path);
  return path;
}

Scalar guessed(Scalar scalar, std::uint64_t offset, std::uint64_t word, std::uint64_t other_word) {
  for (std::size_t i = 0; i < kGuesses.size(); ++i) {
    const Format format = kGuesses[i];
    // The lower half of any integer looks like a half.
    if ((scalar.guesses >> i & 1) == 0 || (format.size == 2 && (scalar.guesses & 3) != 0)) continue;
    const std::uint64_t start = offset / format.size * format.size;
    const auto part = [&](std::uint64_t whole) {
      return whole << (64 - 8 * (start % 8 + format.size)) >> (64 - 8 * format.size);
    };
    if (!is_plausible(format, part(word), part(other_word))) continue;
    scalar.offset = start;
    scalar.format = format;
    return scalar;
  }
  if (scalar.format.is_real()) scalar.format.kind = TypeKind::Unsigned;
  return scalar;
}

Layout::Layout(const MemoryUse& memory, std::uint64_t size, std::vector<Anchor> anchors)
    : memory_(&memory), size_(size) {
  std::ranges::stable_sort(anchors, {}, &Anchor::origin);
  for (auto first = anchors.begin(); first != anchors.end();) {
    const auto last =
        std::ranges::upper_bound(first, anchors.end(), first->origin, {}, &Anchor::origin);
    const Span& span = inputs_.emplace_back(span_of({first, last}));
    if (span.is_stored) outputs_.push_back(span);
    first = last;
  }
  if (outputs_.empty()) outputs_ = inputs_;
  for (const Anchor& anchor : anchors) {
    std::vector<std::uint32_t> views = memory.views[anchor.view].casts;
    views.push_back(anchor.view);
    for (const std::uint32_t view : views) {
      const TypeSummary summary = summary_of(memory, memory.views[view].type);
      has_pointers_ |= summary.pointers;
      is_packed_ |= summary.pointers && (summary.is_packed || anchor.origin % 8 != 0);
      may_hide_addresses_ |= summary.wide_or_raw;
      facts_ |= all_uses(memory.views[view]).facts;
    }
  }
}

Layout::Span Layout::span_of(std::span<const Anchor> together) const {
  const MemoryUse& memory = *memory_;
  Span span{.anchor = together.front()};
  std::vector<std::uint32_t> views;
  for (const Anchor& anchor : together) {
    std::vector<std::uint32_t> own = memory.views[anchor.view].casts;
    own.push_back(anchor.view);
    const bool stores =
        std::ranges::any_of(own, [&](std::uint32_t view) { return is_stored(memory.views[view]); });
    if (stores && !span.is_stored) span.anchor = anchor;
    span.is_stored |= stores;
    views.insert(views.end(), own.begin(), own.end());
  }
  const module::View& declared = memory.views[span.anchor.view];
  span.type = declared.type;
  // A void* or a char* that is only ever cast, and to one type, points to that type.
  if (memory.types[declared.type].size == 1 && declared.uses.empty() && declared.casts.size() == 1)
    span.type = memory.views[declared.casts[0]].type;

  const TypeSummary own = summary_of(memory, span.type);
  for (const std::uint32_t index : views) {
    const module::View& view = memory.views[index];
    if (view.type == span.type) {
      span.views.push_back(index);
      continue;
    }
    const Use all = all_uses(view);
    span.rest.facts |= all.facts & ~Use::kHandle;
    add_lines(span.rest, all);
    if (span.is_stored && !is_stored(view)) continue;
    const TypeSummary other = summary_of(memory, view.type);
    if (own.reals == 0) span.guesses |= other.reals;
    // Halves are moved, and floats are swapped atomically, as integers that are none.
    const bool is_plain = (all.facts & (Use::kStored | Use::kAtomic)) == Use::kStored;
    if (other.integers && is_plain && !own.integers) span.guesses |= own.reals & 3;
  }
  // Of memory that the translator could not follow, all that is known is the kernel's types.
  if (span.anchor.view == 0)
    for (std::uint32_t type = 0; type < memory.types.size(); ++type)
      if (memory.types[type].kind == TypeKind::Float)
        span.guesses |= summary_of(memory, type).reals;
  return span;
}

std::size_t Layout::index_of(const std::vector<Span>& spans, std::uint64_t offset) {
  const auto next = std::ranges::upper_bound(spans, static_cast<std::int64_t>(offset), {},
                                             [](const Span& span) { return span.anchor.origin; });
  return next == spans.begin() ? 0 : next - spans.begin() - 1;
}

Scalar Layout::at(const std::vector<Span>& spans, std::uint64_t offset) const {
  const std::size_t index = index_of(spans, offset);
  const Span& span = spans[index];
  const Type& whole = memory_->types[span.type];
  const std::int64_t distance = static_cast<std::int64_t>(offset) - span.anchor.origin;
  const Found found =
      descend(*memory_, span.type, distance - floor_divide(distance, whole.size) * whole.size);
  Scalar scalar{.offset = offset,
                .is_padding = found.type == nullptr,
                .guesses = found.shared ? summary_of(*memory_, *found.shared).reals : span.guesses,
                .facts = span.rest.facts,
                .field = {static_cast<std::uint32_t>(index), found.first_alike},
                .run_end = offset + 1};
  add_lines(scalar, span.rest);
  // The ends of the memory may cut through an object.
  if (scalar.is_padding || found.within > offset ||
      offset - found.within + found.type->size > size_)
    return scalar;
  scalar.offset -= found.within;
  scalar.format = {found.type->kind, static_cast<std::uint8_t>(found.type->size)};
  scalar.run_end = scalar.offset + scalar.format.size;
  if (found.type == &whole && scalar.guesses == 0) {
    const std::uint64_t end =
        index + 1 < spans.size()
            ? std::clamp<std::int64_t>(spans[index + 1].anchor.origin, 0, size_)
            : size_;
    if (end > scalar.run_end) scalar.run_end += (end - scalar.run_end) / whole.size * whole.size;
  }
  for (const std::uint32_t view : span.views) {
    const std::vector<Use>& uses = memory_->views[view].uses;
    const auto use = std::ranges::lower_bound(uses, found.first_alike, {}, &Use::offset);
    if (use == uses.end() || use->offset != found.first_alike) continue;
    scalar.facts |= use->facts;
    add_lines(scalar, *use);
    const module::View& target = memory_->views[use->target];
    scalar.is_followed |= !target.uses.empty() || !target.casts.empty();
  }
  return scalar;
}

std::int64_t Layout::index_at(std::uint64_t offset) const {
  const Span& span = outputs_[index_of(outputs_, offset)];
  return floor_divide(static_cast<std::int64_t>(offset) - span.anchor.origin,
                      memory_->types[span.type].size);
}

std::uint64_t Layout::alike_in(std::uint64_t index, std::uint64_t offset) const {
  const Span& span = outputs_[index_of(outputs_, offset)];
  return offset + (index - index_at(offset)) * memory_->types[span.type].size;
}

Place Layout::place_of(std::int64_t offset) const {
  const Span& span = outputs_[index_of(outputs_, offset)];
  const std::uint64_t size = memory_->types[span.type].size;
  const std::int64_t distance = offset - span.anchor.origin;
  const std::int64_t index = floor_divide(distance, size);
  const std::string path = path_to(*memory_, span.type, distance - index * size);
  const std::string& name = span.anchor.name;
  if (span.anchor.is_single && index == 0) return {span.anchor.parameter, name + path, name + path};
  return {span.anchor.parameter, name + '[' + std::to_string(index) + ']' + path,
          path.empty() ? name : name + "[]" + path, index};
}

} // namespace cuport::compare
