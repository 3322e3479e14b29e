// The video instructions, which work on bytes and halves of words without overflow.
#include "translator/ptx/instructions/table.h"

#include <algorithm>

namespace cuport::ptx {
namespace {

constexpr std::pair<std::string_view, const char*> kVideoOperations[] = {
    {"vadd", "x + y"},
    {"vsub", "x - y"},
    {"vabsdiff", "(long)abs(x - y)"},
    {"vmin", "min(x, y)"},
    {"vmax", "max(x, y)"},
    {"vavrg", "(x + y + (x + y >= 0)) >> 1"},
    {"vshl", "(long)((ulong)x << y << 30) >> 30"}, // The hardware keeps 34 bits.
    {"vshr", "x >> y"},
    {"eq", "x == y"},
    {"ne", "x != y"},
    {"lt", "x < y"},
    {"le", "x <= y"},
    {"gt", "x > y"},
    {"ge", "x >= y"}};

std::string video_operation(const Step& step) {
  const std::string name = step->name.substr(0, step->name.find_first_of("24"));
  for (const auto& [key, meaning] : kVideoOperations)
    if (key == name || (name == "vset" && step->has(key))) return meaning;
  throw step->unknown();
}

std::string part_type_name(bool is_signed, unsigned bits) {
  return ir::scalar_name((is_signed ? ir::int_type : ir::uint_type)(bits));
}

// The numbers in a selector such as b3210, lowest first.
std::vector<unsigned> selected(const Step& step, const std::string& selector, unsigned limit) {
  std::vector<unsigned> parts;
  for (std::size_t i = selector.size() - 1; i > 0; --i) parts.push_back(selector[i] - '0');
  if (parts.empty() || !is_among(selector.substr(0, 1), "b h") ||
      std::ranges::any_of(parts, [&](unsigned part) { return part >= limit; }))
    throw step->unknown();
  return parts;
}

void finish_video(Step& step, std::string body) {
  const auto shape = [](const Operand& operand) {
    return (operand.is_negated ? "-%" : "%") +
           (operand.selector.empty() ? "" : "." + operand.selector);
  };
  Helper helper{.opcode = step->opcode,
                .result = ir::uint_type(),
                .portable = std::move(body),
                .result_shape = shape(step->operand(0))};
  for (std::size_t i = 1; i < step->operands.size(); ++i) {
    if (step->operand(i).is_negated && step->name != "vmad") throw step->unknown();
    helper.parameters.push_back({step.read_whole(i), shape(step->operand(i))});
  }
  Operand target = step->operand(0);
  target.selector.clear();
  step.write(target, call(std::move(helper)));
}

struct Part {
  unsigned bits = 32, shift = 0;
};

Part part_of(const Step& step, std::size_t index) {
  const std::string& selector = step->operand(index).selector;
  if (selector.empty()) return {};
  const unsigned bits = selector[0] == 'b' ? 8 : 16;
  return {bits, bits * selected(step, selector, 32 / bits)[0]};
}

std::string part_value(const char* source, bool is_signed, Part part) {
  return "(" + part_type_name(is_signed, part.bits) + ")(" + source + " >> " +
         std::to_string(part.shift) + ")";
}

// Cards since sm_70 have no such instructions, and what NVIDIA's assembler puts in their place
// departs from the manual. This follows an H100, and leaves out the forms that are erratic there.
void scalar_video(Step& step, const Row& /*row*/) {
  const std::size_t first = step->types.size() - 2;
  const bool is_signed = step.type()->is_signed, shifts = step->name.starts_with("vsh");
  const Part target = part_of(step, 0);
  const std::string second = step->choice("add min max");
  const bool compares = is_among(second, "min max");
  if ((second.empty() && target.bits == 32) != (step->operands.size() == 3) ||
      (step->has("sat") && target.bits != 32) || (shifts && compares))
    throw step->unknown();

  std::string count = part_value("b", step.type(first + 1)->is_signed, part_of(step, 2));
  if (step->has("clamp")) count = "min((uint)" + count + ", 32u)";
  if (step->has("wrap")) count += " % 32";
  std::string body =
      "const long x = " + part_value("a", step.type(first)->is_signed, part_of(step, 1)) +
      ", y = " + count + ";\nlong d = " + video_operation(step) + ";\n";
  if (step->has("sat"))
    body += is_signed ? "d = convert_int_sat(d);\n"
            : shifts  ? "d = convert_uint_sat(d);\n"
                      : "d = max(d, 0L);\n";
  if (compares && is_among(step->name, "vadd vsub")) body += "d = (int)d;\n";
  if (compares)
    body += "d = " + second + (is_signed ? "(d, (long)(int)c);\n" : "((ulong)d, (ulong)c);\n");
  if (second == "add") body += "d += c;\n";
  if (step->operand(0).selector == "h1") body += "d >>= 16;\n";
  finish_video(step, body + (target.bits == 32 ? "return d;"
                                               : "return insert_field_uint(d, c, " +
                                                     std::to_string(target.shift) + ", " +
                                                     std::to_string(target.bits) + ");"));
}

// This follows the assembler's replacement too, which takes every whole word for a signed one.
void video_multiply_add(Step& step, const Row& /*row*/) {
  const bool negates_product = step->operand(1).is_negated != step->operand(2).is_negated;
  const bool negates_c = step->operand(3).is_negated;
  const bool is_signed =
      step.type(1)->is_signed || step.type(2)->is_signed || negates_product || negates_c;
  std::string body = "const long x = (int)" +
                     part_value("a", step.type(1)->is_signed, part_of(step, 1)) + ", y = (int)" +
                     part_value("b", step.type(2)->is_signed, part_of(step, 2)) + ";\n";
  body += std::string("long d = ") + (negates_product ? "-x * y" : "x * y") +
          (negates_c ? " - (int)c" : " + (int)c") + (step->has("po") ? " + 1;\n" : ";\n");
  if (const std::string scale = step->choice("shr7 shr15"); !scale.empty())
    body += (is_signed ? "d >>= " : "d = (ulong)d >> ") + scale.substr(3) + ";\n";
  if (step->has("sat"))
    body += is_signed ? "d = convert_int_sat(d);\n" : "d = convert_uint_sat(d);\n";
  finish_video(step, body + "return d;");
}

void packed_video(Step& step, const Row& /*row*/) {
  const unsigned lanes = step->name.back() - '0', bits = 32 / lanes;
  const std::size_t first = step->types.size() - 2;
  const auto choose = [&](std::size_t index, const char* of_four, const char* of_two) {
    const std::string& given = step->operand(index).selector;
    const std::vector<unsigned> parts = selected(step,
                                                 !given.empty() ? given
                                                 : lanes == 4   ? of_four
                                                                : of_two,
                                                 index == 0 ? lanes : 2 * lanes);
    if (index != 0 && parts.size() != lanes) throw step->unknown();
    return parts;
  };
  const std::vector<unsigned> from_a = choose(1, "b3210", "h10"),
                              from_b = choose(2, "b7654", "h32");
  std::string value = video_operation(step);
  if (step->has("sat"))
    value = "convert_" + part_type_name(step.type()->is_signed, bits) + "_sat(" + value + ")";
  std::string body = "const ulong both = upsample(b, a);\nlong x, y;\n";
  for (const unsigned lane : choose(0, "b3210", "h10")) {
    body += "x = " + part_value("both", step.type(first)->is_signed, {bits, from_a[lane] * bits}) +
            ", y = " +
            part_value("both", step.type(first + 1)->is_signed, {bits, from_b[lane] * bits}) +
            ";\n";
    body += step->has("add")
                ? "c += " + value + ";\n"
                : "c = insert_field_uint(" + value + ", c, " + std::to_string(lane * bits) + ", " +
                      std::to_string(bits) + ");\n";
  }
  finish_video(step, body + "return c;");
}

} // namespace

Rows video_rows() {
  const std::string two = "u32 s32, u32 s32", three = two + ", u32 s32",
                    tests = ".eq|ne|lt|le|gt|ge";
  // clang-format off
  return {
    {"vadd|vsub|vabsdiff|vmin|vmax", "sat add min max", three, "d a b c?", "", kAnyNvidia, scalar_video},
    {"vshl|vshr.clamp|wrap", "sat add min max", two + ", u32", "d a b c?", "", kAnyNvidia, scalar_video},
    {"vset" + tests, "add min max", two, "d a b c?", "", kAnyNvidia, scalar_video},
    {"vmad", "po sat shr7 shr15", three, "d a b c", "", kAnyNvidia, video_multiply_add},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2", "sat add", three, "d a b c", "", kAnyNvidia, packed_video},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4", "sat add", three, "d a b c", "", kAnyNvidia, packed_video},
    {"vset2|vset4" + tests, "add", two, "d a b c", "", kAnyNvidia, packed_video},
  };
  // clang-format on
}

} // namespace cuport::ptx
