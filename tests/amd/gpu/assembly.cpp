#include "tests/amd/gpu/assembly.h"

#include "tests/amd/gpu/wave.h"

#include <cstdio>
#include <optional>
#include <sstream>

namespace gfx {
namespace {

constexpr std::pair<std::string_view, int> kNamedRegisters[] = {
    {"vcc", kVcc},
    {"vcc_lo", kVcc},
    {"vcc_hi", kVcc + 1},
    {"exec", kExec},
    {"exec_lo", kExec},
    {"exec_hi", kExec + 1},
    {"m0", kM0},
    {"null", kNull},
    {"src_scc", kScc},
    {"flat_scratch", kFlatScratch},
    {"flat_scratch_lo", kFlatScratch},
    {"flat_scratch_hi", kFlatScratch + 1},
    {"src_shared_base", kSharedBase},
    {"src_private_base", kPrivateBase}};

void take_modifiers(std::string& word, Operand& operand) {
  const auto unwrap = [&](std::string_view opening) {
    if (!word.starts_with(opening)) return false;
    word = word.substr(opening.size(), word.size() - opening.size() - 1);
    return true;
  };
  operand.negated = word[0] == '-' && !std::isdigit(word[1]) ? cut(word, "-") : unwrap("neg(");
  operand.sign_extended = unwrap("sext(");
  operand.absolute = unwrap("|");
}

bool parse_register(const std::string& word, Operand& operand) {
  for (const auto& [name, place] : kNamedRegisters)
    if (word == name) {
      operand.kind = Operand::Scalar;
      operand.first = place;
      return true;
    }
  if (!std::strchr("sva", word[0]) || !(std::isdigit(word[1]) || word[1] == '[')) return false;
  if (int last = 0; std::sscanf(&word[1], "[%d:%d]", &operand.first, &last) == 2)
    operand.count = last - operand.first + 1;
  else
    operand.first = std::atoi(&word[1]);
  operand.kind = word[0] == 's' ? Operand::Scalar : Operand::Vector;
  if (word[0] == 'a') operand.first += kFirstAccumulator;
  return true;
}

std::optional<Operand> parse_operand(std::string word) {
  Operand operand;
  take_modifiers(word, operand);
  if (word == "off" || parse_register(word, operand)) return operand;
  if (!std::isdigit(word[word[0] == '-'])) return std::nullopt;
  if (word.find('.') != std::string::npos) {
    operand.kind = Operand::Real;
    // The disassembler shortens 1 / (2 pi).
    operand.real = word.starts_with("0.159") ? 0.15915494309189532 : std::atof(word.c_str());
  } else {
    operand.kind = word.find('x') != std::string::npos ? Operand::Literal : Operand::Integer;
    operand.integer = std::strtoull(word.c_str(), nullptr, 0);
  }
  return operand;
}

} // namespace

bool cut(std::string& text, std::string_view part) {
  const size_t at = text.find(part);
  if (at != std::string::npos) text.erase(at, part.size());
  return at != std::string::npos;
}

Assembly::Assembly(const std::string& line) : text(line) {
  std::istringstream words(line);
  words >> name;
  for (const char* encoding : {"_e32", "_e64", "_sdwa"}) cut(name, encoding);
  for (std::string each; words >> each;) {
    if (each.back() == ',') each.pop_back();
    if (const auto operand = parse_operand(each)) {
      operands.push_back(*operand);
      continue;
    }
    const size_t colon = each.find(':');
    modifiers[each.substr(0, colon)] = colon == std::string::npos ? "" : each.substr(colon + 1);
  }
}

std::string Assembly::word(const std::string& modifier) const {
  return flag(modifier) ? modifiers.at(modifier) : "";
}

i64 Assembly::number(const std::string& modifier) const {
  return std::strtoll(word(modifier).c_str(), nullptr, 0);
}

int Assembly::bit_list(const std::string& modifier, int otherwise) const {
  if (!flag(modifier)) return otherwise;
  int list = 0, place = 0;
  for (const char each : word(modifier))
    if (std::isdigit(each)) list |= (each - '0') << place++;
  return list;
}

} // namespace gfx
