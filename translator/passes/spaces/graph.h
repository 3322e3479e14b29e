// Where pointers flow.
//
// A node stands for a variable, a field or a value; an array shares the node of its elements.
// Facts flow one way along assignments, so a pointer that may be global or local does not make
// its sources vague. What two such pointers point to must have one type, so those nodes merge.
//
// Memory whose pointers cannot be followed is the one "wild" node: global memory, unions, and
// whatever is reached under two types of which one holds a pointer. Addresses that are held as
// integers belong to it too.
#pragma once

#include "translator/ir/type.h"

#include <deque>
#include <map>

namespace cuport::passes {

// Beside these, a node has ir::bit_of each space that it may point into.
enum Fact : unsigned {
  kSpaces = 0x3F,
  // From a pointer to its copies.
  kNull = 1U << 6,
  kPunned = 1U << 7,  // It was cast from a pointer to another type.
  kForeign = 1U << 8, // It comes from memory or from an integer, and not from a parameter.
  kForward = kSpaces | kNull | kPunned | kForeign,
  // From a pointer to its sources.
  kTested = 1U << 9, // It is compared, so null must differ from every address.
  kWritten = 1U << 10,
  kRecast = 1U << 11,
  kPublished = 1U << 12, // It may be left in memory, or be compared with an address from outside.
  kBackward = kTested | kWritten | kRecast | kPublished,
};

class FlowGraph {
public:
  using Node = std::size_t;
  static constexpr Node kWild = 0;

  FlowGraph();

  Node add(unsigned facts = 0);
  void note(Node node, unsigned facts) { at(node).facts |= facts; }
  unsigned facts(Node node) { return at(node).facts; }
  Node find(Node node);

  // Says that the memory is used as this type.
  void use_as(Node node, const ir::Type* type);
  // Whether its fields and contents describe this type.
  bool describes(Node node, const ir::Type* type);
  Node contents(Node pointer);
  Node field(Node record, unsigned index);

  void connect(Node from, Node to) { edges_.emplace_back(from, to); }
  void merge(Node left, Node right);
  // Says that `whole` is the record around `base`, or else the same memory under another type.
  void enclose(Node base, Node whole) { downcasts_.emplace_back(base, whole); }
  void solve();

private:
  enum class Shape : std::uint8_t { Blank, Plain, Pointer, Record };
  static constexpr unsigned kContents = ~0U;

  struct Data {
    Node parent;
    unsigned facts = 0;
    Shape shape = Shape::Blank;
    const ir::Record* record = nullptr;
    std::map<unsigned, Node> parts; // Fields, or kContents.
    std::vector<Node> owners;       // The records that it is a field of.
  };

  Data& at(Node node) { return nodes_[find(node)]; }
  Node part(Node node, unsigned key);
  bool join_enclosing(Node base, Node whole);
  void settle_downcasts();
  void spread();

  std::deque<Data> nodes_;
  std::vector<std::pair<Node, Node>> edges_, downcasts_;
  std::size_t merges_ = 0;
};

} // namespace cuport::passes
