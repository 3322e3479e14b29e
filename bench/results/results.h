// What a benchmark run found, as plain data. Only what was measured is here: rates, ratios and
// shares follow from it in figures.h, so the table, the CSV and the page cannot disagree.
//
// A built-in workload has a measurement for each variant, set of parameters and side. A user's
// program is one workload whose variants are its kernels and its clocks, and a suite has many such
// workloads. Times are in seconds. A number that is not known is zero, and a text empty.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuport::bench {

// Names and values, in the order in which they are shown.
using Pairs = std::vector<std::pair<std::string, std::string>>;

// Empty if there is no such name.
std::string value_of(const Pairs& pairs, std::string_view name);

// A summary of samples.
struct Timing {
  double median = 0, least = 0, most = 0;
  double spread = 0; // The range of the middle half, as a share of the median.
  int count = 0;
  // How much of the median may be the cost of a timer that the other side does not use.
  double overhead = 0;
  // How far the median may lie from that of another process, which one process cannot see.
  double drift = 0;

  bool operator==(const Timing&) const = default;
};

struct Device {
  std::string name;
  std::string kind;     // "gpu", "cpu" or "accelerator".
  std::string platform; // "NVIDIA CUDA", "Portable Computing Language".
  std::string driver;
  std::string uuid; // 32 hexadecimal digits.
  std::string pci;  // "0000:3b:00.0"
  int processors = 0;
  double memory_bytes = 0;

  bool operator==(const Device&) const = default;
};

// The types of factors for which matrix units have a roof of their own.
constexpr std::array<const char*, 5> kMatrixTypes = {"half", "bfloat16", "tf32", "int8", "double"};
// The name of that roof, for Work::arithmetic.
inline std::string matrix_arithmetic(const std::string& type) { return "matrix_" + type; }

// The most that the hardware was seen to do, each second.
struct Roofline {
  double float_operations = 0, double_operations = 0, int_operations = 0;
  std::array<double, kMatrixTypes.size()> matrix_operations{};
  double bytes = 0;

  // The peak of a Work::arithmetic, or null if that has none.
  double* peak_of(const std::string& arithmetic);

  bool operator==(const Roofline&) const = default;
};

// One way to run things. A side that is timed against itself appears twice.
struct Side {
  std::string id;      // Unique in a file: "cuda", "opencl", "cpu", then "cuda-2".
  std::string api;     // "cuda", "opencl" or "cpu".
  std::string skipped; // Why this machine lacks it. It then has no measurements.
  Device device;
  std::string compiler, flags;
  Pairs environment;               // The variables that were set and that change what runs.
  std::vector<std::string> labels; // What is not like for like in all that it ran.
  Roofline roofline;
  std::string power_source;  // "NVML", "hwmon" or "RAPL".
  std::string power_missing; // Why power cannot be read.

  bool operator==(const Side&) const = default;
};

enum class Role : std::uint8_t {
  Kernel,   // The same CUDA source on each device side. Only these enter the geometric mean.
  Library,  // cuBLAS, CLBlast, cuport's SGEMM.
  Ceiling,  // Does less than the workload asks, such as a plain copy beside a transpose.
  Baseline, // Runs on the host.
  Program,  // The whole of a user's program, by the clock that the variant names.
};

// A program's clocks. Any other variant of Role::Program is one of several that the program prints,
// under the name that its suite gives it.
constexpr const char* kKernelsClock = "all kernels";
constexpr const char* kRunClock = "whole run";
constexpr const char* kOwnClock = "own clock";

enum class Status : std::uint8_t {
  Ok,      // Checked, or labelled as unchecked, and timed. No other status has figures.
  Wrong,   // The result failed its check.
  Skipped, // It does not fit, or the side cannot do it.
  Failed,  // An error or a crash.
};

// What one run has to do, whichever way it is done.
struct Work {
  double size = 0;        // Orders a sweep over the parameter "size", and is its x axis.
  double operations = 0;  // A multiply-add is two.
  double bytes = 0;       // Each input read once, and each output written once.
  double items = 0;       // Keys.
  std::string arithmetic; // The roof over `operations`: "float", "double", "int" or a matrix one.
  std::string unit;       // Of the rate to show: "GFLOPS", "GOPS", "GB/s" or "Mkeys/s".

  bool operator==(const Work&) const = default;
};

// A stretch of a load that was held.
struct Window {
  double at = 0;      // From the start of the load to the end of this stretch.
  double seconds = 0; // For one run.
  double watts = 0, megahertz = 0, celsius = 0;
  std::string throttle; // The driver's reasons for a lowered clock.

  bool operator==(const Window&) const = default;
};

struct Measurement {
  std::string workload, variant;
  std::string side; // A Side's id.
  Role role = Role::Kernel;
  Pairs problem; // What is computed: size, type, filter.
  Pairs launch;  // How this variant goes about it: group, sections.
  // The variant on the reference side that this one is compared with, if not the same.
  std::string versus;

  Status status = Status::Ok;
  std::string message;             // Why the status is not Ok.
  std::vector<std::string> labels; // What is not like for like: "emulated warp", "fast math".

  Work work;
  Timing time;                          // Of one run, with the data already in place.
  std::optional<Timing> with_transfers; // From inputs on the host to outputs on the host.
  double build_seconds = 0;             // Building and loading, which no other time includes.
  double build_bytes = 0;               // The most memory that a process of the build held.
  std::int64_t launches = 0;            // For a program's kernel: how many `time` adds up.
  double watts = 0;                     // While this ran without a pause,
  double joules = 0;                    // and for one such run.
  std::vector<Window> sustained;        // Under --duration.

  // For a suite's clocks: the time with every cache empty, and the runs behind both summaries.
  std::optional<Timing> first_run;
  std::vector<double> samples, first_samples;

  double error = 0; // Relative to a result in double precision, where the workload measures that.

  bool operator==(const Measurement&) const = default;
};

enum class Verification : std::uint8_t { Unchecked, Matched, Differs };

// How far a program of a suite came under cuport, at one point of its axes. Its measurements are
// those whose workload is `name` and whose problem is the same.
struct Program {
  std::string name;
  Pairs problem;
  std::string source_hash; // Of its files and its entry in the suite: the same on every machine.
  std::string key;         // Of all that its figures depend on, the compilers and device too.
  bool built = false;
  Verification verification = Verification::Unchecked;
  bool timed = false;
  std::string cause;      // What stopped it or left it unchecked, in words that programs share.
  std::string message;    // The particulars.
  std::string cuda_cause; // What stopped it under nvcc.

  bool operator==(const Program&) const = default;
};

struct Results {
  std::string cuport;  // Its version.
  std::string started; // "2026-01-31T12:00:00Z"
  std::string host, system;
  std::vector<std::string> command;
  std::string source_hash; // Of the workloads' sources, or of the user's.
  Pairs method;            // The settings that change what a time means: "cache" is "warm".
  int rank = 0, ranks = 0; // No ranks outside mpirun and srun.
  bool interrupted = false;

  // The first two that are not the host's are compared; the first of them is the reference.
  std::vector<Side> sides;
  std::vector<Measurement> measurements;
  std::vector<Program> programs; // Only a suite has them.

  const Side* side(std::string_view id) const;

  bool operator==(const Results&) const = default;
};

// As the files spell them: "kernel", "wrong".
std::string_view name_of(Role role);
std::string_view name_of(Status status);
std::string_view name_of(Verification verification);

} // namespace cuport::bench
