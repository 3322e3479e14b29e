#include "translator/ir/node.h"

#include <algorithm>
#include <array>
#include <memory>

namespace cuport::ir {
namespace {

// In the order of the enumerators.
constexpr auto kIntrinsicNames = std::to_array<std::string_view>(
    {"thread_index", "block_index", "block_size",    "grid_size",    "lane",
     "exit",         "barrier",     "barrier_count", "yield",        "any_in_block",
     "any_in_warp",  "converge",    "active_mask",   "sync_warp",    "ballot",
     "match_any",    "shuffle",     "shuffle_up",    "shuffle_down", "shuffle_xor"});

constexpr auto kEffectNames =
    std::to_array<std::string_view>({"pure", "varying", "reads", "writes", "atomic", "fence"});

template <class Enum, class Names>
std::optional<Enum> enumerator_named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    return std::nullopt;
  }
  return static_cast<Enum>(found - names.begin());
}

} // namespace

// The special members stand here because Expr and Stmt each hold the other.
Expr::Expr() = default;
Expr::Expr(ExprKind kind, const Type* type) : kind(kind), type(type) {}
Expr::Expr(const Expr& other) = default;
Expr::Expr(Expr&& other) noexcept = default;
Expr::~Expr() = default;

Expr& Expr::operator=(Expr other) noexcept {
  std::destroy_at(this);
  return *std::construct_at(this, std::move(other));
}

Stmt::Stmt(StmtKind kind, Expr expr) : kind(kind), expr(std::move(expr)) {}
Stmt::Stmt(const Stmt& other) = default;
Stmt::Stmt(Stmt&& other) noexcept = default;
Stmt& Stmt::operator=(const Stmt& other) = default;
Stmt& Stmt::operator=(Stmt&& other) noexcept = default;
Stmt::~Stmt() = default;

std::string_view intrinsic_name(Intrinsic intrinsic) {
  return kIntrinsicNames.at(static_cast<std::size_t>(intrinsic));
}

std::optional<Intrinsic> intrinsic_named(std::string_view name) {
  return enumerator_named<Intrinsic>(kIntrinsicNames, name);
}

std::optional<Effect> effect_named(std::string_view name) {
  return enumerator_named<Effect>(kEffectNames, name);
}

} // namespace cuport::ir
