#include "translator/ptx/lower.h"

#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/ptx/as_written.h"
#include "translator/ptx/instructions/table.h"

#include <algorithm>

namespace cuport::ptx {
namespace {

class StatementLowering {
public:
  StatementLowering(const std::vector<Argument>& arguments, Surroundings& surroundings)
      : arguments_(arguments), surroundings_(surroundings), program_(surroundings.program),
        scopes_(surroundings.scopes) {}

  // Changes nothing in the surroundings if it throws.
  ir::Block run(const std::vector<Statement>& statements) {
    // A lone instruction reads all its operands before it writes any.
    bind_arguments(std::ranges::count(statements, Statement::Kind::Instruction, &Statement::kind) ==
                   1);
    find_labels(statements);
    for (position_ = 0; position_ < statements.size(); ++position_) lower(statements[position_]);
    for (ir::Variable* variable : declared_) {
      const bool lives_on = std::ranges::any_of(scopes_, [&](const auto& scope) {
        return std::ranges::any_of(scope,
                                   [&](const auto& each) { return each.second == variable; });
      });
      (lives_on ? surroundings_.declarations : before_).push_back(ir::declare(variable));
    }
    surroundings_.scopes = std::move(scopes_);
    ir::append(before_, std::move(body_));
    ir::append(before_, std::move(after_));
    return std::move(before_);
  }

private:
  struct Label {
    ir::Variable* variable;
    std::size_t first, last; // The statements that can see it.
  };

  void bind_arguments(bool is_alone) {
    for (const Argument& argument : arguments_) {
      ir::Expr expr = argument.expr;
      if (argument.is_written && !is_alone) {
        ir::Variable* copy = program_.add_local("output", expr.type);
        before_.push_back(ir::declare(copy, argument.is_read ? expr : ir::Expr()));
        after_.push_back(ir::evaluate(ir::assign(std::move(expr), ir::var(copy))));
        expr = ir::var(copy);
      }
      bound_.push_back(std::move(expr));
    }
    copies_.resize(bound_.size());
    is_alone_ = is_alone;
  }

  // PTX may use an input's register for its own ends, so a statement works on a copy.
  ir::Expr argument(std::size_t index, bool is_written) {
    if (arguments_[index].is_written || (is_alone_ && !is_written)) return bound_[index];
    if (!copies_[index]) copies_[index] = ir::spill(program_, before_, bound_[index], "input");
    if (is_written) copies_[index].variable()->is_const = false;
    return copies_[index];
  }

  ir::Expr find_register(const std::string& name, bool is_written) {
    for (std::size_t i = 0; i < bound_.size(); ++i)
      if (name == "$" + std::to_string(i)) return argument(i, is_written);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope)
      if (const auto found = scope->find(name); found != scope->end())
        return ir::var(found->second);
    return {};
  }

  static std::string plain(std::string name) {
    std::erase_if(name,
                  [](char letter) { return letter == '%' || letter == '$' || letter == ':'; });
    return name.empty() || (name[0] >= '0' && name[0] <= '9') ? "r" + name : name;
  }

  void find_labels(const std::vector<Statement>& statements) {
    std::vector<std::size_t> opened{0};
    for (std::size_t i = 0; i < statements.size(); ++i) {
      if (statements[i].kind == Statement::Kind::Open) opened.push_back(i + 1);
      if (statements[i].kind == Statement::Kind::Close && opened.size() > 1) {
        for (auto& [name, label] : labels_)
          if (label.first == opened.back()) label.last = i;
        opened.pop_back();
      }
      if (statements[i].kind != Statement::Kind::Label) continue;
      ir::Variable* variable = program_.add(ir::Variable{.name = plain(statements[i].name),
                                                         .type = ir::void_type(),
                                                         .storage = ir::Storage::Label});
      labels_.emplace(statements[i].name, Label{variable, opened.back(), statements.size()});
      placed_[i] = variable;
    }
  }

  ir::Variable* find_label(const std::string& name) const {
    const Label* innermost = nullptr;
    for (auto [each, end] = labels_.equal_range(name); each != end; ++each) {
      const Label& label = each->second;
      if (label.first <= position_ && position_ <= label.last &&
          (innermost == nullptr || label.first > innermost->first))
        innermost = &label;
    }
    if (innermost == nullptr) throw Unknown("a branch to '" + name + "', outside the statement");
    return innermost->variable;
  }

