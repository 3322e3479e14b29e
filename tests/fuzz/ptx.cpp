// Any text in an `asm` statement becomes IR: its meaning, or a call that only NVIDIA's devices
// make.
#include "tests/fuzz/fuzz.h"
#include "translator/ptx/lower.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport;
  ir::Program program;
  ir::Variable* carry = nullptr;
  const auto call = [](const std::string& name, std::vector<ir::Expr> arguments) {
    return ir::builtin(name, ir::uint_type(), std::move(arguments), ir::Effect::Fence);
  };
  const auto local = [&](const ir::Type* type) { return ir::var(program.add_local("x", type)); };
  ptx::Surroundings surroundings{program, carry, call};
  ptx::Assembly assembly{.text = std::string(fuzz::as_text(data, size)),
                         .arguments = {{local(ir::uint_type()), 'r', true, true},
                                       {local(ir::float_type()), 'f', false, true},
                                       {local(ir::pointer_to(ir::int_type())), 'l'},
                                       {local(ir::int_type(16)), 'h'},
                                       {local(ir::float_type(64)), 'd'},
                                       {ir::integer(16), 'n'}}};
  ir::Block out;
  ptx::lower(std::move(assembly), "a.cu:1:1", surroundings, out);
  return 0;
}
