// The grammar is that of the Itanium C++ ABI. Signatures and expressions are read although they
// are left out of the key, because later parts of a name refer back to their parts by number.
#include "module/instance_key.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cuport::module {
namespace {

struct Unreadable {};

constexpr std::string_view kClosure = "{}";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Substitutions would let the text grow exponentially.
std::string shortened(std::string text) {
  constexpr std::size_t kLongest = 96, kKept = 32;
  if (text.size() <= kLongest) return text;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return text.substr(0, kKept) + "~" + std::to_string(hash) + ">";
}

// The host compiler's scopes are bare closures, so a scope has no number.
std::string within(std::string scope, const std::string& name) {
  const std::size_t mark = scope.find_last_not_of("0123456789");
  if (mark != std::string::npos && scope[mark] == '#') scope.resize(mark);
  return scope.empty() ? name : scope + "::" + name;
}

class NameReader {
public:
  NameReader(std::string_view text, Mangling mangling, bool numbers_count)
      : rest_(text), mangling_(mangling), numbers_count_(numbers_count) {}

  std::string kernel() { return take("_Z") ? name("") : std::string(rest_); }

  std::string stub() {
    take("_Z");
    if (!take("N8__cuport4NameIZ")) throw Unreadable();
    seen_ = {"__cuport", "__cuport::Name"};
    return name("");
  }

private:
  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  bool peeks_one_of(std::string_view letters, std::size_t ahead = 0) const {
    return letters.find(peek(ahead)) != std::string_view::npos;
  }
  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  // `codes` holds codes of two letters, with a space after each.
  bool take_one_of(std::string_view codes) {
    for (; !codes.empty(); codes.remove_prefix(3))
      if (take(codes.substr(0, 2))) return true;
    return false;
  }
  std::string next(std::size_t count) {
    if (count > rest_.size()) throw Unreadable();
    const std::string text(rest_.substr(0, count));
    rest_.remove_prefix(count);
    return text;
  }
  std::string until(char end) {
    std::string text = next(rest_.find(end));
    next(1);
    return text;
  }
  std::string digits() { return next(std::ranges::find_if_not(rest_, is_digit) - rest_.begin()); }
  std::uint64_t number() {
    constexpr std::size_t kMostDigits = 12;
    const std::string text = digits();
    if (text.empty() || text.size() > kMostDigits) throw Unreadable();
    return std::stoull(text);
  }
  std::string remember(std::string text) { return seen_.emplace_back(std::move(text)); }

  std::string list(std::string (NameReader::*item)(), std::string_view end = "E") {
    std::string text;
    while (!take(end)) text += (this->*item)() + ",";
    return text;
  }

  std::string identifier() { return next(number()); }

  std::string substitution() {
    next(1);
    if (take("t")) return "std";
    if (peeks_one_of("absiod")) return "std::S" + next(1);
    std::size_t index = 0;
    const std::string code = until('_');
    for (const char digit : code)
      index = index * 36 + (is_digit(digit) ? digit - '0' : digit - 'A' + 10);
    if (!code.empty()) ++index;
    if (index >= seen_.size()) throw Unreadable();
    return seen_[index];
  }

  // Names

  std::string name(const std::string& function) {
    if (take("N")) return nested_name(function);
    if (take("Z")) return local_name();
    if (peek() == 'S' && peek(1) != 't') return with_arguments(substitution());
    std::string text = unqualified(take("St") ? "std" : function, function);
    return peek() == 'I' ? with_arguments(remember(text)) : text;
  }

  std::string nested_name(const std::string& function) {
    while (peeks_one_of("rVKROH")) next(1);
    std::string text = function;
    while (!take("E")) {
      if (take("M")) continue;
      if (peek() == 'S') {
        text = substitution();
      } else if (peek() == 'D' && peeks_one_of("tT", 1)) {
        text = type();
      } else {
        text = peek() == 'T'   ? until('_')
               : peek() == 'I' ? with_arguments(text)
                               : unqualified(text, function);
        if (peek() != 'E') remember(text);
      }
    }
    return text;
  }

