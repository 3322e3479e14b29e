#include "libraries/blas/gemm/tuning_file.h"

#include "libraries/blas/gemm/any_plan.h"
#include "support/draft.h"
#include "support/environment.h"

#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>

namespace cuport::blas {
namespace {

constexpr std::string_view kMagic = "cuport-sgemm-tuning";
constexpr std::string_view kVersion = "2"; // It added the types, GEMV and their kernels.
constexpr std::size_t kLargestFile = 1 << 22;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

// The numbers behind each key of a rule. A key that is left out has the default of its fields.
using Fields = std::vector<std::pair<std::string_view, std::vector<int*>>>;

Fields fields_of(Method& method) {
  KernelConfig& kernel = method.kernel;
  return {{"direct", {&kernel.direct}},       {"matrix", {&kernel.matrix}},
          {"plain", {&kernel.plain}},         {"vector", {&kernel.vector}},
          {"wgmma", {&kernel.wgmma}},         {"tile", {&kernel.tile_m, &kernel.tile_n}},
          {"depth", {&kernel.tile_k}},        {"item", {&kernel.item_m, &kernel.item_n}},
          {"lanes", {&kernel.lanes_m}},       {"slices", {&kernel.slices}},
          {"stages", {&kernel.stages}},       {"async", {&kernel.async}},
          {"order", {&kernel.order}},         {"fetch", {&kernel.fetch_step}},
          {"registers", {&kernel.registers}}, {"counts", {&kernel.counts}},
          {"spread", {&kernel.spread}},       {"pack", {&method.pack_a, &method.pack_b}},
          {"fill", {&method.fill}},           {"clblast", {&method.clblast}}};
}

// Removes and returns what comes before the first separator.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

// Reads numbers joined by 'x'.
bool read_numbers(std::string_view text, const std::vector<int*>& numbers) {
  if (text.ends_with('x')) return false;
  for (int* number : numbers) {
    const std::string_view digits = take(text, 'x');
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, *number);
    if (error != std::errc() || stop != end) return false;
  }
  return text.empty();
}

std::string numbers_text(const std::vector<int*>& numbers) {
  std::string text;
  for (const int* number : numbers) text += (text.empty() ? "" : "x") + std::to_string(*number);
  return text;
}

Rule parse_rule(std::string_view line) {
  const std::optional<Shape> shape = parse_shape(take(line, ' '));
  if (!shape) throw std::runtime_error("expected a shape such as 512x512x512:NN");
  Rule rule = {*shape};
  Fields fields = fields_of(rule.method);
  fields.push_back({"portable", {&rule.portable}});
  fields.push_back({"gflops", {&rule.gflops}});
  while (!line.empty()) {
    std::string_view value = take(line, ' ');
    const std::string_view key = take(value, '=');
    bool read = false;
    for (const auto& [name, numbers] : fields) read |= name == key && read_numbers(value, numbers);
    if (!read) throw std::runtime_error("a setting is unknown or malformed");
  }
  if (!is_valid(rule.method, rule.shape))
    throw std::runtime_error("the settings describe no valid kernel");
  return rule;
}

} // namespace

std::vector<Shape> all_kinds() {
  std::vector<Shape> kinds;
  for (std::size_t type = 0; type < kTypeNames.size(); ++type)
    kinds.push_back({.type = static_cast<Type>(type)});
  for (const Type type : {Type::Float, Type::Double})
    kinds.push_back({.type = type, .is_gemv = true});
  return kinds;
}

std::string kind_of(const Shape& shape) {
  if (shape.is_gemv) return shape.type == Type::Double ? "dgemv" : "sgemv";
  return std::string(name_of(shape.type));
}

std::optional<Shape> parse_kind(std::string_view text) {
  for (const Shape& kind : all_kinds())
    if (kind_of(kind) == text) return kind;
  return {};
}

std::optional<Shape> parse_shape(std::string_view text) {
  Shape shape;
  if (text.ends_with(':') || !read_numbers(take(text, ':'), {&shape.m, &shape.n, &shape.k}))
    return {};
  if (shape.m < 1 || shape.n < 1 || shape.k < 1) return {};
  if (text.empty()) return shape;
  const std::string_view letters = take(text, ':');
  if (letters.size() != 2 || letters.find_first_not_of("NT") != std::string_view::npos) return {};
  shape.transpose_a = letters[0] == 'T';
  shape.transpose_b = letters[1] == 'T';
  if (text.empty()) return shape;
  const std::optional<Shape> kind = parse_kind(text);
  if (!kind || (kind->is_gemv && shape.n != 1)) return {};
  shape.type = kind->type;
  shape.is_gemv = kind->is_gemv;
  return shape;
}

