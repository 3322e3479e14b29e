// Lowers one function. The class is spread over the files that its sections name.
//
// An expression is lowered in one of four ways, by what its context wants: its value, its place,
// its side effects alone, or to build an object at a given place. Where C has no expression for
// something, the result holds a Sequence, which the flatten pass turns into statements.
#pragma once

#include "translator/frontend/lower/unit/unit_lowering.h"
#include "translator/ptx/lower.h"

namespace cuport::frontend {

class FunctionLowering {
public:
  FunctionLowering(UnitLowering& unit, const clang::FunctionDecl* decl, Variant variant);
  Callee lower();
  // With no body, for a function that another file defines.
  Callee declare();
  // While it is being lowered. From then on its parameters stay as they are.
  Callee called_by_itself();

private:
  // An object to destroy when its scope or its full expression ends.
  struct Cleanup {
    ir::Expr place;
    clang::QualType type;
    ir::Variable* flag = nullptr; // Says whether it was built, if that depends on a condition.
    const clang::VarDecl* decl = nullptr;
  };
  struct Scope {
    clang::SourceLocation end;
    bool catches_break = false;
    bool catches_continue = false;
    std::vector<Cleanup> cleanups;
    ir::Block step; // What a `continue` runs once it has left this scope.
  };
  struct FullExpression {
    ir::Block front; // Declares the temporaries of conditional operands.
    std::vector<Cleanup> cleanups;
    int conditions = 0;
  };
  // A bit-field, within the smallest aligned integer that holds it.
  struct BitField {
    ir::Expr unit;
    unsigned shift;
    unsigned width;
    const ir::Type* type;
  };

  // functions.cpp
  ir::Variable* add_parameter(std::string name, const ir::Type* type);
  void declare_parameters();
  void bind_captures(const clang::CXXRecordDecl* lambda);
  void initialize_members(const clang::CXXConstructorDecl* constructor, ir::Block& out);
  void schedule_member_cleanups(const clang::CXXRecordDecl* decl);
  bool drop_unused_object();

  // statements.cpp
  void statement(const clang::Stmt* stmt, ir::Block& out);
  void bare_statement(const clang::Stmt* stmt, ir::Block& out);
  void statements(const clang::Stmt* stmt, ir::Block& out);
  ir::Block scoped(Scope scope, const std::function<void(ir::Block&)>& lower);
  ir::Block body(const clang::Stmt* stmt, Scope scope);
  void with_prologue(const clang::Stmt* whole, llvm::ArrayRef<const clang::Stmt*> prologue,
                     ir::Block& out, const std::function<void(ir::Block&)>& lower);
  std::optional<bool> known_condition(const clang::Expr* test) const;
  void if_statement(const clang::IfStmt* stmt, ir::Block& out);
  ir::Stmt loop(ir::Stmt loop, const clang::Expr* test, llvm::ArrayRef<const clang::Stmt*> parts);
  void for_statement(const clang::Stmt* whole, llvm::ArrayRef<const clang::Stmt*> setup,
                     const clang::Expr* step, ir::Block& out,
                     const std::function<ir::Stmt(ir::Stmt)>& finish);
  ir::Stmt loop_with_variable(ir::Stmt loop, const clang::Stmt* variable, const clang::Expr* test,
                              const clang::Stmt* repeated, const clang::Expr* step);
  void switch_statement(const clang::SwitchStmt* stmt, ir::Block& out);
  void case_label(const clang::SwitchCase* label, ir::Block& out);
  void jump(const clang::Stmt* stmt, ir::Block& out);
  void return_statement(const clang::ReturnStmt* stmt, ir::Block& out);
  void attributed(const clang::AttributedStmt* stmt, ir::Block& out);
  ir::Variable* label(const clang::LabelDecl* decl);

  // assembly.cpp
  void assembly(const clang::GCCAsmStmt* stmt, ir::Block& out);
  ptx::Argument assembly_argument(const clang::GCCAsmStmt* stmt, unsigned index, ir::Block& out);
  ir::Expr call_by_name(const std::string& name, std::vector<ir::Expr> given);