  // Namesakes in one function get one key, since compilers count them differently.
  std::string local_name() {
    const std::string function = name("");
    list(&NameReader::signature_part);
    if (take("d")) until('_');
    std::string text = take("s") ? function : name(function);
    if (take("__"))
      until('_');
    else if (peek() == '_' && is_digit(peek(1)))
      next(2);
    return text;
  }

  std::string signature_part() { return take("Q") ? expression() : type(); }

  std::string unqualified(const std::string& scope, const std::string& function) {
    while (peeks_one_of("LF")) next(1);
    std::string text;
    if (take("Ul")) {
      text = within(function, closure());
    } else if (take("Ut")) {
      until('_');
      text = within(function, std::string(kClosure));
    } else if (is_digit(peek())) {
      text = identifier();
      const bool is_unnamed = text.starts_with("$_") || text.starts_with("._");
      text = is_unnamed ? within(function, std::string(kClosure))
                        : within(scope, text.starts_with("_GLOBAL__N") ? "()" : text);
    } else if (peeks_one_of("CD")) {
      const bool is_inherited = peek(1) == 'I';
      text = within(scope, next(is_inherited ? 3 : 2).substr(0, 1));
      if (is_inherited) type();
    } else {
      text = within(scope, operator_name());
    }
    while (take("B")) identifier();
    return text;
  }

  std::string operator_name() {
    if (take("cv")) return "operator " + type();
    if (take("li")) return "operator " + identifier();
    return "operator " + next(2);
  }

  std::string closure() {
    while (!take("E"))
      if (!parameter_declaration()) signature_part();
    const std::string mark = take("_") ? "" : "#" + std::to_string(number() + 2);
    if (!mark.empty()) next(1);
    return std::string(kClosure) + (numbers_count_ ? mark : "");
  }

  bool parameter_declaration() {
    if (take("Tp")) return parameter_declaration();
    if (take("Tn")) return !type().empty();
    if (take("Tk")) return !name("").empty();
    if (!take("Tt")) return take("Ty");
    while (!take("E"))
      if (!parameter_declaration()) signature_part();
    return true;
  }

  std::string with_arguments(const std::string& pattern) {
    if (!take("I")) return pattern;
    if (pattern == "__cuport::Lambda" && take("Lj")) {
      const std::string id = until('E');
      const std::string closure = type();
      next(1);
      return closure + "#" + id;
    }
    std::string text;
    while (!take("E"))
      if (take("Q"))
        expression();
      else
        text += (text.empty() ? "" : ",") + argument();
    return shortened(pattern + "<" + text + ">");
  }

  std::string argument() {
    while (parameter_declaration()) {
    }
    if (take("J") || take("I")) return "[" + list(&NameReader::argument) + "]";
    if (take("L")) return literal();
    if (!take("X")) return type();
    std::string text = expression();
    next(1);
    return text;
  }

  std::string literal() {
    if (take("_Z") || take("Z")) {
      const std::string text = name("");
      const std::string signature = list(&NameReader::signature_part);
      return text.ends_with('>') ? text : text + "(" + signature + ")";
    }
    const std::string text = type();
    const std::string value = until('E');
    return text == "Dn" ? text : text + "=" + value;
  }

  // Types

  std::string type() {
    if (peeks_one_of("vwbcahstijlmxynofdegz")) return next(1);
    if (peeks_one_of("rVK")) {
      const std::string qualifiers = next(rest_.find_first_not_of("rVK"));
      return remember(qualifiers + " " + (starts_function() ? function_type() : type()));
    }
    if (peeks_one_of("PROCG")) {
      const std::string kind = next(1);
      return remember(kind + " " + type());
    }
    if (starts_function()) return remember(function_type());
    if (peek() == 'D') return special_type();
    if (take("u")) return remember(with_arguments(identifier()));
    if (take("A")) return remember(sized_type("A"));
    if (take("M")) {
      const std::string owner = type();
      return remember(owner + "::*" + type());
    }
    if (peek() == 'U' && is_digit(peek(1)) && take("U")) {
      const std::string qualifier = with_arguments(identifier());
      return remember(qualifier + " " + type());
    }
    if (take_one_of("Ts Tu Te ") || !peeks_one_of("TS") || rest_.starts_with("St"))
      return remember(name(""));
    const std::string text = peek() == 'S' ? substitution() : remember(until('_'));
    return peek() == 'I' ? remember(with_arguments(text)) : text;
  }

