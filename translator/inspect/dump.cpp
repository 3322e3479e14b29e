#include "translator/inspect/dump.h"

#include "translator/ir/build.h"

#include <array>
#include <charconv>
#include <iomanip>
#include <map>
#include <sstream>

namespace cuport::inspect {
namespace {

using namespace ir;
using std::to_string;

std::string word_if(bool holds, const std::string& word) { return holds ? " " + word : ""; }
std::string bracketed(const std::string& words) {
  return words.empty() ? "" : " [" + words.substr(1) + "]";
}

std::string in_quotes(const std::string& text) {
  std::ostringstream out;
  out << std::quoted(text);
  std::string line;
  for (const char letter : out.str()) line += letter == '\n' ? "\\n" : std::string(1, letter);
  return line;
}

std::string comments(const std::vector<std::string>& lines, const std::string& indent = "") {
  std::string text;
  for (const std::string& line : lines) text.append(indent).append("// ").append(line) += '\n';
  return text;
}

constexpr std::array kStorageNames = {"automatic", "label",           "table",
                                      "thread",    "shared",          "dynamic_shared",
                                      "device",    "constant_memory", "texture_reference",
                                      "log"};

// The known value that a reader would expect.
std::optional<std::int64_t> evident_value(const Expr& expr) {
  if (expr.is(ExprKind::Cast) && expr.operands.size() == 1 && expr.type->is_integer())
    return expr[0].value;
  if (expr.is(ExprKind::Named)) return expr.constant()->value.value;
  if (!expr.is(ExprKind::Literal) || !expr.type->is_integer()) return std::nullopt;
  const std::string& text = expr.text();
  std::int64_t value = text == "true" ? 1 : 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
  return read.ec == std::errc() || expr.type == bool_type() ? std::optional(value) : std::nullopt;
}

class Dumper {
public:
  std::string functions(const std::vector<Function*>& all) {
    std::string text;
    for (const Function* each : all) text += function(*each);
    // A definition may name further things.
    for (; !pending_.empty(); pending_.pop_front()) text += pending_.front()();
    return text;
  }

  std::string expression(const Expr& expr) {
    if (!expr) return "none";
    if (expr.type == nullptr || !shape_error(expr).empty())
      return call(kind_name(expr.kind()), expr);
    std::string text = operation(expr);
    const Type* implied = expr.is(ExprKind::Literal) ? int_type() : implied_type(expr);
    if (implied != nullptr && implied != expr.type) text += ":" + type(expr.type);
    if (expr.value != evident_value(expr))
      text += "{=" + (expr.value ? to_string(*expr.value) : "unknown") + "}";
    return text;
  }

private:
  template <class Thing> std::string name(const Thing* thing) {
    if (thing == nullptr) return "missing";
    const auto [entry, is_new] = names_.try_emplace(thing, thing->name);
    if (is_new && ++namesakes_[thing->name] > 1)
      entry->second += "#" + to_string(namesakes_[thing->name]);
    if constexpr (!std::is_same_v<Thing, Function>)
      if (is_new) pending_.emplace_back([this, thing] { return definition(*thing); });
    return entry->second;
  }

  std::string type(const Type* of) {
    if (of == nullptr) return "missing";
    if (of->record != nullptr) return "struct " + name(of->record);
    if (of->is(TypeKind::Array)) return "[" + to_string(of->count) + "]" + type(of->element);
    if (!of->is_pointer()) return scalar_name(of);
    const Access& access = of->access;
    std::string text = "*" + space_name(access.space);
    for (const Space space : {Space::Global, Space::Local, Space::Private, Space::Constant})
      if ((access.choices & bit_of(space)) != 0) text += "|" + space_name(space);
    return text + word_if(access.is_const, "const") + word_if(access.is_volatile, "volatile") +
           word_if(access.may_alias, "may_alias") + " " + type(of->element);
  }