  // declarations.cpp
  void declaration(const clang::VarDecl* decl, ir::Block& out);
  void object_declaration(const clang::VarDecl* decl, const clang::Expr* initializer,
                          clang::QualType type, ir::Block& out);
  std::vector<ir::Expr> extents(const clang::VarDecl* decl);
  ir::Expr constant_expression(const clang::Expr* expr);

  // values.cpp
  ir::Expr value(const clang::Expr* expr);
  ir::Expr unnamed_value(const clang::Expr* expr);
  ir::Expr loaded(const clang::Expr* expr);
  ir::Expr literal(const clang::Expr* expr);
  ir::Expr folded(const clang::Expr* expr);
  ir::Expr named_constant(const clang::Expr* expr);
  ir::Expr unary(const clang::UnaryOperator* expr);
  ir::Expr binary(const clang::BinaryOperator* expr);
  ir::Expr three_way(const clang::BinaryOperator* expr);
  ir::Expr assignment(const clang::BinaryOperator* expr);
  ir::Expr conditional(const clang::AbstractConditionalOperator* expr,
                       const std::function<ir::Expr(const clang::Expr*)>& arm);
  ir::Expr statement_expression(const clang::StmtExpr* expr);
  ir::Expr effects(const clang::Expr* expr);
  void discard(const clang::Expr* expr, ir::Block& out);

  // casts.cpp
  ir::Expr cast_value(const clang::CastExpr* expr);
  ir::Expr cast_place(const clang::CastExpr* expr);
  ir::Expr along_bases(const clang::CastExpr* expr, ir::Expr object);
  ir::Expr class_pointer_cast(const clang::CastExpr* expr);
  ir::Expr member_pointer_cast(const clang::CastExpr* expr);

  // places.cpp
  ir::Expr place(const clang::Expr* expr);
  ir::Expr function_pointer(const clang::Expr* expr);
  ir::Expr variable_place(const clang::ValueDecl* decl);
  ir::Expr operator_place(const clang::Expr* expr);
  ir::Expr member_place(const clang::MemberExpr* expr);
  ir::Expr field_place(ir::Expr object, const clang::FieldDecl* field);
  ir::Expr pointee(const clang::Expr* pointer);
  ir::Expr owner(const clang::MemberExpr* expr);
  ir::Expr address(const clang::Expr* expr, clang::QualType reference);
  ir::Expr thread_coordinates(const clang::Expr* expr);

  // bit_fields.cpp
  BitField bit_field(ir::Expr object, const clang::FieldDecl* field, ir::Block& out);
  BitField bit_field(const clang::Expr* expr, ir::Block& out);
  static ir::Expr load_bits(const BitField& field);
  static ir::Stmt store_bits(const BitField& field, ir::Expr value);
  ir::Expr change_bits(const clang::Expr* target, ir::Op op, const ir::Type* worked,
                       ir::Expr operand, bool yields_old);

  // objects.cpp. `build` returns a value to store, or nothing if it built the object in `out`.
  ir::Expr build(const ir::Expr& target, const clang::Expr* initializer, ir::Block& out);
  void initialize(const ir::Expr& target, const clang::Expr* initializer, ir::Block& out);
  void initialize_field(const ir::Expr& object, const clang::FieldDecl* field,
                        const clang::Expr* initializer, ir::Block& out);
  ir::Expr build_array(const ir::Expr& target, llvm::ArrayRef<clang::Expr*> elements,
                       const clang::Expr* filler, ir::Block& out);
  ir::Expr build_record(const ir::Expr& target, const clang::CXXRecordDecl* decl,
                        llvm::ArrayRef<clang::Expr*> parts, const clang::FieldDecl* union_member,
                        ir::Block& out);
  ir::Expr build_other(const ir::Expr& target, const clang::Expr* initializer, ir::Block& out);
  ir::Expr construct(const ir::Expr& target, const clang::CXXConstructExpr* expr, ir::Block& out);
  ir::Expr build_zero(const ir::Expr& target, clang::QualType type, ir::Block& out);
  bool names_variable(const clang::Stmt* stmt, const ir::Variable* variable) const;
  ir::Expr object_value(const clang::Expr* expr);
  void store(const ir::Expr& target, ir::Expr value, ir::Block& out);
  void store_without_tail(const ir::Expr& target, ir::Expr value, ir::Block& out);

