#include "translator/ir/dispatch.h"

#include "translator/ir/build.h"

#include <utility>

namespace cuport::ir {

void complete_dispatcher(const Dispatch& dispatch) {
  Function& dispatcher = *dispatch.dispatcher;
  std::vector<Expr> arguments;
  for (std::size_t i = 1; i < dispatcher.parameters.size(); ++i)
    arguments.push_back(var(dispatcher.parameters[i]));
  for (const auto& [number, function] : dispatch.targets) {
    Expr result = call(function, arguments);
    Block arm;
    if (result.type->is(TypeKind::Void)) arm.push_back(evaluate(std::exchange(result, {})));
    arm.emplace_back(StmtKind::Return, std::move(result));
    Expr matches = binary(Op::Equal, var(dispatcher.parameters[0]), number);
    dispatcher.body.push_back(when(std::move(matches), std::move(arm)));
  }
  // A null pointer, or one from another source file, must not call some other function.
  dispatcher.body.push_back(evaluate(dispatch.trap));
  if (!dispatcher.result->is(TypeKind::Void))
    dispatcher.body.emplace_back(StmtKind::Return, zero(dispatcher.result));
}

std::optional<Problem> check_dispatcher(const Dispatch& dispatch) {
  if (dispatch.targets.empty() && !dispatch.is_virtual())
    return problem_at(dispatch.first_call, "cuport-function-pointer",
                      "no device code in this file takes the address of a function of this type; "
                      "take it here, or in a file that -rdc=true links, or pass a functor");
  return std::nullopt;
}

} // namespace cuport::ir
