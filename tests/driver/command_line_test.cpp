#include "cli/cc/architecture.h"
#include "cli/cc/command_line.h"

#include <gmock/gmock.h>

namespace cuport::driver {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal(const Words& arguments) {
  try {
    parse_command_line(arguments);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(CommandLine, AValueMayBeAttachedOrApart) {
  const Request request = parse_command_line(
      {"-Ia", "-I", "b", "-I=c", "--include-path=d,e", "--include-path", "f", "-O3", "x.cu"});
  EXPECT_THAT(request.include_folders, ElementsAre("a", "b", "c", "d", "e", "f"));
  EXPECT_THAT(request.host_flags, ElementsAre("-O3"));
  EXPECT_THAT(request.inputs, ElementsAre("x.cu"));
}

TEST(CommandLine, LongFlagsAreNotLibrariesOrFolders) {
  const Request request = parse_command_line({"-lineinfo", "-lib", "-lm", "-odir", "objects"});
  EXPECT_EQ(request.goal, Goal::Archive);
  EXPECT_THAT(request.libraries, ElementsAre("-lm"));
  EXPECT_EQ(request.output_folder, "objects");
}

TEST(CommandLine, HostFlagsSplitAsUnderAShell) {
  const Request request = parse_command_line(
      {"-Xcompiler", "-O2 -Wall", "-Xcompiler=-fPIC,-g", "-Xcompiler", R"(,"-DA=1,2","-w")"});
  EXPECT_THAT(request.host_flags, ElementsAre("-O2", "-Wall", "-fPIC", "-g", "-DA=1,2", "-w"));
}

TEST(CommandLine, MacrosKeepTheirText) {
  const Request request = parse_command_line({R"(-DNAME="a, $b")", "-DA,B=2", R"(-DC=1\,2)"});
  EXPECT_THAT(request.preprocessor_flags,
              ElementsAre(R"(-DNAME="a, $b")", "-DA", "-DB=2", "-DC=1,2"));
}

TEST(CommandLine, TheHighestArchitectureCounts) {
  const std::pair<const char*, unsigned> kRows[] = {
      {"", 750},
      {"-arch=sm_60", 600},
      {"-arch compute_86 -code=sm_90", 860},
      {"-arch=sm_90 -arch=sm_80", 800},
      {"-arch=sm_90a", 900},
      {"-arch=sm_120", 900},
      {"-arch=all-major", 900},
      {"-arch=sm_13", 750},
      {"-gencode arch=compute_89,code=sm_89 -arch=sm_70 "
       "--generate-code=arch=compute_52,code=[compute_52,sm_52]",
       890},
      {"-gencode=code=sm_61,arch=compute_61 -gencode=arch=compute_35,code=sm_35", 610},
      {"--cuport-arch sm_80 -arch=sm_90", 800}};
  for (const auto& [flags, architecture] : kRows)
    EXPECT_EQ(chosen_architecture(parse_command_line(split_words(flags))), architecture) << flags;
  for (const char* flag : {"-arch=80", "-arch=sm_", "-arch=sm_8", "-gencode=arch=gfx90a"})
    EXPECT_THAT(refusal({flag}), HasSubstr("is not an architecture")) << flag;
  EXPECT_THAT(refusal({"-gencode=sm_80"}), HasSubstr("is not of the form"));
}

TEST(CommandLine, TakesTheFlagsOfPublicPrograms) {
  for (const char* flags :
       {"-std=c++11 -std=c++14 -std=c++17 -std=c++20 --std c++17 -O0 -O3 -g -G -lineinfo -w -m64",
        "-arch sm_13 -arch=sm_20 -arch=compute_35 -code=sm_35 -arch=all-major --machine 64 -t4",
        "--extended-lambda --expt-relaxed-constexpr -Wno-deprecated-gpu-targets --use_fast_math",
        "-fopenmp -rdc=true -dc -M -MM -MMD -MD -MT a -MF b -Xptxas -v --ptxas-options=-v -x cu",
        "-maxrregcount 32 --maxrregcount=32 --default-stream per-thread -ccbin g++ -v --keep",
        "--keep-dir a -lcublas -lcuda -lcudart_static -L a -lto --generate-code=arch=compute_30"}) {
    EXPECT_EQ(refusal(split_words(flags)), "accepted") << flags;
    EXPECT_THAT(parse_command_line(split_words(flags)).inputs, ElementsAre()) << flags;
  }
  for (const std::string flag : {"-ltoir", "--optix-ir", "-r"})
    EXPECT_THAT(refusal({flag}), HasSubstr("'" + flag + "' is not supported"));
}

TEST(CommandLine, DeviceCodeIsRelocatableOnlyIfAsked) {
  EXPECT_FALSE(parse_command_line({"-c"}).relocatable);
  EXPECT_TRUE(parse_command_line({"-dc"}).relocatable);
  EXPECT_TRUE(parse_command_line({"--relocatable-device-code", "true", "-c"}).relocatable);
  EXPECT_FALSE(parse_command_line({"-rdc=true", "-dw"}).relocatable);
}

TEST(CommandLine, FastMathYieldsToExplicitFlags) {
  EXPECT_TRUE(parse_command_line({}).translation.settings.precise_divide_sqrt);
  const module::BuildSettings fast = parse_command_line({"--use_fast_math"}).translation.settings;
  EXPECT_TRUE(fast.flush_denormals);
  EXPECT_FALSE(fast.precise_divide_sqrt);
  EXPECT_TRUE(fast.fast_divide);
  EXPECT_FALSE(parse_command_line({"-prec-div=false"}).translation.settings.fast_divide);
  const Request mixed =
      parse_command_line({"-prec-div=true", "-ftz=false", "-use_fast_math", "--fmad", "false"});
  EXPECT_FALSE(mixed.translation.settings.flush_denormals);
  EXPECT_TRUE(mixed.translation.settings.precise_divide_sqrt);
  EXPECT_FALSE(mixed.translation.settings.fast_divide);
  EXPECT_FALSE(mixed.translation.contract);
}

TEST(CommandLine, WerrorStandsAloneOrTakesKinds) {
  const Request alone = parse_command_line({"-Werror", "x.cu"});
  EXPECT_TRUE(alone.problems_are_errors);
  EXPECT_THAT(alone.inputs, ElementsAre("x.cu"));
  const Request kind = parse_command_line({"-Werror", "cross-execution-space-call"});
  EXPECT_FALSE(kind.problems_are_errors);
  EXPECT_TRUE(kind.inputs.empty());
}

TEST(CommandLine, UnknownFlagsGoToTheHostOnlyIfAsked) {
  EXPECT_THAT(refusal({"-fPIC"}), HasSubstr("unknown flag '-fPIC'"));
  EXPECT_THAT(parse_command_line({"-fPIC", "-forward-unknown-to-host-compiler"}).host_flags,
              ElementsAre("-fPIC"));
}

TEST(CommandLine, ArgumentsAfterDashesAreThePrograms) {
  const Request request = parse_command_line({"--cuport-run", "x.cu", "--", "@a", "-c", "", "--"});
  EXPECT_THAT(request.run_arguments, ElementsAre("@a", "-c", "", "--"));
  EXPECT_THAT(refusal({"x.cu", "--", "a"}), HasSubstr("no program"));
  EXPECT_THAT(refusal({"--cuport-run", "-c", "x.cu"}), HasSubstr("no program"));
}

TEST(CommandLine, RefusalsNameTheFlag) {
  EXPECT_THAT(refusal({"-ltoir"}), HasSubstr("'-ltoir' is not supported"));
  EXPECT_THAT(refusal({"-m32"}), HasSubstr("64 bits"));
  EXPECT_THAT(refusal({"-o"}), HasSubstr("'-o' needs a value"));
  EXPECT_THAT(refusal({"-std=c++26"}), HasSubstr("not one of"));
  EXPECT_THAT(refusal({"-maxrregcount=many"}), HasSubstr("not a number"));
  EXPECT_THAT(refusal({"@no-such-file"}), HasSubstr("no-such-file"));
}

} // namespace
} // namespace cuport::driver
