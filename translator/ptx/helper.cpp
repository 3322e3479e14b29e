#include "translator/ptx/helper.h"

#include "translator/ptx/syntax/parse.h"

#include <algorithm>
#include <cctype>

namespace cuport::ptx {
namespace {

using ir::replaced;
using ir::scalar_name;
using ir::TypeKind;

constexpr std::string_view kParameterNames = "abcefghijk";

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

// No register has less than 16 bits.
const ir::Type* carrier_of(const ir::Type* type) {
  if (type->is(TypeKind::Vector)) return carrier_of(type->element);
  if (type->is(TypeKind::Bool)) return ir::uint_type();
  return type->bits == 8 ? ir::uint_type(16) : type;
}

class HelperWriter {
public:
  explicit HelperWriter(const Helper& helper) : helper_(helper) {}

  std::string name() const {
    std::string words = "ptx." + helper_.opcode + "." + helper_.result_shape;
    if (helper_.adds_predicate) words += ".p";
    for (std::size_t i = 0; i < helper_.parameters.size(); ++i) {
      const Parameter& parameter = helper_.parameters[i];
      const bool selects = parameter.value && parameter.shape.find('.') != std::string::npos;
      words += "." + (selects ? std::string(1, kParameterNames[i]) : "") + "." + parameter.shape;
    }
    std::string name;
    for (const char letter : replaced(words, "-", "minus."))
      if (std::isalnum(static_cast<unsigned char>(letter)) != 0)
        name += letter;
      else if (!name.ends_with('_'))
        name += '_';
    if (name.ends_with('_')) name.pop_back();
    // Forms may differ in nothing but how many operands they have.
    return helper_.varies_in_count ? name + "_of" + std::to_string(helper_.parameters.size())
                                   : name;
  }

  std::string definition(const std::string& name, const std::string& space) const {
    std::vector<std::string> parameters;
    for (std::size_t i = 0; i < helper_.parameters.size(); ++i)
      if (const ir::Expr& value = helper_.parameters[i].value)
        parameters.push_back(declared(value.type) + " " + kParameterNames[i]);
    const bool is_native =
        helper_.since != kNeverNative && (space.empty() || is_among(space, helper_.native_spaces));
    std::string body = portable(space);
    if (is_native)
      body = (helper_.since == kAnyNvidia
                  ? "#ifdef CUPORT_NVIDIA\n"
                  : "#if CUPORT_NVIDIA >= " + std::to_string(helper_.since) + "\n") +
             native(space) + (body.empty() ? "" : "#else\n" + body) + "#endif\n";
    // The carry flag and groups of copies do not outlive a call.
    const std::string head = helper_.effect == ir::Effect::Pure ? "" : "PTX_INLINE\n";
    return replaced("\n//@ " + name + "\n" + head + declared(helper_.result) + " " + name + "(" +
                        (parameters.empty() ? "void" : listed(parameters)) + ") {\n" + body + "}\n",
                    "$S", space);
  }

private:
  static std::string declared(const ir::Type* type) {
    if (type->is(TypeKind::Void)) return "void";
    if (!type->is_pointer()) return scalar_name(type);
    return std::string("__$S ") + (type->access.is_const ? "const " : "") +
           (type->access.is_volatile ? "volatile " : "") + scalar_name(type->element) + "*";
  }

  std::string portable(const std::string& space) const {
    const bool has_result = !helper_.result->is(TypeKind::Void);
    std::string text = helper_.portable;
    if (text.empty() || !(space.empty() || is_among(space, helper_.portable_spaces)))
      return has_result ? "  return 0;\n" : "";
    if (!text.ends_with(';')) text = (has_result ? "return " : "") + text + ";";
    return "  " + replaced(text, "\n", "\n  ") + "\n";
  }

  // OpenCL's pointers are not generic, so the instruction must name their space.
  std::string opcode_in(const std::string& space) const {
    std::string opcode = helper_.opcode;
    if (space.empty() || opcode.find(".global") != std::string::npos ||
        opcode.find(".shared") != std::string::npos)
      return opcode;
    const bool is_barrier = opcode.find("mbarrier") != std::string::npos;
    return opcode.insert(is_barrier ? opcode.rfind('.') : opcode.find('.'),
                         space == "local" ? ".shared" : ".global");
  }

  struct Operands {
    std::vector<std::string> outputs, inputs, written;
    std::string before, after; // Instructions that turn predicates into numbers and back.

    std::string add(std::vector<std::string>& to, const char* mark, const ir::Type* type,
                    const std::string& value) {
      const std::string number = "%" + std::to_string(outputs.size() + inputs.size());
      to.push_back(std::string("\"") + mark + constraint_for(type) + "\"(" + value + ")");
      return number;
    }
  };

