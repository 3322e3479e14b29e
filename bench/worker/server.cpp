#include "bench/worker/server.h"

#include "bench/input/matrix_market.h"
#include "bench/machine/host.h"
#include "bench/worker/side.h"
#include "bench/workloads/plan.h"

#include <algorithm>

namespace cuport::bench {
namespace {

Message outcome(const char* kind, const std::string& message) {
  return {kind, {{"message", message}}};
}

void list_axes(std::vector<Message>& lines) {
  for (const Workload& workload : workloads()) {
    if (workload.position < 0) continue;
    for (const Axis& axis : workload.axes) {
      for (const std::string& name : {axis.name, axis.alias})
        if (!name.empty())
          lines.push_back({"axis", {{"name", name}, {"help", axis.help}, {"of", workload.name}}});
    }
  }
}

void list_cases(const Message& request, std::vector<Message>& lines) {
  const Choice choice = {request.texts("workload"), request.texts("variant"),
                         request.all("axis."),      request.number("quick") > 0,
                         request.number("cpu") > 0, request.number("full") > 0};
  for (const Case& each : plan(choice)) {
    lines.emplace_back(Message{"case"})
        .with("workload", each.workload->name)
        .with("matrix_type", each.workload->matrix_type(Values(each.values)))
        .with("headline", each.is_headline)
        .with_all("axis.", each.values);
    for (const auto& [variant, problem, launch] : each.entries) {
      Message& line = lines.emplace_back(Message{"entry"});
      line.with("variant", variant->name).with("role", static_cast<int>(variant->role));
      line.with("api", variant->api).with("versus", variant->versus);
      line.with("launches", variant->launches);
      line.with_all("problem.", problem).with_all("launch.", launch);
      if (variant->slow_to_build && choice.quick && choice.on_cpu && choice.variants.empty())
        line.with("left_out", "it takes too long to build for --quick");
    }
  }
}

template <class Work> double seconds_for(Work work) {
  const double start = seconds_now();
  work();
  return seconds_now() - start;
}

} // namespace

std::vector<Message> Server::answer(const Message& request) {
  std::vector<Message> lines;
  Message last;
  try {
    last = carry_out(request, lines);
  } catch (const Unfit& error) {
    last = outcome("skipped", error.what());
  } catch (const std::bad_alloc&) {
    last = outcome("skipped", "it does not fit in the host's memory");
  } catch (const MatrixMarketError& error) {
    last = outcome("refused", error.what());
  } catch (const std::exception& error) {
    last = outcome("failed", error.what());
  }
  lines.push_back(std::move(last));
  return lines;
}

Message Server::carry_out(const Message& request, std::vector<Message>& lines) {
  const std::string& kind = request.kind;
  if (kind == "list") return {"ok", {{"text", workloads_text()}}};
  if (kind == "use") return use(request);
  if (kind == "open") return open(request);
  if (kind == "check") return check(request.text("variant"));
  if (kind == "time") return time(request);
  if (kind == "transfer") return transfer(request);
  if (kind == "hold") return hold(request);

  if (kind == "axes")
    list_axes(lines);
  else if (kind == "plan")
    list_cases(request, lines);
  else if (kind == "devices")
    for (const Device& device : visible_devices()) lines.push_back(message_of(device));
  else if (kind == "close")
    problem_.reset();
  else
    throw std::logic_error("there is no request '" + kind + "'");
  return {"ok"};
}

Message Server::use(const Message& request) {
  problem_.reset();
  const bool is_host = request.text("device") == "host";
  const auto index = static_cast<std::size_t>(request.number("device"));
  device_ = is_host ? host_device() : visible_devices().at(index);
  engine_ = is_host ? make_host_engine() : make_device_engine(static_cast<int>(index), device_);
  const Build& build = is_host ? kHostBuild : kKernelBuild;
  Message reply = {"ok"};
  reply.with("compiler", build.compiler).with("flags", build.flags).with("hash", build.source_hash);
  if (!is_host)
    for (const std::string& label : side_labels()) reply.with("label", label);
  return reply;
}

Message Server::open(const Message& request) {
  if (!engine_) throw std::logic_error("no device is in use");
  problem_.reset();
  checked_.clear();
  auto problem = std::make_unique<Problem>(*engine_, device_, request.number("memory"));
  find_workload(request.text("workload")).set_up(*problem, Values(request.all("axis.")));
  problem_ = std::move(problem);
  return message_of(problem_->work);
}

// On a device the second run is the one that is checked. It is what will be timed: a runtime may
// build another variant of a kernel once it has seen it run.
Message Server::check(const std::string& variant) {
  const Method& method = problem().method(variant);
  const auto run_once = [&] {
    method.run();
    engine_->finish();
  };
  checked_.erase(variant);
  problem().upload(method);
  problem().poison();
  engine_->finish();
  LaunchLabels labels;
  const double first = seconds_for(run_once);
  double second = first;
  if (!engine_->is_host()) {
    problem().poison();
    engine_->finish();
    second = seconds_for(run_once);
  }
  problem().download();
  if (const std::string wrong = problem().verdict(method); !wrong.empty())
    return outcome("wrong", wrong);

  checked_.insert(variant);
  Message reply = {"ok"};
  reply.with("seconds", second).with("build", std::max(first - second, 0.0));
  reply.with("error", problem().error);
  for (const std::string& label : labels.all()) reply.with("label", label);
  return reply;
}

Message Server::time(const Message& request) {
  const Method& method = checked_method(request.text("variant"));
  const int runs = std::max(static_cast<int>(request.number("runs")), 1);
  const auto before = [&, what = request.text("before")] {
    if (what == "run") method.run();
    if (what == "flush") engine_->flush_caches();
  };
  const Batch batch = engine_->time(before, method.run, runs);
  if (!(batch.seconds > 0)) throw std::runtime_error("the device's clock measured no time");
  return Message{"ok"}.with("seconds", batch.seconds / runs).with("late", batch.waited_for_host);
}

Message Server::transfer(const Message& request) {
  const Method& method = checked_method(request.text("variant"));
  const auto round_trip = [&] {
    problem().upload(method);
    method.run();
    problem().download();
    engine_->finish();
  };
  if (request.text("before") == "run") round_trip();
  return Message{"ok"}.with("seconds", seconds_for(round_trip));
}

Message Server::hold(const Message& request) {
  const Method& method = checked_method(request.text("variant"));
  const double start = seconds_now(), wanted = request.number("seconds");
  double runs = 0, taken = 0;
  // Batches grow until waiting for one costs the device next to nothing.
  for (int batch = 1; runs == 0 || taken < wanted;) {
    for (int run = 0; run < batch; ++run) method.run();
    engine_->finish();
    runs += batch;
    taken = seconds_now() - start;
    const double span = std::min(wanted - taken, 0.05);
    batch = static_cast<int>(std::clamp(span * runs / taken, 1.0, std::min(8.0 * batch, 4096.0)));
  }
  return Message{"ok"}.with("seconds", taken / runs);
}

Problem& Server::problem() const {
  if (!problem_) throw std::logic_error("no case is open");
  return *problem_;
}

const Method& Server::checked_method(const std::string& variant) const {
  if (!checked_.contains(variant)) throw std::logic_error("'" + variant + "' has not been checked");
  return problem().method(variant);
}

} // namespace cuport::bench
