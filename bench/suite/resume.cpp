#include "bench/suite/resume.h"

#include "bench/machine/host.h"
#include "bench/results/json.h"
#include "bench/user_program/hash.h"
#include "support/cache_folder.h"
#include "support/output_file.h"

namespace cuport::suite {

namespace fs = std::filesystem;

bench::Results joined_results(bench::Results whole,
                              const std::vector<std::optional<bench::Results>>& parts) {
  for (const std::optional<bench::Results>& part : parts) {
    if (!part) continue;
    whole.programs.push_back(part->programs.at(0));
    whole.measurements.insert(whole.measurements.end(), part->measurements.begin(),
                              part->measurements.end());
  }
  return whole;
}

Checkpoint::Checkpoint(const std::string& name) {
  if (const std::string cache = support::user_cache_folder(); !cache.empty())
    path_ = fs::absolute(cache + "/cuport-suites/" + bench::hash_of(name) + ".json");
}

void Checkpoint::learn(const std::string& file, bool even_if_whole) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return;
  bench::Results older;
  try {
    older = bench::read_results(file);
  } catch (const bench::BadResults&) {
    return;
  }
  std::map<std::pair<std::string, bench::Pairs>, std::vector<bench::Measurement>> rows;
  for (bench::Measurement& row : older.measurements)
    rows[{row.workload, row.problem}].push_back(std::move(row));
  for (const bench::Program& program : older.programs)
    if (even_if_whole ? program.timed : older.interrupted)
      known_[program.key] = {.measurements = std::move(rows[{program.name, program.problem}]),
                             .programs = {program}};
}

std::optional<bench::Results> Checkpoint::take(const std::string& key) {
  auto found = known_.extract(key);
  return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

bool Checkpoint::is_due() const { return bench::seconds_now() >= due_at_; }

bool Checkpoint::save(bench::Results results) {
  constexpr double kRest = 30; // Over the time that saving took.
  const double start = bench::seconds_now();
  bool is_saved = !path_.empty();
  results.interrupted = true;
  try {
    if (is_saved) fs::create_directories(fs::path(path_).parent_path());
    if (is_saved) support::write_file(path_, bench::to_json(results));
  } catch (const std::system_error&) {
    is_saved = false;
  }
  due_at_ = start + (1 + kRest) * (bench::seconds_now() - start);
  return is_saved;
}

void Checkpoint::remove() const {
  std::error_code ignored;
  fs::remove(path_, ignored);
}

} // namespace cuport::suite