  void lower(const Statement& statement) {
    switch (statement.kind) {
    case Statement::Kind::Open: scopes_.emplace_back(); break;
    case Statement::Kind::Close:
      if (scopes_.size() == 1) throw Unknown("a '}' that closes nothing");
      scopes_.pop_back();
      break;
    case Statement::Kind::Register:
      scopes_.back()[statement.name] = declared_.emplace_back(
          program_.add_local(plain(statement.name), type_named(statement.type())));
      break;
    case Statement::Kind::Label:
      body_.emplace_back(ir::StmtKind::Label).variable = placed_.at(position_);
      break;
    case Statement::Kind::Instruction: instruction(statement);
    }
  }

  void instruction(const Statement& statement) {
    ir::Block out;
    Step step(
        statement, surroundings_,
        [this](const std::string& name, bool is_written) {
          return find_register(name, is_written);
        },
        out);
    if (statement.opcode == "bra" || statement.opcode == "bra.uni") {
      out.emplace_back(ir::StmtKind::Goto).variable = find_label(statement.operand(0).name);
    } else {
      const Row& row = row_for(statement);
      row.lower(step, row);
    }
    if (statement.guard)
      body_.push_back(ir::when(step.read(*statement.guard, ir::bool_type()), std::move(out)));
    else
      ir::append(body_, std::move(out));
  }

  const std::vector<Argument>& arguments_;
  Surroundings& surroundings_;
  ir::Program& program_;
  std::vector<std::map<std::string, ir::Variable*>> scopes_;
  std::vector<ir::Expr> bound_, copies_;
  std::vector<ir::Variable*> declared_;
  std::multimap<std::string, Label> labels_;
  std::map<std::size_t, ir::Variable*> placed_;
  ir::Block before_, body_, after_;
  std::size_t position_ = 0;
  bool is_alone_ = false;
};

// From here on, an argument may be evaluated any number of times.
void settle_arguments(std::vector<Argument>& arguments, ir::Program& program, ir::Block& out) {
  const bool has_several_outputs = std::ranges::count(arguments, true, &Argument::is_written) > 1;
  const auto acts = [](const Argument& argument) {
    return ir::may_change_something(argument.expr) ||
           ir::any_expr(argument.expr, [](const ir::Expr& part) {
             return ir::is_place(part) && ir::access_of(part).is_volatile;
           });
  };
  const bool any_acts = std::ranges::any_of(arguments, acts);
  for (Argument& argument : arguments) {
    if (argument.is_written && (any_acts || has_several_outputs))
      argument.expr = ir::pin(program, out, std::move(argument.expr));
    else if (!argument.is_written && any_acts && !argument.expr.value)
      argument.expr = ir::spill(program, out, std::move(argument.expr), "input");
  }
}

// Old code passes a value through an empty statement, to keep the compiler from moving things.
ir::Block empty_statement(const Assembly& assembly) {
  if (!assembly.clobbers) return {};
  return ir::list(
      ir::evaluate(ir::builtin("fence_block()", ir::void_type(), {}, ir::Effect::Fence)));
}

} // namespace

void lower(Assembly assembly, const std::string& place, Surroundings& surroundings,
           ir::Block& out) {
  settle_arguments(assembly.arguments, surroundings.program, out);
  std::map<unsigned, std::string> immediates;
  for (unsigned i = 0; i < assembly.arguments.size(); ++i)
    if (assembly.arguments[i].constraint == 'n')
      immediates[i] = std::to_string(assembly.arguments[i].expr.value.value_or(0));
  try {
    const std::vector<Statement> statements = parse(substitute(assembly.text, immediates));
    ir::Block block = statements.empty()
                          ? empty_statement(assembly)
                          : StatementLowering(assembly.arguments, surroundings).run(statements);
    // A jump in the source may not pass a declaration, and labels must stay with their gotos.
    if (block.size() > 1)
      out.push_back(ir::scope(std::move(block)));
    else
      ir::append(out, std::move(block));
  } catch (const Unknown& unknown) {
    keep_as_written(std::move(assembly), place + "\n" + unknown.what(), surroundings.program, out);
  }
}

} // namespace cuport::ptx
