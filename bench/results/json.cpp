#include "bench/results/json.h"

#include "bench/results/figures.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>

namespace cuport::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kFormat = "cuport-bench";
constexpr std::size_t kMostBytes = 256 << 20;
constexpr int kDeepest = 32;
constexpr std::size_t kMostSides = 64;

// Each type's fields are listed once, for the reader and the writer. `required` ones are always
// written; the others are left out when they are zero or empty.
template <class T, class Type>
concept Is = std::same_as<std::remove_const_t<T>, Type>;

void fields(auto& file, Is<Timing> auto& timing) {
  file.required("median", timing.median);
  file.required("least", timing.least);
  file.required("most", timing.most);
  file.required("spread", timing.spread);
  file.required("count", timing.count);
  file.optional("overhead", timing.overhead);
  file.optional("drift", timing.drift);
}

void fields(auto& file, Is<Device> auto& device) {
  file.optional("name", device.name);
  file.optional("kind", device.kind);
  file.optional("platform", device.platform);
  file.optional("driver", device.driver);
  file.optional("uuid", device.uuid);
  file.optional("pci", device.pci);
  file.optional("processors", device.processors);
  file.optional("memory_bytes", device.memory_bytes);
}

void fields(auto& file, Is<Roofline> auto& roofline) {
  file.optional("float_operations", roofline.float_operations);
  file.optional("double_operations", roofline.double_operations);
  file.optional("int_operations", roofline.int_operations);
  for (std::size_t i = 0; i < kMatrixTypes.size(); ++i) {
    const std::string name = matrix_arithmetic(kMatrixTypes[i]) + "_operations";
    file.optional(name.c_str(), roofline.matrix_operations[i]);
  }
  file.optional("bytes", roofline.bytes);
}

void fields(auto& file, Is<Side> auto& side) {
  file.required("id", side.id);
  file.required("api", side.api);
  file.optional("skipped", side.skipped);
  file.optional("device", side.device);
  file.optional("compiler", side.compiler);
  file.optional("flags", side.flags);
  file.optional("environment", side.environment);
  file.optional("labels", side.labels);
  file.optional("roofline", side.roofline);
  file.optional("power_source", side.power_source);
  file.optional("power_missing", side.power_missing);
}

void fields(auto& file, Is<Work> auto& work) {
  file.optional("size", work.size);
  file.optional("operations", work.operations);
  file.optional("bytes", work.bytes);
  file.optional("items", work.items);
  file.optional("arithmetic", work.arithmetic);
  file.optional("unit", work.unit);
}

void fields(auto& file, Is<Window> auto& window) {
  file.required("at", window.at);
  file.required("seconds", window.seconds);
  file.optional("watts", window.watts);
  file.optional("megahertz", window.megahertz);
  file.optional("celsius", window.celsius);
  file.optional("throttle", window.throttle);
}

void fields(auto& file, Is<Measurement> auto& measurement) {
  file.required("workload", measurement.workload);
  file.required("variant", measurement.variant);
  file.required("side", measurement.side);
  file.required("role", measurement.role);
  file.optional("problem", measurement.problem);
  file.optional("launch", measurement.launch);
  file.optional("versus", measurement.versus);
  file.required("status", measurement.status);
  file.optional("message", measurement.message);
  file.optional("labels", measurement.labels);
  file.optional("work", measurement.work);
  file.optional("time", measurement.time);
  file.optional("with_transfers", measurement.with_transfers);
  file.optional("build_seconds", measurement.build_seconds);
  file.optional("build_bytes", measurement.build_bytes);
  file.optional("launches", measurement.launches);
  file.optional("watts", measurement.watts);
  file.optional("joules", measurement.joules);
  file.optional("sustained", measurement.sustained);
  file.optional("first_run", measurement.first_run);
  file.optional("samples", measurement.samples);
  file.optional("first_samples", measurement.first_samples);
  file.optional("error", measurement.error);
}

void fields(auto& file, Is<Program> auto& program) {
  file.required("name", program.name);
  file.optional("problem", program.problem);
  file.optional("source_hash", program.source_hash);
  file.optional("key", program.key);
  file.required("built", program.built);
  file.required("verification", program.verification);
  file.required("timed", program.timed);
  file.optional("cause", program.cause);
  file.optional("message", program.message);
  file.optional("cuda_cause", program.cuda_cause);
}

void fields(auto& file, Is<Results> auto& results) {
  file.optional("cuport", results.cuport);
  file.optional("started", results.started);
  file.optional("host", results.host);
  file.optional("system", results.system);
  file.optional("command", results.command);
  file.optional("source_hash", results.source_hash);
  file.optional("method", results.method);
  file.optional("rank", results.rank);
  file.optional("ranks", results.ranks);
  file.optional("interrupted", results.interrupted);
  file.required("sides", results.sides);
  file.required("measurements", results.measurements);
  file.optional("programs", results.programs);
}

void fields(auto& file, Is<Verified::Race> auto& race) {
  file.optional("changes_results", race.changes_results);
}

