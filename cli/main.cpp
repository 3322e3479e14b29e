// The cuport command: parses and delegates.
#include "cli/bench.h"
#include "cli/bench_program.h"
#include "cli/compiler.h"
#include "cli/device_check.h"
#include "cli/devices.h"
#include "cli/exec.h"
#include "cli/report.h"
#include "cli/status.h"
#include "cli/suite.h"
#include "cli/verify.h"
#include "libraries/blas/tools.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>
#include <utility>

namespace cuport::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kEnvironment = R"(Environment:
  CUPORT_DEVICE=N|NAME   the device: an index from 'cuport devices', or part of a name
  CUPORT_FORM=portable   use no vendor's own warp operations
  CUPORT_KERNELS=FILE    run these edited kernels in place of the translated ones
  CUPORT_SPECIALIZE=1    build variants of hot kernels for the arguments that they get

Exit status: 0 success, 1 the input was refused, 2 wrong usage or the job could not run.
'run' passes on the program's own status.)";

// CLI11 would list only the options that it parses itself.
class UsageFormatter : public CLI::Formatter {
public:
  explicit UsageFormatter(std::string usage) : usage_(std::move(usage)) {}
  std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
    return "\nUsage: " + name + " " + usage_ + "\n";
  }

private:
  std::string usage_;
};

// A command that cuport-cc carries out. Its option --NAME is --cuport-NAME there.
CLI::App& add_compiler_command(CLI::App& app, const std::string& name, const std::string& summary,
                               const std::string& usage, const Words& after_dashes) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.allow_extras();
  command.formatter(std::make_shared<UsageFormatter>(usage));
  command.callback([&command, &after_dashes] {
    Words words = command.remaining();
    const bool files_follow = command.get_name() != "run" && after_dashes.size() > 1;
    if (words.empty() && !files_follow) throw CLI::RequiredError("a CUDA source");
    words.insert(words.begin(), "--cuport-" + command.get_name());
    for (const CLI::Option* option : command.get_options()) {
      if (option->empty()) continue;
      words.push_back("--cuport-" + option->get_lnames().front());
      if (option->get_expected_max() > 0) words.push_back(option->results().back());
    }
    words.insert(words.end(), after_dashes.begin(), after_dashes.end());
    become_compiler(words);
  });

  command.add_flag("--explain")
      ->description("Say how each kernel's barriers and warps were lowered, and why");
  command.add_option("--lowering", "Lower portable forms at least this far")
      ->type_name("FORM")
      ->check(CLI::IsMember({"as-written", "active-flag", "resumable"}));
  return command;
}

void add_run(CLI::App& app, const Words& after_dashes) {
  add_compiler_command(app, "run", "Translate, build and run a CUDA program",
                       "FILE... [options] [nvcc flags] [-- arguments]", after_dashes)
      .footer("'cuport-cc --help' lists the nvcc flags. -o FILE keeps the program.\n\n"
              "Example:\n  cuport run heat.cu -O2 -DSTEPS=100 -- input.dat\n\n" +
              std::string(kEnvironment));
}

void add_translate(CLI::App& app, const Words& after_dashes) {
  CLI::App& command =
      add_compiler_command(app, "translate", "Write the kernels of CUDA sources as OpenCL C 1.2",
                           "FILE [-o FILE.cl] [options] [nvcc flags]\n"
                           "   or: cuport translate FILE...|compile_commands.json [-o FOLDER] ...",
                           after_dashes);
  command.add_option("--target", "The devices to write for; portable is right on all")
      ->type_name("NAME")
      ->check(CLI::IsMember({"portable", "nvidia", "amd", "sub-groups"}));
  command.add_option("--dump-ir-after", "Print the translator's IR after this pass")
      ->type_name("PASS");
  command.footer("Without -o the text goes to standard output. A kernel that cannot be translated\n"
                 "is reported and left out, and the exit status is 1.\n\n"
                 "Several sources, or those of a compile_commands.json, each get a file in the\n"
                 "folder (cuport-out by default), and a summary says what blocks the rest.\n\n"
                 "Examples:\n  cuport translate blur.cu -Iinclude -o blur.cl\n"
                 "  cuport translate build/compile_commands.json -o opencl");
}

