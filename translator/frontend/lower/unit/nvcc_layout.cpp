#include "translator/frontend/lower/unit/nvcc_layout.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/SetVector.h>

namespace cuport::frontend {
namespace {

// What nvcc captures, in its order. Null stands for `this`.
class NvccCaptures {
public:
  explicit NvccCaptures(const clang::CXXRecordDecl* closure)
      : body_(closure->getLambdaCallOperator()) {
    for (const clang::LambdaCapture& capture : closure->captures())
      if (capture.isExplicit()) found_.insert(subject(capture));
    if (closure->getLambdaCaptureDefault() != clang::LCD_None) visit(body_->getBody());
    for (const clang::LambdaCapture& capture : closure->captures()) found_.insert(subject(capture));
  }

  llvm::ArrayRef<const clang::ValueDecl*> list() const { return found_.getArrayRef(); }

  static const clang::ValueDecl* subject(const clang::LambdaCapture& capture) {
    return capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
  }

private:
  // Any mention counts, but not one where the language demands a constant, or that never runs.
  void visit(const clang::Stmt* stmt) {
    if (!stmt || isa<clang::ConstantExpr, clang::UnaryExprOrTypeTraitExpr>(stmt)) return;
    if (const auto* use = dyn_cast<clang::DeclRefExpr>(stmt)) {
      const auto* variable = dyn_cast<clang::VarDecl>(use->getDecl());
      if (variable && variable->hasLocalStorage() &&
          use->isNonOdrUse() != clang::NOUR_Unevaluated &&
          !body_->Encloses(variable->getDeclContext()))
        found_.insert(variable);
    } else if (isa<clang::CXXThisExpr>(stmt)) {
      found_.insert(nullptr);
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(stmt)) {
      for (const clang::Decl* decl : declarations->decls())
        if (const auto* variable = dyn_cast<clang::VarDecl>(decl);
            variable && !variable->isConstexpr())
          visit(variable->getInit());
    } else if (const auto* inner = dyn_cast<clang::LambdaExpr>(stmt)) {
      for (const auto& [capture, value] : llvm::zip(inner->captures(), inner->capture_inits()))
        if (capture.isExplicit()) visit(value);
      if (inner->getCaptureDefault() != clang::LCD_None) visit(inner->getBody());
    } else {
      for (const clang::Stmt* child : stmt->children()) visit(child);
    }
  }

  const clang::CXXMethodDecl* body_;
  llvm::SetVector<const clang::ValueDecl*> found_;
};

// A type as nvcc lays it out. The moves lead from there to Clang's layout.
struct NvccShape {
  std::uint64_t size = 0, alignment = 1;
  std::vector<module::NvccLayout::Move> moves;
  bool differs = false;

  // `to` is where Clang has the member, if it has it.
  void append(const NvccShape& member, std::optional<std::uint64_t> to) {
    const std::uint64_t at = llvm::alignTo(size, member.alignment);
    for (const auto& move : member.moves)
      if (to) moves.push_back({at + move.from, *to + move.to, move.size});
    differs |= member.differs || to != at;
    size = at + member.size;
    alignment = std::max(alignment, member.alignment);
  }
};

class NvccShapes {
public:
  explicit NvccShapes(const clang::ASTContext& context) : context_(context) {}

  NvccShape of(clang::QualType type) const {
    const clang::TypeInfoChars info = context_.getTypeInfoInChars(type);
    const std::uint64_t size = info.Width.getQuantity(), alignment = info.Align.getQuantity();
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    NvccShape shape = {.alignment = alignment};
    if (record && record->isLambda()) add_captures(record, shape);
    if (record && !record->isLambda() && !record->isUnion()) add_members(record, shape);
    if (!shape.differs) return {size, alignment, {{0, 0, size}}};
    shape.size = llvm::alignTo(shape.size, shape.alignment);
    return shape;
  }

private:
  std::uint64_t offset_of(const clang::FieldDecl* field) const {
    return context_.getFieldOffset(field) / 8;
  }

  void add_captures(const clang::CXXRecordDecl* closure, NvccShape& shape) const {
    llvm::DenseMap<const clang::ValueDecl*, const clang::FieldDecl*> fields;
    for (const auto& [capture, field] : llvm::zip(closure->captures(), closure->fields()))
      fields[NvccCaptures::subject(capture)] = field;
    const NvccCaptures captures(closure);
    for (const clang::ValueDecl* captured : captures.list()) {
      if (const clang::FieldDecl* field = fields.lookup(captured))
        shape.append(of(field->getType()), offset_of(field));
      else if (captured)
        shape.append(of(captured->getType().getNonReferenceType()), std::nullopt);
    }
    const auto* host = closure->getLambdaCallOperator()->getAttr<clang::CUDAHostAttr>();
    if (host && !host->isImplicit() && shape.size > 0)
      shape.append(of(context_.VoidPtrTy), std::nullopt);
  }

  // Members can lie closer than this puts them, so only a member that differs makes a difference.
  void add_members(const clang::CXXRecordDecl* record, NvccShape& shape) const {
    bool differs = false;
    const auto add = [&](clang::QualType type, std::uint64_t offset) {
      const NvccShape member = of(type);
      differs |= member.differs;
      shape.append(member, offset);
    };
    for (const clang::CXXBaseSpecifier& base : record->bases())
      if (const auto* decl = base.getType()->getAsCXXRecordDecl();
          !base.isVirtual() && !decl->isEmpty())
        add(base.getType(),
            context_.getASTRecordLayout(record).getBaseClassOffset(decl).getQuantity());
    for (const clang::FieldDecl* field : record->fields())
      if (!field->isZeroSize(context_) && !field->isBitField())
        add(field->getType(), offset_of(field));
    shape.differs = differs;
  }

  const clang::ASTContext& context_;
};

} // namespace

std::vector<module::NvccLayout> nvcc_layouts(const clang::FunctionDecl* kernel) {
  const clang::ASTContext& context = kernel->getASTContext();
  std::vector<module::NvccLayout> layouts;
  for (unsigned i = 0; i < kernel->getNumParams(); ++i) {
    const clang::QualType type = kernel->getParamDecl(i)->getType();
    if (NvccShape shape = NvccShapes(context).of(type); shape.differs)
      layouts.push_back({i, shape.size,
                         static_cast<std::uint64_t>(context.getTypeSizeInChars(type).getQuantity()),
                         std::move(shape.moves)});
  }
  return layouts;
}

} // namespace cuport::frontend
