#include "translator/emit/types.h"

#include "translator/emit/text.h"

#include <algorithm>
#include <numeric>

namespace cuport::emit {
namespace {

using ir::Type;
using ir::TypeKind;

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

// On AMD's devices, local and private pointers have 32 bits. No such struct is ever read as bytes.
bool has_fixed_size(const Type* type) {
  type = ir::without_arrays(type);
  if (type->is_pointer())
    return type->access.space != ir::Space::Local && type->access.space != ir::Space::Private;
  return type->record == nullptr ||
         std::ranges::all_of(type->record->fields,
                             [](const ir::Field& field) { return has_fixed_size(field.type); });
}

std::string keyword_of(const ir::Record* record) { return record->is_union ? "union " : "struct "; }

// The struct that C needs to have defined before it can spell the type, or some other type. That
// is so for the elements of an array, even behind a pointer.
const Type* needed_whole(const Type* type) {
  const Type* needed = type;
  for (; type->element != nullptr && !type->is_tagged(); type = type->element)
    if (type->is(TypeKind::Array)) needed = type->element;
  return needed;
}

// `{0}` clears the first member of a union, so the widest goes there. The tail comes last.
std::vector<std::size_t> printing_order(const ir::Record& record) {
  std::vector<std::size_t> order(record.fields.size());
  std::iota(order.begin(), order.end(), 0);
  const auto size = [&](std::size_t i) { return ir::size_of(record.fields[i].type); };
  if (record.is_union && !order.empty())
    std::iter_swap(order.begin(), std::ranges::max_element(order, {}, size));
  order.push_back(record.fields.size());
  return order;
}

} // namespace

// Clang lets vectors and bytes alias anything.
bool has_strict_aliasing(const Type* type) {
  return !type->is(TypeKind::Void) && !type->is(TypeKind::Vector) &&
         !(type->is(TypeKind::Int) && type->bits == 8);
}

void TypeWriter::add(const Type* type) {
  while (type->element != nullptr) type = type->element;
  if (type->record == nullptr || records_.contains(type->record)) return;
  Entry& entry = records_[type->record];
  order_.push_back(type);
  plan(type->record, entry);
  entry.name = namer_.everywhere(type->record->name);
  for (const ir::Field& field : type->record->fields) add(field.type);
}

void TypeWriter::plan(const ir::Record* record, Entry& entry) {
  std::set<std::string> names;
  for (const ir::Field& field : record->fields) {
    entry.fields.push_back(namer_.field(field.name, names));
    const std::uint64_t alignment = ir::alignment_of(field.type);
    entry.is_packed |= field.offset % alignment != 0 || alignment > record->alignment;
  }
  std::uint64_t end = 0;
  for (std::size_t i = 0; i <= record->fields.size(); ++i) {
    const bool is_tail = i == record->fields.size();
    const std::uint64_t offset = is_tail ? record->size : record->fields[i].offset;
    const std::uint64_t alignment = is_tail           ? record->alignment
                                    : entry.is_packed ? 1
                                                      : ir::alignment_of(record->fields[i].type);
    if (round_up(end, padded_.contains(record) ? 1 : alignment) < offset)
      entry.padding[i] = "char " + namer_.field("padding", names) + "[" +
                         std::to_string(offset - (record->is_union ? 0 : end)) + "]";
    if (!is_tail) end = std::max(end, offset + ir::size_of(record->fields[i].type));
  }
}

const std::string& TypeWriter::field_name(const Type* type, unsigned index) const {
  static const std::vector<std::string> kComponents = {"x", "y", "z", "w"};
  return (type->record != nullptr ? records_.at(type->record).fields : kComponents).at(index);
}

bool TypeWriter::needs_designators(const ir::Record* record) const {
  return record->is_union || !records_.at(record).padding.empty();
}

std::string TypeWriter::specifier(const Type* type) {
  if (type->is_tagged()) return "ulong";
  return type->record != nullptr ? records_.at(type->record).name : ir::scalar_name(type);
}

std::string TypeWriter::declaration(const Type* type, const std::string& name,
                                    const std::string& prefix,
                                    const std::vector<std::string>& extents) {
  std::string declarator = name;
  std::string qualifiers = prefix;
  bool may_alias = false;
  for (std::size_t depth = 0;; ++depth, type = type->element) {
    if (type->is(TypeKind::Array)) {
      if (declarator.starts_with('*')) declarator = "(" + declarator + ")";
      const std::string size = depth < extents.size() ? extents[depth]
                               : type->count == 0     ? ""
                                                      : std::to_string(type->count);
      declarator += "[" + size + "]";
      continue;
    }
    if (may_alias || !type->is_pointer() || type->is_tagged()) break;
    if (declarator.empty() && qualifiers.ends_with(' ')) qualifiers.pop_back();
    const bool is_bare = qualifiers.empty() && (declarator.empty() || declarator[0] == '*');
    declarator = (is_bare ? "*" : "* ") + qualifiers + declarator;
    const ir::Access& access = type->access;
    qualifiers = access.space == ir::Space::Private || access.space == ir::Space::Unknown
                     ? ""
                     : "__" + ir::space_name(access.space) + " ";
    if (access.is_const && access.space != ir::Space::Constant) qualifiers += "const ";
    if (access.is_volatile) qualifiers += "volatile ";
    may_alias = (access.may_alias || (alias_global_ && access.space == ir::Space::Global)) &&
                has_strict_aliasing(ir::without_arrays(type->element));
  }
  if (declarator.starts_with("(* ")) declarator.erase(2, 1);
  const bool joins = declarator.empty() || declarator[0] == '*' || declarator[0] == '[';
  return qualifiers + (may_alias ? alias(type) : specifier(type)) + (joins ? "" : " ") + declarator;
}

std::string TypeWriter::alias(const Type* type) {
  if (const auto found = aliases_.find(type); found != aliases_.end()) return found->second;
  declare_early(type);
  const std::string name =
      namer_.everywhere((type->is_pointer() ? "pointer" : specifier(type)) + "_alias");
  const std::string definition =
      "typedef " + declaration(type, name) + " __attribute__((may_alias));\n";
  const Type* needed = needed_whole(type);
  (needed != type && needed->record != nullptr ? records_.at(needed->record).aliases : early_) +=
      definition;
  return aliases_[type] = name;
}

// A name for double where there is that type, and else for another.
std::string TypeWriter::stand_in(const std::string& name, const std::string& otherwise) {
  if (stand_ins_.insert(name).second)
    early_ += "#ifdef cl_khr_fp64\ntypedef double " + name + ";\n#else\ntypedef " + otherwise +
              " " + name + ";\n#endif\n";
  return name;
}

std::string TypeWriter::name_in_cast(const Type* type) {
  return spares_doubles_ && type == ir::float_type(64) ? stand_in("__widest_real", "float")
                                                       : name(type);
}

std::string TypeWriter::member(const ir::Field& field, const std::string& name) {
  const std::string prefix = field.is_volatile ? "volatile " : "";
  return spares_doubles_ && field.type == ir::float_type(64)
             ? prefix + stand_in("__stored_double", "ulong") + " " + name
             : declaration(field.type, name, prefix);
}

void TypeWriter::declare_early(const Type* type) {
  while (type->element != nullptr) type = type->element;
  if (type->record == nullptr) return;
  Entry& entry = records_.at(type->record);
  if (!entry.is_declared_early)
    early_ += "typedef " + keyword_of(type->record) + entry.name + " " + entry.name + ";\n";
  entry.is_declared_early = true;
}

std::string TypeWriter::definitions() {
  for (const Type* type : order_) {
    for (const ir::Field& field : type->record->fields) {
      if (!ir::without_arrays(field.type)->is_pointer()) continue;
      declare_early(field.type);
      name(field.type);
    }
  }
  std::string text;
  for (const Type* type : order_) text += define(type);
  return early_ + (early_.empty() ? "" : "\n") + text;
}

std::string TypeWriter::define(const Type* type) {
  const ir::Record* record = type->record;
  if (record == nullptr || records_.at(record).is_defined) return "";
  Entry& entry = records_.at(record);
  entry.is_defined = true;
  std::string text;
  std::uint64_t natural = 1;
  for (const ir::Field& field : record->fields) {
    text += define(needed_whole(field.type));
    if (!entry.is_packed) natural = std::max(natural, ir::alignment_of(field.type));
  }
  for (const std::string& line : record->comment) text += line_comment(line) + "\n";
  text += (entry.is_declared_early ? "" : "typedef ") + keyword_of(record);
  if (entry.is_packed) text += "__attribute__((packed)) ";
  if (record->alignment > natural)
    text += "__attribute__((aligned(" + std::to_string(record->alignment) + "))) ";
  text += (entry.is_declared_early ? entry.name + " " : "") + "{\n";
  for (const std::size_t i : printing_order(*record)) {
    if (entry.padding.contains(i)) text += "  " + entry.padding[i] + ";\n";
    if (i == record->fields.size()) break;
    for (const std::string& line : record->fields[i].comment)
      text += "  " + line_comment(line) + "\n";
    text += "  " + member(record->fields[i], entry.fields[i]) + ";\n";
  }
  text += entry.is_declared_early ? "};\n" : "} " + entry.name + ";\n";
  const char* suffix = entry.name.ends_with('_') ? "has_cuda_size" : "_has_cuda_size";
  if (!record->fields.empty() && has_fixed_size(type))
    size_checks_ += "typedef char " + namer_.everywhere(entry.name + suffix) + "[sizeof(" +
                    entry.name + ") == " + std::to_string(record->size) + " ? 1 : -1];\n";
  return text + entry.aliases + "\n";
}

} // namespace cuport::emit