  bool starts_function() const {
    return peek() == 'F' || (peek() == 'D' && peeks_one_of("oOwx", 1));
  }

  std::string function_type() {
    std::string text = take("Do") ? "noexcept(" : "(";
    if (take("DO")) list(&NameReader::expression);
    if (take("Dw")) list(&NameReader::type);
    take("Dx");
    next(1);
    take("Y");
    while (!take("E")) text += peeks_one_of("RO") && peek(1) == 'E' ? next(1) : type() + ",";
    return shortened(text + ")");
  }

  std::string sized_type(const std::string& kind) {
    const std::string size = is_digit(peek()) || peek() == '_' ? digits() : expression();
    next(1);
    return kind + size + " " + type();
  }

  std::string special_type() {
    if (take("Dp")) return remember(type() + "...");
    if (take_one_of("Dt DT ")) return remember(list(&NameReader::expression));
    if (take("Dv")) return remember(sized_type("Dv"));
    if (take_one_of("Dk DK ")) return name("");
    std::string text = next(2);
    if (text != "DF" && text != "DB" && text != "DU") return text;
    text += digits();
    return text + next(1);
  }

  // Expressions. Only the values of template arguments matter, such as addresses and aggregates.

  std::string expression() {
    if (take("L")) return literal();
    if (peek() == 'T') return with_arguments(until('_'));
    if (take("fpT") || take("tr")) return "";
    if (take("fp") || (peek() == 'f' && peek(1) == 'L' && is_digit(peek(2)))) return until('_');
    if (take("sr")) return qualified_member();
    if (is_digit(peek())) return with_arguments(identifier());
    if (take("on")) return with_arguments(operator_name());
    if (take("dn")) return is_digit(peek()) ? expression() : type();
    if (take("pp_") || take("mm_") ||
        take_one_of("ad gs sp sZ sz az te nx tw aw dl da ps ng de co nt pp mm "))
      return expression();
    if (take_one_of("st at ti ")) return type();
    if (take_one_of("cl cp il pi ")) return list(&NameReader::expression);
    if (take("sP")) return list(&NameReader::argument);
    if (take("u")) return identifier(), list(&NameReader::argument);
    if (take("rQ")) return list(&NameReader::type, "_"), list(&NameReader::requirement);
    if (take("rq")) return list(&NameReader::requirement);
    if (take_one_of("fl fr ")) return next(2), expression();
    if (take_one_of("qu dX ")) return expression(), expression(), expression();
    return expression_of_two_parts();
  }

  std::string expression_of_two_parts() {
    if (take_one_of("nw na ")) {
      list(&NameReader::expression, "_");
      type();
      return take("E") ? "" : expression();
    }
    const bool is_braced = take("tl");
    if (is_braced || take_one_of("cv dc sc cc rc ")) {
      const std::string text = type();
      return text + "(" + (is_braced || take("_") ? list(&NameReader::expression) : expression());
    }
    take_one_of("fL fR ");
    const std::string operation = next(2);
    const std::string left = expression();
    return operation + left + "," + expression();
  }

  std::string requirement() {
    if (take("T")) return type();
    next(1);
    expression();
    take("N");
    return take("R") ? name("") : "";
  }

  // GCC writes the scope as a type, and Clang as names that nothing can refer back to.
  std::string qualified_member() {
    const bool has_levels = mangling_ == Mangling::Clang && (is_digit(peek()) || peek() == 'N');
    if (!has_levels || take("N")) type();
    if (has_levels) list(&NameReader::expression);
    return expression();
  }

  std::string_view rest_;
  Mangling mangling_;
  bool numbers_count_;
  std::vector<std::string> seen_;
};

} // namespace

std::optional<std::string> key_of_kernel(std::string_view symbol) {
  try {
    return NameReader(symbol, Mangling::Clang, /*numbers_count=*/true).kernel();
  } catch (const Unreadable&) {
    return std::nullopt;
  }
}

std::optional<std::string> key_of_stub(std::string_view name, Mangling mangling) {
  try {
    return NameReader(name, mangling, /*numbers_count=*/false).stub();
  } catch (const Unreadable&) {
    return std::nullopt;
  }
}

} // namespace cuport::module
