// Reads a kernel and its callees into a solved FlowGraph.
#pragma once

#include "translator/ir/program.h"
#include "translator/passes/spaces/graph.h"

#include <unordered_map>

namespace cuport::passes {

class Flows {
public:
  using Node = FlowGraph::Node;

  explicit Flows(ir::Function* kernel);

  struct VariableNodes {
    Node value;
    Node address;
  };

  FlowGraph graph;
  std::map<ir::Variable*, VariableNodes> variables;
  std::map<const ir::Function*, Node> results;
  std::map<std::string, Node> strings; // The address of each literal.
  // For casts, conditionals, aggregates and comparisons: what decides their new type.
  std::unordered_map<const ir::Expr*, Node> nodes;
  // The kernel may reach allocations that are not among its parameters.
  bool loads_pointers = false;
  bool stores_beyond_parameters = false; // It may also change them.

private:
  VariableNodes variable(ir::Variable* variable);
  Node fresh(const ir::Type* type);
  void comes_from_host(Node node, const ir::Type* type);
  void may_be_null(Node node, const ir::Type* type);
  void flow(Node from, Node to, const ir::Type* type);

  // A place's own node, and the pointer through which it is reached.
  VariableNodes place(const ir::Expr& expr);
  Node value(const ir::Expr& expr);
  Node store(const ir::Expr& expr);
  Node binary(const ir::Expr& expr);
  Node cast(const ir::Expr& expr);
  Node aggregate(const ir::Expr& expr);
  Node builtin(const ir::Expr& expr);
  void keep_within(const ir::Expr& integer);
  void finish();

  std::vector<const ir::Expr*> exposed_; // Casts of pointers to integers.
  std::set<const ir::Expr*> kept_;       // Those from which no pointer can be made later.
  std::vector<Node> compared_;
  std::vector<Node> accessed_;
};

} // namespace cuport::passes
