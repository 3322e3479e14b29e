// Virtual calls, as ir/dispatch.h has calls through pointers.
//
// Where C++ keeps a pointer to a table, an object keeps a number that names its class and the place
// of that base within it. A call compares the number with those of all classes that the source has.
#pragma once

#include "translator/frontend/lower/unit/function_pointers.h"

namespace cuport::frontend {

class VirtualCalls {
public:
  VirtualCalls(UnitContext& unit, Symbols& symbols, FunctionPointers& pointers)
      : unit_(unit), symbols_(symbols), pointers_(pointers) {}

  void add_class(const clang::CXXRecordDecl* decl);

  // Makes the object one of this class, as its constructor and its destructor must.
  void set_class(const ir::Expr& object, const clang::CXXRecordDecl* decl, ir::Block& out);

  // `arguments` are as the method's own function takes them, with the address of the object. With
  // `deletes`, the method is a destructor, and the object's memory is freed after it.
  ir::Expr call(const clang::CXXMethodDecl* method, bool deletes, ir::Expr object,
                std::vector<ir::Expr> arguments, const ir::Expr* target,
                clang::SourceLocation place);

  // Before FunctionPointers::finish.
  void finish();

private:
  using Method = std::pair<const clang::CXXMethodDecl*, bool>; // And whether it deletes.

  struct Base {
    const clang::CXXRecordDecl* decl;
    std::int64_t offset;
  };
  // From a class down to one of its bases, or to itself.
  using Path = std::vector<Base>;

  std::vector<Path> paths_of(const clang::CXXRecordDecl* decl);
  ir::Expr number_of(const clang::CXXRecordDecl* decl, std::int64_t offset);
  ir::Dispatch& dispatch_for(const Method& method);
  ir::Function signature_of(const clang::CXXMethodDecl* method);
  void add_target(const Path& path, const Method& method);

  UnitContext& unit_;
  Symbols& symbols_;
  FunctionPointers& pointers_;
  std::vector<const clang::CXXRecordDecl*> classes_;
  std::set<Method> called_;
  std::map<std::pair<const clang::CXXRecordDecl*, std::int64_t>, const ir::Constant*> numbers_;
};

// A call of an `operator delete`, or of the device's `free` if that has no body. `bytes` may be
// absent if it takes no size.
ir::Expr deallocate(UnitContext& unit, const clang::FunctionDecl* function, ir::Expr pointer,
                    const ir::Expr& bytes);

} // namespace cuport::frontend
