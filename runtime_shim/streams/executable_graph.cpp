#include "runtime_shim/streams/executable_graph.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/commands/allocation.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/memory/synchronize.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <queue>
#include <unordered_map>

namespace cuport::runtime {
namespace {

using Step = Schedule::Step;

auto& executables() {
  return support::never_destroyed<
      Handles<cudaGraphExec_t, ExecutableGraph, cudaErrorInvalidValue>>();
}

// Of the steps that are ready, the one that was added first goes first, as it would have in
// streams.
std::vector<std::size_t> order_of(const std::vector<Step>& steps) {
  std::vector<std::vector<std::size_t>> dependents(steps.size());
  std::vector<std::size_t> awaited(steps.size()), order;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    for (const std::size_t other : steps[index].dependencies) dependents[other].push_back(index);
    awaited[index] = steps[index].dependencies.size();
    if (awaited[index] == 0) ready.push(index);
  }
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t index : dependents[order.back()])
      if (--awaited[index] == 0) ready.push(index);
  }
  require(order.size() == steps.size());
  return order;
}

Step step_of(cudaGraphNode_t node, Operation operation) {
  Step step{node, std::move(operation)};
  for (const auto& body : std::exchange(step.operation.bodies, {})) step.bodies.emplace_back(*body);
  return step;
}

template <class Visit> void each_schedule(const Schedule& schedule, const Visit& visit) {
  visit(schedule);
  for (const Step& step : schedule.steps)
    for (const Schedule& body : step.bodies) each_schedule(body, visit);
}

template <class Kind, class Visit> void each_command(const Schedule& all, const Visit& visit) {
  each_schedule(all, [&](const Schedule& schedule) {
    for (const Step& step : schedule.steps)
      if (const auto* command = dynamic_cast<const Kind*>(step.operation.command.get()))
        visit(*command);
  });
}

Step* find_step(Schedule& schedule, cudaGraphNode_t node) {
  for (Step& step : schedule.steps) {
    if (step.node == node) return &step;
    for (Schedule& body : step.bodies)
      if (Step* found = find_step(body, node)) return found;
  }
  return nullptr;
}

Step& step_at(Schedule& schedule, cudaGraphNode_t node) {
  Step* const step = find_step(schedule, node);
  if (!step) throw Error(cudaErrorInvalidValue);
  return *step;
}

void run_command(const Operation& operation, Queue& queue) {
  const bool is_here = operation.device == &queue.device();
  if (!is_here || operation.command->uses_pageable_memory()) synchronize(queue);
  if (is_here) return operation.command->run(queue);
  const QueuePointer other = legacy_queue(*operation.device);
  operation.command->run(*other);
  synchronize(*other);
}

unsigned value_of(const Condition& condition, Queue& queue) {
  unsigned value = 0;
  Copy({&value}, {condition.value->start}, {sizeof value, 1, 1}, cudaMemcpyDeviceToHost,
       Call::Synchronous)
      .run(queue);
  return value;
}

void run(const Schedule& schedule, Queue& queue);

// The host decides, so it waits for the stream each time.
void run_conditional(const Step& step, Queue& queue) {
  const cudaGraphConditionalNodeType type = step.operation.parameters.conditional.type;
  const auto value = [&] { return value_of(*step.operation.condition, queue); };
  if (type == cudaGraphCondTypeWhile) {
    while (value() != 0) run(step.bodies.front(), queue);
    return;
  }
  const std::size_t chosen = type == cudaGraphCondTypeIf ? unsigned{value() == 0} : value();
  if (chosen < step.bodies.size()) run(step.bodies[chosen], queue);
}

void run(const Schedule& schedule, Queue& queue) {
  for (const std::size_t index : schedule.order) {
    const Step& step = schedule.steps[index];
    if (!step.is_enabled) continue;
    if (step.operation.condition)
      run_conditional(step, queue);
    else if (!step.bodies.empty())
      run(step.bodies.front(), queue);
    else if (step.operation.command)
      run_command(step.operation, queue);
  }
}

void assign_conditions(const Schedule& schedule, Queue& queue) {
  for (const auto& condition : schedule.conditions)
    if (const std::optional<unsigned> value = condition->initial)
      Fill({condition->value->start, 0, *value, sizeof *value, 1, 1}, Call::Asynchronous)
          .run(queue);
}

// Nodes are paired in the order in which they were added. Each pair keeps its first handle.
cudaGraphExecUpdateResultInfo take_over(const Schedule& before, Schedule& after) {
  if (before.steps.size() != after.steps.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t index = 0; index < before.steps.size(); ++index) {
    const Step& old = before.steps[index];
    Step& step = after.steps[index];
    if (old.operation.parameters.type != step.operation.parameters.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, step.node};
    if (old.dependencies != step.dependencies || old.bodies.size() != step.bodies.size())
      return {cudaGraphExecUpdateErrorTopologyChanged, step.node};
    for (std::size_t body = 0; body < step.bodies.size(); ++body)
      if (const auto result = take_over(old.bodies[body], step.bodies[body]); result.result)
        return result;
    step.node = old.node;
    step.is_enabled = old.is_enabled;
  }
  return {cudaGraphExecUpdateSuccess};
}

} // namespace

