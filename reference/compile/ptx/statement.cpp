#include "reference/compile/ptx/statement.h"

#include "reference/library/instructions.h"

#include <llvm/IR/InlineAsm.h>

namespace cuport::reference {
namespace {

using StatementKind = ptx::Statement::Kind;

void move(const PtxStep& step) {
  step.allow("");
  Builder& builder = step.builder;
  const std::vector<ptx::Operand> targets = step->operand(0).elements();
  const std::vector<ptx::Operand> sources = step->operand(1).elements();
  const std::size_t bits = ptx::bits_of(step->type());
  llvm::Value* whole = step.word(0);
  for (std::size_t i = 0, each = bits / sources.size(); i < sources.size(); ++i)
    whole = builder.CreateOr(
        whole, builder.CreateShl(builder.CreateAnd(step.read(sources[i]),
                                                   llvm::maskTrailingOnes<std::uint64_t>(each)),
                                 i * each));
  for (std::size_t i = 0, each = bits / targets.size(); i < targets.size(); ++i)
    step.write(targets[i], builder.CreateAnd(builder.CreateLShr(whole, i * each),
                                             llvm::maskTrailingOnes<std::uint64_t>(each)));
}

// NVIDIA's devices follow neither the manual nor any simple rule for these video instructions.
bool is_erratic(const PtxStep& step) {
  const bool merges = ptx::is_among(step->name, "vadd vsub vabsdiff vmin vmax vshl vshr") &&
                      !step->operand(0).selector.empty();
  return (merges && step->has("sat")) ||
         (step->name.starts_with("vsh") && !step->choice("min max").empty());
}

void compute(const PtxStep& step, const char* modifiers) {
  step.allow(modifiers);
  const std::size_t types =
      step->name.starts_with('v') || ptx::is_among(step->name, "cvt slct set dp4a dp2a") ? 2 : 1;
  if (step->types.size() < types || is_erratic(step)) throw step->unknown();
  std::string text = step->opcode;
  std::vector<llvm::Value*> sources;
  for (std::size_t i = 1; i < step->operands.size(); ++i) {
    ptx::Operand source = step->operands[i];
    if (step->name == "vmad" && std::exchange(source.is_negated, false))
      text += ".minus" + std::to_string(i);
    sources.push_back(step.read(source, step->name == "slct" && i < 3 ? step->type() : ""));
  }
  if (step->name.starts_with('v'))
    for (std::size_t i = 0; i < 3; ++i) text += "," + step->operand(i).selector;
  llvm::Value* result =
      step.compute(text, sources, step->has("cc") || ptx::is_among(step->name, "addc subc madc"));
  const std::vector<ptx::Operand> targets = step->operand(0).elements();
  if (targets.size() > 1 && step->name != "setp") throw step->unknown();
  for (std::size_t i = 0; i < targets.size(); ++i)
    step.write(targets[i], step.builder.CreateLShr(result, i));
}

void run_instruction(const PtxStep& step) {
  if (step->name == "mov") return move(step);
#define CUPORT_TRY(names, function, modifiers)                                                     \
  if (ptx::is_among(step->name, names)) return compute(step, modifiers);
  CUPORT_COMPUTING_INSTRUCTIONS(CUPORT_TRY)
#undef CUPORT_TRY
  if (!run_cooperating_instruction(step) && !run_memory_instruction(step)) throw step->unknown();
}

class AssemblyReplacer {
public:
  AssemblyReplacer(llvm::CallInst& statement, RegisterScopes& scopes)
      : statement_(statement), scopes_(scopes), builder_(&statement),
        assembly_(*llvm::cast<llvm::InlineAsm>(statement.getCalledOperand())) {}

  void run() {
    const std::string text = ptx::substitute(assembly_.getAsmString(), bind_operands());
    llvm::BasicBlock* head = statement_.getParent();
    llvm::BasicBlock* tail = head->splitBasicBlock(&statement_);
    head->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(head);
    builder_.SetCurrentDebugLocation(statement_.getDebugLoc());
    try {
      const std::vector<ptx::Statement> statements = ptx::parse(text);
      if (statements.empty())
        builder_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                             llvm::SyncScope::SingleThread);
      for (const ptx::Statement& each : statements) add(each);
      if (!jumps_.empty())
        throw ptx::Unknown("a branch to '" + jumps_[0].label + "', outside the statement");
    } catch (const ptx::Unknown& unknown) {
      call(builder_, (kUnknownPtx + unknown.what()).str(), builder_.getVoidTy(), {});
    }
    // Only what is unknown leaves any other block than the last without an end.
    for (llvm::BasicBlock* block = head; block != tail; block = block->getNextNode())
      if (block->getTerminator() == nullptr) Builder(block).CreateBr(tail);
    builder_.SetInsertPoint(&statement_);
    replace(statement_, outputs());
  }

private:
  struct Jump {
    std::string label;
    llvm::BranchInst* branch;
  };
  struct Label {
    std::string name;
    llvm::BasicBlock* block;
    std::size_t depth;
  };