void add_export(CLI::App& app, const Words& after_dashes) {
  CLI::App& command = add_compiler_command(
      app, "export", "Write a C++ and OpenCL project that builds without cuport",
      "FILE...|compile_commands.json -o FOLDER [options] [nvcc flags]", after_dashes);
  command.add_flag("--force")->description("Write into a folder that is not empty");
  command.footer("Example:\n  cuport export heat.cu io.c -O2 -Iinclude -o heat-opencl");
}

void add_exec(CLI::App& app, const Words& after_dashes) {
  CLI::App& command = *app.add_subcommand("exec", "Run a build so that it takes cuport for CUDA");
  command.allow_extras();
  command.formatter(std::make_shared<UsageFormatter>("-- COMMAND [arguments]"));
  command.footer("The exit status is the command's own.\n\n"
                 "Examples:\n  cuport exec -- make\n"
                 "  cuport exec -- sh -c 'cmake -B build && cmake --build build'");
  command.callback([&command, &after_dashes] {
    if (after_dashes.size() < 2 || !command.remaining().empty())
      throw std::runtime_error("put the command after '--', as in 'cuport exec -- make'");
    become_build({after_dashes.begin() + 1, after_dashes.end()});
  });
}

void add_report(CLI::App& app, int& status) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App& command =
      *app.add_subcommand("report", "Say which device is faster, and draw one HTML page");
  command
      .add_option("files", options->files,
                  "Written by --json of 'cuport suite', 'bench' or 'verify'")
      ->type_name("FILE.json")
      ->required();
  command.add_option("-o,--output", options->output, "The page; - is standard output")
      ->type_name("FILE")
      ->capture_default_str();
  command.add_option("--csv", options->csv, "Also write all the files' rows as one table")
      ->type_name("FILE");
  command.add_option("--price", options->prices, "What a device costs; give one for each device")
      ->type_name("DEVICE=NUMBER")
      ->allow_extra_args(false);
  command.add_flag("--by-file", options->by_file,
                   "Keep files apart, to compare runs on one device");
  command.footer("Files are merged by machine and device, and the newest run of a program counts.\n"
                 "The files of a job's ranks are merged too, and slow cards are named.\n\n"
                 "Example:\n  cuport report h100.json mi300.json --price H100=25000 "
                 "--price MI300=15000");
  command.callback([options, &status] { status = report(*options); });
}

void add_verify(CLI::App& app, const Words& after_dashes, int& status) {
  const auto options = std::make_shared<VerifyOptions>();
  CLI::App& command =
      *app.add_subcommand("verify", "Check translated kernels against the originals");
  command.allow_extras();
  command.formatter(std::make_shared<UsageFormatter>(
      "FILE... [options] [nvcc flags] [-- arguments]\n"
      "       cuport verify [NATIVE] PORTED [options] [-- arguments]\n"
      "       cuport verify --replay FILE [options]"));
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
  };
  add("--reference", options->reference, "cuda|cpu", "What runs the original; real CUDA if it can")
      ->check(CLI::IsMember({"cuda", "cpu"}).description(""));
  add("--kernels", options->kernels, "FILE.cl", "Check this edit of what 'translate' wrote");
  add("--record", options->record, "FILE", "Keep the original's launches");
  command.add_flag("--no-replay", options->no_replay, "Only record them");
  add("--replay", options->replay, "FILE", "Check a recording; needs no CUDA, Clang or source");
  command.add_flag("--all-launches,--all", options->all_launches, "Check all, and not a sample");
  add("--only", options->only, "PATTERN", "Check only such kernels; may be repeated");
  add("--rtol", options->relative, "NUMBER", "Relative tolerance (float: 1e-5, in sums 1e-4)");
  add("--atol", options->absolute, "NUMBER", "Absolute tolerance, added to that (0)");
  add("--timeout", options->timeout, "SECONDS", "When a launch counts as hung (60, more if large)");
  add("--json", options->json, "[FILE]", "Write the report as JSON, to standard output by default");
  command.add_flag("--quiet", options->quiet, "Show no progress");
  command.footer("Exit status: 0 something was checked and nothing differs, 1 something differs,\n"
                 "2 the job could not run, or not all of it.\n\n"
                 "Example:\n  cuport verify heat.cu -O2 -- input.dat");
  command.callback([&, options] {
    options->words = command.remaining();
    if (!after_dashes.empty()) options->arguments = {after_dashes.begin() + 1, after_dashes.end()};
    status = run_verify(*options);
  });
}

