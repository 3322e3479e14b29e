// Inline PTX. Only the few instructions that mean the same on every device are translated.
#include "translator/frontend/lower/function/function_lowering.h"

namespace cuport::frontend {
namespace {

// The instruction without spaces and semicolons, and with `%%` as `%`.
std::string squeezed(llvm::StringRef text) {
  std::string result;
  for (const char c : text)
    if (!llvm::isSpace(c) && c != ';' && !(c == '%' && result.ends_with('%'))) result += c;
  return result;
}

ir::Expr special_register(const std::string& name) {
  const ir::Type* word = ir::uint_type();
  const ir::Expr lane = ir::intrinsic(ir::Intrinsic::Lane, word);
  const ir::Expr own = ir::binary(ir::Op::Shl, ir::integer(1, word), lane);
  const ir::Expr below = ir::binary(ir::Op::Sub, own, ir::integer(1, word));
  const ir::Expr up_to = ir::binary(ir::Op::BitOr, own, below);
  const std::map<std::string, ir::Expr> registers = {
      {"laneid", lane},
      {"warpid", ir::builtin("warp_in_block()", word, {}, ir::Effect::Varying)},
      {"lanemask_eq", own},
      {"lanemask_lt", below},
      {"lanemask_le", up_to},
      {"lanemask_ge", ir::unary(ir::Op::Complement, below)},
      {"lanemask_gt", ir::unary(ir::Op::Complement, up_to)}};
  const auto found = registers.find(name);
  return found == registers.end() ? ir::Expr() : found->second;
}

} // namespace

// Of an instruction that does nothing with them.
void FunctionLowering::assembly_operands(const clang::GCCAsmStmt* stmt, ir::Block& out) {
  for (const clang::Expr* output : stmt->outputs()) discard(output, out);
  for (unsigned i = 0; i < stmt->getNumInputs(); ++i) {
    if (stmt->getInputConstraint(i).find_first_of("0123456789[") != llvm::StringRef::npos)
      refuse(stmt->getAsmLoc(), "inline-ptx",
             "nvcc cannot tie an input to an output; use one operand with '+'");
    discard(stmt->getInputExpr(i), out);
  }
}

void FunctionLowering::assembly(const clang::GCCAsmStmt* stmt, ir::Block& out) {
  const std::string code = squeezed(stmt->getAsmString()->getString());
  if (code.empty() || code == "exit" || code == "trap") assembly_operands(stmt, out);
  if (code.empty()) {
    if (stmt->getNumClobbers() != 0)
      out.push_back(
          ir::evaluate(ir::builtin("fence_block()", ir::void_type(), {}, ir::Effect::Fence)));
    return;
  }
  if (code == "exit") {
    out.push_back(ir::evaluate(ir::intrinsic(ir::Intrinsic::Exit, ir::void_type())));
    return;
  }
  if (code == "trap") return out.push_back(ir::evaluate(unit_.trap()));
  const bool reads_register = stmt->getNumOutputs() == 1 && stmt->getNumInputs() == 0 &&
                              (code.starts_with("mov.u32%0,%") || code.starts_with("mov.b32%0,%") ||
                               code.starts_with("mov.s32%0,%"));
  ir::Expr read = reads_register ? special_register(code.substr(code.rfind('%') + 1)) : ir::Expr();
  if (!read)
    refuse(stmt->getAsmLoc(), "inline-ptx",
           "inline PTX runs only on NVIDIA's devices; write this in CUDA C++, under '#ifdef "
           "__CUPORT__' if you like");
  out.push_back(ir::evaluate(ir::assign(place(stmt->getOutputExpr(0)), std::move(read))));
}

} // namespace cuport::frontend