void fields(auto& file, Is<Verified::Kernel> auto& kernel) {
  file.required("name", kernel.name);
  file.optional("file", kernel.file);
  file.required("status", kernel.status);
  file.optional("obstacle", kernel.obstacle);
  file.optional("launches", kernel.launches);
  file.optional("races", kernel.races);
}

void fields(auto& file, Is<Verified::Original> auto& original) {
  file.optional("command", original.command);
}

void fields(auto& file, Is<Verified> auto& verified) {
  file.required("result", verified.result);
  file.optional("device", verified.device);
  file.optional("original", verified.original);
  file.required("kernels", verified.kernels);
  file.optional("problems", verified.problems);
}

class Writer {
public:
  explicit Writer(Json& object) : object_(object) {}

  template <class T> void required(const char* name, const T& value) { object_[name] = of(value); }
  template <class T> void optional(const char* name, const T& value) {
    if (!(value == T())) required(name, value);
  }

private:
  template <class T> static Json of(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return name_of(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
      return value;
    } else {
      Json object = Json::object();
      Writer writer(object);
      fields(writer, value);
      return object;
    }
  }
  static Json of(const std::optional<Timing>& timing) { return of(*timing); }
  static Json of(const Pairs& pairs) {
    Json object = Json::object();
    for (const auto& [name, value] : pairs) object[name] = value;
    return object;
  }
  template <class T> static Json of(const std::vector<T>& values) {
    Json array = Json::array();
    for (const T& value : values) array.push_back(of(value));
    return array;
  }

  Json& object_;
};

class Reader {
public:
  Reader(const Json& json, std::string place) : json_(json), place_(std::move(place)) {}

  template <class T> void required(const char* name, T& value) const {
    if (!json_.contains(name)) fail(std::string("'") + name + "' is missing");
    member(name).read(value);
  }
  template <class T> void optional(const char* name, T& value) const {
    if (json_.contains(name) && !json_.at(name).is_null()) member(name).read(value);
  }

private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw BadResults(place_.empty() ? problem : place_ + ": " + problem);
  }
  void expect(bool is_so, const char* what) const {
    if (!is_so) fail(std::string("expected ") + what);
  }
  Reader member(const std::string& name) const {
    return {json_.at(name), place_.empty() ? name : place_ + "." + name};
  }

  void read(std::string& text) const {
    expect(json_.is_string(), "a string");
    text = json_.get<std::string>();
  }
  void read(bool& flag) const {
    expect(json_.is_boolean(), "true or false");
    flag = json_.get<bool>();
  }
  void read(double& number) const {
    expect(json_.is_number(), "a number");
    number = json_.get<double>();
    expect(std::isfinite(number) && number >= 0, "a number that is not negative");
  }
  template <std::integral T> void read(T& count) const {
    double number = 0;
    read(number);
    expect(number == std::floor(number), "a whole number");
    expect(number < static_cast<double>(std::numeric_limits<T>::max()), "a smaller number");
    count = static_cast<T>(number);
  }
  template <class T>
    requires std::is_enum_v<T>
  void read(T& choice) const {
    std::string text;
    read(text);
    for (int index = 0; !name_of(choice = static_cast<T>(index)).empty(); ++index)
      if (name_of(choice) == text) return;
    fail("'" + text.substr(0, 40) + "' is not known");
  }
  void read(std::optional<Timing>& timing) const { read(timing.emplace()); }
  void read(Pairs& pairs) const {
    expect(json_.is_object(), "an object");
    for (const auto& item : json_.items())
      Reader(item.value(), place_ + "." + item.key())
          .read(pairs.emplace_back(item.key(), "").second);
    // The order of an object's keys means nothing, and other tools change it.
    std::ranges::sort(pairs, {}, [](const auto& pair) {
      return std::pair(pair.first != "size", std::string_view(pair.first));
    });
  }
  template <class T> void read(std::vector<T>& values) const {
    expect(json_.is_array(), "an array");
    for (const Json& element : json_) {
      const Reader reader(element, place_ + "[" + std::to_string(values.size()) + "]");
      reader.read(values.emplace_back());
    }
  }
  template <class T>
    requires std::is_class_v<T>
  void read(T& record) const {
    expect(json_.is_object(), "an object");
    fields(*this, record);
  }

  const Json& json_;
  std::string place_;
};

void add_ratio(Json& object, const char* name, const std::optional<Ratio>& ratio) {
  if (!ratio) return;
  Writer writer(object[name]);
  writer.required("speed", ratio->speed);
  writer.required("noise", ratio->noise);
  writer.required("within_noise", ratio->within_noise);
}

Json json_of(const Figures& figures) {
  Json object = Json::object();
  Writer writer(object);
  writer.optional("rate", figures.rate);
  writer.optional("gflops", figures.gflops);
  writer.optional("gigabytes_per_second", figures.gigabytes);
  writer.optional("roofline_share", figures.roofline_share);
  writer.optional("gflops_per_watt", figures.gflops_per_watt);
  writer.optional("slowdown", figures.slowdown);
  add_ratio(object, "to_reference", figures.to_reference);
  add_ratio(object, "to_reference_with_transfers", figures.to_reference_with_transfers);
  add_ratio(object, "to_cpu", figures.to_cpu);
  add_ratio(object, "to_cpu_with_transfers", figures.to_cpu_with_transfers);
  return object;
}