  llvm::AllocaInst* add_register(unsigned bits) {
    llvm::AllocaInst* variable = PtxStep(builder_, {}, scopes_).variable(builder_.getIntNTy(bits));
    llvm::IRBuilder<> start(variable->getParent(),
                            variable->getParent()->getFirstNonPHIOrDbgOrAlloca());
    start.CreateStore(builder_.getIntN(bits, 0), variable);
    return variable;
  }

  unsigned bits_in(llvm::Type* type) const {
    return statement_.getDataLayout().getTypeSizeInBits(type);
  }

  llvm::Type* output_type(unsigned index) const {
    llvm::Type* all = statement_.getType();
    return all->isStructTy() ? all->getStructElementType(index) : all;
  }

  // Returns those that are part of the text.
  std::map<unsigned, std::string> bind_operands() {
    std::map<unsigned, std::string> immediates;
    unsigned number = 0, argument = 0;
    for (const llvm::InlineAsm::ConstraintInfo& constraint : assembly_.ParseConstraints()) {
      if (constraint.Type == llvm::InlineAsm::isClobber) continue;
      llvm::AllocaInst*& variable = scopes_[0]["$" + std::to_string(number++)];
      if (!constraint.hasArg()) {
        variable = outputs_.emplace_back(add_register(bits_in(output_type(outputs_.size()))));
        continue;
      }
      llvm::Value* value = statement_.getArgOperand(argument++);
      const std::string& code = constraint.Codes[0];
      if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(value);
          known && (code == "n" || code == "i"))
        immediates[number - 1] = std::to_string(known->getBitWidth() == 1 ? known->getZExtValue()
                                                                          : known->getSExtValue());
      const unsigned bits = bits_in(value->getType());
      variable = llvm::isDigit(code[0]) ? scopes_[0]["$" + code] : add_register(bits);
      builder_.CreateStore(builder_.CreateZExtOrTrunc(
                               builder_.CreateBitOrPointerCast(value, builder_.getIntNTy(bits)),
                               variable->getAllocatedType()),
                           variable);
    }
    return immediates;
  }

  llvm::Value* outputs() {
    if (outputs_.empty()) return nullptr;
    llvm::Value* all = llvm::Constant::getNullValue(statement_.getType());
    for (unsigned i = 0; i < outputs_.size(); ++i) {
      llvm::Value* value = builder_.CreateBitOrPointerCast(
          builder_.CreateLoad(outputs_[i]->getAllocatedType(), outputs_[i]), output_type(i));
      all = statement_.getType()->isStructTy() ? builder_.CreateInsertValue(all, value, i) : value;
    }
    return all;
  }

  void go_on_at(llvm::BasicBlock* block) {
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
  }

  void add(const ptx::Statement& statement) {
    const PtxStep step(builder_, statement, scopes_);
    switch (statement.kind) {
    case StatementKind::Open: scopes_.emplace_back(); break;
    case StatementKind::Close:
      if (scopes_.size() == 1) throw ptx::Unknown("a '}' that closes nothing");
      std::erase_if(labels_, [&](const Label& label) { return label.depth == scopes_.size(); });
      scopes_.pop_back();
      break;
    case StatementKind::Register:
      scopes_.back()[statement.name] = add_register(ptx::bits_of(statement.type()));
      break;
    case StatementKind::Label:
      go_on_at(step.new_block());
      labels_.push_back({statement.name, builder_.GetInsertBlock(), scopes_.size()});
      std::erase_if(jumps_, [&](const Jump& jump) {
        if (jump.label == statement.name) jump.branch->setSuccessor(0, builder_.GetInsertBlock());
        return jump.label == statement.name;
      });
      break;
    case StatementKind::Instruction: instruction(step);
    }
  }

  void instruction(const PtxStep& step) {
    if (!step->guard && step->name != "bra") return run_instruction(step);
    llvm::BasicBlock* after = step.new_block();
    llvm::BasicBlock* taken = step.new_block();
    llvm::Value* guard =
        step->guard ? builder_.CreateIsNotNull(step.read(*step->guard)) : builder_.getTrue();
    llvm::BranchInst* branch = builder_.CreateCondBr(guard, taken, after);
    builder_.SetInsertPoint(taken);
    if (step->name != "bra") {
      run_instruction(step);
      return go_on_at(after);
    }
    const std::string& name = step->operand(0).name;
    go_on_at(after);
    const auto earlier = std::ranges::find(labels_.rbegin(), labels_.rend(), name, &Label::name);
    if (earlier != labels_.rend())
      branch->setSuccessor(0, earlier->block);
    else
      jumps_.push_back({name, branch});
  }

  llvm::CallInst& statement_;
  RegisterScopes& scopes_;
  Builder builder_;
  const llvm::InlineAsm& assembly_;
  std::vector<llvm::AllocaInst*> outputs_;
  std::vector<Label> labels_;
  std::vector<Jump> jumps_; // To labels that are yet to come.
};

} // namespace

void replace_assembly(llvm::CallInst& statement, RegisterScopes& scopes) {
  AssemblyReplacer(statement, scopes).run();
}

} // namespace cuport::reference
