#include "translator/ptx/as_written.h"

#include "translator/ir/walk.h"
#include "translator/ptx/step.h"

#include <array>
#include <cstdio>

namespace cuport::ptx {
namespace {

// Starts a piece of support code that nothing uses, in which the refusal travels with the call.
constexpr std::string_view kRefusalMark = "\n//@ \n";

const ir::Type* register_for(char constraint) {
  switch (constraint) {
  case 'h': return ir::uint_type(16);
  case 'l': return ir::uint_type(64);
  case 'f': return ir::float_type();
  case 'd': return ir::float_type(64);
  default: return ir::uint_type();
  }
}

// Nothing in the user's text may end the string, or mean something to the reader of support code.
std::string as_string_literal(const std::string& text) {
  std::string literal = "\"";
  for (const char letter : text) {
    std::array<char, 5> escaped{letter};
    if (letter < ' ' || letter > '~' || std::string_view("\"\\$?").find(letter) != text.npos)
      std::snprintf(escaped.data(), escaped.size(), "\\%03o", static_cast<unsigned char>(letter));
    literal += escaped.data();
  }
  return literal + "\"";
}

struct Wrapper {
  std::map<unsigned, std::string> operands;
  std::string inputs, outputs, parameters, results, starts;

  static void add(std::string& list, const std::string& item) {
    list += (list.empty() ? "" : ", ") + item;
  }
};

} // namespace

void keep_as_written(Assembly assembly, const std::string& refusal, ir::Program& program,
                     ir::Block& out) {
  Wrapper wrapper;
  ir::Record* results = program.add(ir::Record{.name = "Outputs", .size = 0, .alignment = 8});
  std::vector<ir::Expr> given, places;
  unsigned count = 0;
  for (unsigned i = 0; i < assembly.arguments.size(); ++i) {
    Argument& argument = assembly.arguments[i];
    if (argument.constraint == 'n') {
      wrapper.operands[i] = std::to_string(argument.expr.value.value_or(0));
      continue;
    }
    wrapper.operands[i] = "%" + std::to_string(count++);
    const ir::Type* type = register_for(argument.constraint);
    const std::string name = "operand" + std::to_string(i), letter{constraint_for(type)};
    if (argument.is_written) {
      argument.expr = ir::pin(program, out, std::move(argument.expr));
      places.push_back(argument.expr);
      results->fields.push_back({.name = name, .type = type, .offset = results->size});
      results->size += 8;
      Wrapper::add(wrapper.results, ir::scalar_name(type) + "* out" + std::to_string(i));
      Wrapper::add(wrapper.outputs, (argument.is_read ? "\"+" : "\"=") + letter + "\"(*out" +
                                        std::to_string(i) + ")");
      if (argument.is_read) wrapper.starts += "  *out" + std::to_string(i) + " = " + name + ";\n";
    } else {
      Wrapper::add(wrapper.inputs, "\"" + letter + "\"(" + name + ")");
    }
    if (!argument.is_read) continue;
    Wrapper::add(wrapper.parameters, ir::scalar_name(type) + " " + name);
    if (argument.expr.type->is_pointer())
      argument.expr = ir::builtin(
          "generic_address_$S", ir::uint_type(64),
          ir::list(ir::cast(std::move(argument.expr), ir::pointer_to(ir::uint_type(8)))),
          ir::Effect::Writes);
    given.push_back(recast(std::move(argument.expr), type));
  }
  if (!places.empty()) Wrapper::add(wrapper.parameters, wrapper.results);

  const std::string text = substitute(
      ir::replaced(ir::replaced(assembly.text, "%", "%%"), "${:uid}", "%="), wrapper.operands);
  const std::string rest = "(" + (wrapper.parameters.empty() ? "void" : wrapper.parameters) +
                           ") {\n" + wrapper.starts + "  __asm__ volatile(" +
                           as_string_literal(text) + "\n                   : " + wrapper.outputs +
                           "\n                   : " + wrapper.inputs +
                           "\n                   : \"memory\");\n}\n";
  const std::string name = "ptx_as_written_" + std::to_string(std::hash<std::string>()(rest));
  ir::Expr call = ir::builtin(name + "\n//@ " + name + "\nPTX_INLINE\nvoid " + name + rest +
                                  std::string(kRefusalMark) + ir::replaced(refusal, "\n//@", " "),
                              places.empty() ? ir::void_type() : ir::record_type(results),
                              std::move(given), ir::Effect::Fence, ir::BuiltinId::NvidiaOnly);
  if (places.empty()) return out.push_back(ir::evaluate(std::move(call)));
  const ir::Expr all = ir::spill(program, out, std::move(call), "outputs");
  for (unsigned i = 0; i < places.size(); ++i)
    out.push_back(ir::evaluate(ir::assign(places[i], recast(ir::member(all, i), places[i].type))));
}

std::optional<Problem> find_nvidia_only(ir::Function* kernel) {
  std::optional<Problem> problem;
  ir::reaches(kernel, [&](const ir::Expr& expr) {
    if (!expr.is(ir::BuiltinId::NvidiaOnly)) return false;
    const std::string& spelling = expr.builtin().spelling;
    const std::string refusal = spelling.substr(spelling.rfind(kRefusalMark) + kRefusalMark.size());
    const std::size_t end = refusal.rfind('\n');
    problem = {.place = refusal.substr(0, end),
               .name = "cuport-inline-ptx",
               .message = "inline PTX with " + refusal.substr(end + 1) +
                          " runs only on NVIDIA's devices; for the others, write this in CUDA C++ "
                          "under '#ifdef __CUPORT__'"};
    return true;
  });
  return problem;
}

} // namespace cuport::ptx