void add_derived(Json& file, const Results& results) {
  const std::vector<Figures> figures = figures_of(results);
  for (std::size_t index = 0; index < figures.size(); ++index)
    if (results.measurements[index].status == Status::Ok)
      file["measurements"][index]["derived"] = json_of(figures[index]);

  Json& derived = file["derived"] = Json::object();
  const Means means = means_of(results);
  Writer(derived).optional("geometric_mean", means.speed);
  for (const WorkloadMean& mean : means.workloads) derived["workloads"][mean.workload] = mean.speed;
  for (const Crossover& crossover : crossovers_of(results)) {
    Writer writer(derived["crossovers"].emplace_back());
    writer.required("workload", crossover.workload);
    writer.required("side", crossover.side);
    writer.optional("problem", crossover.problem);
    writer.optional("size", crossover.size);
    writer.optional("size_with_transfers", crossover.size_with_transfers);
  }
}

Json parse_json(std::string_view bytes) {
  if (bytes.size() > kMostBytes) throw BadResults("it is too large for a results file");
  if (bytes.empty()) throw BadResults("it is empty");
  // Copying a value recurses, so depth must be bounded before the library meets it.
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char byte = bytes[at];
    if (byte == '"') in_string = !in_string;
    if (in_string && byte == '\\') ++at;
    if (!in_string) depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    if (depth > kDeepest) throw BadResults("it is nested too deeply for a results file");
  }
  try {
    return Json::parse(bytes);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what(); // "[json.exception.parse_error.101] parse error at"
    throw BadResults("it is not JSON: " + std::string(what.substr(what.find(' ') + 1, 200)));
  }
}

bool has_format(const Json& file, const char* format) {
  return file.is_object() && file.contains("format") && file.at("format") == format;
}

void check_version(const Json& file, int known) {
  int version = 0;
  Reader(file, "").required("version", version);
  if (version != known)
    throw BadResults("it has version " + std::to_string(version) + ", and this cuport reads " +
                     std::to_string(known));
}

void check_references(Results& results) {
  if (results.sides.size() > kMostSides) throw BadResults("sides: there are too many");
  for (const Side& side : results.sides)
    if (results.side(side.id) != &side) throw BadResults("sides: two are called '" + side.id + "'");
  for (std::size_t index = 0; index < results.measurements.size(); ++index) {
    const Measurement& each = results.measurements[index];
    const std::string place = "measurements[" + std::to_string(index) + "]: ";
    if (!results.side(each.side)) throw BadResults(place + "there is no side '" + each.side + "'");
    if (each.status != Status::Ok) continue;
    const auto is_zero = [](const std::optional<Timing>& time) {
      return time && time->median == 0;
    };
    if (each.time.median == 0 || is_zero(each.with_transfers) || is_zero(each.first_run) ||
        std::ranges::count(each.samples, 0) + std::ranges::count(each.first_samples, 0) > 0)
      throw BadResults(place + "its status is 'ok', but it has no time");
  }
}

Results results_in(const Json& file) {
  if (!has_format(file, kFormat))
    throw BadResults("it was not written by 'cuport bench --json' or 'cuport suite --json'");
  check_version(file, kResultsVersion);
  Results results;
  const Reader reader(file, "");
  fields(reader, results);
  check_references(results);
  return results;
}

std::variant<Results, Verified> either_in(const Json& file) {
  if (!has_format(file, "cuport-verify")) return results_in(file);
  check_version(file, 1);
  Verified verified;
  const Reader reader(file, "");
  fields(reader, verified);
  return verified;
}

auto read_with(const auto& convert, const std::filesystem::path& file) {
  try {
    std::ifstream stream(file, std::ios::binary);
    std::string bytes;
    char block[1 << 16];
    while (stream && bytes.size() <= kMostBytes) {
      stream.read(block, sizeof block);
      bytes.append(block, static_cast<std::size_t>(stream.gcount()));
    }
    if (!stream && !stream.eof()) throw BadResults(std::strerror(errno));
    return convert(parse_json(bytes));
  } catch (const BadResults& error) {
    throw BadResults(file.string() + ": " + error.what());
  }
}

} // namespace

std::string to_json(const Results& results) {
  Json file = Json::object();
  file["format"] = kFormat;
  file["version"] = kResultsVersion;
  Writer writer(file);
  fields(writer, results);
  add_derived(file, results);
  return file.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Results parse_results(std::string_view bytes) { return results_in(parse_json(bytes)); }

Results read_results(const std::filesystem::path& file) { return read_with(results_in, file); }

std::variant<Results, Verified> read_results_or_verified(const std::filesystem::path& file) {
  return read_with(either_in, file);
}

} // namespace cuport::bench
