// C++ types as IR types, at CUDA's sizes and offsets.
//
// A reference is a pointer, an enumeration is its integer, and a base class is a field. Empty
// bases have no field. Bit-fields and members of types that we lack are plain
// bytes, so such a class can still be copied and its other members used.
#pragma once

#include "translator/frontend/lower/unit/source_text.h"

namespace cuport::frontend {

// A class that has no data. Its one byte may belong to a neighbour, so it is never stored.
bool is_empty_class(clang::QualType type);

// C++ passes and returns such a class by its address, so that it is never copied bit by bit.
bool is_passed_by_address(clang::QualType type);

bool is_texture_handle(clang::QualType type);

// An enumeration that is held in one counts too.
bool is_int128(clang::QualType type);
// The struct or a function of cuport/device/int128.h.
const clang::Decl* part_of_int128(clang::ASTContext& context, llvm::StringRef name);

// Refuses a type that the host lays out otherwise, or that leads to one through pointers.
void check_shared_with_host(clang::QualType type);

// A pointer to a data member is its offset, so null is -1.
ir::Expr null_member_pointer();

class TypeLowering {
public:
  TypeLowering(clang::ASTContext& context, ir::Program& program, SourceText& text)
      : context_(context), program_(program), text_(text) {}

  const ir::Type* of(clang::QualType type);
  const ir::Type* pointer_to(clang::QualType pointee);

  // Where a member or a direct base lies in its class.
  struct Slot {
    std::optional<unsigned> field; // None if it must be reached by its offset.
    std::int64_t offset = 0;
  };
  Slot slot(const clang::FieldDecl* field);
  Slot slot(const clang::CXXRecordDecl* derived, const clang::CXXRecordDecl* base);

  // Whether a class that derives from this one may keep members in its padding.
  bool lends_tail(const clang::RecordDecl* decl) const;
  // Where an object that is set to zero has pointers to data members, whose bytes are not zero.
  std::vector<std::int64_t> member_pointer_offsets(clang::QualType type) const;

  // The part of `object` in that slot.
  ir::Expr part(ir::Expr object, const Slot& slot, clang::QualType type);

private:
  const ir::Type* scalar(clang::QualType type);
  const ir::Type* record(const clang::RecordDecl* decl);
  const ir::Type* native_vector(const clang::RecordDecl* decl);
  void lay_out(const clang::CXXRecordDecl* decl, ir::Record& record);

  clang::ASTContext& context_;
  ir::Program& program_;
  SourceText& text_;
  std::map<const clang::RecordDecl*, const ir::Type*> records_;
  // By class, and member or base.
  std::map<std::pair<const clang::Decl*, const clang::Decl*>, unsigned> fields_;
};

} // namespace cuport::frontend
