#include "translator/ptx/instructions/table.h"

#include <algorithm>

namespace cuport::ptx {
namespace {

using ir::replaced;

std::multimap<std::string, Row> all_rows() {
  std::multimap<std::string, Row> by_name;
  for (const auto rows : {integer_rows, real_rows, move_rows, conversion_rows, video_rows,
                          memory_rows, barrier_rows, warp_rows, matrix_rows})
    for (const Row& row : rows())
      for (const std::string& name : words_of(words_of(row.name, '.')[0], '|'))
        by_name.emplace(name, row);
  return by_name;
}

bool fits(const Statement& instruction, const Row& row) {
  std::vector<std::string> left = instruction.modifiers;
  const std::vector<std::string> parts = words_of(row.name, '.');
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto found = std::ranges::find_if(left, [&](const std::string& each) {
      return is_among(each, replaced(parts[i], "|", " "));
    });
    if (found == left.end()) return false;
    left.erase(found);
  }
  const std::vector<std::string> operands = words_of(row.operands);
  const std::size_t optional = std::ranges::count(row.operands, '?');
  return std::ranges::all_of(left, [&](const auto& each) { return is_among(each, row.options); }) &&
         std::ranges::equal(instruction.types, words_of(row.types, ','), is_among) &&
         instruction.operands.size() <= operands.size() &&
         instruction.operands.size() + optional >= operands.size();
}

const ir::Type* operand_type(const Step& step, const std::string& letter) {
  if (letter == "T") return step.type();
  if (letter == "S") return step.type(step->types.size() - 1);
  if (letter != "W") return type_named(letter);
  return (step.type()->is_signed ? ir::int_type : ir::uint_type)(2 * step.type()->bits);
}

std::string filled_in(std::string meaning, const Step& step, const ir::Type* type) {
  const std::string mode = step->choice("rz rm rp");
  if (meaning.find("${W}") != std::string::npos)
    meaning = replaced(meaning, "${W}", ir::scalar_name(operand_type(step, "W")));
  meaning = replaced(meaning, "${T}", ir::scalar_name(type));
  meaning = replaced(meaning, "${S}", ir::scalar_name(operand_type(step, "S")));
  meaning = replaced(meaning, "${U}", type->bits == 64 ? "ulong" : "uint");
  meaning = replaced(meaning, "${BITS}", std::to_string(type->bits));
  return replaced(meaning, "${ROUND}",
                  mode == "rz"   ? "ROUND_TO_ZERO"
                  : mode == "rp" ? "ROUND_UP"
                                 : "ROUND_DOWN");
}

// What .sat, .relu and .ftz do to a real result.
std::string finished(std::string value, const Step& step, const ir::Type* type) {
  if (step->has("sat")) value = "saturate_" + ir::scalar_name(type) + "(" + value + ")";
  if (step->has("relu")) value = "rectified(" + value + ")";
  return value;
}

// The meaning is written for floats, so each half is widened, and the result is rounded.
std::string narrow_body(const Step& step, const Row& row, std::size_t sources) {
  const std::string format = narrow_format(step->type());
  const std::string flush = step->has("ftz") ? "flush_" + format : "";
  const std::string value =
      finished(filled_in(row.meaning, step, ir::float_type()), step, ir::float_type());
  std::string body = "const uint packed[] = {", widened;
  for (std::size_t i = 0; i < sources; ++i) {
    const std::string name(1, static_cast<char>('a' + i));
    body += (i == 0 ? "" : ", ") + name;
    widened += "  const float " + name + " = " + format + "_to_float(" + flush + "(packed[" +
               std::to_string(i) + "] >> shift));\n";
  }
  return body + "};\nuint d = 0;\nfor (int shift = 0; shift < " +
         std::to_string(bits_of(step->type())) + "; shift += 16) {\n" + widened +
         "  d |= (uint)float_to_" + (flush.empty() ? "" : "flushed_") + format + "(" + value +
         ") << shift;\n}\nreturn d;";
}

std::string body_of(const Step& step, const Row& row, const Helper& helper) {
  if (!narrow_format(step->type()).empty()) return narrow_body(step, row, helper.parameters.size());
  std::string value = filled_in(row.meaning, step, step.type());
  if (helper.result->is(ir::TypeKind::Float)) value = finished(value, step, helper.result);
  // Of the instructions on doubles, only the approximations heed it.
  if (!step->has("ftz") || (step->type() == "f64" && !step->has("approx"))) return value;
  const auto flush = [](const ir::Type* type) {
    return type == ir::float_type() ? "flush_subnormal" : "flush_double";
  };
  std::string body;
  for (std::size_t i = 0; i < helper.parameters.size(); ++i) {
    const ir::Type* type = helper.parameters[i].value.type;
    const std::string name(1, static_cast<char>('a' + i));
    if (type->is(ir::TypeKind::Float)) body += name + " = " + flush(type) + "(" + name + ");\n";
  }
  if (!is_among(step->name, "mul fma mad div rcp") || !step->choice("approx full").empty())
    return body + "return " + flush(helper.result) + "(" + value + ");";
  // The hardware rounds as if exponents had no lower limit, and then flushes. That matters only for
  // what would round up to the least normal number, and twice the result shows it.
  const std::string doubling = step->name == "rcp"             ? "a /= 2;"
                               : helper.parameters.size() == 3 ? "a *= 2, c *= 2;"
                                                               : "a *= 2;";
  return body + "const float d = " + value +
         ";\nif (fabs(d) != FLT_MIN) return flush_subnormal(d);\n" + doubling + "\nreturn fabs(" +
         value + ") < 2 * FLT_MIN ? copysign(0.0f, d) : d;";
}

} // namespace

std::string narrow_format(std::string_view type) {
  return type.starts_with("f16") ? "half" : type.starts_with("bf16") ? "bfloat16" : "";
}

const Row& row_for(const Statement& instruction) {
  static const std::multimap<std::string, Row> kRows = all_rows();
  for (auto [each, end] = kRows.equal_range(instruction.name); each != end; ++each)
    if (fits(instruction, each->second)) return each->second;
  throw instruction.unknown();
}

void compute(Step& step, const Row& row) {
  const std::vector<std::string> letters = words_of(row.operands);
  Helper helper{
      .opcode = step->opcode, .result = operand_type(step, letters[0]), .since = row.since};
  std::string constants;
  for (std::size_t i = 1; i < letters.size(); ++i) {
    if (letters[i] == "n") {
      helper.parameters.push_back(immediate(step.constant(i)));
      constants = "const uint n = " + std::to_string(step.constant(i) & 0xFF) + ";\nreturn ";
    } else {
      helper.parameters.push_back({step.read(i, operand_type(step, letters[i]))});
    }
  }
  helper.portable = constants + body_of(step, row, helper) + (constants.empty() ? "" : ";");
  step.write(call(std::move(helper)));
}

} // namespace cuport::ptx
