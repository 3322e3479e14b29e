// Spells types, and writes the definitions of the structs among them.
#pragma once

#include "translator/emit/namer.h"
#include "translator/ir/type.h"

namespace cuport::emit {

// Whether a compiler may assume that memory of this type is not reached under another.
bool has_strict_aliasing(const ir::Type* type);

class TypeWriter {
public:
  explicit TypeWriter(Namer& namer) : namer_(namer) {}

  // While this holds, no compiler may assume that two global pointers of different types differ.
  void let_global_alias(bool may_alias) { alias_global_ = may_alias; }

  // All padding of these structs becomes members. Say so before adding them.
  void spell_padding(const std::set<const ir::Record*>& records) {
    padded_.insert(records.begin(), records.end());
  }

  // Casts to double and members of that type get stand-ins on a device that lacks it.
  void spare_doubles() { spares_doubles_ = true; }

  // Names a type's structs and their fields. Every type must come here before it is spelled.
  void add(const ir::Type* type);

  // `prefix` holds the qualifiers of the object itself: "__local ", "const ". `extents` spell the
  // outermost array sizes.
  std::string declaration(const ir::Type* type, const std::string& name,
                          const std::string& prefix = "",
                          const std::vector<std::string>& extents = {});
  std::string name(const ir::Type* type) { return declaration(type, ""); }
  std::string name_in_cast(const ir::Type* type);
  const std::string& field_name(const ir::Type* type, unsigned index) const;
  // Whether a braced list must name its fields.
  bool needs_designators(const ir::Record* record) const;

  std::string definitions();
  // Declarations that fail if a driver gives one of those structs another size than CUDA does.
  const std::string& size_checks() const { return size_checks_; }

private:
  struct Entry {
    std::string name;
    std::vector<std::string> fields;
    std::map<std::size_t, std::string> padding; // Declarations, by the field that they come before.
    std::string aliases; // The may_alias types that must follow the definition.
    bool is_packed = false;
    bool is_declared_early = false;
    bool is_defined = false;
  };

  void plan(const ir::Record* record, Entry& entry);
  std::string specifier(const ir::Type* type);
  std::string alias(const ir::Type* type);
  void declare_early(const ir::Type* type);
  std::string stand_in(const std::string& name, const std::string& otherwise);
  std::string member(const ir::Field& field, const std::string& name);
  std::string define(const ir::Type* type);

  Namer& namer_;
  bool alias_global_ = false;
  bool spares_doubles_ = false;
  std::set<std::string> stand_ins_;
  std::set<const ir::Record*> padded_;
  std::map<const ir::Record*, Entry> records_;
  std::vector<const ir::Type*> order_;
  std::map<const ir::Type*, std::string> aliases_;
  std::string size_checks_;
  std::string early_; // Forward declarations and may_alias types.
};

} // namespace cuport::emit
