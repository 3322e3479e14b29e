// Cuts statements into the numbered cases of one switch, so that a function can stop at some
// statements and go on after them later. The switch must be the last thing in a loop.
//
//   a(); stop(); b();    becomes    case 0: a(); ... piece = 1; ...  case 1: b();
//
// A statement that holds no stop and no label stays whole.
#pragma once

#include "translator/ir/program.h"

#include <map>

namespace cuport::passes {

class Pieces {
public:
  explicit Pieces(ir::Program& program);
  virtual ~Pieces() = default;

protected:
  // The pieces that the enclosing constructs go on with.
  struct Targets {
    int on_break = -1;
    int on_continue = -1;
    ir::Block* cases = nullptr;
  };

  // A stop stands as a whole statement: `e;`, `T x = e;` or `x = e;`.
  virtual bool is_stop(const ir::Expr& expr) const = 0;
  virtual void stop(ir::Stmt stmt) = 0;
  // What takes the place of a return. It must end in `continue`, or leave the function.
  virtual ir::Block leave(ir::Stmt stmt) = 0;
  // Before the step of a loop that is cut.
  virtual void end_round(bool /*has_weak_sync*/) {}

  int new_piece() { return count_++; }
  void begin(int piece);
  ir::Block go_to(int piece) const;
  void statements(ir::Block block, const Targets& targets);

  ir::Program& program_;
  ir::Variable* piece_;
  ir::Block front_; // Declares the variables that outlive a piece.
  ir::Block pieces_;

private:
  bool holds_stop(const ir::Expr& expr) const;
  bool must_split(const ir::Stmt& stmt) const;
  int piece_at(const ir::Variable* label);
  void keep(ir::Stmt declaration);
  void redirect(ir::Block& block, const Targets& targets);
  void split(ir::Stmt stmt, const Targets& targets);
  void choice(ir::Stmt stmt, const Targets& targets);
  void loop(ir::Stmt stmt, const Targets& targets);

  int count_ = 0;
  std::set<const ir::Variable*> declared_;
  std::map<const ir::Variable*, int> labels_;
};

} // namespace cuport::passes