  std::string declared(const Variable& it) {
    declared_.insert(&it);
    std::string text = name(&it);
    text += ": " + type(it.type);
    std::string facts =
        word_if(it.storage != Storage::Automatic, kStorageNames.at(std::size_t(it.storage))) +
        word_if(it.is_const, "const") + word_if(it.is_volatile, "volatile") +
        word_if(it.is_restrict, "restrict") + word_if(it.is_addressed, "addressed") +
        word_if(it.is_changed_through_pointer, "changed_through_pointer") +
        word_if(it.is_written, "written") + word_if(it.is_reinterpreted, "reinterpreted") +
        word_if(it.alignment != 0, "alignment=" + to_string(it.alignment)) +
        word_if(it.module_index != 0, "index=" + to_string(it.module_index));
    for (const Expr& extent : it.extents) facts += " extent=" + operand(extent);
    if (it.initial) facts += " initial=" + operand(it.initial);
    return text + bracketed(facts);
  }

  std::string definition(const Variable& it) {
    return declared_.contains(&it) ? "" : "variable " + declared(it) + "\n";
  }

  std::string definition(const Constant& it) {
    return comments(it.comment) + "constant " + name(&it) +
           bracketed(word_if(it.is_macro, "macro") +
                     word_if(it.is_function_number, "function_number")) +
           " = " + expression(it.value) + "\n";
  }

  std::string definition(const Record& it) {
    std::string text =
        comments(it.comment) + (it.is_union ? "union " : "struct ") + name(&it) +
        bracketed(" size=" + to_string(it.size) + " alignment=" + to_string(it.alignment) +
                  word_if(it.is_incomplete, "incomplete")) +
        "\n";
    for (const Field& field : it.fields)
      text +=
          comments(field.comment, "  ") + "  " + field.name + ": " + type(field.type) +
          bracketed(" offset=" + to_string(field.offset) + word_if(field.is_volatile, "volatile")) +
          "\n";
    return text;
  }

  std::string function(const Function& it) {
    std::string text = comments(it.comment) + "function " + name(&it) + "(";
    for (const Variable* parameter : it.parameters)
      text += (parameter == it.parameters[0] ? "" : ", ") + declared(*parameter);
    text += ") -> " + type(it.result);
    std::string facts = word_if(it.is_kernel, "kernel") + word_if(it.is_library, "library") +
                        word_if(it.force_inline, "force_inline") +
                        word_if(it.flushes_floats, "flushes_floats") +
                        word_if(!it.attributes.empty(), it.attributes);
    std::set<std::string> read_as_bytes; // In an order that addresses do not decide.
    for (const Record* record : it.read_as_bytes) read_as_bytes.insert(name(record));
    for (const std::string& record : read_as_bytes) facts += " read_as_bytes=" + record;
    return text + bracketed(facts) + "\n" + block(it.body);
  }

  std::string block(const Block& statements) {
    indent_ += "  ";
    std::string text;
    for (const Stmt& stmt : statements) text += statement(stmt);
    indent_.resize(indent_.size() - 2);
    return text;
  }

  std::string statement(const Stmt& stmt) {
    std::string head = word_if(!stmt.is(StmtKind::Evaluate), std::string(kind_name(stmt.kind)));
    if (stmt.variable != nullptr)
      head += " " + (stmt.is(StmtKind::Goto) ? name(stmt.variable) : declared(*stmt.variable));
    if (stmt.expr) head += (stmt.variable != nullptr ? " = " : " ") + expression(stmt.expr);
    if (stmt.step) head += " step " + expression(stmt.step);
    if (stmt.unroll) head += " [unroll=" + to_string(*stmt.unroll) + "]";
    head += word_if(!stmt.comment.empty(), "// " + stmt.comment);
    if (stmt.location.line != 0)
      head += "  @" + std::string(stmt.location.file) + ":" + to_string(stmt.location.line);
    std::string text = (stmt.starts_paragraph ? "\n" : "") + indent_ + head.erase(0, 1) + "\n";
    if (!stmt.setup.empty()) text += section("setup", stmt.setup) + indent_ + "body\n";
    text += block(stmt.body);
    return stmt.otherwise.empty() ? text : text + section("else", stmt.otherwise);
  }

