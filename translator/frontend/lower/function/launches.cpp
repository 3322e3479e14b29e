// `kernel<<<...>>>(...)` in device code, which writes the launch down for the runtime to make.
#include "translator/frontend/lower/function/function_lowering.h"

namespace cuport::frontend {

ir::Expr FunctionLowering::device_launch(const clang::CUDAKernelCallExpr* expr) {
  constexpr std::int64_t kAlignment = 16; // Of each argument, as cuport/device_services.h has it.
  ir::Block out;
  std::vector<ir::Expr> head =
      ir::list(ir::spill(program_, out, value(expr->getCallee()), "kernel"));
  for (const clang::Expr* setting : expr->getConfig()->arguments())
    head.push_back(ir::spill(program_, out, value(setting), "setting"));
  std::vector<std::pair<ir::Expr, std::int64_t>> placed;
  std::int64_t bytes = 0;
  for (const clang::Expr* argument : expr->arguments()) {
    if (is_passed_by_address(argument->getType()) || argument->isGLValue() ||
        ir::alignment_of(types_.of(argument->getType())) > kAlignment)
      refuse(argument->getBeginLoc(), "device-launch",
             "a launch from a kernel can pass only what is copied bit by bit, and is aligned to at "
             "most 16 bytes; pass a pointer to it");
    placed.emplace_back(ir::spill(program_, out, value(argument), "argument"), bytes);
    const auto size = static_cast<std::int64_t>(ir::size_of(placed.back().first.type));
    bytes += (size + kAlignment - 1) / kAlignment * kAlignment;
  }
  head.push_back(ir::integer(bytes));
  ir::Function* add = unit_.library_function("__cuport_add_launch");
  for (std::size_t i = 0; i < head.size(); ++i)
    head[i] = ir::convert(std::move(head[i]), add->parameters[i]->type);
  const ir::Expr room = ir::spill(program_, out, ir::call(add, std::move(head)), "arguments");
  for (const auto& [argument, offset] : placed)
    store(ir::reinterpret(room, argument.type, offset), argument, out);
  return ir::sequence(std::move(out));
}

} // namespace cuport::frontend