void add_tune(CLI::App& app, int& status) {
  const auto options = std::make_shared<blas::TuneOptions>();
  CLI::App& command = *app.add_subcommand("tune", "Fit cuBLAS's matrix products to this device");
  command.add_option("--seconds", options->seconds, "The time to spend")
      ->capture_default_str()
      ->check(CLI::Range(1.0, 1e6).description(""));
  command.add_option("--shape", options->shapes, "Tune these, and not the standard shapes")
      ->type_name("MxNxK[:NT[:TYPE]]");
  command
      .add_option("--type", options->types,
                  "Tune only these: float, double, half, bfloat16, tf32, int8, sgemv or dgemv")
      ->delimiter(',')
      ->type_name("TYPE");
  command.add_flag("--portable", options->portable, "Tune the kernels of CUPORT_SGEMM=portable");
  command.footer("Results go to CUPORT_TUNING_DIR, or else to ~/.local/share/cuport/tuning.\n\n"
                 "Example:\n  cuport tune --seconds 60 --shape 4096x64x1024:TN");
  command.callback([options, &status] { status = blas::tune(*options) ? kSuccess : kRefused; });
}

void add_devices(CLI::App& app, int& status) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *app.add_subcommand("devices", "List the OpenCL devices, or check one");
  CLI::Option* const check =
      command.add_flag("--check")->description("Run test programs on the device, and write a file");
  command.add_option("sources", options->sources, "Programs that print PASS, in place of cuport's")
      ->type_name("FILE.cu")
      ->check(CLI::ExistingFile.description(""))
      ->needs(check);
  command.add_option("-o", options->output, "The file to write")
      ->capture_default_str()
      ->type_name("FILE")
      ->needs(check);
  command.add_option("--timeout", options->timeout, "The time after which a program is ended")
      ->capture_default_str()
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 1000000).description(""))
      ->needs(check);
  command.footer("CUPORT_DEVICE picks a device by its index here, or by part of its name.");
  command.callback([options, check, &status] {
    status = check->count() > 0 ? check_device(*options) : print_devices();
  });
}

// The flags of the axes come from the workloads, so only `cuport bench` pays for asking them.
void add_axes(CLI::App& command, BenchOptions& options) {
  std::vector<bench::AxisFlag> flags;
  try {
    flags = bench::axis_flags();
  } catch (const std::runtime_error&) {
    return; // A run says that the worker is missing.
  }
  for (const bench::AxisFlag& flag : flags) {
    const auto take = [&options, name = flag.name](const Words& values) {
      for (const std::string& value : values) options.axes.emplace_back(name, value);
    };
    command.add_option_function<Words>("--" + flag.name, take, flag.help)
        ->allow_extra_args(false)
        ->type_name("LIST")
        ->group("Axes (values with commas between them)");
  }
}

void add_bench_method(CLI::App& command, BenchOptions& options) {
  const auto add_number = [&](const char* name, auto& value, const char* unit, const char* help) {
    const auto problem_with = [](const std::string& text) {
      const double number = std::strtod(text.c_str(), nullptr);
      return number >= 0 && number <= 1e7 ? "" : "expected a number from 0 to 10000000";
    };
    command.add_option(name, value, help)->type_name(unit)->check(problem_with)->group("Method");
  };
  add_number("--noise", options.noise, "PERCENT", "Sample until medians are this sure (0.5)");
  add_number("--seconds", options.seconds, "SECONDS", "Or until each has taken this long (0.4)");
  add_number("--limit", options.limit, "SECONDS",
             "Skip what would take longer for one run (2 at default sizes)");
  add_number("--power", options.power, "SECONDS", "The load for each reading of power (1)");
  add_number("--duration", options.duration, "SECONDS",
             "Hold each workload's fastest variant, and show throttling");
  command.add_flag("--cold", options.cold, "Empty the caches before each run")->group("Method");
}

