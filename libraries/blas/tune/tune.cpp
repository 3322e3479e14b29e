// The tuner's command: it drives the search, and prints how it goes.
#include "libraries/blas/gemm/tuning_file.h"
#include "libraries/blas/tools.h"
#include "libraries/blas/tune/candidates.h"
#include "libraries/blas/tune/search.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace cuport::blas {
namespace {

constexpr double kQuietSeconds = 10; // At most this long between lines, builds permitting.

std::vector<Shape> kinds_to_tune(const TuneOptions& options) {
  std::vector<Shape> kinds;
  for (const std::string& text : options.types) {
    const std::optional<Shape> kind = parse_kind(text);
    if (!kind) {
      std::string known;
      for (const Shape& each : all_kinds()) known += (known.empty() ? "" : ", ") + kind_of(each);
      throw std::runtime_error("'" + text + "' is not a type to tune, which are " + known);
    }
    kinds.push_back(*kind);
  }
  return kinds;
}

// The kinds take turns, so that a short run reaches the most common shapes of each.
std::vector<Shape> in_turns(const std::vector<Shape>& kinds, const runtime::Capabilities& device) {
  std::multimap<double, Shape> by_progress;
  for (const Shape& kind : kinds) {
    const std::vector<Shape> shapes = standard_shapes(kind, device);
    for (std::size_t i = 0; i < shapes.size(); ++i)
      by_progress.emplace(static_cast<double>(i) / static_cast<double>(shapes.size()), shapes[i]);
  }
  std::vector<Shape> shapes;
  for (const auto& [progress, shape] : by_progress) shapes.push_back(shape);
  if (shapes.empty()) throw std::runtime_error(device.name + " has no such products to tune");
  return shapes;
}

void expect_tunable(const Shape& shape, const runtime::Capabilities& device) {
  const std::string text = to_text(shape);
  if (shape.is_gemv && shape.n != 1) throw std::runtime_error(text + " needs an n of 1");
  if (!fits_memory(shape, device))
    throw std::runtime_error(text + " is too large to tune in the memory of " + device.name);
  if (!has_use_for(shape.type, device))
    throw std::runtime_error(device.name + " has no arithmetic for " + kind_of(shape));
}

std::vector<Shape> shapes_to_tune(const TuneOptions& options, const runtime::Capabilities& device) {
  const std::vector<Shape> kinds = kinds_to_tune(options);
  if (options.shapes.empty()) return in_turns(kinds.empty() ? all_kinds() : kinds, device);
  std::vector<Shape> shapes;
  for (const std::string& text : options.shapes) {
    std::optional<Shape> shape = parse_shape(text);
    if (!shape)
      throw std::runtime_error("'" + text + "' is not a shape such as 1024x512x64, " +
                               "1024x512x64:NT or 1024x512x64:NT:half");
    const bool names_kind = std::ranges::count(text, ':') == 2;
    for (const Shape& kind : names_kind || kinds.empty() ? std::vector{*shape} : kinds) {
      shape->type = kind.type;
      shape->is_gemv = kind.is_gemv;
      expect_tunable(*shape, device);
      shapes.push_back(*shape);
    }
  }
  return shapes;
}

class Progress {
public:
  explicit Progress(double budget) : budget_(budget) {}

  bool has_time() const { return seconds() < budget_; }

  void note(const Shape& shape, const Method& method, const Search::Outcome& outcome) {
    ++tried_;
    if (outcome.wrong) {
      ++wrong_;
      line(to_text(shape) + " WRONG RESULT, rejected: " + to_text(method));
    } else if (outcome.new_best) {
      best_[shape] = outcome.new_best->gflops;
      line(to_text(shape) + " " + std::to_string(best_[shape]) + " GFLOPS: " + to_text(method));
    } else if (seconds() - last_line_ >= kQuietSeconds) {
      line(std::to_string(tried_) + " candidates so far");
    }
  }

  bool conclude(std::size_t shapes) const {
    std::printf("Tried %d candidates on %zu of %zu shapes. Another run goes on from here.\n",
                tried_, best_.size(), shapes);
    if (wrong_ == 0) return true;
    std::fprintf(stderr,
                 "cuport: %d candidates gave wrong results, which is a fault in cuport or "
                 "in the driver; none of them was stored\n",
                 wrong_);
    return false;
  }

private:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void line(const std::string& text) {
    last_line_ = seconds();
    std::printf("[%4.0f of %.0f s] %s\n", last_line_, budget_, text.c_str());
    std::fflush(stdout);
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double budget_, last_line_ = 0;
  int tried_ = 0, wrong_ = 0;
  std::map<Shape, int> best_;
};

} // namespace

bool tune(const TuneOptions& options) {
  Progress progress(options.seconds);
  const runtime::Capabilities device = default_device();
  const std::vector<Shape> shapes = shapes_to_tune(options, device);
  const std::filesystem::path path = tuning_path(device);
  if (path.empty())
    throw std::runtime_error("there is nowhere to store results; set CUPORT_TUNING_DIR");
  const std::vector<Rule> earlier = load_rules(path);
  save_tuning(path, {device.name, earlier}); // Fails now, and not after the first search.
  std::printf("Tuning matrix products on %s.\nEach winner goes into %s at once, so you may stop at "
              "any time.\n",
              device.name.c_str(), path.c_str());
  std::fflush(stdout);

  BareQueue queue(device);
  Search search(queue, shapes, earlier, options.portable);
  while (progress.has_time()) {
    const std::optional<Search::Round> round = search.next_round();
    if (!round) break;
    for (const Method& method : round->candidates) {
      const Search::Outcome outcome = search.attempt(round->shape, method);
      if (outcome.new_best) save_tuning(path, {device.name, search.rules()});
      progress.note(round->shape, method, outcome);
      if (!progress.has_time()) break;
    }
  }
  return progress.conclude(shapes.size());
}

} // namespace cuport::blas
