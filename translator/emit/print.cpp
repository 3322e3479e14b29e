#include "translator/emit/print.h"

#include "translator/emit/statements.h"
#include "translator/emit/text.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <iterator>

namespace cuport::emit {
namespace {

using namespace ir;

// nvcc fuses across statements. So does NVIDIA's OpenCL, unless it sees this pragma, which it takes
// for an order never to fuse.
constexpr const char* kContraction =
    "#ifndef __NV_CL_C_VERSION\n#pragma clang fp contract(fast)\n#endif\n";

constexpr const char* kSizesHeading =
    "// These fail to compile if a struct is not laid out as in CUDA.\n";

constexpr const char* kSupportHeading =
    "// Support code: what CUDA has and OpenCL lacks, and remedies for the faults of drivers.\n";

// Only an int can be an enumerator.
bool is_macro(const Constant& constant) {
  return constant.is_macro || constant.value.type != int_type();
}

// The host may hand over one buffer as two pointers of different types, and nvcc allows for that.
bool mixes_types(Function* kernel) {
  std::set<const Type*> pointees;
  const auto add = [&](const Type* pointer) {
    if (!pointer->is_pointer() || !has_strict_aliasing(without_arrays(pointer->element))) return;
    if (pointer->access.space != Space::Global || pointer->access.may_alias) return;
    const Type* pointee = without_arrays(pointer->element);
    pointees.insert(pointee->is(TypeKind::Int) ? uint_type(pointee->bits) : pointee);
  };
  for (const Function* function : call_tree(kernel))
    visit(function->body, [&](const Expr& expr) {
      if (expr.is(ExprKind::Cast) || is_place(expr)) add(expr.type);
    });
  return pointees.size() > 1;
}

class FileWriter {
public:
  FileWriter(const std::vector<Function*>& kernels, const PrintOptions& options)
      : options_(options), functions_(call_tree(kernels)), namer_(options.support), types_(namer_),
        expressions_(types_, names_), statements_(namer_, types_, names_) {
    if (options.spares_doubles) types_.spare_doubles();
    for (const Function* kernel : kernels) names_[kernel] = namer_.function(kernel->name);
    for (Function* kernel : kernels)
      if (mixes_types(kernel))
        std::ranges::copy(call_tree(kernel), std::inserter(aliasing_, aliasing_.end()));
    for (const Function* kernel : kernels) types_.spell_padding(kernel->read_as_bytes);
    for (const Function* function : functions_) collect(*function);
    if (declares_shared_ && functions_.size() > kernels.size())
      spelled_.emplace_back("external_functions");
    for (std::string& word : identifiers_in(options.support.code_for(spelled_)))
      support_words_.insert(std::move(word));
    for (const Constant* constant : constants_)
      names_[constant] = namer_.everywhere(constant->name);
    for (const Variable* table : tables_) names_[table] = namer_.function(table->name);
    for (const Function* function : functions_)
      if (!function->is_kernel) names_[function] = namer_.function(function->name);
  }

  const std::vector<Function*>& functions() const { return functions_; }

  std::string function(const Function& function) {
    std::string parameters;
    begin(function);
    for (const Variable* parameter : function.parameters)
      parameters += (parameters.empty() ? "" : ", ") + statements_.declarator(parameter);
    std::string head = function.is_kernel      ? "__kernel "
                       : function.force_inline ? "static __attribute__((always_inline)) "
                                               : "static ";
    if (!function.attributes.empty()) head += function.attributes + " ";
    head +=
        types_.declaration(function.result, names_.at(&function) + "(" +
                                                (parameters.empty() ? "void" : parameters) + ")");
    std::string text;
    for (const std::string& line : function.comment) text += line_comment(line) + "\n";
    return text + laid_out(head + " {", 0) + statements_.body(function.body) + "}\n\n";
  }

  void kernel_pieces(const Function& kernel, module::Form& form) {
    begin(kernel);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      const Variable* variable = kernel.parameters[i];
      std::string declared = statements_.declarator(variable);
      module::Parameter& parameter = form.parameters.at(i);
      parameter.name = names_.at(variable);
      if (!declared.ends_with(parameter.name)) {
        // A pointer to an array has its name in the middle.
        const std::string type = namer_.everywhere(parameter.name + "_type");
        form.preamble += "typedef " + types_.declaration(variable->type, type) + ";\n";
        declared = type + " " + parameter.name;
      }
      parameter.type = declared.substr(0, declared.size() - parameter.name.size() - 1);
      parameter.is_restrict =
          variable->is_restrict && variable->type->is_pointer() && !variable->type->is_tagged();
    }
    form.attributes = kernel.attributes;
    form.body = statements_.body(kernel.body);
  }

  void describe(module::Form& form) const {
    form.may_contract = options_.contract && (uses_floats_ || spells("float") || spells("double"));
    form.reads_block_index = spells("get_group_id");
    form.reads_clock = reads_clock_;
    form.adds_reals = adds_reals_;
    for (const Constant* constant : constants_)
      if (constant->is_function_number) form.function_numbers.push_back(*constant->value.value);
  }

  // The names that support code may have to define.
  const std::vector<std::string>& spelled() const { return spelled_; }

  std::string pragmas() const {
    std::string text = options_.contract ? kContraction : "#pragma OPENCL FP_CONTRACT OFF\n";
    if (uses_double_ || support_words_.contains("double"))
      text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    return text + "\n";
  }

  const std::string& size_checks() const { return types_.size_checks(); }

  // Takes away the user's macros that would change the support code after them.
  std::string undefinitions(const std::string& support) const {
    const std::vector<std::string> words = identifiers_in(support);
    std::string text;
    for (const Constant* constant : constants_)
      if (is_macro(*constant) && std::ranges::count(words, names_.at(constant)) != 0)
        text += "#undef " + names_.at(constant) + "\n";
    return text;
  }

