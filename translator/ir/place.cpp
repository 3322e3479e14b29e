#include "translator/ir/place.h"

namespace cuport::ir {

bool is_place(const Expr& expr) {
  switch (expr.kind()) {
  case ExprKind::Var:
  case ExprKind::String:
  case ExprKind::Index:
  case ExprKind::Deref: return true;
  case ExprKind::Member:
  case ExprKind::Sequence: return !expr.operands.empty() && is_place(expr[0]);
  default: return false;
  }
}

Variable* root_variable(const Expr& place) {
  switch (place.kind()) {
  case ExprKind::Var: return place.variable();
  case ExprKind::Member:
  case ExprKind::Sequence: return place.operands.empty() ? nullptr : root_variable(place[0]);
  case ExprKind::Index: return place[0].is(ExprKind::Decay) ? root_variable(place[0][0]) : nullptr;
  default: return nullptr;
  }
}

Access access_of(const Expr& place) {
  switch (place.kind()) {
  case ExprKind::Var:
    return {.space = space_of(place.variable()->storage),
            .is_const = place.variable()->is_const,
            .is_volatile = place.variable()->is_volatile};
  case ExprKind::String: return {.space = Space::Constant, .is_const = true};
  case ExprKind::Index:
  case ExprKind::Deref: return place[0].type->access;
  case ExprKind::Member: {
    Access access = access_of(place[0]);
    if (const Record* record = place[0].type->record) {
      access.is_volatile |= record->fields.at(place.field()).is_volatile;
    }
    return access;
  }
  case ExprKind::Sequence: return access_of(place[0]);
  default: return {.space = Space::Private};
  }
}

Space space_of(Storage storage) {
  switch (storage) {
  case Storage::Shared:
  case Storage::DynamicShared: return Space::Local;
  case Storage::Device:
  case Storage::Log: return Space::Global;
  case Storage::Table:
  case Storage::ConstantMemory: return Space::Constant;
  default: return Space::Private;
  }
}

bool uses_as_place(const Expr& expr, std::size_t index) {
  return index == 0 && (is_store(expr) || expr.is(ExprKind::Member) ||
                        expr.is(ExprKind::AddressOf) || expr.is(ExprKind::Decay));
}

} // namespace cuport::ir
