#include "translator/frontend/lower/unit/host_launches.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include <algorithm>
#include <optional>

namespace cuport::frontend {
namespace {

class LaunchReader {
public:
  explicit LaunchReader(const clang::ASTContext& context) : context_(context) {}

  void scan(const clang::Stmt* body) {
    for (std::vector<const clang::Stmt*> left{body}; !left.empty();) {
      const clang::Stmt* const stmt = left.back();
      left.pop_back();
      if (stmt == nullptr) continue;
      note(*stmt);
      left.insert(left.end(), stmt->child_begin(), stmt->child_end());
    }
  }

  HostLaunches finish() const {
    std::map<const clang::FunctionDecl*, std::uint32_t> allowed;
    for (const clang::CallExpr* call : attributes_)
      if (number(call->getArg(1)) == kMaxDynamicSharedAttribute)
        allowed[kernel_in(call->getArg(0))] = number(call->getArg(2)).value_or(0);
    HostLaunches found;
    for (const clang::CUDAKernelCallExpr* call : launches_) {
      const clang::FunctionDecl* const kernel = kernel_in(call->getCallee());
      module::ForeseenLaunch launch = block_in(call->getConfig()->getArg(1));
      launch.dynamic_shared = number(call->getConfig()->getArg(2)).value_or(allowed[kernel]);
      std::vector<module::ForeseenLaunch>& known = found[kernel];
      if (known.size() < kMostLaunches && std::ranges::count(known, launch) == 0)
        known.push_back(launch);
    }
    for (const auto& [kernel, bytes] : allowed)
      if (found[kernel].empty()) found[kernel].push_back({.dynamic_shared = bytes});
    return found;
  }

private:
  static constexpr std::uint32_t kMaxDynamicSharedAttribute = 8; // Of cudaFuncAttribute.
  static constexpr std::size_t kMostLaunches = 4;
  static constexpr int kDeepest = 8; // A variable's initial value may name the variable.

  void note(const clang::Stmt& stmt) {
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&stmt)) {
      if (binary->isAssignmentOp()) note_change(binary->getLHS());
    } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&stmt)) {
      if (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_AddrOf)
        note_change(unary->getSubExpr());
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&stmt)) {
      if (!call->isInstantiationDependent()) note_call(*call);
    }
  }

  void note_call(const clang::CallExpr& call) {
    const clang::FunctionDecl* const callee = call.getDirectCallee();
    if (const auto* launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
      if (launch->getConfig() && launch->getConfig()->getNumArgs() > 2) launches_.push_back(launch);
    } else if (const auto* overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&call)) {
      if (overloaded->isAssignmentOp()) note_change(call.getArg(0));
    } else if (callee && callee->getIdentifier() && callee->getName() == "cudaFuncSetAttribute" &&
               call.getNumArgs() == 3) {
      attributes_.push_back(&call);
    }
  }

  void note_change(const clang::Expr* place) {
    place = place->IgnoreParenImpCasts();
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(place))
      note_change(member->getBase());
    else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(place))
      changed_.insert(name->getDecl());
  }

  // Looks through casts, copies, and variables that keep their initial value.
  const clang::Expr* origin(const clang::Expr* expr) const {
    for (int depth = 0; depth < kDeepest; ++depth) {
      expr = expr->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
      const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(expr);
      const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expr);
      const auto* variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
      if (made && made->getConstructor()->isCopyOrMoveConstructor())
        expr = made->getArg(0);
      else if (variable && !llvm::isa<clang::ParmVarDecl>(variable) && variable->getInit() &&
               !changed_.contains(variable))
        expr = variable->getInit();
      else
        break;
    }
    return expr;
  }

  // Null if it is not known.
  const clang::FunctionDecl* kernel_in(const clang::Expr* expr) const {
    expr = origin(expr);
    if (const auto* address = llvm::dyn_cast<clang::UnaryOperator>(expr))
      expr = origin(address->getSubExpr());
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expr);
    const auto* kernel = name ? llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr;
    return kernel ? kernel->getCanonicalDecl() : nullptr;
  }

  std::optional<std::uint32_t> number(const clang::Expr* expr, int depth = 0) const {
    for (const clang::Expr* each : {expr, origin(expr)})
      if (clang::Expr::EvalResult known;
          !each->isValueDependent() && each->EvaluateAsInt(known, context_))
        return known.Val.getInt().getLimitedValue(UINT32_MAX);
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(origin(expr));
    if (binary == nullptr || depth == kDeepest) return std::nullopt;
    const auto left = number(binary->getLHS(), depth + 1);
    const auto right = left ? number(binary->getRHS(), depth + 1) : std::nullopt;
    if (!left || !right) return std::nullopt;
    switch (binary->getOpcode()) {
    case clang::BO_Add: return *left + *right;
    case clang::BO_Sub: return *left - *right;
    case clang::BO_Mul: return *left * *right;
    case clang::BO_Div: return *right != 0 ? std::optional(*left / *right) : std::nullopt;
    default: return std::nullopt;
    }
  }

  module::ForeseenLaunch block_in(const clang::Expr* expr) const {
    const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(origin(expr));
    if (made == nullptr || made->getNumArgs() != 3) return {};
    const auto size = [&](unsigned axis) { return number(made->getArg(axis)).value_or(0); };
    const module::ForeseenLaunch launch{size(0), size(1), size(2)};
    return launch.x != 0 && launch.y != 0 && launch.z != 0 ? launch : module::ForeseenLaunch();
  }

  const clang::ASTContext& context_;
  std::vector<const clang::CUDAKernelCallExpr*> launches_;
  std::vector<const clang::CallExpr*> attributes_;
  llvm::DenseSet<const clang::Decl*> changed_;
};

} // namespace

HostLaunches foresee_launches(std::span<const clang::FunctionDecl* const> functions,
                              const clang::ASTContext& context) {
  LaunchReader reader(context);
  for (const clang::FunctionDecl* function : functions)
    if (!function->hasAttr<clang::CUDADeviceAttr>() || function->hasAttr<clang::CUDAHostAttr>())
      reader.scan(function->getBody());
  return reader.finish();
}

} // namespace cuport::frontend