  // The user's types and data. Ask last, since printing the functions adds to them.
  std::string declarations() {
    types_.let_global_alias(!aliasing_.empty());
    std::string data;
    for (const Constant* constant : constants_) {
      for (const std::string& line : constant->comment) data += line_comment(line) + "\n";
      data += definition(*constant);
    }
    if (!constants_.empty()) data += "\n";
    for (const Variable* table : tables_) {
      const std::string declared = statements_.declarator(table);
      data += laid_out(declared + " = " + expressions_.initializer(table->initial) + ";", 0) + "\n";
    }
    return types_.definitions() + data;
  }

private:
  // Whether it is part of a word in a built-in or in support code.
  bool spells(const char* part) const {
    const auto holds = [&](const std::string& word) { return word.find(part) != word.npos; };
    return std::ranges::any_of(spelled_, holds) || std::ranges::any_of(support_words_, holds);
  }

  void collect(const Function& function) {
    if (!function.is_kernel && !function.attributes.empty())
      spelled_.push_back(function.attributes);
    collect(function.result);
    for (const Variable* parameter : function.parameters) collect(parameter);
    visit_statements(function.body, [&](const Stmt& stmt) {
      if (stmt.variable == nullptr) return;
      collect(stmt.variable);
      declares_shared_ |= stmt.variable->storage == Storage::Shared;
    });
    visit(function.body, [&](const Expr& expr) { collect(expr); });
  }

  void collect(const Type* type) {
    types_.add(type);
    while (type->element != nullptr) type = type->element;
    uses_floats_ |= type->is(TypeKind::Float);
    uses_double_ |= type == float_type(64);
    if (type->record != nullptr && seen_.insert(type).second)
      for (const Field& field : type->record->fields) collect(field.type);
  }

  void collect(const Variable* variable) {
    if (!seen_.insert(variable).second) return;
    collect(variable->type);
    for (const Expr& extent : variable->extents)
      visit(extent, [&](const Expr& expr) { collect(expr); });
    if (variable->storage == Storage::Table) tables_.push_back(variable);
  }

  void collect(const Expr& expr) {
    collect(expr.type);
    reads_clock_ |= expr.is(BuiltinId::Clock);
    adds_reals_ |= expr.is(BuiltinId::AddReal);
    if (expr.variable() != nullptr) collect(expr.variable());
    if (expr.is(ExprKind::Builtin) || (expr.is(ExprKind::Literal) && !expr.value))
      for (std::string& word :
           identifiers_in(expr.is(ExprKind::Builtin) ? expr.builtin().spelling : expr.text()))
        spelled_.push_back(std::move(word));
    if (expr.is(ExprKind::Named) && seen_.insert(expr.constant()).second) {
      visit(expr.constant()->value, [&](const Expr& part) { collect(part); });
      constants_.push_back(expr.constant());
    }
  }

  void begin(const Function& function) {
    types_.let_global_alias(aliasing_.contains(&function));
    std::set<std::string> used;
    visit(function.body, [&](const Expr& expr) {
      if (expr.is(ExprKind::Call)) used.insert(names_.at(expr.function()));
      if (expr.variable() != nullptr && expr.variable()->storage == Storage::Table)
        used.insert(names_.at(expr.variable()));
      if (expr.is(ExprKind::Builtin))
        for (const std::string& word : identifiers_in(expr.builtin().spelling))
          if (expr.builtin().spelling.find("." + word) == std::string::npos) used.insert(word);
    });
    namer_.begin_function(std::move(used));
  }

  std::string definition(const Constant& constant) {
    const Expr& value = constant.value;
    const std::string& name = names_.at(&constant);
    if (!is_macro(constant)) return "enum { " + name + " = " + expressions_.whole(value) + " };\n";
    return "#define " + name + " " + expressions_.closed(value) + "\n";
  }

  const PrintOptions& options_;
  std::vector<Function*> functions_;
  Namer namer_;
  Names names_;
  TypeWriter types_;
  ExpressionWriter expressions_;
  StatementWriter statements_;
  std::set<const Function*> aliasing_; // Those of kernels that mix types.
  std::set<const void*> seen_;
  std::vector<const Constant*> constants_;
  std::vector<const Variable*> tables_;
  std::vector<std::string> spelled_;
  std::set<std::string> support_words_;
  bool uses_floats_ = false;
  bool uses_double_ = false;
  bool reads_clock_ = false;
  bool adds_reals_ = false;
  bool declares_shared_ = false;
};

} // namespace

std::string print_file(const std::vector<Function*>& kernels, const PrintOptions& options) {
  FileWriter writer(kernels, options);
  std::string code;
  for (const Function* function : writer.functions()) code += writer.function(*function);
  const auto [above, below] = options.support.parts_for(writer.spelled());
  code.insert(0, writer.pragmas() + above + writer.declarations());
  if (!writer.size_checks().empty()) code += kSizesHeading + writer.size_checks() + "\n";
  if (!below.empty()) code += kSupportHeading + writer.undefinitions(below) + "\n" + below;
  code.pop_back();
  return code;
}

void print_form(Function* kernel, const PrintOptions& options, module::Form& form) {
  FileWriter writer({kernel}, options);
  for (const Function* function : writer.functions())
    if (function != kernel) form.preamble += writer.function(*function);
  writer.kernel_pieces(*kernel, form);
  writer.describe(form);
  form.preamble.insert(0, writer.pragmas() + options.support.code_for(writer.spelled()) +
                              writer.declarations());
  form.preamble += writer.size_checks();
}

} // namespace cuport::emit
