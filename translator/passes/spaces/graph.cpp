#include "translator/passes/spaces/graph.h"

#include <set>
#include <utility>

namespace cuport::passes {

FlowGraph::FlowGraph() {
  add(ir::bit_of(ir::Space::Global) | kNull | kForeign | kTested | kPublished);
}

FlowGraph::Node FlowGraph::add(unsigned facts) {
  nodes_.push_back({nodes_.size(), facts});
  return nodes_.size() - 1;
}

FlowGraph::Node FlowGraph::find(Node node) {
  while (nodes_[node].parent != node)
    node = nodes_[node].parent = nodes_[nodes_[node].parent].parent;
  return node;
}

void FlowGraph::use_as(Node node, const ir::Type* type) {
  type = ir::without_arrays(type);
  const ir::Record* record = type->record;
  if (find(node) == kWild || type->is(ir::TypeKind::Void) || (record && record->fields.empty()))
    return;
  Shape shape = record != nullptr ? Shape::Record : Shape::Pointer;
  if (!ir::holds_pointers(type)) {
    shape = Shape::Plain;
    record = nullptr;
  }
  Data& data = at(node);
  if ((record != nullptr && record->is_union) ||
      (data.shape != Shape::Blank && (data.shape != shape || data.record != record)))
    return merge(node, kWild);
  data.shape = shape;
  data.record = record;
}

bool FlowGraph::describes(Node node, const ir::Type* type) {
  const Data& data = at(node);
  type = ir::without_arrays(type);
  return type->is_pointer() ? data.shape == Shape::Pointer : data.record == type->record;
}

FlowGraph::Node FlowGraph::contents(Node pointer) { return part(pointer, kContents); }

FlowGraph::Node FlowGraph::field(Node record, unsigned index) {
  // Data without pointers needs no finer picture.
  return at(record).shape == Shape::Record ? part(record, index) : record;
}

FlowGraph::Node FlowGraph::part(Node node, unsigned key) {
  node = find(node);
  if (node == kWild) return kWild;
  if (const auto found = nodes_[node].parts.find(key); found != nodes_[node].parts.end())
    return found->second;
  const Node added = nodes_[node].parts[key] = add();
  if (key != kContents) nodes_[added].owners.push_back(node);
  return added;
}

void FlowGraph::merge(Node left, Node right) {
  std::vector<std::pair<Node, Node>> pending = {{left, right}};
  while (!pending.empty()) {
    const Node a = find(pending.back().first);
    const Node b = find(pending.back().second);
    pending.pop_back();
    if (a == b) continue;
    ++merges_;
    const Node kept = std::min(a, b);
    Data& into = nodes_[kept];
    Data gone = std::exchange(nodes_[std::max(a, b)], {kept});
    into.facts |= gone.facts;
    if (kept == kWild) {
      for (const auto& [key, part] : gone.parts) pending.emplace_back(part, kWild);
      // A pointer to a field can be cast to its record.
      for (const Node owner : gone.owners) pending.emplace_back(owner, kWild);
      continue;
    }
    if (into.shape == Shape::Blank) {
      into.shape = gone.shape;
      into.record = gone.record;
    } else if (gone.shape != Shape::Blank &&
               (gone.shape != into.shape || gone.record != into.record)) {
      pending.emplace_back(kept, kWild);
    }
    into.owners.insert(into.owners.end(), gone.owners.begin(), gone.owners.end());
    for (const auto& [key, part] : gone.parts)
      pending.emplace_back(into.parts.try_emplace(key, part).first->second, part);
  }
}

// Merges `whole` with each record of its type that holds `base`, and says whether there is one.
bool FlowGraph::join_enclosing(Node base, Node whole) {
  const ir::Record* wanted = at(whole).record;
  std::vector<Node> around = {find(base)};
  std::set<Node> seen = {around[0]};
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < around.size(); ++i)
    for (const Node owner : at(around[i]).owners)
      if (seen.insert(find(owner)).second) around.push_back(find(owner));
  std::erase_if(around, [&](Node node) { return wanted == nullptr || at(node).record != wanted; });
  for (const Node node : around) merge(node, whole);
  return !around.empty();
}

// One downcast may show what lies around the base of the next, so those that find nothing wait
// until no other makes progress.
void FlowGraph::settle_downcasts() {
  for (bool gives_up = false;;) {
    const std::size_t before = merges_;
    for (const auto& [base, whole] : downcasts_)
      if (!join_enclosing(base, whole) && gives_up) merge(base, whole);
    if (gives_up && merges_ == before) return downcasts_.clear();
    gives_up = merges_ == before;
  }
}

void FlowGraph::spread() {
  for (bool changed = true; changed;) {
    changed = false;
    const auto pass = [&](Node from, Node to, unsigned kinds) {
      const unsigned news = facts(from) & kinds & ~facts(to);
      note(to, news);
      changed |= news != 0;
    };
    for (const auto& [from, to] : edges_) pass(from, to, kForward);
    for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge)
      pass(edge->second, edge->first, kBackward);
  }
}

void FlowGraph::solve() {
  settle_downcasts();
  spread();
  // Zero is a valid address in local and private memory, so only a global pointer can say "null".
  for (Data& data : nodes_)
    if ((data.facts & kNull) != 0 && (data.facts & kTested) != 0)
      data.facts |= ir::bit_of(ir::Space::Global);
  spread();
}

} // namespace cuport::passes