  std::string section(const char* title, const Block& statements) {
    const std::string head = indent_ + title + "\n";
    return head + block(statements);
  }

  std::string operand(const Expr& expr) {
    const bool is_loose = expr.op() != Op::None || expr.is(ExprKind::Assign);
    return is_loose ? "(" + expression(expr) + ")" : expression(expr);
  }

  // `head<type>(operands)`, where the type is left out if the operands imply it.
  std::string call(std::string_view head, const Expr& expr) {
    std::string text(head);
    if (implied_type(expr) == nullptr) text += "<" + type(expr.type) + ">";
    text += '(';
    for (const Expr& each : expr.operands)
      text += (&each == expr.operands.data() ? "" : ", ") + expression(each);
    return text + ')';
  }

  std::string with_operator(const Expr& expr) {
    const auto& [sign, precedence] = operator_of(expr.op());
    std::string text = operand(expr[0]);
    if (expr.operands.size() == 2)
      text += std::string(" ") + sign + (expr.is(ExprKind::Assign) ? "= " : " ") + operand(expr[1]);
    else
      text.insert(precedence == kPostfix ? text.size() : 0, sign);
    return implied_type(expr) == expr.type && !expr.value ? text : "(" + text + ")";
  }

  std::string member(const Expr& expr) {
    const Record* record = implied_type(expr) != nullptr ? expr[0].type->record : nullptr;
    return operand(expr[0]) + "." +
           (record != nullptr ? record->fields[expr.field()].name : to_string(expr.field()));
  }

  static std::string title(const Builtin& it) {
    return in_quotes(it.spelling) +
           bracketed(word_if(it.effect != Effect::Pure, std::string(effect_name(it.effect))) +
                     word_if(it.id != BuiltinId::Other, std::string(traits_of(it.id).name)));
  }

  static std::string title(const IntrinsicCall& it) {
    std::string text(traits_of(it.which).name);
    if ((traits_of(it.which).flags & IntrinsicTraits::kHasAxis) != 0)
      (text += '.') += "xyz"[it.axis];
    return text + bracketed(word_if(it.is_weak, "weak") + word_if(it.has_active_flag, "flagged"));
  }

  std::string operation(const Expr& expr) {
    if (std::holds_alternative<Op>(expr.detail())) return with_operator(expr);
    switch (expr.kind()) {
    case ExprKind::Literal: return expr.text();
    case ExprKind::Named: return name(expr.constant());
    case ExprKind::String: return call("string " + in_quotes(expr.text()), expr);
    case ExprKind::Var: return name(expr.variable());
    case ExprKind::Member: return member(expr);
    case ExprKind::Index: return operand(expr[0]).append("[").append(expression(expr[1])) + "]";
    case ExprKind::Cast: return call(expr.is_implicit() ? "implicit" : "cast", expr);
    case ExprKind::Aggregate:
      return call("aggregate" + word_if(expr.field() != 0, "." + to_string(expr.field())), expr);
    case ExprKind::Call:
      return call(
          "call " + name(expr.function()) + word_if(expr.right_to_left(), "[right_to_left]"), expr);
    case ExprKind::Builtin: return call(title(expr.builtin()), expr);
    case ExprKind::Intrinsic: return call(title(expr.intrinsic()), expr);
    case ExprKind::Sequence:
      return call("sequence {\n" + block(expr.statements()).append(indent_) + "}", expr);
    default: return call(kind_name(expr.kind()), expr);
    }
  }

  std::map<const void*, std::string> names_;
  std::map<std::string, unsigned> namesakes_;
  std::set<const Variable*> declared_;
  std::deque<std::function<std::string()>> pending_;
  std::string indent_;
};

} // namespace

std::string dump(const std::vector<Function*>& functions) { return Dumper().functions(functions); }
std::string dump(const Expr& expr) { return Dumper().expression(expr); }

} // namespace cuport::inspect