int run_bench(const BenchOptions& options) {
  if (options.list) {
    std::cout << bench::workloads_listing();
    return kSuccess;
  }
  if (!options.device.empty()) setenv("CUPORT_DEVICE", options.device.c_str(), 1);
  if (names_program(options)) return bench_program(options);
  return bench_workloads(options);
}

void add_bench(CLI::App& app, const Words& arguments, const Words& after_dashes, int& status) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& command = *app.add_subcommand("bench", "Time CUDA, OpenCL and the CPU side by side");
  command.allow_extras();
  command.formatter(
      std::make_shared<UsageFormatter>("[WORKLOAD...] [options]\n       cuport bench FILE... "
                                       "[options] [nvcc flags] [-- arguments]"));
  const auto add_list = [&](const char* name, Words& values, const char* help) {
    return command.add_option(name, values, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LIST");
  };
  command.add_flag("--list", options->list, "List the workloads, their variants and their axes");
  command.add_flag("--quick", options->quick, "One small case of each workload");
  command.add_flag("--full", options->full, "Every combination of the axes' defaults");
  add_list("--variant", options->variants, "Only these variants");
  add_list("--sides", options->sides, "Of cuda, opencl and cpu; cuda,cuda times it against itself")
      ->check(CLI::IsMember({"cuda", "opencl", "cpu"}).description(""));
  command.add_option("--device", options->device, "As CUPORT_DEVICE")->type_name("N|NAME");
  command.add_option("--json", options->json, "Keep the results, for 'cuport report'")
      ->type_name("FILE");
  command.add_option("--csv", options->csv, "Keep them for a spreadsheet")->type_name("FILE");
  add_bench_method(command, *options);
  command.add_flag("--no-check", options->no_check, "Time a program's kernels unchecked")
      ->group("Method");
  command.footer("FILEs are a program's sources, or its builds by nvcc and by cuport-cc.\n"
                 "A wrong result gets no figure, and the exit status is 1.\n\n"
                 "Examples:\n  cuport bench --quick\n"
                 "  cuport bench sgemm --size 1024,10240x6192x6192 --json sgemm.json\n"
                 "  cuport bench heat.cu -O2 -- input.dat");
  command.preparse_callback([&command, options](std::size_t) { add_axes(command, *options); });
  command.callback([&, options] {
    options->command = {"cuport"};
    for (const Words* words : {&arguments, &after_dashes})
      options->command.insert(options->command.end(), words->begin(), words->end());
    options->words = command.remaining();
    options->after_dashes = after_dashes;
    status = run_bench(*options);
  });
}

int run(Words arguments) {
  // What follows "--" is the user's program's, whatever it looks like.
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  const Words after_dashes(dashes, arguments.end());
  arguments.erase(dashes, arguments.end());
  if (!arguments.empty() && arguments[0] == "verify") give_json_its_value(arguments);

  int status = kSuccess;
  CLI::App app("Runs unmodified CUDA programs on any OpenCL device.", "cuport");
  app.set_version_flag("--version", "cuport " CUPORT_VERSION);
  app.require_subcommand(0, 1);
  app.footer("'cuport COMMAND --help' says more. cuport-cc stands in for nvcc in builds.\n\n" +
             std::string(kEnvironment));
  add_run(app, after_dashes);
  add_exec(app, after_dashes);
  add_translate(app, after_dashes);
  add_export(app, after_dashes);
  add_verify(app, after_dashes, status);
  add_bench(app, arguments, after_dashes, status);
  add_suite(app, arguments, status);
  add_report(app, status);
  add_tune(app, status);
  add_devices(app, status);

  try {
    app.parse(Words(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kCannotRun;
  }
  if (!app.get_subcommands().empty()) return status;
  std::cerr << app.help();
  return kCannotRun;
}

} // namespace
} // namespace cuport::cli

int main(int argc, char** argv) {
  try {
    return cuport::cli::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "cuport: error: " << error.what() << '\n';
    return cuport::kCannotRun;
  }
}
