// Builds a program for each side, each in a copy of its own.
//
// A build finds its compiler however it looks: as {nvcc}, as `nvcc` on the PATH, through CMake's
// variables, or under /usr/local/cuda. All of them lead to a script that adds the suite's flags and
// the GPU's architecture, so both sides get the same.
#pragma once

#include "bench/suite/copy/survey.h"
#include "bench/suite/fault.h"
#include "bench/suite/machine.h"

#include <array>

namespace cuport::suite {

// Where one side of a program is built and run.
class Workplace {
public:
  Workplace(const std::string& unit_folder, std::size_t side, const Case& subject);

  std::string file(const std::string& name) const { return base_ + "/" + name; }
  std::string root() const { return file("copy"); }
  const std::string& folder() const { return folder_; } // The program's, in the copy.

  // A command of the suite, with the side's toolkit first in every search.
  support::Command command(const std::string& text, const support::Descriptor& output) const;

private:
  std::string base_, folder_;
};

struct SideBuild {
  bool is_tried = false;
  Fault fault;
  std::int64_t milliseconds = 0, kibibytes = 0;
  bool is_for_debugging = false; // With -G.

  bool is_built() const { return is_tried && !fault; }
};

struct Build {
  std::array<SideBuild, 2> sides;
  Words executables; // For each case, from the root of either copy.
  Words modules;     // Serialised.
  bool has_unchanged_files = true;
};

void fields(auto& io, support::Is<SideBuild> auto& side) {
  io.all(side.is_tried, side.fault, side.milliseconds, side.kibibytes, side.is_for_debugging);
}
void fields(auto& io, support::Is<Build> auto& build) {
  io.all(build.sides[kCuda], build.sides[kPorted], build.executables, build.modules,
         build.has_unchanged_files);
}

struct BuildRequest {
  std::span<const Case> cases; // They share a recipe.
  std::string folder;
  bool with_nvcc = false;
  bool is_to_be_verified = false; // If nvcc gives no original, the CPU reference is built in.
};

Build build_program(const Watch& watch, const Machine& machine, const FileSet& files,
                    const BuildRequest& request);

} // namespace cuport::suite