  // heap.cpp
  ir::Expr new_expression(const clang::CXXNewExpr* expr);
  ir::Expr allocate(const clang::CXXNewExpr* expr, ir::Expr bytes);
  void initialize_elements(const ir::Expr& first, const ir::Expr& count,
                           const clang::CXXNewExpr* expr, ir::Block& out);
  ir::Expr delete_expression(const clang::CXXDeleteExpr* expr);

  // launches.cpp
  ir::Expr device_launch(const clang::CUDAKernelCallExpr* expr);

  // lifetimes.cpp
  void full_statement(ir::Block& out, const std::function<void(ir::Block&)>& lower);
  ir::Expr full_value(const std::function<ir::Expr()>& lower);
  ir::Expr conditionally(const std::function<ir::Expr()>& lower);
  ir::Expr materialize(const clang::Expr* expr, bool lives_on);
  void destroy(const ir::Expr& object, clang::QualType type, ir::Block& out);
  void run(const std::vector<Cleanup>& cleanups, ir::Block& out,
           const std::function<bool(const Cleanup&)>& applies = nullptr);

  // calls.cpp
  ir::Expr call(const clang::CallExpr* expr, bool wants_value, const ir::Expr* target = nullptr);
  const clang::FunctionDecl* callee_of(const clang::CallExpr* expr);
  ir::Expr call_through_pointer(const clang::CallExpr* expr);
  ir::Expr call_function(const clang::FunctionDecl* decl, Variant variant, ir::Expr object,
                         std::vector<ir::Expr> arguments, const ir::Expr* target = nullptr);
  std::vector<ir::Expr> arguments(const clang::FunctionDecl* decl, Variant variant,
                                  llvm::ArrayRef<const clang::Expr*> given);
  ir::Expr trivial_assignment(const clang::Expr* object, bool is_pointer, const clang::Expr* source,
                              bool as_value);

  // builtins.cpp
  ir::Expr annotated_call(const clang::FunctionDecl* decl, const Annotation& note,
                          std::vector<ir::Expr> arguments);

  ir::Expr compiler_builtin(const clang::CallExpr* expr, const clang::FunctionDecl* decl);

  UnitLowering& unit_;
  ir::Program& program_;
  TypeLowering& types_;
  SourceText& text_;
  const clang::FunctionDecl* decl_;
  Variant variant_;
  Callee callee_;
  bool is_recursive_ = false;

  ir::Expr result_;         // Where a result that is passed by address is built.
  ir::Expr self_;           // The object of a method: for a lambda, its captures.
  ir::Expr this_;           // The object that `this` points to.
  ir::Expr default_this_;   // The same, inside the default initializer of a member.
  ir::Expr array_position_; // Inside the copy of an array.
  std::map<const clang::ValueDecl*, ir::Expr> places_;
  std::map<const clang::OpaqueValueExpr*, ir::Expr> opaque_;
  std::map<const clang::LabelDecl*, ir::Variable*> labels_;
  std::vector<Scope> scopes_;
  std::vector<FullExpression> full_expressions_;
  SourceText::Cursor cursor_;
  std::optional<ptx::Surroundings> ptx_; // From the first `asm` statement on.
};

// Skips the nodes that only record how an expression was written.
const clang::Expr* without_wrappers(const clang::Expr* expr);

// Converts a value, but leaves a pointer that only gains `const` for space inference to convert.
ir::Expr coerce(ir::Expr value, const ir::Type* type);

// `&((T*)0)->member` and its kin as the offset that they stand for. Any other pointer as it is.
ir::Expr without_null_arithmetic(ir::Expr pointer);

[[noreturn]] void refuse_construct(const clang::Stmt* stmt);

} // namespace cuport::frontend
