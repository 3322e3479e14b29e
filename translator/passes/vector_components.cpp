#include "translator/passes/vector_components.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

namespace cuport::passes {

void address_vector_components(ir::Function& function) {
  using namespace ir;
  rewrite(function.body, [](Expr& expr) {
    if (!is_store(expr) && !expr.is(ExprKind::AddressOf)) return;
    Expr& place = expr[0];
    if (!place.is(ExprKind::Member) || !place[0].type->is(TypeKind::Vector)) return;
    const Access access = access_of(place);
    if (is_store(expr) && access.space == Space::Private) return;
    Expr scalars = cast(address_of(std::move(place[0])), pointer_to(place.type, access));
    if (expr.is(ExprKind::AddressOf) && place.field() == 0)
      expr = std::move(scalars);
    else
      place = index(std::move(scalars), integer(place.field()));
  });
}

} // namespace cuport::passes