Schedule::Schedule(const Graph& graph) : conditions(graph.conditions) {
  std::unordered_map<const Node*, std::size_t> positions;
  for (const auto& node : graph.nodes()) positions.emplace(node.get(), positions.size());
  for (const auto& node : graph.nodes()) {
    Step& step = steps.emplace_back(step_of(node->handle, node->operation));
    for (const Node* other : node->dependencies) step.dependencies.push_back(positions.at(other));
    std::ranges::sort(step.dependencies);
  }
  order = order_of(steps);
}

ExecutableGraph::ExecutableGraph(const Graph& graph, unsigned long long flags)
    : schedule_(std::make_shared<Schedule>(graph)), flags_(flags),
      owns_memory_(graph.has(cudaGraphNodeTypeMemAlloc) ||
                   graph.has(cudaGraphNodeTypeConditional) || !graph.conditions.empty()) {}

bool ExecutableGraph::uses(const Device& device) const {
  bool found = false;
  each_schedule(*schedule_, [&](const Schedule& schedule) {
    for (const Step& step : schedule.steps) found |= step.operation.device == &device;
    for (const auto& condition : schedule.conditions) found |= &condition->value->device == &device;
  });
  return found;
}

bool ExecutableGraph::holds_memory() const {
  bool found = false;
  if (owns_memory_ && !(flags_ & cudaGraphInstantiateFlagAutoFreeOnLaunch))
    each_command<Allocate>(*schedule_, [&](const auto& each) { found |= each.memory().is_live(); });
  return found;
}

void ExecutableGraph::build_kernels() const {
  const std::shared_ptr<const Schedule> schedule = schedule_;
  each_command<Launch>(*schedule, [](const Launch& launch) { launch.build(); });
}

void ExecutableGraph::launch(Queue& queue) {
  const std::shared_ptr<Schedule> schedule = schedule_;
  // Launches of one graph never overlap.
  const QueuePointer last = std::exchange(last_queue_, queue.weak_from_this()).lock();
  if (last && last.get() != &queue && last->may_be_busy()) {
    if (&last->device() == &queue.device())
      queue.wait_for(last->tail());
    else
      synchronize(*last);
  }
  if (owns_memory_)
    each_schedule(*schedule, [&](const Schedule& each) { assign_conditions(each, queue); });
  run(*schedule, queue);
  if (owns_memory_) queue.keep_until(queue.tail(), schedule);
}

cudaGraphExecUpdateResultInfo ExecutableGraph::update(const Graph& graph) {
  const ExecutableGraph updated(graph, flags_);
  const cudaGraphExecUpdateResultInfo result = take_over(*schedule_, *updated.schedule_);
  if (result.result != cudaGraphExecUpdateSuccess) return result;
  schedule_ = updated.schedule_;
  owns_memory_ = updated.owns_memory_;
  return result;
}

Schedule& ExecutableGraph::changeable_schedule() {
  if (schedule_.use_count() > 1) schedule_ = std::make_shared<Schedule>(*schedule_);
  return *schedule_;
}

void ExecutableGraph::replace(cudaGraphNode_t node, Operation operation) {
  Step& step = step_at(changeable_schedule(), node);
  Step changed = step_of(node, std::move(operation));
  require(changed.operation.parameters.type == step.operation.parameters.type);
  if (!changed.bodies.empty()) require(!take_over(step.bodies[0], changed.bodies[0]).result);
  step.operation = std::move(changed.operation);
  step.bodies = std::move(changed.bodies);
}

void ExecutableGraph::set_enabled(cudaGraphNode_t node, bool is_enabled) {
  Step& step = step_at(changeable_schedule(), node);
  require(step.operation.parameters.type <= cudaGraphNodeTypeMemset);
  step.is_enabled = is_enabled;
}

bool ExecutableGraph::is_enabled(cudaGraphNode_t node) const {
  return step_at(*schedule_, node).is_enabled;
}

cudaGraphExec_t add_executable(std::shared_ptr<ExecutableGraph> executable) {
  return executables().add(std::move(executable));
}

std::shared_ptr<ExecutableGraph> find_executable(cudaGraphExec_t handle) {
  return executables().at(handle);
}

void destroy_executable(cudaGraphExec_t handle) { executables().remove(handle); }

void invalidate_executables(const Device& device) {
  executables().remove_if([&](const ExecutableGraph& each) { return each.uses(device); });
}

} // namespace cuport::runtime
