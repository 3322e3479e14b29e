#include "tests/translator/property/check.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

namespace cuport::property {
namespace {

// A kernel that has no form for sub-groups keeps its block's shape.
bool is_flat(const Job& job, const std::string& name) {
  const std::size_t start = job.source.find(name + "(");
  return job.source.find("CUPORT_BLOCK_X", start) < job.source.find("\n}\n", start);
}

} // namespace

Job::Job(int argc, char** argv) {
  if (argc != 6) throw std::invalid_argument("expected five arguments");
  source_path = argv[1];
  source = (std::ostringstream() << std::ifstream(source_path).rdbuf()).str();
  expected_path = argv[2];
  x = std::stoul(argv[3]);
  y = std::stoul(argv[4]);
  variant = argv[5];
}

int check_each(const Job& job, const std::string& device, const Launch& launch) {
  std::ifstream file(job.expected_path, std::ios::binary);
  int agreed = 0;
  int differed = 0;
  for (Expectation expected; file.read(reinterpret_cast<char*>(&expected), sizeof expected);) {
    if (job.variant == "nvidia" && expected.is_loose != 0) continue;
    const std::string name = "kernel_" + std::to_string(expected.seed);
    const bool flat = is_flat(job, name);
    Output output{};
    if (!launch(name, flat ? job.x * job.y : job.x, flat ? 1 : job.y, output)) continue;
    const auto [got, wanted] = std::ranges::mismatch(output, expected.output);
    ++(got == output.end() ? agreed : differed);
    if (got != output.end())
      std::cout << name << " differs at word " << got - output.begin() << ": " << *got << ", not "
                << *wanted << std::endl;
  }
  std::cout << agreed << " agree, " << differed << " differ on " << device << "\n";
  return differed == 0 && agreed > 0 ? 0 : 1;
}

} // namespace cuport::property