  // Returns the variables that receive it.
  std::vector<std::string> add_result(Operands& operands) const {
    const ir::Type* type = helper_.result;
    std::vector<std::string> names, numbers;
    const std::uint64_t count = type->is(TypeKind::Vector) ? type->count : 1;
    for (std::uint64_t i = 0; i < count && !type->is(TypeKind::Void); ++i) {
      names.push_back(count == 1 ? "d" : "d" + std::to_string(i));
      numbers.push_back(operands.add(operands.outputs, "=", carrier_of(type), names.back()));
    }
    std::string text = count == 1 ? listed(numbers) : "{" + listed(numbers) + "}";
    if (helper_.adds_predicate || type->is(TypeKind::Bool)) {
      operands.before = ".reg .pred p; ";
      operands.after = " selp.u32 " + numbers.back() + ", 1, 0, p;";
      text = helper_.adds_predicate ? numbers[0] + "|p" : "p";
    }
    if (!names.empty() || helper_.result_shape != "%")
      operands.written.push_back(replaced(helper_.result_shape, "%", text));
    return names;
  }

  static std::string add_input(Operands& operands, const ir::Type* type, const std::string& name) {
    if (type->is_pointer())
      return "[" + operands.add(operands.inputs, "", ir::uint_type(64), "(ulong)" + name) + "]";
    if (type->is(TypeKind::Vector)) {
      std::vector<std::string> numbers;
      for (std::uint64_t i = 0; i < type->count; ++i)
        numbers.push_back(add_input(operands, type->element, name + ".s" + std::to_string(i)));
      return "{" + listed(numbers) + "}";
    }
    const ir::Type* carrier = carrier_of(type);
    const std::string number =
        operands.add(operands.inputs, "", carrier,
                     carrier == type ? name : "(" + scalar_name(carrier) + ")" + name);
    if (!type->is(TypeKind::Bool)) return number;
    operands.before += ".reg .pred " + name + "; setp.ne.u32 " + name + ", " + number + ", 0; ";
    return name;
  }

  std::string native(const std::string& space) const {
    Operands operands;
    const std::vector<std::string> results = add_result(operands);
    for (std::size_t i = 0; i < helper_.parameters.size(); ++i) {
      const auto& [value, shape, is_operand] = helper_.parameters[i];
      if (!is_operand) continue;
      operands.written.push_back(
          value ? replaced(shape, "%", add_input(operands, value.type, {kParameterNames[i]}))
                : shape);
    }
    std::string text = opcode_in(space);
    if (!operands.written.empty()) text += " " + listed(operands.written);
    text += ";";
    if (!operands.before.empty()) text = "{ " + operands.before + text + operands.after + " }";

    const ir::Effect effect = helper_.effect;
    const bool is_volatile = effect != ir::Effect::Pure && helper_.opcode.find(".nc") == text.npos;
    const std::string next = "\n          : ";
    std::string code = std::string("  __asm__") + (is_volatile ? " volatile" : "") + "(\"" + text +
                       "\"" + next + listed(operands.outputs) + next + listed(operands.inputs) +
                       (is_volatile && ir::touches_memory(effect) ? next + "\"memory\"" : "") +
                       ");\n";
    code = replaced(code, ": \n", ":\n");
    if (results.empty()) return code;
    const std::string value =
        results.size() == 1 ? "d"
                            : "(" + scalar_name(helper_.result) + ")(" + listed(results) + ")";
    return "  " + scalar_name(carrier_of(helper_.result)) + " " + listed(results) + ";\n" + code +
           "  return " + value + ";\n";
  }

  const Helper& helper_;
};

} // namespace

char constraint_for(const ir::Type* type) {
  if (type->is(TypeKind::Float)) return type->bits == 32 ? 'f' : 'd';
  return type->bits == 16 ? 'h' : type->bits == 32 ? 'r' : 'l';
}

ir::Expr call(Helper helper) {
  const HelperWriter writer(helper);
  const std::string name = writer.name();
  const auto is_pointer = [](const Parameter& each) {
    return each.value && each.value.type->is_pointer();
  };
  const bool has_pointer = std::ranges::any_of(helper.parameters, is_pointer);
  std::string definitions = has_pointer ? "" : writer.definition(name, "");
  if (has_pointer)
    for (const std::string& space : words_of("global local private constant"))
      definitions += writer.definition(name + "_" + space, space);
  std::vector<ir::Expr> arguments;
  for (Parameter& parameter : helper.parameters)
    if (parameter.value) arguments.push_back(std::move(parameter.value));
  return ir::builtin(name + (has_pointer ? "_$S" : "") + definitions, helper.result,
                     std::move(arguments), helper.effect, helper.id);
}

ir::Stmt where_native(unsigned since, ir::Block native, ir::Block otherwise) {
  return ir::when(ir::builtin("NVIDIA_SINCE", ir::bool_type(), ir::list(ir::integer(since)),
                              ir::Effect::Pure, ir::BuiltinId::IsNative),
                  std::move(native), std::move(otherwise));
}

} // namespace cuport::ptx