std::string to_text(const Shape& shape) {
  Shape copy = shape;
  return numbers_text({&copy.m, &copy.n, &copy.k}) + (shape.transpose_a ? ":T" : ":N") +
         (shape.transpose_b ? "T" : "N") + (shape.is_sgemm() ? "" : ":" + kind_of(shape));
}

std::string to_text(const Method& method) {
  Method given = method, plain;
  const Fields fields = fields_of(given), defaults = fields_of(plain);
  std::string text;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto& [name, numbers] = fields[i];
    const std::string value = numbers_text(numbers);
    const bool is_always_shown = name == "tile" && !method.kernel.vector;
    if (!is_always_shown && value == numbers_text(defaults[i].second)) continue;
    text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  }
  return text;
}

std::string to_text(const Tuning& tuning) {
  std::string text = std::string(kMagic) + " " + std::string(kVersion) + "\ndevice ";
  for (const char letter : tuning.device) text += letter == '\n' ? ' ' : letter;
  text += "\n";
  for (const Rule& rule : tuning.rules)
    text += to_text(rule.shape) + " " + to_text(rule.method) +
            (rule.portable ? " portable=1" : "") + " gflops=" + std::to_string(rule.gflops) + "\n";
  return text + "end\n";
}

Tuning parse_tuning(std::string_view text) {
  std::string_view version = take(text, '\n');
  if (take(version, ' ') != kMagic) throw std::runtime_error("it is not a tuning file");
  if (version != kVersion && version != "1")
    throw std::runtime_error("its version is not one that this cuport reads");
  std::string_view device = take(text, '\n');
  if (take(device, ' ') != "device") throw std::runtime_error("line 2: expected the device's name");
  Tuning tuning = {std::string(device)};
  for (int number = 3; text != "end\n"; ++number) {
    if (text.empty()) throw std::runtime_error("it is cut short");
    const std::string_view line = take(text, '\n');
    if (line.starts_with('#')) continue;
    try {
      tuning.rules.push_back(parse_rule(line));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("line " + std::to_string(number) + ": " + error.what());
    }
  }
  return tuning;
}

std::filesystem::path tuning_path(const runtime::Capabilities& device) {
  using support::variable;
  std::filesystem::path folder = variable("CUPORT_TUNING_DIR");
  if (folder.empty()) {
    folder = variable("XDG_DATA_HOME");
    if (folder.empty() && variable("HOME").empty()) return {};
    if (folder.empty()) folder = std::filesystem::path(variable("HOME")) / ".local/share";
    folder /= "cuport/tuning";
  }
  // Two drivers of one device need different rules.
  std::string name;
  for (const unsigned char letter : device.platform + " " + device.name) {
    if (std::isalnum(letter))
      name += static_cast<char>(std::tolower(letter));
    else if (!name.empty() && !name.ends_with('-'))
      name += '-';
  }
  if (name.ends_with('-')) name.pop_back();
  return folder / (name.substr(0, 200) + ".sgemm");
}

std::vector<Rule> load_rules(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return {};
  try {
    if (!file) support::throw_errno("it cannot be opened");
    std::string text;
    char block[4096];
    while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
      text.append(block, count);
      if (text.size() > kLargestFile) throw std::runtime_error("it is too large");
    }
    if (std::ferror(file.get())) support::throw_errno("it cannot be read");
    return parse_tuning(text).rules;
  } catch (const std::runtime_error& error) {
    runtime::report("warning: ignoring the tuning file '" + path.string() + "' (" + error.what() +
                    "); GEMM uses its defaults until `cuport tune` writes a new one");
    return {};
  }
}

void save_tuning(const std::filesystem::path& path, const Tuning& tuning) {
  std::error_code ignored; // Opening the file then fails, with a better message.
  std::filesystem::create_directories(path.parent_path(), ignored);
  const support::Draft draft(path);
  const support::Descriptor file = draft.create();
  file.write(to_text(tuning), path);
  if (fsync(file.number()) != 0) support::throw_errno("cannot write '" + path.string() + "'");
  draft.keep();
}

} // namespace cuport::blas
